//! "Sign in with pretix". Anyone can have an account there, so only permissions on events count.

use std::collections::BTreeMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::header::{CONTENT_TYPE, HOST, HeaderMap};
use secrecy::ExposeSecret;

use super::{Endpoints, Identity, failed, http};
use crate::auth::Role;
use crate::config::{Config, OauthApp};
use crate::domain::{Code, EventSlug, Problem, Result, say};
use crate::pretix::{Path, Reader};

pub(super) fn endpoints<'a>(config: &Config, app: &'a OauthApp) -> Result<Endpoints<'a>> {
    let (pretix, mut headers) = (&config.pretix, HeaderMap::new());
    if let Some(host) = &pretix.host_header {
        headers.insert(HOST, host.parse().map_err(failed)?);
    }
    Ok(Endpoints {
        app,
        authorize: format!("{}/api/v1/oauth/authorize", pretix.browser_url()),
        token: format!("{}/api/v1/oauth/token", pretix.base_url),
        userinfo: format!("{}/api/v1/me", pretix.base_url),
        // Without `write`, pretix does not show whether the person may change orders.
        scopes: vec!["read", "write"],
        http: http().default_headers(headers).build().map_err(failed)?,
    })
}

pub(super) async fn identify(
    config: &Config,
    endpoints: &Endpoints<'_>,
    access_token: &str,
) -> Result<Identity> {
    let reader = Reader::as_user(&config.pretix, access_token).map_err(failed)?;
    let (user, events) = tokio::join!(endpoints.user(access_token), roles(reader));
    revoke(config, endpoints, access_token).await;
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
async fn revoke(config: &Config, endpoints: &Endpoints<'_>, access_token: &str) {
    let form = url::form_urlencoded::Serializer::new(String::new())
        .append_pair("token", access_token)
        .finish();
    let request =
        endpoints.http.post(format!("{}/api/v1/oauth/revoke_token", config.pretix.base_url));
    let request =
        request.basic_auth(&endpoints.app.client_id, Some(endpoints.app.secret.expose_secret()));
    let answer =
        request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form).send().await;
    if let Err(error) = answer.and_then(reqwest::Response::error_for_status) {
        tracing::warn!("a sign-in token could not be revoked: {error}");
    }
}
