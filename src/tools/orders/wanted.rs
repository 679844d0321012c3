//! Tickets as a caller asks for them, and as pretix takes them.

use crate::domain::say;
use crate::toolkit::prelude::*;

/// Sends product, variation and date, and shows them as one row.
pub fn put_seat<'a>(
    shop: &Shop,
    fields: Fields<'a>,
    seat: Seat,
    before: Option<Seat>,
) -> Fields<'a> {
    let (item, variation, date) = seat;
    let before = before.map(|seat| shop.names.seat(seat));
    fields
        .replace("item", say!(product), item.0, before, shop.names.seat(seat))
        .technical("variation", variation.map(|id| id.0))
        .technical("subevent", date.map(|id| id.0))
}

pub fn put_numbered_seat<'a>(
    fields: Fields<'a>,
    seat: Option<&PlanSeat>,
    before: Option<Text>,
) -> Fields<'a> {
    let guid = seat.map(|seat| seat.seat_guid.as_str());
    fields.replace("seat", say!(seat), guid, before, seat.map_or(say!(none), PlanSeat::name))
}

// A ticket as the caller asks for it.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct WantedTicket {
    /// Product id.
    pub item: Option<Id>,
    /// Variation id.
    pub variation: Option<Id>,
    /// Date id.
    pub subevent: Option<Id>,
    /// Per ticket, if not the usual one.
    pub price: Option<Amount>,
    /// From list_seats.
    pub seat: Option<String>,
}

impl WantedTicket {
    /// Those to read for it, beside that of its seat. A variation alone can be of any product.
    pub fn products(&self) -> Products {
        let is_open = self.variation.is_some() && self.item.is_none();
        Products::only(self.item).and(Products::all_if(is_open))
    }

    /// A product of its own does not take another's variation.
    pub fn or(self, default: &Self) -> Self {
        let has_product =
            self.variation.is_some() || self.item.is_some_and(|item| Some(item) != default.item);
        let (item, variation) = if has_product {
            (self.item, self.variation)
        } else {
            (default.item, default.variation)
        };
        Self {
            item,
            variation,
            subevent: self.subevent.or(default.subevent),
            price: self.price.or(default.price.clone()),
            seat: self.seat.or(default.seat.clone()),
        }
    }
}
