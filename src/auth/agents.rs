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
    pub id: String,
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
/// A rule may also name a revoked one, so no name is suggested that another client has had.
pub async fn free_name(db: &Db, client_id: &str, claimed: &str) -> Result<String> {
    let claimed: String = claimed.chars().take(40).collect();
    let base = format!("{} via OAuth", checked_name(&claimed).unwrap_or("Client"));
    let taken = sqlx::query_scalar!(
        "SELECT name FROM agents LEFT JOIN oauth_grants ON id = agent_id
         WHERE revoked_at IS NULL OR client_id IS NOT ?",
        client_id
    );
    let taken: Vec<String> = taken.fetch_all(db).await?;
    let mut names =
        std::iter::once(base.clone()).chain((2..).map(|number: u64| format!("{base} {number}")));
    Ok(names
        .find(|name| taken.iter().all(|other| !other.eq_ignore_ascii_case(name)))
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
        days.map(end_after)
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

/// One that has not been revoked.
pub async fn find(db: impl sqlx::SqliteExecutor<'_>, id: &str) -> Result<Listed> {
    let found = sqlx::query_as!(
        Listed,
        "SELECT id, name, limits, expires_at, last_used_at
             FROM agents WHERE id = ? AND revoked_at IS NULL",
        id
    );
    found.fetch_optional(db).await?.ok_or_else(|| Problem::not_found(say!(agent_is_gone)))
}

/// The id of the revoked agent that had this name last.
pub async fn last_named(db: &mut sqlx::SqliteConnection, name: &str) -> Result<Option<String>> {
    let found = sqlx::query_scalar!(
        r#"SELECT id AS "id!" FROM agents WHERE name = ? AND revoked_at IS NOT NULL
           ORDER BY rowid DESC LIMIT 1"#,
        name.trim()
    );
    Ok(found.fetch_optional(db).await?)
}

/// `None` for an agent that is not stored, such as the ready-made one.
pub async fn limits_now(db: &mut sqlx::SqliteConnection, id: &str) -> Result<Option<Limits>> {
    let found = sqlx::query_scalar!("SELECT limits FROM agents WHERE id = ?", id);
    Ok(found.fetch_optional(db).await?.map(|limits| limits.0))
}

pub async fn set_limits(
    tx: &mut Tx<'_>,
    actor: Actor<'_>,
    agent: &Listed,
    limits: &Limits,
) -> Result<()> {
    if limits.cover(&agent.limits) && agent.limits.cover(limits) {
        return Ok(());
    }
    let update = sqlx::query!("UPDATE agents SET limits = ? WHERE id = ?", Json(limits), agent.id);
    update.execute(tx.db()).await?;
    let (before, after) = (agent.limits.describe(), limits.describe());
    let detail = say!(agent_limits_changed, name = agent.name, before, after);
    tx.record(Entry::new(Kind::AgentChanged, actor, detail)).await
}

/// Counted from now. Without days, it never expires.
pub async fn set_lifetime(
    tx: &mut Tx<'_>,
    actor: Actor<'_>,
    agent: &Listed,
    days: Option<NonZeroU16>,
) -> Result<()> {
    let detail = match days {
        Some(days) => say!(agent_expires_in, name = agent.name, days = days.get()),
        None if agent.expires_at.is_some() => say!(agent_never_expires, name = agent.name),
        None => return Ok(()),
    };
    let update = sqlx::query!(
        "UPDATE agents SET expires_at = ? WHERE id = ?",
        days.map(end_after),
        agent.id
    );
    update.execute(tx.db()).await?;
    tx.record(Entry::new(Kind::AgentChanged, actor, detail)).await
}

fn end_after(days: NonZeroU16) -> Millis {
    clock::now().plus(clock::DAY * days.get().into())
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
