use super::ticket_fate::{self, TicketFate};
use crate::domain::{Text, say};
use crate::shop::order::OrderRecord;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{about_order, gather};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum RefundEnd {
    Done,
    #[serde(alias = "cancel", alias = "cancelled")]
    Canceled,
}

/// Close an open refund: done once a person has sent the money, canceled if it will not be sent.
/// done also books one made at the payment provider (state external), as refund_order would.
#[derive(Deserialize, JsonSchema)]
pub struct CloseArgs {
    event: EventSlug,
    code: OrderCode,
    /// Its local_id in get_order.
    refund_id: Id,
    /// What became of it.
    outcome: RefundEnd,
    /// For an external one: also cancel the order.
    #[serde(default)]
    mark_canceled: bool,
    /// For an external one: make the order pending again.
    #[serde(default)]
    mark_pending: bool,
}

pub async fn close(cx: Context, args: CloseArgs) -> Result<Part> {
    let (shop, order) = gather(&cx, &args.event, &args.code).await?;
    plan(&args, &shop, &order)
}

fn plan(args: &CloseArgs, shop: &Shop, order: &OrderRecord) -> Result<Part> {
    let event = &shop.event;
    let refund =
        order.refunds.iter().find(|refund| refund.local_id == args.refund_id).ok_or_else(|| {
            Problem::not_found(format!("Order {} has no refund {}.", order.code, args.refund_id))
                .next("Look it up with get_order.")
        })?;
    if !refund.is_open() && !refund.is_external() {
        return Err(Problem::conflict(format!("That refund is {}, not open.", refund.state)));
    }
    let fate = TicketFate::of(args.mark_canceled, args.mark_pending)?;
    let is_booking = refund.is_external() && args.outcome == RefundEnd::Done;
    if !is_booking && fate != TicketFate::StayValid {
        return Err(Problem::invalid(
            "mark_canceled and mark_pending are for marking an external refund as done.",
        ));
    }
    let (amount, code) = (event.locale.money(refund.amount), &order.code);
    let (title, endpoint, state) = match args.outcome {
        RefundEnd::Done if is_booking => (say!(book_refund, amount, code), "process", "done"),
        RefundEnd::Done => (say!(mark_refund_sent, amount, code), "done", "done"),
        RefundEnd::Canceled => (say!(cancel_refund, amount, code), "cancel", "canceled"),
    };
    let part = about_order(event, order, title.clone() + ".")
        .outcome(say!(refund), refund_state(&refund.state), refund_state(state))
        .when(args.outcome == RefundEnd::Done, |part| part.note(say!(only_records_sending)))
        .irreversible(say!(closed_refund_is_final));
    if !is_booking {
        return Ok(part.step(step(title, order, refund, endpoint, Fields::new(&event.locale))?));
    }
    let part = book(part, title.clone(), shop, order, refund, fate)?;
    let summary = say!(made_at_provider, title);
    let summary = ticket_fate::describe(summary, &part.course(shop, order)?);
    Ok(part.saying(summary))
}

fn book(
    part: Part,
    title: Text,
    shop: &Shop,
    order: &OrderRecord,
    refund: &Refund,
    fate: TicketFate,
) -> Result<Part> {
    let locale = &shop.event.locale;
    let unbooked =
        order.refunds.iter().filter(|other| other.is_external()).map(|other| other.amount);
    let booked = order.held() + unbooked.sum() - refund.amount;
    let short = (order.total - booked).at_least_zero().min(refund.amount);
    let (part, fate) = fate.prepare(part, shop, order, short)?;
    let is_alive = part.course(shop, order)?.outcomes.iter().all(|order| order.holds_seats());
    if is_alive || fate == TicketFate::Cancel {
        let fields = Fields::new(locale).technical("mark_canceled", fate == TicketFate::Cancel);
        return Ok(part.step(step(title, order, refund, "process", fields)?));
    }
    // Processing it would make a cancelled or expired order pending again.
    let twin = Fields::new(locale)
        .technical("amount", String::from(refund.amount))
        .technical("provider", refund.provider.as_str())
        .technical("source", "external")
        .technical("state", "done")
        .technical("payment", refund.payment.map(|id| id.0));
    let twin = Step::post(title, order.path.join("refunds"), twin)?
        .witnessed_by(Probe::object(&order.path, &["refunds.local_id"]))
        .reports(Verb::Updated, "refund", &REPORTED);
    let original = step(say!(close_provider_notice), order, refund, "cancel", Fields::new(locale))?;
    Ok(part.step(twin).step(original.unreported()).note(say!(refund_replaces_notice)))
}

const REPORTED: [&str; 4] = ["local_id", "state", "amount", "provider"];

fn step(
    title: Text,
    order: &Found<Order>,
    refund: &Refund,
    endpoint: &'static str,
    fields: Fields,
) -> Result<Step> {
    Ok(Step::post(title, order.path.join("refunds").key(refund.local_id).join(endpoint), fields)?
        .witnessed_by(Probe::object(&order.path, &["refunds.state"]))
        .reports(Verb::Updated, "refund", &REPORTED))
}

fn refund_state(state: &str) -> Text {
    match state {
        "created" => say!(refund_created),
        "transit" => say!(refund_in_transit),
        "external" => say!(refund_external),
        "done" => say!(refund_done),
        "canceled" => say!(refund_canceled),
        other => other.into(),
    }
}
