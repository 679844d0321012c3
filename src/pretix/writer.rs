//! Writing to pretix, and saying honestly what became of a request.

use std::sync::Arc;
use std::time::Duration;

use reqwest::RequestBuilder;
use reqwest::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Path;
use super::complaint::complaint;
use super::http::{Http, Reply, root_cause};
use super::permission::{GIFT_CARDS, refusal};
use super::picture::Picture;
use super::reader::Reader;
use crate::domain::{Code, Problem, Text, say, token};

const TIMEOUT: Duration = Duration::from_secs(120);

const CARD_CODE_LENGTH: usize = 16;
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
        cause: Text,
        retry_after: Option<Duration>,
    },
    /// Nothing says whether it was acted on.
    Doubtful {
        cause: Text,
        chance: Chance,
    },
}

/// Whether a request that pretix has not seen so far can still reach it.
#[derive(Clone, Copy, PartialEq)]
pub enum Chance {
    /// A redirect or a page has come back in its place.
    None,
    /// Nothing has come back, or an error from a gateway that may still hold the request.
    Real,
}

/// What pretix has on record for an idempotency key.
pub enum Record {
    Nothing,
    /// No request can take effect under it any more.
    Void,
    Answer(Answer),
}

pub struct Writer(Arc<Http>);

impl Writer {
    /// It takes the breaks that pretix asks of the reader, and the reverse.
    pub fn beside(reader: &Reader) -> Self {
        Self(Arc::clone(&reader.http))
    }

    /// pretix keeps the idempotency keys of each token apart.
    pub fn token_digest(&self) -> &str {
        &self.0.token_digest
    }

    pub async fn send(&self, request: &Request, key: &str) -> Answer {
        let method = match request.method {
            Method::Post => reqwest::Method::POST,
            Method::Patch => reqwest::Method::PATCH,
            Method::Delete => reqwest::Method::DELETE,
        };
        let mut builder = self.0.request(method, &request.path);
        match self.complete(request).await {
            Ok(Value::Null) => {}
            Ok(body) => {
                builder = builder.header(CONTENT_TYPE, "application/json").body(body.to_string());
            }
            Err(answer) => return answer,
        }
        self.submit(builder, key).await
    }

    /// The body with what no plan holds: a new gift card's code, and the id of an uploaded picture.
    async fn complete(&self, request: &Request) -> Result<Value, Answer> {
        let mut body = request.body.clone();
        let Some(fields) = body.as_object_mut() else { return Ok(body) };
        if request.path == GIFT_CARDS.path() {
            let code = token::random_code(CARD_CODE_LENGTH).map_err(Answer::Refused)?;
            fields.insert("secret".to_owned(), code.into());
        }
        if let Some((field, picture)) = Picture::in_body(&request.body) {
            fields.insert(field.to_owned(), self.upload(picture).await?);
        }
        Ok(body)
    }

    /// An upload changes nothing in the shop, so one in doubt is simply made again.
    async fn upload(&self, picture: Picture) -> Result<Value, Answer> {
        let name = format!("attachment; filename=\"picture.{}\"", picture.format);
        let request = (self.0.global_request(reqwest::Method::POST, "upload"))
            .header(CONTENT_TYPE, picture.media_type())
            .header(CONTENT_DISPOSITION, name)
            .body(picture.bytes);
        let key = token::random_secret().map_err(Answer::Refused)?;
        match self.submit(request, &key).await {
            Answer::Accepted(file) => Ok(file["id"].clone()),
            Answer::Doubtful { cause, .. } => Err(Answer::NotTaken { cause, retry_after: None }),
            other => Err(other),
        }
    }

    /// Executes nothing.
    pub async fn recall(&self, key: &str) -> Record {
        match self.query(key).await {
            Ok(reply) if is_unknown_key(&reply) => Record::Nothing,
            Ok(reply) if is_void(&reply) => Record::Void,
            Ok(reply) if self.is_stored_page(&reply, key).await => {
                let cause = say!(pretix_refused, complaint = reply.oddity() + ".");
                Record::Answer(Answer::Refused(Problem::new(Code::PretixRefused, cause)))
            }
            // The query needs no permission, so any other error is the stored answer.
            Ok(reply) => Record::Answer(interpret(reply)),
            Err(cause) => Record::Answer(Answer::NotTaken { cause, retry_after: None }),
        }
    }

    async fn query(&self, key: &str) -> Result<Reply, Text> {
        if self.0.throttle.time_left().is_some() {
            return Err(say!(pretix_is_limiting));
        }
        let query =
            self.0.global_request(reqwest::Method::GET, &format!("idempotency_query?key={key}"));
        self.0.exchange(query, TIMEOUT).await.map_err(|error| root_cause(&error))
    }

    /// pretix also stores an error page, such as its 404 for an address that it does not have.
    /// A gateway's page would come back for an unused key too.
    async fn is_stored_page(&self, reply: &Reply, key: &str) -> bool {
        let is_page = |reply: &Reply| {
            reply.json.is_none() && reply.status.is_client_error() && reply.status != 429
        };
        let Some(unused) = token::random_secret().ok().filter(|_| is_page(reply)) else {
            return false;
        };
        self.query(&unused).await.is_ok_and(|reply| is_unknown_key(&reply))
            && self.query(key).await.is_ok_and(|again| is_page(&again))
    }

    /// Spends the key on a request that pretix always refuses. pretix replays a key's first
    /// answer, so a delayed copy of the real request can then no longer take effect.
    pub async fn void(&self, key: &str) -> Record {
        // The refusal could be a gateway's, so only pretix's record counts.
        self.submit(self.0.global_request(reqwest::Method::POST, "version"), key).await;
        self.recall(key).await
    }

    async fn submit(&self, request: RequestBuilder, key: &str) -> Answer {
        if let Some(left) = self.0.throttle.time_left() {
            return Answer::NotTaken { cause: say!(pretix_is_limiting), retry_after: Some(left) };
        }
        match self.0.exchange(request.header(KEY_HEADER, key), TIMEOUT).await {
            Ok(reply) => interpret(reply),
            Err(error) if error.is_connect() => {
                Answer::NotTaken { cause: root_cause(&error), retry_after: None }
            }
            Err(error) => Answer::Doubtful { cause: root_cause(&error), chance: Chance::Real },
        }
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
        // Only an exporter answers so. A gateway's 202 says nothing of what pretix did.
        (202, Some(body)) if body["download"].is_string() => Answer::Accepted(body),
        (409, Some(body)) if is_about_key(&body) => Answer::Busy,
        (409, Some(_)) | (429, _) => Answer::NotTaken { cause, retry_after: reply.retry_after },
        (401, Some(_)) => Answer::Refused(Problem::bad_token()),
        (403, Some(body)) if body["detail"].to_string().contains("permission") => {
            Answer::Refused(refusal(reply.guard.map(|guard| guard.write.into())))
        }
        (400..=499, Some(body)) => {
            let cause = say!(pretix_refused, complaint = complaint(&body));
            Answer::Refused(Problem::new(Code::PretixRefused, cause))
        }
        (500.., _) => Answer::Doubtful { cause, chance: Chance::Real },
        _ => Answer::Doubtful { cause, chance: Chance::None },
    }
}
