use std::sync::Arc;

use serde_json::{Map, Value};

use crate::tools::prelude::*;
use crate::tools::{call, find, input};

/// Bundle several independent write calls into one action with one approval, which it needs if any of
/// them does. If one is stale, none runs, but single orders of a bulk call are only skipped.
/// No call can use what another creates.
#[derive(Deserialize, JsonSchema)]
pub struct ProposeArgs {
    /// What they are for.
    #[schemars(length(max = 200))]
    title: String,
    /// The calls.
    #[schemars(length(min = 1, max = 100))]
    changes: Vec<Change>,
}

#[derive(Deserialize, JsonSchema)]
struct Change {
    /// A write tool's name.
    tool: String,
    /// As if it were called alone.
    arguments: Map<String, Value>,
}

pub async fn propose(cx: Context, args: ProposeArgs) -> Result<Plan> {
    let mut plans: Vec<Plan> = Vec::new();
    for (index, change) in args.changes.into_iter().enumerate() {
        let plan = plan_of(&cx, change)
            .await
            .map_err(|problem| problem.at(format_args!("changes[{index}]")))?;
        let clashes = |earlier: &Plan| {
            earlier.parts.iter().any(|a| plan.parts.iter().any(|b| a.clashes_with(b)))
        };
        if let Some(earlier) = plans.iter().position(clashes) {
            return Err(Problem::invalid(format!("changes[{earlier}] and changes[{index}] overlap: one changes what the other rests on."))
                .next("Merge them into one call, or propose them one after the other."));
        }
        plans.push(plan);
    }
    let summary = match &plans[..] {
        [only] => only.summary.clone(),
        all => format!(
            "Make {} changes together.",
            all.iter().map(|plan| plan.parts.len()).sum::<usize>()
        )
        .into(),
    };
    let calls = (0..).zip(plans);
    let parts = calls
        .flat_map(|(call, plan)| plan.parts.into_iter().map(move |part| Part { call, ..part }));
    let parts = parts.collect();
    Ok(Plan::together(summary, parts).listing_results().titled(args.title))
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
