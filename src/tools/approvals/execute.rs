use super::ActionId;
use super::status::{Details, details};
use crate::actions::State;
use crate::toolkit::prelude::*;
use crate::toolkit::write_result::WriteResult;

/// Run one of your actions after a person has approved it, exactly as previewed and exactly once.
/// Safe to repeat: it then returns the stored result. With dry_run it only re-checks the plan.
#[derive(Deserialize, JsonSchema)]
pub struct ExecuteArgs {
    pending_action_id: ActionId,
}

pub async fn execute(cx: Context, args: ExecuteArgs) -> Result<WriteResult> {
    let store = cx.store();
    let action = store.get_own(&cx.agent.id, &args.pending_action_id.0).await?;
    if cx.dry_run && action.state.is_waiting() {
        let plan = store.plan(&action).await?;
        let verified = cx.services.actions.verifier(&action, &plan).all().await;
        verified.map_err(|problem| {
            problem.at(format_args!(
                "Action {} is still {}, but would not run",
                action.id, action.state
            ))
        })?;
        let reasons =
            if action.state == State::Pending { action.why_ask.to_vec() } else { Vec::new() };
        return Ok(WriteResult::dry_run(&cx, &plan, &reasons));
    }
    let is_first = !cx.dry_run && store.start(&cx.agent, &action.id).await?;
    let action = store.wait(&action.id, cx.deadline, |state| !state.is_at_work()).await?;
    if action.state.is_waiting() {
        let postponed = action.stored_problem().cloned();
        let problem =
            postponed.unwrap_or_else(|| Problem::new(Code::NotApproved, "It has not run."));
        return Err(action.placed(problem));
    }
    let mut outcome = WriteResult::of(&cx, &action).await?;
    outcome.replayed = (!action.state.is_at_work()).then_some(!is_first);
    Ok(outcome)
}

/// Take back one of your actions that still waits, or stop a running one after the request in flight.
/// What has been applied stays.
#[derive(Deserialize, JsonSchema)]
pub struct WithdrawArgs {
    pending_action_id: ActionId,
}

pub async fn withdraw(cx: Context, args: WithdrawArgs) -> Result<Details> {
    let id = cx.store().get_own(&cx.agent.id, &args.pending_action_id.0).await?.id;
    if !cx.dry_run {
        cx.store().stop(&id, cx.agent.actor()).await?;
    }
    let has_ended = |state| cx.dry_run || state != State::Executing;
    details(&cx, &cx.store().wait(&id, cx.deadline, has_ended).await?).await
}
