//! Seating plans and numbered seats.

mod layout;
mod plan;
mod seats;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::Guarded;
    vec![
        Tool::list_with("list_seats", seats::list),
        Tool::write("block_seats", Guarded, seats::block).idempotent(),
        Tool::write("set_seating_plan", Guarded, plan::set)
            .rearranging(plan::sort_arguments)
            .minding_empty(&["subevents"]),
    ]
}
