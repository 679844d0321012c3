//! Reading from pretix.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde_json::Value;

use super::Path;
use super::complaint::complaint;
use super::http::{Http, Reply, root_cause};
use super::permission::refusal;
use crate::config::PretixConfig;
use crate::domain::{Code, EventSlug, Language, Problem, Result, Text, say};

pub const PAGE_SIZE: usize = 50;
pub(super) const MOST_ROWS: usize = 50_000;
/// How many answers, and how many rows of one list, a call may keep in memory.
const MOST_REMEMBERED: usize = 500;
/// A plan or a list that takes more requests than this goes on as background work.
const MOST_URGENT: usize = 40;
const TIMEOUT: Duration = Duration::from_secs(30);
const PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(700)];
/// A call is answered within 45 s, so a longer break is passed on to the caller.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Reader {
    pub(super) http: Arc<Http>,
    memory: Option<Arc<Mutex<Memory>>>,
    /// Objects as they will be once some planned requests have run.
    assumed: Arc<Memory>,
    /// For the plan that it remembers for.
    requests: Option<Arc<AtomicUsize>>,
}

type Memory = HashMap<Path, Value>;

#[derive(Default, Deserialize)]
pub struct Page {
    pub count: usize,
    pub results: Vec<Value>,
    /// pretix's clock, for a list of orders.
    #[serde(skip)]
    pub generated: Option<Timestamp>,
}

impl Page {
    /// How many more requests the whole list takes.
    pub fn pages_to_come(&self) -> usize {
        self.count.saturating_sub(self.results.len()).div_ceil(PAGE_SIZE)
    }
}

impl Reader {
    pub fn new(config: &PretixConfig) -> anyhow::Result<Self> {
        Ok(Self::over(Http::new(config)?))
    }

    /// Reads with a person's own OAuth token.
    pub fn as_user(config: &PretixConfig, access_token: &str) -> anyhow::Result<Self> {
        Ok(Self::over(Http::authorised(config, &format!("Bearer {access_token}"))?))
    }

    fn over(http: Http) -> Self {
        Self { http: Arc::new(http), memory: None, requests: None, assumed: Arc::default() }
    }

    /// Reads each object and list once, so that a planner and its forecast see the same shop.
    pub fn remembering(&self) -> Self {
        Self { memory: Some(Arc::default()), requests: Some(Arc::default()), ..self.clone() }
    }

    /// From now on, this reader finds `object` at `path`. Its earlier copies do not.
    pub fn assume(&mut self, path: &Path, object: Value) {
        Arc::make_mut(&mut self.assumed).insert(path.clone(), object);
    }

    fn memory(&self) -> Option<MutexGuard<'_, Memory>> {
        Some(self.memory.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn recall(&self, path: &Path) -> Option<Value> {
        self.assumed.get(path).cloned().or_else(|| self.memory()?.get(path).cloned())
    }

    /// The whole list, if this call has read it already.
    pub fn recall_list(&self, path: &Path) -> Option<Vec<Value>> {
        match self.recall(path)? {
            Value::Array(rows) => Some(rows),
            _ => None,
        }
    }

    /// The first page, if this call has read it with [`Self::first_page`].
    pub fn recall_first_page(&self, path: &Path) -> Option<Page> {
        serde_json::from_value(self.recall(&path.with("page", 1))?).ok()
    }

    pub(super) fn remember_list(&self, path: &Path, rows: &[Value]) {
        if rows.len() <= MOST_REMEMBERED {
            self.remember(path, || rows.into());
        }
    }

    fn remember(&self, path: &Path, answer: impl FnOnce() -> Value) {
        if let Some(mut memory) = self.memory().filter(|memory| memory.len() < MOST_REMEMBERED) {
            memory.insert(path.clone(), answer());
        }
    }

    /// Waits out the break that pretix has asked for, however long. For work that is in no hurry.
    pub async fn wait_out_break(&self) {
        self.http.throttle.wait().await;
    }

    /// For work that nobody waits for: waits until pretix has room to spare.
    pub async fn wait_for_turn(&self) {
        self.http.throttle.turn().await;
        self.wait_out_break().await;
    }

    /// Between two requests of background work; zero if pretix has no limit.
    pub fn gap(&self) -> Duration {
        self.http.throttle.gap()
    }

    /// `None` when there is no such object.
    pub async fn get(&self, path: &Path) -> Result<Option<Value>> {
        if let Some(known) = self.recall(path) {
            return Ok(Some(known));
        }
        let reply = self.fetch(|| self.http.request(Method::GET, path)).await?;
        Ok(reply.and_then(|reply| reply.json).inspect(|json| self.remember(path, || json.clone())))
    }

    /// With pretix's own labels in that language.
    pub async fn get_in(&self, path: &Path, language: Language) -> Result<Option<Value>> {
        let request =
            || self.http.request(Method::GET, path).header("Accept-Language", language.to_string());
        Ok(self.fetch(request).await?.and_then(|reply| reply.json))
    }

    /// Pages count from 1. Past the end, a page is empty and its count is 0.
    pub async fn page(&self, path: &Path, number: usize) -> Result<Page> {
        // pretix's own `next` links echo whichever Host it was asked under.
        let path = path.with("page", number);
        Ok(match self.fetch(|| self.http.request(Method::GET, &path)).await? {
            Some(Reply { json: Some(json), generated, .. }) => {
                Page { generated, ..serde_json::from_value(json)? }
            }
            _ => Page::default(),
        })
    }

    pub async fn count(&self, path: &Path) -> Result<usize> {
        Ok(self.page(&path.with("page_size", 1), 1).await?.count)
    }

    pub async fn all(&self, path: &Path) -> Result<Vec<Value>> {
        if let Some(known) = self.recall_list(path) {
            return Ok(known);
        }
        let page = self.first(path, MOST_ROWS).await?;
        if page.count > MOST_ROWS {
            let cause = say!(too_many_rows, path = path.without_query(), most_rows = MOST_ROWS);
            return Err(Problem::not_allowed(cause));
        }
        self.remember_list(path, &page.results);
        Ok(page.results)
    }

    /// Whole pages from the start, until they hold `wanted` rows or all there are.
    pub async fn first(&self, path: &Path, wanted: usize) -> Result<Page> {
        self.continued(path, self.page(path, 1).await?, wanted).await
    }

    /// Like page 1, but remembered.
    pub async fn first_page(&self, path: &Path) -> Result<Page> {
        let page = self.get(&path.with("page", 1)).await?;
        Ok(page.map(serde_json::from_value).transpose()?.unwrap_or_default())
    }

    /// Adds the pages that follow the first.
    pub async fn continued(&self, path: &Path, mut all: Page, wanted: usize) -> Result<Page> {
        for number in 2..=all.count.min(wanted).div_ceil(PAGE_SIZE) {
            if number > MOST_URGENT {
                self.http.throttle.turn().await;
            }
            all.results.extend(self.page(path, number).await?.results);
        }
        Ok(all)
    }

    /// Of all events that the token sees.
    pub async fn event_slugs(&self) -> Result<Vec<EventSlug>> {
        let events = self.all(&Path::events()).await?;
        Ok(events.iter().filter_map(|event| event["slug"].as_str()?.parse().ok()).collect())
    }

    /// A draft is in test mode and holds no real order. When in doubt, the event is real.
    pub async fn is_real(&self, slug: &EventSlug) -> Result<bool> {
        let event = Path::event(slug);
        if self.get(&event).await?.is_none_or(|event| event["testmode"] != true) {
            return Ok(true);
        }
        let real_orders = event.join("orders").with("testmode", false).with("include", "code");
        match self.count(&real_orders).await {
            Err(problem) if problem.code == Code::NotAllowed && !problem.is_about_token() => {
                Ok(true)
            }
            count => Ok(count? > 0),
        }
    }

    pub async fn version(&self) -> Result<String> {
        let about = self.fetch(|| self.http.global_request(Method::GET, "version")).await?;
        let version = about.as_ref().and_then(|about| about.json.as_ref()?["pretix"].as_str());
        version.map(str::to_owned).ok_or_else(|| unavailable(say!(not_its_api)))
    }

    /// A token cannot list its permissions, but OPTIONS shows whether it may write here.
    pub async fn may_create(&self, path: &Path) -> Result<bool> {
        match self.fetch(|| self.http.request(Method::OPTIONS, path)).await {
            Err(problem) if problem.code == Code::NotAllowed => Ok(false),
            options => Ok(options?
                .and_then(|reply| reply.json)
                .is_some_and(|options| options["actions"]["POST"].is_object())),
        }
    }

    async fn fetch(&self, request: impl Fn() -> RequestBuilder) -> Result<Option<Reply>> {
        let mut pauses = PAUSES.into_iter();
        if self.requests.as_ref().is_some_and(|n| n.fetch_add(1, Ordering::Relaxed) >= MOST_URGENT)
        {
            self.http.throttle.turn().await;
        }
        loop {
            while let Some(left) = self.http.throttle.wait_of_read() {
                if left > LONGEST_PAUSE {
                    return Err(unavailable(say!(limiting_for_seconds, seconds = left.as_secs())));
                }
                tokio::time::sleep(left).await;
            }
            let (cause, asked_pause) = match self.http.exchange(request(), TIMEOUT).await {
                Err(error) if error.is_timeout() => return Err(unavailable(root_cause(&error))),
                Err(error) => (root_cause(&error), None),
                Ok(reply) => match (reply.status.as_u16(), &reply.json) {
                    (200, Some(_)) => return Ok(Some(reply)),
                    (404, Some(_)) => return Ok(None),
                    (401, Some(_)) => return Err(Problem::bad_token()),
                    (403, Some(_)) => {
                        return Err(refusal(reply.guard.and_then(|it| it.read).map(Text::from)));
                    }
                    (400, Some(body)) => {
                        let cause = say!(pretix_refused_query, complaint = complaint(body));
                        return Err(Problem::new(Code::PretixRefused, cause));
                    }
                    (409 | 429 | 500.., _) => (reply.oddity(), reply.retry_after),
                    _ => return Err(unavailable(reply.oddity())),
                },
            };
            match pauses.next().map(|pause| asked_pause.unwrap_or(pause)) {
                Some(pause) if pause <= LONGEST_PAUSE => tokio::time::sleep(pause).await,
                _ => return Err(unavailable(cause)),
            }
        }
    }
}

pub(super) fn unavailable(cause: Text) -> Problem {
    Problem::new(Code::PretixUnavailable, say!(pretix_not_readable, cause))
}
