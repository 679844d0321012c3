//! Reading actions.

use std::sync::Arc;

use sqlx::SqliteExecutor;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::plan_cache::PlanCache;
use super::{Action, POLL, State};
use crate::audit::Audit;
use crate::config::ApprovalConfig;
use crate::db::Db;
use crate::domain::{Problem, Result, excerpt, say};
use crate::plan::Plan;

#[derive(Clone)]
pub struct Store {
    pub audit: Audit,
    pub lifetimes: ApprovalConfig,
    /// Ends every [`Self::wait`], so that its caller is answered before the process exits.
    pub closing: CancellationToken,
    plans: Arc<PlanCache>,
}

/// The actions that meet a condition. `?1` is the time, and the given values follow it.
///
/// An overdue one has its `state` as ended even before the runner has stored that. Only a condition
/// on `stored_state` can use the index.
macro_rules! actions_where {
    ($condition:literal $(, $value:expr)* $(,)?) => {
        sqlx::query_as!(
            $crate::actions::Action,
            r#"SELECT number AS "number!", id AS "id!", agent_id, agent_name, tool, event, events,
                 state AS "state!: crate::actions::State", stored_state, plan_digest, headline,
                 agent_reason, why_ask, approvals_needed, rules, decided_by, comment, problem,
                 created_at, expires_at, is_purged, differences, has_unseen_differences, stop_cause,
                 halted_at, may_have_run, finishes, undoes, repeats, run_at, edits, needs_passkey,
                 state = 'executing' AND EXISTS (SELECT * FROM pause) AS "is_paused!: bool",
                 (SELECT json_group_array(json_object('actor', actor, 'operator_id', operator_id,
                    'plan_digest', given.plan_digest, 'comment', given.comment) ORDER BY given.rowid)
                  FROM approvals given WHERE action_id = id) AS "approvals!: _"
               FROM (SELECT rowid AS number, id, agent_id, agent_name, tool, event, events,
                 iif(state IN ('pending', 'approved') AND expires_at <= ?1,
                   iif(may_have_run, 'unknown', 'expired'), state) AS state,
                 state AS stored_state, call_digest, plan_digest, headline, agent_reason, why_ask,
                 approvals_needed, rules, decided_by, comment, problem, created_at, updated_at,
                 expires_at, is_purged, differences, has_unseen_differences, stop_cause, halted_at,
                 may_have_run, finishes, undoes, repeats, run_at, edits, needs_passkey FROM actions)
               WHERE "# + $condition,
            $crate::clock::now() $(, $value)*
        )
    };
}
pub(super) use actions_where;

/// Oldest first. Those that are overdue but not yet stored as ended are among them.
pub(super) async fn stored_as_open(db: impl SqliteExecutor<'_>) -> Result<Vec<Action>> {
    let open = actions_where!(
        "stored_state IN ('planning', 'pending', 'approved', 'executing') ORDER BY number"
    );
    Ok(open.fetch_all(db).await?)
}

/// Oldest first.
pub(super) async fn open_actions(db: impl SqliteExecutor<'_>) -> Result<Vec<Action>> {
    let mut open = stored_as_open(db).await?;
    open.retain(|action| action.state == action.stored_state);
    Ok(open)
}

pub(super) async fn load(db: impl SqliteExecutor<'_>, id: &str) -> Result<Action> {
    let found = actions_where!("id = ?2", id.trim().to_ascii_lowercase());
    found.fetch_optional(db).await?.ok_or_else(|| no_such_action(id))
}

pub(super) async fn load_plan(db: impl SqliteExecutor<'_>, action: &Action) -> Result<Plan> {
    let query = sqlx::query_scalar!("SELECT plan FROM plans WHERE action_id = ?", action.id);
    let json: Option<String> = query.fetch_optional(db).await?;
    let json = json.ok_or_else(|| action.placed(Problem::conflict(say!(has_no_plan))))?;
    // Thousands of parts take long enough to hold other requests up.
    let digest = action.plan_digest.clone();
    tokio::task::spawn_blocking(move || Plan::thaw(&json, &digest))
        .await
        .map_err(Problem::internal)?
}

fn no_such_action(id: &str) -> Problem {
    Problem::not_found(say!(no_such_action, id = excerpt(id)))
        .next("Find the id with list_pending_actions.")
}

impl Store {
    pub fn new(audit: Audit, lifetimes: ApprovalConfig) -> Self {
        Self { audit, lifetimes, closing: CancellationToken::new(), plans: Arc::default() }
    }

    pub fn db(&self) -> &Db {
        &self.audit.db
    }

    pub async fn get(&self, id: &str) -> Result<Action> {
        load(self.db(), id).await
    }

    /// Another agent's action is indistinguishable from none.
    pub async fn get_own(&self, agent_id: &str, id: &str) -> Result<Action> {
        let action = self.get(id).await?;
        if action.agent_id == agent_id { Ok(action) } else { Err(no_such_action(id)) }
    }

    pub async fn plan(&self, action: &Action) -> Result<Arc<Plan>> {
        if let Some(plan) = self.plans.get(&action.plan_digest).filter(|_| action.has_plan()) {
            return Ok(plan);
        }
        self.stored_plan(action).await
    }

    /// Read from the database, and checked against its digest.
    pub(super) async fn stored_plan(&self, action: &Action) -> Result<Arc<Plan>> {
        let plan = Arc::new(load_plan(self.db(), action).await?);
        self.plans.put(&action.plan_digest, &plan);
        Ok(plan)
    }

    /// Those of the agent's call, as JSON. The first format of the database did not keep them.
    pub async fn arguments(&self, action: &Action) -> Result<Option<String>> {
        let stored =
            sqlx::query_scalar!("SELECT arguments FROM plans WHERE action_id = ?", action.id);
        Ok(stored.fetch_optional(self.db()).await?.flatten())
    }

    /// An action that has no plan yet reads as one without parts.
    pub async fn plan_or_none(&self, action: &Action) -> Result<Arc<Plan>> {
        if action.has_plan() {
            return self.plan(action).await;
        }
        Ok(Plan::together(action.headline.summary.clone(), Vec::new()).into())
    }

    /// Returns once `is_there` holds or the deadline passes, whichever process makes the change.
    pub async fn wait(
        &self,
        id: &str,
        deadline: Instant,
        is_there: impl Fn(State) -> bool,
    ) -> Result<Action> {
        let mut changes = self.audit.changes();
        loop {
            let action = self.get(id).await?;
            if is_there(action.state) || Instant::now() >= deadline || self.closing.is_cancelled() {
                return Ok(action);
            }
            let _ = tokio::time::timeout_at(deadline.min(Instant::now() + POLL), changes.changed())
                .await;
        }
    }

    pub async fn has_actions(&self) -> Result<bool> {
        Ok(sqlx::query_scalar!(r#"SELECT EXISTS (SELECT * FROM actions) AS "any!: bool""#)
            .fetch_one(self.db())
            .await?)
    }

    /// Changes whenever anything that a page shows may have changed.
    pub async fn pulse(&self) -> Result<String> {
        Ok(sqlx::query_scalar!(
            r#"SELECT concat((SELECT max(id) FROM audit), '.',
                 (SELECT max(rowid) FROM steps), '.',
                 (SELECT count(*) FROM letters WHERE state = 'queued')
                   + (SELECT count(*) FROM letters WHERE state = 'sending')) AS "pulse!: String""#
        )
        .fetch_one(self.db())
        .await?)
    }
}
