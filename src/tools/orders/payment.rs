use super::{mail_flag, order_part, order_step, wrong_state, yes};
use crate::tools::catalog::availability::require_room;
use crate::tools::prelude::*;

/// Record that a pending or expired order was paid outside pretix, such as in cash. Its tickets
/// become valid. No money moves.
#[derive(Deserialize, JsonSchema)]
pub struct MarkPaidArgs {
    event: EventSlug,
    code: OrderCode,
    /// Mail the buyer a confirmation.
    #[serde(default = "yes")]
    send_email: bool,
}

pub async fn mark_paid(cx: Context, args: MarkPaidArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    // In each of these cases pretix would refuse, and still leave a confirmed payment behind.
    if order.require_approval
        || !matches!(order.status, OrderStatus::Pending | OrderStatus::Expired)
    {
        return Err(wrong_state(
            &order,
            "only an approved order that is pending or expired can be marked paid",
        ));
    }
    let last_day = event.settings["payment_term_last"].as_str().map(|day| When(day.to_owned()));
    if last_day
        .and_then(|day| day.end(&event.locale.zone).ok())
        .is_some_and(|end| end < crate::clock::now().timestamp())
    {
        return Err(Problem::conflict("The event's last day for payments is over.")
            .next("Ask the organiser to move it in pretix."));
    }
    if order.status == OrderStatus::Expired {
        if event.settings["payment_term_accept_late"] == false {
            return Err(wrong_state(&order, "this event accepts no late payments")
                .next("Call extend_payment_deadline first."));
        }
        require_seats(&event, &order).await?;
    }
    let due = event.locale.money(order.due());
    Ok(order_part(
        &event,
        &order,
        format!("Mark order {} as paid, counting {due} as received.", order.code),
    )
    .outcome("Status", order.status.to_string(), "paid")
    .step(order_step(&order, "Mark as paid", "mark_paid", mail_flag(&event, args.send_email))?)
    .money(Flow::MarkedPaid, order.due())
    .when(args.send_email, |part| part.mail_to(&order.email))
    .irreversible("A confirmed payment stays in the books; only a refund offsets it."))
}

/// An expired or cancelled order has given its seats back.
pub async fn require_seats(event: &Event, order: &Order) -> Result<()> {
    let seats: Vec<_> = order.positions.iter().map(|ticket| (ticket.seat(), 1)).collect();
    require_room(event, &seats, &[]).await
}
