//! Signing in and out, and setting a password through a one-time link.

use std::time::Duration;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::{RETRY_AFTER, SET_COOKIE};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Form, Json};
use serde::Deserialize;

use super::Site;
use super::page::{Page, render};
use super::session::{ClientAddress, NoFields, Posted, SESSION_COOKIE, Viewer, cookie};
use crate::auth::{MIN_PASSWORD_CHARS, Operator, operators, sessions};
use crate::clock;
use crate::domain::{Code, Text, say};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Credentials {
    username: String,
    password: String,
    passkey: String,
    next: String,
    /// Set if a form came in after its session had ended.
    unsent: String,
}

#[derive(Template)]
#[template(path = "login.html")]
struct LoginPage<'a> {
    site: &'a Site,
    form: &'a Credentials,
    error: Option<Text>,
    has_operators: bool,
}

#[derive(Template)]
#[template(path = "setup.html")]
struct SetupPage<'a> {
    /// The name that the link was made for.
    fixed_name: Option<String>,
    typed_name: &'a str,
    error: Option<Text>,
}

pub async fn show(State(site): State<Site>, Query(form): Query<Credentials>) -> Page {
    let has_operators = !operators::list(site.store().db()).await?.is_empty();
    Ok(render(StatusCode::OK, &LoginPage { site: &site, form: &form, error: None, has_operators }))
}

pub async fn sign_in(
    State(site): State<Site>,
    ClientAddress(address): ClientAddress,
    Form(form): Form<Credentials>,
) -> Page {
    let again = |status, error| {
        render(
            status,
            &LoginPage { site: &site, form: &form, error: Some(error), has_operators: true },
        )
    };

    if let Err(wait) = site.throttle.attempt(&form.username, address, clock::now()) {
        let error = say!(
            too_many_attempts,
            minutes = say!(count_minute, count = wait.as_secs().div_ceil(60))
        );
        return Ok((
            [(RETRY_AFTER, wait.as_secs() + 1)],
            again(StatusCode::TOO_MANY_REQUESTS, error),
        )
            .into_response());
    }
    let Some(operator) =
        operators::sign_in(&site.store().audit, &form.username, &form.password).await?
    else {
        return Ok(again(StatusCode::UNAUTHORIZED, say!(wrong_name_or_password)));
    };
    site.throttle.succeeded(&form.username, address);
    enter(&site, &operator, &form.next).await
}

pub async fn start_passkey(
    State(site): State<Site>,
    ClientAddress(address): ClientAddress,
) -> Page {
    if site.passkey_requests.count(address).is_err() {
        return Ok(StatusCode::TOO_MANY_REQUESTS.into_response());
    }
    Ok(Json(site.challenges.start_sign_in()?).into_response())
}

pub async fn use_passkey(State(site): State<Site>, Form(form): Form<Credentials>) -> Page {
    match site.challenges.sign_in(&site.store().audit, &form.passkey).await {
        Err(problem) if problem.code != Code::Internal => {
            let error = Some(problem.cause);
            let page = LoginPage { site: &site, form: &form, error, has_operators: true };
            Ok(render(StatusCode::UNAUTHORIZED, &page))
        }
        operator => {
            let operator = operator?;
            let secret = sessions::start(site.store().db(), &operator).await?;
            sessions::record_passkey(site.store().db(), &secret).await?;
            Ok(with_session(&site, &operator, &secret, &form.next))
        }
    }
}

pub async fn sign_out(
    State(site): State<Site>,
    Posted(session, _): Posted<NoFields, Viewer>,
) -> Page {
    sessions::end(site.store().db(), &session.secret).await?;
    Ok(([(SET_COOKIE, cookie(&site, SESSION_COOKIE, "", Duration::ZERO))], Redirect::to("/login"))
        .into_response())
}

pub async fn show_setup(State(site): State<Site>, Path(link): Path<String>) -> Page {
    let fixed_name = operators::find_link(site.store().db(), &link).await?.name;
    Ok(render(StatusCode::OK, &SetupPage { fixed_name, typed_name: "", error: None }))
}

pub async fn set_up(
    State(site): State<Site>,
    Path(link): Path<String>,
    Form(form): Form<Credentials>,
) -> Page {
    match operators::use_link(&site.store().audit, &link, &form.username, &form.password).await {
        Err(problem) if matches!(problem.code, Code::InvalidArgument | Code::Conflict) => {
            let fixed_name = operators::find_link(site.store().db(), &link).await?.name;
            let page =
                SetupPage { fixed_name, typed_name: &form.username, error: Some(problem.cause) };
            Ok(render(StatusCode::BAD_REQUEST, &page))
        }
        operator => enter(&site, &operator?, "/").await,
    }
}

pub async fn enter(site: &Site, operator: &Operator, next: &str) -> Page {
    let secret = sessions::start(site.store().db(), operator).await?;
    Ok(with_session(site, operator, &secret, next))
}

fn with_session(site: &Site, operator: &Operator, secret: &str, next: &str) -> Response {
    let cookie = cookie(site, SESSION_COOKIE, secret, sessions::lifetime(operator));
    ([(SET_COOKIE, cookie)], Redirect::to(local_path(next))).into_response()
}

/// The inbox, unless `next` is a page of this site.
pub fn local_path(next: &str) -> &str {
    let is_local = next.starts_with('/')
        && !next.starts_with("//")
        && next.bytes().all(|b| b.is_ascii_graphic() && b != b'\\');
    if is_local { next } else { "/" }
}
