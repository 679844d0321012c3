//! What each running action holds, so that no other changes it meanwhile.
//!
//! The doubt about a step is resolved by looking at its target. So it keeps that target to itself for as
//! long as the doubt lasts, and nothing else.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

use crate::plan::{Part, Source};
use crate::pretix::Method;

#[derive(Default)]
pub(super) struct Claims {
    /// By action.
    held: Mutex<HashMap<String, BTreeSet<String>>>,
    pub released: Notify,
}

impl Claims {
    /// In place of what the action held before. False if another holds some of it.
    pub fn take(&self, action_id: &str, part: &Part) -> bool {
        let (wanted, mut held) = (targets(part), self.held());
        let mut others =
            held.iter().filter(|(holder, _)| *holder != action_id).flat_map(|(_, paths)| paths);
        if others.any(|theirs| wanted.iter().any(|ours| overlap(ours, theirs))) {
            return false;
        }
        held.insert(action_id.to_owned(), wanted);
        true
    }

    pub fn release(&self, action_id: &str) {
        if self.held().remove(action_id).is_some() {
            self.released.notify_waiters();
        }
    }

    fn held(&self) -> MutexGuard<'_, HashMap<String, BTreeSet<String>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The objects that it changes, and the lists whose length it changes.
fn targets(part: &Part) -> BTreeSet<String> {
    // A ticket or a payment belongs to its order: `events/SLUG/orders/CODE/`.
    let object = |path: &str| path.split_inclusive('/').take(4).collect::<String>();
    let mut paths = BTreeSet::from_iter(part.target.as_deref().map(object));
    for step in &part.steps {
        match step.witness.as_ref().map(|probe| &probe.source) {
            Some(Source::Count(path) | Source::List(path)) => paths.insert(path.to_string()),
            Some(Source::Object(path)) => paths.insert(object(path.without_query())),
            None => false,
        };
        if step.request.method == Method::Delete {
            let list = step.request.path.without_query().trim_end_matches('/').rsplit_once('/');
            paths.extend(list.map(|(list, _)| format!("{list}/")));
        }
    }
    paths
}

/// A filtered list overlaps the whole one, but not one with another filter.
fn overlap(a: &str, b: &str) -> bool {
    let is_filtered =
        |one: &str, whole: &str| one.strip_prefix(whole).is_some_and(|rest| rest.starts_with('?'));
    a == b || is_filtered(a, b) || is_filtered(b, a)
}
