//! The agent behind a stored action, so that its call can be planned again within today's limits.

use super::{Agent, agents};
use crate::db::Db;
use crate::domain::{Problem, Result, say};

pub async fn find(db: &Db, id: &str, name: &str) -> Result<Agent> {
    let db = &mut *db.acquire().await?;
    if agents::is_revoked(db, id).await? {
        return Err(Problem::conflict(say!(agent_is_revoked)));
    }
    // The agents that come from a setting or from standard input have no limits of their own.
    let limits = agents::limits_now(db, id).await?.unwrap_or_default();
    Ok(Agent { id: id.to_owned(), name: name.to_owned(), limits })
}
