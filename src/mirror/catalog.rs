//! The names of products and dates, so that a report need not ask pretix for them.

use std::collections::{HashMap, HashSet};

use jiff::tz::TimeZone;

use super::Mirrored;
use crate::clock::Millis;
use crate::db::Db;
use crate::domain::{Id, Result, Text, Time};

#[derive(Clone, Copy, PartialEq, Eq, Hash, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum Kind {
    Item,
    Variation,
    Subevent,
}

pub struct Entry {
    pub(super) kind: Kind,
    pub id: Id,
    pub name: String,
    pub starts_at: Option<Millis>,
    pub ends_at: Option<Millis>,
    pub(super) is_admission: bool,
    /// Of a variation.
    pub(super) item: Option<Id>,
    pub is_inactive: bool,
}

pub struct Catalog(HashMap<(Kind, Id), Entry>);

impl Catalog {
    pub async fn of(db: &Db, event: &Mirrored) -> Result<Self> {
        let entries = sqlx::query_as!(
            Entry,
            r#"SELECT kind, id, name, starts_at, ends_at, is_admission AS "is_admission: bool",
               item AS "item: Id", is_inactive FROM mirror_catalog WHERE event = ?"#,
            event.id
        );
        let entries: Vec<Entry> = entries.fetch_all(db).await?;
        Ok(Self(entries.into_iter().map(|entry| ((entry.kind, entry.id), entry)).collect()))
    }

    pub fn get(&self, kind: Kind, id: Id) -> Option<&Entry> {
        self.0.get(&(kind, id))
    }

    pub fn name(&self, kind: Kind, id: Id) -> String {
        self.get(kind, id).map_or_else(|| format!("#{id}"), |entry| entry.name.clone())
    }

    /// A date's name is stored with its start in English; this words the start for the reader.
    pub fn date(&self, id: Id, zone: &TimeZone) -> Text {
        let name = self.name(Kind::Subevent, id);
        let start = self
            .get(Kind::Subevent, id)
            .and_then(|date| Time::local(date.starts_at?.timestamp(), zone).try_into().ok());
        let worded = start
            .map(|start: Time| start.wall_clock())
            .and_then(|start| Some(Text::from(name.strip_suffix(&start.to_string())?) + start));
        worded.unwrap_or_else(|| name.into())
    }

    /// "T-shirt – Large".
    pub fn product(&self, item: Id, variation: Option<Id>) -> String {
        let variation = variation.map(|id| format!(" – {}", self.name(Kind::Variation, id)));
        self.name(Kind::Item, item) + &variation.unwrap_or_default()
    }

    pub fn dates(&self) -> impl Iterator<Item = &Entry> {
        self.0.values().filter(|entry| entry.kind == Kind::Subevent)
    }

    /// The earliest first.
    pub fn dates_in_order(&self) -> Vec<&Entry> {
        let mut dates: Vec<_> = self.dates().collect();
        dates.sort_by_key(|date| (date.starts_at, date.id));
        dates
    }

    /// The products, each with any variation, that let a person in.
    pub fn admissions(&self) -> Vec<(Id, Option<Id>)> {
        let varied: HashSet<Id> = self.0.values().filter_map(|entry| entry.item).collect();
        let admitting = self.0.values().filter(|entry| entry.is_admission);
        let sold_as = |entry: &Entry| match entry.item {
            Some(item) => Some((item, Some(entry.id))),
            None => (!varied.contains(&entry.id)).then_some((entry.id, None)),
        };
        admitting.filter_map(sold_as).collect()
    }
}
