//! What a voucher applies to, and so what it can give away.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::catalog::{is_hidden, patched};
use super::{Room, Shop};
use crate::domain::{Id, Money, Result, Text, Time};
use crate::pretix::models::{Item, PriceMode, Quota, Variation};
use crate::pretix::{Method, Request};

/// What a voucher is limited to.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub struct Scope {
    pub item: Option<Id>,
    pub variation: Option<Id>,
    pub quota: Option<Id>,
    pub subevent: Option<Id>,
}

impl Scope {
    pub fn is_everything(&self) -> bool {
        self.item.is_none() && self.quota.is_none()
    }
}

/// A voucher's terms, as pretix holds them or as a request sets them.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Grant {
    pub id: Option<Id>,
    pub price_mode: Option<PriceMode>,
    pub value: Option<Money>,
    pub max_usages: u64,
    pub redeemed: u64,
    pub valid_until: Option<Time>,
    #[serde(flatten)]
    pub scope: Scope,
    pub block_quota: bool,
    pub allow_ignore_quota: bool,
    pub show_hidden_items: bool,
    pub all_addons_included: bool,
    pub all_bundles_included: bool,
    #[serde(skip)]
    raw: Value,
}

/// What someone with the code can do.
#[derive(Clone, Default)]
pub struct VoucherState {
    pub id: Option<Id>,
    /// None are left once it has lapsed.
    pub uses: u64,
    /// Equal for equal terms.
    pub terms: (Option<PriceMode>, Option<Money>, u64, Option<jiff::Timestamp>),
    pub covers: BTreeSet<(Id, Option<Id>)>,
    /// The most that one use takes off at today's prices, tax included.
    pub saving: Money,
    /// Also a price that is set to today's, which becomes a discount at the next rise.
    pub may_discount: bool,
    pub unlocks: Vec<Text>,
    pub holds_seats_in: Vec<Id>,
    pub ignores_quotas: bool,
}

impl Grant {
    pub fn of(raw: &Value) -> Result<Self> {
        Ok(Self { raw: raw.clone(), ..crate::pretix::parse(raw.clone())? })
    }

    pub fn raw(&self) -> &Value {
        &self.raw
    }

    pub fn has_lapsed(&self, now: jiff::Timestamp) -> bool {
        self.valid_until.as_ref().is_some_and(|end| end.at < now)
    }

    /// Whether what it gives away depends on the prices of the day.
    pub fn follows_prices(&self) -> bool {
        self.all_addons_included || self.price_mode.is_some_and(|mode| mode != PriceMode::None)
    }

    pub fn follows_any_date(&self) -> bool {
        self.follows_prices() && self.scope.subevent.is_none()
    }

    pub fn rests_on_any_product(&self) -> bool {
        self.all_addons_included || self.scope.is_everything()
    }

    pub fn percent_off(percent: u8, uses: u64) -> Self {
        let value = Some(Money::from_hundredths(i64::from(percent) * 100));
        Self { price_mode: Some(PriceMode::Percent), value, max_usages: uses, ..Self::default() }
    }

    /// Does to these vouchers what `request` does in pretix.
    pub fn apply(all: &mut Vec<Self>, request: &Request) -> Result<()> {
        let is = |id: Option<Id>, key: &str| id.is_some_and(|id| id.to_string() == key);
        match (request.method, &request.path.below_event().unwrap_or_default()[..]) {
            (Method::Post, ["vouchers"]) => all.push(Self::of(&request.body)?),
            (Method::Post, ["vouchers", "batch_create"]) => {
                for body in request.body.as_array().into_iter().flatten() {
                    all.push(Self::of(body)?);
                }
            }
            (Method::Patch, ["vouchers", key]) => {
                for grant in all.iter_mut().filter(|grant| is(grant.id, key)) {
                    *grant = Self::of(&patched(&grant.raw, &request.body))?;
                }
            }
            (Method::Delete, ["vouchers", key]) => all.retain(|grant| !is(grant.id, key)),
            (Method::Delete, ["subevents", key]) => {
                all.retain(|grant| !is(grant.scope.subevent, key))
            }
            // pretix keeps the vouchers, which then hold for every product.
            (Method::Delete, [kind @ ("items" | "quotas"), key]) => {
                for Self { scope, .. } in all {
                    if is(if *kind == "items" { scope.item } else { scope.quota }, key) {
                        *scope = Scope { subevent: scope.subevent, ..Scope::default() };
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

type Offer<'a> = (&'a Item, Option<&'a Variation>);

impl Shop {
    pub fn voucher(&self, room: &Room, grant: &Grant) -> VoucherState {
        let (end, scope) = (grant.valid_until.as_ref().map(|end| end.at), &grant.scope);
        if grant.has_lapsed(self.now) {
            return VoucherState { id: grant.id, ..VoucherState::default() };
        }
        let quota = room.quotas.iter().find(|quota| Some(quota.id) == scope.quota);
        let offers = self.covered(scope, quota.map(|quota| &quota.model));
        let key = |(item, offer): &Offer| (item.id, offer.map(|variation| variation.id));
        let unlocks = |(item, offer): &&Offer| {
            let is_locked = if is_hidden(item, *offer) {
                grant.show_hidden_items
            } else {
                item.require_voucher
            };
            is_locked && !self.is_addon(item)
        };
        let holds = |quota: &Quota| match scope.quota {
            Some(own) => own == quota.id,
            None => {
                let mut keys = offers.iter().map(key);
                scope.item.is_some()
                    && quota.subevent == scope.subevent
                    && keys.any(|(item, variation)| quota.covers(item, variation))
            }
        };
        let held = room.quotas.iter().filter(|quota| grant.block_quota && holds(quota));
        let savings = offers.iter().map(|offer| self.greatest_saving(grant, *offer).1);
        VoucherState {
            id: grant.id,
            uses: grant.max_usages.saturating_sub(grant.redeemed),
            terms: (grant.price_mode, grant.value, grant.max_usages, end),
            covers: offers.iter().map(key).collect(),
            saving: savings.max().unwrap_or_default(),
            may_discount: match (grant.price_mode, grant.value) {
                _ if grant.all_addons_included || grant.all_bundles_included => true,
                (None | Some(PriceMode::None), _) | (_, None) => false,
                (Some(PriceMode::Set), _) => true,
                (_, Some(value)) => value.is_positive(),
            },
            unlocks: offers
                .iter()
                .filter(unlocks)
                .map(key)
                .map(|(item, variation)| self.names.product(item, variation))
                .collect(),
            holds_seats_in: held.map(|quota| quota.id).collect(),
            ignores_quotas: grant.allow_ignore_quota,
        }
    }

    /// The most that one use takes off a list price, which is what pretix's budgets count.
    pub fn greatest_listed_saving(&self, grant: &Grant) -> Money {
        let offers = self.covered(&grant.scope, None).into_iter();
        offers.map(|offer| self.greatest_saving(grant, offer).0).max().unwrap_or_default()
    }

    pub fn has_hidden(&self, scope: &Scope, quota: Option<&Quota>) -> bool {
        self.covered(scope, quota).into_iter().any(|(item, offer)| is_hidden(item, offer))
    }

    /// A code that is entered in the cart also applies to add-ons, but never to bundled items.
    fn covered(&self, scope: &Scope, quota: Option<&Quota>) -> Vec<Offer<'_>> {
        let items = (self.names.items.iter())
            .filter(|item| scope.item.is_none_or(|id| id == item.id) && !item.require_bundling);
        let all =
            items.flat_map(|item| item.offers().into_iter().map(move |own| (&item.model, own)));
        let fitting = all.filter(|(item, offer)| {
            let variation = offer.map(|variation| variation.id);
            scope.variation.is_none_or(|id| Some(id) == variation)
                && quota.is_none_or(|quota| quota.covers(item.id, variation))
        });
        fitting.collect()
    }

    /// Off the list price, and off what the buyer pays.
    fn greatest_saving(&self, grant: &Grant, (item, offer): Offer) -> (Money, Money) {
        let saving = |price: Money| {
            let off = grant
                .price_mode
                .zip(grant.value)
                .map(|(mode, value)| mode.saving(value, price, &self.event.locale));
            let off = off.unwrap_or_default();
            (off, self.gross(item, price) - self.gross(item, price - off))
        };
        let prices = self.list_prices((item, offer), grant.scope.subevent);
        let (listed, gross) = prices.into_iter().map(saving).max().unwrap_or_default();
        let bundles = item.bundles.iter().filter(|_| grant.all_bundles_included);
        let bundled: Money =
            bundles.map(|bundle| bundle.designated_price.times(bundle.count)).sum();
        let addons =
            item.addons.iter().filter(|addon| grant.all_addons_included && !addon.price_included);
        let addons = addons.map(|addon| {
            self.dearest_in(addon.addon_category, grant.scope.subevent).times(addon.max_count)
        });
        (listed, gross + bundled + addons.sum())
    }

    fn dearest_in(&self, category: Id, date: Option<Id>) -> Money {
        let items = self.names.items.iter().filter(|item| item.category == Some(category));
        let prices = items.flat_map(|item| {
            let offers = item.offers().into_iter();
            let listed = offers.flat_map(move |offer| self.list_prices((item, offer), date));
            listed.map(move |price| self.gross(item, price))
        });
        prices.max().unwrap_or_default()
    }

    /// On that date, or else on any.
    fn list_prices(&self, (item, offer): Offer, date: Option<Id>) -> BTreeSet<Money> {
        if date.is_some() {
            return BTreeSet::from([item.price(offer, self.names.subevent(date))]);
        }
        let dates = self.dates.iter().map(|date| Some(&date.model)).chain([None]);
        dates.map(|date| item.price(offer, date)).collect()
    }
}
