//! The history: all actions, newest first, filtered and searched.

use std::ops::Range;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Deserialize;
use sqlx::types::Json;

use super::lists::Scope;
use super::search::Matches;
use super::store::actions_where;
use super::{Action, Store};
use crate::clock::{DAY, Millis};
use crate::db::{Slice, Window};
use crate::domain::{Problem, Result, excerpt, say};

/// An empty field matches everything.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HistoryFilter {
    /// What a person typed into the search field.
    pub q: String,
    pub state: String,
    pub tool: String,
    /// Any of an action's events.
    pub event: String,
    pub agent: String,
    /// The first day on which it may have been proposed, in UTC.
    pub from: String,
    /// The last such day.
    pub until: String,
    /// Only actions older than the one with this number.
    pub before: Option<i64>,
}

impl HistoryFilter {
    pub fn is_search(&self) -> bool {
        !self.q.trim().is_empty()
    }

    fn period(&self) -> Result<Range<Millis>> {
        let start = start_of(&self.from)?.unwrap_or(ALWAYS.start);
        let end = start_of(&self.until)?.map_or(ALWAYS.end, |last| last.plus(DAY));
        if start >= end {
            return Err(Problem::invalid(say!(days_are_reversed)));
        }
        Ok(start..end)
    }
}

const ALWAYS: Range<Millis> = Millis::from_unix(i64::MIN)..Millis::from_unix(i64::MAX);

fn start_of(day: &str) -> Result<Option<Millis>> {
    if day.trim().is_empty() {
        return Ok(None);
    }
    let start = day.trim().parse().and_then(|day: Date| TimeZone::UTC.to_timestamp(day.into()));
    let start = start.map_err(|_| Problem::invalid(say!(is_not_a_day, typed = excerpt(day))))?;
    Ok(Some(start.into()))
}

impl Store {
    pub async fn history(
        &self,
        scope: Scope<'_>,
        filter: &HistoryFilter,
        limit: u32,
    ) -> Result<Slice<Action>> {
        let period = filter.period()?;
        let Some((oldest, newest)) = self.numbers_in(&period).await? else {
            return Ok(Slice { rows: Vec::new(), older: None });
        };
        let mut window = Window::new(filter.before, Some(newest), !filter.is_search());
        window.0.start = window.0.start.max(oldest);
        let [state, tool, event, agent] =
            [&filter.state, &filter.tool, &filter.event, &filter.agent].map(|field| field.trim());
        // The two differ only in how they come by the numbers, which decides SQLite's plan.
        let found = if filter.is_search() {
            let matches = Matches::of(self.db(), &filter.q, window).await?;
            window = matches.window;
            let found = actions_where!(
                "number IN (SELECT value FROM json_each(?10))
                   AND (?2 = '' OR state = ?2 COLLATE NOCASE)
                   AND (?3 = '' OR tool = ?3 COLLATE NOCASE)
                   AND (?4 = '' OR instr(lower(events), lower(json_quote(?4))))
                   AND (?5 = '' OR agent_name = ?5 COLLATE NOCASE)
                   AND +created_at >= ?6 AND +created_at < ?7
                   AND (?8 IS NULL
                     OR NOT EXISTS (SELECT value FROM json_each(events) EXCEPT SELECT value
                     FROM json_each(?8))) ORDER BY number DESC LIMIT ?9",
                state,
                tool,
                event,
                agent,
                period.start,
                period.end,
                scope.map(Json),
                limit + 1,
                matches.numbers,
            );
            found.fetch_all(self.db()).await?
        } else {
            let found = actions_where!(
                "number >= ?10 AND number < ?11
                   AND (?2 = '' OR state = ?2 COLLATE NOCASE)
                   AND (?3 = '' OR tool = ?3 COLLATE NOCASE)
                   AND (?4 = '' OR instr(lower(events), lower(json_quote(?4))))
                   AND (?5 = '' OR agent_name = ?5 COLLATE NOCASE)
                   AND +created_at >= ?6 AND +created_at < ?7
                   AND (?8 IS NULL
                     OR NOT EXISTS (SELECT value FROM json_each(events) EXCEPT SELECT value
                     FROM json_each(?8))) ORDER BY number DESC LIMIT ?9",
                state,
                tool,
                event,
                agent,
                period.start,
                period.end,
                scope.map(Json),
                limit + 1,
                window.0.start,
                window.0.end,
            );
            found.fetch_all(self.db()).await?
        };
        let mut page = window.slice(found, limit, |action| action.number);
        page.older = page.older.filter(|before| *before > oldest);
        Ok(page)
    }

    /// The lowest and the highest of the actions from that time, if there are any.
    async fn numbers_in(&self, period: &Range<Millis>) -> Result<Option<(i64, i64)>> {
        if *period == ALWAYS {
            let newest = sqlx::query_scalar!(r#"SELECT max(rowid) AS "newest?: i64" FROM actions"#);
            return Ok(newest.fetch_one(self.db()).await?.map(|newest| (1, newest)));
        }
        // Numbers follow the time, but for a clock that was set back. So the edges are enough.
        let ends = sqlx::query!(
            r#"SELECT (SELECT min(rowid) FROM (SELECT rowid FROM actions
                   WHERE created_at >= ?1 AND created_at < ?2 ORDER BY created_at LIMIT 5000))
                 AS "oldest?: i64",
                 (SELECT max(rowid) FROM (SELECT rowid FROM actions
                   WHERE created_at >= ?1 AND created_at < ?2 ORDER BY created_at DESC LIMIT 5000))
                 AS "newest?: i64""#,
            period.start,
            period.end
        );
        let ends = ends.fetch_one(self.db()).await?;
        Ok(ends.oldest.zip(ends.newest))
    }
}
