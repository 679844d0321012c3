//! Following the requests of a part that changes the catalog, quotas or vouchers.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Seats;
use super::reach::Reach;
use super::subject::Subject;
use super::worth::{DATE_PRICES, Usable};
use crate::domain::{Id, Personal, Problem, Result, Text, say};
use crate::plan::{Check, Counted, Effects, Part, State, Step, diff};
use crate::pretix::models::{CheckinList, Item, Quota, Resource, Voucher, WaitingEntry};
use crate::pretix::{Event, Method, Request};
use crate::shop::door_times::times_in;
use crate::shop::{Claim, Grant, Room, Shop, VoucherState, fields};

/// What a part touches, as it is now.
#[derive(Default)]
pub(super) struct CatalogChange {
    /// Those whose quotas it can fill, free or change. An event that is no series has one, `None`.
    pub dates: BTreeSet<Option<Id>>,
    /// It can put something on sale on any date.
    is_event_wide: bool,
    pub reach: Reach,
    changes_listings: bool,
    /// Taxes also move the prices that single dates set for themselves.
    changes_taxes: bool,
    quotas: Vec<Id>,
    /// Those of them that would close again at once if they are full.
    pub reopened: Vec<Id>,
    vouchers: BTreeMap<Id, Grant>,
    new_vouchers: Vec<Grant>,
    pub usable: Usable,
    pub prices_a_date: bool,
    /// What comes with each product whose bundles it changes, once it has run.
    bundles: BTreeMap<Id, Vec<Value>>,
    /// The waiting-list addresses that it mails.
    offers_to: Vec<Personal>,
    /// If it moves a start: the check-in lists there that have fixed times.
    timed_lists: Option<Vec<Text>>,
}

impl CatalogChange {
    pub async fn gather(event: &Event, part: &Part) -> Result<Self> {
        let mut change = Self::default();
        let steps = || part.steps.iter().filter(|step| Subject::of_step(step) == Subject::Catalog);
        for step in steps() {
            change.learn(event, step).await?;
        }
        let mut usable: Vec<Grant> = change.vouchers.values().cloned().collect();
        steps().try_for_each(|step| Grant::apply(&mut usable, &step.request))?;
        let now = crate::clock::now().timestamp();
        usable.retain(|grant| !grant.has_lapsed(now));
        let before = Vec::from_iter(change.vouchers.values().chain(&change.new_vouchers));
        change.reach = change.reach.and(Reach::of_vouchers(event, &before, &usable).await?);
        let scopes = Vec::from_iter(before.into_iter().chain(&usable).map(|one| one.scope));
        change.dates.extend(scopes.iter().map(|scope| scope.subevent));
        for quota in scopes.iter().filter_map(|scope| scope.quota).collect::<BTreeSet<_>>() {
            change.dates.insert(event.find::<Quota>(quota).await?.subevent);
        }
        change.usable = Usable::gather(event, usable).await?;
        Ok(change)
    }

    async fn learn(&mut self, event: &Event, step: &Step) -> Result<()> {
        let request = &step.request;
        let path = request.path.below_event().unwrap_or_default();
        let id = path.get(1).and_then(|key| key.parse().ok()).map(Id);
        let date_in = |object: &Value| object["subevent"].as_u64().map(Id);
        let is_gone = request.method == Method::Delete;
        let vouchers = event.collection::<Voucher>();
        let (mut bound, mut reach) = (None, Reach::of(event, request).await?);
        if matches!(path[..], [] | ["subevents", _]) && request.body.get("date_from").is_some() {
            let listing = match id {
                None => event.undated_lists(),
                Some(date) => event.uncounted_lists().with("subevent", date),
            };
            let mut lists = event.all_in::<CheckinList>(&listing).await?;
            lists.retain(|list| list.subevent == id && !times_in(&list.raw["rules"]).is_empty());
            self.timed_lists = Some(lists.iter().map(|list| list.title()).collect());
        }
        match (&path[..], id) {
            (["vouchers", _], Some(id)) => {
                let raw = match &step.current {
                    Some(current) => Value::clone(current),
                    None => event.find::<Voucher>(id).await?.raw,
                };
                self.vouchers.insert(id, Grant::of(&raw)?);
            }
            (["vouchers", ..], _) => Grant::apply(&mut self.new_vouchers, request)?,
            (["waitinglistentries", ..], Some(id)) => {
                let entry = event.find::<WaitingEntry>(id).await?;
                self.dates.insert(entry.subevent);
                reach = Reach::of_seat((entry.item, entry.variation, entry.subevent), 0);
                self.offers_to.push(entry.model.email);
            }
            (["discounts" | "checkinlists", ..] | ["items", _, "addons", ..], _) => {}
            (["items", _, "bundles", ..], Some(item)) => {
                (self.is_event_wide, self.changes_listings) = (true, true);
                self.learn_bundle(event, item, request).await?;
            }
            (["quotas", ..], id) => {
                let quota = event.find_optional::<Quota>(id).await?;
                let old = quota.as_ref().map(|quota| quota.subevent);
                self.dates.extend(old.into_iter().chain(date_in(&request.body).map(Some)));
                self.dates.extend((!event.has_subevents).then_some(None));
                self.quotas.extend(id.filter(|_| !is_gone));
                self.reopened.extend(id.filter(|_| request.body["closed"] == false));
                self.changes_listings = true;
                let has_other_products =
                    ["items", "variations"].iter().any(|key| request.body.get(key).is_some());
                bound = id
                    .filter(|_| is_gone || has_other_products)
                    .map(|id| vouchers.with("quota", id));
            }
            (["subevents", _], id) => {
                self.dates.insert(id);
                self.changes_listings = !is_gone;
                self.prices_a_date |= DATE_PRICES.iter().any(|key| request.body.get(key).is_some());
                bound = id.filter(|_| is_gone).map(|id| vouchers.with("subevent", id));
            }
            (_, id) => {
                (self.is_event_wide, self.changes_listings) = (true, true);
                self.changes_taxes |=
                    path.first() == Some(&"taxrules") || request.body.get("tax_rule").is_some();
                bound = id
                    .filter(|_| is_gone && path.first() == Some(&"items"))
                    .map(|id| vouchers.with("item", id));
            }
        }
        self.reach = std::mem::take(&mut self.reach).and(reach);
        // Vouchers start to apply to a product that no longer comes only in bundles.
        if matches!(path[..], ["items", _]) && request.body["require_bundling"] == false {
            bound = Some(vouchers.with("active", true));
        }
        if let Some(listing) = bound {
            for voucher in event.all_in::<Voucher>(&listing).await? {
                self.vouchers.insert(voucher.terms.id, Grant::of(&voucher.raw)?);
            }
        }
        Ok(())
    }

    /// A product does not tell the ids of its bundles, so they are followed apart from it.
    async fn learn_bundle(&mut self, event: &Event, item: Id, request: &Request) -> Result<()> {
        let listing = event.collection::<Item>().key(item).join("bundles");
        let bundles = match self.bundles.entry(item) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(event.reader.all(&listing).await?),
        };
        bundles.retain(|bundle| listing.key(&bundle["id"]) != request.path);
        bundles.extend((request.method == Method::Post).then(|| request.body.clone()));
        Ok(())
    }

    pub fn unknown_fields(&self) -> impl Iterator<Item = String> {
        self.vouchers.values().flat_map(|grant| fields::unknown_in("voucher", grant.raw()))
    }

    /// Changes `shop` and `room` as the part will, and notes the seats that its vouchers hold.
    pub fn apply(
        &self,
        shop: &mut Shop,
        room: &mut Room,
        seats: &mut Seats,
        part: &Part,
    ) -> Result<Effects> {
        let mut grants: Vec<Grant> = self.vouchers.values().cloned().collect();
        let before = self.state(shop, room, &grants);
        let mut edited_rules = Vec::new();
        for step in part.steps.iter().filter(|step| Subject::of_step(step) == Subject::Catalog) {
            match step.request.path.below_event().unwrap_or_default()[..] {
                ["discounts", ..] => edited_rules.push(Counted::DiscountsChanged),
                ["items", _, "addons", ..] => edited_rules.push(Counted::AddonsChanged),
                ["checkinlists", ..] => edited_rules.push(Counted::DoorsChanged),
                ["vouchers", ..] | ["items", _, "bundles", ..] => {}
                _ => {
                    shop.apply(&step.request)?;
                    room.apply(shop, &step.request)?;
                }
            }
            Grant::apply(&mut grants, &step.request)?;
        }
        for (item, bundles) in &self.bundles {
            let (path, body) =
                (shop.event.collection::<Item>().key(item), json!({"bundles": bundles}));
            shop.apply(&Request { method: Method::Patch, path, body })?;
            edited_rules.push(Counted::BundlesChanged);
        }
        let closed =
            room.quotas.iter().filter(|quota| quota.closed && self.quotas.contains(&quota.id));
        let after = State {
            edited_rules,
            left_behind: self.left_behind(shop, room),
            offered_to: self.offers_to.clone(),
            closed_quotas: closed.map(|quota| quota.name.clone()).collect(),
            ..self.state(shop, room, &grants)
        };
        let was_usable = |id| before.vouchers.iter().any(|old| old.id == id && old.uses > 0);
        let holds_nothing = |(grant, voucher): (&Grant, &VoucherState)| {
            grant.block_quota
                && voucher.uses > 0
                && voucher.holds_seats_in.is_empty()
                && !was_usable(grant.id)
        };
        if grants.iter().zip(&after.vouchers).any(holds_nothing) {
            return Err(Problem::conflict(say!(voucher_holds_nothing)).next(
                "Put its product in one with create_quota or update_quota, then call again.",
            ));
        }
        hold_seats(seats, &before.vouchers, &after.vouchers);
        Ok(diff(&before, &after, &shop.event.currency))
    }

    fn left_behind(&self, shop: &Shop, room: &Room) -> Vec<Text> {
        let Some(lists) = &self.timed_lists else { return Vec::new() };
        let is_sold = |item: &Item| {
            room.quotas
                .iter()
                .any(|quota| self.dates.contains(&quota.subevent) && quota.items.contains(&item.id))
        };
        let timed = shop.names.items.iter().filter(|item| {
            item.rules.validity_mode.as_deref() == Some("fixed")
                && (self.is_event_wide || is_sold(item))
        });
        timed.map(|item| item.title()).chain(lists.iter().cloned()).collect()
    }

    fn state(&self, shop: &Shop, room: &Room, grants: &[Grant]) -> State {
        let dates = if self.is_event_wide { &BTreeSet::from([None]) } else { &self.dates };
        let dates = dates.iter().filter(|_| self.changes_listings);
        let mut listings = Vec::from_iter(dates.flat_map(|date| shop.listings(room, *date)));
        if self.changes_taxes {
            let general: BTreeMap<_, _> =
                listings.iter().map(|one| (one.seat, one.price)).collect();
            let with_own_prices = shop.dates.iter().filter(|date| {
                !date.item_price_overrides.is_empty() || !date.variation_price_overrides.is_empty()
            });
            let dated = with_own_prices.flat_map(|date| shop.listings(room, Some(date.id)));
            listings
                .extend(dated.filter(|one| {
                    general.get(&(one.seat.0, one.seat.1, None)) != Some(&one.price)
                }));
        }
        State {
            vouchers: grants.iter().map(|grant| shop.voucher(room, grant)).collect(),
            listings,
            ..State::default()
        }
    }

    /// Adds the checks on the vouchers that it changes to `part`.
    pub fn check_terms(&self, shop: &Shop, part: &mut Part) {
        const TERMS: [&str; 8] = [
            "price_mode",
            "value",
            "max_usages",
            "valid_until",
            "item",
            "variation",
            "quota",
            "subevent",
        ];
        let is_changed = |id: &Id| {
            let path = shop.event.collection::<Voucher>().key(id);
            part.steps.iter().any(|step| step.request.path == path).then_some(path)
        };
        let checks: Vec<Check> = (self.vouchers.iter())
            .filter_map(|(id, grant)| {
                let source = crate::plan::Source::Object(is_changed(id)?);
                Some(Check::new(
                    say!(voucher_named, name = format!("#{id}")),
                    source,
                    grant.raw(),
                    TERMS,
                ))
            })
            .collect();
        part.checks.extend(checks);
    }
}

/// pretix looks for room only when a voucher starts to hold seats.
fn hold_seats(seats: &mut Seats, before: &[VoucherState], after: &[VoucherState]) {
    let uses = |voucher: &VoucherState| i64::try_from(voucher.uses).unwrap_or(i64::MAX);
    let holding = before.iter().filter(|old| !old.holds_seats_in.is_empty());
    let held_before: BTreeSet<Id> = holding.filter_map(|old| old.id).collect();
    for old in before {
        old.holds_seats_in.iter().for_each(|quota| seats.add(Claim::Unchecked, *quota, -uses(old)));
    }
    for new in after {
        let is_checked = !new.ignores_quotas && new.id.is_none_or(|id| !held_before.contains(&id));
        let claim = if is_checked { Claim::Privileged } else { Claim::Unchecked };
        new.holds_seats_in.iter().for_each(|quota| seats.add(claim, *quota, uses(new)));
    }
}
