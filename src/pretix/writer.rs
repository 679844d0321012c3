//! Writing to pretix, and saying honestly what became of a request.

use std::time::Duration;

use reqwest::RequestBuilder;
use reqwest::header::CONTENT_TYPE;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Path;
use super::complaint::complaint;
use super::http::{Http, Reply, exchange, root_cause};
use super::reader::{BAD_TOKEN, NO_PERMISSION};
use crate::config::PretixConfig;
use crate::domain::{Code, Problem, Text};

const TIMEOUT: Duration = Duration::from_secs(120);
const KEY_HEADER: &str = "X-Idempotency-Key";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Method {
    Post,
    Patch,
    Delete,
}

/// Has no `Debug`: the body can hold personal data.
#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub method: Method,
    pub path: Path,
    pub body: Value,
}

pub enum Answer {
    Accepted(Value),
    Refused(Problem),
    /// pretix is still at work on a request with this key.
    Busy,
    /// It was not acted on, and may be sent again.
    NotTaken {
        cause: String,
        retry_after: Option<Duration>,
    },
    /// Nothing says whether it was acted on. Without any reply, it may even arrive later.
    Doubtful {
        cause: String,
        may_still_arrive: bool,
    },
}

/// What pretix has on record for an idempotency key.
pub enum Record {
    Nothing,
    /// No request can take effect under it any more.
    Void,
    Answer(Answer),
}

pub struct Writer(Http);

impl Writer {
    pub fn new(config: &PretixConfig) -> anyhow::Result<Self> {
        Ok(Self(Http::new(config)?))
    }

    pub async fn send(&self, request: &Request, key: &str) -> Answer {
        let method = match request.method {
            Method::Post => reqwest::Method::POST,
            Method::Patch => reqwest::Method::PATCH,
            Method::Delete => reqwest::Method::DELETE,
        };
        let mut builder = self.0.request(method, &request.path);
        if !request.body.is_null() {
            let body = request.body.to_string();
            builder = builder.header(CONTENT_TYPE, "application/json").body(body);
        }
        submit(builder, key).await
    }

    /// Executes nothing.
    pub async fn recall(&self, key: &str) -> Record {
        let query = format!("idempotency_query?key={key}");
        match exchange(self.0.global_request(reqwest::Method::GET, &query), TIMEOUT).await {
            Ok(reply) if is_unknown_key(&reply) => Record::Nothing,
            Ok(reply) if is_void(&reply) => Record::Void,
            // The query needs no permission, so any other error is the stored answer.
            Ok(reply) => Record::Answer(interpret(reply)),
            Err(error) => {
                Record::Answer(Answer::NotTaken { cause: root_cause(&error), retry_after: None })
            }
        }
    }

    /// Spends the key on a request that pretix always refuses. pretix replays a key's first
    /// answer, so a delayed copy of the real request can then no longer take effect.
    pub async fn void(&self, key: &str) -> Record {
        // The refusal could be a gateway's, so only pretix's record counts.
        submit(self.0.global_request(reqwest::Method::POST, "version"), key).await;
        self.recall(key).await
    }
}

async fn submit(request: RequestBuilder, key: &str) -> Answer {
    match exchange(request.header(KEY_HEADER, key), TIMEOUT).await {
        Ok(reply) => interpret(reply),
        Err(error) if error.is_connect() => {
            Answer::NotTaken { cause: root_cause(&error), retry_after: None }
        }
        Err(error) => Answer::Doubtful { cause: root_cause(&error), may_still_arrive: true },
    }
}

fn is_unknown_key(reply: &Reply) -> bool {
    reply.status == 404 && detail(reply).starts_with("Idempotency key")
}

fn is_void(reply: &Reply) -> bool {
    reply.status == 405 && detail(reply).contains("POST")
}

fn detail(reply: &Reply) -> &str {
    reply.json.as_ref().and_then(|body| body["detail"].as_str()).unwrap_or_default()
}

fn interpret(reply: Reply) -> Answer {
    let cause = reply.oddity();
    let status = reply.status.as_u16();
    let is_about_key = |body: &Value| body["detail"].to_string().contains("idempotency key");
    match (status, reply.json) {
        (204, _) => Answer::Accepted(Value::Null),
        (200 | 201, Some(body @ (Value::Object(_) | Value::Array(_)))) => Answer::Accepted(body),
        (409, Some(body)) if is_about_key(&body) => Answer::Busy,
        (409, Some(_)) | (429, _) => Answer::NotTaken { cause, retry_after: reply.retry_after },
        (401, Some(_)) => Answer::Refused(Problem::not_allowed(BAD_TOKEN)),
        (403, Some(body)) if body["detail"].to_string().contains("permission") => {
            Answer::Refused(Problem::not_allowed(NO_PERMISSION))
        }
        (400..=499, Some(body)) => {
            let cause = Text::from("pretix refused: ") + complaint(&body);
            Answer::Refused(Problem::new(Code::PretixRefused, cause))
        }
        _ => Answer::Doubtful { cause, may_still_arrive: matches!(status, 504 | 524) },
    }
}
