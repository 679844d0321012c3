//! Operator accounts, and the one-time links that set their passwords.

use super::{checked_name, password};
use crate::audit::{Actor, Audit, Entry, Kind, Tx};
use crate::clock::{self, DAY};
use crate::db::Db;
use crate::domain::{Problem, Result, token};

/// Each may do all that the one before may.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, sqlx::Type, strum::Display, clap::ValueEnum,
)]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Viewer,
    Approver,
    Admin,
}

#[derive(Clone, sqlx::FromRow)]
pub struct Operator {
    pub id: i64,
    pub name: String,
    pub role: Role,
}

impl Operator {
    pub fn actor(&self) -> Actor<'_> {
        Actor::Operator(&self.name)
    }
}

/// A valid set-up link. The first one has no name yet: whoever opens it chooses one.
#[derive(sqlx::FromRow)]
pub struct SetupLink {
    pub name: Option<String>,
}

/// Each name and role, and whether it has a password.
pub async fn list(db: &Db) -> Result<Vec<(String, Role, bool)>> {
    Ok(sqlx::query_as("SELECT name, role, password_hash IS NOT NULL FROM operators ORDER BY name")
        .fetch_all(db)
        .await?)
}

/// Without a password, returns the token of a set-up link.
pub async fn add(
    audit: &Audit,
    name: &str,
    role: Role,
    password: Option<&str>,
) -> Result<Option<String>> {
    let hash = hash_if_given(password).await?;
    let mut tx = audit.begin().await?;
    let operator = insert(&mut tx, name, role).await?;
    let link = set_credential(&mut tx, &operator, hash).await?;
    commit(tx, Actor::Shell, &format!("Added {} as {role}.", operator.name)).await?;
    Ok(link)
}

/// Replaces the password and ends every session. Without one, returns a set-up link's token.
pub async fn reset(audit: &Audit, name: &str, password: Option<&str>) -> Result<Option<String>> {
    let hash = hash_if_given(password).await?;
    let mut tx = audit.begin().await?;
    let operator = named(&mut tx, name).await?;
    let link = set_credential(&mut tx, &operator, hash).await?;
    commit(tx, Actor::Shell, &format!("Reset the password of {}.", operator.name)).await?;
    Ok(link)
}

pub async fn set_role(audit: &Audit, name: &str, role: Role) -> Result<()> {
    let mut tx = audit.begin().await?;
    let operator = named(&mut tx, name).await?;
    sqlx::query("UPDATE operators SET role = ? WHERE id = ?")
        .bind(role)
        .bind(operator.id)
        .execute(tx.db())
        .await?;
    commit(tx, Actor::Shell, &format!("Made {} {role}.", operator.name)).await
}

pub async fn remove(audit: &Audit, name: &str) -> Result<()> {
    let mut tx = audit.begin().await?;
    let operator = named(&mut tx, name).await?;
    sqlx::query("DELETE FROM operators WHERE id = ?").bind(operator.id).execute(tx.db()).await?;
    commit(tx, Actor::Shell, &format!("Removed {}.", operator.name)).await
}

/// While there is no operator, the token of a link that creates the first. Earlier ones lapse.
pub async fn first_link(audit: &Audit) -> Result<Option<String>> {
    let mut tx = audit.begin().await?;
    let operators: i64 =
        sqlx::query_scalar("SELECT count(*) FROM operators").fetch_one(tx.db()).await?;
    if operators > 0 {
        return Ok(None);
    }
    sqlx::query("DELETE FROM setup_links").execute(tx.db()).await?;
    let link = new_link(&mut tx, None).await?;
    tx.commit().await?;
    Ok(Some(link))
}

pub async fn find_link(db: impl sqlx::SqliteExecutor<'_>, link: &str) -> Result<SetupLink> {
    let found = sqlx::query_as(
        "SELECT name FROM setup_links LEFT JOIN operators ON id = operator_id
         WHERE token_hash = ? AND expires_at > ?",
    );
    let found = found.bind(token::digest(link)).bind(clock::now()).fetch_optional(db).await?;
    found.ok_or_else(|| {
        Problem::not_found(
            "This set-up link has been used or has expired. \
             `pretix-mcp operator add` and `operator reset` make a new one.",
        )
    })
}

/// `name` counts only if the link has none.
pub async fn use_link(audit: &Audit, link: &str, name: &str, password: &str) -> Result<Operator> {
    // Looked up twice, so that a stranger cannot make the server hash.
    find_link(&audit.db, link).await?;
    let hash = password::hash(password).await?;
    let mut tx = audit.begin().await?;
    let operator = match find_link(tx.db(), link).await?.name {
        Some(name) => named(&mut tx, &name).await?,
        None => insert(&mut tx, name, Role::Admin).await?,
    };
    set_credential(&mut tx, &operator, Some(hash)).await?;
    commit(tx, operator.actor(), "Set a password through a set-up link.").await?;
    Ok(operator)
}

pub async fn sign_in(audit: &Audit, name: &str, password: &str) -> Result<Option<Operator>> {
    let found: Option<(i64, String, Role, Option<String>)> =
        sqlx::query_as("SELECT id, name, role, password_hash FROM operators WHERE name = ?")
            .bind(name.trim())
            .fetch_optional(&audit.db)
            .await?;
    let (operator, hash) =
        found.map(|(id, name, role, hash)| (Operator { id, name, role }, hash)).unzip();
    let is_right = password::verify(password, hash.flatten()).await?;
    // An unknown name is not recorded: it is often a password in the wrong field.
    let actor = operator.as_ref().map_or(Actor::Server, Operator::actor);
    let kind = if is_right { Kind::SignedIn } else { Kind::SignInFailed };
    audit.record(Entry::new(kind, actor, "")).await?;
    Ok(operator.filter(|_| is_right))
}

async fn hash_if_given(password: Option<&str>) -> Result<Option<String>> {
    Ok(match password {
        Some(password) => Some(password::hash(password).await?),
        None => None,
    })
}

async fn named(tx: &mut Tx<'_>, name: &str) -> Result<Operator> {
    let found =
        sqlx::query_as("SELECT id, name, role FROM operators WHERE name = ?").bind(name.trim());
    let found = found.fetch_optional(tx.db()).await?;
    found.ok_or_else(|| Problem::not_found(format!("There is no operator {name}.")))
}

async fn insert(tx: &mut Tx<'_>, name: &str, role: Role) -> Result<Operator> {
    let name = checked_name(name)?;
    let added = sqlx::query_as(
        "INSERT OR IGNORE INTO operators (name, role, created_at) VALUES (?, ?, ?) RETURNING *",
    );
    let added = added.bind(name).bind(role).bind(clock::now()).fetch_optional(tx.db()).await?;
    added.ok_or_else(|| Problem::conflict(format!("The operator name {name} is taken.")))
}

/// Stores the hash, or makes a link in its place; all other ways in lapse.
async fn set_credential(
    tx: &mut Tx<'_>,
    operator: &Operator,
    hash: Option<String>,
) -> Result<Option<String>> {
    for lapse in [
        "DELETE FROM setup_links WHERE operator_id = ? OR operator_id IS NULL",
        "DELETE FROM sessions WHERE operator_id = ?",
    ] {
        sqlx::query(lapse).bind(operator.id).execute(tx.db()).await?;
    }
    sqlx::query("UPDATE operators SET password_hash = ? WHERE id = ?")
        .bind(&hash)
        .bind(operator.id)
        .execute(tx.db())
        .await?;
    Ok(match hash {
        Some(_) => None,
        None => Some(new_link(tx, Some(operator.id)).await?),
    })
}

async fn new_link(tx: &mut Tx<'_>, operator_id: Option<i64>) -> Result<String> {
    let link = token::random_secret()?;
    sqlx::query("INSERT INTO setup_links VALUES (?, ?, ?)")
        .bind(token::digest(&link))
        .bind(operator_id)
        .bind(clock::now().plus(DAY))
        .execute(tx.db())
        .await?;
    Ok(link)
}

async fn commit(mut tx: Tx<'_>, actor: Actor<'_>, detail: &str) -> Result<()> {
    tx.record(Entry::new(Kind::OperatorChanged, actor, detail)).await?;
    tx.commit().await
}
