//! The OAuth endpoints that programs call. They take no cookie, so any origin may call them.

pub mod consent;
mod token;

use std::num::NonZeroU32;
use std::sync::LazyLock;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use governor::Quota;
use serde_json::{Value, json};
use tower_http::cors::{AllowHeaders, CorsLayer};

use super::session::ClientAddress;
use super::{MOST_FORM_BYTES, Site};
use crate::auth::PerAddress;
use crate::auth::oauth::clients;
use crate::domain::{Code, Problem, ToolList};

const GRANT_TYPES: [&str; 2] = ["authorization_code", "refresh_token"];
const REGISTRATIONS_AN_HOUR: NonZeroU32 = NonZeroU32::MIN.saturating_add(29);

static REGISTRATIONS: LazyLock<PerAddress> =
    LazyLock::new(|| PerAddress::new(Quota::per_hour(REGISTRATIONS_AN_HOUR)));
static BAD_TOKENS: LazyLock<PerAddress> = LazyLock::new(PerAddress::of_bad_tokens);

pub(super) fn router(site: Site) -> Router {
    const METADATA: &str = "/.well-known/oauth-protected-resource";
    let describe = |list| get(move |site| resource_metadata(site, list));
    let endpoints = ToolList::EACH.into_iter().fold(Router::new(), |routes, list| {
        routes.route(&format!("{METADATA}{}", list.path()), describe(list))
    });
    endpoints
        .route(METADATA, describe(ToolList::Standard))
        .route("/.well-known/oauth-authorization-server", get(server_metadata))
        .route("/oauth/register", post(register))
        .route("/oauth/token", post(token::exchange))
        .route("/oauth/revoke", post(token::revoke))
        .route_layer(DefaultBodyLimit::max(MOST_FORM_BYTES))
        .route_layer(CorsLayer::permissive().allow_headers(AllowHeaders::mirror_request()))
        .with_state(site)
}

async fn resource_metadata(State(site): State<Site>, list: ToolList) -> Json<Value> {
    Json(json!({
        "resource": site.config.http.public_url.clone() + list.path(),
        "resource_name": "pretix-mcp",
        "authorization_servers": [site.config.http.public_url],
        "bearer_methods_supported": ["header"],
    }))
}

async fn server_metadata(State(site): State<Site>) -> Json<Value> {
    let issuer = &site.config.http.public_url;
    Json(json!({
        "issuer": issuer,
        "authorization_endpoint": format!("{issuer}/oauth/authorize"),
        "token_endpoint": format!("{issuer}/oauth/token"),
        "registration_endpoint": format!("{issuer}/oauth/register"),
        "revocation_endpoint": format!("{issuer}/oauth/revoke"),
        "response_types_supported": ["code"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "client_id_metadata_document_supported": true,
        "authorization_response_iss_parameter_supported": true,
    }))
}

async fn register(
    State(site): State<Site>,
    ClientAddress(address): ClientAddress,
    body: Bytes,
) -> Result<Response, OauthError> {
    REGISTRATIONS.count(address).map_err(|wait| OauthError::too_many("registrations", wait))?;
    let client = serde_json::from_slice(&body)
        .map_err(|_| OauthError::new("invalid_client_metadata", "Send JSON with redirect_uris."))?;
    let (id, client) = clients::register(site.store().db(), client).await.map_err(|problem| {
        match problem.code {
            Code::InvalidArgument => OauthError::new("invalid_redirect_uri", problem),
            _ => problem.into(),
        }
    })?;
    let registered = json!({
        "client_id": id,
        "client_name": client.name.unwrap_or_default(),
        "redirect_uris": client.redirect_uris,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    });
    Ok((StatusCode::CREATED, Json(registered)).into_response())
}

struct OauthError {
    status: StatusCode,
    error: &'static str,
    description: String,
    wait: Option<Duration>,
}

impl OauthError {
    fn new(error: &'static str, description: impl ToString) -> Self {
        Self {
            status: StatusCode::BAD_REQUEST,
            error,
            description: description.to_string(),
            wait: None,
        }
    }

    fn too_many(what: &str, wait: Duration) -> Self {
        let problem =
            Problem::new(Code::LimitReached, format!("Too many {what} from this address."));
        Self { wait: Some(wait), ..problem.into() }
    }
}

impl From<Problem> for OauthError {
    fn from(problem: Problem) -> Self {
        let status = if problem.code == Code::LimitReached {
            StatusCode::TOO_MANY_REQUESTS
        } else {
            StatusCode::SERVICE_UNAVAILABLE
        };
        Self { status, ..Self::new("temporarily_unavailable", problem) }
    }
}

impl IntoResponse for OauthError {
    fn into_response(self) -> Response {
        let wait = self.wait.map(|wait| [(RETRY_AFTER, wait.as_secs() + 1)]);
        (
            self.status,
            wait,
            Json(json!({"error": self.error, "error_description": self.description})),
        )
            .into_response()
    }
}
