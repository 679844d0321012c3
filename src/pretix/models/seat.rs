use serde::Deserialize;

use crate::domain::{Id, Text, say};

/// A place in a seating plan.
#[derive(Clone, Deserialize)]
pub struct PlanSeat {
    pub id: Id,
    pub seat_guid: String,
    pub zone_name: String,
    pub row_name: String,
    pub seat_number: String,
    pub product: Option<Id>,
    pub blocked: bool,
    pub orderposition: Option<Id>,
    pub cartposition: Option<Id>,
    pub voucher: Option<Id>,
}

impl PlanSeat {
    /// The fields that tell who has it.
    pub const HOLDERS: [&str; 3] = ["orderposition", "cartposition", "voucher"];

    pub fn is_taken(&self) -> bool {
        self.orderposition.or(self.cartposition).or(self.voucher).is_some()
    }

    pub fn row(&self) -> Text {
        row_name(&self.zone_name, &self.row_name)
    }

    pub fn name(&self) -> Text {
        seat_name(&self.zone_name, &self.row_name, &self.seat_number)
    }
}

/// "Stalls, row A".
fn row_name(zone: &str, row: &str) -> Text {
    if zone.is_empty() { say!(row_named, row) } else { say!(row_in_zone, zone, row) }
}

/// "Stalls, row A, seat 12".
pub fn seat_name(zone: &str, row: &str, number: &str) -> Text {
    say!(seat_in_row, row = row_name(zone, row), number)
}
