//! Reading some of an event's products or dates. pretix filters neither list by id, so this
//! takes whichever is fewer requests: one for each object, or the pages of the whole list.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use super::models::{Item, Resource, Subevent};
use super::reader::MOST_ROWS;
use super::{Event, Found, Path};
use crate::domain::{Id, Result};

/// Up to so many dates are read one by one, without a look at their list.
const FEW: usize = 4;

/// Which products to read.
#[derive(Clone)]
pub enum Products {
    All,
    Only(BTreeSet<Id>),
}

impl Default for Products {
    fn default() -> Self {
        Self::Only(BTreeSet::new())
    }
}

impl Products {
    pub fn only(ids: impl IntoIterator<Item = Id>) -> Self {
        Self::Only(ids.into_iter().collect())
    }

    /// One that is not named could be any.
    pub fn named(ids: impl IntoIterator<Item = Option<Id>>) -> Self {
        ids.into_iter().collect::<Option<_>>().map_or(Self::All, Self::Only)
    }

    /// Otherwise none.
    pub fn all_if(is_needed: bool) -> Self {
        if is_needed { Self::All } else { Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Only(ids) if ids.is_empty())
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Only(mut these), Self::Only(those)) => {
                these.extend(those);
                Self::Only(these)
            }
            _ => Self::All,
        }
    }

    /// Its first page also holds the products by which a plan knows its event.
    pub fn oldest_first(event: &Path) -> Path {
        event.join("items").with("ordering", "id")
    }
}

impl Event {
    /// At least these, in the shop's order. One that does not exist is left out.
    pub async fn products(&self, wanted: &Products) -> Result<Vec<Found<Item>>> {
        self.product_rows(wanted).await?.into_iter().map(|raw| self.found(raw)).collect()
    }

    pub(super) async fn product_rows(&self, wanted: &Products) -> Result<Vec<Value>> {
        let (reader, all) = (&self.reader, self.collection::<Item>());
        let listing = Products::oldest_first(&self.path);
        if let Some(rows) = reader.recall_list(&all) {
            return Ok(rows);
        }
        let (mut page, missing) = match (wanted, reader.recall_first_page(&listing)) {
            (Products::All, None) => return reader.all(&all).await,
            (Products::All, Some(page)) => (page, None),
            (Products::Only(ids), _) => {
                let page = reader.first_page(&listing).await?;
                let missing = lacking(ids, &page.results);
                let is_cheaper = missing.len() < page.pages_to_come();
                (page, is_cheaper.then_some(missing))
            }
        };
        let is_whole = missing.is_none();
        match missing {
            Some(ids) => page.results.extend(self.singly::<Item>(ids).await?),
            None => page = reader.continued(&listing, page, MOST_ROWS).await?,
        }
        page.results.sort_by_key(|row| (row["position"].as_i64(), id_of(row)));
        if is_whole {
            reader.remember_list(&all, &page.results);
        }
        Ok(page.results)
    }

    /// At least those with these ids.
    pub async fn dates(&self, wanted: BTreeSet<Id>) -> Result<Vec<Found<Subevent>>> {
        if wanted.len() <= FEW {
            return futures_util::future::try_join_all(wanted.into_iter().map(|id| self.find(id)))
                .await;
        }
        let (reader, all) = (&self.reader, self.collection::<Subevent>());
        if reader.recall_list(&all).is_some() {
            return self.all().await;
        }
        let first = reader.first_page(&all).await?;
        let (mut rows, pages) = (first.results.clone(), first.pages_to_come());
        let mut missing = lacking(&wanted, &rows);
        // Wanted dates mostly lie close together, and the page from one of them then holds more.
        while let Some(&id) = missing.first().filter(|_| missing.len() > FEW && pages > FEW) {
            let Some(date) = reader.get(&all.key(id)).await? else { break };
            let onward = all.filter("date_from_after", date["date_from"].as_str());
            rows.extend(reader.first_page(&onward).await?.results.into_iter().chain([date]));
            let before = std::mem::replace(&mut missing, lacking(&wanted, &rows)).len();
            if before - missing.len() <= FEW {
                break;
            }
        }
        if missing.len() >= pages {
            rows = reader.continued(&all, first, MOST_ROWS).await?.results;
            reader.remember_list(&all, &rows);
        } else {
            rows.extend(self.singly::<Subevent>(missing).await?);
        }
        let distinct: BTreeMap<_, _> = rows.into_iter().map(|row| (id_of(&row), row)).collect();
        let dates = distinct.into_values().map(|raw| self.found::<Subevent>(raw));
        let mut dates = dates.collect::<Result<Vec<_>>>()?;
        dates.sort_by_key(|date| date.date_from.at);
        Ok(dates)
    }

    async fn singly<T: Resource>(&self, ids: Vec<Id>) -> Result<Vec<Value>> {
        let all = &self.collection::<T>();
        let reads = stream::iter(ids).map(|id| async move { self.reader.get(&all.key(id)).await });
        let rows: Vec<_> = reads.buffered(FEW).try_collect().await?;
        Ok(rows.into_iter().flatten().collect())
    }
}

fn id_of(row: &Value) -> Option<Id> {
    row["id"].as_u64().map(Id)
}

fn lacking(wanted: &BTreeSet<Id>, rows: &[Value]) -> Vec<Id> {
    wanted.difference(&rows.iter().filter_map(id_of).collect()).copied().collect()
}
