//! Lists: `limit` and `cursor` in, `{count, results, total_matching, next_cursor}` out.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::context::Context;
use super::options::Window;
use super::room::bytes_of;
use crate::domain::{EventSlug, Problem, Result};
use crate::plan::Shown;
use crate::pretix::models::Resource;
use crate::pretix::{Event, Locale, PAGE_SIZE, Path};

/// The rows within the call's window.
pub struct Rows<T> {
    pub rows: Vec<T>,
    pub total: usize,
    pub incomplete: bool,
    /// Each with how many of `rows` come before it.
    pub unreadable: Vec<(usize, Unreadable)>,
}

/// A row that is left out, so that one odd value does not break the list.
#[derive(Serialize, JsonSchema)]
pub struct Unreadable {
    id: String,
    problem: String,
}

impl Unreadable {
    pub fn of(row: &Value, problem: &Problem) -> Self {
        // A voucher's code is a secret, but its id comes first.
        let id = ["id", "code", "slug", "number"].iter().find_map(|key| row.get(key));
        Self {
            id: id.map(Shown::plain).unwrap_or_default().to_string(),
            problem: problem.to_string(),
        }
    }

    pub fn or_row<T: DeserializeOwned>(locale: &Locale, row: Value) -> Result<T, Self> {
        locale.parse(row.clone()).map_err(|problem| Self::of(&row, &problem))
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Listing<T> {
    count: usize,
    results: Vec<T>,
    total_matching: usize,
    next_cursor: Option<String>,
    /// The search was too broad to finish; narrow it to see the rest.
    incomplete: Option<bool>,
    unreadable: Option<Vec<Unreadable>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Headed<H, L> {
    #[serde(flatten)]
    pub head: H,
    #[serde(flatten)]
    pub list: L,
}

impl<T> Rows<T> {
    pub fn new(rows: Vec<T>, total: usize) -> Self {
        Self { rows, total, incomplete: false, unreadable: Vec::new() }
    }

    pub fn of_readable(all: Vec<Result<T, Unreadable>>, total: usize) -> Self {
        let mut sorted = Self::new(Vec::new(), total);
        for row in all {
            match row {
                Ok(row) => sorted.rows.push(row),
                Err(odd) => sorted.unreadable.push((sorted.rows.len(), odd)),
            }
        }
        sorted
    }

    pub fn map<U>(self, view: impl FnMut(T) -> U) -> Rows<U> {
        Rows {
            rows: self.rows.into_iter().map(view).collect(),
            total: self.total,
            incomplete: self.incomplete,
            unreadable: self.unreadable,
        }
    }
}

impl<T: Serialize> Rows<T> {
    pub(super) fn into_listing(self, window: Window) -> Result<Value> {
        self.into_listing_with((), window)
    }

    /// With the fields of `head` beside the rows.
    pub(super) fn into_listing_with(self, head: impl Serialize, window: Window) -> Result<Value> {
        let room = window.room_beside(bytes_of(&head) + bytes_of(&self.unreadable));
        let (mut results, mut bytes) = (Vec::new(), 0);
        for row in &self.rows {
            let row = serde_json::to_value(row)?;
            bytes += row.to_string().len();
            if bytes > room && !results.is_empty() {
                break;
            }
            results.push(row);
        }
        let passed = self.unreadable.into_iter().filter(|(place, _)| *place <= results.len());
        let unreadable: Vec<Unreadable> = passed.map(|(_, row)| row).collect();
        let next = window.offset + results.len() + unreadable.len();
        let list = Listing {
            count: results.len(),
            total_matching: self.total,
            next_cursor: (next < self.total && next > window.offset).then(|| next.to_string()),
            incomplete: self.incomplete.then_some(true),
            unreadable: (!unreadable.is_empty()).then_some(unreadable),
            results,
        };
        Ok(serde_json::to_value(Headed { head, list })?)
    }
}

impl Context {
    /// Reads only those of pretix's pages that the window touches.
    pub async fn page<T: DeserializeOwned>(
        &self,
        event: &Event,
        listing: &Path,
    ) -> Result<Rows<T>> {
        self.page_in(&event.locale, listing).await
    }

    /// Like [`Self::page`], for a list that belongs to no event.
    pub async fn page_in<T: DeserializeOwned>(
        &self,
        locale: &Locale,
        listing: &Path,
    ) -> Result<Rows<T>> {
        let Window { offset, limit, .. } = self.window;
        let (mut raw, mut total) = (Vec::new(), 0);
        for number in offset / PAGE_SIZE + 1..=(offset + limit).div_ceil(PAGE_SIZE) {
            let page = self.reader().page(listing, number).await?;
            total = total.max(page.count);
            raw.extend(page.results);
            if number * PAGE_SIZE >= total {
                break;
            }
        }
        if raw.is_empty() && offset > 0 {
            total = self.reader().count(listing).await?;
        }
        let rows = raw.into_iter().skip(offset % PAGE_SIZE).take(limit);
        Ok(Rows::of_readable(rows.map(|row| Unreadable::or_row(locale, row)).collect(), total))
    }

    /// A whole collection of an event, as pretix's model shows it.
    pub async fn list<T: Resource>(&self, slug: &EventSlug) -> Result<Rows<T>> {
        let event = self.event(slug).await?;
        self.page(&event, &event.collection::<T>()).await
    }

    /// The window's share of a list that is already in memory.
    pub fn slice<T>(&self, all: Vec<T>) -> Rows<T> {
        let total = all.len();
        Rows::new(all.into_iter().skip(self.window.offset).take(self.window.limit).collect(), total)
    }
}
