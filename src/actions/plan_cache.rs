//! Parsed plans by digest, so that those who poll an action need not parse it each time.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::plan::Plan;

const KEPT: usize = 32;
const SMALL_PLAN_PARTS: usize = 4;

#[derive(Default)]
pub struct PlanCache(Mutex<Plans>);

#[derive(Default)]
struct Plans {
    in_use: HashMap<String, Weak<Plan>>,
    /// Keeps the latest small ones in use. A large one is known only while someone else holds it.
    kept: VecDeque<Arc<Plan>>,
}

impl PlanCache {
    pub fn get(&self, digest: &str) -> Option<Arc<Plan>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).in_use.get(digest)?.upgrade()
    }

    pub fn put(&self, digest: &str, plan: &Arc<Plan>) {
        let mut plans = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if plan.parts.len() <= SMALL_PLAN_PARTS && !plan.only_sends_messages() {
            plans.kept.truncate(KEPT - 1);
            plans.kept.push_front(Arc::clone(plan));
        }
        plans.in_use.retain(|_, plan| plan.strong_count() > 0);
        plans.in_use.insert(digest.to_owned(), Arc::downgrade(plan));
    }
}
