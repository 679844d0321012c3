//! One event, and typed access to what lies below it.

use std::ops::Deref;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::models::{CheckinList, EventDetails, Order, Position, Resource};
use super::{Locale, Path, Reader};
use crate::domain::{Code, EventSlug, Id, OrderCode, Problem, Result, say};

/// An object as it was read: typed and localised, and as pretix sent it.
#[derive(Clone)]
pub struct Found<T> {
    pub path: Path,
    pub raw: Value,
    pub model: T,
}

impl<T> Deref for Found<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.model
    }
}

#[derive(Clone)]
pub struct Event {
    pub reader: Reader,
    pub details: Found<EventDetails>,
    /// Null if the token may not read them, as a read-only one may not on pretix 2025.
    pub settings: Value,
    pub locale: Locale,
}

impl Deref for Event {
    type Target = Found<EventDetails>;

    fn deref(&self) -> &Self::Target {
        &self.details
    }
}

impl Event {
    /// `None` when it does not exist or the token may not see it; pretix does not say which.
    pub async fn load(reader: &Reader, slug: &EventSlug) -> Result<Option<Self>> {
        let path = Path::event(slug);
        match tokio::try_join!(reader.get(&path), Self::settings(reader, slug)) {
            Ok((Some(raw), settings)) => {
                let locale = Locale::of(&raw, &settings)?;
                let details = Found { path, model: locale.parse(raw.clone())?, raw };
                Ok(Some(Self { reader: reader.clone(), details, settings, locale }))
            }
            Err(problem) if problem.code != Code::NotAllowed || problem.is_about_token() => {
                Err(problem)
            }
            _ => Ok(None),
        }
    }

    pub async fn settings(reader: &Reader, slug: &EventSlug) -> Result<Value> {
        match reader.get(&Path::event(slug).join("settings")).await {
            Err(problem) if problem.code == Code::NotAllowed => Ok(Value::Null),
            settings => Ok(settings?.unwrap_or_default()),
        }
    }

    /// What a change does depends on them.
    pub fn require_settings(&self) -> Result<()> {
        match self.settings.is_null() {
            true => Err(Problem::not_allowed(say!(settings_not_readable, slug = self.slug)).next(
                "Ask the organiser to let its team change event settings, which older versions of \
                 pretix require for that.",
            )),
            false => Ok(()),
        }
    }

    pub fn collection<T: Resource>(&self) -> Path {
        self.path.join(T::COLLECTION)
    }

    pub fn uncounted_lists(&self) -> Path {
        CheckinList::uncounted(&self.path)
    }

    /// The check-in lists that belong to no date of a series. No date has the id 0.
    pub fn undated_lists(&self) -> Path {
        self.uncounted_lists().filter("subevent_match", self.has_subevents.then_some(0))
    }

    pub async fn find<T: Resource>(&self, id: Id) -> Result<Found<T>> {
        self.find_in(&self.collection::<T>(), id).await
    }

    pub async fn find_optional<T: Resource>(&self, id: Option<Id>) -> Result<Option<Found<T>>> {
        Ok(match id {
            Some(id) => Some(self.find(id).await?),
            None => None,
        })
    }

    pub async fn find_in<T: Resource>(
        &self,
        collection: &Path,
        key: impl std::fmt::Display,
    ) -> Result<Found<T>> {
        let path = collection.key(&key);
        let raw = self.reader.get(&path).await?.ok_or_else(|| self.lacks::<T>(key))?;
        Ok(Found { path, model: self.locale.parse(raw.clone())?, raw })
    }

    pub async fn order(&self, code: &OrderCode) -> Result<Found<Order>> {
        self.find_in(&self.collection::<Order>(), code).await
    }

    /// A ticket, with the order that it belongs to.
    pub async fn ticket(&self, id: Id) -> Result<(Found<Position>, Found<Order>)> {
        let ticket = self.find::<Position>(id).await?;
        let order = self.order(&ticket.order).await?;
        Ok((ticket, order))
    }

    pub async fn all<T: Resource>(&self) -> Result<Vec<Found<T>>> {
        self.all_in(&self.collection::<T>()).await
    }

    /// `listing` is the collection's path, with any filters.
    pub async fn all_in<T: Resource>(&self, listing: &Path) -> Result<Vec<Found<T>>> {
        self.reader.all(listing).await?.into_iter().map(|raw| self.found(raw)).collect()
    }

    /// A row of one of the event's collections.
    pub fn found<T: Resource>(&self, raw: Value) -> Result<Found<T>> {
        let model: T = self.locale.parse(raw.clone())?;
        Ok(Found { path: self.collection::<T>().key(model.key()), model, raw })
    }

    pub fn lacks<T: Resource>(&self, key: impl std::fmt::Display) -> Problem {
        Problem::not_found(say!(
            event_lacks,
            event = self.slug,
            kind = T::kind(),
            key = key.to_string()
        ))
        .next(format!("Look it up with {}, then call again.", T::LISTED_BY))
    }

    /// Its page in the back office, or a page below it.
    pub fn control_page(&self, below: &str) -> String {
        format!("{}/{below}", self.slug)
    }
}

impl Locale {
    pub fn parse<T: DeserializeOwned>(&self, mut raw: Value) -> Result<T> {
        self.localise(&mut raw);
        parse(raw)
    }
}

pub fn parse<T: DeserializeOwned>(raw: Value) -> Result<T> {
    // serde's own message would quote the value.
    serde_path_to_error::deserialize(raw).map_err(|error| {
        let model = std::any::type_name::<T>();
        let field = error.path().to_string();
        tracing::error!("pretix sent an unexpected {model} at {field}");
        Problem::new(Code::Internal, say!(value_not_readable, field))
            .next("Ask the organiser to look at that value in pretix.")
    })
}
