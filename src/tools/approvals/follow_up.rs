//! An operator's undo or finish of any agent's action.

use std::sync::Arc;

use tokio::time::Instant;

use crate::actions::{Actions, Call, IfResent};
use crate::auth::Agent;
use crate::toolkit::call::WORK_TIME;
use crate::toolkit::prelude::*;

#[derive(Clone, Copy)]
pub enum FollowUp {
    Undo,
    Finish,
}

/// Returns the new action's id.
pub async fn follow_up(
    actions: &Arc<Actions>,
    asker: Agent,
    id: &str,
    kind: FollowUp,
) -> Result<String> {
    let action = actions.store.get(id).await?;
    let (tool, verb) = match kind {
        FollowUp::Undo => ("undo_action", "undo"),
        FollowUp::Finish => ("propose_changes", "finish"),
    };
    let call = Call {
        agent: asker,
        tool,
        event: action.event.clone(),
        digest: token::digest(format!("{verb} {}", action.id)),
        arguments: None,
        reason: None,
        request_id: None,
        if_resent: IfResent::RunsAgain,
    };
    let planner = Arc::clone(actions);
    let planning = async move {
        let plan = match kind {
            FollowUp::Undo => planner.reversal(&action).await?,
            FollowUp::Finish => planner.remainder(&action).await?,
        };
        foresee(&planner.reader.remembering(), plan).await
    };
    // A browser should not wait as long as an agent does; the new action's page follows the rest.
    actions.submit(call, planning, Instant::now() + WORK_TIME / 8).await
}
