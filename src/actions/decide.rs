//! What people and agents can do to a waiting action.

use super::life::Trigger;
use super::schedule::require_due;
use super::store::{actions_where, load};
use super::transition::{apply, apply_saying};
use super::{Action, State, Store, approvals, schedule};
use crate::audit::{Actor, Tx};
use crate::auth::Agent;
use crate::clock::{self, Millis};
use crate::domain::{Code, Problem, Result, say, token};

pub const MAX_COMMENT_CHARS: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approve,
    /// Approves if need be, and runs it without waiting for the agent.
    Run,
    /// Approves it, and has the server start it at that time.
    #[serde(skip)]
    RunAt(Millis),
    Reject,
    TakeBack,
}

/// Who decides, and whether they have confirmed this very decision with a passkey.
#[derive(Clone, Copy)]
pub struct Decider<'a> {
    pub actor: Actor<'a>,
    pub used_passkey: bool,
}

impl Store {
    /// `seen_terms` is [`Action::terms`] as the person was shown it.
    pub async fn decide(
        &self,
        id: &str,
        seen_terms: &str,
        verdict: Verdict,
        decider: Decider<'_>,
        comment: &str,
    ) -> Result<()> {
        let actor = decider.actor;
        if comment.chars().count() > MAX_COMMENT_CHARS {
            return Err(Problem::invalid(say!(
                comment_too_long,
                max_comment_chars = MAX_COMMENT_CHARS
            )));
        }
        let mut tx = self.audit.begin().await?;
        let mut action = load(tx.db(), id).await?;
        if !token::same_secret(&action.terms(), seen_terms) {
            return Err(Problem::conflict(say!(not_the_plan_shown)));
        }
        // A comment belongs to one decision; running an approved action is not another.
        if (action.state, verdict) != (State::Approved, Verdict::Run) {
            action.comment = Some(comment.trim().to_owned()).filter(|comment| !comment.is_empty());
        }
        match verdict {
            Verdict::Run if action.state == State::Approved => require_due(&action)?,
            Verdict::RunAt(at) => {
                action.run_at = Some(schedule::checked(&action, at)?);
                self.approve(&mut tx, &mut action, decider).await?
            }
            Verdict::Approve | Verdict::Run => self.approve(&mut tx, &mut action, decider).await?,
            Verdict::Reject => {
                action.decided_by = Some(actor.to_string());
                apply(&mut tx, &mut action, Trigger::Reject, actor, None).await?;
            }
            Verdict::TakeBack if action.approvals.is_empty() => {
                return Err(Problem::conflict(say!(action_is_already, state = action.state)));
            }
            Verdict::TakeBack => {
                approvals::remove(tx.db(), &mut action, None).await?;
                if action.state.is_waiting() {
                    action.expires_at = clock::now().plus(self.lifetimes.to_decide());
                }
                apply(&mut tx, &mut action, Trigger::TakeBack, actor, None).await?;
            }
        }
        if (verdict, action.state) == (Verdict::Run, State::Approved) && action.is_due() {
            apply(&mut tx, &mut action, Trigger::Start, actor, None).await?;
        }
        tx.commit().await
    }

    async fn approve(
        &self,
        tx: &mut Tx<'_>,
        action: &mut Action,
        Decider { actor, used_passkey }: Decider<'_>,
    ) -> Result<()> {
        if action.state == State::Pending && action.needs_passkey && !used_passkey {
            return Err(Problem::conflict(say!(approval_lacks_passkey)));
        }
        if (action.state, action.approvals_needed) == (State::Pending, 2) {
            require_another_person(action, actor)?;
        }
        let lifetime = self.lifetimes.to_use_approval();
        if action.state == State::Pending
            && action.run_at.is_some_and(|at| clock::now().since(at) > lifetime)
        {
            return Err(Problem::conflict(say!(chosen_time_is_long_past)));
        }
        let is_enough = action.approvals.len() + 1 >= action.approvals_needed.into();
        if is_enough {
            let start = clock::now().max(action.run_at.unwrap_or(clock::now()));
            (action.decided_by, action.expires_at) =
                (Some(actor.to_string()), start.plus(lifetime));
        }
        // The agent reads what each of them has said.
        let own = action.comment.take();
        let earlier = action.approvals.iter().filter_map(|approval| approval.comment.clone());
        action.comment = earlier.chain(own.clone()).reduce(|all, next| all + "\n" + &next);
        let detail = match action.run_at {
            Some(at) => action.headline.summary.clone() + " " + say!(runs_at, time = at.rfc3339()),
            None => action.headline.summary.clone(),
        };
        let detail =
            if used_passkey { detail + " " + say!(confirmed_with_passkey) } else { detail };
        apply_saying(tx, action, Trigger::Approve { is_enough }, actor, None, detail).await?;
        approvals::add(tx.db(), action, actor, own).await
    }

    /// Hands an approved action to the runner. False if someone else did so first.
    pub async fn start(&self, agent: &Agent, id: &str) -> Result<bool> {
        let mut tx = self.audit.begin().await?;
        let mut action = load(tx.db(), id).await?;
        match action.state {
            State::Approved => {
                require_due(&action).map_err(|problem| {
                    action.placed(Problem::new(Code::NotApproved, problem.cause).next(
                        "Do nothing more: the server starts it then. get_pending_action shows \
                         how it ended.",
                    ))
                })?;
                apply(&mut tx, &mut action, Trigger::Start, agent.actor(), None).await?;
                tx.commit().await?;
                Ok(true)
            }
            State::Planning | State::Pending => {
                Err(action.placed(Problem::new(Code::NotApproved, say!(nobody_has_approved))))
            }
            _ => Ok(false),
        }
    }

    pub(super) async fn record_expiries(&self) -> Result<()> {
        let overdue =
            || actions_where!("stored_state IN ('pending', 'approved') AND state != stored_state");
        // Looks first, because a transaction would take the write lock every time.
        if overdue().fetch_optional(self.db()).await?.is_none() {
            return Ok(());
        }
        let mut tx = self.audit.begin().await?;
        for mut action in overdue().fetch_all(tx.db()).await? {
            let may_have_run = action.may_have_run;
            let problem =
                may_have_run.then(|| Problem::new(Code::UnknownOutcome, say!(may_have_run)));
            apply(&mut tx, &mut action, Trigger::Expire { may_have_run }, Actor::Server, problem)
                .await?;
        }
        tx.commit().await
    }
}

/// Anyone with the shell could be both people, so it counts as neither.
fn require_another_person(action: &Action, actor: Actor<'_>) -> Result<()> {
    match actor {
        Actor::Operator(_) if !action.is_approved_by(actor) => Ok(()),
        Actor::Operator(_) => Err(Problem::conflict(say!(approved_already))),
        _ => Err(Problem::conflict(say!(shell_does_not_count))),
    }
}
