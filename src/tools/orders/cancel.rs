use super::{about_order, mail_flag, order_step};
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::yes;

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
    let keeping = match fee.is_positive() {
        true => format!(", keeping a fee of {}", event.locale.money(fee)),
        false => String::new(),
    };
    let tickets = count_of(order.positions.len(), "ticket");
    Ok(about_order(
        event,
        order,
        format!("Cancel order {} with its {tickets}{keeping}.", order.code),
    )
    .step(cancel_step(event, order, fee, send_email, comment)?)
    .irreversible(FREED_SEATS))
}

pub fn cancel_step(
    event: &Event,
    order: &Found<Order>,
    fee: Money,
    send_email: bool,
    comment: Option<Personal>,
) -> Result<Step> {
    let fields = mail_flag(event, send_email)
        .exact_money("cancellation_fee", "Cancellation fee", fee.is_positive().then_some(fee))
        .personal("comment", "Message to the buyer", comment.filter(|comment| !comment.is_empty()));
    order_step(order, "Cancel", "mark_canceled", fields)
}

pub const FREED_SEATS: &str = "Freed seats can be sold at once.";
