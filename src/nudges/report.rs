//! What a nudge has sent, and what followed.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

pub use super::lift::Lift;
use super::outbox::State;
use super::{Nudge, Nudges};
use crate::clock::Millis;
use crate::domain::{Money, Result, Text, ToText, say};
use crate::plan::campaign::Trigger;

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Sending,
    /// It waits for people to meet the trigger.
    Standing,
    Finished,
    Stopped,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Tally {
    pub queued: u32,
    pub sent: u32,
    pub failed: u32,
    /// May have arrived; never sent again.
    pub unknown: u32,
    /// Were in the audience, and dropped out before their turn.
    pub skipped: u32,
    pub held_out: u32,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Reasons {
    pub sent_by_channel: Counts,
    /// Also of those that are unknown.
    pub failed_reasons: Counts,
    pub skipped_reasons: Counts,
}

#[derive(Default, JsonSchema)]
#[schemars(with = "BTreeMap<String, u32>")]
pub struct Counts(pub BTreeMap<Text, u32>);

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        // An earlier release stored the same reasons as sentences.
        let mut by_english = BTreeMap::<String, u32>::new();
        for (reason, count) in &self.0 {
            *by_english.entry(reason.to_string()).or_default() += count;
        }
        by_english.serialize(out)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Effect {
    /// What counts as a conversion.
    pub conversion: String,
    /// All to whom sending was tried.
    pub nudged: Group,
    pub holdout: Option<Group>,
    /// Absent without a holdout: conversions alone do not show an effect.
    pub lift: Option<Lift>,
    pub vouchers_redeemed: u32,
    pub discount_given: Money,
    /// Unsubscribed since their message.
    pub opt_outs: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct Group {
    pub people: u32,
    pub conversions: u32,
    /// Paid less refunded.
    pub revenue: Money,
}

/// A query around what the delivery `d` has led to: NULL for no conversion, or else its revenue.
macro_rules! around_conversion {
    ($before:literal, $after:literal $(, $value:expr)*) => {
        sqlx::query!($before + "iif(d.person IS NULL, d.revenue, (
    SELECT sum(iif(d.cause = 'event_upcoming', 0, o.paid - o.refunded))
    FROM mirror_events e CROSS JOIN mirror_orders o ON o.event = e.id
    WHERE e.slug = d.event AND o.status = 'p' AND NOT o.testmode AND o.code IN (
      SELECT substr(d.subject, length(d.event) + 2) WHERE d.cause IN ('payment_due', 'order_expired')
      UNION ALL
      SELECT code FROM mirror_lines WHERE d.cause = 'event_upcoming' AND event = e.id
        AND code = substr(d.subject, length(d.event) + 2) AND checked_in
      UNION ALL
      SELECT code FROM mirror_lines
        WHERE d.cause = 'waiting_list_offer_expiring' AND event = e.id AND voucher = d.voucher
      UNION ALL
      SELECT code FROM mirror_orders INDEXED BY mirror_orders_by_buyer
        WHERE d.cause IN ('order_expired', 'no_show', 'lapsed_buyer') AND event = e.id
        AND buyer = d.person AND placed_at BETWEEN d.sent_at AND d.sent_at + 14 * 86400000)))" + $after $(, $value)*)
    };
}
pub(super) use around_conversion;

pub fn conversion(trigger: Trigger) -> Text {
    match trigger {
        Trigger::PaymentDue => say!(conversion_paid),
        Trigger::EventUpcoming => say!(conversion_checked_in),
        Trigger::WaitingListOfferExpiring => say!(conversion_offer_taken),
        Trigger::OrderExpired => say!(conversion_paid_after_all),
        Trigger::NoShow | Trigger::LapsedBuyer => {
            say!(conversion_new_order)
        }
    }
}

impl Phase {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Sending | Self::Standing)
    }
}

impl Nudge {
    pub fn phase(&self, tally: &Tally) -> Phase {
        match (&self.stopped_by, tally.queued, self.is_open) {
            (Some(_), ..) => Phase::Stopped,
            (None, 1.., _) => Phase::Sending,
            (None, 0, true) => Phase::Standing,
            (None, 0, false) => Phase::Finished,
        }
    }
}

impl Nudges {
    pub async fn tally(&self, nudge: &Nudge) -> Result<(Tally, Reasons)> {
        let groups = sqlx::query!(
            r#"SELECT state, channel, reason AS "reason?: Text",
               count(*) AS "count!: u32" FROM deliveries WHERE nudge = ? GROUP BY 1, 2, 3"#,
            nudge.id
        );
        let groups = groups
            .map(|row| (row.state, row.channel, row.reason.unwrap_or_default(), row.count))
            .fetch_all(self.db())
            .await?;
        let (mut tally, mut reasons) = (Tally::default(), Reasons::default());
        for (state, channel, reason, count) in groups {
            let (total, detail) = match state {
                State::Queued | State::Sending => (&mut tally.queued, None),
                State::HeldOut => (&mut tally.held_out, None),
                State::Sent => {
                    (&mut tally.sent, Some((&mut reasons.sent_by_channel, channel.to_text())))
                }
                State::Failed => (&mut tally.failed, Some((&mut reasons.failed_reasons, reason))),
                State::Unknown => (&mut tally.unknown, Some((&mut reasons.failed_reasons, reason))),
                State::Skipped => {
                    (&mut tally.skipped, Some((&mut reasons.skipped_reasons, reason)))
                }
            };
            *total += count;
            if let Some((counts, key)) = detail {
                *counts.0.entry(key).or_default() += count;
            }
        }
        Ok((tally, reasons))
    }

    /// From the mirror as it stands.
    pub async fn effect(&self, nudge: &Nudge) -> Result<Effect> {
        let (nudged, holdout) = (self.group(nudge, false).await?, self.group(nudge, true).await?);
        let extras = sqlx::query!(
            r#"WITH own AS (SELECT * FROM deliveries WHERE nudge = ? AND NOT is_holdout)
             SELECT count(*) AS "redeemed!: u32", coalesce(sum(discount), 0) AS "given!: Money",
               (SELECT count(*) FROM own JOIN contacts
               ON contact = person WHERE choice = 'opted_out' AND chosen_at >= sent_at) AS "opt_outs!: u32"
             FROM own CROSS JOIN mirror_events e ON e.slug = own.event
             CROSS JOIN mirror_lines l ON (l.event, l.voucher) = (e.id, own.voucher)
             WHERE status IN ('p', 'n') AND NOT canceled"#,
            nudge.id
        );
        let extras = extras.fetch_one(self.db()).await?;
        Ok(Effect {
            conversion: conversion(nudge.terms.criteria.trigger).to_string(),
            lift: Lift::between(
                (nudged.conversions, nudged.people),
                (holdout.conversions, holdout.people),
            ),
            nudged,
            holdout: (nudge.terms.holdout_pct > 0).then_some(holdout),
            vouchers_redeemed: extras.redeemed,
            discount_given: extras.given,
            opt_outs: extras.opt_outs,
        })
    }

    /// A failed message counts: those who are held out have bad addresses too, unseen.
    async fn group(&self, nudge: &Nudge, is_holdout: bool) -> Result<Group> {
        let totals = around_conversion!(
            "WITH results AS MATERIALIZED (SELECT ",
            r#" AS result FROM deliveries d
                 WHERE nudge = ? AND is_holdout = ? AND state IN ('sent', 'failed', 'unknown', 'held_out'))
               SELECT count(*) AS "people!: u32", count(result) AS "conversions!: u32",
                 coalesce(sum(result), 0) AS "revenue!: Money" FROM results"#,
            nudge.id,
            is_holdout
        );
        let totals = totals.fetch_one(self.db()).await?;
        Ok(Group {
            people: totals.people,
            conversions: totals.conversions,
            revenue: totals.revenue,
        })
    }

    /// Unlinks old deliveries from their people, and keeps what the report needs.
    pub async fn purge(&self, before: Millis) -> Result<()> {
        let purge = around_conversion!(
            "UPDATE deliveries AS d SET revenue = ",
            ", person = NULL, occasion = NULL
             WHERE person IS NOT NULL AND coalesce(sent_at, queued_at) < ?
               AND state NOT IN ('queued', 'sending') AND NOT (SELECT is_open FROM nudges WHERE id = nudge)",
            before
        );
        purge.execute(self.db()).await?;
        let forget = sqlx::query!(
            "DELETE FROM omissions
             WHERE nudge IN (SELECT id FROM nudges WHERE started_at < ? AND NOT is_open)",
            before
        );
        forget.execute(self.db()).await?;
        super::letters::purge(self.db(), before).await?;
        self.forget_old_browsers().await
    }
}
