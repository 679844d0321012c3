//! Any OpenID Connect provider. Claims come straight from its userinfo endpoint.

use super::{Endpoints, Identity, failed, http, json};
use crate::auth::Role;
use crate::config::{Config, OidcConfig};
use crate::domain::{Problem, Result, say};

pub(super) async fn discover(oidc: &OidcConfig) -> Result<Endpoints<'_>> {
    let http = http().build().map_err(failed)?;
    let metadata =
        json(http.get(format!("{}/.well-known/openid-configuration", oidc.issuer))).await?;
    let text = |key: &str| {
        metadata[key]
            .as_str()
            .map(str::to_owned)
            .ok_or_else(|| failed(format_args!("it names no {key}")))
    };
    if text("issuer")?.trim_end_matches('/') != oidc.issuer {
        return Err(failed("its issuer is not OIDC_ISSUER"));
    }
    // Some providers refuse a scope that they do not know.
    let has_groups = metadata["scopes_supported"]
        .as_array()
        .is_some_and(|scopes| scopes.contains(&"groups".into()));
    Ok(Endpoints {
        app: &oidc.app,
        authorize: text("authorization_endpoint")?,
        token: text("token_endpoint")?,
        userinfo: text("userinfo_endpoint")?,
        scopes: ["openid", "email", "profile"]
            .into_iter()
            .chain(has_groups.then_some("groups"))
            .collect(),
        http,
    })
}

pub(super) async fn identify(
    config: &Config,
    endpoints: &Endpoints<'_>,
    access_token: &str,
) -> Result<Identity> {
    let claims = endpoints.user(access_token).await?;
    let (oidc, subject) = config
        .sign_in
        .oidc
        .as_ref()
        .zip(claims["sub"].as_str())
        .ok_or_else(|| failed("it names no sub"))?;
    let email = claims["email"].as_str().filter(|_| claims["email_verified"] == true);
    let is_member = |member: &String| match member.strip_prefix("group:") {
        Some(group) => {
            claims["groups"].as_array().is_some_and(|groups| groups.contains(&group.into()))
        }
        None => email.is_some_and(|email| email.eq_ignore_ascii_case(member)),
    };
    let roles = [
        (Role::Admin, &oidc.admins),
        (Role::Approver, &oidc.approvers),
        (Role::Viewer, &oidc.viewers),
    ];
    let (role, _) = roles
        .into_iter()
        .find(|(_, members)| members.iter().any(is_member))
        .ok_or_else(|| Problem::not_allowed(say!(identity_not_allowed)))?;
    Ok(Identity {
        subject: format!("{} {subject}", oidc.issuer),
        name: format!("{} (OIDC)", email.unwrap_or(subject)),
        role,
        events: None,
    })
}
