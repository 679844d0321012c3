//! Signing in through pretix or OpenID Connect.

use std::time::Duration;

use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{AppendHeaders, IntoResponse, Redirect};
use serde::Deserialize;

use super::Site;
use super::login::enter;
use super::page::Page;
use super::session::{cookie, cookie_value};
use crate::auth::operators;
use crate::auth::sign_in::Provider;
use crate::domain::token;

const ATTEMPT_TIME: Duration = Duration::from_secs(600);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    next: String,
    state: String,
    code: String,
}

/// One for each provider, so that one's answer cannot be taken for the other's.
fn attempt_cookie(provider: Provider) -> String {
    format!("pretix_mcp_{provider}")
}

pub async fn begin(
    State(site): State<Site>,
    Path(provider): Path<Provider>,
    Query(fields): Query<Fields>,
) -> Page {
    let secret = token::random_secret()?;
    let url = provider.begin(&site.config, &secret).await?;
    let attempt = url::form_urlencoded::Serializer::new(String::new())
        .append_pair(&secret, &fields.next)
        .finish();
    Ok((
        [(SET_COOKIE, cookie(&site, &attempt_cookie(provider), &attempt, ATTEMPT_TIME))],
        Redirect::to(url.as_str()),
    )
        .into_response())
}

pub async fn finish(
    State(site): State<Site>,
    Path(provider): Path<Provider>,
    Query(fields): Query<Fields>,
    headers: HeaderMap,
) -> Page {
    let attempt = cookie_value(&site, &headers, &attempt_cookie(provider)).unwrap_or_default();
    let (secret, next) = url::form_urlencoded::parse(attempt.as_bytes()).next().unwrap_or_default();
    let identity = provider.finish(&site.config, &secret, &fields.state, &fields.code).await?;
    let operator = operators::admit(&site.store().audit, &identity).await?;
    site.store().follow_operators(crate::audit::Actor::Server).await?;
    let spent =
        AppendHeaders([(SET_COOKIE, cookie(&site, &attempt_cookie(provider), "", Duration::ZERO))]);
    Ok((spent, enter(&site, &operator, &next).await?).into_response())
}
