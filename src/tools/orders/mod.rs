//! Orders, attendees and their money.

mod attendee;
mod cancel;
mod cancel_many;
mod change;
pub(super) mod contact;
mod create;
mod invoices;
mod payment;
mod pricing;
pub(super) mod read;
mod refund;
mod settle;
mod status;
pub(super) mod views;

use super::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::{Guarded, HighRisk, Write};
    vec![
        Tool::list("search_orders", read::search_orders),
        Tool::read("get_order", read::get_order),
        Tool::list("search_attendees", read::search_attendees),
        Tool::list("list_invoices", invoices::list),
        Tool::write("create_order", Guarded, create::create)
            .additive()
            .open_world()
            .rearranging(create::sort_arguments),
        Tool::write("update_order", Guarded, contact::update).open_world().clearing(&["phone"]),
        Tool::write("change_order", Guarded, change::change).open_world(),
        Tool::write("edit_attendee", Guarded, attendee::edit)
            .idempotent()
            .clearing(&["attendee_email"]),
        Tool::write("add_order_comment", Write, contact::add_comment).additive(),
        Tool::write("resend_order_email", Write, contact::resend).additive().open_world(),
        Tool::write("extend_payment_deadline", Guarded, status::extend).idempotent(),
        Tool::write("approve_order", Guarded, status::approve).idempotent().open_world(),
        Tool::write("deny_order", Guarded, status::deny).idempotent().open_world(),
        Tool::write("reactivate_order", Guarded, status::reactivate).idempotent(),
        Tool::write("reissue_invoice", Guarded, invoices::reissue),
        Tool::write("cancel_orders", HighRisk, cancel_many::cancel_orders)
            .idempotent()
            .open_world(),
        Tool::write("settle_refund", HighRisk, settle::settle).idempotent(),
        Tool::write("mark_order_paid", Guarded, payment::mark_paid).idempotent().open_world(),
        Tool::write("cancel_order", HighRisk, cancel::cancel_order).idempotent().open_world(),
        Tool::write("refund_order", HighRisk, refund::refund_order).open_world(),
    ]
}

/// The start of a change that can issue or cancel an invoice.
fn order_part(event: &Event, order: &Found<Order>, summary: impl Into<Text>) -> Part {
    sending_invoices(account_part(event, order, summary), order)
}

/// pretix sends invoices to a recipient of their own whatever `send_email` says.
fn sending_invoices(part: Part, order: &Order) -> Part {
    let Some(recipient) = order.invoice_address.as_ref().and_then(InvoiceAddress::own_recipient)
    else {
        return part;
    };
    part.mail_to(&recipient)
        .note("pretix sends any new invoice or cancellation to the order's invoice recipient.")
}

/// Says whose order it is, and checks that its account is as previewed.
fn account_part(event: &Event, order: &Found<Order>, summary: impl Into<Text>) -> Part {
    let watched = [Order::ACCOUNT, &["email"]].concat();
    about_order(event, order, summary).check(Check::fields(order, &watched))
}

/// For a change that does not rest on the order's account.
fn about_order(event: &Event, order: &Found<Order>, summary: impl Into<Text>) -> Part {
    with_buyer(Part::on(event, order, summary), order)
}

fn with_buyer(part: Part, order: &Order) -> Part {
    let known = [order.buyer_name(), order.email.clone()];
    let buyer = Text::join(known.iter().filter(|value| !value.is_empty()).map(Text::from), ", ");
    part.when(buyer != Text::default(), |part| part.fact("Buyer", buyer))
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
    tally(tickets.into_iter().map(|ticket| names.ticket(ticket)))
}

fn tally(products: impl IntoIterator<Item = String>) -> String {
    let mut counts: Vec<(String, usize)> = Vec::new();
    for name in products {
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    show_list(counts.into_iter().map(|(name, count)| format!("{count} × {name}")))
}

pub(super) fn yes() -> bool {
    true
}
