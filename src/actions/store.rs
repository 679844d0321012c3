//! Reading actions.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use sqlx::types::Json;
use sqlx::{QueryBuilder, Sqlite, SqliteExecutor};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::plan_cache::PlanCache;
use super::{Action, POLL, State};
use crate::audit::Audit;
use crate::clock;
use crate::db::{Db, Slice, Window};
use crate::domain::{Problem, Result, excerpt};
use crate::plan::Plan;

#[derive(Clone)]
pub struct Store {
    pub audit: Audit,
    /// How long a proposal can be approved, and then how long the approval can be used.
    pub ttl: Duration,
    /// Ends every [`Self::wait`], so that its caller is answered before the process exits.
    pub closing: CancellationToken,
    plans: Arc<PlanCache>,
}

/// An empty field matches everything.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HistoryFilter {
    pub state: String,
    pub tool: String,
    pub event: String,
    pub agent: String,
    /// Only actions older than the one with this number.
    pub before: Option<i64>,
}

/// Overdue actions read as expired even before the runner has recorded it.
pub(super) fn select(columns: &'static str) -> QueryBuilder<Sqlite> {
    let mut query = QueryBuilder::new(format!(
        "SELECT {columns} FROM (
           SELECT rowid AS number, id, agent_id, agent_name, tool, event, call_digest, plan_digest,
             headline, agent_reason, why_ask, decided_by, comment, problem, created_at, updated_at,
             expires_at, approvals_needed, rules, events, is_purged,
             differences, has_unseen_differences, stop_cause, halted_at, may_have_run, finishes,
             (SELECT json_group_array(json_object('actor', actor, 'operator_id', operator_id,
                'plan_digest', a.plan_digest) ORDER BY a.rowid)
              FROM approvals a WHERE action_id = actions.id) AS approvals,
             state AS stored_state,
             iif(state IN ('pending', 'approved') AND expires_at <= "
    ));
    query.push_bind(clock::now()).push(
        ", iif(may_have_run, 'unknown', 'expired'), state) AS state FROM actions) WHERE true",
    );
    query
}

/// The events that someone is confined to, if they are.
pub type Scope<'a> = Option<&'a [String]>;

/// A [`select`] of the actions that touch no event outside `scope`.
fn select_within(columns: &'static str, scope: Scope) -> QueryBuilder<Sqlite> {
    let mut query = select(columns);
    if let Some(slugs) = scope {
        query.push(" AND NOT EXISTS (SELECT * FROM json_each(events) WHERE value NOT IN");
        query.push(" (SELECT value FROM json_each(").push_bind(Json(slugs)).push(")))");
    }
    query
}

/// Narrows a [`select`] in a way that can use the index on states.
pub(super) const OPEN: &str =
    " AND stored_state IN ('planning', 'pending', 'approved', 'executing')
    AND state = stored_state";

pub(super) async fn open_actions(db: impl SqliteExecutor<'_>) -> Result<Vec<Action>> {
    Ok(select("*").push(OPEN).build_query_as().fetch_all(db).await?)
}

pub(super) async fn load(db: impl SqliteExecutor<'_>, id: &str) -> Result<Action> {
    let mut query = select("*");
    query.push(" AND id = ").push_bind(id.trim().to_ascii_lowercase());
    query.build_query_as().fetch_optional(db).await?.ok_or_else(|| no_such_action(id))
}

pub(super) async fn load_plan(db: impl SqliteExecutor<'_>, action: &Action) -> Result<Plan> {
    let query = sqlx::query_scalar("SELECT plan FROM plans WHERE action_id = ?").bind(&action.id);
    let json: Option<String> = query.fetch_optional(db).await?;
    let json = json.ok_or_else(|| {
        action.placed(Problem::conflict("It has no plan, or is too old to have one."))
    })?;
    // Thousands of parts take long enough to hold other requests up.
    let digest = action.plan_digest.clone();
    tokio::task::spawn_blocking(move || Plan::thaw(&json, &digest))
        .await
        .map_err(Problem::internal)?
}

fn no_such_action(id: &str) -> Problem {
    Problem::not_found(format!("There is no action {}.", excerpt(id)))
        .next("Find the id with list_pending_actions.")
}

impl Store {
    pub fn new(audit: Audit, ttl: Duration) -> Self {
        Self { audit, ttl, closing: CancellationToken::new(), plans: Arc::default() }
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

    /// What is open, oldest first, and what ended in a way that a person should look at.
    pub async fn inbox(&self, scope: Scope<'_>) -> Result<Vec<Action>> {
        let mut query = select_within("*", scope);
        query.push(OPEN).push(" ORDER BY number");
        let mut actions: Vec<Action> = query.build_query_as().fetch_all(self.db()).await?;
        let mut query = select_within("*", scope);
        query.push(" AND stored_state IN ('unknown', 'partial') AND (stored_state = 'unknown' OR updated_at > ");
        query.push_bind(clock::now().minus(7 * clock::DAY)).push(") ORDER BY number DESC LIMIT 50");
        actions.extend(query.build_query_as().fetch_all(self.db()).await?);
        let mut query = select_within("*", scope);
        query.push(" AND has_unseen_differences");
        let mut unseen: Vec<Action> = query.build_query_as().fetch_all(self.db()).await?;
        unseen.retain(|action| actions.iter().all(|known| known.id != action.id));
        actions.extend(unseen);
        Ok(actions)
    }

    /// Those that a person must approve, settle or look at.
    pub async fn count_waiting(&self, scope: Scope<'_>) -> Result<i64> {
        let mut query = select_within("count(*)", scope);
        query.push(" AND stored_state IN ('pending', 'unknown') AND state != 'expired'");
        let mut unseen = select_within("count(*)", scope);
        unseen.push(" AND has_unseen_differences AND state != 'unknown'");
        let open: i64 = query.build_query_scalar().fetch_one(self.db()).await?;
        Ok(open + unseen.build_query_scalar::<i64>().fetch_one(self.db()).await?)
    }

    /// How many are open or unknown, by state.
    pub async fn count_unfinished(&self) -> Result<Vec<(State, i64)>> {
        let mut counts = Vec::new();
        for state in [State::Pending, State::Approved, State::Executing, State::Unknown] {
            let count = sqlx::query_scalar("SELECT count(*) FROM actions WHERE state = ?");
            counts.push((state, count.bind(state).fetch_one(self.db()).await?));
        }
        Ok(counts)
    }

    pub async fn history(
        &self,
        scope: Scope<'_>,
        filter: &HistoryFilter,
        limit: u32,
    ) -> Result<Slice<Action>> {
        let newest =
            sqlx::query_scalar("SELECT max(rowid) FROM actions").fetch_one(self.db()).await?;
        let (window, mut query) =
            (Window::new(filter.before, newest, true), select_within("*", scope));
        query
            .push(" AND number >= ")
            .push_bind(window.0.start)
            .push(" AND number < ")
            .push_bind(window.0.end);
        for (column, value) in [
            ("state", &filter.state),
            ("tool", &filter.tool),
            ("event", &filter.event),
            ("agent_name", &filter.agent),
        ] {
            if !value.trim().is_empty() {
                query.push(format_args!(" AND {column} = ")).push_bind(value.trim());
                query.push(" COLLATE NOCASE");
            }
        }
        query.push(" ORDER BY number DESC LIMIT ").push_bind(limit + 1);
        Ok(window.slice(
            query.build_query_as().fetch_all(self.db()).await?,
            limit,
            |action: &Action| action.number,
        ))
    }

    /// One page of an agent's actions, newest first, and how many there are.
    pub async fn of_agent(
        &self,
        agent_id: &str,
        state: Option<State>,
        (offset, limit): (usize, usize),
    ) -> Result<(Vec<Action>, usize)> {
        let own = |columns| {
            let mut query = select(columns);
            query.push(" AND agent_id = ").push_bind(agent_id);
            if let Some(state) = state {
                query.push(" AND state = ").push_bind(state);
            }
            query
        };
        let total: u32 = own("count(*)").build_query_scalar().fetch_one(self.db()).await?;
        let mut query = own("*");
        query.push(format_args!(" ORDER BY number DESC LIMIT {limit} OFFSET {offset}"));
        Ok((query.build_query_as().fetch_all(self.db()).await?, total as usize))
    }

    pub async fn has_actions(&self) -> Result<bool> {
        Ok(sqlx::query_scalar("SELECT EXISTS (SELECT * FROM actions)").fetch_one(self.db()).await?)
    }

    /// Changes whenever anything that a page shows may have changed.
    pub async fn pulse(&self) -> Result<String> {
        let pulse =
            "SELECT concat((SELECT max(id) FROM audit), '.', (SELECT max(rowid) FROM steps))";
        Ok(sqlx::query_scalar(pulse).fetch_one(self.db()).await?)
    }
}
