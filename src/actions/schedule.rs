//! Approvals for later. The server starts such an action itself, and checks it only then.

use std::time::Duration;

use super::life::Trigger;
use super::store::actions_where;
use super::transition::apply;
use super::{Action, State, Store};
use crate::audit::Actor;
use crate::clock::{self, DAY, Millis};
use crate::domain::{Problem, Result, say};

const FURTHEST_DAYS: u32 = 90;
/// After pretix could not be reached at the start.
const RETRY_AFTER: Duration = Duration::from_secs(30);

impl Action {
    pub fn is_due(&self) -> bool {
        self.run_at.is_none_or(|at| at <= clock::now())
    }
}

pub(super) fn require_due(action: &Action) -> Result<()> {
    match action.run_at.filter(|_| !action.is_due()) {
        Some(at) => Err(Problem::conflict(say!(approved_for_later, time = at.rfc3339()))),
        None => Ok(()),
    }
}

/// Only the first approver chooses the time, so that everyone approves the same thing.
pub(super) fn checked(action: &Action, at: Millis) -> Result<Millis> {
    let now = clock::now();
    if action.state == State::Pending && !action.approvals.is_empty() {
        Err(Problem::conflict(say!(first_approver_chooses_time)))
    } else if at <= now {
        Err(Problem::invalid(say!(time_has_passed)))
    } else if at > now.plus(DAY * FURTHEST_DAYS) {
        Err(Problem::invalid(say!(time_too_far_ahead, days = FURTHEST_DAYS)))
    } else {
        Ok(at)
    }
}

impl Store {
    pub(super) async fn start_those_due(&self) -> Result<()> {
        let due = || {
            actions_where!(
                "stored_state = 'approved' AND state = 'approved' AND run_at <= ?1
                   AND (problem IS NULL OR updated_at <= ?2) AND NOT EXISTS (SELECT * FROM pause)
                 ORDER BY run_at, number",
                clock::now().minus(RETRY_AFTER),
            )
        };
        // Looks first, because a transaction would take the write lock every time.
        if due().fetch_optional(self.db()).await?.is_none() {
            return Ok(());
        }
        let mut tx = self.audit.begin().await?;
        for mut action in due().fetch_all(tx.db()).await? {
            apply(&mut tx, &mut action, Trigger::Start, Actor::Server, None).await?;
        }
        tx.commit().await
    }
}
