//! Buyers across events, and their memberships.

mod find;
mod membership_types;
mod memberships;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::list("find_buyer", find::find_buyer),
        Tool::list_with("list_memberships", memberships::list).on_the_organizer(),
        Tool::write("grant_membership", Class::HighRisk, memberships::grant)
            .additive()
            .on_the_organizer(),
    ]
}
