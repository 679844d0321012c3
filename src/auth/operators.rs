//! Operator accounts, and the one-time links that set their passwords.

use std::collections::BTreeMap;

use sqlx::types::Json;

use super::sign_in::Identity;
use super::{checked_name, passkeys, password};
use crate::audit::{Actor, Audit, Entry, Kind, Tx};
use crate::clock::{self, DAY};
use crate::db::Db;
use crate::domain::{Problem, Result, Text, ToText, say, token};

/// Each may do all that the one before may.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    sqlx::Type,
    strum::Display,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Viewer,
    Approver,
    Admin,
}

impl ToText for Role {
    fn to_text(&self) -> Text {
        match self {
            Self::Viewer => say!(role_viewer),
            Self::Approver => say!(role_approver),
            Self::Admin => say!(role_admin),
        }
    }
}

#[derive(Clone)]
pub struct Operator {
    pub id: i64,
    pub name: String,
    pub role: Role,
    /// Set if a provider vouches for them.
    pub subject: Option<String>,
    /// If they are confined to some events, their role on each.
    pub(super) events: Option<Json<BTreeMap<String, Role>>>,
}

impl Operator {
    /// Their least role on these events; `None` if they may not see one of them.
    pub fn role_on(&self, slugs: &[String]) -> Option<Role> {
        let Some(own) = &self.events else { return Some(self.role) };
        slugs.iter().map(|slug| own.get(slug).map(|role| self.role.min(*role))).min()?
    }

    /// The events that they are confined to.
    pub fn scope(&self) -> Option<Vec<String>> {
        self.events.as_ref().map(|own| own.keys().cloned().collect())
    }

    pub fn actor(&self) -> Actor<'_> {
        Actor::Operator(&self.name)
    }
}

/// A valid set-up link. The first one has no name yet: whoever opens it chooses one.
pub struct SetupLink {
    pub name: Option<String>,
}

pub async fn find(db: &mut sqlx::SqliteConnection, id: i64) -> Result<Option<Operator>> {
    Ok(sqlx::query_as!(
        Operator,
        r#"SELECT id AS "id!", name, role, subject, events
             FROM operators WHERE id = ?"#,
        id
    )
    .fetch_optional(db)
    .await?)
}

/// Each name and role, and whether it can sign in.
pub async fn list(db: &Db) -> Result<Vec<(String, Role, bool)>> {
    let all = sqlx::query!(
        r#"SELECT name, role, coalesce(password_hash, subject) IS NOT NULL AS "is_set!: bool"
         FROM operators ORDER BY name"#
    );
    Ok(all.map(|row| (row.name, row.role, row.is_set)).fetch_all(db).await?)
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
    commit(tx, Actor::Shell, say!(operator_added, name = operator.name, role)).await?;
    Ok(link)
}

/// Replaces the password, and ends every passkey and session. Without one, returns a set-up link's token.
pub async fn reset(audit: &Audit, name: &str, password: Option<&str>) -> Result<Option<String>> {
    let hash = hash_if_given(password).await?;
    store_reset(audit.begin().await?, Actor::Shell, name, hash).await
}

pub(super) async fn store_reset(
    mut tx: Tx<'_>,
    actor: Actor<'_>,
    name: &str,
    hash: Option<String>,
) -> Result<Option<String>> {
    let operator = named(&mut tx, name).await?;
    // With a password they would get in whatever their provider says.
    if operator.subject.is_some() {
        if hash.is_some() {
            return Err(Problem::conflict(say!(provider_keeps_account, name = operator.name)));
        }
        passkeys::remove_all(&mut tx, operator.id).await?;
        return commit(tx, actor, say!(passkeys_reset, name = operator.name)).await.map(|()| None);
    }
    let link = set_credential(&mut tx, &operator, hash).await?;
    commit(tx, actor, say!(password_reset, name = operator.name)).await?;
    Ok(link)
}

pub async fn set_role(audit: &Audit, name: &str, role: Role) -> Result<()> {
    store_role(audit.begin().await?, Actor::Shell, name, role).await
}

pub(super) async fn store_role(
    mut tx: Tx<'_>,
    actor: Actor<'_>,
    name: &str,
    role: Role,
) -> Result<()> {
    let operator = named(&mut tx, name).await?;
    sqlx::query!("UPDATE operators SET role = ? WHERE id = ?", role, operator.id)
        .execute(tx.db())
        .await?;
    commit(tx, actor, say!(role_changed, name = operator.name, role)).await
}

pub async fn remove(audit: &Audit, name: &str) -> Result<()> {
    store_removal(audit.begin().await?, Actor::Shell, name).await
}

pub(super) async fn store_removal(mut tx: Tx<'_>, actor: Actor<'_>, name: &str) -> Result<()> {
    let operator = named(&mut tx, name).await?;
    sqlx::query!("DELETE FROM operators WHERE id = ?", operator.id).execute(tx.db()).await?;
    commit(tx, actor, say!(operator_removed, name = operator.name)).await
}

/// While there is no operator, the token of a link that creates the first. Earlier ones lapse.
pub async fn first_link(audit: &Audit) -> Result<Option<String>> {
    let mut tx = audit.begin().await?;
    let operators: i64 = sqlx::query_scalar!(
        "SELECT count(*) FROM operators WHERE subject IS NULL OR role = 'admin'"
    )
    .fetch_one(tx.db())
    .await?;
    if operators > 0 {
        return Ok(None);
    }
    sqlx::query!("DELETE FROM setup_links WHERE operator_id IS NULL").execute(tx.db()).await?;
    let link = new_link(&mut tx, None).await?;
    tx.commit().await?;
    Ok(Some(link))
}

pub async fn find_link(db: impl sqlx::SqliteExecutor<'_>, link: &str) -> Result<SetupLink> {
    let found = sqlx::query_as!(
        SetupLink,
        "SELECT name FROM setup_links LEFT JOIN operators ON id = operator_id
         WHERE token_hash = ? AND expires_at > ?",
        token::digest(link),
        clock::now()
    );
    let found = found.fetch_optional(db).await?;
    found.ok_or_else(|| Problem::not_found(say!(setup_link_spent)))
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
    commit(tx, operator.actor(), say!(password_set)).await?;
    Ok(operator)
}

pub async fn sign_in(audit: &Audit, name: &str, password: &str) -> Result<Option<Operator>> {
    let operator = by_name(&audit.db, name).await?;
    let id = operator.as_ref().map(|operator| operator.id);
    let hash = sqlx::query_scalar!("SELECT password_hash FROM operators WHERE id = ?", id);
    let hash = hash.fetch_optional(&audit.db).await?;
    let is_right = password::verify(password, hash.flatten()).await?;
    // An unknown name is not recorded: it is often a password in the wrong field.
    let actor = operator.as_ref().map_or(Actor::Server, Operator::actor);
    let kind = if is_right { Kind::SignedIn } else { Kind::SignInFailed };
    audit.record(Entry::new(kind, actor, Text::default())).await?;
    Ok(operator.filter(|_| is_right))
}

/// Signs in someone whom a provider vouches for. Their rights are renewed; their name stays.
pub async fn admit(audit: &Audit, identity: &Identity) -> Result<Operator> {
    let mut tx = audit.begin().await?;
    let admitted = sqlx::query_as!(
        Operator,
        r#"INSERT INTO operators (name, subject, role, events, created_at) VALUES (?, ?, ?, ?, ?)
         ON CONFLICT (subject) DO UPDATE SET role = excluded.role, events = excluded.events
         ON CONFLICT DO NOTHING
             RETURNING id AS "id!", name, role, subject, events"#,
        identity.name,
        identity.subject,
        identity.role,
        identity.events.as_ref().map(Json),
        clock::now()
    );
    let operator: Option<Operator> = admitted.fetch_optional(tx.db()).await?;
    let operator = operator.ok_or_else(|| Problem::conflict(say!(name_has_other_account)))?;
    tx.record(Entry::new(
        Kind::SignedIn,
        operator.actor(),
        say!(signed_in_as, role = operator.role),
    ))
    .await?;
    tx.commit().await?;
    Ok(operator)
}

async fn hash_if_given(password: Option<&str>) -> Result<Option<String>> {
    Ok(match password {
        Some(password) => Some(password::hash(password).await?),
        None => None,
    })
}

async fn by_name(db: impl sqlx::SqliteExecutor<'_>, name: &str) -> Result<Option<Operator>> {
    let found = sqlx::query_as!(
        Operator,
        r#"SELECT id AS "id!", name, role, subject, events FROM operators WHERE name = ?"#,
        name.trim()
    );
    Ok(found.fetch_optional(db).await?)
}

async fn named(tx: &mut Tx<'_>, name: &str) -> Result<Operator> {
    let found = by_name(tx.db(), name).await?;
    found.ok_or_else(|| Problem::not_found(say!(no_such_operator, name)))
}

pub(super) async fn insert(tx: &mut Tx<'_>, name: &str, role: Role) -> Result<Operator> {
    let name = checked_name(name)?;
    let added = sqlx::query_as!(
        Operator,
        r#"INSERT OR IGNORE INTO operators (name, role, created_at) VALUES (?, ?, ?)
             RETURNING id AS "id!", name, role, subject, events"#,
        name,
        role,
        clock::now()
    );
    let added = added.fetch_optional(tx.db()).await?;
    added.ok_or_else(|| Problem::conflict(say!(operator_name_taken, name)))
}

/// Stores the hash, or makes a link in its place; all other ways in lapse.
async fn set_credential(
    tx: &mut Tx<'_>,
    operator: &Operator,
    hash: Option<String>,
) -> Result<Option<String>> {
    let links = sqlx::query!(
        "DELETE FROM setup_links WHERE operator_id = ? OR operator_id IS NULL",
        operator.id
    );
    links.execute(tx.db()).await?;
    passkeys::remove_all(tx, operator.id).await?;
    sqlx::query!("UPDATE operators SET password_hash = ? WHERE id = ?", hash, operator.id)
        .execute(tx.db())
        .await?;
    Ok(match hash {
        Some(_) => None,
        None => Some(new_link(tx, Some(operator.id)).await?),
    })
}

pub(super) async fn new_link(tx: &mut Tx<'_>, operator_id: Option<i64>) -> Result<String> {
    let link = token::random_secret()?;
    sqlx::query!(
        "INSERT INTO setup_links (token_hash, operator_id, expires_at) VALUES (?, ?, ?)",
        token::digest(&link),
        operator_id,
        clock::now().plus(DAY)
    )
    .execute(tx.db())
    .await?;
    Ok(link)
}

pub(super) async fn commit(mut tx: Tx<'_>, actor: Actor<'_>, detail: Text) -> Result<()> {
    tx.record(Entry::new(Kind::OperatorChanged, actor, detail)).await?;
    tx.commit().await
}
