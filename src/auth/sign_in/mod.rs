//! Operators who sign in elsewhere, by the authorization code flow.

mod oidc;
mod pretix;

use std::collections::BTreeMap;
use std::time::Duration;

use oauth2::basic::BasicClient;
use oauth2::{
    AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, HttpRequest, HttpResponse,
    PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse, TokenUrl,
};
use secrecy::ExposeSecret;
use url::Url;

use super::Role;
use crate::config::{Config, OauthApp};
use crate::domain::{Code, Problem, Result, say, token};
use crate::outbound;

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

/// Where and how to talk to a provider.
struct Endpoints<'a> {
    app: &'a OauthApp,
    authorize: String,
    token: String,
    userinfo: String,
    scopes: Vec<&'static str>,
    http: reqwest::Client,
}

impl Provider {
    /// Where to send the browser. It must keep `secret` in a cookie: the state and the PKCE
    /// verifier both derive from it.
    pub async fn begin(self, config: &Config, secret: &str) -> Result<Url> {
        let endpoints = self.endpoints(config).await?;
        let client = self
            .client(config, endpoints.app)?
            .set_auth_uri(AuthUrl::new(endpoints.authorize).map_err(failed)?);
        let (url, _) = client
            .authorize_url(|| CsrfToken::new(state(secret)))
            .add_scopes(endpoints.scopes.iter().map(|scope| Scope::new((*scope).to_owned())))
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&verifier(secret)))
            .url();
        Ok(url)
    }

    pub async fn finish(
        self,
        config: &Config,
        secret: &str,
        given_state: &str,
        code: &str,
    ) -> Result<Identity> {
        // pretix ignores PKCE, so there the state alone ties the code to this browser.
        if secret.is_empty() || !token::same_secret(&state(secret), given_state) {
            return Err(Problem::not_allowed(say!(sign_in_not_started_here)));
        }
        if code.is_empty() {
            return Err(Problem::not_allowed(say!(sign_in_refused)));
        }
        let endpoints = self.endpoints(config).await?;
        let client = self
            .client(config, endpoints.app)?
            .set_token_uri(TokenUrl::new(endpoints.token.clone()).map_err(failed)?);
        let exchange = client
            .exchange_code(AuthorizationCode::new(code.to_owned()))
            .set_pkce_verifier(verifier(secret));
        let http = endpoints.http.clone();
        let tokens = exchange
            .request_async(&move |request| send(http.clone(), request))
            .await
            .map_err(failed)?;
        let access = tokens.access_token().secret();
        match self {
            Self::Pretix => pretix::identify(config, &endpoints, access).await,
            Self::Oidc => oidc::identify(config, &endpoints, access).await,
        }
    }

    async fn endpoints(self, config: &Config) -> Result<Endpoints<'_>> {
        match (self, &config.sign_in.pretix, &config.sign_in.oidc) {
            (Self::Pretix, Some(app), _) => pretix::endpoints(config, app),
            (Self::Oidc, _, Some(oidc)) => oidc::discover(oidc).await,
            _ => Err(Problem::not_found(say!(sign_in_not_set_up))),
        }
    }

    fn client(self, config: &Config, app: &OauthApp) -> Result<BasicClient> {
        let back = RedirectUrl::new(format!("{}/login/{self}/callback", config.http.public_url))
            .map_err(failed)?;
        let secret = ClientSecret::new(app.secret.expose_secret().to_owned());
        Ok(BasicClient::new(ClientId::new(app.client_id.clone()))
            .set_client_secret(secret)
            .set_redirect_uri(back))
    }
}

impl Endpoints<'_> {
    async fn user(&self, access_token: &str) -> Result<serde_json::Value> {
        json(self.http.get(&self.userinfo).bearer_auth(access_token)).await
    }
}

fn state(secret: &str) -> String {
    token::digest(format!("state {secret}"))
}

fn verifier(secret: &str) -> PkceCodeVerifier {
    PkceCodeVerifier::new(token::digest(format!("verifier {secret}")))
}

fn http() -> reqwest::ClientBuilder {
    outbound::client().timeout(Duration::from_secs(20))
}

async fn send(http: reqwest::Client, request: HttpRequest) -> reqwest::Result<HttpResponse> {
    let answer = http.execute(request.try_into()?).await?;
    let mut response = HttpResponse::default();
    (*response.status_mut(), *response.headers_mut()) = (answer.status(), answer.headers().clone());
    *response.body_mut() = answer.bytes().await?.into();
    Ok(response)
}

async fn json(request: reqwest::RequestBuilder) -> Result<serde_json::Value> {
    let answer =
        request.send().await.and_then(reqwest::Response::error_for_status).map_err(failed)?;
    serde_json::from_slice(&answer.bytes().await.map_err(failed)?)
        .map_err(|_| failed("its answer is not JSON"))
}

fn failed(cause: impl std::fmt::Display) -> Problem {
    tracing::warn!("sign-in provider: {cause}");
    Problem::new(Code::PretixUnavailable, say!(sign_in_provider_failed))
}
