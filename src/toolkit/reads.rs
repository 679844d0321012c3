//! What agents have read lately. It is kept in memory: a write for every read would slow every
//! read, and the audit log, which is never cut, would grow without end.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::clock::Millis;
use crate::domain::EventSlug;

pub const READS_KEPT: usize = 200;

/// Of its arguments only the event is kept, since the others may name a person.
#[derive(Clone)]
pub struct Read {
    pub at: Millis,
    pub tool: &'static str,
    pub event: Option<EventSlug>,
    pub is_answered: bool,
}

/// By agents' names, as the history goes, and newest first.
#[derive(Default)]
pub struct RecentReads(Mutex<HashMap<String, VecDeque<Read>>>);

impl RecentReads {
    fn all(&self) -> MutexGuard<'_, HashMap<String, VecDeque<Read>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add(&self, agent_name: &str, read: Read) {
        let mut all = self.all();
        let own = all.entry(agent_name.to_owned()).or_default();
        own.push_front(read);
        own.truncate(READS_KEPT);
    }

    pub fn of(&self, agent_name: &str) -> Vec<Read> {
        self.all().get(agent_name).into_iter().flatten().cloned().collect()
    }
}
