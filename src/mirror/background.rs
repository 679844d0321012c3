//! Keeps the mirror fresh while nobody asks.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::walk::RECHECK_EVERY;
use super::{Mirror, Mirrored};
use crate::clock::{self, DAY, HOUR};
use crate::domain::{Code, Result};
use crate::pretix::Event;

const TICK: Duration = Duration::from_secs(1);
const AFTER_FAILURE: Duration = Duration::from_secs(15);
/// A permission does not come back by asking, so the event is left alone until somebody wants it.
const AFTER_REFUSAL: Duration = Duration::from_secs(600);
/// With hundreds of events, even one refused request for each would be a storm.
const BETWEEN_REFUSALS: Duration = Duration::from_secs(5);
/// How many times less often an event is read that is off sale or long over.
const DORMANT: u32 = 30;
/// New events are looked for at every so many polls.
const DISCOVER_EVERY: u32 = 5;

impl Mirror {
    /// Runs until it is dropped. Long reads have a loop of their own, so they delay no news.
    pub async fn run(&self) {
        if let Ok(allowed) = self.events().await {
            let _ = self.keep_only(&allowed).await;
        }
        tokio::join!(self.discover_forever(), self.poll_forever(), self.tend_forever());
    }

    async fn discover_forever(&self) {
        let Some(every) = self.settings.poll_every() else { return };
        loop {
            let is_done = logged("listing events", self.discover().await);
            sleep(if is_done { every * DISCOVER_EVERY } else { AFTER_FAILURE }).await;
        }
    }

    /// Brings the list of mirrored events in line with pretix's.
    pub async fn discover(&self) -> Result<()> {
        let known = self.events().await?;
        self.reader.wait_for_turn().await;
        let mut slugs = self.reader.event_slugs().await?;
        slugs.retain(|slug| self.allows(slug));
        for gone in known.iter().filter(|event| !slugs.contains(&event.slug)) {
            // A deletion between two pages can hide another event.
            if Event::load(&self.reader, &gone.slug).await?.is_none() {
                self.forget(gone).await?;
            }
        }
        for slug in slugs.iter().filter(|slug| known.iter().all(|event| event.slug != **slug)) {
            self.reader.wait_for_turn().await;
            match Event::load(&self.reader, slug).await? {
                Some(event) => self.paced(&self.register(&event).await?, async {}).await,
                None => sleep(BETWEEN_REFUSALS).await,
            }
        }
        Ok(())
    }

    async fn poll_forever(&self) {
        loop {
            sleep(TICK).await;
            let (Ok(events), Ok(hinted)) = (self.events().await, self.hinted_events().await) else {
                sleep(AFTER_FAILURE).await;
                continue;
            };
            for event in events.iter().filter(|event| event.synced_at.is_some()) {
                if self.is_poll_due(event, hinted.contains(&event.id)) {
                    self.unless_refused(event, self.poll(event)).await;
                }
            }
        }
    }

    fn is_poll_due(&self, event: &Mirrored, is_hinted: bool) -> bool {
        let tracker = self.tracker(event);
        let news = tracker.news.borrow().clone();
        let age = match news.began {
            Some(began) => began.elapsed(),
            None => event.synced_at.map_or(Duration::MAX, |at| clock::now().since(at)),
        };
        let is_old =
            self.settings.poll_every().is_some_and(|every| age > every * self.slowness(event));
        let is_resting = news.problem.is_some() && age < AFTER_FAILURE;
        (is_hinted || is_old) && !is_resting && tracker.turn.try_lock().is_ok()
    }

    async fn poll(&self, event: &Mirrored) -> Result<()> {
        self.paced(event, async {}).await;
        self.catch_up(event, Instant::now()).await?;
        self.drop_deleted(event).await
    }

    async fn tend_forever(&self) {
        loop {
            let mut is_well = true;
            for event in self.events().await.unwrap_or_default() {
                is_well &= self.unless_refused(&event, self.sync_if_due(&event)).await;
            }
            sleep(if is_well { TICK } else { AFTER_FAILURE }).await;
        }
    }

    async fn sync_if_due(&self, event: &Mirrored) -> Result<()> {
        let now = clock::now();
        let sweep_every = self.settings.sweep_every * self.slowness(event);
        if !event.is_complete() {
            return self.catch_up(event, Instant::now()).await;
        } else if event.sweep_cursor.is_some() || now.since(event.swept_at) > sweep_every {
            self.sweep(event).await?;
        } else if event.settled_to.is_some_and(|settled| settled < event.cursor)
            && now.since(event.rechecked_at) > RECHECK_EVERY
        {
            self.recheck(event).await?;
        } else {
            return Ok(());
        }
        self.synced.send_replace(());
        Ok(())
    }

    /// True unless the work fails.
    async fn unless_refused(
        &self,
        event: &Mirrored,
        work: impl Future<Output = Result<()>>,
    ) -> bool {
        let tracker = self.tracker(event);
        if tracker.news.borrow().refused_at.is_some_and(|at| at.elapsed() < AFTER_REFUSAL) {
            return true;
        }
        let result = work.await;
        if result.as_ref().is_err_and(|problem| problem.code == Code::NotAllowed) {
            tracker.news.send_modify(|news| news.refused_at = Some(Instant::now()));
            sleep(BETWEEN_REFUSALS).await;
        }
        logged(event.slug.as_str(), result)
    }

    fn slowness(&self, event: &Mirrored) -> u32 {
        let asked_at = self.tracker(event).news.borrow().asked_at;
        let is_on = event.is_live && clock::now().since(event.ends_at) < 14 * DAY;
        if is_on || asked_at.is_some_and(|at| at.elapsed() < HOUR) { 1 } else { DORMANT }
    }
}

/// True on success.
fn logged(what: &str, result: Result<()>) -> bool {
    result.map_err(|problem| tracing::warn!("mirror, {what}: {problem}")).is_ok()
}
