//! Mail to buyers and guests.

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![]
}
