//! What all pages share: the frame, escaping, and errors.

use std::fmt;

use askama::Template;
use askama::filters::{Escaper, Html};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::Site;
use super::session::Session;
use crate::auth::Role;
use crate::domain::{Code, Problem, visible};

/// The escaper of every template (see `askama.toml`), so no page can forget it.
#[derive(Clone, Copy)]
pub struct VisibleHtml;

impl Escaper for VisibleHtml {
    fn write_escaped_str<W: fmt::Write>(&self, dest: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(dest, &visible(text))
    }
}

/// The navigation around a signed-in page.
pub struct Frame {
    pub section: &'static str,
    pub operator: String,
    pub may_decide: bool,
    pub is_admin: bool,
    pub sees_all_events: bool,
    pub paused_by: Option<String>,
    pub csrf: String,
    pub waiting: i64,
    pub pulse: String,
}

impl Frame {
    /// Build it before reading the page's content, so that no change can slip between the two.
    pub async fn new(
        site: &Site,
        session: &Session,
        section: &'static str,
    ) -> Result<Self, Failure> {
        Ok(Self {
            section,
            operator: session.operator.name.clone(),
            csrf: session.csrf_token(),
            pulse: site.store().pulse().await?,
            waiting: site.store().count_waiting(session.operator.scope().as_deref()).await?,
            paused_by: site.store().paused_by().await?,
            may_decide: session.operator.role >= Role::Approver,
            sees_all_events: session.operator.scope().is_none(),
            is_admin: session.operator.role == Role::Admin,
        })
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
    pub message: String,
}

impl Failure {
    pub fn forbidden(message: &str) -> Self {
        Self { status: StatusCode::FORBIDDEN, message: message.to_owned() }
    }

    fn title(&self) -> &'static str {
        match self.status {
            StatusCode::NOT_FOUND => "Not found",
            status if status.is_server_error() => "Something went wrong",
            _ => "That did not work",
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
        Self { status, message: problem.cause.for_approver().to_owned() }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        render(self.status, &self)
    }
}

pub async fn not_found() -> Failure {
    Failure { status: StatusCode::NOT_FOUND, message: "There is no such page.".to_owned() }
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
    Failure {
        status,
        message: "This address or form is not one that the server understands.".to_owned(),
    }
    .into_response()
}
