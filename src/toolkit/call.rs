//! One call of a tool, from raw arguments to the result.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::context::{Context, Services};
use super::options::{Paging, WriteOptions};
use super::reads::Read;
use super::tool::{Handler, IGNORED, Tool};
use super::write_result::WriteResult;
use super::{input, schema};
use crate::actions::{Call, IfResent, State};
use crate::audit::{Entry, Kind};
use crate::auth::Agent;
use crate::clock;
use crate::domain::{Class, Code, EventSlug, Problem, Result, Toolset, say, token};
use crate::metrics::METRICS;
use crate::plan::{Plan, foresee};

/// After this a write answers that it is still at work.
pub const WORK_TIME: Duration = Duration::from_secs(40);
const READ_TIME: Duration = Duration::from_secs(44);
/// For calls that keep deadlines of their own. Clients give up at 60 s.
const LAST_RESORT: Duration = Duration::from_secs(55);

/// `hung_up` is cancelled once the client no longer waits for the answer.
pub async fn call(
    services: Arc<Services>,
    agent: Agent,
    tool: &'static Tool,
    arguments: Value,
    hung_up: CancellationToken,
) -> Result<Value> {
    let (started, caller) = (Instant::now(), agent.name.clone());
    let event = event_in(&arguments);
    let result = call_in_time(tool, Arc::clone(&services), agent, arguments, hung_up).await;
    if reads_the_shop(tool) {
        let read = Read { at: clock::now(), tool: tool.name, event, is_answered: result.is_ok() };
        services.recent_reads.add(&caller, read);
    }
    let outcome =
        result.as_ref().map_or_else(|problem| problem.code.to_string(), |_| "ok".to_owned());
    match result {
        Ok(_) => tracing::debug!(tool = tool.name, agent = caller, outcome, "called"),
        Err(_) => tracing::info!(tool = tool.name, agent = caller, outcome, "called"),
    }
    METRICS.count_call(tool.name, outcome, started.elapsed());
    result
}

fn event_in(arguments: &Value) -> Option<EventSlug> {
    arguments["event"].as_str()?.parse().ok()
}

fn reads_the_shop(tool: &Tool) -> bool {
    tool.origin.class == Class::Read && tool.origin.toolset != Toolset::Approvals
}

async fn call_in_time(
    tool: &'static Tool,
    services: Arc<Services>,
    agent: Agent,
    arguments: Value,
    hung_up: CancellationToken,
) -> Result<Value> {
    // In a task of its own, so that a client that hangs up cannot cut a write short.
    let mut task = tokio::spawn(
        async move {
            let event = event_in(&arguments);
            let result = run(tool, Arc::clone(&services), agent.clone(), arguments, hung_up).await;
            if let Err(problem) = &result
                && problem.code == Code::NotAllowed
            {
                let entry = Entry::new(Kind::Refused, agent.actor(), problem.cause.clone());
                let entry = Entry {
                    tool: Some(tool.name),
                    event: event.as_ref().map(EventSlug::as_str),
                    ..entry
                };
                // On a full disk, the refusal is still the better answer.
                let _ = services.actions.store.audit.record(entry).await;
            }
            result
        }
        .in_current_span(),
    );
    let is_read = reads_the_shop(tool);
    let Ok(finished) =
        tokio::time::timeout(if is_read { READ_TIME } else { LAST_RESORT }, &mut task).await
    else {
        if is_read {
            task.abort();
        }
        return Err(too_slow());
    };
    let mut result = finished.map_err(Problem::internal)??;
    schema::drop_nulls(&tool.output_schema, &mut result);
    Ok(result)
}

async fn run(
    tool: &'static Tool,
    services: Arc<Services>,
    agent: Agent,
    mut arguments: Value,
    hung_up: CancellationToken,
) -> Result<Value> {
    services.actions.policy.permits(&tool.origin, &agent.limits)?;
    let mut ignored = match tool.origin.class {
        Class::Read => input::take_strangers(&tool.input_schema, &mut arguments),
        _ => Vec::new(),
    };
    let (mut arguments, empty) = tool.read_and_note(arguments)?;
    ignored.extend(empty);
    let options: WriteOptions = input::parse(&arguments)?;
    let cx = Context {
        services,
        agent,
        tool: tool.name,
        dry_run: options.dry_run,
        deadline: Instant::now() + WORK_TIME,
        window: input::parse::<Paging>(&arguments)?.try_into()?,
        extras: Arc::new(input::parse(&arguments)?),
        planning_reader: None,
    };
    let mut result = if let Handler::Answer(answer) = &tool.handler {
        answer(cx, arguments).await?
    } else {
        if let Some(arguments) = arguments.as_object_mut() {
            arguments
                .retain(|name, _| !matches!(name.as_str(), "dry_run" | "reason" | "request_id"));
        }
        // Boxed, or every read would carry the room that planning needs.
        serde_json::to_value(Box::pin(write(tool, cx, arguments, options, hung_up)).await?)?
    };
    if let Some(fields) = result.as_object_mut().filter(|_| !ignored.is_empty()) {
        fields.insert(IGNORED.to_owned(), ignored.into());
    }
    Ok(result)
}

async fn write(
    tool: &'static Tool,
    cx: Context,
    arguments: Value,
    options: WriteOptions,
    hung_up: CancellationToken,
) -> Result<WriteResult> {
    (tool.measure)(&arguments).require_within_limits()?;
    let actions = &cx.services.actions;
    let call = Call {
        agent: cx.agent.clone(),
        tool: tool.name,
        event: arguments["event"].as_str().unwrap_or_default().trim().to_owned(),
        arguments: Some(arguments.clone()),
        digest: token::digest_json(&json!([tool.name, arguments])),
        reason: options.reason,
        if_resent: match options.request_id {
            Some(_) => IfResent::RunsAgain,
            None if tool.idempotent => IfResent::IsPlannedFirst,
            None => IfResent::GetsFirstAction,
        },
        request_id: options.request_id,
    };
    let reader = cx.reader().remembering();
    let planner = Context { planning_reader: Some(reader.clone()), ..cx.clone() };
    let planning = async move { foresee(&reader, plan(tool, planner, arguments).await?).await };
    if cx.dry_run {
        let plan = timeout_at(cx.deadline, planning).await.map_err(|_| too_slow())??;
        let (plan, reasons) = actions.assess(&cx.agent, plan).await?;
        return Ok(WriteResult::dry_run(&cx, &plan, &reasons));
    }
    let (asked_at, has_no_key) = (clock::now(), call.request_id.is_none());
    let id = actions.submit(call, planning, cx.deadline).await?;
    let action = actions.store.wait(&id, cx.deadline, |state| !state.is_at_work()).await?;
    let mut result = WriteResult::of(&cx, &action).await;
    let is_resent = has_no_key && action.created_at < asked_at && action.state == State::Executed;
    result.iter_mut().for_each(|result| result.replayed = is_resent.then_some(true));
    if !hung_up.is_cancelled() {
        // On a full disk, the answer is still worth giving.
        let _ = actions.store.mark_answered(&id).await;
    }
    result
}

/// `arguments` must have been coerced.
pub async fn plan(tool: &'static Tool, cx: Context, arguments: Value) -> Result<Plan> {
    let Handler::Plan(planner) = &tool.handler else {
        return Err(Problem::invalid(format!("{} does not change pretix by itself.", tool.name)));
    };
    let plan = planner(cx.clone(), arguments).await?.made_by(&tool.origin);
    for other in plan.parts.iter().flat_map(|part| &part.also_stands_for) {
        cx.services.actions.policy.permits(other, &cx.agent.limits)?;
    }
    Ok(plan)
}

fn too_slow() -> Problem {
    Problem::new(Code::PretixUnavailable, say!(pretix_too_slow)).next(
        "Narrow the call, or try again later. After a write, look at list_pending_actions first.",
    )
}
