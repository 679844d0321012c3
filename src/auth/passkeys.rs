//! The passkeys that operators have added.

use sqlx::types::Json;
use webauthn_rs::prelude::Passkey;

use super::{Operator, operators};
use crate::audit::{Audit, Tx};
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::domain::{Problem, Result, say, token, visible};

const MOST_PER_OPERATOR: usize = 20;
pub const MAX_NAME_CHARS: usize = 64;

pub struct Stored {
    pub id: i64,
    pub operator_id: i64,
    pub name: String,
    pub(super) credential: Json<Passkey>,
    pub created_at: Millis,
    pub last_used_at: Option<Millis>,
}

pub async fn of(db: impl sqlx::SqliteExecutor<'_>, operator_id: i64) -> Result<Vec<Stored>> {
    let all = sqlx::query_as!(
        Stored,
        r#"SELECT id AS "id!", operator_id, name, credential, created_at, last_used_at
           FROM passkeys WHERE operator_id = ? ORDER BY id"#,
        operator_id
    );
    Ok(all.fetch_all(db).await?)
}

pub(super) async fn find(db: &Db, credential_id: &[u8]) -> Result<Stored> {
    let found = sqlx::query_as!(
        Stored,
        r#"SELECT id AS "id!", operator_id, name, credential, created_at, last_used_at
           FROM passkeys WHERE credential_id = ?"#,
        credential_id
    );
    found.fetch_optional(db).await?.ok_or_else(|| Problem::invalid(say!(passkey_is_unknown)))
}

pub(super) async fn add(
    audit: &Audit,
    operator: &Operator,
    name: &str,
    credential: &Passkey,
) -> Result<()> {
    let name = name.trim();
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || visible(name) != name {
        return Err(Problem::invalid(say!(passkey_name_rule, most = MAX_NAME_CHARS)));
    }
    let mut tx = audit.begin().await?;
    if of(tx.db(), operator.id).await?.len() >= MOST_PER_OPERATOR {
        return Err(Problem::conflict(say!(too_many_passkeys, most = MOST_PER_OPERATOR)));
    }
    let credential_id: &[u8] = credential.cred_id().as_ref();
    let insert = sqlx::query!(
        "INSERT OR IGNORE INTO passkeys (operator_id, name, credential_id, credential, created_at)
         VALUES (?, ?, ?, ?, ?)",
        operator.id,
        name,
        credential_id,
        Json(credential),
        clock::now()
    );
    if insert.execute(tx.db()).await?.rows_affected() == 0 {
        return Err(Problem::conflict(say!(passkey_is_added_already)));
    }
    operators::commit(tx, operator.actor(), say!(passkey_added, name)).await
}

/// Keeps the counter, by which a copied key gives itself away.
pub(super) async fn record_use(db: &Db, passkey: &Stored) -> Result<()> {
    let update = sqlx::query!(
        "UPDATE passkeys SET credential = ?, last_used_at = ? WHERE id = ?",
        Json(&*passkey.credential),
        clock::now(),
        passkey.id
    );
    update.execute(db).await?;
    Ok(())
}

pub async fn find_own(db: &Db, operator: &Operator, id: i64) -> Result<Stored> {
    let found = of(db, operator.id).await?.into_iter().find(|passkey| passkey.id == id);
    found.ok_or_else(|| Problem::not_found(say!(no_such_passkey)))
}

/// Ends their other sessions too, since the device may be lost.
pub async fn remove(audit: &Audit, operator: &Operator, id: i64, session: &str) -> Result<()> {
    let name = find_own(&audit.db, operator, id).await?.name;
    let mut tx = audit.begin().await?;
    sqlx::query!("DELETE FROM passkeys WHERE id = ?", id).execute(tx.db()).await?;
    let others = sqlx::query!(
        "DELETE FROM sessions WHERE operator_id = ? AND token_hash != ?",
        operator.id,
        token::digest(session)
    );
    others.execute(tx.db()).await?;
    operators::commit(tx, operator.actor(), say!(passkey_removed, name)).await
}

/// Also ends their sessions, since a lost device may hold one.
pub(super) async fn remove_all(tx: &mut Tx<'_>, operator_id: i64) -> Result<()> {
    for delete in [
        sqlx::query!("DELETE FROM passkeys WHERE operator_id = ?", operator_id),
        sqlx::query!("DELETE FROM sessions WHERE operator_id = ?", operator_id),
    ] {
        delete.execute(tx.db()).await?;
    }
    Ok(())
}
