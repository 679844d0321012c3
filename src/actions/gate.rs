//! The last look before a request leaves. It shares a transaction with the record of that request,
//! so whatever is committed before it counts, and whatever comes after finds the request in flight.

use sqlx::SqliteConnection;

use super::pause::paused_by;
use super::store::load;
use super::{Action, Binding, State, approvals};
use crate::auth::{Agent, agents};
use crate::domain::{Result, Text, say};

pub(super) enum Gate {
    Open,
    /// Changes are paused, or the action is no longer this server's to run.
    NotNow,
    /// With the cause.
    Never(Text),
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
        return Ok(Gate::Never(say!(stopped_approver_gone)));
    }
    Ok(if paused_by(db).await?.is_some() { Gate::NotNow } else { Gate::Open })
}

/// Why whoever asked for it may no longer ask.
pub(super) async fn lost_right(db: &mut SqliteConnection, action: &Action) -> Result<Option<Text>> {
    let cause = match Agent::operator_behind(&action.agent_id) {
        Some(id) if !approvals::may_decide(db, id, action).await? => {
            say!(stopped_asker_gone)
        }
        None if agents::is_revoked(db, &action.agent_id).await? => say!(stopped_agent_revoked),
        _ => return Ok(None),
    };
    Ok(Some(cause))
}
