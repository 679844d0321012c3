//! Money that comes in, invoices and gift cards.

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![]
}
