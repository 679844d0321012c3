//! What all pages share: escaping, and errors.

use std::fmt;

use askama::Template;
use askama::filters::{Escaper, Html};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::domain::{Code, Problem, Text, say, visible};

/// The escaper of every template (see `askama.toml`), so no page can forget it.
#[derive(Clone, Copy)]
pub struct VisibleHtml;

impl Escaper for VisibleHtml {
    fn write_escaped_str<W: fmt::Write>(&self, dest: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(dest, &visible(text))
    }
}

pub fn render(status: StatusCode, page: &impl Template) -> Response {
    match page.render() {
        Ok(html) => (status, axum::response::Html(html)).into_response(),
        Err(error) => {
            tracing::error!("template: {error}");
            StatusCode::INTERNAL_SERVER_ERROR.into_response()
        }
    }
}

pub type Page = Result<Response, Failure>;

#[derive(Template)]
#[template(path = "error.html")]
pub struct Failure {
    pub status: StatusCode,
    pub message: Text,
}

impl Failure {
    pub fn forbidden(message: Text) -> Self {
        Self { status: StatusCode::FORBIDDEN, message }
    }

    fn needs_fresh_rights(&self) -> bool {
        self.message == say!(event_unknown_at_sign_in)
    }

    fn title(&self) -> Text {
        match self.status {
            StatusCode::NOT_FOUND => say!(not_found),
            status if status.is_server_error() => say!(something_went_wrong),
            _ => say!(that_did_not_work),
        }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        let status = match problem.code {
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::InvalidArgument => StatusCode::BAD_REQUEST,
            Code::NotAllowed => StatusCode::FORBIDDEN,
            Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Code::PretixUnavailable => StatusCode::BAD_GATEWAY,
            _ => StatusCode::CONFLICT,
        };
        Self { status, message: problem.cause }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        render(self.status, &self)
    }
}

pub async fn not_found() -> Failure {
    Failure { status: StatusCode::NOT_FOUND, message: say!(no_such_page) }
}

/// The link to the next page of a filtered list.
pub fn older_link(path: &str, filters: &[(&str, &str)], before: i64) -> String {
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs(filters.iter().filter(|(_, value)| !value.is_empty()));
    format!("{path}?{}", query.append_pair("before", &before.to_string()).finish())
}

/// axum's own refusals, such as of a malformed query, are bare text.
pub async fn dress_rejection(response: Response) -> Response {
    let kind = response.headers().get(axum::http::header::CONTENT_TYPE);
    let status = response.status();
    if !status.is_client_error()
        || kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"))
    {
        return response;
    }
    Failure { status, message: say!(request_not_understood) }.into_response()
}
