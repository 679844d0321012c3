//! Failures as the agent is told of them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Text, say};

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// Stable: programs match on these names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    InvalidArgument,
    NotFound,
    NotAllowed,
    /// The object is not in a state that permits the change.
    Conflict,
    LimitReached,
    Paused,
    NotApproved,
    Rejected,
    Expired,
    Withdrawn,
    Stale,
    Partial,
    UnknownOutcome,
    PretixRefused,
    PretixUnavailable,
    Internal,
}

impl Code {
    pub fn retry_helps(self) -> bool {
        matches!(
            self,
            Self::LimitReached
                | Self::Paused
                | Self::NotApproved
                | Self::PretixUnavailable
                | Self::Internal
        )
    }

    fn advice(self) -> &'static str {
        match self {
            Self::InvalidArgument => "Correct the argument and call again.",
            Self::NotFound => "Look the object up with a list or search tool, then call again.",
            Self::NotAllowed => "Tell the organiser; only they can do or permit this.",
            Self::Conflict => "Read the object again and choose a change that fits its state.",
            Self::LimitReached => "Wait, then call again.",
            Self::Paused => "Tell the organiser, and call again once they have resumed changes.",
            Self::NotApproved => "Wait with get_pending_action(wait_seconds: 45), then execute.",
            Self::Rejected => "Do not propose the same again unless the organiser asks for it.",
            Self::Expired | Self::Withdrawn => "Propose it again if it is still wanted.",
            Self::Stale => "Read the current state, and propose again if it is still wanted.",
            Self::Partial => "See each step with get_pending_action and tell the organiser.",
            Self::UnknownOutcome => "Do not repeat it. Ask the organiser to check in pretix.",
            Self::PretixRefused => "Mend the cause and propose again, or tell the organiser.",
            Self::PretixUnavailable => "Call again in a minute; tell the organiser if it lasts.",
            Self::Internal => "Call again; if it lasts, the administrator should read the log.",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Problem {
    pub code: Code,
    pub cause: Text,
    next: Option<String>,
    /// pretix has turned the server's token down altogether.
    #[serde(skip)]
    is_about_token: bool,
}

impl Problem {
    pub fn new(code: Code, cause: impl Into<Text>) -> Self {
        Self { code, cause: cause.into(), next: None, is_about_token: false }
    }

    pub fn invalid(cause: impl Into<Text>) -> Self {
        Self::new(Code::InvalidArgument, cause)
    }

    pub fn not_found(cause: impl Into<Text>) -> Self {
        Self::new(Code::NotFound, cause)
    }

    pub fn not_allowed(cause: impl Into<Text>) -> Self {
        Self::new(Code::NotAllowed, cause)
    }

    pub fn bad_token() -> Self {
        let problem = Self::not_allowed(say!(token_not_accepted));
        Self { is_about_token: true, ..problem }
    }

    pub fn is_about_token(&self) -> bool {
        self.is_about_token
    }

    pub fn conflict(cause: impl Into<Text>) -> Self {
        Self::new(Code::Conflict, cause)
    }

    /// Logs the error, which is the administrator's business and not the agent's.
    pub fn internal(error: impl fmt::Display) -> Self {
        tracing::error!("{error}");
        Self::new(Code::Internal, say!(internal_error))
    }

    /// Replaces the code's general advice.
    pub fn next(mut self, advice: impl Into<String>) -> Self {
        self.next = Some(advice.into());
        self
    }

    /// Says where the problem lies, such as an argument's name or a row.
    pub fn at(self, place: impl fmt::Display) -> Self {
        self.about(place.to_string().into())
    }

    /// Like [`Self::at`], for a place that a person may read.
    pub fn about(mut self, place: Text) -> Self {
        self.cause = place + ": " + self.cause;
        self
    }

    /// The agent may have caused an error with any text, so errors are masked in every mode.
    pub fn for_agent(&self) -> String {
        format!(
            "{}: {}\nRetry: {}\nNext: {}",
            self.code,
            self.cause,
            if self.code.retry_helps() { "may help later" } else { "will not help" },
            self.next.as_deref().unwrap_or(self.code.advice()),
        )
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Problem {}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        const IO_ERROR: u32 = 10;
        const FULL: u32 = 13;
        let problem = Self::internal(format_args!("database: {error}"));
        let code = error.as_database_error().and_then(|error| error.code()?.parse::<u32>().ok());
        match code.map(|extended| extended & 0xFF) {
            Some(IO_ERROR | FULL) => Self::new(Code::Internal, say!(disk_is_full)),
            _ => problem,
        }
    }
}

impl From<serde_json::Error> for Problem {
    fn from(error: serde_json::Error) -> Self {
        // Its message can quote the data.
        Self::internal(format_args!("JSON: {:?} error", error.classify()))
    }
}
