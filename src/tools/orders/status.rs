//! Moving an order between waiting, pending, expired and cancelled.

use super::payment::require_seats;
use super::{describe_tickets, mail_flag, order_part, order_step, wrong_state, yes};
use crate::tools::prelude::*;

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
    let status = if order.total.is_positive() { "pending payment" } else { "paid" };
    let step = order_step(&order, "Approve", "approve", mail_flag(&event, args.send_email))?;
    Ok(decision(&event, &order, step, status, args.send_email)
        .await?
        .money(Flow::OwedByBuyer, order.total))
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
        "Message to the buyer",
        args.comment,
    );
    decision(
        &event,
        &order,
        order_step(&order, "Deny", "deny", fields)?,
        "canceled",
        args.send_email,
    )
    .await
}

async fn decision(
    event: &Event,
    order: &Found<Order>,
    step: Step,
    status: &str,
    send_email: bool,
) -> Result<Part> {
    if !order.awaits_approval() {
        return Err(wrong_state(order, "it does not await approval"));
    }
    let names = event.names_for(&order.positions).await?;
    Ok(order_part(event, order, format!("{}.", step.title))
        .fact("Tickets", describe_tickets(&names, &order.positions))
        .outcome("Status", "awaiting approval", status)
        .step(step)
        .when(send_email, |part| part.mail_to(&order.email)))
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
    if order.status != OrderStatus::Canceled {
        return Err(wrong_state(&order, "only a cancelled order can be reactivated"));
    }
    require_seats(&event, &order).await?;
    let due = order.total - order.held();
    let status = match order.require_approval {
        true => "awaiting approval",
        false if due.is_positive() => "pending payment",
        false => "paid",
    };
    Ok(order_part(&event, &order, format!("Reactivate the cancelled order {}.", order.code))
        .fact(
            "Tickets",
            describe_tickets(&event.names_for(&order.positions).await?, &order.positions),
        )
        .outcome("Status", "canceled", status)
        .step(order_step(&order, "Reactivate", "reactivate", Fields::new(&event.locale))?)
        .money(Flow::OwedByBuyer, due))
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
    if !matches!(order.status, OrderStatus::Pending | OrderStatus::Expired) {
        return Err(wrong_state(&order, "only a pending or expired order has a deadline"));
    }
    let (locale, is_expired) = (&event.locale, order.status == OrderStatus::Expired);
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
    if is_expired && !args.force {
        require_seats(&event, &order).await?;
    }
    let fields = Fields::new(locale)
        .replace(
            "expires",
            "Pay by",
            day,
            Some(locale.time(order.expires.at).into()),
            locale.time(end),
        )
        .technical("force", args.force);
    let step = order_step(&order, "Extend", "extend", fields)?
        .witnessed_by(Probe::object(&order.path, &["status", "expires"]))
        .also_reporting(&["expires"]);
    Ok(super::account_part(
        &event,
        &order,
        format!("Give order {} until {} to pay.", order.code, locale.time(end)),
    )
    .outcome("Status", order.status.to_string(), "pending")
    .check(Check::fields(&order, &["expires"]))
    .step(step)
    .when(is_expired && args.force, |part| part.note("This may overbook a quota.")))
}
