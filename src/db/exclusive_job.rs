//! A job that only one of the processes on a database does.
//!
//! It goes with a file lock. The system releases that when its holder dies, and the next one
//! carries on where that one stopped.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

const TRY_EVERY: Duration = Duration::from_millis(200);

pub struct ExclusiveJob {
    lock: File,
    stop: CancellationToken,
}

impl ExclusiveJob {
    pub fn new(state_db: &Path, job: &str, stop: CancellationToken) -> anyhow::Result<Self> {
        Ok(Self { lock: super::lock_file(state_db, job)?, stop })
    }

    /// Waits until it is this process's. False if it was stopped first.
    pub async fn take(&self) -> bool {
        while self.lock.try_lock().is_err() {
            if !self.rest(TRY_EVERY).await {
                return false;
            }
        }
        true
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// False if it was stopped first.
    pub async fn rest(&self, span: Duration) -> bool {
        self.unless_stopped(tokio::time::sleep(span)).await
    }

    /// Drops the work on a stop, and is then false.
    pub async fn unless_stopped(&self, work: impl Future<Output = ()>) -> bool {
        self.stop.run_until_cancelled(work).await.is_some()
    }
}
