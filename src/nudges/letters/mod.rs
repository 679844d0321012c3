//! Announcements, and the letters that steps send. The courier takes them in turn with the nudges.
//!
//! The outbox holds only a letter's place in its plan, so what leaves is what was approved.

mod control;
mod queue;
mod report;
mod sample;
mod send;

pub(super) use self::control::stop_all;
pub use self::control::{close_all, retry, stop};
pub use self::queue::{Posting, enqueue};
pub(super) use self::queue::{give_up_on_those_in_flight, purge};
pub use self::report::{MailReport, Unsent};
pub(super) use self::send::OpenPlans;
