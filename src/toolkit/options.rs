//! The arguments that every write takes, and those that every list takes.

use schemars::JsonSchema;
use serde::Deserialize;

use super::room::ROOM;
use crate::domain::{Problem, Result};

const MOST_ROWS: usize = 200;
/// For a call that gives a `limit`. Clients cut a result near 25,000 tokens.
const MOST_BYTES: usize = 60_000;

#[derive(Deserialize, JsonSchema)]
pub struct WriteOptions {
    /// Preview only.
    #[serde(default)]
    pub dry_run: bool,
    /// Why; shown to the approver.
    #[schemars(length(max = 2000))]
    pub reason: Option<String>,
    /// Your key: a repeat returns the first result.
    #[schemars(length(max = 200))]
    pub request_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Paging {
    /// Rows to return: 50 by default, 200 at most.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    /// `next_cursor` of the previous page.
    cursor: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Window {
    pub offset: usize,
    pub limit: usize,
    is_limit_given: bool,
}

impl Window {
    /// The bytes that a page's rows may take, if the rest of the answer takes `other`.
    pub(super) fn room_beside(self, other: usize) -> usize {
        if self.is_limit_given { MOST_BYTES } else { ROOM.saturating_sub(other) }
    }
}

impl TryFrom<Paging> for Window {
    type Error = Problem;

    fn try_from(paging: Paging) -> Result<Self> {
        let cursor = paging.cursor.as_deref().map(str::trim).filter(|cursor| !cursor.is_empty());
        let offset = cursor.map_or(Ok(0), str::parse::<u32>).map_err(|_| {
            Problem::invalid(
                "cursor: is not a next_cursor from this server; leave it out to start over.",
            )
        })?;
        Ok(Self {
            offset: offset as usize,
            limit: paging.limit.unwrap_or(50).min(MOST_ROWS),
            is_limit_given: paging.limit.is_some(),
        })
    }
}
