//! States, people and times in an operator's words.

use crate::actions::{Action, PartState, State, StepState};
use crate::audit::Kind;
use crate::clock::{self, Millis};
use crate::domain::{Text, Time, say};
use crate::nudges::report::Phase;

pub fn state(state: State) -> Text {
    match state {
        State::Planning => say!(being_prepared),
        State::Pending => say!(waiting_for_approval),
        State::Approved => say!(approved_not_run_yet),
        State::Executing => say!(running),
        State::Executed => say!(executed),
        State::Rejected => say!(rejected),
        State::Expired => say!(expired),
        State::Withdrawn => say!(withdrawn),
        State::Stale => say!(stale),
        State::Failed => say!(failed),
        State::Partial => say!(partly_executed),
        State::Unknown => say!(outcome_unknown),
    }
}

/// Like [`state`], but says when a running action stands still.
pub fn status(action: &Action) -> Text {
    match action.state {
        State::Executing if action.stop_cause.is_some() => say!(stopping),
        State::Executing if action.is_paused => say!(paused),
        State::Executing if action.halted_at.is_some() => say!(halted),
        State::Pending if !action.approvals.is_empty() => say!(one_of_two_approvals),
        State::Approved if action.run_at.is_some() => say!(approved_to_run_later),
        other => state(other),
    }
}

/// What the state means for pretix, unless the buttons say so.
pub fn meaning(action: &Action) -> Option<Text> {
    Some(match action.state {
        State::Pending => return None,
        State::Rejected | State::Failed | State::Expired | State::Withdrawn | State::Stale
            if action.may_have_run =>
        {
            say!(meaning_restored)
        }
        State::Executing if action.stop_cause.is_some() => {
            say!(meaning_stopping)
        }
        State::Executing if action.is_paused => {
            say!(meaning_paused)
        }
        State::Executing if action.halted_at.is_some() => {
            say!(meaning_halted)
        }
        State::Planning => say!(meaning_planning),
        State::Approved if action.run_at.is_some() => say!(meaning_later),
        State::Approved => {
            say!(meaning_approved)
        }
        State::Executing => say!(meaning_executing),
        State::Executed => say!(meaning_executed),
        State::Rejected | State::Failed => say!(nothing_was_changed),
        State::Expired => say!(meaning_expired),
        State::Withdrawn => say!(meaning_withdrawn),
        State::Stale => say!(meaning_stale),
        State::Partial => say!(meaning_partial),
        State::Unknown => say!(meaning_unknown),
    })
}

pub fn part(state: PartState) -> Text {
    match state {
        PartState::Done => say!(done),
        PartState::Running => say!(running),
        PartState::HalfDone => say!(half_done),
        PartState::Skipped => say!(skipped),
        PartState::Failed => say!(failed),
        PartState::Unknown => say!(unknown),
        PartState::NeverStarted => say!(never_started),
    }
}

pub fn step(state: StepState) -> Text {
    match state {
        StepState::NotRun => say!(not_run),
        StepState::Sending => say!(running),
        StepState::Done => say!(done),
        StepState::Skipped => say!(skipped),
        StepState::Failed => say!(failed),
        StepState::Unknown => say!(unknown),
    }
}

/// `operator:ada` is "ada"; `agent:bot` is "agent bot".
pub fn actor(actor: &str) -> Text {
    match actor.split_once(':') {
        Some(("operator", name)) => name.into(),
        Some(("agent", name)) => say!(agent_named, name),
        None if actor == "shell" => say!(the_shell),
        None if actor == "server" => say!(the_server),
        _ => actor.into(),
    }
}

/// Of an audit record, by its stored name.
pub fn kind(name: &str) -> Text {
    let Ok(kind) = name.parse() else { return name.into() };
    match kind {
        Kind::Proposed => say!(record_proposed),
        Kind::Edited => say!(record_edited),
        Kind::FirstApproval => say!(record_first_approval),
        Kind::Approved => say!(record_approved),
        Kind::ApprovalTakenBack => say!(record_approval_taken_back),
        Kind::Rejected => say!(record_rejected),
        Kind::Withdrawn => say!(record_withdrawn),
        Kind::Expired => say!(record_expired),
        Kind::Executing => say!(record_executing),
        Kind::Postponed => say!(record_postponed),
        Kind::Halted => say!(record_halted),
        Kind::Stopped => say!(record_stopped),
        Kind::Executed => say!(record_executed),
        Kind::Stale => say!(record_stale),
        Kind::Failed => say!(record_failed),
        Kind::Partial => say!(record_partial),
        Kind::Unknown => say!(record_unknown),
        Kind::Settled => say!(record_settled),
        Kind::DifferencesSeen => say!(record_differences_seen),
        Kind::Restored => say!(record_restored),
        Kind::Rebound => say!(record_rebound),
        Kind::Purged => say!(record_purged),
        Kind::Refused => say!(record_refused),
        Kind::Searched => say!(record_searched),
        Kind::Downloaded => say!(record_downloaded),
        Kind::CodeShown => say!(record_code_shown),
        Kind::Alerted => say!(record_alerted),
        Kind::AlertClosed => say!(record_alert_closed),
        Kind::Muted => say!(record_muted),
        Kind::NudgeStopped => say!(record_nudge_stopped),
        Kind::MailStopped => say!(record_mail_stopped),
        Kind::MailFailed => say!(record_mail_failed),
        Kind::MailRetried => say!(record_mail_retried),
        Kind::TestMailed => say!(record_test_mailed),
        Kind::Paused => say!(record_paused),
        Kind::Resumed => say!(record_resumed),
        Kind::SignedIn => say!(record_signed_in),
        Kind::SignInFailed => say!(record_sign_in_failed),
        Kind::OperatorChanged => say!(record_operator_changed),
        Kind::AgentChanged => say!(record_agent_changed),
    }
}

/// In UTC; a script rewrites it in the browser's zone.
pub fn moment(at: Millis) -> Text {
    let utc = jiff::tz::TimeZone::UTC.to_datetime(at.timestamp());
    Time::day(utc.date()) + utc.strftime(", %H:%M UTC").to_string()
}

pub fn seconds_left(until: Millis) -> u64 {
    until.since(clock::now()).as_secs()
}

/// `static/app.js` keeps this current.
pub fn time_left(until: Millis) -> Text {
    match seconds_left(until) / 60 {
        0 => say!(under_a_minute_left),
        minutes @ ..120 => say!(minutes_left, minutes),
        minutes => say!(hours_left, hours = minutes / 60),
    }
}

/// "3 half done".
pub fn parts(state: PartState, count: usize) -> Text {
    match state {
        PartState::Done => say!(parts_done, count),
        PartState::Running => say!(parts_running, count),
        PartState::HalfDone => say!(parts_half_done, count),
        PartState::Skipped => say!(parts_skipped, count),
        PartState::Failed => say!(parts_failed, count),
        PartState::Unknown => say!(parts_unknown, count),
        PartState::NeverStarted => say!(parts_never_started, count),
    }
}

pub fn phase(phase: Phase) -> Text {
    match phase {
        Phase::Sending => say!(nudge_sending),
        Phase::Standing => say!(nudge_standing),
        Phase::Finished => say!(nudge_finished),
        Phase::Stopped => say!(nudge_stopped),
    }
}
