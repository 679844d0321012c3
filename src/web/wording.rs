//! States, people and times in an operator's words.

use crate::actions::{Action, PartState, State, StepState};
use crate::clock::{self, Millis};

pub fn state(state: State) -> &'static str {
    match state {
        State::Planning => "Being prepared",
        State::Pending => "Waiting for approval",
        State::Approved => "Approved, not run yet",
        State::Executing => "Running",
        State::Executed => "Executed",
        State::Rejected => "Rejected",
        State::Expired => "Expired",
        State::Withdrawn => "Withdrawn",
        State::Stale => "Stale",
        State::Failed => "Failed",
        State::Partial => "Partly executed",
        State::Unknown => "Outcome unknown",
    }
}

/// Like [`state`], but says when a running action stands still.
pub fn status(action: &Action) -> &'static str {
    match action.state {
        State::Executing if action.stop_cause.is_some() => "Stopping",
        State::Executing if action.is_paused => "Paused",
        State::Executing if action.halted_at.is_some() => "Halted",
        other => state(other),
    }
}

/// What the state means for pretix, unless the buttons say so.
pub fn meaning(action: &Action) -> Option<&'static str> {
    Some(match action.state {
        State::Pending => return None,
        State::Rejected | State::Failed | State::Expired | State::Withdrawn | State::Stale
            if action.may_have_run =>
        {
            "It has not run since the database was restored."
        }
        State::Executing if action.stop_cause.is_some() => {
            "It sends nothing more, and ends once it is known what became of the last request."
        }
        State::Executing if action.is_paused => {
            "Changes are paused. It goes on when an admin resumes them."
        }
        State::Executing if action.halted_at.is_some() => {
            "It is halted, and goes on by itself if the cause below is mended within six hours. \
             An administrator can check the connection and the token with “pretix-mcp doctor”."
        }
        State::Planning => "The server is still reading pretix to work out this change.",
        State::Approved => {
            "It runs when the agent executes it. Until then you can take the approval back."
        }
        State::Executing => "It is being applied in pretix now.",
        State::Executed => "It was applied in pretix as shown.",
        State::Rejected | State::Failed => "Nothing was changed.",
        State::Expired => "Its time ran out. Nothing was changed.",
        State::Withdrawn => "It is no longer asked for. Nothing was changed.",
        State::Stale => "pretix no longer matched this preview, so nothing was changed.",
        State::Partial => "Some of it was applied and some was not.",
        State::Unknown => "It may or may not have been applied. It will not be sent again.",
    })
}

pub fn part(state: PartState) -> &'static str {
    match state {
        PartState::Done => "Done",
        PartState::Running => "Running",
        PartState::HalfDone => "Half done",
        PartState::Skipped => "Skipped",
        PartState::Failed => "Failed",
        PartState::Unknown => "Unknown",
        PartState::NeverStarted => "Never started",
    }
}

pub fn step(state: StepState) -> &'static str {
    match state {
        StepState::NotRun => "Not run",
        StepState::Sending => "Running",
        StepState::Done => "Done",
        StepState::Skipped => "Skipped",
        StepState::Failed => "Failed",
        StepState::Unknown => "Unknown",
    }
}

/// `operator:ada` is "ada"; `agent:bot` is "agent bot".
pub fn actor(actor: &str) -> String {
    match actor.split_once(':') {
        Some(("operator", name)) => name.to_owned(),
        Some((role, name)) => format!("{role} {name}"),
        None => format!("the {actor}"),
    }
}

pub fn kind(kind: &str) -> String {
    let mut words = kind.replace('_', " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

/// In UTC; a script rewrites it in the browser's zone.
pub fn moment(at: Millis) -> String {
    at.timestamp().strftime("%-d %b %Y, %H:%M UTC").to_string()
}

pub fn seconds_left(until: Millis) -> u64 {
    until.since(clock::now()).as_secs()
}

/// `static/app.js` keeps this current, in the same words.
pub fn time_left(until: Millis) -> String {
    match seconds_left(until) / 60 {
        0 => "under a minute left".to_owned(),
        minutes @ ..120 => format!("{minutes} min left"),
        minutes => format!("{} h left", minutes / 60),
    }
}
