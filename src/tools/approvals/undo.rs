use super::ActionId;
use crate::toolkit::prelude::*;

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
