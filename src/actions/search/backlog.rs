//! Indexing the actions of earlier releases, newest first, while the server is already at work.

use std::time::{Duration, Instant};

use super::index::{PAUSE, reindex};
use crate::actions::Store;
use crate::actions::store::{actions_where, load_plan};
use crate::domain::Result;

const AFTER_AN_ERROR: Duration = Duration::from_secs(60);

impl Store {
    pub async fn has_search_backlog(&self) -> Result<bool> {
        let any =
            sqlx::query_scalar!(r#"SELECT EXISTS (SELECT * FROM search_backlog) AS "any!: bool""#);
        Ok(any.fetch_one(self.db()).await?)
    }

    /// Returns once every action can be found. A restart carries on where it was.
    pub async fn index_search_backlog(&self) {
        while self.has_search_backlog().await.unwrap_or(true) {
            // Database errors are logged where they arise.
            let pause = self.index_for_a_moment().await.map_or(AFTER_AN_ERROR, |()| PAUSE);
            tokio::time::sleep(pause).await;
        }
    }

    /// Plans are read under the write lock, so that none is indexed after retention has removed it.
    async fn index_for_a_moment(&self) -> Result<()> {
        let mut tx = self.db().begin_with("BEGIN IMMEDIATE").await?;
        let started = Instant::now();
        while started.elapsed() < PAUSE {
            let next = actions_where!(
                "number <= (SELECT newest FROM search_backlog) ORDER BY number DESC LIMIT 1"
            );
            let Some(action) = next.fetch_optional(&mut *tx).await? else {
                sqlx::query!("DELETE FROM search_backlog").execute(&mut *tx).await?;
                break;
            };
            // A plan that is gone or damaged must not hold up the rest.
            let plan = load_plan(&mut *tx, &action).await.ok();
            reindex(&mut tx, &action, plan.as_ref()).await?;
            let advance = sqlx::query!("UPDATE search_backlog SET newest = ?", action.number - 1);
            advance.execute(&mut *tx).await?;
        }
        Ok(tx.commit().await?)
    }
}
