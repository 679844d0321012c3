//! Word that something may have changed, from our own writes or from a webhook.
//! A hint only causes a read, so a false one does no harm.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;
use sqlx::SqliteExecutor;
use tokio::time::Instant;

use super::order::Order;
use super::store::bump_revision;
use super::{Mirror, Mirrored};
use crate::clock::{self, Millis};
use crate::domain::{EventSlug, Id, OrderCode, Result};
use crate::pretix::{Path, parse};

const CONTACT: [&str; 3] = ["url", "invoice_address.name", "positions.attendee_name"];

pub enum Hint {
    /// Something that a catch-up finds.
    News,
    Order(OrderCode),
    Voucher(Id),
    Vouchers,
    Catalog,
}

#[derive(Debug, Clone, Copy, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
enum Kind {
    News,
    Order,
    Voucher,
    Vouchers,
    Catalog,
}

impl Hint {
    /// For a write to `events/SLUG/…`.
    pub fn of_write(path: &str) -> Self {
        let mut below = path.split('/').skip(2);
        let (collection, key) =
            (below.next().unwrap_or_default(), below.next().unwrap_or_default());
        match collection {
            "orders" => key.to_owned().try_into().map_or(Self::News, Self::Order),
            "vouchers" => key.parse().map_or(Self::News, |id| Self::Voucher(Id(id))),
            "" | "settings" | "items" | "subevents" => Self::Catalog,
            _ => Self::News,
        }
    }
}

/// Does nothing if the event is not mirrored.
pub async fn add(db: impl SqliteExecutor<'_>, event: &EventSlug, hint: &Hint) -> Result<()> {
    let (kind, key) = match hint {
        Hint::News => (Kind::News, String::new()),
        Hint::Order(code) => (Kind::Order, code.to_string()),
        Hint::Voucher(id) => (Kind::Voucher, id.to_string()),
        Hint::Vouchers => (Kind::Vouchers, String::new()),
        Hint::Catalog => (Kind::Catalog, String::new()),
    };
    // It gets a new id, so that a read which is already under way does not count for it.
    let replace = sqlx::query!(
        "REPLACE INTO mirror_hints (event, kind, key, at)
         SELECT id, ?, ?, ? FROM mirror_events WHERE slug = ?",
        kind,
        key,
        clock::now(),
        event.as_str()
    );
    replace.execute(db).await?;
    Ok(())
}

impl Mirror {
    /// A hint from outside. What the mirror does not hold is only news, so that strangers cannot
    /// make up work.
    pub async fn hear(&self, slug: &EventSlug, hint: Hint) -> Result<()> {
        let Some(event) = self.find(slug).await? else { return Ok(()) };
        let is_held = match &hint {
            Hint::Order(code) => {
                let lookup = sqlx::query!(
                    "SELECT code FROM mirror_orders WHERE event = ? AND code = ?",
                    event.id,
                    code.as_str()
                );
                lookup.fetch_optional(&self.db).await?.is_some()
            }
            Hint::Voucher(id) => self.holds_voucher(&event, *id).await?,
            _ => true,
        };
        add(&self.db, slug, if is_held { &hint } else { &Hint::News }).await
    }

    pub(super) async fn hinted_events(&self) -> Result<Vec<i64>> {
        Ok(sqlx::query_scalar!("SELECT DISTINCT event FROM mirror_hints")
            .fetch_all(&self.db)
            .await?)
    }

    /// Follows the hints up to the one with this id. News is left for the catch-up that it is
    /// meant to cause, unless that began after it.
    pub(super) async fn follow_hints(
        &self,
        event: &Mirrored,
        up_to: i64,
        began: Millis,
    ) -> Result<()> {
        loop {
            // What a later read has brought anyway needs no request of its own.
            let next = sqlx::query!(
                r#"SELECT id AS "id!", kind AS "kind: Kind", key, kind = 'news' OR kind = 'order'
                   AND at < (SELECT read_at FROM mirror_orders WHERE event = ?1 AND code = key)
                   OR kind = 'voucher'
                   AND at < (SELECT read_at FROM mirror_vouchers WHERE event = ?1 AND id = key)
                   OR kind = 'catalog'
                   AND at < (SELECT catalog_at FROM mirror_events
                     WHERE id = ?1) AS "is_needless?: bool" FROM mirror_hints
                 WHERE event = ?1 AND id <= ?2 AND (kind != 'news' OR at <= ?3)
                 ORDER BY 1 LIMIT 500"#,
                event.id,
                up_to,
                began
            );
            let hints = next.fetch_all(&self.db).await?;
            let Some(first) = hints.first() else { return Ok(()) };
            let needless = hints.iter().take_while(|hint| hint.is_needless == Some(true));
            let last_done = match needless.last() {
                Some(last) => last.id,
                None => self.follow(event, first.kind, &first.key).await.map(|()| first.id)?,
            };
            let done = sqlx::query!(
                "DELETE FROM mirror_hints
                 WHERE event = ? AND id <= ? AND (kind != 'news' OR at <= ?)",
                event.id,
                last_done,
                began
            );
            done.execute(&self.db).await?;
        }
    }

    /// `None` if there is none.
    pub(super) async fn latest_hint(&self, event: &Mirrored) -> Result<Option<i64>> {
        let latest = sqlx::query_scalar!(
            r#"SELECT max(id) AS "latest?: i64" FROM mirror_hints WHERE event = ?"#,
            event.id
        );
        Ok(latest.fetch_one(&self.db).await?)
    }

    async fn follow(&self, event: &Mirrored, kind: Kind, key: &str) -> Result<()> {
        match kind {
            Kind::News => Ok(()),
            Kind::Order => {
                self.read_order(event, key, self.trimmed(event.orders().key(key))).await.map(drop)
            }
            Kind::Voucher => self.read_voucher(event, key).await,
            Kind::Vouchers => self.read_vouchers(event, None).await,
            Kind::Catalog => self.read_catalog(event).await,
        }
    }

    /// Reads an order into the mirror, and returns it with its link and names, which are not kept.
    pub async fn read_with_contact(
        self: &Arc<Self>,
        event: &Mirrored,
        code: &str,
    ) -> Result<Option<Value>> {
        let _priority = self.prioritise(event);
        self.read_order(event, code, self.with_fields(event.orders().key(code), &CONTACT)).await
    }

    /// The same for the first page of a listing of the event's orders, and when pretix worked on it.
    pub async fn read_page_with_contacts(
        self: &Arc<Self>,
        event: &Mirrored,
        listing: Path,
    ) -> Result<(Vec<Value>, Range<Instant>)> {
        let (_priority, path) = (self.prioritise(event), self.with_fields(listing, &CONTACT));
        let read = async { (clock::now(), Instant::now(), self.reader.page(&path, 1).await) };
        let (read_at, asked, page) = self.paced(event, read).await;
        let (found, span) = (page?.results, asked..Instant::now());
        let orders: Vec<Order> = parse(found.clone().into())?;
        let mut tx = self.db.begin_with("BEGIN IMMEDIATE").await?;
        self.store(&mut tx, event, &orders, read_at).await?;
        tx.commit().await?;
        Ok((found, span))
    }

    async fn read_order(&self, event: &Mirrored, code: &str, path: Path) -> Result<Option<Value>> {
        let (read_at, found) =
            self.paced(event, async { (clock::now(), self.reader.get(&path).await) }).await;
        let found = found?;
        let order = found.clone().map(parse::<Order>).transpose()?;
        let mut tx = self.db.begin_with("BEGIN IMMEDIATE").await?;
        match order {
            Some(order) => self.store(&mut tx, event, &[order], read_at).await?,
            None => {
                let delete = sqlx::query!(
                    "DELETE FROM mirror_orders WHERE event = ? AND code = ?",
                    event.id,
                    code
                );
                delete.execute(&mut *tx).await?;
                bump_revision(&mut tx, event).await?;
            }
        }
        tx.commit().await?;
        Ok(found)
    }
}
