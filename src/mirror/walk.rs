//! Reading an event's orders in the order of their last change, without losing one.
//!
//! Numbered pages shift when an order is edited between two of them. So a walk always asks for
//! page 1 of what changed since its cursor, and an edited order simply comes again at the end.

use std::time::Duration;

use jiff::Timestamp;

use super::dates::Search;
use super::order::Order;
use super::store::bump_revision;
use super::{Mirror, Mirrored};
use crate::clock::{self, Millis};
use crate::domain::Result;
use crate::pretix::{PAGE_SIZE, Path, parse};

/// pretix stamps an order before it commits. A catch-up allows for a usual transaction…
const USUAL_COMMIT: i64 = 5_000_000;
/// …and a recheck for a very slow one.
const SLOWEST_COMMIT: i64 = 300_000_000;
pub(super) const RECHECK_EVERY: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    CatchUp,
    Recheck,
    Sweep,
    TestOrders,
}

struct Walk<'a> {
    mirror: &'a Mirror,
    event: &'a Mirrored,
    pass: Pass,
}

struct Page {
    orders: Vec<Order>,
    /// Of all pages.
    count: usize,
    read_at: Millis,
    /// pretix's clock.
    generated: i64,
}

impl Page {
    fn first_stamp(&self) -> Option<i64> {
        self.orders.first().map(|order| order.last_modified.as_microsecond())
    }

    fn last_stamp(&self) -> Option<i64> {
        self.orders.last().map(|order| order.last_modified.as_microsecond())
    }
}

impl Mirror {
    /// Reads what changed since the last time. Returns the moment that the mirror then stands at.
    pub(super) async fn read_news(&self, event: &Mirrored) -> Result<Millis> {
        let walk = Walk { mirror: self, event, pass: Pass::CatchUp };
        // The usual single request waits for no other.
        self.reader.wait_out_break().await;
        let first = walk.request(event.cursor, 1).await?;
        walk.onward(first).await
    }

    /// Reads the last minutes again, for orders that were committed long after their stamp.
    pub(super) async fn recheck(&self, event: &Mirrored) -> Result<()> {
        let walk = Walk { mirror: self, event, pass: Pass::Recheck };
        let first = walk.page(event.settled_to.unwrap_or(0), 1).await?;
        let settled_to = first.generated - SLOWEST_COMMIT;
        walk.onward(first).await?;
        sqlx::query!(
            "UPDATE mirror_events SET settled_to = ?, rechecked_at = ? WHERE id = ?",
            settled_to,
            clock::now(),
            event.id
        )
        .execute(&self.db)
        .await?;
        Ok(())
    }

    /// Begins a sweep, unless one is under way; the background does the work. Returns when it
    /// began and where it stands.
    pub async fn begin_sweep(&self, event: &Mirrored) -> Result<(Millis, i64)> {
        let begin = sqlx::query!(
            r#"UPDATE mirror_events SET swept_at = iif(sweep_cursor IS NULL, ?, swept_at),
               sweep_cursor = coalesce(sweep_cursor, 0)
             WHERE id = ? RETURNING swept_at, sweep_cursor AS "cursor!""#,
            clock::now(),
            event.id
        );
        Ok(begin.map(|row| (row.swept_at, row.cursor)).fetch_one(&self.db).await?)
    }

    /// Reads everything again, for the changes that pretix does not stamp.
    pub(super) async fn sweep(&self, event: &Mirrored) -> Result<()> {
        let (began, cursor) = self.begin_sweep(event).await?;
        Walk { mirror: self, event, pass: Pass::Sweep }.replace_all(cursor, began).await?;
        self.read_vouchers(event, None).await?;
        if event.is_series {
            self.read_entries(event, Search::All).await?;
        }
        let done =
            sqlx::query!("UPDATE mirror_events SET sweep_cursor = NULL WHERE id = ?", event.id);
        done.execute(&self.db).await?;
        Ok(())
    }

    /// Only test orders can be deleted, and they leave no trace but a lower count.
    pub(super) async fn drop_deleted(&self, event: &Mirrored) -> Result<()> {
        let held: u32 = sqlx::query_scalar!(
            r#"SELECT count(*) AS "count!: u32" FROM mirror_orders
             WHERE event = ? AND testmode = 1"#,
            event.id
        )
        .fetch_one(&self.db)
        .await?;
        let listing = event.orders().with("testmode", true).with("include", "code");
        if held == 0 || self.reader.count(&listing).await? >= held as usize {
            return Ok(());
        }
        Walk { mirror: self, event, pass: Pass::TestOrders }.replace_all(0, clock::now()).await
    }
}

impl Walk<'_> {
    /// Walks to the end, and drops the orders that have not been seen since `began`.
    async fn replace_all(&self, cursor: i64, began: Millis) -> Result<()> {
        self.onward(self.page(cursor, 1).await?).await?;
        let mut tx = self.mirror.db.begin_with("BEGIN IMMEDIATE").await?;
        sqlx::query!(
            "DELETE FROM mirror_orders WHERE event = ? AND read_at < ? AND testmode >= ?",
            self.event.id,
            began,
            self.pass == Pass::TestOrders
        )
        .execute(&mut *tx)
        .await?;
        bump_revision(&mut tx, self.event).await?;
        Ok(tx.commit().await?)
    }

    /// Returns when the last page was asked for.
    async fn onward(&self, mut page: Page) -> Result<Millis> {
        while let Some(stamp) = page.last_stamp().filter(|_| page.count > page.orders.len()) {
            let mut cursor = stamp;
            if page.first_stamp() == Some(stamp) {
                self.read_tie(stamp, page.count).await?;
                cursor += 1;
            }
            // Not `try_join`: a request that fails must not undo the page before it.
            let (saved, next) = tokio::join!(self.save(&page, Some(cursor)), self.page(cursor, 1));
            page = saved.and(next)?;
        }
        // After an empty page the cursor can stay, which saves a write and skips nothing.
        if !page.orders.is_empty() || self.event.remaining != Some(0) {
            self.save(&page, Some(page.generated - USUAL_COMMIT)).await?;
        }
        Ok(page.read_at)
    }

    /// Orders with one stamp that fill more than a page. Edits only take orders out of the tie,
    /// which moves the rest to earlier pages; so it is read from its last page to its first.
    async fn read_tie(&self, stamp: i64, count: usize) -> Result<()> {
        let later = self.listing(stamp + 1);
        let later = self.mirror.paced(self.event, self.mirror.reader.count(&later)).await?;
        let mut last = count.saturating_sub(later) / PAGE_SIZE + 1;
        loop {
            let page = self.page(stamp, last).await?;
            self.save(&page, None).await?;
            if page.orders.len() < PAGE_SIZE || page.last_stamp() != Some(stamp) {
                break;
            }
            last += 1;
        }
        for number in (1..last).rev() {
            self.save(&self.page(stamp, number).await?, None).await?;
        }
        Ok(())
    }

    fn listing(&self, cursor: i64) -> Path {
        let since = Timestamp::from_microsecond(cursor).unwrap_or_default();
        self.mirror
            .trimmed(self.event.orders())
            .with("ordering", "last_modified")
            .with("modified_since", since)
            .filter("testmode", (self.pass == Pass::TestOrders).then_some(true))
    }

    async fn page(&self, cursor: i64, number: usize) -> Result<Page> {
        self.mirror.paced(self.event, self.request(cursor, number)).await
    }

    async fn request(&self, cursor: i64, number: usize) -> Result<Page> {
        let read_at = clock::now();
        let page = self.mirror.reader.page(&self.listing(cursor), number).await?;
        Ok(Page {
            orders: parse(page.results.into())?,
            count: page.count,
            read_at,
            generated: page.generated.unwrap_or(read_at.timestamp()).as_microsecond(),
        })
    }

    /// The orders and the cursor change together, so a restart goes on from here.
    async fn save(&self, page: &Page, cursor: Option<i64>) -> Result<()> {
        let mut tx = self.mirror.db.begin_with("BEGIN IMMEDIATE").await?;
        self.mirror.store(&mut tx, self.event, &page.orders, page.read_at).await?;
        let advance = match (self.pass, cursor) {
            (Pass::CatchUp, Some(cursor)) => Some(sqlx::query!(
                "UPDATE mirror_events SET cursor = ?, remaining = ?,
                       settled_to = coalesce(settled_to, ?) WHERE id = ?",
                cursor,
                page.count.saturating_sub(page.orders.len()) as i64,
                page.generated - SLOWEST_COMMIT,
                self.event.id
            )),
            (Pass::Sweep, Some(cursor)) => Some(sqlx::query!(
                "UPDATE mirror_events SET sweep_cursor = ? WHERE id = ?",
                cursor,
                self.event.id
            )),
            _ => None,
        };
        if let Some(advance) = advance {
            advance.execute(&mut *tx).await?;
        }
        Ok(tx.commit().await?)
    }
}
