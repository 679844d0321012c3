//! The agent behind a stored action, so that its call can be planned again within today's limits.

use super::Agent;
use crate::db::Db;
use crate::domain::{Limits, Problem, Result, say};

pub async fn find(db: &Db, id: &str, name: &str) -> Result<Agent> {
    let stored = sqlx::query!(
        r#"SELECT limits, revoked_at IS NOT NULL AS "is_revoked!: bool"
           FROM agents WHERE id = ?"#,
        id
    );
    let limits = match stored.fetch_optional(db).await? {
        Some(agent) if agent.is_revoked => return Err(Problem::conflict(say!(agent_is_revoked))),
        Some(agent) => agent.limits.0,
        // The agents that come from a setting or from standard input have none of their own.
        None => Limits::default(),
    };
    Ok(Agent { id: id.to_owned(), name: name.to_owned(), limits })
}
