//! Money that comes in, invoices and gift cards.

mod gift_cards;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::HighRisk;
    vec![
        Tool::write("create_gift_card", HighRisk, gift_cards::create).additive().open_world(),
        Tool::read("get_gift_card", gift_cards::get),
        Tool::write("adjust_gift_card", HighRisk, gift_cards::adjust),
    ]
}
