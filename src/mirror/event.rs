//! The events that are mirrored, and how far each has come.

use jiff::tz::TimeZone;

use super::Mirror;
use super::hints::{self, Hint};
use crate::clock::{self, Millis};
use crate::domain::{Currency, EventSlug, Problem, Result, say};
use crate::pretix::Event;

#[derive(Clone)]
pub struct Mirrored {
    pub id: i64,
    pub slug: EventSlug,
    pub name: String,
    pub currency: Currency,
    pub timezone: String,
    pub starts_at: Millis,
    /// Of a series, the end of its last date.
    pub ends_at: Millis,
    pub is_series: bool,
    pub is_live: bool,
    /// Rises whenever orders or vouchers are stored.
    pub revision: i64,
    /// `None` during the first sync.
    pub synced_at: Option<Millis>,
    pub(super) catalog_at: Millis,
    /// False while the catalog is missing, or is as an earlier release stored it.
    pub(super) knows_admissions: bool,
    pub(super) cursor: i64,
    pub(super) remaining: Option<u32>,
    pub(super) settled_to: Option<i64>,
    pub(super) rechecked_at: Millis,
    pub(super) swept_at: Millis,
    pub(super) sweep_cursor: Option<i64>,
}

impl Mirrored {
    pub fn zone(&self) -> TimeZone {
        TimeZone::get(&self.timezone).unwrap_or(TimeZone::UTC)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.synced_at.is_some() && self.knows_admissions
    }

    /// When the latest reading of all orders began. `None` until it has ended.
    pub fn last_sweep(&self) -> Option<Millis> {
        (self.synced_at.is_some() && self.sweep_cursor.is_none()).then_some(self.swept_at)
    }
}

impl Mirror {
    pub async fn find(&self, slug: &EventSlug) -> Result<Option<Mirrored>> {
        let found = sqlx::query_as!(
            Mirrored,
            r#"SELECT id AS "id!", slug, name, currency, timezone, starts_at, ends_at, is_series,
               is_live, revision, synced_at, catalog_at, cursor, remaining, settled_to,
               rechecked_at, swept_at, sweep_cursor, knows_admissions
             FROM mirror_events
             WHERE slug = ? AND shape = ?"#,
            slug.as_str(),
            self.shape
        );
        let found = found.fetch_optional(&self.db).await?;
        Ok(found.filter(|_| self.allows(slug)))
    }

    /// Those on sale first, then the latest.
    pub async fn events(&self) -> Result<Vec<Mirrored>> {
        let all = sqlx::query_as!(
            Mirrored,
            r#"SELECT id AS "id!", slug, name, currency, timezone, starts_at, ends_at, is_series,
               is_live, revision, synced_at, catalog_at, cursor, remaining, settled_to,
               rechecked_at, swept_at, sweep_cursor, knows_admissions
             FROM mirror_events WHERE shape = ?
             ORDER BY is_live DESC, ends_at DESC"#,
            self.shape
        );
        let mut all: Vec<Mirrored> = all.fetch_all(&self.db).await?;
        all.retain(|event| self.allows(&event.slug));
        Ok(all)
    }

    /// Starts to mirror it if need be.
    pub async fn open_event(&self, slug: &EventSlug) -> Result<Mirrored> {
        if let Some(event) = self.find(slug).await? {
            return Ok(event);
        }
        let event = if self.allows(slug) { Event::load(&self.reader, slug).await? } else { None };
        let missing = || Problem::not_found(say!(no_such_allowed_event, slug));
        self.register(&event.ok_or_else(missing)?).await
    }

    /// Starts to mirror the event, or updates what is known of it.
    pub async fn register(&self, event: &Event) -> Result<Mirrored> {
        let mut tx = self.db.begin_with("BEGIN IMMEDIATE").await?;
        sqlx::query!(
            "DELETE FROM mirror_events WHERE slug = ? AND shape != ?",
            event.slug.as_str(),
            self.shape
        )
        .execute(&mut *tx)
        .await?;
        let mirrored: Mirrored = sqlx::query_as!(
            Mirrored,
            r#"INSERT INTO mirror_events (slug, shape, name, currency, timezone, starts_at,
                 ends_at, is_series, is_live, rechecked_at, swept_at)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?10)
             ON CONFLICT DO UPDATE SET name = ?3, currency = ?4, timezone = ?5, is_series = ?8,
               is_live = ?9, starts_at = iif(?8, starts_at, ?6), ends_at = iif(?8, ends_at, ?7)
             RETURNING id AS "id!", slug, name, currency, timezone, starts_at, ends_at, is_series,
               is_live, revision, synced_at, catalog_at, cursor, remaining, settled_to,
               rechecked_at, swept_at, sweep_cursor, knows_admissions"#,
            event.slug.as_str(),
            self.shape,
            event.name,
            event.currency.to_string(),
            event.timezone,
            Millis::from(event.date_from.at),
            Millis::from(event.date_to.as_ref().unwrap_or(&event.date_from).at),
            event.has_subevents,
            event.live,
            clock::now()
        )
        .fetch_one(&mut *tx)
        .await?;
        if mirrored.remaining.is_none() {
            hints::add(&mut *tx, &event.slug, &Hint::Vouchers).await?;
        }
        tx.commit().await?;
        Ok(mirrored)
    }

    pub(super) async fn reload(&self, event: &Mirrored) -> Result<Mirrored> {
        let gone = || Problem::not_found(say!(event_is_gone, slug = event.slug));
        self.find(&event.slug).await?.ok_or_else(gone)
    }

    /// Forgets the orders of every other event.
    pub(super) async fn keep_only(&self, events: &[Mirrored]) -> Result<()> {
        let ids: Vec<i64> = events.iter().map(|event| event.id).collect();
        sqlx::query!(
            "DELETE FROM mirror_events WHERE id NOT IN (SELECT value FROM json_each(?))",
            sqlx::types::Json(ids)
        )
        .execute(&self.db)
        .await?;
        Ok(())
    }

    pub(super) async fn forget(&self, event: &Mirrored) -> Result<()> {
        let delete = sqlx::query!("DELETE FROM mirror_events WHERE id = ?", event.id);
        delete.execute(&self.db).await?;
        Ok(())
    }
}
