//! From what a person typed to the actions that hold all of it.

use std::ops::Range;

use sqlx::types::Json;

use super::words::{SHORTEST_PIECE, as_previews_write, words};
use crate::db::{Db, Window};
use crate::domain::Result;

/// The other filters look at this many matches for one page.
const MOST_MATCHES: usize = 10_000;
/// Whatever is typed beyond these is left out, so that a pasted page costs no more than a sentence.
const MOST_TERMS: usize = 12;
const MOST_WORDS_A_TERM: usize = 16;
const MOST_COMPLETIONS: usize = 16;
/// A start of many words is widespread if a fifth of this many actions have one of them.
const SAMPLE: i64 = 100;
/// For a widespread start, this many actions are read for one page.
const MOST_READ: usize = 2000;

enum Condition {
    /// In FTS5's syntax.
    Indexed(String),
    /// The index would list a good part of all actions first, so reading the newest is quicker.
    WidespreadStart(String),
}

pub struct Matches {
    /// Of actions.
    pub numbers: Json<Vec<i64>>,
    /// The part of the given window that they cover.
    pub window: Window,
}

impl Matches {
    pub async fn of(db: &Db, typed: &str, Window(range): Window) -> Result<Self> {
        let (mut conditions, mut starts) = (Vec::new(), Vec::new());
        for term in typed.split_whitespace().take(MOST_TERMS) {
            match condition(db, term, range.end).await? {
                Some(Condition::Indexed(condition)) => conditions.push(condition),
                Some(Condition::WidespreadStart(start)) => starts.push(start),
                None => {}
            }
        }
        let most = if starts.is_empty() { MOST_MATCHES } else { MOST_READ };
        let mut numbers = match (conditions.is_empty(), starts.is_empty()) {
            (true, true) => Vec::new(),
            (true, false) => range.clone().rev().take(most).collect(),
            (false, _) => in_index(db, &conditions, &range, most).await?,
        };
        let cut = numbers.iter().min().copied().filter(|_| numbers.len() == most);
        for start in &starts {
            numbers = with_start(db, numbers, start).await?;
        }
        Ok(Self { numbers: Json(numbers), window: Window(cut.unwrap_or(0)..range.end) })
    }
}

async fn in_index(
    db: &Db,
    conditions: &[String],
    range: &Range<i64>,
    most: usize,
) -> Result<Vec<i64>> {
    let found = sqlx::query_scalar!(
        r#"SELECT json_group_array(rowid) AS "numbers!: Json<Vec<i64>>"
               FROM (SELECT rowid FROM search_index
                 WHERE search_index MATCH ? AND rowid >= ? AND rowid < ?
                 ORDER BY rowid DESC LIMIT ?)"#,
        conditions.join(" AND "),
        range.start,
        range.end,
        most as i64,
    );
    Ok(found.fetch_one(db).await?.0)
}

/// Those of the actions that have a word which starts like this.
async fn with_start(db: &Db, numbers: Vec<i64>, start: &str) -> Result<Vec<i64>> {
    let found = sqlx::query_scalar!(
        r#"SELECT json_group_array(rowid) AS "numbers!: Json<Vec<i64>>" FROM search_index
           WHERE rowid IN (SELECT value FROM json_each(?1))
             AND (instr(' ' || words || ' ' || orders, ' ' || ?2) OR instr(words, char(10) || ?2))"#,
        Json(numbers),
        start
    );
    Ok(found.fetch_one(db).await?.0)
}

async fn is_widespread(db: &Db, start: &str, end: i64) -> Result<bool> {
    let hits = with_start(db, Vec::from_iter(end.saturating_sub(SAMPLE)..end), start).await?;
    Ok(hits.len() as i64 * 5 >= SAMPLE)
}

/// The term's words in a row, of which the last may be unfinished. Words hold only letters and
/// digits and are quoted, so nothing that is typed can be FTS5's syntax.
async fn condition(db: &Db, term: &str, end: i64) -> Result<Option<Condition>> {
    let mut words = words(term.strip_prefix("mailto:").unwrap_or(term));
    words.truncate(MOST_WORDS_A_TERM);
    let Some((last, first)) = words.split_last() else { return Ok(None) };
    let (first, is_address) = (first.join(" "), term.contains('@'));
    let mut choices = vec![format!(r#""{first} {last}""#)];
    if is_address || last.len() >= SHORTEST_PIECE {
        match completions(db, last).await? {
            Some(all) => choices.extend(all.iter().map(|word| format!(r#""{first} {word}""#))),
            None if first.is_empty() && is_widespread(db, last, end).await? => {
                return Ok(Some(Condition::WidespreadStart(last.clone())));
            }
            None => choices = vec![format!(r#""{first} {last}"*"#)],
        }
    }
    choices.extend(as_previews_write(term).iter().map(|phrase| format!(r#""{phrase}""#)));
    // A ticket such as ABC12-1, a payment reference and a link all stand for their order.
    if !is_address && words.len() > 1 {
        choices.extend(words.iter().map(|word| format!(r#"orders:"{word}""#)));
    }
    Ok(Some(Condition::Indexed(format!("({})", choices.join(" OR ")))))
}

/// The longer words that start like this, unless there are many. For `word*`, FTS5 reads every
/// match before it returns the first, while it reads whole words only as far as a page needs.
async fn completions(db: &Db, start: &str) -> Result<Option<Vec<String>>> {
    let mut found: Vec<String> = Vec::new();
    while found.len() <= MOST_COMPLETIONS {
        // With `>`, it would step through every use of the word before.
        let next = sqlx::query_scalar!(
            r#"SELECT term AS "term!: String" FROM search_terms WHERE term >= ? LIMIT 1"#,
            format!("{} ", found.last().map_or(start, String::as_str))
        );
        match next.fetch_optional(db).await?.filter(|word| word.starts_with(start)) {
            Some(word) => found.push(word),
            None => return Ok(Some(found)),
        }
    }
    Ok(None)
}
