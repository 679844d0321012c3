//! Data that goes to people and past the agent.

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![]
}
