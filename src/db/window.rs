//! Paging backwards through a table that only grows.

use std::ops::Range;

/// A filter that no index serves looks at this many rows for one page, however few match.
const MOST_SCANNED: i64 = 50_000;

/// The row numbers that one page looks at.
pub struct Window(pub Range<i64>);

/// Newest first.
pub struct Slice<T> {
    pub rows: Vec<T>,
    /// Where the next page starts, if there may be one.
    pub older: Option<i64>,
}

impl Window {
    pub fn new(before: Option<i64>, newest: Option<i64>, is_scan: bool) -> Self {
        let end = before.unwrap_or(i64::MAX).min(newest.unwrap_or(0).saturating_add(1));
        Self(if is_scan { end.saturating_sub(MOST_SCANNED) } else { 0 }..end)
    }

    /// `rows` are from a query for one more than `limit`.
    pub fn slice<T>(&self, mut rows: Vec<T>, limit: u32, number: fn(&T) -> i64) -> Slice<T> {
        let unscanned = Some(self.0.start).filter(|start| *start > 1);
        let older = rows.get(limit as usize).map(|next| number(next) + 1).or(unscanned);
        rows.truncate(limit as usize);
        Slice { rows, older }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_cover_every_row_once_however_rare_the_matches() {
        let matches = [120_000, 70_001, 70_000, 69_999, 2, 1];
        let (mut before, mut seen) = (Some(i64::MAX), Vec::new());
        while before.is_some() {
            let window = Window::new(before, Some(120_000), true);
            let found = matches.into_iter().filter(|id| window.0.contains(id)).take(2).collect();
            let page = window.slice(found, 1, |id| *id);
            seen.extend(page.rows);
            before = page.older;
        }
        assert_eq!(seen, matches);
    }
}
