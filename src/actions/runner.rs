//! Runs whatever is in state `executing`, whoever put it there.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::claims::Claims;
use super::{Actions, POLL, StepState, executor};
use crate::clock;
use crate::db::ExclusiveJob;
use crate::domain::{EventSlug, Result};
use crate::plan::Scope;
use crate::pretix::Writer;

const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(3);

pub struct Runner {
    pub(super) actions: Arc<Actions>,
    pub(super) writer: Writer,
    pub(super) job: ExclusiveJob,
    pub(super) claims: Claims,
    turns: Mutex<HashMap<Option<EventSlug>, Arc<tokio::sync::Mutex<()>>>>,
}

impl Runner {
    pub fn new(
        actions: Arc<Actions>,
        state_db: &Path,
        stop: CancellationToken,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            writer: Writer::beside(&actions.reader),
            actions,
            claims: Claims::default(),
            job: ExclusiveJob::new(state_db, "run", stop)?,
            turns: Mutex::default(),
        })
    }

    /// Returns once it has been stopped and the steps in flight are recorded.
    pub async fn run(self) {
        let (this, started) = (Arc::new(self), clock::now());
        if !this.job.take().await {
            return;
        }
        while this.claim_steps_in_flight().await.is_err() && this.job.rest(PAUSE_AFTER_ERROR).await
        {
        }
        let mut changes = this.actions.store.audit.changes();
        let mut running = HashMap::new();
        while !this.job.is_stopped() {
            // Database errors are logged where they arise, and the next round tries again.
            match this.round(&mut running, started).await {
                Ok(true) => {}
                Ok(false) => {
                    tracing::error!(
                        "the database now belongs to another shop; restart with its settings"
                    );
                    break;
                }
                Err(_) => drop(this.job.rest(PAUSE_AFTER_ERROR).await),
            }
            tokio::select! {
                _ = changes.changed() => {}
                _ = this.job.rest(POLL) => {}
            }
        }
        futures_util::future::join_all(running.into_values()).await;
    }

    /// They go first, because another change to their targets would hide what became of them.
    async fn claim_steps_in_flight(&self) -> Result<()> {
        let store = &self.actions.store;
        let ids = sqlx::query_scalar!(
            "SELECT id FROM steps s CROSS JOIN actions a ON id = action_id
             WHERE s.state = 'sending' AND a.state = 'executing'"
        );
        let ids: Vec<String> = ids.fetch_all(store.db()).await?;
        for id in ids {
            let action = store.get(&id).await?;
            let (plan, progress) = (store.plan(&action).await.ok(), store.progress(&action).await?);
            let index = progress.first_in(StepState::Sending).map(|record| record.place().0);
            if let Some(part) =
                plan.as_ref().zip(index).and_then(|(plan, index)| plan.parts.get(index as usize))
            {
                self.claims.take(&id, part);
            }
        }
        Ok(())
    }

    /// Turns come in order.
    pub(super) async fn turn(&self, scope: &Scope) -> tokio::sync::OwnedMutexGuard<()> {
        let turn = {
            let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(turns.entry(scope.slug().cloned()).or_default())
        };
        turn.lock_owned().await
    }

    /// False once the database belongs to another shop, whose server then takes over.
    async fn round(
        self: &Arc<Self>,
        running: &mut HashMap<String, JoinHandle<()>>,
        started: clock::Millis,
    ) -> Result<bool> {
        running.retain(|_, task| !task.is_finished());
        let store = &self.actions.store;
        if !self.actions.shop.holds(&mut *store.db().acquire().await?).await? {
            return Ok(false);
        }
        store.start_those_due().await?;
        let ids = sqlx::query_scalar!(
            "SELECT id FROM actions WHERE state = 'executing'
               AND (stop_cause IS NOT NULL OR NOT EXISTS (SELECT * FROM pause))
             ORDER BY updated_at"
        );
        for id in ids.fetch_all(store.db()).await? {
            running.entry(id).or_insert_with_key(|id: &String| {
                let (this, id) = (Arc::clone(self), id.clone());
                tokio::spawn(async move {
                    let ran = executor::execute(&this, &id).await;
                    if this
                        .actions
                        .store
                        .get(&id)
                        .await
                        .is_ok_and(|action| action.state != super::State::Executing)
                    {
                        this.claims.release(&id);
                    }
                    if ran.is_err() {
                        this.job.rest(PAUSE_AFTER_ERROR).await;
                    }
                })
            });
        }
        store.abandon_planning(started).await?;
        store.record_expiries().await.map(|()| true)
    }
}
