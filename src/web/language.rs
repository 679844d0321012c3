//! Each page is in the language that its reader has chosen, or else that the browser asks for.

use std::fmt;

use askama::{FastWritable, Values};
use axum::extract::{Request, State};
use axum::http::header::{ACCEPT_LANGUAGE, SET_COOKIE};
use axum::middleware::Next;
use axum::response::{AppendHeaders, IntoResponse, Response};

use super::Site;
use super::session::{cookie, cookie_value};
use crate::clock::DAY;
use crate::domain::{Language, Text, say};

const COOKIE: &str = "pretix_mcp_language";

tokio::task_local! {
    /// Error pages are made where the request is no longer at hand.
    static READER: Language;
}

pub async fn follow_reader(State(site): State<Site>, request: Request, next: Next) -> Response {
    let mut query = url::form_urlencoded::parse(request.uri().query().unwrap_or("").as_bytes());
    let chosen = query.find(|(name, _)| name == "language").and_then(|(_, tag)| Language::of(&tag));
    let remembered = cookie_value(&site, request.headers(), COOKIE);
    let wanted = request.headers().get(ACCEPT_LANGUAGE).and_then(|wanted| wanted.to_str().ok());
    let wanted = accept_language::parse(wanted.unwrap_or_default());
    let language = chosen.or(remembered.iter().chain(&wanted).find_map(|tag| Language::of(tag)));
    let page = READER.scope(language.unwrap_or_default(), next.run(request)).await;
    let keep =
        |chosen: Language| (SET_COOKIE, cookie(&site, COOKIE, &chosen.to_string(), 365 * DAY));
    (AppendHeaders(chosen.map(keep)), page).into_response()
}

/// For a page whose reader we know better than the browser does.
pub async fn answer_in(language: Language, answer: impl Future<Output = Response>) -> Response {
    READER.scope(language, answer).await
}

/// The languages to switch to, each with its own name for itself.
pub fn others() -> Vec<(Language, String)> {
    let others = Language::all().filter(|language| *language != of_reader());
    others.map(|language| (language, say!(this_language).for_person(language))).collect()
}

pub fn of_reader() -> Language {
    READER.try_with(|language| *language).unwrap_or_default()
}

/// Templates prefer this to `Display`, so `{{ text }}` is unmasked and in the reader's language.
impl FastWritable for Text {
    fn write_into(&self, page: &mut dyn fmt::Write, _: &dyn Values) -> askama::Result<()> {
        Ok(page.write_str(&self.for_person(of_reader()))?)
    }
}
