//! Extractors: a handler that takes one of these cannot forget to authenticate.

use std::marker::PhantomData;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use axum::Form;
use axum::extract::rejection::ExtensionRejection;
use axum::extract::{ConnectInfo, FromRequest, FromRequestParts, Request};
use axum::http::HeaderMap;
use axum::http::header::COOKIE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Site;
use super::page::Failure;
use crate::actions::Action;
use crate::auth::sessions::{self, Proof};
use crate::auth::{Operator, Role};
use crate::domain::{say, token};
use crate::policy::Policy;

/// The least role that a handler asks for.
pub trait Needs: Send {
    const ROLE: Role;

    /// Those that must be fresh, if they apply to the operator.
    fn proofs(_: &Policy) -> &[Proof] {
        &[]
    }
}

pub struct Viewer;
pub struct Approver;
pub struct Admin;
/// Changes their own passkeys.
pub struct PasskeyOwner;
/// Could give a stolen session an account with a passkey of its own.
pub struct PeopleAdmin;

impl Needs for Viewer {
    const ROLE: Role = Role::Viewer;
}

impl Needs for Approver {
    const ROLE: Role = Role::Approver;
}

impl Needs for Admin {
    const ROLE: Role = Role::Admin;
}

impl Needs for PasskeyOwner {
    const ROLE: Role = Role::Viewer;

    fn proofs(_: &Policy) -> &[Proof] {
        &[Proof::Passkey, Proof::NewSignIn]
    }
}

impl Needs for PeopleAdmin {
    const ROLE: Role = Role::Admin;

    fn proofs(policy: &Policy) -> &[Proof] {
        match policy.file.passkey_rule() {
            Some(_) => PasskeyOwner::proofs(policy),
            None => &[Proof::Passkey],
        }
    }
}

pub struct Session<R = Viewer> {
    pub operator: Operator,
    pub secret: String,
    needs: PhantomData<R>,
}

impl<R: Needs> Session<R> {
    /// For what concerns the whole organizer.
    pub fn require_all_events(&self) -> Result<(), Failure> {
        self.operator.scope().map_or(Ok(()), |_| Err(Failure::forbidden(say!(needs_all_events))))
    }

    /// Their role on the action's events, which must be what the handler asks for.
    pub fn role_on(&self, action: &Action) -> Result<Role, Failure> {
        self.role_on_all(&action.events)
    }

    pub fn role_on_event(&self, slug: &str) -> Result<Role, Failure> {
        self.role_on_all(&[slug.to_owned()])
    }

    fn role_on_all(&self, slugs: &[String]) -> Result<Role, Failure> {
        match self.operator.role_on(slugs) {
            Some(role) if role >= R::ROLE => Ok(role),
            Some(_) => Err(Failure::forbidden(say!(pretix_permissions_lacking))),
            None => Err(Failure::forbidden(say!(event_unknown_at_sign_in))),
        }
    }

    pub fn anyone(self) -> Session {
        Session { operator: self.operator, secret: self.secret, needs: PhantomData }
    }

    pub fn csrf_token(&self) -> String {
        sessions::csrf_token(&self.secret)
    }
}

impl<R: Needs> FromRequestParts<Site> for Session<R> {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let (db, fail) = (site.store().db(), |problem| Failure::from(problem).into_response());
        let secret = cookie_value(site, &parts.headers, SESSION_COOKIE);
        let secret = secret.ok_or_else(|| detour("/login", parts))?;
        let operator = sessions::find(db, &secret).await.map_err(fail)?;
        let operator = operator.ok_or_else(|| detour("/login", parts))?;
        if operator.role < R::ROLE {
            let cause = say!(needs_other_role, needed = R::ROLE, own = operator.role);
            return Err(Failure::forbidden(cause).into_response());
        }
        let proofs = R::proofs(&site.services.actions.policy);
        if !proofs.is_empty()
            && site.challenges.are_possible()
            && let Some(missing) = sessions::missing_proof(db, &secret).await.map_err(fail)?
            && proofs.contains(&missing)
        {
            return Err(detour("/passkeys/confirm", parts));
        }
        Ok(Self { operator, secret, needs: PhantomData })
    }
}

/// Leads to `page`, and from there back. A form that was sent too late leads back to its own page.
fn detour(page: &str, request: &Parts) -> Response {
    let is_form = !request.method.is_safe() && request.uri.path() != "/logout";
    let next = match request.uri.path().split('/').collect::<Vec<_>>()[..] {
        _ if request.method.is_safe() => request.uri.path_and_query().map(ToString::to_string),
        ["", "actions", id, "edit"] => Some(format!("/actions/{id}/edit")),
        ["", "actions", id, ..] => Some(format!("/actions/{id}")),
        ["", section @ ("people" | "passkeys"), ..] => Some(format!("/{section}")),
        _ => None,
    };
    let pairs = next.filter(|next| next != "/").map(|next| ("next", next));
    let query = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs.into_iter().chain(is_form.then(|| ("unsent", "1".to_owned()))))
        .finish();
    let target = if query.is_empty() { page.to_owned() } else { format!("{page}?{query}") };
    Redirect::to(&target).into_response()
}

/// A form from a signed-in operator that carries the session's CSRF token.
pub struct Posted<T, R>(pub Session<R>, pub T);

#[derive(Deserialize)]
pub struct NoFields {}

#[derive(Deserialize)]
struct WithToken<T> {
    #[serde(default)]
    csrf: String,
    #[serde(flatten)]
    fields: T,
}

impl<T: DeserializeOwned, R: Needs> FromRequest<Site> for Posted<T, R> {
    type Rejection = Response;

    async fn from_request(request: Request, site: &Site) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let session = Session::from_request_parts(&mut parts, site).await?;
        let form = Form::<WithToken<T>>::from_request(Request::from_parts(parts, body), site).await;
        let Form(form) = form.map_err(|rejection| {
            Failure { status: rejection.status(), message: say!(form_is_incomplete) }
                .into_response()
        })?;
        if !token::same_secret(&form.csrf, &session.csrf_token()) {
            return Err(Failure::forbidden(say!(form_is_outdated)).into_response());
        }
        Ok(Self(session, form.fields))
    }
}

/// As far as trusted proxies tell it.
pub struct ClientAddress(pub IpAddr);

impl FromRequestParts<Site> for ClientAddress {
    type Rejection = ExtensionRejection;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Self::Rejection> {
        let ConnectInfo(peer) = ConnectInfo::<SocketAddr>::from_request_parts(parts, site).await?;
        Ok(Self(site.config.http.client_address(peer.ip(), &parts.headers)))
    }
}

pub const SESSION_COOKIE: &str = "pretix_mcp";

/// A `Set-Cookie` value. A lifetime of zero removes the cookie.
pub fn cookie(site: &Site, name: &str, value: &str, lifetime: Duration) -> String {
    let cookie = Cookie::build((full_name(site, name), value))
        .path("/")
        .http_only(true)
        .secure(site.config.http.is_https())
        // Approval links arrive by chat and mail, and should open signed in.
        .same_site(SameSite::Lax)
        .max_age(lifetime.try_into().unwrap_or_default());
    cookie.to_string()
}

pub fn cookie_value(site: &Site, headers: &HeaderMap, name: &str) -> Option<String> {
    let (name, lines) = (
        full_name(site, name),
        headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok()),
    );
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned())
}

fn full_name(site: &Site, name: &str) -> String {
    format!("{}{name}", if site.config.http.is_https() { "__Host-" } else { "" })
}
