//! Finding out which dates of a series have changed. A series can have thousands.
//!
//! pretix's back office can switch off or move several dates at once, and `modified_since` does not
//! find those. So the dates on which reminders rest are read whether they have changed or not.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use super::catalog::Entry;
use super::{Catalog, Mirror, Mirrored};
use crate::clock::{self, DAY, HOUR};
use crate::domain::{Id, Result};
use crate::pretix::models::Subevent;
use crate::pretix::{Event, Found, PAGE_SIZE, Path};

/// Up to so many dates, reading them all takes no more requests than looking for changes.
const FEW: usize = 3 * PAGE_SIZE;

/// The dates that start within this time are always read.
pub(super) const SOON: Duration = DAY.saturating_mul(7);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Search {
    /// Those that have changed, and those that start within this time, without the products.
    Changed(Duration),
    /// Also finds out which are gone.
    Deleted,
    All,
}

impl Search {
    pub(super) fn includes_products(self) -> bool {
        !matches!(self, Self::Changed(_))
    }
}

impl Mirror {
    /// Those that may have changed, and whether they are all that there are.
    pub(super) async fn dates(
        &self,
        mirrored: &Mirrored,
        event: &Event,
        search: Search,
    ) -> Result<(Vec<Found<Subevent>>, bool)> {
        let (all, catalog) =
            (event.collection::<Subevent>(), Catalog::of(&self.db, mirrored).await?);
        let known = Vec::from_iter(catalog.dates());
        let ahead = if let Search::Changed(ahead) = search { ahead.max(SOON) } else { SOON };
        if search != Search::All
            && known.len() > FEW
            && let Some(changed) = self.changed_dates(mirrored, event, &known, ahead).await?
        {
            let ids: HashSet<Id> =
                known.iter().map(|it| it.id).chain(changed.keys().copied()).collect();
            // A deleted date leaves no trace but a lower count.
            if search != Search::Deleted
                || self.paced(mirrored, self.reader.count(&all)).await? == ids.len()
            {
                return Ok((changed.into_values().collect(), false));
            }
        }
        Ok((self.listed(mirrored, event, &all).await?, true))
    }

    /// `None` if a date is no longer where it was, and has not turned up elsewhere.
    async fn changed_dates(
        &self,
        mirrored: &Mirrored,
        event: &Event,
        known: &[&Entry],
        ahead: Duration,
    ) -> Result<Option<BTreeMap<Id, Found<Subevent>>>> {
        let (from, to) = (clock::now().minus(DAY), clock::now().plus(ahead));
        let all = event.collection::<Subevent>();
        let coming = all.with("date_from_after", from.rfc3339());
        let mut found = BTreeMap::new();
        for listing in [
            all.with("modified_since", mirrored.catalog_at.minus(HOUR).rfc3339()),
            coming.with("date_from_before", to.rfc3339()),
            coming.with("active", false),
        ] {
            let dates = self.listed(mirrored, event, &listing).await?;
            found.extend(dates.into_iter().map(|date| (date.id, date)));
        }
        let is_expected = |date: &&&Entry| {
            date.starts_at.is_some_and(|start| start > from && (start < to || date.is_inactive))
        };
        let is_whole = known.iter().filter(is_expected).all(|date| found.contains_key(&date.id));
        Ok(is_whole.then_some(found))
    }

    async fn listed(
        &self,
        mirrored: &Mirrored,
        event: &Event,
        listing: &Path,
    ) -> Result<Vec<Found<Subevent>>> {
        self.paced(mirrored, event.all_in(listing)).await
    }
}
