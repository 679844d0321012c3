//! Nudges. The agent sees counts, and never who is behind them.

mod criteria;
mod follow;
mod preview;
mod send;
mod summary;
mod words;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read("preview_nudge_audience", preview::preview),
        Tool::write("send_lifecycle_nudge", Class::HighRisk, send::plan)
            .translating(&["subject", "message"])
            .additive()
            .open_world(),
        Tool::list("list_nudges", follow::list),
        Tool::read("get_nudge_report", follow::report),
        Tool::control("stop_nudge", follow::stop).destructive().idempotent(),
    ]
}
