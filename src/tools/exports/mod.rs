//! Data that goes to people and past the agent.

mod answers;
mod create;
mod exporters;
mod groups;
mod known;
mod options;
mod period;
mod status;
mod tickets;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::list("list_exporters", exporters::list),
        Tool::write("create_export", Class::Write, create::create)
            .additive()
            .rearranging(create::gather_options),
        Tool::read("get_export", status::get),
        Tool::read("answer_report", answers::report),
    ]
}
