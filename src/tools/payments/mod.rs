//! Money that comes in, invoices and gift cards.

mod gift_cards;
mod import;
mod invoice;
mod receipt;
mod record;
mod statement;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::{Guarded, HighRisk};
    vec![
        Tool::write("create_gift_card", HighRisk, gift_cards::create)
            .additive()
            .open_world()
            .on_the_organizer(),
        Tool::read("get_gift_card", gift_cards::get).on_the_organizer(),
        Tool::write("adjust_gift_card", HighRisk, gift_cards::adjust).on_the_organizer(),
        Tool::write("record_payment", Guarded, record::record).additive().open_world(),
        Tool::write("import_bank_statement", HighRisk, import::import)
            .measured_by(import::measure)
            .additive()
            .idempotent()
            .open_world(),
        Tool::write("send_invoice", Guarded, invoice::send).additive().open_world(),
    ]
}
