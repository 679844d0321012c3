//! The queue of messages, and what becomes of each.
//!
//! A message is `sending` on disk before it leaves, so a crash makes it `unknown`, never a repeat.

use std::time::Duration;

use sqlx::types::Json;
use sqlx::{SqliteConnection, SqliteExecutor};

use super::{Nudges, contacts};
use crate::channels::{Failure, Fault, Outcome};
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::domain::{Channel, Id, Personal, Problem, Pseudonym, Result, Text, say};
use crate::plan::campaign::{Member, Omission, Terms};

/// With the pauses below, about two hours.
const MOST_ATTEMPTS: u32 = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum State {
    Queued,
    Sending,
    Sent,
    Failed,
    Unknown,
    Skipped,
    HeldOut,
}

pub struct Delivery {
    pub id: i64,
    pub subject: String,
    pub person: Option<Pseudonym>,
    pub is_holdout: bool,
    pub state: State,
    pub channel: Channel,
    /// Channels that were given up.
    pub tried: Json<Vec<Channel>>,
    attempts: u32,
    pub reason: Option<Text>,
    pub voucher: Option<Id>,
    pub queued_at: Millis,
    due_at: Millis,
}

/// How long to wait when a message is put off after so many attempts; `None` if it is given up.
pub fn pause_after(attempts: u32) -> Option<Duration> {
    (attempts + 1 < MOST_ATTEMPTS).then(|| Duration::from_secs(2 * 5_u64.pow(attempts)))
}

/// Holds out every so-manieth of a random order. A standing rule's batches can be single people,
/// so there the count also starts at random. Members keep their order.
pub async fn enqueue(
    db: &mut SqliteConnection,
    nudge: &str,
    terms: &Terms,
    members: &[Member],
) -> Result<()> {
    let start = if terms.repeat_until.is_some() {
        getrandom::u32().map_err(Problem::internal)? % 100
    } else {
        0
    };
    sqlx::query!(
        "WITH drawn AS (
           SELECT key, value, row_number() OVER (ORDER BY random()) * ?4 + ?7 AS n FROM json_each(?5))
         INSERT INTO deliveries (nudge, event, cause, subject, occasion, person, channel, is_holdout,
           queued_at, due_at)
         SELECT ?1, ?2, ?3, value ->> 'subject', value ->> 'occasion', value ->> 'person',
           value ->> 'channel', n / 100 > (n - ?4) / 100, ?6, ?6 FROM drawn WHERE true ORDER BY key
         ON CONFLICT DO UPDATE SET state = 'queued', reason = NULL, attempts = 0, tried = '[]',
           (occasion, person, channel, queued_at, due_at)
             = (excluded.occasion, excluded.person, excluded.channel, ?6, ?6)
           WHERE state = 'skipped'",
        nudge,
        terms.criteria.event.slug.as_str(),
        terms.criteria.trigger,
        terms.holdout_pct,
        Json(members),
        clock::now(),
        start
    )
    .execute(db)
    .await?;
    Ok(())
}

/// Skips what was queued up to that time, and returns how many.
pub async fn skip_all(
    db: impl SqliteExecutor<'_>,
    nudge: &str,
    why: Omission,
    up_to: Millis,
) -> Result<u64> {
    let skip = sqlx::query!(
        "UPDATE deliveries SET state = 'skipped', reason = ?
         WHERE nudge = ? AND state = 'queued' AND queued_at <= ?",
        Text::from(why.to_string()),
        nudge,
        up_to
    );
    Ok(skip.execute(db).await?.rows_affected())
}

pub async fn next_due(db: &Db, nudge: &str, most: u32) -> Result<Vec<Delivery>> {
    let next = sqlx::query_as!(
        Delivery,
        r#"SELECT id AS "id!", subject, person, is_holdout, state, channel, tried, attempts,
           reason, voucher, queued_at, due_at
             FROM deliveries WHERE nudge = ? AND state = 'queued' AND due_at <= ?
         AND NOT EXISTS (SELECT * FROM pause) ORDER BY due_at, id LIMIT ?"#,
        nudge,
        clock::now(),
        most
    );
    Ok(next.fetch_all(db).await?)
}

/// For when nothing is in flight.
pub async fn give_up_on_those_in_flight(db: &Db) -> Result<()> {
    sqlx::query!(
        "UPDATE deliveries SET state = 'unknown', reason = ? WHERE state = 'sending'",
        say!(stopped_while_sending)
    )
    .execute(db)
    .await?;
    Ok(())
}

impl Delivery {
    /// False if it has only been put off, as for quiet hours.
    pub fn was_attempted(&self) -> bool {
        self.state != State::Queued || self.attempts > 0 || !self.tried.is_empty()
    }

    /// Moves it to `state`, unless someone else has moved it since it was read.
    pub async fn store(&mut self, db: impl SqliteExecutor<'_>, state: State) -> Result<bool> {
        let stored = sqlx::query!(
            "UPDATE deliveries SET state = ?3, channel = ?4, tried = ?5, attempts = ?6,
               reason = ?7, voucher = ?8, due_at = ?9,
               sent_at = iif(?3 IN ('queued', 'skipped'), NULL, coalesce(sent_at, ?10))
             WHERE id = ?1 AND state = ?2
               AND (?3 != 'sending' OR NOT EXISTS (SELECT * FROM pause)
                 AND (SELECT stopped_by IS NULL FROM nudges WHERE id = nudge))",
            self.id,
            self.state,
            state,
            self.channel,
            self.tried,
            self.attempts,
            self.reason,
            self.voucher,
            self.due_at,
            clock::now()
        );
        let is_stored = stored.execute(db).await?.rows_affected() == 1;
        if is_stored {
            self.state = state;
        }
        Ok(is_stored)
    }

    pub async fn skip(&mut self, db: impl SqliteExecutor<'_>, why: Omission) -> Result<()> {
        self.reason = Some(why.to_string().into());
        self.store(db, State::Skipped).await.map(drop)
    }

    pub async fn postpone(&mut self, db: impl SqliteExecutor<'_>, until: Millis) -> Result<()> {
        self.due_at = until;
        self.store(db, State::Queued).await.map(drop)
    }

    /// `address` is the one that the attempt went to, unless that was a browser.
    pub async fn record(
        &mut self,
        db: &mut SqliteConnection,
        outcome: &Outcome,
        address: Option<Pseudonym>,
    ) -> Result<()> {
        self.reason = outcome.as_ref().err().map(|failure| failure.cause.clone());
        let Err(Failure { fault, .. }) = outcome else {
            return self.store(db, State::Sent).await.map(drop);
        };
        match (fault, address) {
            (Fault::Undeliverable, Some(address)) => {
                contacts::mark_undeliverable(&mut *db, address).await?
            }
            (Fault::OptedOut, Some(address)) => {
                contacts::set_stopped(&mut *db, address, true).await?;
            }
            _ => {}
        }
        if let (Fault::Later, Some(pause)) = (fault, pause_after(self.attempts)) {
            self.attempts += 1;
            return self.postpone(db, clock::now().plus(pause)).await;
        }
        match fault {
            Fault::Unknown => self.store(db, State::Unknown).await.map(drop),
            Fault::OptedOut => self.skip(db, Omission::OptedOut).await,
            Fault::Outage => self.postpone(db, clock::now()).await,
            // The next attempt takes the next channel, or finds none and fails.
            Fault::Later | Fault::Refused | Fault::Undeliverable => {
                self.tried.push(self.channel);
                self.attempts = 0;
                self.postpone(db, clock::now()).await
            }
        }
    }
}

/// Twilio's later word on a message. It also settles one whose outcome was unknown.
pub async fn hear_of_sms(
    nudges: &Nudges,
    delivery: i64,
    to: &Personal,
    outcome: Outcome,
) -> Result<()> {
    let mut tx = nudges.audit.begin().await?;
    let found = sqlx::query_as!(
        Delivery,
        r#"SELECT id AS "id!", subject, person, is_holdout, state, channel, tried, attempts,
           reason, voucher, queued_at, due_at FROM deliveries
         WHERE id = ? AND channel = 'sms' AND state IN ('sending', 'sent', 'unknown')"#,
        delivery
    );
    let found: Option<Delivery> = found.fetch_optional(tx.db()).await?;
    if let Some(mut delivery) = found {
        delivery.record(tx.db(), &outcome, nudges.mirror.pseudonyms.of(to)).await?;
    }
    tx.commit().await
}
