//! Agents and their bearer tokens.

use secrecy::{ExposeSecret, SecretString};

use super::{Operator, checked_name};
use crate::audit::{Actor, Audit, Entry, Kind};
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::domain::{Problem, Result, token};

const READY_MADE_NAME: &str = "default";
const STDIO_NAME: &str = "stdio";
const STAND_IN: &str = "operator-";

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Agent {
    /// Stands for one credential: a new token never inherits an old one's approvals.
    pub id: String,
    pub name: String,
}

impl Agent {
    /// The process at the other end of standard input and output.
    pub fn stdio() -> Self {
        Self { id: STDIO_NAME.to_owned(), name: STDIO_NAME.to_owned() }
    }

    /// Stands in for an operator who proposes something from a page.
    pub fn standing_in_for(operator: &Operator) -> Self {
        Self { id: format!("{STAND_IN}{}", operator.id), name: operator.name.clone() }
    }

    pub fn is_stand_in(id: &str) -> bool {
        id.starts_with(STAND_IN)
    }

    pub fn actor(&self) -> Actor<'_> {
        if Self::is_stand_in(&self.id) {
            Actor::Operator(&self.name)
        } else {
            Actor::Agent(&self.name)
        }
    }
}

/// `ready_made` is `MCP_BEARER_TOKEN`.
pub async fn authenticate(
    db: &Db,
    ready_made: Option<&SecretString>,
    bearer: &str,
) -> Result<Option<Agent>> {
    let hash = token::digest(bearer);
    if ready_made.is_some_and(|known| token::same_secret(known.expose_secret(), bearer)) {
        let id = format!("token-{}", hash.get(..16).unwrap_or_default());
        return Ok(Some(Agent { id, name: READY_MADE_NAME.to_owned() }));
    }
    Ok(sqlx::query_as("SELECT id, name FROM agents WHERE token_hash = ? AND revoked_at IS NULL")
        .bind(hash)
        .fetch_optional(db)
        .await?)
}

/// Returns the token, which is stored only as a digest.
pub async fn add(audit: &Audit, name: &str) -> Result<String> {
    let name = checked_name(name)?;
    let taken = || Problem::conflict(format!("The agent name {name} is taken."));
    if [READY_MADE_NAME, STDIO_NAME].iter().any(|reserved| reserved.eq_ignore_ascii_case(name)) {
        return Err(taken());
    }
    let bearer = format!("pmcp_{}", token::random_secret()?);
    let mut tx = audit.begin().await?;
    let added = sqlx::query("INSERT OR IGNORE INTO agents VALUES (?, ?, ?, ?, NULL)")
        .bind(token::random_code(16)?)
        .bind(name)
        .bind(token::digest(&bearer))
        .bind(clock::now())
        .execute(tx.db())
        .await?;
    if added.rows_affected() == 0 {
        return Err(taken());
    }
    tx.record(Entry::new(Kind::AgentChanged, Actor::Shell, &format!("Added {name}."))).await?;
    tx.commit().await?;
    Ok(bearer)
}

pub async fn list(db: &Db) -> Result<Vec<(String, Millis)>> {
    Ok(sqlx::query_as("SELECT name, created_at FROM agents WHERE revoked_at IS NULL ORDER BY name")
        .fetch_all(db)
        .await?)
}

pub async fn revoke(audit: &Audit, name: &str) -> Result<Agent> {
    let mut tx = audit.begin().await?;
    let agent: Option<Agent> = sqlx::query_as(
        "UPDATE agents SET revoked_at = ? WHERE name = ? AND revoked_at IS NULL RETURNING id, name",
    )
    .bind(clock::now())
    .bind(name.trim())
    .fetch_optional(tx.db())
    .await?;
    let agent = agent.ok_or_else(|| Problem::not_found(format!("There is no agent {name}.")))?;
    let detail = format!("Revoked {}.", agent.name);
    tx.record(Entry::new(Kind::AgentChanged, Actor::Shell, &detail)).await?;
    tx.commit().await?;
    Ok(agent)
}
