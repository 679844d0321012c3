//! Moving an action from one state to the next.

use sqlx::types::Json;

use super::{Action, State};
use crate::audit::{Actor, Entry, Kind, Tx};
use crate::clock;
use crate::domain::{Problem, Result};
use crate::policy::usage;

/// Stores `action` as it now is, provided that it is still in state `from`, with its audit record.
pub(super) async fn transition(
    tx: &mut Tx<'_>,
    from: State,
    action: &Action,
    kind: Kind,
    actor: Actor<'_>,
) -> Result<()> {
    let detail = action.stored_problem().map_or(&action.headline.summary, |problem| &problem.cause);
    transition_with(tx, from, action, action.entry(kind, actor, detail.masked())).await
}

/// Like [`transition`], with a record that says more than how the action now stands.
pub(super) async fn transition_with(
    tx: &mut Tx<'_>,
    from: State,
    action: &Action,
    entry: Entry<'_>,
) -> Result<()> {
    let moved = sqlx::query(
        "UPDATE actions SET state = ?, event = ?, plan_digest = ?, headline = ?, why_ask = ?,
           decided_by = ?, comment = ?, problem = ?, expires_at = ?, updated_at = ?,
           approvals_needed = ?, first_approver = ?, rules = ?, events = ?
         WHERE id = ? AND state = ?",
    )
    .bind(action.state)
    .bind(&action.event)
    .bind(&action.plan_digest)
    .bind(Json(&*action.headline))
    .bind(Json(&*action.why_ask))
    .bind(&action.decided_by)
    .bind(&action.comment)
    .bind(action.stored_problem().map(Json))
    .bind(action.expires_at)
    .bind(clock::now())
    .bind(action.approvals_needed)
    .bind(&action.first_approver)
    .bind(Json(&*action.rules))
    .bind(Json(&*action.events))
    .bind(&action.id)
    .bind(from)
    .execute(tx.db())
    .await?;
    if moved.rows_affected() != 1 {
        return Err(Problem::conflict(format!("Action {} is no longer {from}.", action.id)));
    }
    if matches!(action.state, State::Stale | State::Failed | State::Expired) {
        usage::release(tx.db(), &action.id).await?;
    }
    let Entry { kind, actor, .. } = entry;
    match kind {
        Kind::Unknown | Kind::Partial => {
            tracing::warn!(action = action.id, tool = action.tool, %actor, "{kind}");
        }
        _ => tracing::info!(action = action.id, tool = action.tool, %actor, "{kind}"),
    }
    tx.record(entry).await
}

/// Ends an action that is at work or can no longer run.
pub(super) async fn conclude(
    tx: &mut Tx<'_>,
    mut action: Action,
    state: State,
    problem: Option<Problem>,
) -> Result<()> {
    let kind = match state {
        State::Executed => Kind::Executed,
        State::Expired => Kind::Expired,
        State::Stale => Kind::Stale,
        State::Partial => Kind::Partial,
        State::Unknown => Kind::Unknown,
        State::Approved => Kind::Postponed,
        _ => Kind::Failed,
    };
    let from = std::mem::replace(&mut action.state, state);
    action.problem = problem.map(Json);
    transition(tx, from, &action, kind, Actor::Server).await
}
