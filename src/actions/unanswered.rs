//! A client that times out hangs up and sends its call again, often without a `request_id`.

use sqlx::SqliteConnection;

use super::{Call, Store};
use crate::clock::{self, HOUR};
use crate::domain::Result;

/// What a call gets if the same one was made before and its answer was never delivered.
#[derive(Clone, Copy, PartialEq)]
pub enum IfResent {
    /// It is a call of its own.
    RunsAgain,
    GetsFirstAction,
    /// It sets something that may have been changed since. If nothing is left to do, it gets the first.
    IsPlannedFirst,
}

pub(super) async fn expect_answer(db: &mut SqliteConnection, call: &Call, id: &str) -> Result<()> {
    if call.if_resent != IfResent::RunsAgain {
        let lapsed = sqlx::query!(
            "DELETE FROM unanswered
             WHERE (SELECT updated_at FROM actions WHERE id = action_id) < ?",
            clock::now().minus(HOUR)
        );
        lapsed.execute(&mut *db).await?;
        sqlx::query!("INSERT INTO unanswered (action_id) VALUES (?)", id).execute(db).await?;
    }
    Ok(())
}

/// One that needs approval cannot run twice unseen, and has rules of its own for repeats.
pub(super) async fn first_of(db: &mut SqliteConnection, call: &Call) -> Result<Option<String>> {
    let first = sqlx::query_scalar!(
        "SELECT action_id FROM unanswered CROSS JOIN actions ON id = action_id
         WHERE agent_id = ? AND call_digest = ? AND updated_at >= ? AND why_ask = '[]' AND ?",
        call.agent.id,
        call.digest,
        clock::now().minus(HOUR),
        call.if_resent != IfResent::RunsAgain
    );
    Ok(first.fetch_optional(db).await?)
}

impl Store {
    /// From now on, the same call is a new one.
    pub async fn mark_answered(&self, id: &str) -> Result<()> {
        // Looks first, because a deletion would take the write lock every time.
        let row = sqlx::query!("SELECT action_id FROM unanswered WHERE action_id = ?", id);
        if row.fetch_optional(self.db()).await?.is_some() {
            let delete = sqlx::query!("DELETE FROM unanswered WHERE action_id = ?", id);
            delete.execute(self.db()).await?;
        }
        Ok(())
    }
}
