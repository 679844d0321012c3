//! The page that every nudge links to. The link is the credential, and the page shows nothing personal.

use askama::Template;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Path, Query, Request, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{any, get};
use axum::{Extension, Form, Router};
use serde::Deserialize;
use strum::VariantArray;

use super::page::{Failure, Page, not_found, render};
use super::{MOST_FORM_BYTES, Site, language};
use crate::channels::push::Subscription;
use crate::domain::{Code, Language, Problem, Pseudonym, Text, say};
use crate::nudges::contacts::{Choice, split_link};

/// Outside the same-origin check: a mail provider posts to `stop` from its own servers.
pub fn router(site: Site) -> Router {
    Router::new()
        .route("/p/{link}", get(show).post(choose))
        .route("/p/{link}/stop", get(show).post(stop))
        .route("/p/{link}/push", get(show).post(subscribe))
        .route("/p/{link}/push/off", get(show).post(unsubscribe))
        // A mangled link must not lead a buyer to the operators' pages.
        .route("/p/{link}/", get(show))
        .route("/p/{link}/{*rest}", any(not_found))
        .route("/p/", any(not_found))
        .route("/p", any(not_found))
        .route_layer(DefaultBodyLimit::max(MOST_FORM_BYTES))
        .route_layer(from_fn_with_state(site.clone(), answer_buyer))
        .route_layer(from_fn_with_state(site.clone(), language::follow_reader))
        .with_state(site)
}

/// Answers in the language of the link, if we have it, and puts any refusal in a buyer's words.
async fn answer_buyer(State(site): State<Site>, request: Request, next: Next) -> Response {
    let link = request.uri().path().split('/').nth(2).unwrap_or_default().to_owned();
    let of_order = split_link(&link).0.and_then(Language::of);
    let answer = async {
        let response = next.run(request).await;
        let status = response.status();
        if !status.is_client_error() && !status.is_server_error() {
            return response;
        }
        let page = Trouble {
            sender: sender(&site),
            address: site.services.nudges.settings.mail.as_ref().map(|it| it.from.email.as_ref()),
            good_link: site.services.nudges.person(&link).map(|_| link.as_str()),
            cause: response.extensions().get::<Cause>().map(|Cause(cause)| cause.clone()),
            is_our_fault: status.is_server_error(),
        };
        render(status, &page)
    };
    language::answer_in(of_order.unwrap_or_else(language::of_reader), answer).await
}

#[derive(Template)]
#[template(path = "buyer_error.html")]
struct Trouble<'a> {
    sender: &'a str,
    address: Option<&'a str>,
    good_link: Option<&'a str>,
    cause: Option<Text>,
    is_our_fault: bool,
}

impl Trouble<'_> {
    fn title(&self) -> Text {
        match self.good_link {
            Some(_) => say!(that_did_not_work),
            None => say!(link_does_not_work),
        }
    }
}

/// Why a request was refused, if that is of use to a buyer.
#[derive(Clone)]
struct Cause(Text);

fn sender(site: &Site) -> &str {
    let mail = site.services.nudges.settings.mail.as_ref();
    mail.and_then(|mail| mail.from.name.as_deref()).unwrap_or(&site.config.pretix.organizer)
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
    let page = Preferences {
        visitor,
        sender: sender(site),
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
    match site.services.nudges.subscribe_browser(visitor.person, &browser).await {
        Ok(()) => Ok(visitor.saved()),
        Err(problem) if problem.code == Code::InvalidArgument => {
            Ok((StatusCode::BAD_REQUEST, Extension(Cause(problem.cause))).into_response())
        }
        Err(problem) => Err(problem.into()),
    }
}

async fn unsubscribe(State(site): State<Site>, visitor: Visitor) -> Page {
    site.services.nudges.unsubscribe_browsers(visitor.person, None).await?;
    Ok(visitor.saved())
}
