//! Quotas, how full they are, and who waits for a seat.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::catalog::{change_one, patched};
use super::{Dates, Seat, Shop};
use crate::domain::{Id, Problem, Result, Text, say};
use crate::pretix::models::{Quota, Resource, WaitingEntry};
use crate::pretix::{Event, Found, Method, Products, Request};

/// More ids would make an address too long.
const MOST_IDS: usize = 100;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Availability {
    available: bool,
    /// Absent when unlimited.
    available_number: Option<i64>,
    total_size: Option<i64>,
    paid_orders: i64,
    pending_orders: i64,
    exited_orders: i64,
    blocking_vouchers: i64,
    cart_positions: i64,
}

impl Availability {
    pub async fn gather(event: &Event, quota: Id) -> Result<Self> {
        let path = event.collection::<Quota>().key(quota).join("availability");
        let raw = event.reader.get(&path).await?.ok_or_else(|| event.lacks::<Quota>(quota))?;
        event.locale.parse(raw)
    }

    pub fn sold(&self) -> i64 {
        self.paid_orders + self.pending_orders
    }

    fn taken(&self) -> i64 {
        self.sold() + self.blocking_vouchers + self.cart_positions - self.exited_orders
    }
}

/// How pretix checks for room when seats are taken.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// People on the waiting list come first.
    #[default]
    New,
    /// Ahead of the waiting list.
    Privileged,
    Unchecked,
}

#[derive(Clone, Default)]
pub struct Room {
    pub quotas: Vec<Found<Quota>>,
    /// Seats in use, for the quotas that have been looked at.
    taken: BTreeMap<Id, i64>,
    /// Those that the plan has taken so far, less those that it has freed.
    planned: BTreeMap<Id, i64>,
    /// Those without an offer yet, first come first.
    pub waiting: Vec<(Id, Seat)>,
}

impl Room {
    /// The people who wait for one of `dates`.
    pub async fn gather_waiting(event: &Event, dates: &Dates) -> Result<Vec<(Id, Seat)>> {
        let listing = event.collection::<WaitingEntry>().with("has_voucher", false);
        let listing = match dates {
            Dates::Only(ids) if event.has_subevents && ids.is_empty() => return Ok(Vec::new()),
            Dates::Only(ids) if ids.len() == 1 => listing.filter("subevent", ids.first()),
            _ => listing,
        };
        let mut entries = event.all_in::<WaitingEntry>(&listing).await?;
        entries.retain(|entry| dates.include(entry.subevent));
        entries.sort_by_key(|entry| (-entry.priority, entry.created.at, entry.id));
        Ok(entries.iter().map(|one| (one.id, (one.item, one.variation, one.subevent))).collect())
    }

    /// The quotas of these products on these dates. With `counts_seats`, the same request mostly
    /// tells how full they are; `waiting` must then be complete for the dates.
    pub async fn gather(
        event: &Event,
        (dates, products): (&Dates, &Products),
        waiting: Vec<(Id, Seat)>,
        counts_seats: bool,
    ) -> Result<Self> {
        let joined = |ids: &[&Id]| Vec::from_iter(ids.iter().map(ToString::to_string)).join(",");
        let items = match products {
            Products::Only(ids) if ids.is_empty() => return Ok(Self::default()),
            Products::Only(ids) if ids.len() <= MOST_IDS => Some(joined(&Vec::from_iter(ids))),
            _ => None,
        };
        let all = event.collection::<Quota>().filter("items__in", items);
        let all = all.filter("with_availability", counts_seats.then_some(true));
        let listings = match dates {
            Dates::Only(ids) if event.has_subevents => (Vec::from_iter(ids).chunks(MOST_IDS))
                .map(|some| all.with("subevent__in", joined(some)))
                .collect(),
            _ => vec![all],
        };
        let mut room = Self { waiting, ..Self::default() };
        for listing in listings {
            room.quotas.extend(event.all_in(&listing).await?);
        }
        room.taken = room.quotas.iter().filter_map(|it| Some((it.id, room.listed(it)?))).collect();
        Ok(room)
    }

    /// Seats in use, by pretix's list. That counts those who wait as well, and stops at no room.
    fn listed(&self, quota: &Found<Quota>) -> Option<i64> {
        let left = quota.raw["available_number"].as_i64().filter(|left| *left > 0)?;
        let is_awaited = (self.waiting.iter()).any(|(_, (item, variation, date))| {
            quota.subevent == *date && quota.covers(*item, *variation)
        });
        Some(i64::try_from(quota.size?).ok()? - left).filter(|_| !is_awaited)
    }

    /// Forgets those whose turn cannot depend on these products, since no quota links the two.
    pub fn keep_rivals_of(&mut self, products: &Products) {
        let Products::Only(mut linked) = products.clone() else { return };
        let awaited = BTreeSet::from_iter(self.waiting.iter().map(|(_, seat)| seat.0));
        loop {
            let shared =
                self.quotas.iter().filter(|quota| quota.items.iter().any(|id| linked.contains(id)));
            let rivals = shared.flat_map(|quota| &quota.items).filter(|id| awaited.contains(id));
            let rivals = BTreeSet::from_iter(rivals.copied());
            if rivals.is_subset(&linked) {
                return self.waiting.retain(|(_, seat)| linked.contains(&seat.0));
            }
            linked.extend(rivals);
        }
    }

    /// Finds out how full these quotas are, and those that somebody waits for.
    pub async fn learn(&mut self, event: &Event, wanted: Vec<Id>) -> Result<()> {
        let seats: BTreeSet<Seat> = self.waiting.iter().map(|(_, seat)| *seat).collect();
        let awaited = seats.into_iter().flat_map(|seat| self.holding(seat)).map(|quota| quota.id);
        let ids: BTreeSet<Id> = awaited.chain(wanted).collect();
        for id in ids {
            if let Entry::Vacant(unknown) = self.taken.entry(id) {
                unknown.insert(Availability::gather(event, id).await?.taken());
            }
        }
        Ok(())
    }

    pub fn holding(&self, (item, variation, date): Seat) -> impl Iterator<Item = &Found<Quota>> {
        self.quotas
            .iter()
            .filter(move |quota| quota.subevent == date && quota.covers(item, variation))
    }

    pub(super) fn is_open_for(&self, seat: Seat) -> bool {
        self.holding(seat).next().is_some()
            && self.holding(seat).all(|quota| !quota.closed && quota.size != Some(0))
    }

    /// `None` when unlimited. Below zero when overbooked.
    fn free(&self, quota: &Quota) -> Option<i64> {
        let size = i64::try_from(quota.size?).ok()?;
        Some(
            size - [&self.taken, &self.planned]
                .iter()
                .filter_map(|it| it.get(&quota.id))
                .sum::<i64>(),
        )
    }

    /// What is left for `claim`; `None` when unlimited.
    fn left(&self, shop: &Shop, quota: &Quota, claim: Claim) -> Option<i64> {
        if quota.closed {
            return Some(0);
        }
        let is_ahead = |(item, variation, date): Seat| {
            claim == Claim::New
                && quota.subevent == date
                && quota.covers(item, variation)
                && shop.has_waiting_list(date)
        };
        let ahead = self.waiting.iter().filter(|(_, seat)| is_ahead(*seat)).count();
        Some((self.free(quota)? - i64::try_from(ahead).ok()?).max(0))
    }

    /// Takes seats from quotas, or gives them back if the count is negative.
    /// Refuses what pretix would, and returns the names of the quotas that this overbooks.
    pub fn take(
        &mut self,
        shop: &Shop,
        seats: &BTreeMap<Id, i64>,
        claim: Claim,
    ) -> Result<Vec<String>> {
        let mut overbooked = Vec::new();
        for quota in &self.quotas {
            let Some(&needed) = seats.get(&quota.id) else { continue };
            match self.left(shop, quota, claim).filter(|left| needed > *left) {
                Some(_) if claim == Claim::Unchecked => overbooked.push(quota.name.clone()),
                Some(left) => return Err(self.no_room(quota, left, needed)),
                None => {}
            }
            *self.planned.entry(quota.id).or_default() += needed;
        }
        Ok(overbooked)
    }

    fn no_room(&self, quota: &Quota, left: i64, needed: i64) -> Problem {
        let (why, advice) = match self.free(quota) {
            _ if quota.closed => (Some(say!(quota_is_closed)), "Reopen it with update_quota."),
            free => (
                free.filter(|free| *free > left).map(|_| say!(seats_kept_for_waiting_list)),
                "Raise its size with update_quota, or ask for fewer.",
            ),
        };
        let cause = say!(quota_has_no_room, title = quota.title(), left, needed);
        Problem::conflict(Text::join([cause].into_iter().chain(why), " ")).next(advice)
    }

    /// Does to this copy of the quotas and the waiting list what `request` does in pretix.
    pub fn apply(&mut self, shop: &Shop, request: &Request) -> Result<()> {
        let event = &shop.event;
        let is_gone = request.method == Method::Delete;
        let is = |id: Option<Id>, key: &str| id.is_some_and(|id| id.to_string() == key);
        match request.path.below_event().unwrap_or_default()[..] {
            ["quotas"] => {
                // Its id is not known yet. Counting it as empty can only overstate its room.
                let id = u64::MAX - self.quotas.len() as u64;
                let defaults = json!({"id": id, "closed": false, "close_when_sold_out": false});
                self.quotas.push(event.found(patched(&defaults, &request.body))?);
                self.taken.insert(Id(id), 0);
            }
            ["quotas", key] => {
                change_one(event, &mut self.quotas, request)?;
                let Some(quota) = self.quotas.iter().find(|quota| quota.key() == key) else {
                    return Ok(());
                };
                let has_other_contents = ["items", "variations", "subevent"]
                    .iter()
                    .any(|key| request.body.get(key).is_some());
                if request.body["closed"] == false
                    && quota.close_when_sold_out
                    && self.left(shop, quota, Claim::New) == Some(0)
                {
                    return Err(Problem::conflict(say!(
                        quota_would_close_again,
                        quota = quota.title()
                    ))
                    .next("Give a larger size, or set close_when_sold_out to false."));
                }
                if has_other_contents {
                    self.taken.insert(quota.id, 0);
                    self.planned.remove(&quota.id);
                }
            }
            ["items", key] if is_gone => self.waiting.retain(|(_, seat)| !is(Some(seat.0), key)),
            ["subevents", key] if is_gone => self.waiting.retain(|(_, seat)| !is(seat.2, key)),
            ["waitinglistentries", key, "send_voucher"] => self.offer(shop, key)?,
            _ => {}
        }
        Ok(())
    }

    fn offer(&mut self, shop: &Shop, entry: &str) -> Result<()> {
        let Some(place) = self.waiting.iter().position(|(id, _)| id.to_string() == entry) else {
            return Ok(());
        };
        let (_, seat) = self.waiting.remove(place);
        if self.holding(seat).all(|quota| quota.size.is_none()) {
            return Err(Problem::conflict(say!(offer_needs_sized_quota)));
        }
        let seats = self.holding(seat).map(|quota| (quota.id, 1)).collect();
        self.take(shop, &seats, Claim::Privileged).map(drop)
    }

    /// Who gets a voucher when pretix next goes through the waiting list by itself.
    pub fn next_offers(&self, shop: &Shop) -> BTreeSet<Id> {
        let mut offers = BTreeSet::new();
        if !shop.event.live || !shop.is_on("waiting_list_auto") {
            return offers;
        }
        let mut offered = BTreeMap::<Id, i64>::new();
        let mut hopeless = BTreeSet::new();
        for (entry, seat) in &self.waiting {
            if hopeless.contains(seat) {
                continue;
            }
            let is_on_sale = shop.names.item(seat.0).is_some_and(|item| {
                item.active && shop.is_between(&item.available_from, &item.available_until)
            });
            let quotas: Vec<_> = self.holding(*seat).collect();
            let left = quotas.iter().filter_map(|quota| {
                Some(
                    self.left(shop, quota, Claim::Privileged)?
                        - offered.get(&quota.id).unwrap_or(&0),
                )
            });
            // pretix offers a product that is in no quota to everyone, and an unlimited one to nobody.
            let has_room = left.min().map_or(quotas.is_empty(), |left| left > 0);
            if has_room && is_on_sale && shop.is_selling(seat.2) && shop.has_waiting_list(seat.2) {
                offers.insert(*entry);
                quotas.iter().for_each(|quota| *offered.entry(quota.id).or_default() += 1);
            } else {
                hopeless.insert(*seat);
            }
        }
        offers
    }
}

impl Shop {
    fn has_waiting_list(&self, date: Option<Id>) -> bool {
        self.deadline("waiting_list_auto_disable", date).is_none_or(|end| self.now < end)
    }
}
