//! Agents and their bearer tokens.

use std::num::NonZeroU16;

use sqlx::types::Json;

use super::{Operator, checked_name};
use crate::audit::{Actor, Audit, Entry, Kind, Tx};
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::domain::{Limits, Problem, Result, say, token};

pub(super) const READY_MADE_NAME: &str = "default";
const STDIO_NAME: &str = "stdio";
pub const RESERVED_NAMES: [&str; 2] = [READY_MADE_NAME, STDIO_NAME];
const STAND_IN: &str = "operator-";

#[derive(Debug, Clone)]
pub struct Agent {
    /// Stands for one credential: a new token never inherits an old one's approvals.
    pub id: String,
    pub name: String,
    /// Within those of the server.
    pub limits: Limits,
}

impl Agent {
    /// The process at the other end of standard input and output.
    pub fn stdio() -> Self {
        Self { id: STDIO_NAME.to_owned(), name: STDIO_NAME.to_owned(), limits: Limits::default() }
    }

    /// Stands in for an operator who proposes something from a page.
    pub fn standing_in_for(operator: &Operator) -> Self {
        Self {
            id: format!("{STAND_IN}{}", operator.id),
            name: operator.name.clone(),
            limits: Limits::default(),
        }
    }

    /// The operator's id, if this agent id is a stand-in's.
    pub fn operator_behind(id: &str) -> Option<i64> {
        id.strip_prefix(STAND_IN)?.parse().ok()
    }

    pub fn actor(&self) -> Actor<'_> {
        if Self::operator_behind(&self.id).is_some() {
            Actor::Operator(&self.name)
        } else {
            Actor::Agent(&self.name)
        }
    }
}

pub struct Listed {
    pub(super) id: String,
    pub name: String,
    pub limits: Json<Limits>,
    pub expires_at: Option<Millis>,
    /// To the minute.
    pub last_used_at: Option<Millis>,
}

impl Listed {
    pub fn has_expired(&self) -> bool {
        self.expires_at.is_some_and(|at| at <= clock::now())
    }
}

/// Returns the token, which is stored only as a digest.
pub async fn add(
    audit: &Audit,
    actor: Actor<'_>,
    name: &str,
    limits: &Limits,
    days: Option<NonZeroU16>,
) -> Result<String> {
    let mut tx = audit.begin().await?;
    let (_, bearer) = insert(&mut tx, actor, name, limits, days).await?;
    tx.commit().await?;
    Ok(bearer)
}

/// A name for an OAuth client. The suffix keeps it from passing for an agent that a rule names.
pub async fn free_name(db: &Db, claimed: &str) -> Result<String> {
    let claimed: String = claimed.chars().take(40).collect();
    let base = format!("{} via OAuth", checked_name(&claimed).unwrap_or("Client"));
    let taken = list(db).await?;
    let mut names =
        std::iter::once(base.clone()).chain((2..).map(|number: u64| format!("{base} {number}")));
    Ok(names
        .find(|name| taken.iter().all(|agent| !agent.name.eq_ignore_ascii_case(name)))
        .unwrap_or_default())
}

/// Returns the agent's id and its token.
pub async fn insert(
    tx: &mut Tx<'_>,
    actor: Actor<'_>,
    name: &str,
    limits: &Limits,
    days: Option<NonZeroU16>,
) -> Result<(String, String)> {
    let name = checked_name(name)?;
    let taken = || Problem::conflict(say!(agent_name_taken, name));
    if RESERVED_NAMES.iter().any(|reserved| reserved.eq_ignore_ascii_case(name)) {
        return Err(taken());
    }
    let (id, bearer) = (token::random_code(16)?, format!("pmcp_{}", token::random_secret()?));
    let added = sqlx::query!(
        "INSERT OR IGNORE INTO agents (id, name, token_hash, created_at, limits, expires_at)
         VALUES (?, ?, ?, ?, ?, ?)",
        id,
        name,
        token::digest(&bearer),
        clock::now(),
        Json(limits),
        days.map(|days| clock::now().plus(clock::DAY * days.get().into()))
    )
    .execute(tx.db())
    .await?;
    if added.rows_affected() == 0 {
        return Err(taken());
    }
    tx.record(Entry::new(
        Kind::AgentChanged,
        actor,
        say!(agent_added, name, limits = limits.describe()),
    ))
    .await?;
    Ok((id, bearer))
}

pub async fn list(db: &Db) -> Result<Vec<Listed>> {
    Ok(sqlx::query_as!(
        Listed,
        "SELECT id, name, limits, expires_at, last_used_at
             FROM agents WHERE revoked_at IS NULL ORDER BY name"
    )
    .fetch_all(db)
    .await?)
}

/// Returns the agent's id.
pub async fn revoke(tx: &mut Tx<'_>, actor: Actor<'_>, name: &str) -> Result<String> {
    let revoked = sqlx::query_as!(
        Listed,
        "UPDATE agents SET revoked_at = ? WHERE name = ? AND revoked_at IS NULL
             RETURNING id, name, limits, expires_at, last_used_at",
        clock::now(),
        name.trim()
    );
    let agent: Option<Listed> = revoked.fetch_optional(tx.db()).await?;
    let agent = agent.ok_or_else(|| Problem::not_found(say!(no_such_agent, name)))?;
    tx.record(Entry::new(Kind::AgentChanged, actor, say!(agent_revoked, name = agent.name)))
        .await?;
    Ok(agent.id)
}

pub async fn is_revoked(db: &mut sqlx::SqliteConnection, id: &str) -> Result<bool> {
    let revoked = sqlx::query_scalar!(
        r#"SELECT EXISTS (SELECT * FROM agents
             WHERE id = ? AND revoked_at IS NOT NULL) AS "is_revoked!: bool""#,
        id
    );
    Ok(revoked.fetch_one(db).await?)
}
