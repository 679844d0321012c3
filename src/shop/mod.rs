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
use crate::pretix::models::{Category, Subevent, TaxRule};
use crate::pretix::{Event, Found, Names};

/// A product, its variation and its date.
pub type Seat = (Id, Option<Id>, Option<Id>);

/// An event's catalog at one moment.
#[derive(Clone)]
pub struct Shop {
    pub event: Event,
    pub now: Timestamp,
    pub names: Names,
    /// Those that were asked for: a series can have thousands.
    pub dates: Vec<Found<Subevent>>,
    taxes: Vec<Found<TaxRule>>,
    categories: Vec<Found<Category>>,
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
    pub async fn gather(event: &Event, dates: Dates) -> Result<Self> {
        let dates = async {
            match dates {
                _ if !event.has_subevents => Ok(Vec::new()),
                Dates::All => event.all().await,
                Dates::Only(ids) => event.dates(ids).await,
            }
        };
        let (items, dates, taxes, categories) =
            tokio::try_join!(event.all(), dates, event.all(), event.all())?;
        Ok(Self {
            event: event.clone(),
            now: crate::clock::now().timestamp(),
            names: Names::new(items, &dates),
            dates,
            taxes,
            categories,
        })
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

/// For something that pretix can do, but whose outcome we cannot show or reach.
pub fn unsupported(what: Text) -> Problem {
    Problem::not_allowed(say!(not_supported, what)).next("Ask the organiser to do it in pretix.")
}
