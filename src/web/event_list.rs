//! The events from which an admin picks those of an agent.

use std::time::Duration;

use serde_json::Value;
use tokio::time::timeout;

use super::agent_form::NewAgent;
use super::{Site, language};
use crate::domain::{EventSlug, Language, Limits, Result, say};
use crate::pretix::Path;

/// A page does not keep a person waiting for pretix.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct EventList {
    /// Slugs and names: the ticked ones, then the latest first.
    pub choices: Vec<(String, String)>,
    pub is_from_pretix: bool,
}

impl EventList {
    /// Whatever is ticked is listed, so that saving while pretix is down loses nothing.
    pub async fn read(site: &Site, form: &NewAgent) -> Self {
        let (actions, path) =
            (&site.services.actions, Path::events().with("ordering", "-date_from"));
        let read = timeout(PATIENCE, actions.reader.all(&path)).await.ok().and_then(Result::ok);
        let is_allowed = |slug: &EventSlug| actions.policy.allows_event(slug, &Limits::default());
        let known = read.iter().flatten().filter_map(|event| {
            let slug = event["slug"].as_str()?.parse().ok().filter(is_allowed)?;
            Some((slug.to_string(), name_of(event).unwrap_or_default().to_owned()))
        });
        let mut choices: Vec<(String, String)> = known.collect();
        for slug in form.ticked_events() {
            if choices.iter().all(|(known, _)| known != slug) {
                let note = read.as_ref().map(|_| say!(event_is_not_in_pretix));
                choices.push((
                    slug.to_owned(),
                    note.unwrap_or_default().for_person(language::of_reader()),
                ));
            }
        }
        choices.sort_by_key(|(slug, _)| !form.has_event(slug));
        Self { choices, is_from_pretix: read.is_some() }
    }
}

/// The form's limits, with typed events spelt as pretix spells them.
pub async fn limits_of(site: &Site, form: &NewAgent) -> Result<Limits> {
    let mut limits = form.limits()?;
    if !form.slugs.trim().is_empty()
        && let Ok(Ok(known)) = timeout(PATIENCE, site.services.actions.reader.event_slugs()).await
    {
        for slug in limits.events.iter_mut().filter(|slug| !known.contains(slug)) {
            if let Some(respelt) = known.iter().find(|known| known.matches(slug)) {
                slug.clone_from(respelt);
            }
        }
    }
    Ok(limits)
}

fn name_of(event: &Value) -> Option<&str> {
    let names = event["name"].as_object()?.iter();
    let names =
        names.filter_map(|(tag, name)| Some((tag, name.as_str().filter(|name| !name.is_empty())?)));
    Some(names.min_by_key(|(tag, _)| Language::of(tag) != Some(language::of_reader()))?.1)
}
