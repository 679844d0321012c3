//! Which orders in the mirror meet a trigger.

use std::time::Duration;

use sqlx::AssertSqlSafe;
use sqlx::types::Json;

use super::Nudges;
use crate::clock::{self, DAY, HOUR, Millis};
use crate::domain::{Pseudonym, Result};
use crate::mirror::Mirrored;
use crate::plan::campaign::{Criteria, Trigger};

/// An order or a waiting-list entry that meets the trigger.
#[derive(sqlx::FromRow)]
pub struct Candidate {
    pub subject: String,
    pub occasion: String,
    pub email: Option<Pseudonym>,
    pub phone: Option<Pseudonym>,
    pub language: String,
    /// Of its date, or else of its event.
    pub starts_at: Option<Millis>,
    pub consents: bool,
    /// It has the segment's product and date.
    pub has_product: bool,
    pub is_door_unscanned: bool,
    /// All that it is about is for dates that the shop has switched off.
    pub is_date_inactive: bool,
    /// When the order was placed or the offer made.
    pub began_at: Option<Millis>,
    /// What a reminder counts down to.
    pub deadline: Option<Millis>,
}

impl Candidate {
    pub fn person(&self) -> Option<Pseudonym> {
        self.email.or(self.phone)
    }

    /// Nobody needs a reminder of what they have just done: it waits a day, or half the time left.
    pub fn is_too_early(&self, now: Millis) -> bool {
        let span = self.began_at.zip(self.deadline);
        span.is_some_and(|(began, deadline)| now < began.plus(DAY.min(deadline.since(began) / 2)))
    }
}

impl Trigger {
    /// How far ahead the dates lie that it reminds of.
    pub fn dates_ahead(self, within_hours: Option<u16>) -> Duration {
        let hours = within_hours.filter(|_| self == Self::EventUpcoming);
        HOUR * hours.unwrap_or(0).into()
    }
}

impl Criteria {
    pub(super) fn dates_ahead(&self) -> Duration {
        self.trigger.dates_ahead(self.within_hours)
    }

    /// The span that ends or starts now, for a trigger that looks back or ahead.
    pub(super) fn window(&self, now: Millis) -> (Millis, Millis) {
        let span = self.within_hours.map_or(Duration::MAX, |hours| HOUR * hours.into());
        if self.trigger.is_service() { (now, now.plus(span)) } else { (now.minus(span), now) }
    }
}

const ANOTHER_ORDER: &str = "SELECT * FROM mirror_orders other INDEXED BY mirror_orders_by_buyer
    WHERE other.buyer = o.buyer AND other.event = ?1 AND NOT other.testmode
    AND other.status IN ('p', 'n') AND other.tickets > 0";
/// A date without an end is taken to last twelve hours.
const END: &str =
    "iif(c.id IS NULL, iif(e.ends_at > e.starts_at, e.ends_at, e.starts_at + 43200000),
    iif(c.ends_at > c.starts_at, c.ends_at, c.starts_at + 43200000))";

/// The condition on an order `o` with a ticket `l`, and what makes two of them one occasion.
fn rule(trigger: Trigger) -> (String, &'static str) {
    const PERSON: &str = "coalesce(o.buyer, o.phone, o.code)";
    const PERSON_AND_DATE: &str = "coalesce(o.buyer, o.phone, o.code), ' ', l.subevent";
    match trigger {
        Trigger::PaymentDue => (
            "o.event = ?1 AND o.status = 'n' AND NOT o.awaits_approval
             AND o.paid - o.refunded < o.total AND o.expires_at BETWEEN ?2 AND ?3".to_owned(),
            "o.code",
        ),
        Trigger::OrderExpired => (
            format!(
                "o.event = ?1 AND o.status = 'e' AND o.paid - o.refunded < o.total
                 AND min(o.expires_at, ?3) >= ?2
                 AND NOT EXISTS ({ANOTHER_ORDER} AND other.placed_at >= o.placed_at)"
            ),
            PERSON,
        ),
        Trigger::EventUpcoming => (
            "o.event = ?1 AND o.status = 'p' AND coalesce(c.starts_at, e.starts_at) BETWEEN ?2 AND ?3".to_owned(),
            PERSON_AND_DATE,
        ),
        Trigger::NoShow => (
            format!(
                "o.event = ?1 AND o.status = 'p' AND {END} BETWEEN ?2 AND ?3
                 AND NOT EXISTS (SELECT * FROM mirror_lines own WHERE own.event = ?1
                   AND own.code IN (SELECT o.code UNION SELECT code FROM ({ANOTHER_ORDER}))
                   AND own.subevent IS l.subevent AND own.checked_in)"
            ),
            PERSON_AND_DATE,
        ),
        Trigger::LapsedBuyer => (
            format!(
                "o.event IN (SELECT id FROM mirror_events WHERE slug IN (SELECT value FROM json_each(?6)))
                 AND o.status = 'p' AND NOT EXISTS ({ANOTHER_ORDER})"
            ),
            PERSON,
        ),
        Trigger::WaitingListOfferExpiring => ("false".to_owned(), PERSON),
    }
}

/// Put together here, so that SQLite can plan each trigger by itself.
fn query_for(trigger: Trigger, is_one_order: bool) -> String {
    let (condition, occasion) = rule(trigger);
    let narrowed = if is_one_order { "AND o.event = ?7 AND o.code = ?8" } else { "" };
    let is_door_unscanned = match trigger {
        Trigger::NoShow => {
            "coalesce(l.subevent, 0) NOT IN
            (SELECT coalesce(subevent, 0) FROM mirror_lines WHERE event = ?1 AND checked_in)"
        }
        _ => "false",
    };
    // A date that is over is often switched off, and has taken place all the same.
    let is_date_inactive = match trigger {
        Trigger::NoShow | Trigger::LapsedBuyer => "false",
        _ => "min(c.is_inactive IS 1)",
    };
    let deadline = match trigger {
        Trigger::PaymentDue => "o.expires_at",
        Trigger::EventUpcoming => "coalesce(c.starts_at, e.starts_at)",
        _ => "NULL",
    };
    // The plus keeps SQLite from going through all tickets of the event for each order.
    format!(
        "SELECT concat(e.slug, '/', o.code) AS subject, concat({occasion}) AS occasion,
           o.buyer AS email, o.phone, o.locale AS language,
           coalesce(c.starts_at, e.starts_at) AS starts_at,
           o.consents IS 1 AND NOT EXISTS (SELECT * FROM mirror_orders later
             WHERE later.buyer = o.buyer AND later.placed_at > o.placed_at
             AND later.consents = 0 AND NOT later.testmode) AS consents,
           max((?4 IS NULL OR l.item IS ?4) AND (?5 IS NULL OR l.subevent IS ?5)) AS has_product,
           {is_door_unscanned} AS is_door_unscanned, {is_date_inactive} AS is_date_inactive,
           o.placed_at AS began_at, {deadline} AS deadline
         FROM mirror_orders o CROSS JOIN mirror_lines l USING (event, code)
         JOIN mirror_events e ON e.id = o.event
         LEFT JOIN mirror_catalog c ON (c.event, c.kind, c.id) = (o.event, 'subevent', l.subevent)
         WHERE NOT o.testmode AND +l.item IS NOT NULL AND NOT l.canceled AND {condition} {narrowed}
         GROUP BY 1, 2 ORDER BY o.placed_at DESC, 6"
    )
}

impl Nudges {
    /// The latest first. With `only`, just the order with that event and code.
    pub(super) async fn orders_meeting(
        &self,
        criteria: &Criteria,
        event: &Mirrored,
        only: Option<(&Mirrored, &str)>,
    ) -> Result<Vec<Candidate>> {
        let (from, to) = criteria.window(clock::now());
        let past_events = match &criteria.segment.past_event {
            Some(one) => std::slice::from_ref(one),
            None => &criteria.earlier_events,
        };
        let query = sqlx::query_as(AssertSqlSafe(query_for(criteria.trigger, only.is_some())))
            .bind(event.id)
            .bind(from)
            .bind(to)
            .bind(criteria.segment.item)
            .bind(criteria.segment.subevent)
            .bind(Json(past_events))
            .bind(only.map(|(event, _)| event.id))
            .bind(only.map(|(_, code)| code));
        Ok(query.fetch_all(self.db()).await?)
    }
}

#[cfg(test)]
mod tests {
    use super::Trigger::{EventUpcoming, LapsedBuyer, NoShow, OrderExpired, PaymentDue};
    use crate::db::query_plans::Planner;

    /// Otherwise the time for an audience grows with the square of its size.
    #[tokio::test]
    async fn what_belongs_to_an_order_is_found_by_its_code_or_its_buyer() {
        let planner = Planner::new().await;
        for trigger in [PaymentDue, OrderExpired, EventUpcoming, NoShow, LapsedBuyer] {
            for is_one_order in [false, true] {
                let mut steps = planner.steps(&super::query_for(trigger, is_one_order)).await;
                steps.retain(|step| match step.split(' ').nth(1) {
                    Some("l" | "own" | "other" | "later") => true,
                    table => table == Some("o") && is_one_order,
                });
                let is_direct = |step: &String| step.contains("code=?") || step.contains("buyer=?");
                assert!(steps.len() > 1 && steps.iter().all(is_direct), "{trigger}: {steps:?}");
            }
        }
    }
}
