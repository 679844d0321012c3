//! Reading from pretix.

use std::sync::Arc;
use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde_json::Value;

use super::Path;
use super::complaint::complaint;
use super::http::{Http, exchange, root_cause};
use crate::config::PretixConfig;
use crate::domain::{Code, EventSlug, Problem, Result, Text};

pub const PAGE_SIZE: usize = 50;
const MOST_ROWS: usize = 50_000;
const TIMEOUT: Duration = Duration::from_secs(30);
const PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(700)];
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Reader(Arc<Http>);

#[derive(Default, Deserialize)]
pub struct Page {
    pub count: usize,
    pub results: Vec<Value>,
}

impl Reader {
    pub fn new(config: &PretixConfig) -> anyhow::Result<Self> {
        Ok(Self(Arc::new(Http::new(config)?)))
    }

    /// Reads with a person's own OAuth token.
    pub fn as_user(config: &PretixConfig, access_token: &str) -> anyhow::Result<Self> {
        Ok(Self(Arc::new(Http::authorised(config, &format!("Bearer {access_token}"))?)))
    }

    /// `None` when there is no such object.
    pub async fn get(&self, path: &Path) -> Result<Option<Value>> {
        fetch(|| self.0.request(Method::GET, path)).await
    }

    /// Pages count from 1. Past the end, a page is empty and its count is 0.
    pub async fn page(&self, path: &Path, number: usize) -> Result<Page> {
        // pretix's own `next` links echo whichever Host it was asked under.
        let page = self.get(&path.with("page", number)).await?;
        Ok(page.map(serde_json::from_value).transpose()?.unwrap_or_default())
    }

    pub async fn count(&self, path: &Path) -> Result<usize> {
        Ok(self.page(&path.with("page_size", 1), 1).await?.count)
    }

    pub async fn all(&self, path: &Path) -> Result<Vec<Value>> {
        let page = self.first(path, MOST_ROWS).await?;
        if page.count > MOST_ROWS {
            let cause = format!("{} has more than {MOST_ROWS} rows.", path.without_query());
            return Err(Problem::not_allowed(cause));
        }
        Ok(page.results)
    }

    /// Whole pages from the start, until they hold `wanted` rows or all there are.
    pub async fn first(&self, path: &Path, wanted: usize) -> Result<Page> {
        let mut all = self.page(path, 1).await?;
        for number in 2..=all.count.min(wanted).div_ceil(PAGE_SIZE) {
            all.results.extend(self.page(path, number).await?.results);
        }
        Ok(all)
    }

    /// A draft is in test mode and holds no real order. When in doubt, the event is real.
    pub async fn is_real(&self, slug: &EventSlug) -> Result<bool> {
        let event = Path::event(slug);
        if self.get(&event).await?.is_none_or(|event| event["testmode"] != true) {
            return Ok(true);
        }
        let real_orders = event.join("orders").with("testmode", false).with("include", "code");
        match self.count(&real_orders).await {
            Err(problem) if problem.code == Code::NotAllowed => Ok(true),
            count => Ok(count? > 0),
        }
    }

    pub async fn version(&self) -> Result<String> {
        let about = fetch(|| self.0.global_request(Method::GET, "version")).await?;
        let version = about.as_ref().and_then(|about| about["pretix"].as_str());
        version.map(str::to_owned).ok_or_else(|| unavailable("this is not its API".to_owned()))
    }

    /// A token cannot list its permissions, but OPTIONS shows whether it may write here.
    pub async fn may_create(&self, path: &Path) -> Result<bool> {
        match fetch(|| self.0.request(Method::OPTIONS, path)).await {
            Err(problem) if problem.code == Code::NotAllowed => Ok(false),
            options => Ok(options?.is_some_and(|options| options["actions"]["POST"].is_object())),
        }
    }
}

async fn fetch(request: impl Fn() -> RequestBuilder) -> Result<Option<Value>> {
    let mut pauses = PAUSES.into_iter();
    loop {
        let (cause, asked_pause) = match exchange(request(), TIMEOUT).await {
            Err(error) if error.is_timeout() => return Err(unavailable(root_cause(&error))),
            Err(error) => (root_cause(&error), None),
            Ok(reply) => match (reply.status.as_u16(), &reply.json) {
                (200, Some(_)) => return Ok(reply.json),
                (404, Some(_)) => return Ok(None),
                (401, Some(_)) => return Err(Problem::not_allowed(BAD_TOKEN)),
                (403, Some(_)) => return Err(Problem::not_allowed(NO_PERMISSION)),
                (400, Some(body)) => {
                    let cause = Text::from("pretix refused the query: ") + complaint(body);
                    return Err(Problem::new(Code::PretixRefused, cause));
                }
                (409 | 429 | 500.., _) => (reply.oddity(), reply.retry_after),
                _ => return Err(unavailable(reply.oddity())),
            },
        };
        let Some(pause) = pauses.next() else { return Err(unavailable(cause)) };
        tokio::time::sleep(asked_pause.unwrap_or(pause).min(LONGEST_PAUSE)).await;
    }
}

pub(super) const BAD_TOKEN: &str = "pretix does not accept this server's API token.";
pub(super) const NO_PERMISSION: &str =
    "pretix does not permit this to the server's API token; `pretix-mcp doctor` tells why.";

fn unavailable(cause: String) -> Problem {
    Problem::new(Code::PretixUnavailable, format!("pretix could not be read: {cause}."))
}
