//! Finding actions by their words, with SQLite's full-text index.

mod backlog;
mod contents;
mod index;
mod query;
mod words;

pub(super) use self::index::{PAUSE, compact, reindex};
pub(super) use self::query::Matches;
pub use self::words::words;
