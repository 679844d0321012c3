//! OAuth clients. All are public: none has a secret, and PKCE protects the code.

use serde::Deserialize;
use sqlx::types::Json;
use url::{Host, Url};

use super::document;
use crate::clock::{self, DAY};
use crate::db::Db;
use crate::domain::{Code, Problem, Result, say, token};

const MOST_UNUSED: i64 = 1000;
/// A browser would run these, or read them from the operator's own machine.
const UNSAFE_SCHEMES: [&str; 7] =
    ["about", "blob", "data", "file", "filesystem", "javascript", "vbscript"];

/// What a client says of itself.
#[derive(Deserialize)]
pub struct Client {
    #[serde(default, rename = "client_name")]
    pub name: Option<String>,
    pub redirect_uris: Json<Vec<String>>,
}

impl Client {
    /// Registered by [`register`], or described by the document at `id`.
    pub async fn find(db: &Db, id: &str) -> Result<Self> {
        if id.contains("://") {
            return document::load::<Self>(id).await?.checked();
        }
        let found =
            sqlx::query_as!(Self, "SELECT name, redirect_uris FROM oauth_clients WHERE id = ?", id);
        found.fetch_optional(db).await?.ok_or_else(|| Problem::invalid(say!(client_not_registered)))
    }

    /// Exactly as registered, except that a native client may pick any loopback port.
    pub fn redirect_to(&self, given: &str) -> Option<Url> {
        let url = usable_redirect(given)?;
        let portless =
            |mut url: Url| (is_loopback(&url) && url.set_port(None).is_ok()).then_some(url);
        let fits = |known: &String| {
            known == given
                || portless(url.clone())
                    .is_some_and(|url| Some(url) == Url::parse(known).ok().and_then(portless))
        };
        self.redirect_uris.iter().any(fits).then_some(url)
    }

    fn checked(mut self) -> Result<Self> {
        if !(1..=20).contains(&self.redirect_uris.len())
            || !self.redirect_uris.iter().all(|uri| usable_redirect(uri).is_some())
        {
            return Err(Problem::invalid(say!(bad_redirect_uris)));
        }
        self.name = self.name.map(|name| name.chars().take(100).collect());
        Ok(self)
    }
}

/// Returns the new client's id. Clients that no operator accepted within a day are dropped.
pub async fn register(db: &Db, client: Client) -> Result<(String, Client)> {
    let (client, id, now) = (client.checked()?, token::random_code(24)?, clock::now());
    sqlx::query!(
        "DELETE FROM oauth_clients
         WHERE created_at < ? AND id NOT IN (SELECT client_id FROM oauth_grants)",
        now.minus(DAY)
    )
    .execute(db)
    .await?;
    let added = sqlx::query!(
        "INSERT INTO oauth_clients (id, name, redirect_uris, created_at) SELECT ?, ?, ?, ?
         WHERE (SELECT count(*) FROM oauth_clients
             WHERE id NOT IN (SELECT client_id FROM oauth_grants)) < ?",
        id,
        client.name.as_deref().unwrap_or_default(),
        client.redirect_uris,
        now,
        MOST_UNUSED
    );
    if added.execute(db).await?.rows_affected() == 0 {
        return Err(Problem::new(Code::LimitReached, say!(too_many_clients)));
    }
    Ok((id, client))
}

fn usable_redirect(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok().filter(|url| {
        text.len() <= 2000 && url.fragment().is_none() && url.username().is_empty()
    })?;
    let is_safe = if url.scheme() == "http" {
        is_loopback(&url)
    } else {
        !UNSAFE_SCHEMES.contains(&url.scheme())
    };
    is_safe.then_some(url)
}

fn is_loopback(url: &Url) -> bool {
    url.scheme() == "http"
        && match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
}
