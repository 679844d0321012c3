//! The life of a write: submitted, decided, executed, reported.

mod action;
mod approvals;
mod binding;
mod claims;
mod codes;
mod decide;
mod delivery;
mod differences;
mod edit;
mod ending;
mod executor;
mod export;
mod gate;
mod guests;
mod history;
mod letters;
mod life;
mod lists;
pub mod marks;
mod outbox;
mod pause;
mod plan_cache;
mod planning;
mod progress;
mod proof;
mod purge;
mod read_back;
mod remainder;
mod repeats;
mod restore;
mod runner;
mod schedule;
pub mod search;
mod settle;
mod stop;
mod store;
mod submit;
mod successors;
mod task;
mod transition;
mod trial;
mod unanswered;
mod undo;
mod verify;

use std::sync::Arc;
use std::time::Duration;

pub use self::action::{Action, Headline, State};
pub use self::binding::Binding;
pub use self::codes::Made;
pub use self::decide::{Decider, MAX_COMMENT_CHARS, Verdict};
pub use self::edit::EditedCall;
pub use self::ending::{PartReport, PartState};
pub use self::export::{Export, ExportState, export_link};
pub use self::history::HistoryFilter;
pub use self::progress::{Place, Progress, StepRecord, StepState};
pub use self::runner::Runner;
pub use self::settle::Finding;
pub use self::store::Store;
pub use self::submit::Call;
pub use self::successors::Successors;
pub use self::task::TaskRecord;
pub use self::trial::{TRIAL_DAYS, Trial, Tried};
pub use self::unanswered::IfResent;
use crate::policy::Policy;
use crate::pretix::Reader;

/// Takes plans in. It cannot write to pretix: only the [`Runner`] can.
pub struct Actions {
    pub store: Store,
    pub policy: Arc<Policy>,
    pub reader: Reader,
    /// The one that `reader` reads.
    pub shop: Binding,
}

/// How soon a change by another process is noticed.
const POLL: Duration = Duration::from_millis(200);
