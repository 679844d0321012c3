//! "Sign in with pretix". Anyone can have an account there, so only permissions on events count.

use std::collections::BTreeMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use oauth2::basic::BasicClient;
use oauth2::{AuthUrl, AuthorizationCode, Scope, TokenResponse, TokenUrl};
use reqwest::header::CONTENT_TYPE;
use secrecy::ExposeSecret;
use serde_json::Value;
use url::Url;

use super::Identity;
use super::attempt::{Attempt, credentials};
use super::http::{self, failed};
use crate::auth::Role;
use crate::config::{OauthApp, PretixConfig};
use crate::domain::{Code, EventSlug, Problem, Result, say};
use crate::pretix::{Path, Reader};

pub(super) fn begin(pretix: &PretixConfig, app: &OauthApp, attempt: &Attempt) -> Result<Url> {
    let address = AuthUrl::new(format!("{}/api/v1/oauth/authorize", pretix.browser_url()));
    let (url, _) = client(app, attempt)
        .set_auth_uri(address.map_err(failed)?)
        .authorize_url(|| attempt.state())
        // Without `write`, pretix does not show whether the person may change orders.
        .add_scopes(["read", "write"].map(|scope| Scope::new(scope.to_owned())))
        .set_pkce_challenge(attempt.challenge())
        .url();
    Ok(url)
}

fn client(app: &OauthApp, attempt: &Attempt) -> BasicClient {
    let (id, secret) = credentials(app);
    BasicClient::new(id).set_client_secret(secret).set_redirect_uri(attempt.callback.clone())
}

pub(super) async fn identify(
    pretix: &PretixConfig,
    app: &OauthApp,
    attempt: &Attempt<'_>,
    code: AuthorizationCode,
) -> Result<Identity> {
    let (http, api) =
        (http::client(pretix.host_header.as_deref())?, format!("{}/api/v1", pretix.base_url));
    let client = client(app, attempt)
        .set_token_uri(TokenUrl::new(format!("{api}/oauth/token")).map_err(failed)?);
    let exchange = client.exchange_code(code).set_pkce_verifier(attempt.verifier());
    let sender = http.clone();
    let tokens = exchange
        .request_async(&move |request| http::send(sender.clone(), request))
        .await
        .map_err(failed)?;
    let access_token = tokens.access_token().secret();
    let reader = Reader::as_user(pretix, access_token).map_err(failed)?;
    let user = http::json::<Value>(http.get(format!("{api}/me")).bearer_auth(access_token));
    let (user, events) = tokio::join!(user, roles(reader));
    revoke(http.post(format!("{api}/oauth/revoke_token")), app, access_token).await;
    let (user, events) = (user?, events?);
    let email =
        user["email"].as_str().ok_or_else(|| failed("it names no email address"))?.to_lowercase();
    let role = events
        .values()
        .max()
        .copied()
        .ok_or_else(|| Problem::not_allowed(say!(account_reads_no_orders)))?;
    Ok(Identity {
        subject: format!("pretix {email}"),
        name: format!("{email} (pretix)"),
        role,
        events: Some(events),
    })
}

/// Whoever may read an event's orders may view its actions; whoever may change them may approve.
async fn roles(reader: Reader) -> Result<BTreeMap<String, Role>> {
    let events = unless_forbidden(reader.all(&Path::events()).await)?.unwrap_or_default();
    let slugs: Vec<EventSlug> =
        events.iter().filter_map(|event| event["slug"].as_str()?.parse().ok()).collect();
    let probes = stream::iter(slugs).map(|slug| role_on(reader.clone(), slug)).buffer_unordered(4);
    Ok(probes.try_collect::<Vec<_>>().await?.into_iter().flatten().collect())
}

async fn role_on(reader: Reader, slug: EventSlug) -> Result<Option<(String, Role)>> {
    let orders = Path::event(&slug).join("orders");
    if unless_forbidden(reader.count(&orders.with("include", "code")).await)?.is_none() {
        return Ok(None);
    }
    Ok(Some((
        slug.to_string(),
        if reader.may_create(&orders).await? { Role::Approver } else { Role::Viewer },
    )))
}

fn unless_forbidden<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(problem) if problem.code == Code::NotAllowed => Ok(None),
        other => other.map(Some),
    }
}

/// The token has all the person's powers, and is needed no longer.
async fn revoke(request: reqwest::RequestBuilder, app: &OauthApp, access_token: &str) {
    let form = url::form_urlencoded::Serializer::new(String::new())
        .append_pair("token", access_token)
        .finish();
    let request = request.basic_auth(&app.client_id, Some(app.secret.expose_secret()));
    let answer =
        request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form).send().await;
    if let Err(error) = answer.and_then(reqwest::Response::error_for_status) {
        tracing::warn!("a sign-in token could not be revoked: {error}");
    }
}
