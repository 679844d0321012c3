//! Reading an event's products and dates into the mirror's catalog.

use std::sync::Arc;
use std::time::Duration;

use super::catalog::{Entry, Kind};
use super::dates::{SOON, Search};
use super::{Mirror, Mirrored};
use crate::clock::{self, Millis};
use crate::domain::{Id, Problem, Result, say};
use crate::pretix::Event;
use crate::pretix::models::{Item, Resource};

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
        let whole_at = search.includes_products().then_some(read_at);
        sqlx::query!(
            "UPDATE mirror_events AS e SET catalog_at = coalesce(?2, catalog_at),
             knows_admissions = knows_admissions OR ?2 IS NOT NULL,
             (starts_at, ends_at) = (
               SELECT coalesce(min(c.starts_at), e.starts_at), coalesce(max(c.ends_at), e.ends_at)
               FROM mirror_catalog c WHERE event = ?1)
             WHERE id = ?1",
            mirrored.id,
            whole_at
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
        let is_covered = |(at, far): (Millis, Duration)| at >= moment && far.max(SOON) >= ahead;
        if is_covered((event.catalog_at, SOON)) || last.is_some_and(is_covered) {
            return Ok(event);
        }
        let event = self.renewed(event, Search::Changed(ahead)).await?;
        tracker.news.send_modify(|news| news.dates_read = Some((began, ahead)));
        Ok(event)
    }

    /// The event, with products and dates that were read at that moment or later, and without
    /// deleted dates.
    pub async fn with_catalog_since(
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
        let named = |kind, id: Id, name: &str| Entry {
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
        let items = match search.includes_products() {
            true => self.paced(mirrored, event.all::<Item>()).await?,
            false => Vec::new(),
        };
        for item in items {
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
