use std::time::Duration;

use tokio::time::Instant;

use super::ActionId;
use crate::actions::{Action, PartState, State, StepState};
use crate::domain::say;
use crate::nudges::letters::MailReport;
use crate::toolkit::prelude::*;
use crate::toolkit::room::bytes_of;
use crate::toolkit::write_result::{Changes, Tally, Waiting, preview};

/// A longer plan lists only the steps that went wrong.
const ALL_STEPS_UP_TO: usize = 50;
const LISTS: [&str; 7] = [
    "/steps",
    "/unfinished",
    "/result/created/results",
    "/result/updated/results",
    "/result/deleted/results",
    "/result/differences",
    "/result/applied",
];
/// Leaves time to answer within 45 s.
const LONGEST_WAIT: u64 = 43;

/// See where one of your actions stands: its state, the approver's comment, the result and each
/// step's outcome. Use it to wait for a decision. Changes nothing.
#[derive(Deserialize, JsonSchema)]
pub struct GetArgs {
    pending_action_id: ActionId,
    /// Wait up to this long (45 at most) for the state to change.
    wait_seconds: Option<u64>,
    /// `next_cursor` of an earlier call, for further results and steps.
    cursor: Option<String>,
    /// Where a long preview goes on.
    #[schemars(range(min = 1, max = 10_000_000))]
    preview_from_line: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Overview {
    pending_action_id: String,
    tool: String,
    event: String,
    state: State,
    summary: String,
    created_at: String,
    #[serde(flatten)]
    waiting: Waiting,
    /// The approver's words to you.
    comment: Option<String>,
    /// What approvers have changed in your call. The preview shows what will run.
    edits: Option<Vec<String>>,
    /// Approved for later: the server starts it then.
    run_at: Option<String>,
}

pub type Details = Fitted<Standing>;

#[derive(Serialize, JsonSchema)]
pub struct Standing {
    #[serde(flatten)]
    overview: Overview,
    preview: String,
    /// Why it did not run, or not wholly.
    problem: Option<String>,
    result: Option<Changes>,
    progress: Option<Tally>,
    /// In a long action, only those that were skipped, failed or are unknown.
    steps: Option<Vec<StepReport>>,
    /// Of an action that has ended: each change that is not done.
    unfinished: Option<Vec<Unfinished>>,
    /// What has become of the mail that the server itself sends for it.
    mail: Option<MailReport>,
    /// The later action that the same call became.
    planned_again_as: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Unfinished {
    change: String,
    state: PartState,
    /// The steps that were not applied.
    missing: Vec<String>,
    problem: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct StepReport {
    step: String,
    state: StepState,
    problem: Option<String>,
}

pub async fn get(cx: Context, args: GetArgs) -> Result<Details> {
    let GetArgs {
        pending_action_id: ActionId(id),
        wait_seconds,
        cursor: _in_window,
        preview_from_line,
    } = args;
    let mut action = cx.store().get_own(&cx.agent.id, &id).await?;
    // An approved action waits for the caller itself, and a finished one for nothing.
    let wait = Duration::from_secs(wait_seconds.unwrap_or(0).min(LONGEST_WAIT));
    if !wait.is_zero() && (action.state == State::Pending || action.state.is_at_work()) {
        let seen = action.state;
        action = cx.store().wait(&action.id, Instant::now() + wait, |state| state != seen).await?;
    }
    if !action.needed_approval() && !action.state.is_at_work() {
        // The agent now knows the outcome. On a full disk, the answer is still worth giving.
        let _ = cx.store().mark_answered(&action.id).await;
    }
    details_from(&cx, &action, preview_from_line.map(|line| line as usize)).await
}

pub(super) async fn details(cx: &Context, action: &Action) -> Result<Details> {
    details_from(cx, action, None).await
}

async fn details_from(cx: &Context, action: &Action, line: Option<usize>) -> Result<Details> {
    let plan = cx.store().plan_or_none(action).await?;
    let progress = cx.store().progress(action).await?;
    let is_short = progress.steps(&plan).count() <= ALL_STEPS_UP_TO;
    let outcomes = progress.steps(&plan).map(|(step, record)| StepReport {
        step: step.title.to_string(),
        state: record.map_or(StepState::NotRun, |record| record.state),
        problem: record
            .and_then(|record| record.problem.as_ref())
            .map(|problem| problem.to_string()),
    });
    let steps = Vec::from_iter(outcomes.filter(|step| is_short || step.problem.is_some()));
    let has_started = !progress.is_empty();
    let has_ended = has_started && action.state != State::Executing && !action.may_have_run;
    let rest =
        progress.parts(&plan, false).filter(|report| has_ended && report.state != PartState::Done);
    let unfinished = Vec::from_iter(rest.map(|report| Unfinished {
        change: report.part.summary.for_agent(cx.pii_mode()),
        state: report.state,
        missing: report.missing.iter().map(|step| step.title.to_string()).collect(),
        problem: report.problem.map(Problem::to_string),
    }));
    let result = (has_started || action.state == State::Executed)
        .then(|| Changes::of(cx, action, &plan, &progress));
    // Whoever asks for the preview gets as much of it as can be.
    let outcome_bytes = if line.is_some() { 0 } else { bytes_of(&(&result, &steps, &unfinished)) };
    let doubt = action
        .is_in_doubt_since_restore()
        .then(|| Problem::new(Code::UnknownOutcome, say!(may_have_run)));
    let standing = Standing {
        overview: overview(cx, action),
        preview: preview(cx, action, &plan, line.unwrap_or(1), outcome_bytes),
        problem: doubt.as_ref().or(action.stored_problem()).map(Problem::for_agent),
        result,
        progress: Tally::of(action, &plan, &progress),
        unfinished: (!unfinished.is_empty()).then_some(unfinished),
        planned_again_as: match action.did_not_run() {
            true => cx.store().successors_of(&action.id).await?.repeat,
            false => None,
        },
        steps: has_started.then_some(steps),
        mail: cx.services.nudges.mail_report(&action.id).await?,
    };
    Fitted::new(&standing, &LISTS, cx.window.offset, "get_pending_action")
}

/// List your own actions, newest first. Use it to find an id again, or to see what still waits.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    /// Only actions in this state.
    state: Option<State>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<Overview>> {
    let window = (cx.window.offset, cx.window.limit);
    let (actions, total) = cx.store().of_agent(&cx.agent.id, args.state, window).await?;
    Ok(Rows::new(actions, total).map(|action| overview(&cx, &action)))
}

fn overview(cx: &Context, action: &Action) -> Overview {
    let mut waiting = Waiting::of(cx, action);
    waiting.expires_at = Some(action.expires_at.rfc3339());
    Overview {
        pending_action_id: action.id.clone(),
        tool: action.tool.clone(),
        event: action.event.clone(),
        state: action.state,
        summary: action.headline.summary.for_agent(cx.pii_mode()),
        created_at: action.created_at.rfc3339(),
        waiting,
        comment: action.comment.clone(),
        edits: (!action.edits.is_empty())
            .then(|| action.edits.iter().map(Text::to_string).collect()),
        run_at: action.run_at.map(|at| at.rfc3339()),
    }
}
