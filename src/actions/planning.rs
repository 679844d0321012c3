//! Planning that outlasts its call. It lives in memory, so it keeps renewing a lease on its action.

use std::time::Duration;

use super::Store;
use super::life::Trigger;
use super::store::actions_where;
use super::transition::apply;
use crate::audit::Actor;
use crate::clock::{self, HOUR, Millis};
use crate::domain::{Code, Problem, Result, say};

pub(super) const LEASE: Duration = Duration::from_secs(30);
const RENEW_EVERY: Duration = Duration::from_secs(2);
const LONGEST_PLANNING: Duration = HOUR;
const AGAIN: &str = "Propose it again, with a new request_id if you gave one.";

impl Store {
    /// Returns only if the planning should end: it has been withdrawn, or takes too long.
    pub(super) async fn keep_planning(&self, id: &str) -> Problem {
        let started = clock::now();
        while clock::now().since(started) < LONGEST_PLANNING {
            tokio::time::sleep(RENEW_EVERY).await;
            let renew = sqlx::query!(
                "UPDATE actions SET expires_at = ? WHERE id = ? AND state = 'planning'",
                clock::now().plus(LEASE),
                id
            );
            let renewed = renew.execute(self.db()).await;
            if renewed.is_ok_and(|renewed| renewed.rows_affected() == 0) {
                break;
            }
        }
        Problem::new(Code::PretixUnavailable, say!(planning_too_long)).next("Split the call.")
    }

    /// Fails those whose lease has run out, and those that were made before `since`.
    pub(super) async fn abandon_planning(&self, since: Millis) -> Result<()> {
        let abandoned = || {
            actions_where!(
                "stored_state = 'planning' AND (expires_at < ?1 OR created_at < ?2)",
                since
            )
        };
        // Looks first, because a transaction would take the write lock every time.
        if abandoned().fetch_optional(self.db()).await?.is_none() {
            return Ok(());
        }
        let mut tx = self.audit.begin().await?;
        for mut action in abandoned().fetch_all(tx.db()).await? {
            let problem = Problem::new(Code::Internal, say!(planning_abandoned)).next(AGAIN);
            apply(&mut tx, &mut action, Trigger::FailPlanning, Actor::Server, Some(problem))
                .await?;
        }
        tx.commit().await
    }
}
