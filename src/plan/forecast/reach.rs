//! How much of a large shop a change can reach, and so has to be read for it.

use serde_json::Value;

use super::worth::DATE_PRICES;
use crate::domain::{Id, Result};
use crate::pretix::models::{Quota, Subevent, TaxRule};
use crate::pretix::{Event, Method, Products, Request};
use crate::shop::{Detail, Grant, Seat};

/// What `Room::next_offers` takes from the event, and from a product.
const EVENT_TIMES: [&str; 7] =
    ["live", "date_from", "date_to", "date_admission", "presale_start", "presale_end", "timezone"];
const PRODUCT_TIMES: [&str; 3] = ["active", "available_from", "available_until"];

#[derive(Clone, Default)]
pub struct Reach {
    /// Those that its effects depend on.
    pub products: Products,
    /// Also all that are in a quota on its dates. Any of them can bundle one that it opens or closes.
    pub all_on_its_dates: bool,
    /// Those whose quotas it can fill, free or change.
    pub stocked: Products,
    pub takes_seats: bool,
    pub waiting: Waiting,
    /// It depends on the prices that any date may set for itself, which no filter finds.
    pub all_dates: bool,
    pub detail: Detail,
}

/// Whose offer from the waiting list it can decide.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Waiting {
    #[default]
    OnItsDates,
    OnAnyDate,
    /// For any product, too.
    Everyone,
}

impl Reach {
    pub fn and(self, other: Self) -> Self {
        Self {
            products: self.products.and(other.products),
            all_on_its_dates: self.all_on_its_dates || other.all_on_its_dates,
            stocked: self.stocked.and(other.stocked),
            takes_seats: self.takes_seats || other.takes_seats,
            waiting: self.waiting.max(other.waiting),
            all_dates: self.all_dates || other.all_dates,
            detail: self.detail.max(other.detail),
        }
    }

    /// For a change that takes seats, or gives them back if the count is negative.
    pub fn of_seat((item, ..): Seat, count: i64) -> Self {
        let own = Products::only([item]);
        Self { products: own.clone(), stocked: own, takes_seats: count > 0, ..Self::default() }
    }

    /// Of a change to the catalog, apart from the vouchers that it touches.
    pub async fn of(event: &Event, request: &Request) -> Result<Self> {
        let path = request.path.below_event().unwrap_or_default();
        let id = path.get(1).and_then(|key| key.parse().ok()).map(Id);
        let priced = Self { detail: Detail::Categories, ..Self::default() };
        Ok(match (&path[..], id) {
            (["vouchers" | "waitinglistentries" | "checkinlists" | "categories", ..], _) => {
                Self::default()
            }
            (["subevents" | "taxrules", _], _) if request.method == Method::Delete => {
                Self::default()
            }
            (["discounts", ..] | ["items", _, "addons", ..], _) => priced,
            ([] | ["settings"], _) => Self::of_event(request),
            (["items", ..], Some(id)) => Self::of_product(event, id, request).await?,
            (["quotas"], _) => Self::of_quota(None, request),
            (["quotas", _], Some(id)) => Self::of_quota(Some(&*event.find(id).await?), request),
            (["subevents", _], Some(id)) => {
                Self::of_date(&event.find::<Subevent>(id).await?.raw, request)
            }
            (["taxrules", _], Some(id)) => {
                let is_net = request.body["price_includes_tax"] == false;
                match is_net || is_on_top(event, [Some(id)]).await? {
                    true => Self { products: Products::All, all_dates: true, ..priced },
                    false => priced,
                }
            }
            _ => Self { products: Products::All, stocked: Products::All, ..priced },
        })
    }

    fn of_event(request: &Request) -> Self {
        let mut keys = request.body.as_object().into_iter().flat_map(|body| body.keys());
        let moves_offers =
            keys.any(|key| key.starts_with("waiting_list") || EVENT_TIMES.contains(&key.as_str()));
        Self {
            // Any product can have fixed times, which stay behind.
            products: Products::all_if(sets(request, &["date_from"])),
            waiting: if moves_offers { Waiting::Everyone } else { Waiting::OnItsDates },
            ..Self::default()
        }
    }

    async fn of_product(event: &Event, id: Id, request: &Request) -> Result<Self> {
        let found = event.products(&Products::only([id])).await?;
        let own = found.iter().find(|item| item.id == id);
        let bundled = own.into_iter().flat_map(|item| &item.bundles).map(|it| it.bundled_item);
        let products =
            Products::only(bundled.chain(id_in(&request.body["bundled_item"])).chain([id]));
        let is_itself = request.path.below_event().is_some_and(|path| path.len() == 2);
        let moves_offers =
            is_itself && (request.method == Method::Delete || sets(request, &PRODUCT_TIMES));
        let rules = [own.and_then(|item| item.tax_rule), id_in(&request.body["tax_rule"])];
        let moves_prices = sets(request, &["tax_rule"]) && is_on_top(event, rules).await?;
        Ok(Self {
            stocked: products.clone(),
            products,
            waiting: if moves_offers { Waiting::OnAnyDate } else { Waiting::OnItsDates },
            all_dates: moves_prices,
            detail: Detail::Categories,
            ..Self::default()
        })
    }

    fn of_quota(old: Option<&Quota>, request: &Request) -> Self {
        match old {
            Some(old) if only_resizes(request, old) => {
                Self { stocked: finding(old), ..Self::default() }
            }
            _ => Self {
                products: Products::only(rows(&request.body["items"]).filter_map(id_in)),
                ..Self::of_whole_dates()
            },
        }
    }

    fn of_date(old: &Value, request: &Request) -> Self {
        if !sets(request, &DATE_PRICES) {
            return Self::of_whole_dates();
        }
        let own_prices = rows(&old[DATE_PRICES[0]]).chain(rows(&request.body[DATE_PRICES[0]]));
        let products = Products::only(own_prices.filter_map(|price| id_in(&price["item"])));
        // A variation does not say whose it is.
        let products = products.and(Products::all_if(sets(request, &DATE_PRICES[1..])));
        Self { products, detail: Detail::Taxes, ..Self::of_whole_dates() }
    }

    fn of_whole_dates() -> Self {
        Self { all_on_its_dates: true, stocked: Products::All, ..Self::default() }
    }

    /// Of what vouchers hold and give: those `before` a change, and those `usable` after it.
    pub async fn of_vouchers(event: &Event, before: &[&Grant], usable: &[Grant]) -> Result<Self> {
        let mut reach = Self::default();
        for grant in before.iter().copied().chain(usable) {
            let stocked = match event.find_optional::<Quota>(grant.scope.quota).await? {
                Some(quota) => finding(&quota),
                None => Products::only(grant.scope.item.filter(|_| grant.block_quota)),
            };
            reach = reach.and(Self {
                products: Products::only(grant.scope.item),
                stocked,
                ..Self::default()
            });
        }
        for grant in usable {
            let quota = event.find_optional::<Quota>(grant.scope.quota).await?;
            let in_quota = Products::only(quota.iter().flat_map(|quota| quota.items.clone()));
            reach = reach.and(Self {
                products: in_quota.and(Products::all_if(grant.rests_on_any_product())),
                takes_seats: grant.block_quota,
                all_dates: grant.follows_any_date(),
                detail: Detail::Categories,
                ..Self::default()
            });
        }
        Ok(reach)
    }
}

/// The products by which this quota is found.
fn finding(quota: &Quota) -> Products {
    Products::only(quota.items.clone()).and(Products::all_if(quota.items.is_empty()))
}

/// It neither opens nor closes the quota for any product.
fn only_resizes(request: &Request, old: &Quota) -> bool {
    let body = &request.body;
    request.method == Method::Patch
        && !sets(request, &["items", "variations", "subevent"])
        && body.get("closed").is_none_or(|closed| *closed == old.closed)
        && body.get("size").is_none_or(|size| (*size == 0) == (old.size == Some(0)))
}

/// Whether one of these tax rules adds its tax to the price. No other can change what buyers pay.
async fn is_on_top<const N: usize>(event: &Event, rules: [Option<Id>; N]) -> Result<bool> {
    let all = event.all::<TaxRule>().await?;
    Ok(all.iter().any(|rule| rules.contains(&Some(rule.id)) && !rule.price_includes_tax))
}

fn sets(request: &Request, keys: &[&str]) -> bool {
    keys.iter().any(|key| request.body.get(key).is_some())
}

fn rows(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn id_in(value: &Value) -> Option<Id> {
    value.as_u64().map(Id)
}
