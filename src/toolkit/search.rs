//! Searching by what the agent may not see.
//!
//! pretix matches substrings, even of barcodes, so its answers would spell a hidden value out
//! letter by letter. Its results are therefore filtered again here, and counted afterwards.

use serde::de::DeserializeOwned;
use sqlx::SqliteConnection;

use super::context::Context;
use super::listing::Rows;
use crate::audit::{Entry, Kind};
use crate::domain::{Code, EventSlug, Personal, PiiMode, Problem, Result, Text, say};
use crate::policy::usage::{self, Meter, SEARCHES_AN_HOUR};
use crate::pretix::{Event, Path};

const MOST_CANDIDATES: usize = 2000;

pub struct Search {
    query: String,
    mode: PiiMode,
}

impl Search {
    pub fn text(&self) -> &str {
        &self.query
    }

    /// A name or a comment.
    pub fn finds_words(&self, value: &Personal) -> bool {
        let (value, query) = (value.reveal().to_lowercase(), self.query.to_lowercase());
        match self.mode {
            PiiMode::Full => value.contains(&query),
            PiiMode::Redacted => {
                let (have, want) = (words(&value), words(&query));
                value.contains(&query)
                    && !want.is_empty()
                    && have.windows(want.len()).any(|run| run == want)
            }
        }
    }

    /// An email address or a code.
    pub fn finds_whole(&self, value: &str) -> bool {
        let (value, query) = (value.to_lowercase(), self.query.to_lowercase());
        if self.mode == PiiMode::Full { value.contains(&query) } else { value == query }
    }
}

/// An address inside a comment stays one word.
fn words(text: &str) -> Vec<&str> {
    let pieces = text.split_whitespace().flat_map(|word| {
        let is_address = word.contains('@');
        word.split(move |c| !is_address && matches!(c, '-' | '/' | ','))
    });
    let bare = pieces.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    bare.filter(|word| !word.is_empty()).collect()
}

impl Context {
    /// Records and counts a search by a personal value or a code. A blank one is none.
    pub async fn search(
        &self,
        event: &Event,
        by: Text,
        query: Option<&Personal>,
    ) -> Result<Option<Search>> {
        self.search_in(Some(&event.slug), by, query).await
    }

    /// Without an event, it is a search in all that the agent may use.
    pub async fn search_in(
        &self,
        event: Option<&EventSlug>,
        by: Text,
        query: Option<&Personal>,
    ) -> Result<Option<Search>> {
        let Some(query) =
            query.map(|query| query.reveal().trim()).filter(|query| !query.is_empty())
        else {
            return Ok(None);
        };
        let unrecorded = &self.services.unrecorded_searches;
        let earlier = unrecorded.count(&self.agent.id);
        match self.record_search(event, &by, earlier).await {
            Ok(()) => {}
            // On a full disk, reads go on.
            Err(problem) if problem.code == Code::Internal => {
                self.require_search_left(&mut *self.store().db().acquire().await?, earlier).await?;
                tracing::warn!(
                    agent = self.agent.name,
                    "a search by {by} is not in the audit log yet"
                );
                unrecorded.add(&self.agent.id);
            }
            Err(problem) => return Err(problem),
        }
        Ok(Some(Search { query: query.to_owned(), mode: self.pii_mode() }))
    }

    async fn record_search(
        &self,
        event: Option<&EventSlug>,
        by: &Text,
        unrecorded: i64,
    ) -> Result<()> {
        let mut tx = self.store().audit.begin().await?;
        // Those from before are written down even if this one is refused.
        let allowed = self.require_search_left(tx.db(), unrecorded).await;
        let count = unrecorded + i64::from(allowed.is_ok());
        if count == 0 {
            return allowed;
        }
        if self.pii_mode() == PiiMode::Redacted {
            usage::spend(tx.db(), &self.agent.id, (&Meter::Search, count), None).await?;
        }
        let detail = match unrecorded {
            0 => say!(searched_by, by),
            _ => {
                say!(searched_after_unrecorded, by, unrecorded)
            }
        };
        let entry = Entry::new(Kind::Searched, self.agent.actor(), detail);
        tx.record(Entry { tool: Some(self.tool), event: event.map(EventSlug::as_str), ..entry })
            .await?;
        tx.commit().await?;
        self.services.unrecorded_searches.forget(&self.agent.id);
        allowed
    }

    async fn require_search_left(&self, db: &mut SqliteConnection, unrecorded: i64) -> Result<()> {
        if self.pii_mode() == PiiMode::Full
            || usage::used(db, &self.agent.id, &Meter::Search).await? + unrecorded
                < SEARCHES_AN_HOUR
        {
            return Ok(());
        }
        Err(Problem::new(
            Code::LimitReached,
            say!(search_limit, searches_an_hour = SEARCHES_AN_HOUR),
        ))
    }

    /// The window's share of those rows of pretix that `keep` accepts.
    pub async fn sift<T: DeserializeOwned>(
        &self,
        event: &Event,
        listing: &Path,
        keep: impl Fn(&T) -> bool,
    ) -> Result<Rows<T>> {
        let (mut rows, incomplete) = self.candidates(event, listing).await?;
        rows.retain(keep);
        Ok(Rows { incomplete, ..self.slice(rows) })
    }

    /// As many rows as can be read within a call, and whether pretix has more or odd ones.
    pub async fn candidates<T: DeserializeOwned>(
        &self,
        event: &Event,
        listing: &Path,
    ) -> Result<(Vec<T>, bool)> {
        let page = self.reader().first(listing, MOST_CANDIDATES).await?;
        let read = page.results.len();
        let rows: Vec<T> =
            page.results.into_iter().filter_map(|row| event.locale.parse(row).ok()).collect();
        let is_incomplete = page.count > MOST_CANDIDATES || rows.len() < read;
        Ok((rows, is_incomplete))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_masked_value_matches_only_in_whole_words() {
        let value = Personal::from("Zoë Müller-Lee (zoe-m@example.org)".to_owned());
        let finds = |query: &str| {
            Search { query: query.into(), mode: PiiMode::Redacted }.finds_words(&value)
        };
        assert!(["zoë", "MÜLLER", "Zoë Müller-Lee", "zoe-m@example.org"].into_iter().all(finds));
        assert!(!["zo", "üller", "Zoë M", "example.org", "zoe", "-"].into_iter().any(finds));
    }
}
