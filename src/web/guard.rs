//! Checks and headers that hold for every request.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::header;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use ipnet::IpNet;

use super::Site;
use super::page::Failure;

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
    Failure::forbidden("This form was sent from another site.").into_response()
}

/// A request that is turned away may leave its body unread, after which the connection is
/// dropped. Unless told so, the client or proxy would lose its next request on it.
pub async fn announce_close(request: Request, next: Next) -> Response {
    let has_body = !request.method().is_safe();
    let mut response = next.run(request).await;
    if has_body && !response.status().is_success() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

pub async fn security_headers(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CSP),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The nearest address that is not a trusted proxy. Anything further could be made up.
pub fn client_address(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().filter_map(|line| line.to_str().ok());
    let mut hops = lines.flat_map(|line| line.split(',')).rev();
    let mut address = peer.to_canonical();
    while proxies.iter().any(|proxy| proxy.contains(&address))
        && let Some(Ok(earlier)) = hops.next().map(|hop| hop.trim().parse::<IpAddr>())
    {
        address = earlier.to_canonical();
    }
    address
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        let forwarded = HeaderValue::from_static("192.0.2.66, 192.0.2.7");
        let headers =
            HeaderMap::from_iter([(header::HeaderName::from_static("x-forwarded-for"), forwarded)]);
        let peer = IpAddr::from([127, 0, 0, 1]);
        assert_eq!(client_address(peer, &headers, &[]), peer);
        assert_eq!(client_address(peer, &headers, &[peer.into()]), IpAddr::from([192, 0, 2, 7]));
    }
}
