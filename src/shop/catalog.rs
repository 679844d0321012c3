//! The catalog after a change, and what it then offers.

use serde_json::Value;

use super::{Room, Seat, Shop};
use crate::domain::{Id, Money, Result, Text};
use crate::pretix::models::{Item, Resource, Variation};
use crate::pretix::{Event, Found, Method, Names, Request};

/// A product or variation as buyers find it.
#[derive(Clone, PartialEq)]
pub struct Listing {
    pub seat: Seat,
    pub name: Text,
    /// Tax included.
    pub price: Money,
    /// However full its quotas are.
    pub can_be_bought: bool,
    pub needs_voucher: bool,
}

pub(super) fn is_hidden(item: &Item, offer: Option<&Variation>) -> bool {
    item.hide_without_voucher || offer.is_some_and(|variation| variation.hide_without_voucher)
}

impl Shop {
    /// Does to this copy of the catalog what `request` does in pretix.
    pub fn apply(&mut self, request: &Request) -> Result<()> {
        let event = &self.event.clone();
        let mut items = std::mem::take(&mut self.names.items);
        match request.path.below_event().unwrap_or_default()[..] {
            [] => {
                let raw = patched(&event.raw, &request.body);
                self.event.details =
                    Found { model: event.locale.parse(raw.clone())?, raw, ..event.details.clone() };
            }
            ["settings"] => self.event.settings = patched(&event.settings, &request.body),
            ["items", _] => change_one(event, &mut items, request)?,
            ["items", item, "variations", variation] => {
                for item in items.iter_mut().filter(|known| known.key() == item) {
                    let mut raw = item.raw.clone();
                    let all = raw.get_mut("variations").and_then(Value::as_array_mut);
                    let wanted = variation.parse().ok();
                    for own in all.into_iter().flatten().filter(|own| own["id"].as_u64() == wanted)
                    {
                        *own = patched(own, &request.body);
                    }
                    *item = event.found(raw)?;
                }
            }
            ["subevents", _] => change_one(event, &mut self.dates, request)?,
            ["taxrules", _] => change_one(event, &mut self.taxes, request)?,
            ["categories", _] => change_one(event, &mut self.categories, request)?,
            _ => {}
        }
        self.names = Names::new(items, &self.dates);
        Ok(())
    }

    /// Everything for one date. Without a date, a series' quotas are left aside.
    pub fn listings(&self, room: &Room, date: Option<Id>) -> Vec<Listing> {
        let occasion = self.names.subevent(date);
        let is_open = date.is_none() || occasion.is_some_and(|date| date.active);
        let offers = self
            .names
            .items
            .iter()
            .flat_map(|item| item.offers().into_iter().map(move |offer| (item, offer)));
        let listing = offers.map(|(item, offer)| {
            let seat = (item.id, offer.map(|variation| variation.id), date);
            let bundled = item
                .bundles
                .iter()
                .map(|bundle| (bundle.bundled_item, bundle.bundled_variation, date));
            let has_quota = self.event.has_subevents && date.is_none()
                || bundled.chain([seat]).all(|seat| room.is_open_for(seat));
            let is_active = item.active
                && self.is_between(&item.available_from, &item.available_until)
                && offer.is_none_or(|own| {
                    own.active && self.is_between(&own.available_from, &own.available_until)
                });
            Listing {
                seat,
                name: self.names.seat(seat),
                price: self.gross(item, item.price(offer, occasion)),
                can_be_bought: is_open && is_active && has_quota && !self.is_withheld(seat),
                needs_voucher: item.require_voucher || is_hidden(item, offer),
            }
        });
        listing.collect()
    }
}

/// Applies a PATCH or a DELETE to the one of `all` that it is for.
pub(super) fn change_one<T: Resource>(
    event: &Event,
    all: &mut Vec<Found<T>>,
    request: &Request,
) -> Result<()> {
    if request.method == Method::Delete {
        all.retain(|one| one.path != request.path);
    }
    for one in all.iter_mut().filter(|one| one.path == request.path) {
        *one = event.found(patched(&one.raw, &request.body))?;
    }
    Ok(())
}

/// `object` with the fields of `change`.
pub fn patched(object: &Value, change: &Value) -> Value {
    let fields = [object, change].into_iter().filter_map(Value::as_object).flatten();
    fields.map(|(key, value)| (key.clone(), value.clone())).collect()
}
