//! Checks and headers that hold for every request.

use axum::extract::{Request, State};
use axum::http::header;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Site;
use super::page::Failure;
use crate::domain::say;

const CSP: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

/// Stops DNS rebinding.
pub async fn known_host(State(site): State<Site>, request: Request, next: Next) -> Response {
    let host = text(request.headers(), "host").and_then(|host| host.parse::<Authority>().ok());
    if host.is_some_and(|host| {
        !host.as_str().contains('@') && site.config.http.accepts_host(host.host())
    }) {
        return next.run(request).await;
    }
    let cause = "This Host is not that of PUBLIC_URL, and not in MCP_ALLOWED_HOSTS.\n";
    (StatusCode::FORBIDDEN, cause).into_response()
}

/// Also protects the forms that have no session yet, and so no CSRF token.
pub async fn same_origin(State(site): State<Site>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_own = match (text(headers, "sec-fetch-site"), text(headers, "origin")) {
        (Some(relation), _) => matches!(relation, "same-origin" | "none"),
        (None, Some(origin)) => {
            let authority = origin.split_once("://").map(|(_, authority)| authority);
            origin == site.config.http.public_url || authority == text(headers, "host")
        }
        (None, None) => true,
    };
    if is_own || request.method().is_safe() {
        return next.run(request).await;
    }
    Failure::forbidden(say!(form_from_other_site)).into_response()
}

/// The headers of every answer.
pub fn finish(method: &Method, response: &mut Response) {
    // A request that is turned away may leave its body unread, after which the connection is
    // dropped. Unless told so, the client or proxy would lose its next request on it.
    if !method.is_safe() && !response.status().is_success() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CSP),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
