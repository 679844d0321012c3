//! The page that every nudge links to. The link is the credential, and the page shows nothing personal.

use askama::Template;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Path, Query, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use serde::Deserialize;
use strum::VariantArray;

use super::page::{Failure, Page, render};
use super::{MOST_FORM_BYTES, Site};
use crate::channels::push::Subscription;
use crate::domain::{Problem, Pseudonym, Text, say};
use crate::nudges::contacts::Choice;

/// Outside the same-origin check: a mail provider posts to `stop` from its own servers.
pub fn router(site: Site) -> Router {
    Router::new()
        .route("/p/{link}", get(show).post(choose))
        .route("/p/{link}/stop", get(show).post(stop))
        .route("/p/{link}/push", post(subscribe))
        .route("/p/{link}/push/off", post(unsubscribe))
        .layer(DefaultBodyLimit::max(MOST_FORM_BYTES))
        .layer(axum::middleware::from_fn_with_state(site.clone(), super::language::follow_reader))
        .with_state(site)
}

struct Visitor {
    person: Pseudonym,
    link: String,
}

impl FromRequestParts<Site> for Visitor {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        let broken = || Problem::not_found(say!(link_is_incomplete));
        let Path(link) =
            Path::<String>::from_request_parts(parts, site).await.map_err(|_| broken())?;
        Ok(Self { person: site.services.nudges.person(&link).ok_or_else(broken)?, link })
    }
}

impl Visitor {
    fn saved(&self) -> Response {
        Redirect::to(&format!("/p/{}?saved", self.link)).into_response()
    }
}

#[derive(Template)]
#[template(path = "preferences.html")]
struct Preferences<'a> {
    visitor: &'a Visitor,
    sender: &'a str,
    choice: Option<Choice>,
    is_saved: bool,
    /// `None` if push is not offered.
    push_key: Option<String>,
    browsers: usize,
}

impl Preferences<'_> {
    fn label(choice: &Choice) -> Text {
        match choice {
            Choice::Everything => say!(choice_everything),
            Choice::ServiceOnly => say!(choice_service_only),
            Choice::OptedOut => say!(choice_nothing),
        }
    }
}

#[derive(Deserialize)]
struct AfterSaving {
    saved: Option<String>,
}

async fn show(
    State(site): State<Site>,
    visitor: Visitor,
    Query(after): Query<AfterSaving>,
) -> Page {
    page(&site, &visitor, after.saved.is_some()).await
}

async fn page(site: &Site, visitor: &Visitor, is_saved: bool) -> Page {
    let nudges = &site.services.nudges;
    let named = nudges.settings.mail.as_ref().and_then(|mail| mail.from.name.as_deref());
    let page = Preferences {
        visitor,
        sender: named.unwrap_or(&site.config.pretix.organizer),
        choice: nudges.choice(visitor.person).await?,
        is_saved,
        push_key: nudges.pusher.as_ref().map(|pusher| pusher.public_key()),
        browsers: nudges.browsers(visitor.person).await?.len(),
    };
    Ok(render(StatusCode::OK, &page))
}

#[derive(Deserialize)]
struct Chosen {
    choice: Choice,
}

async fn choose(State(site): State<Site>, visitor: Visitor, Form(form): Form<Chosen>) -> Page {
    site.services.nudges.choose(visitor.person, form.choice).await?;
    Ok(visitor.saved())
}

/// One-click unsubscribe (RFC 8058): any body, and no redirect.
async fn stop(State(site): State<Site>, visitor: Visitor, _: axum::body::Bytes) -> Page {
    site.services.nudges.choose(visitor.person, Choice::OptedOut).await?;
    page(&site, &visitor, true).await
}

async fn subscribe(
    State(site): State<Site>,
    visitor: Visitor,
    Form(browser): Form<Subscription>,
) -> Page {
    site.services.nudges.subscribe_browser(visitor.person, &browser).await?;
    Ok(visitor.saved())
}

async fn unsubscribe(State(site): State<Site>, visitor: Visitor) -> Page {
    site.services.nudges.unsubscribe_browsers(visitor.person, None).await?;
    Ok(visitor.saved())
}
