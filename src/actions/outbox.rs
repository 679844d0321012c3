//! Which actions each notification channel has been given.

use sqlx::types::Json;

use super::store::actions_where;
use super::{Action, Store};
use crate::clock;
use crate::domain::Result;

impl Store {
    pub async fn unannounced(&self, channel: &str) -> Result<Vec<Action>> {
        let new = actions_where!(
            "stored_state = 'pending' AND state = 'pending'
             AND NOT EXISTS (SELECT * FROM notifications WHERE action_id = id AND channel = ?2)
             ORDER BY number",
            channel,
        );
        Ok(new.fetch_all(self.db()).await?)
    }

    /// Those that were approved for later, and have ended otherwise than shown.
    pub async fn unannounced_failures(&self, channel: &str) -> Result<Vec<Action>> {
        let new = actions_where!(
            "number IN (SELECT rowid FROM actions WHERE has_unseen_differences
                 UNION ALL SELECT rowid FROM actions WHERE state IN ('partial', 'unknown'))
               AND run_at IS NOT NULL AND state != 'executing' AND updated_at > ?3
               AND NOT EXISTS (SELECT * FROM notifications WHERE action_id = id AND channel = ?2)
             ORDER BY number",
            channel,
            clock::now().minus(7 * clock::DAY),
        );
        Ok(new.fetch_all(self.db()).await?)
    }

    pub async fn mark_announced(&self, channel: &str, ids: &[String]) -> Result<()> {
        let insert = sqlx::query!(
            "INSERT OR IGNORE INTO notifications (action_id, channel) SELECT value, ?
             FROM json_each(?)",
            channel,
            Json(ids)
        );
        insert.execute(self.db()).await?;
        Ok(())
    }
}
