use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{about_order, mail_flag, order_step, yes};

/// Cancel a whole order: its tickets stop working and its seats are freed. Refunds nothing; use
/// refund_order for that. For single tickets use change_order.
#[derive(Deserialize, JsonSchema)]
pub struct CancelArgs {
    event: EventSlug,
    code: OrderCode,
    /// Amount to keep.
    cancellation_fee: Option<Amount>,
    /// Mail the buyer.
    #[serde(default = "yes")]
    send_email: bool,
    /// Added to that mail.
    #[schemars(length(max = 2000))]
    comment: Option<Personal>,
}

pub async fn cancel_order(cx: Context, args: CancelArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    let fee = args.cancellation_fee.map(|fee| fee.money(&event.currency)).transpose();
    let fee = fee.map_err(|problem| problem.at("cancellation_fee"))?.unwrap_or_default();
    cancel_whole(&event, &order, fee, args.send_email, args.comment)
}

pub fn cancel_whole(
    event: &Event,
    order: &Found<Order>,
    fee: Money,
    send_email: bool,
    comment: Option<Personal>,
) -> Result<Part> {
    let (code, count) = (&order.code, order.positions.len());
    let summary = match fee.is_positive() {
        true => say!(cancel_order_keeping_fee, code, count, fee = event.locale.money(fee)),
        false => say!(cancel_order_with_tickets, code, count),
    };
    Ok(about_order(event, order, summary)
        .step(cancel_step(event, order, fee, send_email, comment)?)
        .irreversible(say!(freed_seats)))
}

pub fn cancel_step(
    event: &Event,
    order: &Found<Order>,
    fee: Money,
    send_email: bool,
    comment: Option<Personal>,
) -> Result<Step> {
    let fields = mail_flag(event, send_email)
        .exact_money("cancellation_fee", say!(cancellation_fee), fee.is_positive().then_some(fee))
        .personal(
            "comment",
            say!(message_to_the_buyer),
            comment.filter(|comment| !comment.is_empty()),
        );
    order_step(order, say!(cancel_order, code = order.code), "mark_canceled", fields)
}
