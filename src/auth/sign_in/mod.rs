//! Operators who sign in elsewhere, by the authorization code flow.

mod attempt;
mod http;
mod oidc;
mod pretix;

use std::collections::BTreeMap;

use oauth2::{AuthorizationCode, RedirectUrl};
use url::Url;

use self::attempt::Attempt;
use super::Role;
use crate::config::Config;
use crate::domain::{Problem, Result, say, token};

#[derive(Clone, Copy, serde::Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Provider {
    Pretix,
    Oidc,
}

/// Who signed in, and what the provider lets them do.
pub struct Identity {
    pub subject: String,
    /// Ends in brackets, which the name of a password account cannot hold.
    pub name: String,
    pub role: Role,
    pub events: Option<BTreeMap<String, Role>>,
}

impl Provider {
    /// Where to send the browser, which must keep `secret` in a cookie.
    pub async fn begin(self, config: &Config, secret: &str) -> Result<Url> {
        let attempt = self.attempt(config, secret)?;
        match (self, &config.sign_in.pretix, &config.sign_in.oidc) {
            (Self::Pretix, Some(app), _) => pretix::begin(&config.pretix, app, &attempt),
            (Self::Oidc, _, Some(oidc)) => oidc::begin(oidc, &attempt).await,
            _ => Err(Problem::not_found(say!(sign_in_not_set_up))),
        }
    }

    pub async fn finish(
        self,
        config: &Config,
        secret: &str,
        given_state: &str,
        code: &str,
    ) -> Result<Identity> {
        let attempt = self.attempt(config, secret)?;
        // pretix ignores PKCE, so there the state alone ties the code to this browser.
        if secret.is_empty() || !token::same_secret(attempt.state().secret(), given_state) {
            return Err(Problem::not_allowed(say!(sign_in_not_started_here)));
        }
        if code.is_empty() {
            return Err(Problem::not_allowed(say!(sign_in_refused)));
        }
        let code = AuthorizationCode::new(code.to_owned());
        match (self, &config.sign_in.pretix, &config.sign_in.oidc) {
            (Self::Pretix, Some(app), _) => {
                pretix::identify(&config.pretix, app, &attempt, code).await
            }
            (Self::Oidc, _, Some(oidc)) => oidc::identify(oidc, &attempt, code).await,
            _ => Err(Problem::not_found(say!(sign_in_not_set_up))),
        }
    }

    fn attempt<'a>(self, config: &Config, secret: &'a str) -> Result<Attempt<'a>> {
        let callback = format!("{}/login/{self}/callback", config.http.public_url);
        Ok(Attempt { secret, callback: RedirectUrl::new(callback).map_err(http::failed)? })
    }
}
