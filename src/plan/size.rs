//! How much one action may hold.

use std::iter::Sum;

use super::Plan;
use crate::domain::{Problem, Result};

pub const MOST_PARTS: usize = 5000;
const MOST_NEW: usize = 10_000;

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub changes: usize,
    /// The tickets and vouchers that it makes.
    pub new: usize,
}

impl Size {
    pub const ONE_CHANGE: Self = Self { changes: 1, new: 0 };

    pub fn require_within_limits(self) -> Result<()> {
        let cause = match self {
            Self { changes, .. } if changes > MOST_PARTS => {
                format!(
                    "One action takes at most {MOST_PARTS} changes, such as orders, and this has \
                     {changes} or more."
                )
            }
            Self { new, .. } if new > MOST_NEW => {
                format!(
                    "One action makes at most {MOST_NEW} tickets and vouchers, and this makes \
                     {new} or more."
                )
            }
            _ => return Ok(()),
        };
        Err(Problem::invalid(cause).next("Split it into several calls."))
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            changes: a.changes.saturating_add(b.changes),
            new: a.new.saturating_add(b.new),
        })
    }
}

impl Plan {
    pub fn size(&self) -> Size {
        let bodies = self.parts.iter().flat_map(|part| &part.steps).map(|step| &step.request.body);
        let lists = bodies.flat_map(|body| [body, &body["positions"], &body["create_positions"]]);
        Size {
            changes: self.parts.len(),
            new: lists.filter_map(|list| Some(list.as_array()?.len())).sum(),
        }
    }
}
