//! Runs whatever is in state `executing`, whoever put it there.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::store::select;
use super::transition::conclude;
use super::{Action, Actions, POLL, State, executor};
use crate::clock::{self, Millis};
use crate::config::PretixConfig;
use crate::db::Duty;
use crate::domain::{Code, EventSlug, Problem, Result};
use crate::pretix::Writer;

const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(3);

pub struct Runner {
    pub(super) actions: Arc<Actions>,
    pub(super) writer: Writer,
    pub(super) is_hosted: bool,
    pub(super) duty: Duty,
    turns: Mutex<HashMap<EventSlug, Arc<tokio::sync::Mutex<()>>>>,
}

impl Runner {
    pub fn new(
        actions: Arc<Actions>,
        pretix: &PretixConfig,
        state_db: &Path,
        stop: CancellationToken,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            actions,
            writer: Writer::new(pretix)?,
            is_hosted: pretix.is_hosted(),
            duty: Duty::new(state_db, "run", stop)?,
            turns: Mutex::default(),
        })
    }

    /// Returns once it has been stopped and the steps in flight are recorded.
    pub async fn run(self) {
        let (this, started) = (Arc::new(self), clock::now());
        if !this.duty.take().await {
            return;
        }
        let _ = this.abandon_planning(started).await;
        let mut changes = this.actions.store.audit.changes();
        let mut running = HashMap::new();
        while !this.duty.is_stopped() {
            // Database errors are logged where they arise, and the next round tries again.
            if this.round(&mut running).await.is_err() {
                this.duty.rest(PAUSE_AFTER_ERROR).await;
            }
            tokio::select! {
                _ = changes.changed() => {}
                _ = this.duty.rest(POLL) => {}
            }
        }
        futures_util::future::join_all(running.into_values()).await;
    }

    /// False while writes are paused, or if that cannot be told.
    pub(super) async fn may_send(&self) -> bool {
        !self.duty.is_stopped() && matches!(self.actions.store.paused_by().await, Ok(None))
    }

    /// Within an event, one part at a time is checked and changed. Turns come in order.
    pub(super) async fn turn(&self, event: &EventSlug) -> tokio::sync::OwnedMutexGuard<()> {
        let turn = {
            let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(turns.entry(event.clone()).or_default())
        };
        turn.lock_owned().await
    }

    async fn round(self: &Arc<Self>, running: &mut HashMap<String, JoinHandle<()>>) -> Result<()> {
        running.retain(|_, task| !task.is_finished());
        let store = &self.actions.store;
        let ids = sqlx::query_scalar(
            "SELECT id FROM actions WHERE state = 'executing' AND NOT EXISTS (SELECT * FROM pause)
             ORDER BY updated_at",
        );
        for id in ids.fetch_all(store.db()).await? {
            running.entry(id).or_insert_with_key(|id: &String| {
                let (this, id) = (Arc::clone(self), id.clone());
                tokio::spawn(async move {
                    if executor::execute(&this, &id).await.is_err() {
                        this.duty.rest(PAUSE_AFTER_ERROR).await;
                    }
                })
            });
        }
        store.record_expiries().await
    }

    /// Planning lives in memory, so what an earlier process left unplanned will stay so.
    async fn abandon_planning(&self, started: Millis) -> Result<()> {
        let mut tx = self.actions.store.audit.begin().await?;
        let mut query = select("*");
        query.push(" AND stored_state = 'planning' AND created_at < ").push_bind(started);
        for action in query.build_query_as::<Action>().fetch_all(tx.db()).await? {
            let problem =
                Problem::new(Code::Internal, "The server restarted while it was planning.")
                    .next("Propose it again, with a new request_id if you gave one.");
            conclude(&mut tx, action, State::Failed, Some(problem)).await?;
        }
        tx.commit().await
    }
}
