//! Whom a change belongs to: one event, or the organizer as a whole.

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::domain::{Currency, EventSlug};
use crate::pretix::{Event, Locale, Path};

/// It is not a valid short name, so nobody who is confined to some events has it among them.
const ALL_EVENTS: &str = "*";

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Scope {
    Event(EventRef),
    /// For what the events share, such as gift cards, customers and devices.
    Organizer {
        organizer: String,
        currency: Currency,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EventRef {
    pub slug: EventSlug,
    pub name: String,
    pub currency: Currency,
    pub timezone: String,
    pub language: String,
}

impl Scope {
    pub fn event(&self) -> Option<&EventRef> {
        match self {
            Self::Event(event) => Some(event),
            Self::Organizer { .. } => None,
        }
    }

    pub fn slug(&self) -> Option<&EventSlug> {
        self.event().map(|event| &event.slug)
    }

    /// What an operator must have a role on.
    pub fn key(&self) -> &str {
        self.slug().map_or(ALL_EVENTS, EventSlug::as_str)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Event(EventRef { name, .. }) | Self::Organizer { organizer: name, .. } => name,
        }
    }

    pub fn currency(&self) -> &Currency {
        match self {
            Self::Event(EventRef { currency, .. }) | Self::Organizer { currency, .. } => currency,
        }
    }

    pub fn path(&self) -> Path {
        self.slug().map_or_else(Path::organizer, Path::event)
    }

    pub fn locale(&self) -> Locale {
        match self {
            Self::Event(event) => event.locale(),
            Self::Organizer { currency, .. } => locale("UTC", currency, "en"),
        }
    }
}

impl EventRef {
    pub fn new(slug: &EventSlug, name: &str, locale: &Locale) -> Self {
        Self {
            slug: slug.clone(),
            name: name.to_owned(),
            currency: locale.currency.clone(),
            timezone: locale.zone.iana_name().unwrap_or("UTC").to_owned(),
            language: locale.language.clone(),
        }
    }

    pub fn locale(&self) -> Locale {
        locale(&self.timezone, &self.currency, &self.language)
    }
}

fn locale(timezone: &str, currency: &Currency, language: &str) -> Locale {
    Locale {
        zone: TimeZone::get(timezone).unwrap_or(TimeZone::UTC),
        currency: currency.clone(),
        language: language.to_owned(),
        languages: Vec::new(),
    }
}

impl From<&Event> for EventRef {
    fn from(event: &Event) -> Self {
        Self::new(&event.slug, &event.name, &event.locale)
    }
}

impl From<EventRef> for Scope {
    fn from(event: EventRef) -> Self {
        Self::Event(event)
    }
}

impl From<&Event> for Scope {
    fn from(event: &Event) -> Self {
        Self::Event(event.into())
    }
}
