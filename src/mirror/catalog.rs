//! The names of products and dates, so that a report need not ask pretix for them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::dates::{SOON, Search};
use super::{Mirror, Mirrored};
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::domain::{Id, Problem, Result, Text, Time, say};
use crate::pretix::Event;
use crate::pretix::models::{Item, Resource};
use jiff::tz::TimeZone;

#[derive(Clone, Copy, PartialEq, Eq, Hash, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum Kind {
    Item,
    Variation,
    Subevent,
}

pub struct Entry {
    kind: Kind,
    pub id: Id,
    pub name: String,
    pub starts_at: Option<Millis>,
    pub ends_at: Option<Millis>,
    is_admission: bool,
    /// Of a variation.
    item: Option<Id>,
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

impl Mirror {
    pub async fn read_catalog(&self, mirrored: &Mirrored) -> Result<()> {
        self.read_entries(mirrored, Search::Deleted).await
    }

    pub(super) async fn read_entries(&self, mirrored: &Mirrored, search: Search) -> Result<()> {
        let read_at = clock::now();
        let event = self.paced(mirrored, Event::load(&self.reader, &mirrored.slug)).await?;
        let event = event.ok_or_else(|| {
            Problem::not_allowed(say!(event_no_longer_shown, slug = mirrored.slug))
        })?;
        let (entries, has_all_dates) = self.entries(mirrored, &event, search).await?;
        self.register(&event).await?;
        let mut tx = self.db.begin_with("BEGIN IMMEDIATE").await?;
        if has_all_dates {
            let dates = sqlx::query!(
                "DELETE FROM mirror_catalog WHERE event = ? AND kind = 'subevent'",
                mirrored.id
            );
            dates.execute(&mut *tx).await?;
        }
        for Entry { kind, id, name, starts_at, ends_at, is_admission, item, is_inactive } in entries
        {
            sqlx::query!(
                "REPLACE INTO mirror_catalog (event, kind, id, name, starts_at, ends_at,
                   is_admission, item, is_inactive) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                mirrored.id,
                kind,
                id,
                name,
                starts_at,
                ends_at,
                is_admission,
                item,
                is_inactive
            )
            .execute(&mut *tx)
            .await?;
        }
        sqlx::query!(
            "UPDATE mirror_events AS e SET catalog_at = ?2, knows_admissions = 1,
             (starts_at, ends_at) = (
               SELECT coalesce(min(c.starts_at), e.starts_at), coalesce(max(c.ends_at), e.ends_at)
               FROM mirror_catalog c WHERE event = ?1)
             WHERE id = ?1",
            mirrored.id,
            read_at
        )
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }

    /// The event, with dates that were read at that moment or later; those up to `ahead` even if
    /// pretix tells of no change. A deleted date has no orders, so no request is spent on those.
    pub async fn with_dates_since(
        self: &Arc<Self>,
        event: Mirrored,
        moment: Millis,
        ahead: Duration,
    ) -> Result<Mirrored> {
        let (tracker, began) = (self.tracker(&event), clock::now());
        let last = tracker.news.borrow().dates_read;
        let is_covered =
            ahead <= SOON || last.is_some_and(|(at, far)| at >= moment && far >= ahead);
        if event.catalog_at >= moment && is_covered {
            return Ok(event);
        }
        let event = self.renewed(event, Search::Changed(ahead)).await?;
        tracker.news.send_modify(|news| news.dates_read = Some((began, ahead)));
        Ok(event)
    }

    /// The event, with dates that were read at that moment or later, and without deleted ones.
    pub async fn with_exact_dates_since(
        self: &Arc<Self>,
        event: Mirrored,
        moment: Millis,
    ) -> Result<Mirrored> {
        if event.catalog_at >= moment {
            Ok(event)
        } else {
            self.renewed(event, Search::Deleted).await
        }
    }

    async fn renewed(self: &Arc<Self>, event: Mirrored, search: Search) -> Result<Mirrored> {
        let _priority = self.prioritise(&event);
        self.read_entries(&event, search).await?;
        self.reload(&event).await
    }

    /// And whether they include every date.
    async fn entries(
        &self,
        mirrored: &Mirrored,
        event: &Event,
        search: Search,
    ) -> Result<(Vec<Entry>, bool)> {
        let named = |kind, id, name: &str| Entry {
            kind,
            id,
            name: name.to_owned(),
            starts_at: None,
            ends_at: None,
            is_admission: false,
            item: None,
            is_inactive: false,
        };
        let mut entries = Vec::new();
        for item in self.paced(mirrored, event.all::<Item>()).await? {
            let is_admission = item.admission;
            entries.push(Entry { is_admission, ..named(Kind::Item, item.id, &item.name) });
            entries.extend(item.variations.iter().map(|one| Entry {
                is_admission,
                item: Some(item.id),
                ..named(Kind::Variation, one.id, &one.value)
            }));
        }
        if !event.has_subevents {
            return Ok((entries, false));
        }
        let (dates, has_all) = self.dates(mirrored, event, search).await?;
        entries.extend(dates.iter().map(|date| Entry {
            starts_at: Some(date.date_from.at.into()),
            ends_at: Some(date.date_to.as_ref().unwrap_or(&date.date_from).at.into()),
            is_inactive: !date.active,
            ..named(Kind::Subevent, date.id, &date.name().to_string())
        }));
        Ok((entries, has_all))
    }
}
