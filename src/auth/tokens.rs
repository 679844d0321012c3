//! From a bearer token to its agent. A revocation by any process counts on the very next call.

use std::sync::Arc;
use std::time::Duration;

use secrecy::ExposeSecret;

use super::agents::{Agent, Listed, READY_MADE_NAME};
use crate::clock::{self};
use crate::config::Config;
use crate::db::Db;
use crate::domain::{Limits, Result, token};

/// A write for every call would slow every call.
const TOUCH_EVERY: Duration = Duration::from_secs(60);

pub struct Tokens {
    db: Db,
    config: Arc<Config>,
}

impl Tokens {
    pub fn new(db: &Db, config: &Arc<Config>) -> Self {
        Self { db: db.clone(), config: Arc::clone(config) }
    }

    pub async fn authenticate(&self, bearer: &str) -> Result<Option<Agent>> {
        let (hash, now) = (token::digest(bearer), clock::now());
        let ready_made = self.config.general.bearer_token.as_ref();
        if ready_made.is_some_and(|known| token::same_secret(known.expose_secret(), bearer)) {
            let id = format!("token-{}", hash.get(..16).unwrap_or_default());
            return Ok(Some(Agent {
                id,
                name: READY_MADE_NAME.to_owned(),
                limits: Limits::default(),
            }));
        }
        let holder = self.holder(&hash).await?.filter(|agent| !agent.has_expired());
        let Some(agent) = holder else { return Ok(None) };
        if agent.last_used_at.is_none_or(|at| now.since(at) > TOUCH_EVERY) {
            let touch =
                sqlx::query!("UPDATE agents SET last_used_at = ? WHERE id = ?", now, agent.id);
            // On a full disk, agents must still be able to read.
            let _ = touch.execute(&self.db).await;
        }
        Ok(Some(Agent { id: agent.id, name: agent.name, limits: agent.limits.0 }))
    }

    /// Its own token, or an OAuth access token for this endpoint.
    async fn holder(&self, hash: &str) -> Result<Option<Listed>> {
        let holder = sqlx::query_as!(
            Listed,
            "SELECT id, name, limits, expires_at, last_used_at FROM agents
             WHERE revoked_at IS NULL
               AND (token_hash = ?1
                 OR id = (SELECT agent_id FROM oauth_tokens t JOIN oauth_grants USING (agent_id)
                 WHERE t.token_hash = ?1 AND kind = 'access' AND resource = ?2
                 AND t.expires_at > ?3))",
            hash,
            self.config.http.mcp_url(),
            clock::now(),
        );
        Ok(holder.fetch_optional(&self.db).await?)
    }
}
