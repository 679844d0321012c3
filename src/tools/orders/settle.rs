use super::account_part;
use crate::tools::prelude::*;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Done,
    #[serde(alias = "cancel", alias = "cancelled")]
    Canceled,
}

/// Close an open refund: done once a person has sent the money, canceled if it will not be sent.
#[derive(Deserialize, JsonSchema)]
pub struct SettleArgs {
    event: EventSlug,
    code: OrderCode,
    /// Its local_id in get_order.
    refund_id: Id,
    /// What became of it.
    outcome: Outcome,
}

pub async fn settle(cx: Context, args: SettleArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    let refund =
        order.refunds.iter().find(|refund| refund.local_id == args.refund_id).ok_or_else(|| {
            Problem::not_found(format!("Order {} has no refund {}.", order.code, args.refund_id))
                .next("Look it up with get_order.")
        })?;
    if !refund.is_open() {
        return Err(Problem::conflict(format!("That refund is {}, not open.", refund.state)));
    }
    let which =
        format!("the refund of {} on order {}", event.locale.money(refund.amount), order.code);
    let (title, endpoint, state, owed) = match args.outcome {
        Outcome::Done => (format!("Mark {which} as sent"), "done", "done", Money::ZERO),
        Outcome::Canceled => {
            (format!("Cancel {which}"), "cancel", "canceled", refund.amount - order.due())
        }
    };
    let step = Step::post(
        &title,
        order.path.join("refunds").key(refund.local_id).join(endpoint),
        Fields::new(&event.locale),
    )?
    .witnessed_by(Probe::object(&order.path, &["refunds.state"]))
    .reports(Verb::Updated, "refund", &["local_id", "state", "amount", "provider"]);
    Ok(account_part(&event, &order, title + ".")
        .outcome("Refund", refund.state.as_str(), state)
        .step(step)
        .money(Flow::OwedToBuyer, owed)
        .when(args.outcome == Outcome::Done, |part| {
            part.money(Flow::Refund, refund.amount)
                .note("This moves no money; it records that it was sent.")
        })
        .irreversible("A closed refund cannot be reopened."))
}
