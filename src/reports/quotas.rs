//! How full the quotas are. pretix counts them, since carts and vouchers take room too.

use serde::Deserialize;

use crate::clock;
use crate::domain::{Id, Result, Text};
use crate::mirror::{Catalog, Mirrored};
use crate::pretix::{Path, Reader, parse};

const NEXT_DATES: usize = 12;

#[derive(Deserialize)]
pub struct Fill {
    pub name: Text,
    /// `None` when unlimited.
    pub size: Option<u32>,
    available_number: Option<u32>,
    subevent: Option<Id>,
    pub closed: bool,
}

impl Fill {
    pub fn taken(&self) -> Option<u32> {
        Some(self.size?.saturating_sub(self.available_number?))
    }
}

/// The first page of them; of a series, those of its next dates.
pub async fn fill(reader: &Reader, event: &Mirrored, catalog: &Catalog) -> Result<Vec<Fill>> {
    let mut dates = catalog.dates_in_order();
    dates.retain(|date| date.ends_at >= Some(clock::now()));
    if event.is_series && dates.is_empty() {
        return Ok(Vec::new());
    }
    let ids: Vec<String> = dates.iter().take(NEXT_DATES).map(|date| date.id.to_string()).collect();
    let listing = Path::event(&event.slug)
        .join("quotas")
        .with("with_availability", true)
        .filter("subevent__in", event.is_series.then(|| ids.join(",")));
    let mut quotas: Vec<Fill> = parse(reader.page(&listing, 1).await?.results.into())?;
    quotas.sort_by_key(|quota| dates.iter().position(|date| Some(date.id) == quota.subevent));
    for quota in &mut quotas {
        if let Some(date) = quota.subevent {
            quota.name = quota.name.clone() + " · " + catalog.date(date, &event.zone());
        }
    }
    Ok(quotas)
}
