//! When messages leave in quick succession, one request reads the orders of the next second.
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

/// No message rests on an older answer from pretix.
const FRESH: Duration = Duration::from_secs(1);
/// At a slower pace, a page saves too little to be worth its cost.
const LONGEST_GAP: Duration = Duration::from_millis(250);
/// A small nudge needs no page.
const FIRST_SINGLES: u32 = 5;
/// After a page that served only one message.
const SINGLES_AFTER_WASTE: u32 = 20;
const SMALLEST_PAGE: usize = 10;

/// Of one nudge.
pub struct ReadAhead {
    page: Option<Page>,
    size: usize,
    /// How many orders are to be read one by one before the next page.
    singles: u32,
}

struct Page {
    /// By subject, each with its place on the page. One that is used is taken out.
    orders: HashMap<String, (usize, Value)>,
    /// The mirror had the event's other orders up to then.
    caught_up_to: Millis,
    arrived: Instant,
    used: u32,
    /// The furthest place that was used.
    reach: usize,
}

impl Default for ReadAhead {
    fn default() -> Self {
        Self { page: None, size: PAGE_SIZE, singles: FIRST_SINGLES }
    }
}

impl ReadAhead {
    /// If it holds that order, the moment up to which the mirror was caught up for it.
    pub fn caught_up_to(&self, subject: &str) -> Option<Millis> {
        let page = self.page.as_ref().filter(|page| page.arrived.elapsed() < FRESH)?;
        page.orders.contains_key(subject).then_some(page.caught_up_to)
    }

    fn take(&mut self, subject: &str) -> Option<Value> {
        let page = self.page.as_mut().filter(|page| page.arrived.elapsed() < FRESH)?;
        let (place, order) = page.orders.remove(subject)?;
        (page.used, page.reach) = (page.used + 1, page.reach.max(place));
        Some(order)
    }

    /// Drops the page, and learns from it how large the next should be. `None` is no page.
    fn next_size(&mut self) -> Option<usize> {
        if let Some(page) = self.page.take() {
            self.size = (2 * page.reach).clamp(SMALLEST_PAGE, PAGE_SIZE);
            self.singles = if page.used > 1 { 0 } else { SINGLES_AFTER_WASTE };
        }
        let size = (self.singles == 0).then_some(self.size);
        self.singles = self.singles.saturating_sub(1);
        size
    }
}

impl Nudges {
    /// The order as pretix has it, with its link and names. The mirror then has it too.
    pub(super) async fn fresh_order(
        &self,
        criteria: &Criteria,
        (event, code): (&Mirrored, &str),
        caught_up_to: Millis,
        ahead: &mut ReadAhead,
    ) -> Result<Option<Value>> {
        let subject = |code: &str| format!("{}/{code}", event.slug);
        let known = sqlx::query!(
            r#"SELECT placed_at, status, EXISTS (SELECT * FROM mirror_hints
                 WHERE event = ?1 AND kind = 'order' AND key = ?2) AS "may_have_changed!: bool"
               FROM mirror_orders WHERE event = ?1 AND code = ?2"#,
            event.id,
            code
        );
        // Word of a change, from a write of ours or a webhook, outranks a page of any age.
        let known = known.fetch_optional(self.db()).await?.filter(|it| !it.may_have_changed);
        if let Some(known) = known.filter(|_| self.settings.gap <= LONGEST_GAP) {
            if let Some(order) = ahead.take(&subject(code)) {
                return Ok(Some(order));
            }
            if let Some(size) = ahead.next_size() {
                let listing = likely_members(criteria, event)
                    .with("status", &known.status)
                    .with(
                        "created_before",
                        known.placed_at.plus(Duration::from_millis(1)).timestamp(),
                    )
                    .with("ordering", "-datetime")
                    .with("page_size", size);
                let found = self.mirror.read_page_with_contacts(event, listing).await?;
                let orders = (1..).zip(found).map(|(place, order)| {
                    (subject(order["code"].as_str().unwrap_or_default()), (place, order))
                });
                let (orders, arrived) = (orders.collect(), Instant::now());
                ahead.page = Some(Page { orders, caught_up_to, arrived, used: 0, reach: 0 });
                if let Some(order) = ahead.take(&subject(code)) {
                    return Ok(Some(order));
                }
            }
        }
        self.mirror.read_with_contact(event, code).await
    }
}

/// The filters only make a page hold more members. An order that they hide is read by itself.
fn likely_members(criteria: &Criteria, event: &Mirrored) -> Path {
    let is_by_date = event.is_series && criteria.trigger == Trigger::EventUpcoming;
    let dates = is_by_date.then(|| criteria.window(clock::now()));
    Path::event(&event.slug)
        .join("orders")
        .with("testmode", false)
        .filter("item", criteria.segment.item)
        .filter("subevent", criteria.segment.subevent)
        .filter("subevent_after", dates.map(|(from, _)| from.timestamp()))
        .filter("subevent_before", dates.map(|(_, to)| to.timestamp()))
}
