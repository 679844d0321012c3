//! Vouchers, judged by what they give away.

mod create;
mod list;
mod reach;

use super::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::list("list_vouchers", list::list),
        Tool::write("create_voucher", Class::Write, create::create).additive(),
    ]
}
