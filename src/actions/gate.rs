//! The last look before a request leaves. It shares a transaction with the record of that request,
//! so whatever is committed before it counts, and whatever comes after finds the request in flight.

use sqlx::SqliteConnection;

use super::pause::paused_by;
use super::store::load;
use super::{Action, Binding, State, approvals};
use crate::auth::{Agent, agents};
use crate::domain::Result;

pub(super) enum Gate {
    Open,
    /// Changes are paused, or the action is no longer this server's to run.
    NotNow,
    /// With the cause.
    Never(String),
}

pub(super) async fn gate(db: &mut SqliteConnection, shop: &Binding, id: &str) -> Result<Gate> {
    let action = load(&mut *db, id).await?;
    if action.state != State::Executing || !shop.holds(db).await? {
        return Ok(Gate::NotNow);
    }
    if let Some(cause) = action.stop_cause.clone().or(lost_right(db, &action).await?) {
        return Ok(Gate::Never(cause));
    }
    let is_short =
        action.needed_approval() && action.approvals.len() < action.approvals_needed.into();
    if is_short || !approvals::lapsed(db, &action).await?.is_empty() {
        return Ok(Gate::Never(APPROVER_GONE.to_owned()));
    }
    Ok(if paused_by(db).await?.is_some() { Gate::NotNow } else { Gate::Open })
}

pub(super) const APPROVER_GONE: &str =
    "It was stopped because someone who approved it no longer may.";

/// Why whoever asked for it may no longer ask.
pub(super) async fn lost_right(
    db: &mut SqliteConnection,
    action: &Action,
) -> Result<Option<String>> {
    let cause = match Agent::operator_behind(&action.agent_id) {
        Some(id) if !approvals::may_decide(db, id, action).await? => {
            "whoever asked for it no longer may"
        }
        None if agents::is_revoked(db, &action.agent_id).await? => "its agent was revoked",
        _ => return Ok(None),
    };
    Ok(Some(format!("It was stopped because {cause}.")))
}
