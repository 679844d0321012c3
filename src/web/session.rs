//! Extractors: a handler that takes one of these cannot forget to authenticate.

use std::marker::PhantomData;

use axum::Form;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header::COOKIE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Site;
use super::page::Failure;
use crate::auth::{Operator, Role, sessions};
use crate::domain::token;

/// The least role that a handler asks for.
pub trait Needs: Send {
    const ROLE: Role;
}

pub struct Viewer;
pub struct Approver;
pub struct Admin;

impl Needs for Viewer {
    const ROLE: Role = Role::Viewer;
}

impl Needs for Approver {
    const ROLE: Role = Role::Approver;
}

impl Needs for Admin {
    const ROLE: Role = Role::Admin;
}

pub struct Session<R = Viewer> {
    pub operator: Operator,
    pub secret: String,
    needs: PhantomData<R>,
}

impl<R> Session<R> {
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
        if let Some(secret) = cookie_value(parts, cookie_name(site)) {
            let operator = sessions::find(site.store().db(), &secret).await;
            if let Some(operator) =
                operator.map_err(|problem| Failure::from(problem).into_response())?
            {
                if operator.role < R::ROLE {
                    return Err(Failure::forbidden(&format!(
                        "This needs the role {}; yours is {}.",
                        R::ROLE,
                        operator.role
                    ))
                    .into_response());
                }
                return Ok(Self { operator, secret, needs: PhantomData });
            }
        }
        // A form that was sent too late leads back to its action's page.
        let wanted =
            parts.uri.path_and_query().map(|wanted| wanted.as_str().trim_end_matches("/undo"));
        let login = match wanted.filter(|wanted| {
            *wanted != "/" && (parts.method.is_safe() || wanted.starts_with("/actions/"))
        }) {
            Some(wanted) => format!(
                "/login?next={}",
                String::from_iter(url::form_urlencoded::byte_serialize(wanted.as_bytes()))
            ),
            None => "/login".to_owned(),
        };
        Err(Redirect::to(&login).into_response())
    }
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
            Failure {
                status: rejection.status(),
                message: "The form is incomplete or too large.".to_owned(),
            }
            .into_response()
        })?;
        if !token::same_secret(&form.csrf, &session.csrf_token()) {
            return Err(Failure::forbidden(
                "This form is out of date. Go back, reload and try again.",
            )
            .into_response());
        }
        Ok(Self(session, form.fields))
    }
}

/// The `Set-Cookie` value that starts a session, or with `None` ends it.
pub fn set_cookie(site: &Site, secret: Option<&str>) -> String {
    let lifetime = secret.and_then(|_| sessions::LIFETIME.try_into().ok()).unwrap_or_default();
    let cookie = Cookie::build((cookie_name(site), secret.unwrap_or_default()))
        .path("/")
        .http_only(true)
        .secure(site.config.http.is_https())
        // Approval links arrive by chat and mail, and should open signed in.
        .same_site(SameSite::Lax)
        .max_age(lifetime);
    cookie.to_string()
}

fn cookie_name(site: &Site) -> &'static str {
    if site.config.http.is_https() { "__Host-pretix_mcp" } else { "pretix_mcp" }
}

fn cookie_value(parts: &Parts, name: &str) -> Option<String> {
    let lines = parts.headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned())
}
