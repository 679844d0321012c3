//! The queue of letters. Like a nudge, a letter is `sending` on disk before it leaves.

use sqlx::types::Json;

use crate::audit::{Actor, Audit, Entry, Kind, Tx};
use crate::channels::{Failure, Fault, Outcome};
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::domain::{Id, Result, Text, say};
use crate::nudges::outbox::{State, pause_after};
use crate::plan::letter::Letter;

/// A letter on its way into the outbox.
pub struct Posting<'a> {
    pub letter: &'a Letter,
    pub place: (u32, u32),
    pub gift_card: Option<Id>,
    /// A restored backup does not know whether it has left already.
    pub may_have_left: bool,
}

/// One recipient's copy.
pub(super) struct Queued {
    pub id: i64,
    pub action_id: String,
    pub part: u32,
    pub step: u32,
    pub recipient: u32,
    pub gift_card: Option<Id>,
    pub is_owed: bool,
    pub state: State,
    pub attempts: u32,
    pub queued_at: Millis,
    pub due_at: Millis,
    pub is_stopped: bool,
}

/// In the transaction that records its step as done or ends its action, so that it enters once.
pub async fn enqueue(tx: &mut Tx<'_>, id: &str, posting: Posting<'_>) -> Result<()> {
    let Posting { letter, place, gift_card, may_have_left } = posting;
    let start = sqlx::query!(
        "INSERT INTO mailings (action_id, is_stopped, is_closed)
         SELECT id, stop_cause IS NOT NULL OR is_foreign, is_foreign
         FROM (SELECT id, stop_cause, rowid < coalesce((SELECT first_action FROM shop), 0) AS is_foreign
           FROM actions WHERE id = ?) WHERE true
         ON CONFLICT DO NOTHING",
        id
    );
    start.execute(tx.db()).await?;
    let people = Vec::from_iter(letter.recipients.iter().map(|one| one.address.person()));
    // Among many buyers some addresses are always dead. Any other letter is somebody's due.
    let is_owed = people.len() == 1 || people.contains(&None);
    let reason = may_have_left.then(|| say!(letter_may_have_left));
    let insert = sqlx::query!(
        "INSERT INTO letters (action_id, part, step, recipient, person, gift_card, is_owed, state,
           reason, queued_at, due_at)
         SELECT ?1, ?2, ?3, key, value, ?5, ?6, ?7, ?8, ?9, ?9 FROM json_each(?4) WHERE true
         ON CONFLICT DO NOTHING",
        id,
        place.0,
        place.1,
        Json(&people),
        gift_card.and_then(|card| i64::try_from(card.0).ok()),
        is_owed,
        if may_have_left { State::Unknown } else { State::Queued },
        reason,
        clock::now()
    );
    let is_new = insert.execute(tx.db()).await?.rows_affected() > 0;
    match reason.filter(|_| is_new) {
        Some(reason) => tell_operators(tx, id, reason).await,
        None => Ok(()),
    }
}

/// Keeps the action in the inbox until a person has seen that a letter did not leave.
pub(super) async fn tell_operators(tx: &mut Tx<'_>, id: &str, reason: Text) -> Result<()> {
    let flag = sqlx::query_scalar!(
        "UPDATE actions SET has_unseen_differences = true
         WHERE id = ? AND NOT has_unseen_differences RETURNING event",
        id
    );
    let Some(event): Option<String> = flag.fetch_optional(tx.db()).await? else { return Ok(()) };
    tracing::warn!(action = id, "a letter did not leave: {reason}");
    let entry = Entry::new(Kind::MailFailed, Actor::Server, say!(letter_not_sent, reason));
    tx.record(Entry { action_id: Some(id), event: Some(&event), ..entry }).await
}

/// The actions that have letters waiting, each with what holds it up.
pub(super) async fn waiting(db: &Db) -> Result<Vec<(String, Option<Text>)>> {
    let all = sqlx::query!(
        "SELECT action_id, problem FROM mailings
         WHERE action_id IN (SELECT action_id FROM letters WHERE state = 'queued')"
    );
    Ok(all.map(|row| (row.action_id, row.problem)).fetch_all(db).await?)
}

/// "It changed back" must not overtake "it changed".
pub(super) async fn next_due(db: &Db, id: &str) -> Result<Option<Queued>> {
    let next = sqlx::query_as!(
        Queued,
        r#"SELECT id AS "id!", action_id, part, step, recipient, gift_card, is_owed, state, attempts,
             queued_at, due_at, is_stopped
           FROM letters own JOIN mailings USING (action_id)
           WHERE action_id = ? AND state = 'queued' AND due_at <= ?
             AND NOT EXISTS (SELECT * FROM pause)
             AND NOT EXISTS (SELECT * FROM letters earlier
               WHERE earlier.state = 'queued' AND earlier.person = own.person AND earlier.id < own.id)
           ORDER BY due_at LIMIT 1"#,
        id,
        clock::now()
    );
    Ok(next.fetch_optional(db).await?)
}

/// Says what holds the action's letters up, or that nothing does.
pub(super) async fn note(db: &Db, id: &str, problem: Option<&Text>) -> Result<()> {
    if let Some(problem) = problem {
        tracing::warn!(action = id, "its letters are held up: {problem}");
    }
    let note = sqlx::query!("UPDATE mailings SET problem = ? WHERE action_id = ?", problem, id);
    note.execute(db).await?;
    Ok(())
}

/// For when nothing is in flight.
pub async fn give_up_on_those_in_flight(audit: &Audit) -> Result<()> {
    let (mut tx, reason) = (audit.begin().await?, say!(stopped_while_sending));
    let lost = sqlx::query!(
        "UPDATE letters SET state = 'unknown', reason = ? WHERE state = 'sending'
         RETURNING action_id, is_owed",
        reason
    );
    for letter in lost.fetch_all(tx.db()).await? {
        if letter.is_owed {
            tell_operators(&mut tx, &letter.action_id, reason.clone()).await?;
        }
    }
    tx.commit().await
}

/// Unlinks old letters from their people. Their addresses go with the plan.
pub async fn purge(db: &Db, before: Millis) -> Result<()> {
    let purge = sqlx::query!(
        "UPDATE letters SET person = NULL
         WHERE person IS NOT NULL AND queued_at < ? AND state NOT IN ('queued', 'sending')",
        before
    );
    purge.execute(db).await?;
    Ok(())
}

impl Queued {
    /// Moves it to `state`, unless someone else has moved it since it was read.
    pub async fn store(&mut self, audit: &Audit, state: State, why: Option<Text>) -> Result<bool> {
        let mut tx = audit.begin().await?;
        let stored = sqlx::query!(
            "UPDATE letters SET state = ?3, reason = ?4, attempts = ?5, due_at = ?6
             WHERE id = ?1 AND state = ?2
               AND (?3 != 'sending' OR NOT EXISTS (SELECT * FROM pause)
                 AND NOT (SELECT is_stopped FROM mailings WHERE action_id = letters.action_id))",
            self.id,
            self.state,
            state,
            why,
            self.attempts,
            self.due_at
        );
        let is_stored = stored.execute(tx.db()).await?.rows_affected() == 1;
        let is_lost = matches!(state, State::Failed | State::Unknown | State::Skipped);
        if is_stored && is_lost && self.is_owed {
            tell_operators(&mut tx, &self.action_id, why.unwrap_or_default()).await?;
        }
        tx.commit().await?;
        if is_stored {
            self.state = state;
        }
        Ok(is_stored)
    }

    pub async fn postpone(&mut self, audit: &Audit, until: Millis) -> Result<()> {
        self.due_at = until;
        self.store(audit, State::Queued, None).await.map(drop)
    }

    pub async fn record(&mut self, audit: &Audit, outcome: &Outcome) -> Result<()> {
        let Err(Failure { fault, cause }) = outcome else {
            return self.store(audit, State::Sent, None).await.map(drop);
        };
        let state = match (fault, pause_after(self.attempts)) {
            (Fault::Outage, _) => return self.postpone(audit, clock::now()).await,
            (Fault::Later, Some(pause)) => {
                self.attempts += 1;
                return self.postpone(audit, clock::now().plus(pause)).await;
            }
            (Fault::Unknown, _) => State::Unknown,
            _ => State::Failed,
        };
        self.store(audit, state, Some(cause.clone())).await.map(drop)
    }
}
