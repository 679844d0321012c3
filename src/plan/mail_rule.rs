//! pretix's scheduled mails: when a rule is due, and how many mails it would send.

use std::collections::BTreeSet;

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, civil};
use serde::Deserialize;
use serde_json::Value;

use super::addressees::{MailedOrder, MailedTicket};
use crate::clock::{self, DAY};
use crate::domain::{Id, Result};
use crate::pretix::models::{CheckinList, OrderStatus};
use crate::pretix::{Path, Reader};

pub const VALID_IF_PENDING: &str = "n__valid_if_pending";
pub const AWAITS_PAYMENT: &str = "n__not_pending_approval_and_not_valid_if_pending";
pub const AWAITS_APPROVAL: &str = "n__pending_approval";
const OVERDUE: &str = "n__pending_overdue";

/// As pretix holds it, or as it is sent.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MailRule {
    pub enabled: bool,
    pub date_is_absolute: bool,
    pub send_date: Option<Timestamp>,
    pub send_offset_days: Option<i32>,
    pub send_offset_time: Option<civil::Time>,
    pub offset_to_event_end: bool,
    pub offset_is_after: bool,
    pub send_to: String,
    pub all_products: bool,
    pub limit_products: Vec<Id>,
    pub restrict_to_status: Vec<String>,
    pub checked_in_status: Option<String>,
}

impl MailRule {
    /// For an event or a date, as pretix gives it.
    pub fn due(&self, dated: &Value, zone: &TimeZone) -> Option<Timestamp> {
        if self.date_is_absolute {
            return self.send_date;
        }
        let end = dated["date_to"].as_str().filter(|_| self.offset_to_event_end);
        let base: Timestamp = end.or(dated["date_from"].as_str())?.parse().ok()?;
        let days = i64::from(self.send_offset_days?) * if self.offset_is_after { 1 } else { -1 };
        let day = zone.to_datetime(base).date().checked_add(Span::new().try_days(days).ok()?);
        zone.to_timestamp(day.ok()?.to_datetime(self.send_offset_time?)).ok()
    }

    /// With today's orders. In a series, pretix sends it once for each date.
    pub(super) async fn count(
        &self,
        reader: &Reader,
        event: &Path,
        zone: &TimeZone,
    ) -> Result<u32> {
        let details = reader.get(event).await?.unwrap_or_default();
        // pretix still sends what was due in the last two days.
        let cutoff = clock::now().minus(2 * DAY).timestamp();
        let is_to_come = |dated: &&Value| self.due(dated, zone).is_some_and(|at| at >= cutoff);
        let dates: BTreeSet<Option<Id>> = if details["has_subevents"] == true {
            reader.all(&event.join("subevents")).await?.iter().filter(is_to_come).map(id).collect()
        } else {
            is_to_come(&&details).then_some(None).into_iter().collect()
        };
        let lists = match self.checked_in_status {
            Some(_) => reader.all(&CheckinList::uncounted(event)).await?,
            None => Vec::new(),
        };
        let counting = lists.iter().filter(|list| list["consider_tickets_used"] != false);
        let doors: Vec<Id> = counting.filter_map(id).collect();
        let orders = MailedOrder::all(reader, &event.join("orders")).await?;
        let wanted = orders.iter().filter(|order| self.takes_status(order));
        let count: usize = wanted.map(|order| self.mails_for(order, &dates, &doors)).sum();
        Ok(count.try_into().unwrap_or(u32::MAX))
    }

    fn takes_status(&self, order: &MailedOrder) -> bool {
        let has = |status: &str| self.restrict_to_status.iter().any(|own| own == status);
        has(order.status.letter())
            || order.status == OrderStatus::Pending
                && match (order.require_approval, order.valid_if_pending) {
                    (true, _) => has(AWAITS_APPROVAL),
                    (_, true) => has(VALID_IF_PENDING),
                    // Any of them can be overdue by then.
                    _ => has(AWAITS_PAYMENT) || has(OVERDUE),
                }
    }

    fn mails_for(&self, order: &MailedOrder, dates: &BTreeSet<Option<Id>>, doors: &[Id]) -> usize {
        let is_wanted = |ticket: &&MailedTicket| {
            let was_in = ticket.checkins.iter().any(|scan| doors.contains(&scan.list));
            (self.all_products || self.limit_products.contains(&ticket.item))
                && self.checked_in_status.as_ref().is_none_or(|it| was_in == (it == "checked_in"))
        };
        let on_date = |date: &Option<Id>| {
            let all = order.positions.iter().filter(|ticket| ticket.subevent == *date);
            let tickets: Vec<&MailedTicket> = all.filter(is_wanted).collect();
            let takes_any = date.is_none() && self.all_products && self.checked_in_status.is_none();
            if tickets.is_empty() && !takes_any { 0 } else { self.mails_to(order, &tickets) }
        };
        dates.iter().map(on_date).sum()
    }

    /// pretix mails an attendee once for each ticket, and the buyer once for all the others.
    fn mails_to(&self, order: &MailedOrder, tickets: &[&MailedTicket]) -> usize {
        let buyer = order.email.reveal();
        let mut has_buyer = self.send_to != "attendees" && !buyer.is_empty();
        let mut attendees = 0;
        for ticket in tickets.iter().filter(|_| self.send_to != "orders") {
            match ticket.attendee_email.reveal() {
                "" => has_buyer = !buyer.is_empty(),
                own => attendees += usize::from(own != buyer || !has_buyer),
            }
        }
        attendees + usize::from(has_buyer)
    }
}

fn id(object: &Value) -> Option<Id> {
    object["id"].as_u64().map(Id)
}
