//! Vouchers, judged by what they give away.

mod batch;
mod change;
mod create;
mod list;
mod velocity;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::{Guarded, HighRisk, Write};
    vec![
        Tool::list("list_vouchers", list::list),
        Tool::read("check_voucher_velocity", velocity::check),
        Tool::list_with("detect_voucher_spikes", velocity::detect),
        Tool::write("create_voucher", Write, create::create).additive(),
        Tool::write("create_vouchers_batch", Guarded, batch::create)
            .additive()
            .measured_by(batch::measure),
        Tool::write("update_voucher", Guarded, change::update).idempotent().clearing(&[
            "valid_until",
            "tag",
            "comment",
        ]),
        Tool::write("disable_voucher", Guarded, change::disable).idempotent(),
        Tool::write("delete_voucher", HighRisk, change::delete).idempotent(),
    ]
}
