//! Storing a change of state. Nothing else writes an action's state.

use sqlx::types::Json;

use super::life::{Ending, Refusal, Trigger, next};
use super::pause::refuse_if_paused;
use super::{Action, State, differences};
use crate::audit::{Actor, Kind, Tx};
use crate::clock;
use crate::domain::{Problem, Result, Text, say};
use crate::policy::usage;

/// Stores `action` in its next state, with its other fields as they now are and an audit record.
/// `problem` says why it does not run, or not wholly.
pub(super) async fn apply(
    tx: &mut Tx<'_>,
    action: &mut Action,
    trigger: Trigger,
    actor: Actor<'_>,
    problem: Option<Problem>,
) -> Result<()> {
    let detail = problem.as_ref().map_or(&action.headline.summary, |problem| &problem.cause);
    let detail = detail.clone();
    apply_saying(tx, action, trigger, actor, problem, detail).await
}

/// Like [`apply`], with a record that says more than how the action now stands.
pub(super) async fn apply_saying(
    tx: &mut Tx<'_>,
    action: &mut Action,
    trigger: Trigger,
    actor: Actor<'_>,
    problem: Option<Problem>,
    detail: Text,
) -> Result<()> {
    // An overdue action reads as ended before that has been recorded.
    let is_recording = matches!(trigger, Trigger::Expire { .. } | Trigger::Restore { .. });
    let from = if is_recording { action.stored_state } else { action.state };
    let already = |Refusal(state)| Problem::conflict(say!(action_is_already, state));
    let to = next(from, trigger).map_err(already)?;
    if to == State::Executing && from != State::Executing {
        refuse_if_paused(tx.db()).await?;
    }
    (action.state, action.stored_state, action.problem) = (to, to, problem.map(Json));
    action.halted_at = action.halted_at.filter(|_| to == State::Executing);
    if to == State::Pending && !matches!(trigger, Trigger::Approve { .. }) {
        action.run_at = action.run_at.filter(|_| !action.approvals.is_empty());
    }
    store(tx, from, action).await?;
    // Whoever approved it expects it to have happened.
    let is_let_down = match trigger {
        Trigger::End(Ending::Stale) => action.needed_approval(),
        _ => action.did_not_run() && action.run_at.is_some(),
    };
    if is_let_down {
        differences::keep_in_inbox(tx.db(), &action.id).await?;
    }
    if matches!(to, State::Stale | State::Failed | State::Expired | State::Withdrawn) {
        usage::release(tx.db(), &action.id).await?;
    }
    let kind = kind_of(trigger);
    match kind {
        Kind::Unknown | Kind::Partial | Kind::Halted => {
            tracing::warn!(action = action.id, tool = action.tool, %actor, "{kind}");
        }
        _ => tracing::info!(action = action.id, tool = action.tool, %actor, "{kind}"),
    }
    tx.record(action.entry(kind, actor, detail)).await
}

async fn store(tx: &mut Tx<'_>, from: State, action: &Action) -> Result<()> {
    let moved = sqlx::query!(
        "UPDATE actions SET state = ?, event = ?, plan_digest = ?, headline = ?, why_ask = ?,
           decided_by = ?, comment = ?, problem = ?, expires_at = ?, updated_at = ?,
           approvals_needed = ?, rules = ?, events = ?, stop_cause = ?, halted_at = ?,
           may_have_run = ?, finishes = ?, undoes = ?, repeats = ?, run_at = ?, edits = ?,
           needs_passkey = ?
         WHERE id = ? AND state = ?",
        action.state,
        action.event,
        action.plan_digest,
        Json(&*action.headline),
        Json(&*action.why_ask),
        action.decided_by,
        action.comment,
        action.stored_problem().map(Json),
        action.expires_at,
        clock::now(),
        action.approvals_needed,
        Json(&*action.rules),
        Json(&*action.events),
        action.stop_cause,
        action.halted_at,
        action.may_have_run,
        action.finishes,
        action.undoes,
        action.repeats,
        action.run_at,
        Json(&*action.edits),
        action.needs_passkey,
        action.id,
        from
    )
    .execute(tx.db())
    .await?;
    match moved.rows_affected() {
        1 => Ok(()),
        _ => Err(Problem::conflict(say!(action_has_moved_on, id = action.id, from))),
    }
}

fn kind_of(trigger: Trigger) -> Kind {
    match trigger {
        Trigger::Plan { .. } => Kind::Proposed,
        Trigger::Approve { is_enough: false } => Kind::FirstApproval,
        Trigger::Approve { is_enough: true } => Kind::Approved,
        Trigger::Reject => Kind::Rejected,
        Trigger::TakeBack => Kind::ApprovalTakenBack,
        Trigger::Edit => Kind::Edited,
        Trigger::Start => Kind::Executing,
        Trigger::Stop => Kind::Stopped,
        Trigger::Halt => Kind::Halted,
        Trigger::Postpone => Kind::Postponed,
        Trigger::Settle(_) => Kind::Settled,
        Trigger::Restore { .. } => Kind::Restored,
        Trigger::End(Ending::Executed) => Kind::Executed,
        Trigger::End(Ending::Partial) => Kind::Partial,
        Trigger::End(Ending::Unknown) | Trigger::Expire { may_have_run: true } => Kind::Unknown,
        Trigger::End(Ending::Failed) | Trigger::FailPlanning => Kind::Failed,
        Trigger::End(Ending::Stale) | Trigger::Outdate => Kind::Stale,
        Trigger::End(Ending::Expired) | Trigger::Expire { .. } => Kind::Expired,
        Trigger::End(Ending::Withdrawn) | Trigger::Withdraw => Kind::Withdrawn,
    }
}
