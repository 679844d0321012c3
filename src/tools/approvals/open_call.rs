//! A write call that its client keeps open until a person has decided and the action has run.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use crate::actions::{Action, State};
use crate::auth::Agent;
use crate::clock;
use crate::toolkit::options::Window;
use crate::toolkit::prelude::*;
use crate::toolkit::write_result::WriteResult;
use crate::toolkit::{Services, schema};
use crate::tools::find;

/// Each attempt while pretix is down leaves records in the audit log.
const AFTER_A_FAILED_START: Duration = Duration::from_secs(30);

pub struct OpenCall {
    cx: Context,
    tool: &'static Tool,
    pub action: Action,
    /// Why it is approved and cannot start yet.
    obstacle: Option<Problem>,
}

impl OpenCall {
    /// Fails for another agent's action.
    pub async fn find(services: &Arc<Services>, agent: Agent, id: &str) -> Result<Self> {
        let tool = find("execute_pending_action")?;
        services.actions.policy.permits(&tool.origin, &agent.limits)?;
        let action = services.actions.store.get_own(&agent.id, id).await?;
        let cx = Context {
            services: Arc::clone(services),
            agent,
            tool: tool.name,
            dry_run: false,
            deadline: Instant::now(),
            window: Window::default(),
            extras: Arc::default(),
            planning_reader: None,
        };
        Ok(Self { cx, tool, action, obstacle: None })
    }

    /// Does what the agent would do: waits for a decision, and executes the action if it is approved.
    pub async fn follow(&mut self, until: Instant) -> Result<()> {
        let (store, id) = (self.cx.store(), &self.action.id.clone());
        let is_decided = |state| !matches!(state, State::Planning | State::Pending);
        let action = store.wait(id, until, is_decided).await?;
        let is_resting = action.stored_problem().is_some()
            && clock::now().since(store.task_record(id).await?.changed_at) < AFTER_A_FAILED_START;
        if action.state == State::Approved && action.run_at.is_none() && !is_resting {
            match store.start(&self.cx.agent, id).await {
                Err(problem) if problem.code == Code::Internal => return Err(problem),
                started => self.obstacle = started.err(),
            }
        }
        self.action = store.wait(id, until, |state| !state.is_at_work()).await?;
        Ok(())
    }

    /// One that is approved for later is the server's to run, so nobody need wait for it.
    pub fn is_open(&self) -> bool {
        match self.action.state {
            State::Approved => self.action.run_at.is_none(),
            state => state == State::Pending || state.is_at_work(),
        }
    }

    pub fn approval_url(&self) -> Option<String> {
        let Self { cx, action, .. } = self;
        (action.state == State::Pending)
            .then(|| format!("{}/actions/{}", cx.services.public_url, action.id))
    }

    /// For the client's user.
    pub fn status(&self) -> String {
        let summary = self.action.headline.summary.for_agent(self.cx.pii_mode());
        match (self.approval_url(), self.obstacle.as_ref().or(self.action.stored_problem())) {
            (Some(url), _) => format!("{summary}: waiting for a person to approve it at {url}"),
            (_, Some(problem)) => format!("{summary}: {problem}"),
            _ => format!("{summary}: {}", self.action.state),
        }
    }

    /// What the tool would answer now.
    pub async fn result(&self) -> Result<Value> {
        let mut result = serde_json::to_value(WriteResult::of(&self.cx, &self.action).await?)?;
        schema::drop_nulls(&self.tool.output_schema, &mut result);
        Ok(result)
    }

    pub async fn withdraw(&self) -> Result<()> {
        self.cx.store().stop(&self.action.id, self.cx.agent.actor()).await.map(drop)
    }
}
