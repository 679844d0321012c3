//! Seating plans and numbered seats.

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![]
}
