use std::sync::Arc;

use serde_json::{Map, Value};

use super::same_order::{Details, contradict, order_of};
use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::toolkit::{call, input};
use crate::tools::find;

/// Bundle several write calls into one action with one approval, which it needs if any of
/// them does. If one is stale, none runs, but single orders of a bulk call are only skipped.
/// No call can use what another creates. On one order, only one call may change tickets or money, and it
/// runs last. Or give finish_action alone.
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

#[derive(Clone, Deserialize, JsonSchema)]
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
    let plans = plan_each(&cx, args.changes).await?;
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

/// One call of a bundle.
struct Planned {
    /// Its place among the calls as they were given.
    index: usize,
    change: Change,
    plan: Plan,
    changes_account: bool,
}

/// In the order in which they must run.
async fn plan_each(cx: &Context, changes: Vec<Change>) -> Result<Vec<Plan>> {
    let (mut all, mut details) = (Vec::<Planned>::new(), Details::new(cx.reader()));
    for (index, change) in changes.into_iter().enumerate() {
        let new = Planned::after(cx, &details, index, change).await?;
        all.iter()
            .chain([&new])
            .map(|one| one.plan.size())
            .sum::<Size>()
            .require_within_limits()?;
        all.iter().try_for_each(|earlier| earlier.require_apart(&new))?;
        if !new.changes_account {
            details.add(&new.plan).await?;
        }
        all.push(new);
    }
    let is_early = |one: &Planned| {
        one.changes_account
            && all.iter().skip(one.index + 1).any(|later| one.shares_order_with(later))
    };
    let early: Vec<usize> = all.iter().filter(|one| is_early(one)).map(|one| one.index).collect();
    let (early, mut all): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|one| early.contains(&one.index));
    for Planned { index, change, .. } in early {
        let new = Planned::after(cx, &details, index, change).await?;
        all.iter().try_for_each(|other| other.require_apart(&new))?;
        all.push(new);
    }
    Ok(all.into_iter().map(|one| one.plan).collect())
}

impl Planned {
    async fn after(cx: &Context, details: &Details, index: usize, change: Change) -> Result<Self> {
        let cx = Context { planning_reader: Some(details.reader.clone()), ..cx.clone() };
        let planned = async {
            let mut plan = plan_of(&cx, change.clone()).await?;
            Ok::<_, Problem>((details.admit(&cx, &mut plan).await?, plan))
        };
        let (changes_account, plan) =
            planned.await.map_err(|problem| problem.at(format_args!("changes[{index}]")))?;
        Ok(Self { index, change, plan, changes_account })
    }

    fn shares_order_with(&self, other: &Self) -> bool {
        let mut own = self.plan.parts.iter().filter_map(order_of);
        own.any(|order| other.plan.parts.iter().filter_map(order_of).any(|theirs| theirs == order))
    }

    fn require_apart(&self, other: &Self) -> Result<()> {
        let clash =
            |a: &Part, b: &Part| match order_of(a).is_some_and(|own| Some(own) == order_of(b)) {
                true => self.changes_account && other.changes_account || contradict(a, b),
                false => a.clashes_with(b),
            };
        if !self.plan.parts.iter().any(|a| other.plan.parts.iter().any(|b| clash(a, b))) {
            return Ok(());
        }
        let (first, second) = (self.index.min(other.index), self.index.max(other.index));
        Err(Problem::invalid(format!(
            "changes[{first}] and changes[{second}] overlap: one changes what the other rests on."
        ))
        .next("Merge them into one call, or propose them one after the other."))
    }
}

async fn finish(cx: &Context, id: &str) -> Result<Plan> {
    let (actions, action) = (&cx.services.actions, cx.store().get_own(&cx.agent.id, id).await?);
    let plan = actions.remainder(&action).await?;
    for part in &plan.parts {
        part.scope.slug().map(|slug| cx.allowed_event(slug)).transpose()?;
        part.origins().try_for_each(|origin| actions.policy.permits(origin, &cx.agent.limits))?;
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
