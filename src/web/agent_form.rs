//! The form for an agent's name and limits, on the Agents pages and the consent page.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use serde::Deserialize;
use strum::VariantNames;

use crate::clock::{self, DAY, Millis};
use crate::domain::{Channel, EventSlug, Limits, Problem, Result, Text, Toolset, say};

const EVENT: &str = "event:";

/// Each ticked capability, toolset, channel and event is a field of its own.
#[derive(Default, Deserialize)]
pub struct NewAgent {
    pub name: String,
    /// Events that are typed, beside those that are ticked.
    pub slugs: String,
    pub days: String,
    #[serde(flatten)]
    others: BTreeMap<String, String>,
}

impl NewAgent {
    /// Reading only, in every toolset.
    pub fn suggested(name: String) -> Self {
        let ticked = Toolset::VARIANTS.iter().chain(&["read", "email"]);
        Self {
            name,
            others: ticked.map(|name| ((*name).to_owned(), String::new())).collect(),
            ..Self::default()
        }
    }

    /// An agent as it is.
    pub fn filled(name: &str, limits: &Limits, days: Option<u64>) -> Self {
        fn names<T: VariantNames + ToString>(chosen: &[T]) -> Vec<String> {
            if chosen.is_empty() {
                return T::VARIANTS.iter().map(ToString::to_string).collect();
            }
            chosen.iter().map(T::to_string).collect()
        }
        let events = limits.events.iter().map(|slug| format!("{EVENT}{slug}")).collect();
        let ticked =
            [names(&limits.capabilities), names(&limits.toolsets), names(&limits.channels), events];
        Self {
            name: name.to_owned(),
            slugs: String::new(),
            days: days.map(|days| days.to_string()).unwrap_or_default(),
            others: ticked.into_iter().flatten().map(|name| (name, String::new())).collect(),
        }
    }

    pub fn has(&self, choice: &str) -> bool {
        self.others.contains_key(choice)
    }

    /// A field that only one of the pages has.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.others.get(name).map(String::as_str)
    }

    pub fn has_event(&self, slug: &str) -> bool {
        self.has(&format!("{EVENT}{slug}"))
    }

    pub fn ticked_events(&self) -> impl Iterator<Item = &str> {
        self.others.keys().filter_map(|name| name.strip_prefix(EVENT))
    }

    fn ticked<T: std::str::FromStr + VariantNames>(&self, none: Text) -> Result<Vec<T>> {
        let chosen: Vec<T> = T::VARIANTS
            .iter()
            .filter(|name| self.has(name))
            .filter_map(|name| name.parse().ok())
            .collect();
        // An empty list would mean all of them.
        if chosen.is_empty() { Err(Problem::invalid(none)) } else { Ok(chosen) }
    }

    pub fn limits(&self) -> Result<Limits> {
        let mut toolsets: Vec<Toolset> = self.ticked(say!(tick_a_toolset))?;
        // Naming all of them would list more tools on `/mcp` than some clients take.
        if Toolset::VARIANTS.iter().all(|name| *name == "approvals" || self.has(name)) {
            toolsets.clear();
        }
        Ok(Limits {
            capabilities: self.ticked(say!(tick_a_capability))?,
            toolsets,
            events: self.events()?,
            channels: self.channels()?,
        })
    }

    fn events(&self) -> Result<Vec<EventSlug>> {
        let typed = self.slugs.split([',', ' ']).filter(|slug| !slug.is_empty());
        let mut events = Vec::new();
        for slug in self.ticked_events().chain(typed) {
            let slug = slug.parse().map_err(|_| Problem::invalid(say!(bad_event_slugs)))?;
            if !events.contains(&slug) {
                events.push(slug);
            }
        }
        Ok(events)
    }

    fn channels(&self) -> Result<Vec<Channel>> {
        let ticked = self.ticked(say!(tick_a_channel));
        // No list at all would allow every channel, and these toolsets send letters.
        let sends_letters = self.has("messages") || self.has("payments");
        if self.has("nudges") || sends_letters && ticked.is_err() {
            return ticked;
        }
        // Without nudges, a list matters only if it keeps the agent from sending letters.
        Ok(ticked.ok().filter(|ticked| !ticked.contains(&Channel::Email)).unwrap_or_default())
    }

    pub fn days(&self) -> Result<Option<NonZeroU16>> {
        let days =
            Some(self.days.trim()).filter(|days| !days.is_empty()).map(str::parse).transpose();
        days.map_err(|_| Problem::invalid(say!(bad_agent_days)))
    }
}

/// Rounded up, so that only what has expired has none left.
pub fn days_until(end: Millis) -> u64 {
    end.max(clock::now()).since(clock::now()).as_secs().div_ceil(DAY.as_secs())
}
