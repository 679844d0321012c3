use std::sync::Arc;

use serde_json::{Map, Value};

use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::toolkit::{call, input};
use crate::tools::find;

/// Bundle several independent write calls into one action with one approval, which it needs if any of
/// them does. If one is stale, none runs, but single orders of a bulk call are only skipped.
/// No call can use what another creates. Or give finish_action alone.
#[derive(Deserialize, JsonSchema)]
pub struct ProposeArgs {
    /// What they are for.
    #[schemars(length(max = 200))]
    #[serde(default)]
    title: String,
    /// The calls.
    #[serde(default)]
    #[schemars(length(max = 100))]
    changes: Vec<Change>,
    /// The id of a partial action of yours: proposes what it left undone.
    #[schemars(length(max = 64))]
    finish_action: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Change {
    /// A write tool's name.
    tool: String,
    /// As if it were called alone.
    arguments: Map<String, Value>,
}

pub fn measure(arguments: &Value) -> Size {
    let mut size = Size::default();
    for change in arguments["changes"].as_array().into_iter().flatten() {
        let tool = find(change["tool"].as_str().unwrap_or_default().trim()).ok();
        let tool = tool.filter(|tool| tool.origin.toolset != Toolset::Approvals);
        let own = tool.and_then(|tool| {
            Some((tool.measure)(&tool.read_arguments(change["arguments"].clone()).ok()?))
        });
        size = [size, own.unwrap_or_default()].into_iter().sum();
        if size.require_within_limits().is_err() {
            break;
        }
    }
    size
}

pub async fn propose(cx: Context, args: ProposeArgs) -> Result<Plan> {
    match (args.finish_action.filter(|id| !id.trim().is_empty()), args.changes.is_empty()) {
        (Some(id), true) => return finish(&cx, &id).await,
        (None, false) if args.title.trim().is_empty() => {
            return Err(Problem::invalid("title: is required with changes."));
        }
        (None, false) => {}
        _ => return Err(Problem::invalid("Give changes or finish_action: one of the two.")),
    }
    let mut plans: Vec<Plan> = Vec::new();
    for (index, change) in args.changes.into_iter().enumerate() {
        let plan = plan_of(&cx, change)
            .await
            .map_err(|problem| problem.at(format_args!("changes[{index}]")))?;
        plans.iter().chain([&plan]).map(Plan::size).sum::<Size>().require_within_limits()?;
        let clashes = |earlier: &Plan| {
            earlier.parts.iter().any(|a| plan.parts.iter().any(|b| a.clashes_with(b)))
        };
        if let Some(earlier) = plans.iter().position(clashes) {
            return Err(Problem::invalid(format!(
                "changes[{earlier}] and changes[{index}] overlap: one changes what the other \
                 rests on."
            ))
            .next("Merge them into one call, or propose them one after the other."));
        }
        plans.push(plan);
    }
    let summary = match &plans[..] {
        [only] => only.summary.clone(),
        all => say!(
            make_changes_together,
            count = all.iter().map(|plan| plan.parts.len()).sum::<usize>()
        ),
    };
    let calls = (0..).zip(plans);
    let parts = calls
        .flat_map(|(call, plan)| plan.parts.into_iter().map(move |part| Part { call, ..part }));
    let parts = parts.collect();
    Ok(Plan::together(summary, parts).listing_results().titled(args.title))
}

async fn finish(cx: &Context, id: &str) -> Result<Plan> {
    let (actions, action) = (&cx.services.actions, cx.store().get_own(&cx.agent.id, id).await?);
    let plan = actions.remainder(&action).await?;
    for part in &plan.parts {
        part.scope.slug().map(|slug| cx.allowed_event(slug)).transpose()?;
        part.origin
            .iter()
            .try_for_each(|origin| actions.policy.permits(origin, &cx.agent.limits))?;
    }
    Ok(plan)
}

async fn plan_of(cx: &Context, change: Change) -> Result<Plan> {
    let tool = find(change.tool.trim())?;
    if matches!(tool.origin.toolset, Toolset::Approvals | Toolset::Nudges) {
        return Err(Problem::invalid(format!("{} cannot be part of another action.", tool.name)));
    }
    cx.services.actions.policy.permits(&tool.origin, &cx.agent.limits)?;
    let arguments = tool.read_arguments(change.arguments.into())?;
    if arguments["dry_run"] == true {
        return Err(Problem::invalid("dry_run: belongs to the whole proposal."));
    }
    let cx = Context { tool: tool.name, extras: Arc::new(input::parse(&arguments)?), ..cx.clone() };
    call::plan(tool, cx, arguments).await
}
