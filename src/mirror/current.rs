//! Bringing an event up to date for someone who asks, and saying how fresh it then is.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use tokio::time::{Instant, timeout_at};

use super::{Mirror, Mirrored};
use crate::clock::{self, Millis};
use crate::domain::{Code, Problem, Result, Text, Time, say};

/// Beyond this a complete mirror is the better answer.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(15);
const CATALOG_LASTS: Duration = Duration::from_secs(15 * 60);
/// A catch-up that finds nothing is written down only this often.
const RECORD_EVERY: Duration = Duration::from_secs(60);

/// An event, ready to be queried.
pub struct Reading {
    pub event: Mirrored,
    pub freshness: Freshness,
    pub as_of: Option<Millis>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Freshness {
    /// False during the first sync, and just after an upgrade: some figures are then too low.
    pub complete: bool,
    /// Whether pretix was read for this very call.
    pub current: bool,
    pub as_of: Option<String>,
    /// Refunds and partial payments made in pretix itself after this show only by webhook.
    pub swept_at: Option<String>,
    /// Why it is not complete or not current.
    #[serde(serialize_with = "in_english")]
    #[schemars(with = "Option<String>")]
    pub warning: Option<Text>,
    pub progress: Option<Progress>,
}

fn in_english<S: Serializer>(text: &Option<Text>, out: S) -> Result<S::Ok, S::Error> {
    text.as_ref().map(Text::to_string).serialize(out)
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Progress {
    pub orders_read: u32,
    pub orders_total: Option<u32>,
}

impl Mirror {
    /// Catches up, but answers by the deadline. The work goes on after that.
    pub async fn current(
        self: &Arc<Self>,
        event: &Mirrored,
        with_test_orders: bool,
        mut deadline: Instant,
    ) -> Result<Reading> {
        let asked = Instant::now();
        if event.synced_at.is_some() {
            deadline = deadline.min(asked + LONGEST_CATCH_UP);
        }
        let (this, own, priority) = (Arc::clone(self), event.clone(), self.prioritise(event));
        let work = tokio::spawn(async move {
            let _priority = priority;
            this.catch_up(&own, asked).await?;
            if with_test_orders { this.drop_deleted(&own).await } else { Ok(()) }
        });
        let problem = match timeout_at(deadline, work).await {
            Ok(done) => done.map_err(Problem::internal)?.err(),
            Err(_) => Some(Problem::new(Code::LimitReached, say!(still_being_read))),
        };
        // Whoever has taken the token's access away does not want old figures served either.
        if let Some(problem) = problem.clone().filter(|problem| problem.code == Code::NotAllowed) {
            return Err(problem);
        }
        self.reading(self.reload(event).await?, problem).await
    }

    /// As it stands, without asking pretix.
    pub async fn as_it_stands(&self, event: Mirrored) -> Result<Reading> {
        let problem = self.tracker(&event).news.borrow().problem.clone();
        self.reading(event, problem).await
    }

    async fn reading(&self, event: Mirrored, problem: Option<Problem>) -> Result<Reading> {
        let as_of = self.tracker(&event).news.borrow().as_of.max(event.synced_at);
        let complete = event.is_complete();
        let mut progress = None;
        if event.synced_at.is_none() {
            let held = sqlx::query_scalar!(
                r#"SELECT count(*) AS "count!: u32" FROM mirror_orders WHERE event = ?"#,
                event.id
            );
            let orders_read: u32 = held.fetch_one(&self.db).await?;
            let orders_total = event.remaining.map(|more| orders_read.saturating_add(more));
            progress = Some(Progress { orders_read, orders_total });
        }
        let consequence = match complete {
            true => say!(later_changes_missing),
            false if progress.is_none() => say!(admissions_not_read),
            false => say!(first_sync_not_done),
        };
        let local = |at: Millis| Time::local(at.timestamp(), &event.zone());
        let freshness = Freshness {
            complete,
            current: complete && problem.is_none(),
            as_of: as_of.map(local),
            swept_at: event.last_sweep().map(local),
            warning: match problem {
                Some(problem) => Some(problem.cause + " " + consequence),
                None => (!complete).then_some(consequence),
            },
            progress,
        };
        Ok(Reading { event, freshness, as_of })
    }

    /// Callers share one catch-up, provided that it began after they `asked`.
    pub(super) async fn catch_up(&self, event: &Mirrored, asked: Instant) -> Result<()> {
        let tracker = self.tracker(event);
        let _turn = tracker.turn.lock().await;
        let news = tracker.news.borrow().clone();
        if news.began.is_some_and(|began| began >= asked) {
            return news.problem.map_or(Ok(()), Err);
        }
        let began = Instant::now();
        let read = self.read_all_news(event).await;
        tracker.news.send_modify(|news| {
            news.began = Some(began);
            news.refused_at = news.refused_at.filter(|_| read.is_err());
            news.problem = read.as_ref().err().cloned();
            news.as_of = news.as_of.max(read.as_ref().ok().copied());
        });
        self.synced.send_replace(());
        read.map(drop)
    }

    async fn read_all_news(&self, event: &Mirrored) -> Result<Millis> {
        let (began, event) = (clock::now(), &self.reload(event).await?);
        if !event.knows_admissions || began.since(event.catalog_at) > CATALOG_LASTS {
            self.read_catalog(event).await?;
        }
        let as_of = self.read_news(event).await?;
        if let Some(latest) = self.latest_hint(event).await? {
            self.follow_hints(event, latest, began).await?;
        }
        if event.synced_at.is_none_or(|recorded| as_of.since(recorded) > RECORD_EVERY) {
            let record = sqlx::query!(
                "UPDATE mirror_events SET synced_at = ? WHERE id = ?",
                as_of,
                event.id
            );
            record.execute(&self.db).await?;
        }
        Ok(as_of)
    }
}
