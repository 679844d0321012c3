//! Which waiting actions each notification channel has been given.

use sqlx::types::Json;

use super::store::{OPEN, select};
use super::{Action, Store};
use crate::domain::Result;

impl Store {
    pub async fn unannounced(&self, channel: &str) -> Result<Vec<Action>> {
        let mut query = select("*");
        query.push(OPEN).push(" AND state = 'pending'");
        query.push(
            " AND NOT EXISTS (SELECT * FROM notifications WHERE action_id = id AND channel = ",
        );
        query.push_bind(channel).push(") ORDER BY number");
        Ok(query.build_query_as().fetch_all(self.db()).await?)
    }

    pub async fn mark_announced(&self, channel: &str, ids: &[String]) -> Result<()> {
        let insert =
            sqlx::query("INSERT OR IGNORE INTO notifications SELECT value, ? FROM json_each(?)");
        insert.bind(channel).bind(Json(ids)).execute(self.db()).await?;
        Ok(())
    }
}
