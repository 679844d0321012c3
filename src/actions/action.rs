//! An action and its states.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::audit::{Actor, Entry, Kind};
use crate::clock::Millis;
use crate::domain::{Code, Problem, Text};
use crate::plan::Plan;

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

impl State {
    /// Waiting for a person or for the agent, until it expires.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Pending | Self::Approved)
    }

    pub fn is_at_work(self) -> bool {
        matches!(self, Self::Planning | Self::Executing)
    }
}

#[derive(sqlx::FromRow)]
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
    pub state: State,
    pub plan_digest: String,
    pub headline: Json<Headline>,
    pub agent_reason: Option<String>,
    pub why_ask: Json<Vec<String>>,
    /// How many different people, if it needs approval at all.
    pub approvals_needed: u8,
    pub first_approver: Option<String>,
    pub rules: Json<Vec<String>>,
    pub decided_by: Option<String>,
    pub comment: Option<String>,
    pub problem: Option<Json<Problem>>,
    pub created_at: Millis,
    pub expires_at: Millis,
    /// Retention has removed its plan.
    pub is_purged: bool,
    /// How pretix departed from the preview.
    pub differences: Json<Vec<String>>,
    pub has_unseen_differences: bool,
}

/// What lists show of a plan.
#[derive(Default, Serialize, Deserialize)]
pub struct Headline {
    pub summary: Text,
    pub event_name: String,
    pub money: Vec<String>,
    pub mails: usize,
    pub irreversible: bool,
}

impl From<&Plan> for Headline {
    fn from(plan: &Plan) -> Self {
        let totals = plan.totals();
        let events: Vec<&str> = plan.events().iter().map(|event| event.name.as_str()).collect();
        Self {
            summary: plan.summary.clone(),
            event_name: events.join(", "),
            money: totals.money().iter().map(|(sum, what)| format!("{sum} {what}")).collect(),
            mails: totals.mails(),
            irreversible: !totals.irreversible.is_empty(),
        }
    }
}

impl Action {
    /// A person should look at it in pretix.
    pub fn is_troubled(&self) -> bool {
        self.has_unseen_differences || matches!(self.state, State::Unknown | State::Partial)
    }

    pub fn has_plan(&self) -> bool {
        !self.plan_digest.is_empty() && !self.is_purged
    }

    pub fn is_from_agent(&self) -> bool {
        !crate::auth::Agent::is_stand_in(&self.agent_id)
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
            State::Rejected => match &self.comment {
                Some(comment) => (Code::Rejected, format!("A person rejected it: {comment}")),
                None => (Code::Rejected, "A person rejected it.".to_owned()),
            },
            State::Expired => (Code::Expired, "It expired before it ran.".to_owned()),
            State::Withdrawn => (Code::Withdrawn, "It was withdrawn.".to_owned()),
            State::Stale | State::Failed | State::Partial | State::Unknown => {
                return self.stored_problem().cloned().map(|problem| self.placed(problem));
            }
            _ => return None,
        };
        Some(self.placed(Problem::new(code, cause)))
    }

    pub fn placed(&self, problem: Problem) -> Problem {
        problem.at(format_args!("Action {} is {}", self.id, self.state))
    }

    pub(super) fn entry<'a>(&'a self, kind: Kind, actor: Actor<'a>, detail: &'a str) -> Entry<'a> {
        Entry {
            action_id: Some(&self.id),
            tool: Some(&self.tool),
            event: Some(&self.event),
            ..Entry::new(kind, actor, detail)
        }
    }
}
