//! pretix's webhooks. They are unsigned, so each is only a reason to read pretix.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use secrecy::ExposeSecret;
use serde::Deserialize;

use crate::domain::{EventSlug, Id, OrderCode, token};
use crate::mirror::hints::Hint;
use crate::web::Site;

#[derive(Deserialize)]
struct Notification {
    organizer: Option<String>,
    event: Option<EventSlug>,
    action: String,
    code: Option<OrderCode>,
    voucher: Option<Id>,
}

pub async fn hear(
    State(site): State<Site>,
    headers: HeaderMap,
    body: Bytes,
) -> (StatusCode, &'static str) {
    if let Some(wanted) = &site.config.mirror.webhook_password
        && !password(&headers)
            .is_some_and(|given| token::same_secret(&given, wanted.expose_secret()))
    {
        return (
            StatusCode::UNAUTHORIZED,
            "Put PRETIX_WEBHOOK_PASSWORD in the webhook's address.\n",
        );
    }
    let Ok(Notification { organizer, event, action, code, voucher }) =
        serde_json::from_slice(&body)
    else {
        return (StatusCode::BAD_REQUEST, "This is not a notification from pretix.\n");
    };
    let hint = match (code, voucher) {
        (Some(code), _) => Hint::Order(code),
        (_, Some(id)) => Hint::Voucher(id),
        _ if action.contains("checkin") => Hint::News,
        _ => Hint::Catalog,
    };
    // The answer is the same for all events and orders, so it tells a stranger nothing.
    if let Some(event) = event.filter(|_| organizer.as_ref() == Some(&site.config.pretix.organizer))
        && site.services.mirror.hear(&event, hint).await.is_err()
    {
        return (StatusCode::SERVICE_UNAVAILABLE, "The database cannot be written.\n");
    }
    (StatusCode::OK, "ok\n")
}

fn password(headers: &HeaderMap) -> Option<String> {
    let encoded = headers.get(AUTHORIZATION)?.to_str().ok()?.strip_prefix("Basic ")?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    Some(pair.split_once(':')?.1.to_owned())
}
