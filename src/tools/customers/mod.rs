//! Buyers across events, and their memberships.

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![]
}
