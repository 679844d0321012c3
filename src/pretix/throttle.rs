//! When pretix asks for a break with `Retry-After`, every reader and writer takes it.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;

const UNSAID_BREAK: Duration = Duration::from_secs(5);
const LONGEST_BREAK: Duration = Duration::from_secs(3600);

#[derive(Clone, Default)]
pub struct Throttle(watch::Sender<Option<Instant>>);

impl Throttle {
    /// A 409 also has the header, but speaks only of its own request.
    pub(super) fn heed(&self, status: u16, retry_after: Option<Duration>) {
        let asked = match status {
            429 => retry_after.or(Some(UNSAID_BREAK)),
            503 => retry_after,
            _ => None,
        };
        let end = asked.map(|span| Instant::now() + span.min(LONGEST_BREAK));
        self.0.send_modify(|known| *known = end.max(*known));
    }

    /// `None` when requests may leave.
    pub fn time_left(&self) -> Option<Duration> {
        let end = (*self.0.borrow())?;
        end.checked_duration_since(Instant::now()).filter(|left| !left.is_zero())
    }

    pub async fn wait(&self) {
        while let Some(left) = self.time_left() {
            tokio::time::sleep(left).await;
        }
    }
}
