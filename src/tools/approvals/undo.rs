use std::sync::Arc;

use tokio::time::Instant;

use super::ActionId;
use crate::actions::{Actions, Call};
use crate::auth::Agent;
use crate::tools::call::WORK_TIME;
use crate::tools::prelude::*;

/// Reverse one of your executed field changes, such as a price or a setting, if the fields still hold
/// what it wrote. The reversal is a new action and needs approval as the original would now.
#[derive(Deserialize, JsonSchema)]
pub struct UndoArgs {
    pending_action_id: ActionId,
}

pub async fn undo(cx: Context, args: UndoArgs) -> Result<Plan> {
    let action = cx.store().get_own(&cx.agent.id, &args.pending_action_id.0).await?;
    cx.services.actions.reversal(&action).await
}

/// Proposes the reversal of any agent's action in an operator's name. Returns the new action's id.
pub async fn undo_as(actions: &Arc<Actions>, asker: Agent, id: &str) -> Result<String> {
    let action = actions.store.get(id).await?;
    let call = Call {
        agent: asker,
        tool: "undo_action",
        event: action.event.clone(),
        digest: token::digest(format!("undo {}", action.id)),
        reason: None,
        request_id: None,
    };
    let planner = Arc::clone(actions);
    let planning = async move {
        foresee(&planner.reader.remembering(), planner.reversal(&action).await?).await
    };
    actions.submit(call, planning, Instant::now() + WORK_TIME).await
}
