//! Operators' browser sessions.

use std::time::Duration;

use super::Operator;
use crate::clock;
use crate::db::Db;
use crate::domain::{Result, token};

/// A provider's word is taken only at sign-in, so it is not relied on for long.
pub fn lifetime(operator: &Operator) -> Duration {
    if operator.subject.is_some() { 12 * clock::HOUR } else { 7 * clock::DAY }
}

/// Returns the cookie's value.
pub async fn start(db: &Db, operator: &Operator) -> Result<String> {
    let (secret, now) = (token::random_secret()?, clock::now());
    sqlx::query!("DELETE FROM sessions WHERE expires_at <= ?", now).execute(db).await?;
    sqlx::query!(
        "INSERT INTO sessions (token_hash, operator_id, expires_at) VALUES (?, ?, ?)",
        token::digest(&secret),
        operator.id,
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

pub async fn end(db: &Db, secret: &str) -> Result<()> {
    let delete = sqlx::query!("DELETE FROM sessions WHERE token_hash = ?", token::digest(secret));
    delete.execute(db).await?;
    Ok(())
}

/// Only a page of this session can know it, and it does not give the cookie away.
pub fn csrf_token(secret: &str) -> String {
    token::digest(format!("csrf {secret}"))
}
