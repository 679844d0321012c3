//! Retention: an old action keeps its masked summary and its state, and nothing personal.
//! The audit log holds nothing personal to begin with, so its chain stays whole.

use sqlx::SqliteConnection;
use sqlx::types::Json;

use super::store::load;
use super::{Store, search};
use crate::audit::{Actor, Entry, Kind};
use crate::clock::Millis;
use crate::domain::{Result, say};

/// So that no transaction keeps others waiting.
const BATCH: u32 = 20;

async fn purge_batch(db: &mut SqliteConnection, ids: Json<&[String]>) -> Result<()> {
    for statement in [
        sqlx::query!("DELETE FROM plans WHERE action_id IN (SELECT value FROM json_each(?))", ids),
        sqlx::query!("DELETE FROM steps WHERE action_id IN (SELECT value FROM json_each(?))", ids),
        sqlx::query!(
            "UPDATE approvals SET comment = NULL
             WHERE action_id IN (SELECT value FROM json_each(?))",
            ids
        ),
    ] {
        statement.execute(&mut *db).await?;
    }
    for id in ids.0 {
        let mut action = load(&mut *db, id).await?;
        action.headline.summary = action.headline.summary.masked();
        action.problem.iter_mut().for_each(|problem| problem.cause = problem.cause.masked());
        let purge = sqlx::query!(
            "UPDATE actions SET is_purged = true, agent_reason = NULL, comment = NULL,
               edits = '[]', headline = ?, problem = ? WHERE id = ?",
            action.headline,
            action.problem,
            id
        );
        purge.execute(&mut *db).await?;
        action.agent_reason = None;
        search::reindex(db, &action, None).await?;
    }
    Ok(())
}

impl Store {
    /// Purges the actions that ended before then. A letter that waits still needs its plan.
    pub async fn purge(&self, before: Millis) -> Result<()> {
        let mut purged = 0;
        loop {
            let mut tx = self.audit.begin().await?;
            let old = sqlx::query_scalar!(
                "SELECT id FROM actions WHERE NOT is_purged AND updated_at < ?
                 AND state NOT IN ('planning', 'pending', 'approved', 'executing')
                 AND id NOT IN (SELECT action_id FROM letters WHERE state = 'queued')
                 AND id NOT IN (SELECT action_id FROM letters WHERE state = 'sending') LIMIT ?",
                before,
                BATCH
            );
            let old: Vec<String> = old.fetch_all(tx.db()).await?;
            if old.is_empty() {
                break;
            }
            purge_batch(tx.db(), Json(&old)).await?;
            tx.commit().await?;
            purged += old.len();
            tokio::time::sleep(search::PAUSE).await;
        }
        if purged > 0 {
            search::compact(self.db()).await?;
            // The write-ahead log still holds the old pages.
            crate::db::empty_log(self.db()).await?;
            let detail = say!(plans_removed, actions = say!(count_old_action, count = purged));
            self.audit.record(Entry::new(Kind::Purged, Actor::Server, detail)).await?;
        }
        Ok(())
    }
}
