//! Moving an order between waiting, pending, expired and cancelled.

use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{about_order, mail_flag, order_step, yes};

/// Accept an order that awaits approval, so that the buyer can pay; a free one becomes valid.
#[derive(Deserialize, JsonSchema)]
pub struct ApproveArgs {
    event: EventSlug,
    code: OrderCode,
    /// Mail the buyer.
    #[serde(default = "yes")]
    send_email: bool,
}

pub async fn approve(cx: Context, args: ApproveArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    let step = order_step(
        &order,
        say!(approve_order, code = order.code),
        "approve",
        mail_flag(&event, args.send_email),
    )?;
    Ok(one_step(&event, &order, step))
}

/// Turn down an order that awaits approval. It is cancelled and its seats are freed.
#[derive(Deserialize, JsonSchema)]
pub struct DenyArgs {
    event: EventSlug,
    code: OrderCode,
    /// Mail the buyer.
    #[serde(default = "yes")]
    send_email: bool,
    /// Added to that mail.
    #[schemars(length(max = 2000))]
    comment: Option<Personal>,
}

pub async fn deny(cx: Context, args: DenyArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    let fields = mail_flag(&event, args.send_email).personal(
        "comment",
        say!(message_to_the_buyer),
        args.comment,
    );
    Ok(one_step(
        &event,
        &order,
        order_step(&order, say!(deny_order, code = order.code), "deny", fields)?,
    ))
}

fn one_step(event: &Event, order: &Found<Order>, step: Step) -> Part {
    about_order(event, order, step.title.clone() + ".").step(step)
}

/// Bring a cancelled order back, if its seats are still free. It is paid only if its payments cover it.
#[derive(Deserialize, JsonSchema)]
pub struct ReactivateArgs {
    event: EventSlug,
    code: OrderCode,
}

pub async fn reactivate(cx: Context, args: ReactivateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    Ok(about_order(&event, &order, say!(reactivate_cancelled_order, code = order.code)).step(
        order_step(
            &order,
            say!(reactivate_order, code = order.code),
            "reactivate",
            Fields::new(&event.locale),
        )?,
    ))
}

/// Give a pending or expired order more time to pay. An expired one takes its seats again.
#[derive(Deserialize, JsonSchema)]
pub struct ExtendArgs {
    event: EventSlug,
    code: OrderCode,
    /// The last day to pay.
    expires: When,
    /// Even if that overbooks a quota.
    #[serde(default)]
    force: bool,
}

pub async fn extend(cx: Context, args: ExtendArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    let locale = &event.locale;
    // pretix takes a day, and ends it in the event's zone.
    let day = locale
        .zone
        .to_datetime(args.expires.end(&locale.zone).map_err(|problem| problem.at("expires"))?)
        .date()
        .to_string();
    let end = When(day.clone()).end(&locale.zone)?;
    if end < crate::clock::now().timestamp() {
        return Err(Problem::invalid(format!("expires: {day} has passed.")));
    }
    let fields = Fields::new(locale)
        .replace(
            "expires",
            say!(pay_by),
            day,
            Some(locale.time(order.expires.at)),
            locale.time(end),
        )
        .technical("force", args.force);
    let step = order_step(&order, say!(extend_order, code = order.code), "extend", fields)?
        .witnessed_by(Probe::object(&order.path, &["status", "expires"]))
        .also_reporting(&["expires"]);
    Ok(about_order(
        &event,
        &order,
        say!(give_time_to_pay, code = order.code, until = locale.time(end)),
    )
    .check(Check::fields(&order, &["expires"]))
    .step(step))
}
