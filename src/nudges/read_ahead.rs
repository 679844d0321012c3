//! When messages leave in quick succession, one request reads the orders of the next few.
//!
//! pretix cannot list orders by their codes. The outbox is in the order of their placing, though,
//! so the page that starts at one order holds those that come next.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::Nudges;
use crate::clock::{self, Millis};
use crate::domain::Result;
use crate::mirror::Mirrored;
use crate::plan::campaign::{Criteria, Trigger};
use crate::pretix::{PAGE_SIZE, Path};

/// A page is used for about as long as pretix takes to answer for a single order.
const FRESH: Duration = Duration::from_millis(100);
/// pretix picks the orders before it writes them out, so a slow page is stale when it arrives.
const OLDEST: Duration = Duration::from_millis(500);
/// At the start, and after a page that was not worth its cost.
const SINGLES: u32 = 10;
const SMALLEST_PAGE: usize = 5;
/// An order that is read alone costs pretix about as much as so many on a page.
const ROWS_A_REQUEST: usize = 10;

/// An order as pretix has just shown it, with its link and names.
pub struct FreshOrder {
    /// The nudge's.
    pub event: Mirrored,
    /// The order's own, which is an earlier one for a lapsed buyer.
    pub source: Mirrored,
    pub order: Value,
}

/// Of one nudge.
pub struct ReadAhead {
    page: Option<Page>,
    /// How many orders are to be read one by one before the next page.
    singles: u32,
}

struct Page {
    event: Mirrored,
    source: Mirrored,
    /// By subject, each with its place on the page. One that is used is taken out.
    orders: HashMap<String, (usize, Value)>,
    stale_at: Instant,
    used: usize,
    /// The furthest place that was used.
    reach: usize,
}

impl Default for ReadAhead {
    fn default() -> Self {
        Self { page: None, singles: SINGLES }
    }
}

impl ReadAhead {
    /// Whether the next message may do without a request.
    pub fn is_fresh(&self) -> bool {
        let is_fresh = |page: &Page| Instant::now() < page.stale_at && !page.orders.is_empty();
        self.page.as_ref().is_some_and(is_fresh)
    }

    pub fn take(&mut self, subject: &str) -> Option<FreshOrder> {
        if self.is_fresh() { self.page.as_mut()?.take(subject) } else { None }
    }

    /// Drops the page, and learns from it how large the next should be. `None` is no page.
    fn next_size(&mut self) -> Option<usize> {
        let (used, reach) = self.page.take().map_or((0, 0), |page| (page.used, page.reach));
        if used == 1 || reach > used * ROWS_A_REQUEST {
            self.singles = SINGLES;
        }
        let size = match used {
            // Wide enough to find a second member of a thin audience.
            0 => 2 * SMALLEST_PAGE,
            _ => (reach + reach / 4 + 1).clamp(SMALLEST_PAGE, PAGE_SIZE),
        };
        let size = (self.singles == 0).then_some(size);
        self.singles = self.singles.saturating_sub(1);
        size
    }
}

impl Page {
    fn take(&mut self, subject: &str) -> Option<FreshOrder> {
        let (place, order) = self.orders.remove(subject)?;
        (self.used, self.reach) = (self.used + 1, self.reach.max(place));
        Some(FreshOrder { event: self.event.clone(), source: self.source.clone(), order })
    }
}

impl Nudges {
    /// Asks pretix for the order, and perhaps for the next ones. The mirror then has them too.
    pub(super) async fn fresh_order(
        &self,
        criteria: &Criteria,
        (event, source): (Mirrored, Mirrored),
        code: &str,
        ahead: &mut ReadAhead,
    ) -> Result<Option<FreshOrder>> {
        if let Some(size) = ahead.next_size()
            && let Some(placed_at) = self.placed_at(&source, code).await?
        {
            let listing = likely_members(criteria, &source)
                .with("created_before", placed_at.plus(Duration::from_millis(1)).timestamp())
                .with("ordering", "-datetime")
                .with("page_size", size);
            let (found, read) = self.mirror.read_page_with_contacts(&source, listing).await?;
            let subject = |code: &str| format!("{}/{code}", source.slug);
            let orders = (1..).zip(found).map(|(place, order)| {
                (subject(order["code"].as_str().unwrap_or_default()), (place, order))
            });
            let (event, source, orders) = (event.clone(), source.clone(), orders.collect());
            let stale_at = (read.end + FRESH).min(read.start + OLDEST);
            let page = Page { event, source, orders, stale_at, used: 0, reach: 0 };
            let page = ahead.page.insert(page);
            if let Some(order) = page.take(&subject(code)) {
                return Ok(Some(order));
            }
            // The request below is spent on it too.
            page.used = 1;
        }
        let order = self.mirror.read_with_contact(&source, code).await?;
        Ok(order.map(|order| FreshOrder { event, source, order }))
    }

    async fn placed_at(&self, event: &Mirrored, code: &str) -> Result<Option<Millis>> {
        let placed_at = sqlx::query_scalar!(
            "SELECT placed_at FROM mirror_orders WHERE event = ? AND code = ?",
            event.id,
            code
        );
        Ok(placed_at.fetch_optional(self.db()).await?)
    }
}

/// The filters only make a page hold more members. An order that they hide is read by itself.
fn likely_members(criteria: &Criteria, source: &Mirrored) -> Path {
    let status = match criteria.trigger {
        Trigger::PaymentDue => "n",
        Trigger::OrderExpired => "e",
        _ => "p",
    };
    let is_by_date = source.is_series && criteria.trigger == Trigger::EventUpcoming;
    let dates = is_by_date.then(|| criteria.window(clock::now()));
    Path::event(&source.slug)
        .join("orders")
        .with("testmode", false)
        .with("status", status)
        .filter("item", criteria.segment.item)
        .filter("subevent", criteria.segment.subevent)
        .filter("subevent_after", dates.map(|(from, _)| from.timestamp()))
        .filter("subevent_before", dates.map(|(_, to)| to.timestamp()))
}
