//! Taking single orders out of a bulk plan.

use std::collections::BTreeSet;

use super::{Part, Plan};
use crate::domain::{OrderCode, Problem, Result, say};

impl Plan {
    /// Its effects must not have been worked out yet.
    pub fn leaving_out(mut self, orders: BTreeSet<OrderCode>) -> Result<Self> {
        let is_out =
            |part: &Part| part.skippable && part.order().is_some_and(|code| orders.contains(&code));
        let loses_first = self.parts.first().is_some_and(is_out);
        let gone: Vec<Part> = self.parts.extract_if(.., |part| is_out(part)).collect();
        if gone.is_empty() {
            return Ok(self);
        }
        let count = BTreeSet::from_iter(gone.iter().filter_map(Part::order)).len();
        let first =
            self.parts.first_mut().ok_or_else(|| Problem::invalid(say!(no_order_is_left)))?;
        // Planners put what holds for the whole plan on one of its parts, and notes on the first.
        for (place, part) in gone.into_iter().enumerate() {
            if place == 0 && loses_first {
                first.effects.notes.extend(part.effects.notes);
            }
            first.tables.extend(part.tables.into_iter().filter(|table| table.is_about_plan));
            first.leaves_no_tickets_in =
                first.leaves_no_tickets_in.take().or(part.leaves_no_tickets_in);
        }
        self.summary = self.summary + " " + say!(orders_are_left_out, count);
        self.left_out = orders;
        Ok(self)
    }
}
