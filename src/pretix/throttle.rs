//! When requests may leave: within their budget, and after any break that pretix has asked for.

use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

use super::budget::Budget;

const UNSAID_BREAK: Duration = Duration::from_secs(5);
const LONGEST_BREAK: Duration = Duration::from_secs(3600);
/// A busy agent must not stop background work altogether.
const LONGEST_YIELD: Duration = Duration::from_secs(10);
/// Lets whoever had the last turn send, before the next looks at the budget.
const HANDOVER: Duration = Duration::from_millis(25);

pub struct Throttle {
    break_ends: watch::Sender<Option<Instant>>,
    budget: Mutex<Budget>,
    /// Background work takes turns in order. Holds when the last one began.
    queue: tokio::sync::Mutex<Instant>,
}

impl Throttle {
    pub fn new(per_minute: Option<NonZeroU32>) -> Self {
        let (now, break_ends) = (Instant::now(), watch::Sender::default());
        Self { break_ends, budget: Budget::new(per_minute, now).into(), queue: now.into() }
    }

    fn budget(&self) -> MutexGuard<'_, Budget> {
        self.budget.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn count(&self) {
        self.budget().count(Instant::now());
    }

    /// Between two requests of background work; zero if pretix has no limit.
    pub fn gap(&self) -> Duration {
        self.budget().gap(Instant::now())
    }

    /// `None` when a read may leave.
    pub(super) fn wait_of_read(&self) -> Option<Duration> {
        let for_room = Some(self.budget().wait_of_read(Instant::now()));
        self.time_left().max(for_room.filter(|left| !left.is_zero()))
    }

    /// For work that nobody waits for.
    pub async fn turn(&self) {
        if self.gap().is_zero() {
            return;
        }
        let mut last = self.queue.lock().await;
        tokio::time::sleep_until(*last + HANDOVER).await;
        let left = || Some(self.budget().wait_of_background(Instant::now()));
        let _ = timeout(LONGEST_YIELD, async {
            while let Some(left) = left().filter(|left| !left.is_zero()) {
                sleep(left).await;
            }
        })
        .await;
        *last = Instant::now();
    }

    /// A 409 also has the header, but speaks only of its own request.
    pub(super) fn heed(&self, status: u16, retry_after: Option<Duration>) {
        let asked = match status {
            429 => retry_after.or(Some(UNSAID_BREAK)),
            503 => retry_after,
            _ => None,
        };
        if status == 429 {
            self.budget().learn(Instant::now());
        }
        let end = asked.map(|span| Instant::now() + span.min(LONGEST_BREAK));
        self.break_ends.send_modify(|known| *known = end.max(*known));
    }

    /// Of the break that pretix has asked for.
    pub fn time_left(&self) -> Option<Duration> {
        let end = (*self.break_ends.borrow())?;
        end.checked_duration_since(Instant::now()).filter(|left| !left.is_zero())
    }

    pub async fn wait(&self) {
        while let Some(left) = self.time_left() {
            sleep(left).await;
        }
    }
}
