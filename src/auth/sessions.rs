//! Operators' browser sessions.

use std::time::Duration;

use super::Operator;
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::domain::{Result, token};

/// For this long after a sign-in or a passkey, the owner is taken to be still at the screen.
const FRESH: Duration = Duration::from_secs(600);

/// What is missing before a session may change who can approve. A stolen one must not.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    Passkey,
    /// For someone who has no passkey yet.
    NewSignIn,
}

/// A provider's word is taken only at sign-in, so it is not relied on for long.
pub fn lifetime(operator: &Operator) -> Duration {
    if operator.subject.is_some() { 12 * clock::HOUR } else { 7 * clock::DAY }
}

/// Returns the cookie's value.
pub async fn start(db: &Db, operator: &Operator) -> Result<String> {
    let (secret, now) = (token::random_secret()?, clock::now());
    sqlx::query!("DELETE FROM sessions WHERE expires_at <= ?", now).execute(db).await?;
    sqlx::query!(
        "INSERT INTO sessions (token_hash, operator_id, started_at, expires_at)
         VALUES (?, ?, ?, ?)",
        token::digest(&secret),
        operator.id,
        now,
        now.plus(lifetime(operator))
    )
    .execute(db)
    .await?;
    Ok(secret)
}

pub async fn find(db: &Db, secret: &str) -> Result<Option<Operator>> {
    let operator = sqlx::query_as!(
        Operator,
        r#"SELECT id AS "id!", name, role, subject, events
             FROM sessions JOIN operators ON id = operator_id
         WHERE token_hash = ? AND expires_at > ?"#,
        token::digest(secret),
        clock::now()
    );
    Ok(operator.fetch_optional(db).await?)
}

pub async fn missing_proof(db: &Db, secret: &str) -> Result<Option<Proof>> {
    let session = sqlx::query!(
        r#"SELECT started_at AS "started_at: Millis", passkey_used_at AS "used_at: Millis",
             EXISTS (SELECT * FROM passkeys WHERE operator_id = sessions.operator_id)
               AS "has_passkey!: bool"
           FROM sessions WHERE token_hash = ?"#,
        token::digest(secret)
    );
    let (proof, given_at) = match session.fetch_optional(db).await? {
        Some(session) if session.has_passkey => (Proof::Passkey, session.used_at),
        Some(session) => (Proof::NewSignIn, session.started_at),
        None => return Ok(Some(Proof::NewSignIn)),
    };
    Ok((clock::now().since(given_at) > FRESH).then_some(proof))
}

pub async fn record_passkey(db: &Db, secret: &str) -> Result<()> {
    let update = sqlx::query!(
        "UPDATE sessions SET passkey_used_at = ? WHERE token_hash = ?",
        clock::now(),
        token::digest(secret)
    );
    update.execute(db).await?;
    Ok(())
}

pub async fn end(db: &Db, secret: &str) -> Result<()> {
    let delete = sqlx::query!("DELETE FROM sessions WHERE token_hash = ?", token::digest(secret));
    delete.execute(db).await?;
    Ok(())
}

/// Only a page of this session can know it, and it does not give the cookie away.
pub fn csrf_token(secret: &str) -> String {
    token::digest(format!("csrf {secret}"))
}
