//! The later actions that undo an action, or plan it again.

use sqlx::SqliteConnection;

use super::store::actions_where;
use super::{Call, Store};
use crate::domain::Result;

pub struct Successors {
    /// One that has run or still may.
    pub undo: Option<String>,
    pub repeat: Option<String>,
}

impl Store {
    pub async fn successors_of(&self, id: &str) -> Result<Successors> {
        let undo = actions_where!(
            "undoes = ?2 AND state NOT IN ('rejected', 'expired', 'withdrawn', 'stale', 'failed')",
            id,
        );
        Ok(Successors {
            undo: undo.fetch_optional(self.db()).await?.map(|action| action.id),
            repeat: repeat_of(&mut *self.db().acquire().await?, id, id).await?,
        })
    }

    /// That of the call as its agent made it, whatever approvers have edited.
    pub async fn call_digest(&self, id: &str) -> Result<String> {
        let digest = sqlx::query_scalar!("SELECT call_digest FROM actions WHERE id = ?", id);
        Ok(digest.fetch_one(self.db()).await?)
    }
}

/// The next action from the same call, whoever asked for it, other than `except`.
/// Only the last of such a chain can be planned again, so that a call does not run twice.
pub(super) async fn repeat_of(
    db: &mut SqliteConnection,
    id: &str,
    except: &str,
) -> Result<Option<String>> {
    let next = sqlx::query_scalar!(
        r#"SELECT later.id AS "id!" FROM actions own JOIN actions later USING (call_digest)
           WHERE own.id = ? AND later.rowid > own.rowid AND later.id != ?
           ORDER BY later.rowid LIMIT 1"#,
        id,
        except
    );
    Ok(next.fetch_optional(db).await?)
}

/// One that is still in the inbox. Once the agent has asked again, nobody should plan it again too.
pub(super) async fn same_call_that_did_not_run(
    db: &mut SqliteConnection,
    call: &Call,
) -> Result<Option<String>> {
    let earlier = actions_where!(
        "has_unseen_differences AND state IN ('stale', 'failed', 'expired', 'withdrawn')
           AND agent_id = ?2 AND call_digest = ?3",
        call.agent.id,
        call.digest,
    );
    Ok(earlier.fetch_optional(db).await?.map(|action| action.id))
}
