//! Planning a stored call again, for a person. It stays the agent's call, within its limits and rules.

use std::sync::Arc;

use tokio::time::Instant;

use crate::actions::{Action, Call, EditedCall, IfResent};
use crate::auth::{Agent, asker};
use crate::toolkit::call::{self, WORK_TIME};
use crate::toolkit::options::Window;
use crate::toolkit::prelude::*;
use crate::toolkit::{Services, input};
use crate::tools::find;

pub(super) async fn asker_of(services: &Services, action: &Action) -> Result<Agent> {
    let store = &services.actions.store;
    if !store.is_of_this_shop(action).await? {
        return Err(Problem::conflict(say!(call_is_for_another_shop)));
    }
    asker::find(store.db(), &action.agent_id, &action.agent_name).await
}

pub(super) async fn stored_call(services: &Services, action: &Action) -> Result<EditedCall> {
    let call = services.actions.store.current_call(action).await?;
    call.ok_or_else(|| Problem::conflict(say!(call_is_not_stored)))
}

pub(super) async fn plan(
    services: Arc<Services>,
    agent: Agent,
    tool: &'static Tool,
    EditedCall { arguments, left_out }: EditedCall,
) -> Result<Plan> {
    services.actions.policy.permits(&tool.origin, &agent.limits)?;
    let arguments = tool.read_arguments(arguments)?;
    (tool.measure)(&arguments).require_within_limits()?;
    let reader = services.actions.reader.remembering();
    let cx = Context {
        services,
        agent,
        tool: tool.name,
        dry_run: false,
        deadline: Instant::now() + WORK_TIME,
        window: Window::default(),
        extras: Arc::new(input::parse(&arguments)?),
        planning_reader: Some(reader.clone()),
    };
    let plan = call::plan(tool, cx, arguments).await?;
    foresee(&reader, plan.leaving_out(left_out)?).await
}

/// For an action that did not run. Returns the new one's id; it always waits for approval.
pub async fn plan_again(services: &Arc<Services>, action: &Action) -> Result<String> {
    if !action.did_not_run() || action.may_have_run {
        return Err(Problem::conflict(say!(action_is_already, state = action.state)));
    }
    if let Some(id) = services.actions.store.successors_of(&action.id).await?.repeat {
        return Err(Problem::conflict(say!(planned_again_already, id)));
    }
    let (agent, tool) = (asker_of(services, action).await?, find(&action.tool)?);
    let stored = stored_call(services, action).await?;
    let call = Call {
        agent: agent.clone(),
        tool: tool.name,
        event: action.event.clone(),
        digest: services.actions.store.call_digest(&action.id).await?,
        arguments: Some(stored.arguments.clone()),
        reason: action.agent_reason.clone(),
        request_id: None,
        if_resent: IfResent::RunsAgain,
    };
    let (planning, id) =
        (plan(Arc::clone(services), agent, tool, stored.clone()), action.id.clone());
    let planning = async move {
        let mut plan = planning.await?;
        plan.repeats = Some(id);
        Ok(plan)
    };
    let new = services.actions.submit(call, planning, Instant::now() + WORK_TIME).await?;
    if !stored.left_out.is_empty() {
        services.actions.store.keep_edits(&new, &stored).await?;
    }
    Ok(new)
}
