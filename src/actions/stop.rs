//! Ending actions early: one of them, or all that rest on an agent or an operator who is gone
//! or has lost a right.

use std::num::NonZeroU16;

use super::gate::lost_right;
use super::life::Trigger;
use super::store::{load, load_plan, open_actions};
use super::transition::{apply, apply_saying};
use super::{Action, State, Store, approvals};
use crate::audit::{Actor, Tx};
use crate::auth::agents;
use crate::auth::oauth::grants;
use crate::domain::{Code, Limits, Problem, Result, Text, say};
use crate::nudges;

impl Store {
    /// Withdraws an action that has not started. A running one ends after the request in flight,
    /// and a nudge or a letter that waits is not sent.
    pub async fn stop(&self, id: &str, actor: Actor<'_>) -> Result<()> {
        let mut tx = self.audit.begin().await?;
        let mut action = load(tx.db(), id).await?;
        if nudges::stop(&mut tx, &action.id, actor).await? {
            return tx.commit().await;
        }
        let had_letters = nudges::letters::stop(&mut tx, &action.id, actor).await?;
        if had_letters && (action.state != State::Executing || action.stop_cause.is_some()) {
            return tx.commit().await;
        }
        if action.state == State::Withdrawn || action.stop_cause.is_some() {
            return Ok(());
        }
        if !action.state.is_waiting() && !action.state.is_at_work() {
            let problem = Problem::conflict(say!(has_ended_already));
            return Err(action.placed(problem).next("See its outcome with get_pending_action."));
        }
        let who = match actor {
            Actor::Agent(_) => say!(its_agent),
            Actor::Operator(name) => name.into(),
            Actor::Shell | Actor::Server => say!(an_administrator),
        };
        end(&mut tx, &mut action, say!(was_stopped_by, who), actor).await?;
        tx.commit().await
    }

    /// Revokes its token, and ends its actions and its nudges.
    pub async fn revoke_agent(&self, name: &str, actor: Actor<'_>) -> Result<()> {
        let mut tx = self.audit.begin().await?;
        Self::revoke_agent_in(&mut tx, name, actor).await?;
        tx.commit().await
    }

    /// The same, as part of a larger change.
    pub async fn revoke_agent_in(tx: &mut Tx<'_>, name: &str, actor: Actor<'_>) -> Result<()> {
        revoke(tx, name, actor).await?;
        end_those_without_right(tx, actor).await
    }

    /// Gives an agent other limits, and ends what it has begun outside them.
    /// Its lifetime stays unless `days` is given.
    pub async fn change_agent(
        &self,
        id: &str,
        limits: &Limits,
        days: Option<Option<NonZeroU16>>,
        actor: Actor<'_>,
    ) -> Result<()> {
        let mut tx = self.audit.begin().await?;
        let agent = agents::find(tx.db(), id).await?;
        agents::set_limits(&mut tx, actor, &agent, limits).await?;
        if let Some(days) = days {
            agents::set_lifetime(&mut tx, actor, &agent, days).await?;
        }
        if !limits.cover(&agent.limits) {
            end_those_outside(&mut tx, id, limits, actor).await?;
        }
        tx.commit().await
    }

    /// After an operator has gone or lost a role: takes back the approvals that they may no longer
    /// give, and revokes the OAuth agents that a removed one let in. Returns those agents' names.
    pub async fn follow_operators(&self, actor: Actor<'_>) -> Result<Vec<String>> {
        let mut tx = self.audit.begin().await?;
        let orphans = grants::without_operator(tx.db()).await?;
        for name in &orphans {
            revoke(&mut tx, name, actor).await?;
        }
        end_those_without_right(&mut tx, actor).await?;
        tx.commit().await?;
        Ok(orphans)
    }
}

async fn revoke(tx: &mut Tx<'_>, name: &str, actor: Actor<'_>) -> Result<()> {
    let id = agents::revoke(tx, actor, name).await?;
    nudges::stop_all(tx, Some(&id), actor).await
}

async fn end_those_without_right(tx: &mut Tx<'_>, actor: Actor<'_>) -> Result<()> {
    for mut action in open_actions(tx.db()).await? {
        let lapsed = approvals::lapsed(tx.db(), &action).await?;
        match lost_right(tx.db(), &action).await? {
            _ if action.stop_cause.is_some() => {}
            Some(cause) => end(tx, &mut action, cause, actor).await?,
            None if lapsed.is_empty() => {}
            None if action.state == State::Executing => {
                end(tx, &mut action, say!(stopped_approver_gone), actor).await?
            }
            None => {
                for approver in &lapsed {
                    approvals::remove(tx.db(), &mut action, Some(approver)).await?;
                }
                action.comment = None;
                let detail = say!(approval_lapsed, who = Text::join(&lapsed, ", "));
                apply_saying(tx, &mut action, Trigger::TakeBack, actor, None, detail).await?;
            }
        }
    }
    Ok(())
}

async fn end_those_outside(
    tx: &mut Tx<'_>,
    agent_id: &str,
    limits: &Limits,
    actor: Actor<'_>,
) -> Result<()> {
    for id in nudges::still_sending(tx.db(), agent_id).await? {
        let action = load(tx.db(), &id).await?;
        if !is_within(tx, &action, limits).await {
            nudges::stop(tx, &id, actor).await?;
            nudges::letters::stop(tx, &id, actor).await?;
        }
    }
    for mut action in open_actions(tx.db()).await? {
        // One that has no plan yet is held against the new limits once it has one.
        let is_due =
            action.agent_id == agent_id && action.has_plan() && action.stop_cause.is_none();
        if is_due && !is_within(tx, &action, limits).await {
            nudges::letters::stop(tx, &action.id, actor).await?;
            end(tx, &mut action, say!(stopped_agent_limited), actor).await?;
        }
    }
    Ok(())
}

/// A plan that cannot be read counts as outside.
async fn is_within(tx: &mut Tx<'_>, action: &Action, limits: &Limits) -> bool {
    load_plan(tx.db(), action).await.is_ok_and(|plan| plan.is_within(limits))
}

async fn end(tx: &mut Tx<'_>, action: &mut Action, cause: Text, actor: Actor<'_>) -> Result<()> {
    if action.state != State::Executing {
        action.stop_cause = (!matches!(actor, Actor::Agent(_))).then_some(cause);
        let problem = action.stop_cause.clone().map(|cause| Problem::new(Code::Withdrawn, cause));
        return apply(tx, action, Trigger::Withdraw, actor, problem).await;
    }
    action.stop_cause = Some(cause.clone());
    apply_saying(tx, action, Trigger::Stop, actor, None, cause).await
}
