//! Finding the orders that a reference names, in the events that the agent may use.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::reference::{Readings, Reference};
use crate::domain::Text;
use crate::pretix::{PAGE_SIZE, Path};
use crate::toolkit::prelude::*;

/// In so many events, a code is looked for even if the reference does not name the event.
pub const MOST_SEARCHED: usize = 30;

#[derive(Clone)]
pub struct Match {
    /// Its place in [`Finder::event`].
    pub event: usize,
    pub code: OrderCode,
    /// The code stood alone, so it could be any word.
    pub is_bare: bool,
}

pub struct Finder<'a> {
    cx: &'a Context,
    /// Live ones first, and of those the latest.
    slugs: Vec<EventSlug>,
    /// Only the first one's orders are booked. The others show whether a line names several.
    is_limited: bool,
    /// Those that have been opened. `None` if the token may not read its orders.
    directories: HashMap<usize, Option<Directory>>,
}

/// An event's order codes, as far as they have been read.
struct Directory {
    event: Event,
    listing: Path,
    codes: HashSet<String>,
    asked: HashSet<String>,
    /// Of the list of all codes, beyond the first.
    unread_pages: usize,
    /// The order of each invoice number that has been asked for.
    invoices: HashMap<String, Option<OrderCode>>,
}

impl<'a> Finder<'a> {
    pub async fn new(cx: &'a Context, only: Option<&EventSlug>) -> Result<Self> {
        let mut directories = HashMap::new();
        let mut first = None;
        if let Some(slug) = only {
            let directory = Directory::open(cx, slug).await?;
            first = Some(directory.event.slug.clone());
            directories.insert(0, Some(directory));
        }
        let mut slugs = cx.event_slugs().await?;
        let events = cx.reader().all(&Path::events()).await?;
        slugs.sort_by_cached_key(|slug| {
            let event = events.iter().find(|event| event["slug"] == slug.as_str());
            Reverse(event.map(|event| (event["live"] == true, event["date_from"].as_str())))
        });
        slugs.retain(|slug| Some(slug) != first.as_ref());
        let slugs = first.into_iter().chain(slugs).collect();
        Ok(Self { cx, slugs, is_limited: only.is_some(), directories })
    }

    pub fn event(&self, place: usize) -> Option<&Event> {
        Some(&self.directories.get(&place)?.as_ref()?.event)
    }

    pub fn leaves_events_out(&self) -> bool {
        !self.is_limited && self.slugs.len() > MOST_SEARCHED
    }

    /// As buyers write them, such as GALA-7JK3Q.
    pub fn names(&self, orders: &[Match]) -> Text {
        let name = |one: &Match| {
            let slug = self.event(one.event).map_or("", |event| event.slug.as_str());
            format!("{}-{}", slug.to_uppercase(), one.code)
        };
        first_few(orders.iter().map(name), 5)
    }

    /// Each order once.
    pub async fn orders_in(&mut self, reference: &Personal) -> Result<Vec<Match>> {
        let (reference, mut found) = (Reference::new(reference.reveal()), Vec::new());
        let codes_after = |slug: &EventSlug| reference.codes_after(slug.as_str());
        for (place, spots) in self.slugs.iter().map(codes_after).enumerate().collect::<Vec<_>>() {
            found.extend(self.look_up(place, &spots, false).await?);
        }
        let searched = 0..self.slugs.len().min(MOST_SEARCHED);
        for event in searched.clone() {
            let Some(directory) = self.directory(event).await? else { continue };
            let codes = directory.invoiced(&reference).await?.into_iter();
            found.extend(codes.map(|code| Match { event, code, is_bare: false }));
        }
        let mut bare = reference.bare_codes();
        bare.retain(|readings| found.iter().all(|known| !readings.contains(&known.code)));
        for place in searched {
            found.extend(self.look_up(place, &bare, true).await?);
        }
        if self.is_limited && found.iter().all(|one| one.event != 0) {
            found.clear();
        }
        let mut seen = HashSet::new();
        found.retain(|one| seen.insert((one.event, one.code.clone())));
        Ok(found)
    }

    async fn look_up(
        &mut self,
        event: usize,
        spots: &[Readings],
        is_bare: bool,
    ) -> Result<Vec<Match>> {
        let mut found = Vec::new();
        for readings in spots {
            let Some(directory) = self.directory(event).await? else { break };
            for code in readings {
                if directory.has(code).await? {
                    found.push(Match { event, code: code.clone(), is_bare });
                    break;
                }
            }
        }
        Ok(found)
    }

    async fn directory(&mut self, place: usize) -> Result<Option<&mut Directory>> {
        if let Some(slug) = self.slugs.get(place).filter(|_| !self.directories.contains_key(&place))
        {
            let directory = match Directory::open(self.cx, slug).await {
                Err(problem) if problem.code == Code::NotAllowed && !problem.is_about_token() => {
                    None
                }
                directory => Some(directory?),
            };
            self.directories.insert(place, directory);
        }
        Ok(self.directories.get_mut(&place).and_then(Option::as_mut))
    }
}

impl Directory {
    async fn open(cx: &Context, slug: &EventSlug) -> Result<Self> {
        let event = cx.event(slug).await?;
        // Oldest first, so that a new order does not shift the pages.
        let listing =
            event.collection::<Order>().with("include", "code").with("ordering", "datetime");
        let first = event.reader.page(&listing, 1).await?;
        Ok(Self {
            event,
            listing,
            codes: codes_in(&first.results).collect(),
            asked: HashSet::new(),
            unread_pages: first.count.div_ceil(PAGE_SIZE).saturating_sub(1),
            invoices: HashMap::new(),
        })
    }

    /// Asks for single codes, until that has cost as many requests as listing them all does.
    async fn has(&mut self, code: &OrderCode) -> Result<bool> {
        let is_known = self.unread_pages == 0 || self.codes.contains(code.as_str());
        if !is_known && self.asked.insert(code.to_string()) {
            let rows = if self.asked.len() < self.unread_pages {
                self.event.reader.page(&self.listing.with("code", code), 1).await?
            } else {
                self.unread_pages = 0;
                self.event.reader.first(&self.listing, usize::MAX).await?
            };
            self.codes.extend(codes_in(&rows.results));
        }
        Ok(self.codes.contains(code.as_str()))
    }

    /// The orders of the invoices that it names.
    async fn invoiced(&mut self, reference: &Reference) -> Result<Vec<OrderCode>> {
        let (event, mut codes) = (&self.event, Vec::new());
        let usual = format!("{}-", event.slug).to_uppercase();
        let prefix =
            event.settings["invoice_numbers_prefix"].as_str().filter(|own| !own.is_empty());
        let digits = event.settings["invoice_numbers_counter_length"].as_u64().unwrap_or(5);
        for number in reference.invoice_numbers(prefix.unwrap_or(&usual), digits as usize) {
            if !self.invoices.contains_key(&number) {
                let listing = event.path.join("invoices").with("number", &number);
                let rows = event.reader.page(&listing, 1).await?.results;
                let code =
                    rows.first().and_then(|row| row["order"].as_str()?.to_owned().try_into().ok());
                self.invoices.insert(number.clone(), code);
            }
            codes.extend(self.invoices.get(&number).cloned().flatten());
        }
        Ok(codes)
    }
}

fn codes_in(rows: &[serde_json::Value]) -> impl Iterator<Item = String> {
    rows.iter().filter_map(|row| Some(row["code"].as_str()?.to_owned()))
}
