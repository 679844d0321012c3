//! Orders, attendees and their money.

mod attendee;
mod cancel;
mod cancel_many;
mod change;
mod close_refund;
mod contact;
mod create;
mod invoices;
mod payment;
mod read;
mod refund;
mod status;
#[cfg(test)]
mod tests;
mod ticket_fate;
mod total;
mod wanted;

use crate::domain::{Text, ToText, say};
use crate::shop::order::{OrderRecord, Standing};
use crate::toolkit::prelude::*;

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
            .rearranging(create::sort_arguments)
            .measured_by(create::measure),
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
            .measured_by(cancel_many::measure)
            .idempotent()
            .open_world(),
        Tool::write("settle_refund", HighRisk, close_refund::close).idempotent(),
        Tool::write("mark_order_paid", Guarded, payment::mark_paid).idempotent().open_world(),
        Tool::write("cancel_order", HighRisk, cancel::cancel_order).idempotent().open_world(),
        Tool::write("refund_order", HighRisk, refund::refund_order).open_world(),
    ]
}

/// One order, and the part of the catalog that it needs.
async fn gather(cx: &Context, event: &EventSlug, code: &OrderCode) -> Result<(Shop, OrderRecord)> {
    let event = cx.event(event).await?;
    let order = OrderRecord::gather(&event, code).await?;
    Ok((Shop::gather(&event, order.dates()).await?, order))
}

/// The start of a change to an order, which says whose it is.
fn about_order(event: &Event, order: &Found<Order>, summary: Text) -> Part {
    with_buyer(Part::on(event, order, summary), order)
}

fn with_buyer(part: Part, order: &Order) -> Part {
    let known = [order.buyer_name(), order.email.clone()];
    let buyer = Text::join(known.iter().filter(|value| !value.is_empty()).map(Text::from), ", ");
    part.when(buyer != Text::default(), |part| part.fact(say!(buyer), buyer))
        .when(order.testmode, |part| part.note(say!(is_test_order)))
}

/// A POST to one of the order's own endpoints, such as `mark_paid`.
fn order_step(
    order: &Found<Order>,
    title: Text,
    endpoint: &'static str,
    fields: Fields,
) -> Result<Step> {
    Ok(Step::post(title, order.path.join(endpoint), fields)?
        .witnessed_by(Probe::object(&order.path, Order::ACCOUNT))
        .reports(Verb::Updated, Order::NOUN, &["code", "status", "total"]))
}

fn mail_flag(event: &Event, send: bool) -> Fields<'_> {
    Fields::new(&event.locale)
        .plain("send_email", say!(tell_the_buyer), Some(send))
        .minor("send_email")
}

fn wrong_state(order: &Order, needed: &str) -> Problem {
    let state = Standing::of(order.status, order.require_approval).to_text();
    Problem::conflict(format!("Order {} is {state}; {needed}.", order.code))
}
