//! The checks on what a voucher's worth rests on: its products, its quota and its date.

use std::collections::BTreeSet;

use crate::domain::{Id, Result, say};
use crate::plan::Check;
use crate::pretix::models::{Item, Quota, Resource};
use crate::pretix::{Event, Found};
use crate::shop::{Grant, Room, Shop};

const PRODUCT_PRICES: [&str; 5] = [
    "default_price",
    "require_voucher",
    "hide_without_voucher",
    "variations.default_price",
    "variations.hide_without_voucher",
];
pub(super) const DATE_PRICES: [&str; 2] = ["item_price_overrides", "variation_price_overrides"];
const QUOTA_CONTENTS: [&str; 2] = ["items", "variations"];

/// The vouchers of a part that can be used once it has run.
#[derive(Default)]
pub(super) struct Usable {
    grants: Vec<Grant>,
    /// Theirs, as pretix has them now.
    quotas: Vec<Found<Quota>>,
}

impl Usable {
    pub async fn gather(event: &Event, grants: Vec<Grant>) -> Result<Self> {
        let mut quotas = Vec::new();
        for id in BTreeSet::from_iter(grants.iter().filter_map(|grant| grant.scope.quota)) {
            quotas.push(event.find(id).await?);
        }
        Ok(Self { grants, quotas })
    }

    /// Whether one of them follows the price of whichever date is booked.
    pub fn has_undated(&self) -> bool {
        self.grants.iter().any(Grant::follows_any_date)
    }

    /// `shop` and `room` are as the plan has left them so far. What it has changed itself is
    /// checked by the part that did so.
    pub fn checks(&self, original: &Shop, shop: &Shop, room: &Room) -> Vec<Check> {
        let priced = self.grants.iter().filter(|grant| grant.follows_prices());
        let dates = BTreeSet::from_iter(priced.filter_map(|grant| grant.scope.subevent));
        let dates = original.dates.iter().filter(|date| dates.contains(&date.id));
        let dates = dates.filter_map(|date| if_unchanged(date, &shop.dates, &DATE_PRICES));
        let quotas =
            self.quotas.iter().filter_map(|it| if_unchanged(it, &room.quotas, &QUOTA_CONTENTS));
        self.of_products(original, room).into_iter().chain(dates).chain(quotas).collect()
    }

    fn of_products(&self, shop: &Shop, room: &Room) -> Vec<Check> {
        let is_theirs = |quota: &&Found<Quota>| self.quotas.iter().any(|own| own.id == quota.id);
        let in_quotas = room.quotas.iter().filter(is_theirs).flat_map(|quota| quota.items.clone());
        let ids: BTreeSet<Id> =
            self.grants.iter().filter_map(|grant| grant.scope.item).chain(in_quotas).collect();
        let has_read_all =
            shop.event.reader.recall_list(&shop.event.collection::<Item>()).is_some();
        if self.grants.iter().any(Grant::rests_on_any_product) || has_read_all && ids.len() > 1 {
            return vec![prices_check(shop)];
        }
        let items = ids.into_iter().filter_map(|id| shop.names.item(id));
        items.map(|item| Check::fields(item, &PRODUCT_PRICES)).collect()
    }
}

fn if_unchanged<T: Resource>(old: &Found<T>, now: &[Found<T>], fields: &[&str]) -> Option<Check> {
    let (check, new) = (Check::fields(old, fields), now.iter().find(|new| new.path == old.path)?);
    check.drift(&new.raw).is_none().then_some(check)
}

/// That the prices of all products are those behind a voucher's worth.
pub fn prices_check(shop: &Shop) -> Check {
    let listing = shop.event.collection::<Item>();
    Check::rows(say!(the_products), &listing, &shop.names.items, &PRODUCT_PRICES)
}
