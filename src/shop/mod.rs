//! What we know of how a pretix shop behaves: prices, taxes, orders, vouchers and room.
//!
//! Functions named `gather` or `learn` read pretix. All else is pure.

mod catalog;
pub mod door_times;
pub mod fields;
pub mod order;
mod prices;
mod room;
#[cfg(test)]
pub mod sample;
mod tax;
mod times;
mod voucher;

use std::collections::BTreeSet;

use jiff::Timestamp;

pub use self::catalog::{Listing, patched};
pub use self::room::{Availability, Claim, Room};
pub use self::tax::{Buyer, Line, Rounding};
pub use self::voucher::{Grant, Scope, VoucherState};
use crate::domain::{Id, Problem, Result, Text, say};
use crate::pretix::models::{Category, Item, Resource, Subevent, TaxRule};
use crate::pretix::{Event, Found, Names, PAGE_SIZE, Products};

/// A product, its variation and its date.
pub type Seat = (Id, Option<Id>, Option<Id>);

/// An event's catalog at one moment.
#[derive(Clone)]
pub struct Shop {
    pub event: Event,
    pub now: Timestamp,
    /// Its products are at least those that were asked for.
    pub names: Names,
    /// Those that were asked for: a series can have thousands.
    pub dates: Vec<Found<Subevent>>,
    taxes: Vec<Found<TaxRule>>,
    categories: Vec<Found<Category>>,
}

/// How much is read besides products and dates. Each includes the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// For a change that prices nothing.
    #[default]
    Names,
    /// For tickets that have been sold already.
    Taxes,
    /// These tell what is an add-on.
    Categories,
}

/// Which dates of a series to read.
#[derive(Clone)]
pub enum Dates {
    All,
    Only(BTreeSet<Id>),
}

impl Dates {
    pub fn only(ids: impl IntoIterator<Item = Option<Id>>) -> Self {
        Self::Only(ids.into_iter().flatten().collect())
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Only(these), Self::Only(those)) => Self::Only(&these | &those),
            _ => Self::All,
        }
    }

    /// An event that is no series has one date, `None`.
    pub fn include(&self, date: Option<Id>) -> bool {
        match (self, date) {
            (Self::Only(ids), Some(id)) => ids.contains(&id),
            _ => true,
        }
    }
}

impl Shop {
    /// With every product.
    pub async fn gather(event: &Event, dates: Dates) -> Result<Self> {
        Self::gather_for(event, dates, Products::All).await
    }

    /// With at least these products, and what is bundled with them.
    pub async fn gather_for(event: &Event, dates: Dates, products: Products) -> Result<Self> {
        Self::gather_to(Detail::Categories, event, dates, products).await
    }

    /// With no more than this detail.
    pub async fn gather_to(
        detail: Detail,
        event: &Event,
        dates: Dates,
        products: Products,
    ) -> Result<Self> {
        let dates = async {
            match dates {
                _ if !event.has_subevents => Ok(Vec::new()),
                Dates::All => event.all().await,
                Dates::Only(ids) => event.dates(ids).await,
            }
        };
        let (items, dates, taxes, categories) = tokio::try_join!(
            with_bundled(event, products),
            dates,
            all_if(event, detail >= Detail::Taxes),
            all_if(event, detail >= Detail::Categories)
        )?;
        Ok(Self {
            event: event.clone(),
            now: crate::clock::now().timestamp(),
            names: Names::new(items, &dates),
            dates,
            taxes,
            categories,
        })
    }

    /// Reads what it lacks of these, for a planner that meets its orders one after the other.
    pub async fn learn(&mut self, dates: Dates, products: Products) -> Result<()> {
        let event = &self.event;
        let dates = match dates {
            Dates::Only(mut ids) => {
                ids.retain(|id| self.names.subevent(Some(*id)).is_none());
                // After so many, more are likely to follow, and pages are cheaper.
                match ids.is_empty() || self.dates.len() < PAGE_SIZE {
                    true => event.dates(ids).await?,
                    false => event.all().await?,
                }
            }
            Dates::All => event.all().await?,
        };
        let is_known = |id: &Id| self.names.item(*id).is_some_and(|item| self.has_bundled(item));
        let items = match products {
            Products::Only(ids) if ids.iter().all(is_known) => Vec::new(),
            products => with_bundled(event, products).await?,
        };
        if dates.is_empty() && items.is_empty() {
            return Ok(());
        }
        let known = &self.names;
        let new_items = items.into_iter().filter(|item| known.item(item.id).is_none());
        let items = known.items.iter().cloned().chain(new_items).collect();
        self.dates.extend(dates.into_iter().filter(|date| known.subevent(Some(date.id)).is_none()));
        self.names = Names::new(items, &self.dates);
        Ok(())
    }

    fn has_bundled(&self, item: &Item) -> bool {
        item.bundles.iter().all(|bundle| self.names.item(bundle.bundled_item).is_some())
    }

    /// What is in use in the event, its settings, taxes, categories and dates, but not modelled.
    pub fn unknown_fields(&self) -> BTreeSet<String> {
        let own = [("event", &self.event.raw), ("settings", &self.event.settings)];
        let all = (own.into_iter())
            .chain(self.taxes.iter().map(|rule| ("tax_rule", &rule.raw)))
            .chain(self.categories.iter().map(|category| ("category", &category.raw)))
            .chain(self.dates.iter().map(|date| ("subevent", &date.raw)));
        all.flat_map(|(kind, object)| fields::unknown_in(kind, object)).collect()
    }

    fn is_on(&self, setting: &str) -> bool {
        self.event.settings[setting] == true
    }

    fn setting(&self, key: &str) -> &str {
        self.event.settings[key].as_str().unwrap_or_default()
    }
}

async fn all_if<T: Resource>(event: &Event, is_needed: bool) -> Result<Vec<Found<T>>> {
    if is_needed { event.all().await } else { Ok(Vec::new()) }
}

/// pretix does not let a bundled product have bundles of its own.
async fn with_bundled(event: &Event, products: Products) -> Result<Vec<Found<Item>>> {
    let items = event.products(&products).await?;
    let Products::Only(mut ids) = products else { return Ok(items) };
    let wanted = items.iter().filter(|item| ids.contains(&item.id));
    let bundles = wanted.flat_map(|item| &item.bundles);
    let bundled = Vec::from_iter(bundles.map(|bundle| bundle.bundled_item));
    if bundled.iter().all(|id| items.iter().any(|item| item.id == *id)) {
        return Ok(items);
    }
    ids.extend(bundled);
    event.products(&Products::Only(ids)).await
}

/// For something that pretix can do, but whose outcome we cannot show or reach.
pub fn unsupported(what: Text) -> Problem {
    Problem::not_allowed(say!(not_supported, what)).next("Ask the organiser to do it in pretix.")
}
