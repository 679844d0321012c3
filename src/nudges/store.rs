//! Starting, finding and stopping nudges.

use std::collections::BTreeMap;

use sqlx::SqliteConnection;
use sqlx::types::Json;

use super::{Nudges, letters, outbox, recipients};
use crate::audit::{Actor, Entry, Kind, Tx};
use crate::clock::{self, Millis};
use crate::domain::{EventSlug, Problem, Result, Text, excerpt, say};
use crate::plan::campaign::{Campaign, Omission, Terms};

pub struct Nudge {
    /// That of the action which started it.
    pub id: String,
    pub agent_id: String,
    pub terms: Json<Terms>,
    pub left_out: Json<BTreeMap<Omission, u32>>,
    pub started_at: Millis,
    /// A standing rule that still takes people in.
    pub is_open: bool,
    pub stopped_by: Option<String>,
    pub problem: Option<Text>,
}

/// In the transaction that concludes the action, so that it starts exactly once.
pub async fn launch(
    db: &mut SqliteConnection,
    id: &str,
    agent_id: &str,
    campaign: &Campaign,
) -> Result<()> {
    let Campaign { terms, members, left_out, omitted } = campaign;
    sqlx::query!(
        "INSERT INTO nudges (id, event, agent_id, terms, left_out, started_at, is_open)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
        id,
        terms.criteria.event.slug.as_str(),
        agent_id,
        Json(terms),
        Json(left_out),
        clock::now(),
        terms.repeat_until.is_some()
    )
    .execute(&mut *db)
    .await?;
    recipients::note_omitted(db, id, omitted).await?;
    outbox::enqueue(db, id, terms, members).await
}

/// Does nothing to one that has ended.
/// Returns false if it had nothing left to send.
pub async fn stop(tx: &mut Tx<'_>, id: &str, actor: Actor<'_>) -> Result<bool> {
    let unsent = outbox::skip_all(tx.db(), id, Omission::Stopped, clock::now()).await?;
    let stopping = sqlx::query_scalar!(
        "UPDATE nudges SET is_open = false, stopped_by = ?1, problem = NULL
         WHERE id = ?2 AND stopped_by IS NULL
           AND (is_open OR ?3
             OR EXISTS (SELECT * FROM deliveries WHERE nudge = ?2 AND state = 'sending'))
         RETURNING event",
        actor.to_string(),
        id,
        unsent > 0
    );
    let Some(event): Option<String> = stopping.fetch_optional(tx.db()).await? else {
        return Ok(false);
    };
    let detail = say!(stopped_with_unsent, unsent);
    let entry = Entry::new(Kind::NudgeStopped, actor, detail);
    tx.record(Entry { action_id: Some(id), event: Some(&event), ..entry }).await?;
    Ok(true)
}

/// The nudges and letters of one agent, or of all.
pub async fn stop_all(tx: &mut Tx<'_>, agent_id: Option<&str>, actor: Actor<'_>) -> Result<()> {
    let own = sqlx::query_scalar!(
        "SELECT id FROM nudges WHERE agent_id = coalesce(?, agent_id)",
        agent_id
    );
    let own: Vec<String> = own.fetch_all(tx.db()).await?;
    for id in own {
        stop(tx, &id, actor).await?;
    }
    letters::stop_all(tx, agent_id, actor).await
}

/// The ids of an agent's actions whose nudge or letters have more to send.
pub async fn still_sending(db: &mut SqliteConnection, agent_id: &str) -> Result<Vec<String>> {
    let ids = sqlx::query_scalar!(
        r#"SELECT id AS "id!" FROM nudges n WHERE agent_id = ?1 AND stopped_by IS NULL
             AND (is_open OR EXISTS (SELECT * FROM deliveries
                 WHERE nudge = n.id AND state IN ('queued', 'sending')))
           UNION SELECT action_id FROM letters l JOIN actions a ON a.id = action_id
             WHERE agent_id = ?1 AND l.state IN ('queued', 'sending')"#,
        agent_id
    );
    Ok(ids.fetch_all(db).await?)
}

impl Nudge {
    pub fn missing(id: &str) -> Problem {
        Problem::not_found(say!(no_such_nudge, id = excerpt(id)))
            .next("Find the id with list_nudges.")
    }
}

impl Nudges {
    pub async fn get(&self, id: &str) -> Result<Nudge> {
        let found = sqlx::query_as!(
            Nudge,
            "SELECT id, agent_id, terms, left_out, started_at, is_open, stopped_by, problem
             FROM nudges WHERE id = ?",
            id.trim().to_lowercase()
        );
        found.fetch_optional(self.db()).await?.ok_or_else(|| Nudge::missing(id))
    }

    /// Newest first; without an event, those of all.
    pub async fn list(&self, event: Option<&EventSlug>) -> Result<Vec<Nudge>> {
        let all = sqlx::query_as!(
            Nudge,
            "SELECT id, agent_id, terms, left_out, started_at, is_open, stopped_by, problem
             FROM nudges WHERE event = coalesce(?, event) ORDER BY rowid DESC",
            event.map(EventSlug::as_str)
        );
        Ok(all.fetch_all(self.db()).await?)
    }

    pub async fn count_queued(&self) -> Result<i64> {
        let queued = sqlx::query_scalar!(
            r#"SELECT (SELECT count(*) FROM deliveries WHERE state = 'queued')
               + (SELECT count(*) FROM letters WHERE state = 'queued') AS "count!: i64""#
        );
        Ok(queued.fetch_one(self.db()).await?)
    }

    pub(super) async fn with_queue(&self) -> Result<Vec<Nudge>> {
        Ok(sqlx::query_as!(
            Nudge,
            "SELECT id, agent_id, terms, left_out, started_at, is_open, stopped_by, problem
             FROM nudges n
             WHERE EXISTS (SELECT * FROM deliveries WHERE nudge = n.id AND state = 'queued')"
        )
        .fetch_all(self.db())
        .await?)
    }

    /// Says what holds it up, or that nothing does.
    pub(super) async fn note(&self, nudge: &Nudge, problem: Option<Text>) -> Result<()> {
        if nudge.problem != problem {
            if let Some(problem) = &problem {
                tracing::warn!(nudge = nudge.id, "a nudge is held up: {problem}");
            }
            let note = sqlx::query!(
                "UPDATE nudges SET problem = ? WHERE id = ? AND stopped_by IS NULL",
                problem,
                nudge.id
            );
            note.execute(self.db()).await?;
        }
        Ok(())
    }
}
