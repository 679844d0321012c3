//! An action and its states.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::approvals::Approval;
use crate::audit::{Actor, Entry, Kind};
use crate::clock::Millis;
use crate::domain::{Code, Problem, Text, ToText, say};
use crate::plan::{Plan, Totals};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    sqlx::Type,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Planning,
    Pending,
    Approved,
    Executing,
    Executed,
    Rejected,
    Expired,
    Withdrawn,
    Stale,
    Failed,
    Partial,
    Unknown,
}

/// Inside a sentence. The English is the name that agents know.
impl ToText for State {
    fn to_text(&self) -> Text {
        match self {
            Self::Planning => say!(state_planning),
            Self::Pending => say!(state_pending),
            Self::Approved => say!(state_approved),
            Self::Executing => say!(state_executing),
            Self::Executed => say!(state_executed),
            Self::Rejected => say!(state_rejected),
            Self::Expired => say!(state_expired),
            Self::Withdrawn => say!(state_withdrawn),
            Self::Stale => say!(state_stale),
            Self::Failed => say!(state_failed),
            Self::Partial => say!(state_partial),
            Self::Unknown => say!(state_unknown),
        }
    }
}

impl State {
    /// Waiting for a person or for the agent, until it expires.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Pending | Self::Approved)
    }

    pub fn is_at_work(self) -> bool {
        matches!(self, Self::Planning | Self::Executing)
    }
}

pub struct Action {
    /// Counts up as actions are made.
    pub number: i64,
    pub id: String,
    pub agent_id: String,
    pub agent_name: String,
    pub tool: String,
    pub event: String,
    /// All that it touches.
    pub events: Json<Vec<String>>,
    /// One that is overdue reads as ended even before that is stored.
    pub state: State,
    pub(super) stored_state: State,
    pub plan_digest: String,
    pub headline: Json<Headline>,
    pub agent_reason: Option<String>,
    pub why_ask: Json<Vec<Text>>,
    /// How many different people, if it needs approval at all.
    pub approvals_needed: u8,
    /// Each approval must be confirmed with one.
    pub needs_passkey: bool,
    /// Oldest first.
    pub approvals: Json<Vec<Approval>>,
    pub rules: Json<Vec<String>>,
    pub decided_by: Option<String>,
    pub comment: Option<String>,
    pub problem: Option<Json<Problem>>,
    pub created_at: Millis,
    pub expires_at: Millis,
    /// Retention has removed its plan.
    pub is_purged: bool,
    /// How pretix departed from the preview.
    pub differences: Json<Vec<Text>>,
    /// It stays in the inbox until a person has seen how it ended.
    pub has_unseen_differences: bool,
    /// Set once it has been told to stop.
    pub stop_cause: Option<Text>,
    /// Since when it has been waiting for pretix.
    pub halted_at: Option<Millis>,
    /// It has started, and waits for changes to be resumed.
    pub is_paused: bool,
    /// It was open in a backup that has been restored.
    pub may_have_run: bool,
    /// The partial action whose rest it is.
    pub finishes: Option<String>,
    /// The executed action that it reverses.
    pub undoes: Option<String>,
    /// The action that did not run, and that it plans again.
    pub repeats: Option<String>,
    /// Set if it is approved for later. The server then starts it.
    pub run_at: Option<Millis>,
    /// What approvers have changed, oldest first.
    pub edits: Json<Vec<Text>>,
}

/// What lists show of a plan.
#[derive(Default, Serialize, Deserialize)]
pub struct Headline {
    pub summary: Text,
    pub event_name: String,
    pub money: Vec<Text>,
    pub mails: usize,
    pub irreversible: bool,
    /// `money` and `mails` are what a partial action did, not what it planned.
    #[serde(default)]
    pub is_as_applied: bool,
}

impl Headline {
    pub(super) fn show_as_applied(&mut self, applied: &Totals) {
        (self.money, self.mails, self.is_as_applied) =
            (applied.money_lines(), applied.mails(), true);
    }
}

impl From<&Plan> for Headline {
    fn from(plan: &Plan) -> Self {
        let totals = plan.totals();
        let names: Vec<&str> = plan.scopes().iter().map(|scope| scope.name()).collect();
        Self {
            summary: plan.summary.clone(),
            event_name: names.join(", "),
            money: totals.money_lines(),
            is_as_applied: false,
            mails: totals.mails(),
            irreversible: !totals.irreversible.is_empty(),
        }
    }
}

impl Action {
    /// A person should look at it in pretix.
    pub fn is_troubled(&self) -> bool {
        self.has_unseen_differences && !self.did_not_run()
            || matches!(self.state, State::Unknown | State::Partial)
    }

    /// It has ended with nothing applied, though nobody rejected it.
    pub fn did_not_run(&self) -> bool {
        matches!(self.state, State::Stale | State::Failed | State::Expired | State::Withdrawn)
    }

    /// Stands for what a person approves: the plan, and its time if it has one.
    pub fn terms(&self) -> String {
        let time = self.run_at.map(|at| format!("_{}", at.timestamp().as_second()));
        self.plan_digest.clone() + &time.unwrap_or_default()
    }

    /// Nothing has been applied since the restore, and nobody has said what happened before it.
    pub fn is_in_doubt_since_restore(&self) -> bool {
        self.may_have_run
            && !matches!(self.state, State::Executing | State::Executed | State::Partial)
    }

    pub fn has_plan(&self) -> bool {
        !self.plan_digest.is_empty() && !self.is_purged
    }

    pub fn is_from_agent(&self) -> bool {
        crate::auth::Agent::operator_behind(&self.agent_id).is_none()
    }

    pub fn needed_approval(&self) -> bool {
        !self.why_ask.is_empty()
    }

    pub fn stored_problem(&self) -> Option<&Problem> {
        self.problem.as_deref()
    }

    /// Why it has not run or not run wholly, if it has come to an end.
    pub fn failure(&self) -> Option<Problem> {
        let (code, cause) = match self.state {
            State::Unknown
            | State::Rejected
            | State::Withdrawn
            | State::Stale
            | State::Failed
            | State::Expired
                if self.is_in_doubt_since_restore() =>
            {
                (Code::UnknownOutcome, say!(may_have_run))
            }
            State::Rejected => match &self.comment {
                Some(comment) => (Code::Rejected, say!(rejected_with_comment, comment)),
                None => (Code::Rejected, say!(person_rejected)),
            },
            State::Expired => (Code::Expired, say!(expired_before_running)),
            State::Withdrawn => {
                (Code::Withdrawn, self.stop_cause.clone().unwrap_or(say!(it_was_withdrawn)))
            }
            State::Stale | State::Failed | State::Partial | State::Unknown => {
                return self.stored_problem().cloned().map(|problem| self.placed(problem));
            }
            _ => return None,
        };
        Some(self.placed(Problem::new(code, cause)))
    }

    pub fn placed(&self, problem: Problem) -> Problem {
        problem.about(say!(action_is, id = self.id, state = self.state))
    }

    pub(super) fn entry<'a>(&'a self, kind: Kind, actor: Actor<'a>, detail: Text) -> Entry<'a> {
        Entry {
            action_id: Some(&self.id),
            tool: Some(&self.tool),
            event: Some(&self.event),
            ..Entry::new(kind, actor, detail)
        }
    }
}
