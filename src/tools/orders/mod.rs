//! Orders, attendees and their money.

mod cancel;
mod payment;
mod read;
mod refund;
pub(super) mod views;

use super::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::{Guarded, HighRisk};
    vec![
        Tool::list("search_orders", read::search_orders),
        Tool::read("get_order", read::get_order),
        Tool::list("search_attendees", read::search_attendees),
        Tool::write("mark_order_paid", Guarded, payment::mark_paid).idempotent().open_world(),
        Tool::write("cancel_order", HighRisk, cancel::cancel_order).idempotent().open_world(),
        Tool::write("refund_order", HighRisk, refund::refund_order).open_world(),
    ]
}

/// The start of every change to an order: whose it is, and that its account is as previewed.
fn order_part(event: &Event, order: &Found<Order>, summary: impl Into<Text>) -> Part {
    let watched = [Order::ACCOUNT, &["email"]].concat();
    about_order(event, order, summary).check(Check::fields(order, &watched))
}

/// For a change that does not rest on the order's account.
pub(super) fn about_order(event: &Event, order: &Found<Order>, summary: impl Into<Text>) -> Part {
    let known = [order.buyer_name(), order.email.clone()];
    let buyer = Text::join(known.iter().filter(|value| !value.is_empty()).map(Text::from), ", ");
    Part::on(event, order, summary)
        .when(buyer != Text::default(), |part| part.fact("Buyer", buyer))
        .when(order.testmode, |part| part.note("This is a test order."))
}

/// A POST to one of the order's own endpoints, such as `mark_paid`.
fn order_step(
    order: &Found<Order>,
    title: &str,
    endpoint: &'static str,
    fields: Fields,
) -> Result<Step> {
    Ok(Step::post(format!("{title} order {}", order.code), order.path.join(endpoint), fields)?
        .witnessed_by(Probe::object(&order.path, Order::ACCOUNT))
        .reports(Verb::Updated, Order::NOUN, &["code", "status", "total"]))
}

fn mail_flag(event: &Event, send: bool) -> Fields<'_> {
    Fields::new(&event.locale).plain("send_email", "Tell the buyer", Some(send)).minor("send_email")
}

fn wrong_state(order: &Order, needed: &str) -> Problem {
    let state = if order.awaits_approval() {
        "awaiting approval".to_owned()
    } else {
        order.status.to_string()
    };
    Problem::conflict(format!("Order {} is {state}; {needed}.", order.code))
}

/// "2 × Regular ticket, 1 × Workshop".
fn describe_tickets<'a>(names: &Names, tickets: impl IntoIterator<Item = &'a Position>) -> String {
    let mut counts: Vec<(String, usize)> = Vec::new();
    for name in tickets.into_iter().map(|ticket| names.ticket(ticket)) {
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    show_list(counts.into_iter().map(|(name, count)| format!("{count} × {name}")))
}

fn yes() -> bool {
    true
}
