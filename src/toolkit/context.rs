//! What a tool can reach. Nothing here can write to pretix.

use std::sync::Arc;

use tokio::time::Instant;

use super::options::Window;
use super::reads::RecentReads;
use super::unrecorded::UnrecordedSearches;
use crate::actions::{Actions, Store};
use crate::auth::Agent;
use crate::config::Thresholds;
use crate::domain::{
    Code, Currency, EventSlug, Personal, PiiMode, Problem, Result, Text, nearest, say,
};
use crate::mirror::{Mirror, Reading};
use crate::nudges::Nudges;
use crate::plan::{Extras, Fields, Scope};
use crate::pretix::{Event, Found, Path, Reader};

pub struct Services {
    pub actions: Arc<Actions>,
    pub mirror: Arc<Mirror>,
    pub nudges: Arc<Nudges>,
    pub thresholds: Thresholds,
    pub pii_mode: PiiMode,
    pub public_url: String,
    pub unrecorded_searches: UnrecordedSearches,
    pub recent_reads: RecentReads,
}

#[derive(Clone)]
pub struct Context {
    pub services: Arc<Services>,
    pub agent: Agent,
    pub tool: &'static str,
    pub dry_run: bool,
    /// By then the agent gets an answer, even if work goes on.
    pub deadline: Instant,
    pub window: Window,
    pub extras: Arc<Extras>,
    /// While a write is planned, this reads each thing once.
    pub planning_reader: Option<Reader>,
}

impl Context {
    pub fn reader(&self) -> &Reader {
        self.planning_reader.as_ref().unwrap_or(&self.services.actions.reader)
    }

    pub fn store(&self) -> &Store {
        &self.services.actions.store
    }

    pub fn pii_mode(&self) -> PiiMode {
        self.services.pii_mode
    }

    pub fn allows_event(&self, slug: &EventSlug) -> bool {
        self.services.actions.policy.allows_event(slug, &self.agent.limits)
    }

    pub fn allowed_event(&self, slug: &EventSlug) -> Result<EventSlug> {
        self.services.actions.policy.allowed_event(slug, &self.agent.limits)
    }

    /// With [`Self::mirrored`] the only way to an event, so the allowlist binds every tool.
    pub async fn event(&self, slug: &EventSlug) -> Result<Event> {
        let event = self.find_event(slug).await?;
        if self.planning_reader.is_some() {
            event.require_settings()?;
        }
        Ok(event)
    }

    async fn find_event(&self, slug: &EventSlug) -> Result<Event> {
        let slug = self.allowed_event(slug)?;
        if let Some(event) = Event::load(self.reader(), &slug).await? {
            return Ok(event);
        }
        let known = self.event_slugs().await?;
        if let Some(respelt) = known.iter().find(|known| known.matches(&slug))
            && let Some(event) = Event::load(self.reader(), respelt).await?
        {
            return Ok(event);
        }
        let hint = nearest(slug.as_str(), known.iter().map(EventSlug::as_str))
            .map(|meant| say!(nearest_is, meant));
        Err(Problem::not_found(Text::join(
            [Some(say!(no_such_event_for_token, slug)), hint].into_iter().flatten(),
            " ",
        ))
        .next("Look it up with list_events, then call again."))
    }

    /// The event in the mirror, caught up as far as the deadline allows.
    pub async fn mirrored(&self, slug: &EventSlug, with_test_orders: bool) -> Result<Reading> {
        let mirror = &self.services.mirror;
        let event = match mirror.find(&self.allowed_event(slug)?).await? {
            Some(event) => event,
            None => mirror.register(&self.event(slug).await?).await?,
        };
        match mirror.current(&event, with_test_orders, self.deadline).await {
            // If the event has been deleted, that is the better thing to say.
            Err(problem) if problem.code == Code::NotAllowed => {
                self.event(slug).await.and(Err(problem))
            }
            reading => reading,
        }
    }

    /// Those on the allowlist.
    pub async fn event_slugs(&self) -> Result<Vec<EventSlug>> {
        let slugs = self.reader().event_slugs().await?.into_iter();
        Ok(slugs.filter(|slug| self.allows_event(slug)).collect())
    }

    /// The organizer, for a change to what its events share. Amounts are in `currency`.
    pub async fn organizer(&self, currency: Currency) -> Result<Scope> {
        self.require_all_events()?;
        let details = self.reader().get(&Path::organizer()).await?.unwrap_or_default();
        let organizer = details["name"].as_str().unwrap_or_default().to_owned();
        Ok(Scope::Organizer { organizer, currency })
    }

    /// What all events share is closed to an agent that is confined to some.
    pub fn require_all_events(&self) -> Result<()> {
        self.services.actions.policy.require_all_events(&self.agent.limits)
    }

    /// A personal value as this agent may see it.
    pub fn show(&self, value: &Personal) -> Option<String> {
        value.for_agent(self.pii_mode())
    }

    /// The fields of a new object, with the call's `translations`.
    pub fn fields<'a>(&'a self, event: &'a Event) -> Fields<'a> {
        Fields::new(&event.locale).with(&self.extras)
    }

    /// Changes to an object, with the call's `translations` and `clear`.
    pub fn changes<'a, T>(&'a self, event: &'a Event, target: &'a Found<T>) -> Fields<'a> {
        self.fields(event).changing(&target.raw)
    }
}
