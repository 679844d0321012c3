//! Any OpenID Connect provider. The ID token says who it is, and the userinfo endpoint the rest.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreGenderClaim, CoreJsonWebKeySet, CoreProviderMetadata,
};
use openidconnect::{
    AdditionalClaims, AuthorizationCode, EndpointMaybeSet, EndpointNotSet, EndpointSet,
    OAuth2TokenResponse, Scope, TokenResponse, UserInfoClaims,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::Identity;
use super::attempt::{Attempt, credentials};
use super::http::{self, failed};
use crate::auth::Role;
use crate::config::OidcConfig;
use crate::domain::{Problem, Result, say};

/// A client whose endpoints come from the provider's metadata.
type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

#[derive(Debug, Serialize, Deserialize)]
struct Groups {
    #[serde(default)]
    groups: Value,
}

impl AdditionalClaims for Groups {}

pub(super) async fn begin(oidc: &OidcConfig, attempt: &Attempt<'_>) -> Result<Url> {
    let metadata = discover(oidc, &http::client(None)?).await?;
    // Some providers refuse a scope that they do not know.
    let groups = metadata
        .scopes_supported()
        .into_iter()
        .flatten()
        .find(|scope| scope.as_str() == "groups")
        .cloned();
    let (state, nonce) = (attempt.state(), attempt.nonce());
    let (url, ..) = client(oidc, metadata, attempt)
        .authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce)
        .add_scopes(["email", "profile"].map(|scope| Scope::new(scope.to_owned())))
        .add_scopes(groups)
        .set_pkce_challenge(attempt.challenge())
        .url();
    Ok(url)
}

pub(super) async fn identify(
    oidc: &OidcConfig,
    attempt: &Attempt<'_>,
    code: AuthorizationCode,
) -> Result<Identity> {
    let http = http::client(None)?;
    let metadata = discover(oidc, &http).await?;
    let send = move |request| http::send(http.clone(), request);
    let keys = CoreJsonWebKeySet::fetch_async(metadata.jwks_uri(), &send).await.map_err(failed)?;
    let client = client(oidc, metadata.set_jwks(keys), attempt);
    let exchange =
        client.exchange_code(code).map_err(failed)?.set_pkce_verifier(attempt.verifier());
    let tokens = exchange.request_async(&send).await.map_err(failed)?;
    let id_token = tokens.id_token().ok_or_else(|| failed("it sent no ID token"))?;
    // Some providers name a whole project as a further audience.
    let verifier = client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
    let subject = id_token.claims(&verifier, &attempt.nonce()).map_err(failed)?.subject().clone();
    let signed = signed_groups(&id_token.to_string()).unwrap_or_default();
    let request = client.user_info(tokens.access_token().clone(), Some(subject)).map_err(failed)?;
    identity(oidc, &request.request_async(&send).await.map_err(failed)?, &signed)
}

/// The groups in an ID token that has been verified. Microsoft Entra ID names them only there.
fn signed_groups(id_token: &str) -> Option<Value> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(id_token.split('.').nth(1)?).ok()?;
    Some(serde_json::from_slice::<Groups>(&claims).ok()?.groups)
}

/// The library's own discovery would refuse an `OIDC_ISSUER` that differs by a final slash.
async fn discover(oidc: &OidcConfig, http: &reqwest::Client) -> Result<CoreProviderMetadata> {
    let address = format!("{}/.well-known/openid-configuration", oidc.issuer);
    let metadata: CoreProviderMetadata = http::json(http.get(address)).await?;
    if metadata.issuer().trim_end_matches('/') != oidc.issuer {
        return Err(failed("its issuer is not OIDC_ISSUER"));
    }
    Ok(metadata)
}

fn client(oidc: &OidcConfig, metadata: CoreProviderMetadata, attempt: &Attempt) -> Client {
    let (id, secret) = credentials(&oidc.app);
    CoreClient::from_provider_metadata(metadata, id, Some(secret))
        .set_redirect_uri(attempt.callback.clone())
}

fn identity(
    oidc: &OidcConfig,
    claims: &UserInfoClaims<Groups, CoreGenderClaim>,
    signed_groups: &Value,
) -> Result<Identity> {
    let subject = claims.subject().as_str();
    let email = claims
        .email()
        .filter(|_| claims.email_verified() == Some(true))
        .map(|email| email.as_str());
    let groups = [&claims.additional_claims().groups, signed_groups].map(Value::as_array);
    let is_member = |member: &String| match member.split_once(':') {
        Some(("group", group)) => groups.iter().flatten().any(|all| all.contains(&group.into())),
        Some(("subject", wanted)) => wanted == subject,
        _ => email.is_some_and(|email| email.eq_ignore_ascii_case(member)),
    };
    let roles = [
        (Role::Admin, &oidc.admins),
        (Role::Approver, &oidc.approvers),
        (Role::Viewer, &oidc.viewers),
    ];
    let (role, _) =
        roles.into_iter().find(|(_, members)| members.iter().any(is_member)).ok_or_else(|| {
            Problem::not_allowed(say!(identity_not_allowed) + " " + say!(your_subject, subject))
        })?;
    Ok(Identity {
        subject: format!("{} {subject}", oidc.issuer),
        name: format!("{} (OIDC)", email.unwrap_or(subject)),
        role,
        events: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_are_found_in_an_id_token() {
        let token = |claims: &str| format!("head.{}.mark", BASE64_URL_SAFE_NO_PAD.encode(claims));
        let groups = signed_groups(&token(r#"{"sub": "x7Qa", "groups": ["5f1c"]}"#));
        assert_eq!(groups, Some(vec!["5f1c"].into()));
        assert_eq!(signed_groups(&token(r#"{"sub": "x7Qa"}"#)), Some(Value::Null));
    }
}
