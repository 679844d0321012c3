//! Probes for orchestrators. They tell nothing about the shop.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::Site;

const KEPT_FOR: Duration = Duration::from_secs(2);

/// Anyone may ask, and that must not multiply into requests to pretix.
static PRETIX_ANSWERED: Mutex<Option<(Instant, bool)>> = Mutex::const_new(None);

pub async fn live() -> &'static str {
    "ok\n"
}

pub async fn ready(State(site): State<Site>) -> (StatusCode, &'static str) {
    if site.store().pulse().await.is_err() {
        return (StatusCode::SERVICE_UNAVAILABLE, "the database cannot be read\n");
    }
    let mut last = PRETIX_ANSWERED.lock().await;
    if last.is_none_or(|(at, _)| at.elapsed() > KEPT_FOR) {
        let version = timeout(Duration::from_secs(3), site.services.actions.reader.version()).await;
        *last = Some((Instant::now(), matches!(version, Ok(Ok(_)))));
    }
    match *last {
        Some((_, true)) => (StatusCode::OK, "ready\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "pretix cannot be read\n"),
    }
}
