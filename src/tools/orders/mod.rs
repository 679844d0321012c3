//! Orders, attendees and their money.

mod attendee;
mod cancel;
mod cancel_many;
mod change;
mod close_refund;
mod contact;
mod create;
mod invoices;
mod pay_back;
mod payment;
mod read;
mod refund;
mod status;
#[cfg(test)]
mod tests;
mod ticket_fate;
mod total;
mod wanted;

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
        Tool::write("update_order", Guarded, contact::update)
            .open_world()
            .clearing(&["phone"])
            .emptying(&[
                "invoice_address.name",
                "invoice_address.company",
                "invoice_address.street",
                "invoice_address.zipcode",
                "invoice_address.city",
                "invoice_address.vat_id",
                "invoice_address.internal_reference",
            ]),
        Tool::write("change_order", Guarded, change::change).open_world(),
        Tool::write("edit_attendee", Guarded, attendee::edit)
            .idempotent()
            .clearing(&["attendee_email"])
            .minding_empty(&["answers.answer"]),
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
