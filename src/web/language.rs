//! Each page is in the language that the browser asks for.

use std::fmt;

use askama::{FastWritable, Values};
use axum::extract::Request;
use axum::http::header::ACCEPT_LANGUAGE;
use axum::middleware::Next;
use axum::response::Response;

use crate::domain::{Language, Text};

tokio::task_local! {
    /// Error pages are made where the request is no longer at hand.
    static READER: Language;
}

pub async fn follow_browser(request: Request, next: Next) -> Response {
    let wanted = request.headers().get(ACCEPT_LANGUAGE).and_then(|wanted| wanted.to_str().ok());
    let wanted = accept_language::parse(wanted.unwrap_or_default());
    let language = wanted.iter().find_map(|tag| Language::of(tag)).unwrap_or_default();
    READER.scope(language, next.run(request)).await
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
