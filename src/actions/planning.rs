//! Planning that outlasts its call. It lives in memory, so it keeps renewing a lease on its action.

use std::time::Duration;

use super::life::Trigger;
use super::store::select;
use super::transition::apply;
use super::{Action, Store};
use crate::audit::Actor;
use crate::clock::{self, HOUR, Millis};
use crate::domain::{Code, Problem, Result};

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
            let renew = sqlx::query(
                "UPDATE actions SET expires_at = ? WHERE id = ? AND state = 'planning'",
            );
            let renewed = renew.bind(clock::now().plus(LEASE)).bind(id).execute(self.db()).await;
            if renewed.is_ok_and(|renewed| renewed.rows_affected() == 0) {
                break;
            }
        }
        Problem::new(Code::PretixUnavailable, "Planning took more than an hour.")
            .next("Split the call.")
    }

    /// Fails those whose lease has run out, and those that were made before `since`.
    pub(super) async fn abandon_planning(&self, since: Millis) -> Result<()> {
        let abandoned = || {
            let mut query = select("*");
            query.push(" AND stored_state = 'planning' AND (created_at < ").push_bind(since);
            query.push(" OR expires_at < ").push_bind(clock::now()).push(")");
            query
        };
        // Looks first, because a transaction would take the write lock every time.
        if abandoned().build().fetch_optional(self.db()).await?.is_none() {
            return Ok(());
        }
        let mut tx = self.audit.begin().await?;
        for mut action in abandoned().build_query_as::<Action>().fetch_all(tx.db()).await? {
            let problem = Problem::new(
                Code::Internal,
                "The server restarted or failed while it was planning.",
            )
            .next(AGAIN);
            apply(&mut tx, &mut action, Trigger::FailPlanning, Actor::Server, Some(problem))
                .await?;
        }
        tx.commit().await
    }
}
