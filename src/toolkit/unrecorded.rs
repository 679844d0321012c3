//! Searches by a person that a full disk kept out of the audit log.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// For each agent, how many the database could not take. They count against the limit all the same.
#[derive(Default)]
pub struct UnrecordedSearches(Mutex<HashMap<String, i64>>);

impl UnrecordedSearches {
    fn counts(&self) -> MutexGuard<'_, HashMap<String, i64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn count(&self, agent_id: &str) -> i64 {
        self.counts().get(agent_id).copied().unwrap_or(0)
    }

    pub(super) fn add(&self, agent_id: &str) {
        *self.counts().entry(agent_id.to_owned()).or_default() += 1;
    }

    pub(super) fn forget(&self, agent_id: &str) {
        self.counts().remove(agent_id);
    }
}
