//! Following a proposal to its end.

mod combine;
mod edit;
mod execute;
mod follow_up;
mod open_call;
mod replan;
mod same_order;
mod status;
mod undo;

pub use self::edit::{Editable, edit, editable_in, orders_in, zone_of_call};
pub use self::follow_up::{FollowUp, follow_up};
pub use self::open_call::OpenCall;
pub use self::replan::plan_again;
use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read("get_pending_action", status::get),
        Tool::list("list_pending_actions", status::list),
        Tool::control("execute_pending_action", execute::execute).destructive().open_world(),
        Tool::control("withdraw_pending_action", execute::withdraw),
        Tool::write("propose_changes", Class::Write, combine::propose)
            .open_world()
            .measured_by(combine::measure),
        Tool::write("undo_action", Class::Write, undo::undo).idempotent(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[schemars(description = "From the write tool's result.")]
struct ActionId(#[schemars(length(max = 64))] String);
