//! Leaves pretix room for its shop, and puts first what someone waits for.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{Mirror, Mirrored};
use crate::clock::Millis;
use crate::domain::Problem;

/// Endless questions about one event must not starve the others.
const LONGEST_YIELD: Duration = Duration::from_secs(3);

pub struct Pace {
    /// One request at a time; holds when the next may leave.
    lane: Mutex<Instant>,
    /// Catch-ups that were asked for and have not ended, over all events.
    asked: AtomicUsize,
}

/// What this process knows of one event's syncing.
#[derive(Default)]
pub struct Tracker {
    /// Held for the length of a catch-up.
    pub turn: Mutex<()>,
    pub news: watch::Sender<News>,
    asked: AtomicUsize,
}

#[derive(Clone, Default)]
pub struct News {
    /// When the latest catch-up that has ended began.
    pub began: Option<Instant>,
    pub problem: Option<Problem>,
    pub as_of: Option<Millis>,
    pub asked_at: Option<Instant>,
    /// When a nudge last had the coming dates read, and how far ahead.
    pub dates_read: Option<(Millis, Duration)>,
    /// When pretix last refused the background work on this event.
    pub refused_at: Option<Instant>,
}

/// While it lives, the event's requests go before those of others.
pub struct Priority(Arc<Mirror>, Arc<Tracker>);

impl Drop for Priority {
    fn drop(&mut self) {
        self.0.pace.asked.fetch_sub(1, Ordering::Relaxed);
        self.1.asked.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self { lane: Mutex::new(Instant::now()), asked: AtomicUsize::new(0) }
    }
}

impl Mirror {
    pub(super) fn prioritise(self: &Arc<Self>, event: &Mirrored) -> Priority {
        let tracker = self.tracker(event);
        tracker.news.send_modify(|news| news.asked_at = Some(Instant::now()));
        tracker.asked.fetch_add(1, Ordering::Relaxed);
        self.pace.asked.fetch_add(1, Ordering::Relaxed);
        Priority(Arc::clone(self), tracker)
    }

    /// Makes a request in its turn. Unless someone has asked, pretix then rests as long as it worked.
    pub(super) async fn paced<T>(&self, event: &Mirrored, request: impl Future<Output = T>) -> T {
        let tracker = self.tracker(event);
        let is_asked = || tracker.asked.load(Ordering::Relaxed) > 0;
        let _ = timeout(LONGEST_YIELD, async {
            while !is_asked() && self.pace.asked.load(Ordering::Relaxed) > 0 {
                sleep(Duration::from_millis(50)).await;
            }
        })
        .await;
        if !is_asked() {
            self.reader.wait_for_turn().await;
        }
        let mut free_at = self.pace.lane.lock().await;
        sleep_until(*free_at).await;
        self.reader.wait_out_break().await;
        let started = Instant::now();
        let answer = request.await;
        let rest = if is_asked() { Duration::ZERO } else { started.elapsed().min(LONGEST_YIELD) };
        // A third of what pretix allows, also for a first sync that someone waits for.
        *free_at = (Instant::now() + rest).max(started + 2 * self.reader.gap());
        answer
    }
}
