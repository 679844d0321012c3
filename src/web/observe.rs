//! Gives each request an id, a line in the log and a place in the metrics.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Once};
use std::time::Instant;

use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, Method};
use axum::middleware::Next;
use axum::response::Response;
use tracing::Instrument;

use super::{Site, guard};
use crate::domain::{Text, token};
use crate::metrics::METRICS;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub async fn observe(State(site): State<Site>, request: Request, next: Next) -> Response {
    warn_of_unknown_proxy(&site, &request);
    let (started, id, method) = (Instant::now(), request_id(&request), request.method().clone());
    // The route, not the path: a path can hold a secret, such as a set-up link.
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("other", MatchedPath::as_str);
    // At the level of errors, so that they carry the id under any LOG_LEVEL.
    let span = tracing::error_span!("request", request_id = id);
    let mut response = next.run(request).instrument(span.clone()).await;
    guard::finish(&method, &mut response);

    let (status, ms) = (response.status().as_u16(), started.elapsed().as_millis());
    METRICS.count_request(route, status);
    let method =
        if [Method::GET, Method::POST].contains(&method) { method.as_str() } else { "other" };
    match status {
        ..400 => tracing::debug!(parent: &span, method, route, status, ms, "answered"),
        _ => {
            let cause = response.extensions().get().map(Text::to_string);
            tracing::info!(parent: &span, method, route, status, ms, cause, "refused");
        }
    }
    response.headers_mut().extend(HeaderValue::try_from(id).ok().map(|id| (REQUEST_ID, id)));
    response
}

/// The proxy's or the client's, if it is plain.
fn request_id(request: &Request) -> String {
    static PROCESS: LazyLock<String> =
        LazyLock::new(|| token::random_code(8).unwrap_or_default().to_lowercase());
    static COUNT: AtomicU64 = AtomicU64::new(1);
    let is_plain = |id: &&str| {
        (1..=64).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
    };
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(is_plain);
    given.map_or_else(
        || format!("{}-{}", *PROCESS, COUNT.fetch_add(1, Ordering::Relaxed)),
        str::to_owned,
    )
}

fn warn_of_unknown_proxy(site: &Site, request: &Request) {
    static WARNED: Once = Once::new();
    if site.config.http.trusted_proxies.is_empty()
        && request.headers().contains_key("x-forwarded-for")
        && let Some(ConnectInfo(peer)) = request.extensions().get::<ConnectInfo<SocketAddr>>()
    {
        WARNED.call_once(|| {
            tracing::warn!(
                "{} looks like a proxy; unless it is in TRUSTED_PROXIES, all its visitors share \
                 one limit",
                peer.ip()
            );
        });
    }
}
