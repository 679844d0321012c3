//! A consent, and the code and tokens that flow from it. All are stored as digests.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use crate::audit::{Audit, Tx};
use crate::clock::{self, DAY, HOUR, Millis};
use crate::db::Db;
use crate::domain::{Result, token};

pub const ACCESS_LIFETIME: Duration = HOUR;
const CODE_LIFETIME: Duration = Duration::from_secs(300);
/// Clients with several workers present a rotated refresh token again minutes later.
const REUSE_GRACE: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, PartialEq, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
enum Kind {
    Code,
    Access,
    Refresh,
}

/// What the client asked for.
pub struct Request {
    pub client_id: String,
    pub resource: String,
    pub redirect_uri: String,
    pub challenge: String,
}

struct Presented {
    agent_id: String,
    name: String,
    kind: Kind,
    used_at: Option<Millis>,
    resource: String,
    redirect_uri: String,
    challenge: String,
}

pub enum Proof<'a> {
    Code { code: &'a str, verifier: &'a str, redirect_uri: Option<&'a str> },
    Refresh(&'a str),
}

pub enum Exchange {
    Tokens {
        access: String,
        refresh: String,
    },
    Refused,
    /// Two parties hold this agent's credential, so it must be revoked.
    Replayed {
        agent: String,
    },
}

/// Returns the authorization code.
pub async fn grant(
    tx: &mut Tx<'_>,
    agent_id: &str,
    operator_id: i64,
    request: &Request,
) -> Result<String> {
    let insert = sqlx::query!(
        "INSERT INTO oauth_grants (agent_id, client_id, resource, redirect_uri, challenge,
             operator_id) VALUES (?, ?, ?, ?, ?, ?)",
        agent_id,
        request.client_id,
        request.resource,
        request.redirect_uri,
        request.challenge,
        operator_id
    );
    insert.execute(tx.db()).await?;
    issue(tx, agent_id, Kind::Code, CODE_LIFETIME).await
}

/// The names of the live agents that a removed operator let in.
pub async fn without_operator(db: &mut sqlx::SqliteConnection) -> Result<Vec<String>> {
    let names = sqlx::query_scalar!(
        "SELECT name FROM agents JOIN oauth_grants ON id = agent_id
         WHERE revoked_at IS NULL AND operator_id IS NOT NULL
           AND operator_id NOT IN (SELECT id FROM operators)"
    );
    Ok(names.fetch_all(db).await?)
}

/// The names of the live agents that would go with this operator.
pub async fn let_in_by(db: &Db, operator_id: i64) -> Result<Vec<String>> {
    let names = sqlx::query_scalar!(
        "SELECT name FROM agents JOIN oauth_grants ON id = agent_id
         WHERE revoked_at IS NULL AND operator_id = ? ORDER BY name",
        operator_id
    );
    Ok(names.fetch_all(db).await?)
}

pub async fn exchange(
    audit: &Audit,
    client_id: &str,
    resource: &str,
    proof: Proof<'_>,
) -> Result<Exchange> {
    let (Proof::Code { code: secret, .. } | Proof::Refresh(secret)) = proof;
    let (mut tx, now) = (audit.begin().await?, clock::now());
    let Some(presented) = find(&mut tx, client_id, secret).await? else {
        return Ok(Exchange::Refused);
    };
    let Presented { ref agent_id, kind, used_at, .. } = presented;
    let is_proven = match proof {
        Proof::Refresh(_) => kind == Kind::Refresh,
        Proof::Code { verifier, redirect_uri, .. } => {
            let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier));
            kind == Kind::Code
                && token::same_secret(&challenge, &presented.challenge)
                && redirect_uri.is_none_or(|uri| uri == presented.redirect_uri)
        }
    };
    if !is_proven || presented.resource != resource {
        return Ok(Exchange::Refused);
    }
    if used_at.is_some_and(|at| kind == Kind::Code || now.since(at) > REUSE_GRACE) {
        return Ok(Exchange::Replayed { agent: presented.name });
    }
    sqlx::query!("DELETE FROM oauth_tokens WHERE expires_at <= ?", now).execute(tx.db()).await?;
    let spend = sqlx::query!(
        "UPDATE oauth_tokens SET used_at = coalesce(used_at, ?) WHERE token_hash = ?",
        now,
        token::digest(secret)
    );
    spend.execute(tx.db()).await?;
    let access = issue(&mut tx, agent_id, Kind::Access, ACCESS_LIFETIME).await?;
    let refresh = issue(&mut tx, agent_id, Kind::Refresh, 30 * DAY).await?;
    tx.commit().await?;
    Ok(Exchange::Tokens { access, refresh })
}

/// The name of the live agent that this client's token belongs to.
pub async fn holder(audit: &Audit, client_id: &str, secret: &str) -> Result<Option<String>> {
    Ok(find(&mut audit.begin().await?, client_id, secret).await?.map(|found| found.name))
}

async fn find(tx: &mut Tx<'_>, client_id: &str, secret: &str) -> Result<Option<Presented>> {
    let found = sqlx::query_as!(
        Presented,
        r#"SELECT agent_id, a.name, t.kind AS "kind: Kind", t.used_at, resource, redirect_uri,
           challenge FROM oauth_tokens t JOIN oauth_grants g USING (agent_id)
           JOIN agents a ON a.id = agent_id
         WHERE t.token_hash = ?1 AND client_id = ?2 AND t.expires_at > ?3 AND a.revoked_at IS NULL
           AND (a.expires_at IS NULL OR a.expires_at > ?3)"#,
        token::digest(secret),
        client_id,
        clock::now()
    );
    Ok(found.fetch_optional(tx.db()).await?)
}

async fn issue(tx: &mut Tx<'_>, agent_id: &str, kind: Kind, lifetime: Duration) -> Result<String> {
    let secret = token::random_secret()?;
    let insert = sqlx::query!(
        "INSERT INTO oauth_tokens (token_hash, agent_id, kind, expires_at) VALUES (?, ?, ?, ?)",
        token::digest(&secret),
        agent_id,
        kind,
        clock::now().plus(lifetime)
    );
    insert.execute(tx.db()).await?;
    Ok(secret)
}
