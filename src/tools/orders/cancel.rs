use super::{describe_tickets, mail_flag, order_part, order_step, yes};
use crate::tools::prelude::*;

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
    let names = event.names_for(&order.positions).await?;
    let fee = args.cancellation_fee.map(|fee| fee.money(&event.currency)).transpose();
    let fee = fee.map_err(|problem| problem.at("cancellation_fee"))?.unwrap_or_default();
    let part = cancel_whole(&event, &names, &order, fee, args.send_email, args.comment)?;
    let owed = order.held() - fee;
    Ok(part
        .money(Flow::OwedToBuyer, owed)
        .money(Flow::OwedByBuyer, -owed)
        .when(owed.is_positive(), |part| {
            part.note("This refunds nothing; the money must be paid back separately.")
        }))
}

pub fn cancel_whole(
    event: &Event,
    names: &Names,
    order: &Found<Order>,
    fee: Money,
    send_email: bool,
    comment: Option<Personal>,
) -> Result<Part> {
    require_cancelable(order)?;
    let money = |amount| event.locale.money(amount);
    if fee > order.total {
        return Err(Problem::invalid(format!(
            "cancellation_fee: is more than the order's total, {}.",
            money(order.total)
        )));
    }
    let keeps_fee = fee.is_positive();
    let fields = mail_flag(event, send_email)
        .exact_money("cancellation_fee", "Cancellation fee", keeps_fee.then_some(fee))
        .personal("comment", "Message to the buyer", comment.filter(|comment| !comment.is_empty()));
    // With a fee, pretix keeps the order alive to hold it.
    let status = match keeps_fee {
        false => "canceled",
        true if order.held() < fee => "pending, without tickets",
        true => "paid, without tickets",
    };
    let keeping =
        if keeps_fee { format!(", keeping a fee of {}", money(fee)) } else { String::new() };
    let summary = format!(
        "Cancel order {} with its {}{keeping}.",
        order.code,
        count_of(order.positions.len(), "ticket")
    );
    Ok(order_part(event, order, summary)
        .outcome("Tickets", describe_tickets(names, &order.positions), "none")
        .outcome("Status", order.status.to_string(), status)
        .step(order_step(order, "Cancel", "mark_canceled", fields)?)
        .money(Flow::Canceled, order.total - fee)
        .when(send_email, |part| part.mail_to(&order.email))
        .irreversible(FREED_SEATS))
}

pub const FREED_SEATS: &str =
    "Freed seats can be sold at once, and an invoice is cancelled for good.";

pub fn require_cancelable(order: &Order) -> Result<()> {
    if order.status == OrderStatus::Canceled {
        return Err(Problem::conflict(format!("Order {} is cancelled already.", order.code)));
    }
    if order.positions.is_empty() {
        return Err(Problem::conflict(format!("Order {} holds only a fee, and pretix cancels no order without tickets.", order.code))
            .next("If the fee was paid, refund_order returns it. Otherwise a person must remove it in pretix."));
    }
    Ok(())
}
