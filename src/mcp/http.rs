//! The MCP endpoints: Origin, bearer token and rate limit, in front of rmcp's stateless transport.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{ACCEPT, ORIGIN, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Extension, Json, Router};
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use tracing::Span;

use super::handler::{Caller, Handler};
use super::limits;
use crate::auth::{PerAddress, Tokens, bearer};
use crate::config::Config;
use crate::domain::{Text, ToolList};
use crate::toolkit::Services;

const BAD_TOKEN: &str = "This token is unknown, expired or revoked.";

struct Endpoint {
    config: Arc<Config>,
    tokens: Tokens,
    limiter: Option<DefaultKeyedRateLimiter<String>>,
    bad_tokens: PerAddress,
    transport: StreamableHttpService<Handler, NeverSessionManager>,
}

pub fn router(config: &Arc<Config>, services: &Arc<Services>) -> Router {
    let handler = Handler::new(services, None);
    let options = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(limits::MOST_BYTES)
        // The Host is checked once for the whole site.
        .disable_allowed_hosts();
    let endpoint = Endpoint {
        config: Arc::clone(config),
        tokens: Tokens::new(services.actions.store.db(), config),
        limiter: NonZeroU32::new(config.general.calls_per_minute)
            .map(|calls| RateLimiter::keyed(Quota::per_minute(calls))),
        bad_tokens: PerAddress::of_bad_tokens(),
        transport: StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), options),
    };
    let origins = Arc::clone(config);
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |origin, _| is_accepted(&origins, origin)))
        .allow_methods([Method::POST, Method::GET, Method::DELETE])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([WWW_AUTHENTICATE, RETRY_AFTER]);
    let routes = ToolList::EACH.into_iter().fold(Router::new(), |routes, list| {
        let serve = any(serve).layer(Extension(list));
        routes.route(list.path(), serve.clone()).route(&format!("{}/", list.path()), serve)
    });
    routes.route_layer(cors).with_state(Arc::new(endpoint))
}

async fn serve(
    State(endpoint): State<Arc<Endpoint>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Extension(list): Extension<ToolList>,
    mut request: Request,
) -> Response {
    let Endpoint { config, tokens, limiter, bad_tokens, transport } = &*endpoint;
    if !request.headers().get_all(ORIGIN).iter().all(|origin| is_accepted(config, origin)) {
        return refusal(StatusCode::FORBIDDEN, "This Origin is not in MCP_ALLOWED_ORIGINS.");
    }
    let Some(bearer) = bearer(request.headers()) else {
        return unauthorised(
            config,
            list,
            "",
            "Send an agent's token as `Authorization: Bearer …`.",
        );
    };
    let agent = match tokens.authenticate(bearer).await {
        Ok(Some(agent)) => agent,
        // Good tokens are never held up: one address can be a whole company's.
        Ok(None) => {
            return match bad_tokens.count(config.http.client_address(peer.ip(), request.headers()))
            {
                Ok(()) => unauthorised(config, list, ", error=\"invalid_token\"", BAD_TOKEN),
                Err(wait) => too_many("bad tokens from this address", wait),
            };
        }
        Err(_) => return refusal(StatusCode::SERVICE_UNAVAILABLE, "The database cannot be read."),
    };
    if let Some(limiter) = limiter
        && let Err(until) = limiter.check_key(&agent.id)
    {
        return too_many(
            "calls (RATE_LIMIT_PER_MINUTE)",
            until.wait_time_from(limiter.clock().now()),
        );
    }
    request.extensions_mut().insert(Caller { agent, list, span: Span::current() });
    // rmcp insists on both types; real clients name one, or none. The answer is always JSON.
    request
        .headers_mut()
        .insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    let (request, size) = match limits::admit(request).await {
        Ok(admitted) => admitted,
        Err((status, cause)) => return refusal(status, &cause),
    };
    limits::without_echo(size, transport.handle(request).await.into_response()).await
}

fn is_accepted(config: &Config, origin: &HeaderValue) -> bool {
    origin.to_str().is_ok_and(|origin| config.http.accepts_origin(origin))
}

fn too_many(what: &str, wait: Duration) -> Response {
    let refusal = refusal(StatusCode::TOO_MANY_REQUESTS, &format!("Too many {what}."));
    ([(RETRY_AFTER, wait.as_secs() + 1)], refusal).into_response()
}

fn unauthorised(config: &Config, list: ToolList, error: &str, message: &str) -> Response {
    let metadata =
        format!("{}/.well-known/oauth-protected-resource{}", config.http.public_url, list.path());
    let challenge = format!("Bearer resource_metadata=\"{metadata}\"{error}");
    ([(WWW_AUTHENTICATE, challenge)], refusal(StatusCode::UNAUTHORIZED, message)).into_response()
}

/// The message also goes into the request's log line.
fn refusal(status: StatusCode, message: &str) -> Response {
    let error =
        json!({"jsonrpc": "2.0", "id": null, "error": {"code": -32000, "message": message}});
    (status, Extension(Text::from(message)), Json(error)).into_response()
}
