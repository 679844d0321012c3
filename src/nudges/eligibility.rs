//! Whether a person who meets the trigger may get the message, and by which channels.
//! The audience and the check before each send both ask here.

use sqlx::types::Json;

use super::Nudges;
use super::contacts::Choice;
use super::triggers::Candidate;
use crate::clock::{self, DAY};
use crate::config::NudgeConfig;
use crate::domain::{Channel, Money, Result};
use crate::plan::campaign::{Criteria, Omission};

/// Who asks.
#[derive(Clone, Copy, Default)]
pub struct Asker<'a> {
    pub nudge: Option<&'a str>,
    /// It is about to be sent, so others that are merely queued must give way.
    pub delivery: Option<i64>,
}

/// What is on record about a candidate.
pub struct Record {
    choice: Option<Choice>,
    has_stopped_sms: bool,
    is_email_dead: bool,
    is_phone_dead: bool,
    has_push: bool,
    today: u32,
    this_week: u32,
    was_nudged: bool,
    /// The asking nudge has taken it in before.
    pub is_enrolled: bool,
    spent: Money,
    earlier_events: u32,
}

impl Nudges {
    /// One for each candidate.
    pub(super) async fn records(
        &self,
        criteria: &Criteria,
        candidates: &[Candidate],
        asker: Asker<'_>,
    ) -> Result<Vec<Record>> {
        let keys = candidates.iter().map(|one| (&one.subject, &one.occasion, one.email, one.phone));
        let records = sqlx::query_as!(
            Record,
            r#"
    WITH candidates AS MATERIALIZED (
      SELECT key, value ->> 0 AS subject, value ->> 1 AS occasion, value ->> 2 AS email,
        value ->> 3 AS phone, coalesce(value ->> 2, value ->> 3) AS person FROM json_each(?1)),
    counted AS MATERIALIZED (
      SELECT id, slug != ?2 AS is_earlier, currency = ?8 AS adds_up FROM mirror_events
      WHERE slug = ?2 OR slug IN (SELECT value FROM json_each(?9))),
    same AS NOT MATERIALIZED (SELECT * FROM deliveries WHERE event = ?2 AND cause = ?3),
    sent AS NOT MATERIALIZED (SELECT * FROM deliveries WHERE state IN ('sending', 'sent', 'unknown')),
    paid AS NOT MATERIALIZED (
      SELECT * FROM mirror_orders INDEXED BY mirror_orders_by_buyer CROSS JOIN counted ON id = event
      WHERE status = 'p' AND NOT testmode)
    SELECT own.choice, number.choice IS 'opted_out' AS "has_stopped_sms!: bool",
      own.is_undeliverable IS 1 AS "is_email_dead!: bool", number.is_undeliverable IS 1 AS "is_phone_dead!: bool",
      EXISTS (SELECT * FROM push_subscriptions s WHERE s.person = c.person) AS "has_push!: bool",
      (SELECT count(*) FROM sent d WHERE d.person = c.person AND sent_at > ?6) AS "today!: u32",
      (SELECT count(*) FROM sent d WHERE d.person = c.person AND sent_at > ?7) AS "this_week!: u32",
      EXISTS (SELECT * FROM same d
        WHERE (d.subject = c.subject OR d.person = c.person AND d.occasion = c.occasion)
        AND (state IN ('sending', 'sent', 'unknown') OR state = 'queued' AND ?5 IS NULL)) AS "was_nudged!: bool",
      EXISTS (SELECT * FROM same d
        WHERE (d.subject = c.subject OR d.person = c.person AND d.occasion = c.occasion)
        AND +nudge = ?4 AND state != 'skipped') AS "is_enrolled!: bool",
      (SELECT coalesce(sum(paid - refunded), 0) FROM paid WHERE buyer = c.email AND adds_up) AS "spent!: Money",
      (SELECT count(DISTINCT event) FROM paid WHERE buyer = c.email AND is_earlier) AS "earlier_events!: u32"
    FROM candidates c
    LEFT JOIN contacts own ON own.contact = c.person
    LEFT JOIN contacts number ON number.contact = c.phone
    ORDER BY key"#,
            Json(Vec::from_iter(keys)),
            criteria.event.slug.as_str(),
            criteria.trigger,
            asker.nudge,
            asker.delivery,
            clock::now().minus(DAY),
            clock::now().minus(7 * DAY),
            criteria.event.currency.to_string(),
            Json(&criteria.earlier_events)
        );
        Ok(records.fetch_all(self.db()).await?)
    }
}

impl Record {
    /// The channels that reach the person, in fallback order; never none.
    pub fn judge(
        &self,
        criteria: &Criteria,
        candidate: &Candidate,
        caps: &NudgeConfig,
    ) -> Result<Vec<Channel>, Omission> {
        let consents =
            self.choice.map_or(candidate.consents, |choice| choice == Choice::Everything);
        let known = criteria.channels.iter().copied().filter(|channel| match channel {
            Channel::Email => candidate.email.is_some(),
            Channel::Sms => candidate.phone.is_some(),
            Channel::Push => self.has_push,
        });
        let usable = Vec::from_iter(known.clone().filter(|channel| match channel {
            Channel::Email => !self.is_email_dead,
            Channel::Sms => !self.is_phone_dead,
            Channel::Push => true,
        }));
        let omissions = [
            (!self.is_in_segment(criteria, candidate), Omission::OutsideSegment),
            (candidate.is_date_inactive, Omission::DateInactive),
            (candidate.is_door_unscanned, Omission::DoorNotScanned),
            (self.choice == Some(Choice::OptedOut) || self.has_stopped_sms, Omission::OptedOut),
            (self.was_nudged, Omission::AlreadyNudged),
            (!consents && !criteria.trigger.is_service(), Omission::NoConsent),
            (known.count() == 0, Omission::NoChannel),
            (usable.is_empty(), Omission::Undeliverable),
            (
                self.today >= caps.most_a_day || self.this_week >= caps.most_a_week,
                Omission::FrequencyCap,
            ),
        ];
        omissions.into_iter().find(|(applies, _)| *applies).map_or(Ok(usable), |(_, why)| Err(why))
    }

    fn is_in_segment(&self, Criteria { segment, .. }: &Criteria, candidate: &Candidate) -> bool {
        let speaks = |wanted: &String| {
            candidate.language == *wanted || candidate.language.starts_with(&format!("{wanted}-"))
        };
        candidate.has_product
            && segment.language.as_ref().is_none_or(speaks)
            && segment.min_spent.is_none_or(|least| self.spent >= least)
            && segment.max_spent.is_none_or(|most| self.spent <= most)
            && segment.min_earlier_events.is_none_or(|least| self.earlier_events >= least)
            && segment.max_earlier_events.is_none_or(|most| self.earlier_events <= most)
    }
}
