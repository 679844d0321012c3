//! What a write tool answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::context::Context;
use super::fitting::cut;
use super::room::{ROOM, bytes_of};
use crate::actions::{Action, PartState, Progress, State, export_link};
use crate::domain::{PiiMode, Problem, Result, Text};
use crate::plan::{PREVIEW_BYTES, Plan, Verb};

/// The lists of [`Changes`].
const LISTS: [&str; 5] =
    ["/created/results", "/updated/results", "/deleted/results", "/differences", "/applied"];
/// Enough for a preview's summary, money and mail.
const SHORTEST_PREVIEW: usize = 3000;
/// For the state, the links and the next step.
const SMALL_FIELDS: usize = 2000;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Executed,
    AwaitingApproval,
    DryRun,
    Planning,
    Executing,
    Partial,
}

#[derive(Serialize, JsonSchema)]
pub struct WriteResult {
    status: Status,
    preview: String,
    pending_action_id: Option<String>,
    /// Why a person must approve it. Absent if nobody has to.
    approval_reasons: Option<Vec<String>>,
    #[serde(flatten)]
    waiting: Waiting,
    #[serde(flatten)]
    changes: Changes,
    progress: Option<Tally>,
    /// Why it is partial or halted.
    problem: Option<String>,
    /// It had run before; this is the stored result.
    pub replayed: Option<bool>,
    /// What it lacks, and how to get it.
    truncated: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Waiting {
    approval_url: Option<String>,
    pub expires_at: Option<String>,
    next_step: Option<String>,
}

/// Each is the one object, or `{count, results}`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Changes {
    created: Option<Map<String, Value>>,
    updated: Option<Map<String, Value>>,
    deleted: Option<Map<String, Value>>,
    /// How pretix departed from the preview. Tell the organiser.
    differences: Option<Vec<String>>,
    /// Of a partial action: what really happened. The preview is what was planned.
    applied: Option<Vec<String>>,
}

/// Counts the independent changes of an action, such as its orders.
#[derive(Serialize, JsonSchema)]
pub struct Tally {
    total: usize,
    done: usize,
    /// Changed since the preview, and left alone.
    skipped: usize,
    failed: usize,
    unknown: usize,
    half_done: Option<usize>,
    never_started: Option<usize>,
}

impl WriteResult {
    pub fn dry_run(cx: &Context, plan: &Plan, reasons: &[Text]) -> Self {
        let excerpt = plan.excerpt(cx.pii_mode(), 1, PREVIEW_BYTES);
        let rest = ". To see them, make dry runs of smaller parts. Once it is proposed, \
                    get_pending_action has every line.";
        Self::previewing(excerpt.ending(rest), reasons)
    }

    fn previewing(preview: String, reasons: &[Text]) -> Self {
        Self {
            status: Status::DryRun,
            preview,
            pending_action_id: None,
            approval_reasons: (!reasons.is_empty()).then(|| in_english(reasons)),
            waiting: Waiting::default(),
            changes: Changes::default(),
            progress: None,
            problem: None,
            replayed: None,
            truncated: None,
        }
    }

    /// An error if the action has ended without running, or half done.
    pub async fn of(cx: &Context, action: &Action) -> Result<Self> {
        let plan = cx.store().plan_or_none(action).await?;
        let is_bulk_partial = action.state == State::Partial && plan.is_bulk();
        if let Some(failure) = action.failure().filter(|_| !is_bulk_partial) {
            return Err(failure);
        }
        let progress = cx.store().progress(action).await?;
        let reasons = if action.state.is_waiting() { action.why_ask.to_vec() } else { Vec::new() };
        let mut waiting = Waiting::of(cx, action);
        if action.state == State::Executed && plan.has_letters() {
            let follow = "Its mail is in the outbox. get_pending_action shows under `mail` what \
                          has been sent, and withdraw_pending_action stops the rest.";
            waiting.next_step.get_or_insert_with(|| follow.to_owned());
        }
        let mut changes = serde_json::to_value(Changes::of(cx, action, &plan, &progress))?;
        let preview = preview(cx, action, &plan, 1, bytes_of(&changes));
        let mut result = Self {
            status: match action.state {
                State::Planning => Status::Planning,
                State::Executing => Status::Executing,
                State::Executed => Status::Executed,
                State::Partial => Status::Partial,
                _ => Status::AwaitingApproval,
            },
            pending_action_id: Some(action.id.clone()),
            waiting,
            progress: Tally::of(action, &plan, &progress),
            problem: action.stored_problem().map(Problem::for_agent),
            ..Self::previewing(preview, &reasons)
        };
        let cut = cut(&mut changes, &LISTS, 0, ROOM.saturating_sub(bytes_of(&result)));
        result.truncated = cut.map(|cut| cut.in_words("get_pending_action"));
        result.changes = serde_json::from_value(changes)?;
        Ok(result)
    }
}

/// What has happened matters more than what was planned, so it leaves room for `outcome_bytes`.
pub fn preview(
    cx: &Context,
    action: &Action,
    plan: &Plan,
    first_line: usize,
    outcome_bytes: usize,
) -> String {
    let warning = match action.state {
        State::Partial => {
            "Only part of this was applied. What follows is the plan; `applied` says what \
             happened.\n"
        }
        _ => "",
    };
    let edits = action.edits.iter().map(|edit| format!("Edited by an approver: {edit}\n"));
    let opening = warning.to_owned() + &String::from_iter(edits);
    let room = ROOM.saturating_sub(SMALL_FIELDS + opening.len() + outcome_bytes);
    let excerpt =
        plan.excerpt(cx.pii_mode(), first_line, room.clamp(SHORTEST_PREVIEW, PREVIEW_BYTES));
    let rest = format!(
        " on the approval page, or from get_pending_action with preview_from_line {}.",
        excerpt.next_line
    );
    opening + &excerpt.ending(&rest)
}

impl Waiting {
    pub fn of(cx: &Context, action: &Action) -> Self {
        let next_step = match action.state {
            State::Pending => Some(
                "Nothing has changed yet. Give approval_url to the organiser, wait with \
                 get_pending_action(wait_seconds: 45), and once approved call \
                 execute_pending_action.",
            ),
            State::Approved if action.run_at.is_some() => Some(
                "It is approved for later: the server starts it at run_at, which \
                 get_pending_action shows. Tell the organiser.",
            ),
            State::Approved => {
                Some("It is approved. Call execute_pending_action before it expires.")
            }
            State::Executing if action.is_paused && action.stop_cause.is_none() => {
                Some("A person has paused all changes. It goes on when they are resumed.")
            }
            State::Executing if action.halted_at.is_some() => Some(
                "It is halted, and goes on by itself once the `problem` in get_pending_action is \
                 mended. Tell the organiser.",
            ),
            State::Planning | State::Executing => {
                Some("It is still at work. Follow it with get_pending_action(wait_seconds: 45).")
            }
            State::Executed if !action.differences.is_empty() => {
                Some("pretix did not end up as previewed. Tell the organiser the `differences`.")
            }
            State::Partial => Some(
                "get_pending_action lists what is `unfinished`. Tell the organiser. \
                 propose_changes(finish_action: this id) proposes the rest.",
            ),
            _ => None,
        };
        let is_waiting = action.state.is_waiting();
        Self {
            approval_url: is_waiting
                .then(|| format!("{}/actions/{}", cx.services.public_url, action.id)),
            expires_at: is_waiting.then(|| action.expires_at.rfc3339()),
            next_step: next_step.map(str::to_owned),
        }
    }
}

impl Changes {
    pub fn of(cx: &Context, action: &Action, plan: &Plan, progress: &Progress) -> Self {
        let link = |part| export_link(&cx.services.public_url, action, part);
        let reported = |verb| progress.reported(plan, verb, link)?.as_object().cloned();
        let started = plan.campaign.as_ref().filter(|_| action.state == State::Executed);
        let nudge = started.and_then(|campaign| {
            let (id, count) = (&action.id, campaign.members.len());
            let nudge = json!({"kind": "nudge", "id": id, "nudge_id": id, "recipients": count});
            nudge.as_object().cloned()
        });
        let announced = plan.announcement.as_ref().filter(|_| action.state == State::Executed);
        let announcement = announced.and_then(|letter| {
            let (id, count) = (&action.id, letter.recipients.len());
            json!({"kind": "announcement", "id": id, "recipients": count}).as_object().cloned()
        });
        Self {
            created: nudge.or(announcement).or_else(|| reported(Verb::Created)),
            updated: reported(Verb::Updated),
            deleted: reported(Verb::Deleted),
            differences: (!action.differences.is_empty()).then(|| in_english(&action.differences)),
            applied: (action.state == State::Partial && !action.may_have_run)
                .then(|| progress.applied(plan).lines(PiiMode::Redacted)),
        }
    }
}

impl Tally {
    /// `None` for an action that is one change.
    pub fn of(action: &Action, plan: &Plan, progress: &Progress) -> Option<Self> {
        let is_running = action.state == State::Executing;
        let count =
            |state| progress.parts(plan, is_running).filter(|report| report.state == state).count();
        let has_ended = !is_running && !progress.is_empty();
        (plan.is_bulk() || plan.parts.len() > 1).then(|| Self {
            total: plan.parts.len(),
            done: count(PartState::Done),
            skipped: count(PartState::Skipped),
            failed: count(PartState::Failed),
            unknown: count(PartState::Unknown),
            half_done: Some(count(PartState::HalfDone)).filter(|count| *count > 0),
            never_started: Some(count(PartState::NeverStarted))
                .filter(|count| has_ended && *count > 0),
        })
    }
}

fn in_english(texts: &[Text]) -> Vec<String> {
    texts.iter().map(Text::to_string).collect()
}
