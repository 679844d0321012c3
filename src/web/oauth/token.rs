//! Exchanging and revoking tokens.

use axum::extract::State;
use axum::extract::rejection::FormRejection;
use axum::{Form, Json};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{BAD_TOKENS, OauthError};
use crate::audit::Actor;
use crate::auth::oauth::grants::{self, ACCESS_LIFETIME, Exchange, Proof};
use crate::auth::oauth::is_own_resource;
use crate::web::Site;
use crate::web::session::ClientAddress;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Fields {
    client_id: String,
    grant_type: String,
    code: String,
    code_verifier: String,
    redirect_uri: Option<String>,
    refresh_token: String,
    resource: Option<String>,
    token: String,
}

type Sent = Result<Form<Fields>, FormRejection>;

fn read(sent: Sent) -> Result<Fields, OauthError> {
    let fields = sent.ok().map(|Form(fields)| fields).filter(|fields| !fields.client_id.is_empty());
    fields.ok_or_else(|| {
        OauthError::new("invalid_request", "Send a URL-encoded form with client_id.")
    })
}

pub(super) async fn exchange(
    State(site): State<Site>,
    ClientAddress(address): ClientAddress,
    sent: Sent,
) -> Result<Json<Value>, OauthError> {
    let (form, endpoint) = (read(sent)?, site.config.http.mcp_url());
    if form
        .resource
        .as_ref()
        .is_some_and(|resource| !is_own_resource(resource, &site.config.http.public_url))
    {
        return Err(OauthError::new(
            "invalid_target",
            format!("Tokens are issued for {endpoint} only."),
        ));
    }
    let proof = match form.grant_type.as_str() {
        "authorization_code" => Proof::Code {
            code: &form.code,
            verifier: &form.code_verifier,
            redirect_uri: form.redirect_uri.as_deref(),
        },
        "refresh_token" => Proof::Refresh(&form.refresh_token),
        _ => {
            return Err(OauthError::new(
                "unsupported_grant_type",
                "Use authorization_code or refresh_token.",
            ));
        }
    };
    match grants::exchange(&site.store().audit, &form.client_id, &endpoint, proof).await? {
        Exchange::Tokens { access, refresh } => Ok(Json(json!({
            "access_token": access,
            "token_type": "Bearer",
            "expires_in": ACCESS_LIFETIME.as_secs(),
            "refresh_token": refresh,
        }))),
        Exchange::Refused => {
            BAD_TOKENS.count(address).map_err(|wait| OauthError::too_many("bad tokens", wait))?;
            Err(OauthError::new(
                "invalid_grant",
                "It is unknown, expired or revoked, or does not fit this request.",
            ))
        }
        Exchange::Replayed { agent } => {
            site.store().revoke_agent(&agent, Actor::Server).await?;
            Err(OauthError::new(
                "invalid_grant",
                "It was used before, so the connection has been revoked.",
            ))
        }
    }
}

/// Any token ends its whole grant. An unknown one is no error.
pub(super) async fn revoke(State(site): State<Site>, sent: Sent) -> Result<(), OauthError> {
    let form = read(sent)?;
    if let Some(agent) = grants::holder(&site.store().audit, &form.client_id, &form.token).await? {
        site.store().revoke_agent(&agent, Actor::Agent(&agent)).await?;
    }
    Ok(())
}
