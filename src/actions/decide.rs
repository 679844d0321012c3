//! What people and agents can do to a waiting action.

use super::pause::refuse_if_paused;
use super::store::{OPEN, load, select};
use super::transition::transition;
use super::{Action, State, Store};
use crate::audit::{Actor, Kind, Tx};
use crate::auth::{Agent, agents};
use crate::domain::{Code, Problem, Result, token};
use crate::{clock, nudges};

pub const MAX_COMMENT_CHARS: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approve,
    /// Approves if need be, and runs it without waiting for the agent.
    Run,
    Reject,
    TakeBack,
}

impl Store {
    /// `seen_digest` is that of the plan which the person was shown.
    pub async fn decide(
        &self,
        id: &str,
        seen_digest: &str,
        verdict: Verdict,
        actor: Actor<'_>,
        comment: &str,
    ) -> Result<()> {
        if comment.chars().count() > MAX_COMMENT_CHARS {
            return Err(Problem::invalid(format!(
                "A comment has at most {MAX_COMMENT_CHARS} characters."
            )));
        }
        let mut tx = self.audit.begin().await?;
        let mut action = load(tx.db(), id).await?;
        if !token::same_secret(&action.plan_digest, seen_digest) {
            return Err(Problem::conflict(
                "This is not the plan that you were shown. Read it again.",
            ));
        }
        // A comment belongs to one decision; running an approved action is not another.
        if (action.state, verdict) != (State::Approved, Verdict::Run) {
            action.comment = Some(comment.trim().to_owned()).filter(|comment| !comment.is_empty());
        }
        if (action.state, action.approvals_needed) == (State::Pending, 2)
            && matches!(verdict, Verdict::Approve | Verdict::Run)
        {
            require_another_person(&action, actor)?;
            if action.first_approver.is_none() {
                action.first_approver = Some(actor.to_string());
                advance(&mut tx, &mut action, State::Pending, Kind::FirstApproval, actor).await?;
                return tx.commit().await;
            }
        }
        let has_approval = action.state == State::Approved || action.first_approver.is_some();
        match (action.state, verdict) {
            (State::Pending, Verdict::Approve | Verdict::Run) => {
                action.decided_by = Some(actor.to_string());
                action.expires_at = clock::now().plus(self.ttl);
                advance(&mut tx, &mut action, State::Approved, Kind::Approved, actor).await?;
            }
            (State::Approved, Verdict::Run) => {}
            (State::Pending | State::Approved, Verdict::Reject) => {
                action.decided_by = Some(actor.to_string());
                advance(&mut tx, &mut action, State::Rejected, Kind::Rejected, actor).await?;
            }
            (State::Pending | State::Approved, Verdict::TakeBack) if has_approval => {
                (action.decided_by, action.first_approver) = (None, None);
                advance(&mut tx, &mut action, State::Pending, Kind::ApprovalTakenBack, actor)
                    .await?;
            }
            (state, _) => {
                return Err(Problem::conflict(format!("This action is already {state}.")));
            }
        }
        if verdict == Verdict::Run {
            advance(&mut tx, &mut action, State::Executing, Kind::Executing, actor).await?;
        }
        tx.commit().await
    }

    /// Hands an approved action to the runner. False if someone else did so first.
    pub async fn start(&self, agent: &Agent, id: &str) -> Result<bool> {
        let mut tx = self.audit.begin().await?;
        let mut action = load(tx.db(), id).await?;
        match action.state {
            State::Approved => {
                advance(&mut tx, &mut action, State::Executing, Kind::Executing, agent.actor())
                    .await?;
                tx.commit().await?;
                Ok(true)
            }
            State::Planning | State::Pending => {
                Err(action.placed(Problem::new(Code::NotApproved, "Nobody has approved it yet.")))
            }
            _ => Ok(false),
        }
    }

    pub async fn withdraw(&self, agent: &Agent, id: &str) -> Result<()> {
        let mut tx = self.audit.begin().await?;
        let mut action = load(tx.db(), id).await?;
        match action.state {
            State::Withdrawn => return Ok(()),
            State::Planning | State::Pending | State::Approved => {}
            _ => {
                let problem =
                    Problem::conflict("Only an action that still waits can be withdrawn.");
                return Err(action
                    .placed(problem)
                    .next("See its outcome with get_pending_action."));
            }
        }
        advance(&mut tx, &mut action, State::Withdrawn, Kind::Withdrawn, agent.actor()).await?;
        tx.commit().await
    }

    /// Revokes its token, withdraws all that it has waiting, and stops its nudges.
    pub async fn revoke_agent(&self, name: &str, actor: Actor<'_>) -> Result<()> {
        let mut tx = self.audit.begin().await?;
        let id = agents::revoke(&mut tx, actor, name).await?;
        nudges::stop_all(&mut tx, Some(&id), actor).await?;
        let mut query = select("*");
        query.push(OPEN).push(" AND state != 'executing' AND agent_id = ").push_bind(id);
        for mut action in query.build_query_as::<Action>().fetch_all(tx.db()).await? {
            advance(&mut tx, &mut action, State::Withdrawn, Kind::Withdrawn, actor).await?;
        }
        tx.commit().await
    }

    pub(super) async fn record_expiries(&self) -> Result<()> {
        let overdue = || {
            let mut query = select("*");
            query.push(" AND stored_state IN ('pending', 'approved') AND state = 'expired'");
            query
        };
        // Looks first, because a transaction would take the write lock every time.
        if overdue().build().fetch_optional(self.db()).await?.is_none() {
            return Ok(());
        }
        let mut tx = self.audit.begin().await?;
        for mut action in overdue().build_query_as::<Action>().fetch_all(tx.db()).await? {
            action.state =
                if action.decided_by.is_some() { State::Approved } else { State::Pending };
            advance(&mut tx, &mut action, State::Expired, Kind::Expired, Actor::Server).await?;
        }
        tx.commit().await
    }
}

/// Anyone with the shell could be both people, so it counts as neither.
fn require_another_person(action: &Action, actor: Actor<'_>) -> Result<()> {
    match actor {
        Actor::Operator(_) if action.first_approver != Some(actor.to_string()) => Ok(()),
        Actor::Operator(_) => Err(Problem::conflict(
            "You have approved it already; the second approval must be someone else's.",
        )),
        _ => Err(Problem::conflict(
            "It needs two different people, who approve in the browser; the shell does not count.",
        )),
    }
}

async fn advance(
    tx: &mut Tx<'_>,
    action: &mut Action,
    to: State,
    kind: Kind,
    actor: Actor<'_>,
) -> Result<()> {
    if to == State::Executing {
        refuse_if_paused(tx.db()).await?;
    }
    let from = std::mem::replace(&mut action.state, to);
    action.problem = None;
    transition(tx, from, action, kind, actor).await
}
