//! Mail to buyers and guests.

mod announce;
mod audience;
mod reach;
mod recipients;
mod rule_words;
mod schedule;
mod scheduled;
mod vouchers;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    let mailing = |tool: Tool| tool.translating(&["subject", "message"]).open_world();
    vec![
        mailing(Tool::write("send_announcement", Class::HighRisk, announce::plan))
            .additive()
            .minding_empty(&[
                "audience.orders",
                "audience.subevents",
                "audience.items",
                "audience.status",
            ]),
        mailing(Tool::write("send_vouchers", Class::HighRisk, vouchers::plan))
            .additive()
            .measured_by(vouchers::measure),
        Tool::list("list_scheduled_mails", scheduled::list),
        mailing(Tool::write("schedule_mail", Class::HighRisk, schedule::plan))
            .minding_empty(&["items", "status"]),
    ]
}
