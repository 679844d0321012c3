//! Buyers across events, and their memberships.

mod find;
mod membership_types;
mod memberships;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::list("find_buyer", find::find_buyer),
        Tool::list_with("list_memberships", memberships::list),
        Tool::write("grant_membership", Class::HighRisk, memberships::grant).additive(),
    ]
}
