//! Which waiting actions each notification channel has been given.

use sqlx::types::Json;

use super::store::actions_where;
use super::{Action, Store};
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
