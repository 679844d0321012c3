//! From an agent's trigger and segment to an audience.

use crate::clock::{self, Millis};
use crate::domain::{Text, say};
use crate::mirror::{Catalog, CatalogKind, Mirrored, Reading};
use crate::nudges::{Audience, Intake, require_granted};
use crate::plan::campaign::{Criteria, Segment, Trigger};
use crate::toolkit::prelude::*;

pub const MOST_RECIPIENTS: u32 = 50_000;
const SOON_HOURS: u16 = 72;

// What the preview and the proposal have in common.
#[derive(Deserialize, JsonSchema)]
pub struct Target {
    event: EventSlug,
    /// Who. order_expired: with no later order. lapsed_buyer: paid for an earlier event, not this one.
    pub trigger_event: Trigger,
    /// How far ahead (default 72), or for order_expired and no_show back (default all).
    #[schemars(range(min = 1, max = 8760))]
    within_hours: Option<u16>,
    /// Narrows the audience.
    segment: Option<SegmentArgs>,
}

#[derive(Default, Deserialize, JsonSchema)]
struct SegmentArgs {
    /// Has this product.
    item: Option<Id>,
    /// Has this date.
    subevent: Option<Id>,
    /// Such as de.
    language: Option<String>,
    /// At least this, over this and earlier events.
    min_spent: Option<Amount>,
    /// At most this, over this and earlier events.
    max_spent: Option<Amount>,
    /// Paid for at least so many earlier events.
    min_earlier_events: Option<u32>,
    /// Paid for at most so many earlier events.
    max_earlier_events: Option<u32>,
    /// lapsed_buyer: only its buyers.
    past_event: Option<EventSlug>,
}

pub struct Selection {
    pub event: Event,
    pub reading: Reading,
    pub criteria: Criteria,
    /// The segment in words.
    pub filters: Vec<Text>,
}

impl Target {
    pub async fn resolve(self, cx: &Context, given: Vec<Channel>) -> Result<Selection> {
        let mut channels = Vec::new();
        for channel in given {
            require_usable(cx, channel)?;
            channels.extend((!channels.contains(&channel)).then_some(channel));
        }
        let (trigger, event) = (self.trigger_event, cx.event(&self.event).await?);
        if trigger == Trigger::LapsedBuyer && self.within_hours.is_some() {
            return Err(Problem::invalid(
                "within_hours: lapsed_buyer has no time; use segment.past_event.",
            ));
        }
        let asked = clock::now();
        let mut reading = cx.mirrored(&event.slug, false).await?;
        let segment = self.segment.unwrap_or_default().checked(&event, trigger)?;
        let (mirror, ahead) = (&cx.services.mirror, trigger.dates_ahead(self.within_hours));
        // The product may be new, or have another name by now.
        if segment.item.is_some() {
            reading.event = mirror.with_catalog_since(reading.event, asked).await?;
        }
        reading.event = mirror.with_dates_since(reading.event, asked, ahead).await?;
        let needs_history = trigger == Trigger::LapsedBuyer
            || segment.min_spent.or(segment.max_spent).is_some()
            || segment.min_earlier_events.or(segment.max_earlier_events).is_some();
        let earlier =
            if needs_history { earlier_events(cx, &mut reading).await? } else { Vec::new() };
        let ordered_from = match (&segment.past_event, trigger) {
            (Some(slug), _) => {
                vec![earlier.iter().find(|one| one.slug == *slug).ok_or_else(|| {
                    Problem::not_found(format!(
                        "segment.past_event: {slug} is not an earlier event that you may see."
                    ))
                })?]
            }
            (None, Trigger::LapsedBuyer) => earlier.iter().collect(),
            (None, _) => vec![&reading.event],
        };
        let filters = describe(cx, &segment, &event, &ordered_from).await?;
        let criteria = Criteria {
            event: (&event).into(),
            trigger,
            within_hours: self.within_hours.or(trigger.is_service().then_some(SOON_HOURS)),
            segment,
            channels,
            earlier_events: earlier.into_iter().map(|event| event.slug).collect(),
        };
        Ok(Selection { event, reading, criteria, filters })
    }
}

impl Selection {
    pub async fn audience(&self, cx: &Context, room: u32, is_standing: bool) -> Result<Audience> {
        let intake = Intake { room, is_standing, nudge: None };
        cx.services.nudges.audience(&self.criteria, &self.reading.event, intake).await
    }

    /// The first date of the audience, or else the next that a standing rule can meet.
    pub async fn first_date(&self, cx: &Context, audience: &Audience) -> Result<Millis> {
        if let Some(first) = audience.dates.first() {
            return Ok(*first);
        }
        let (event, wanted) = (&self.reading.event, self.criteria.segment.subevent);
        let catalog = Catalog::of(cx.store().db(), event).await?;
        let dates = catalog.dates().filter(|date| match wanted {
            Some(id) => date.id == id,
            None => !date.is_inactive && date.starts_at > Some(clock::now()),
        });
        Ok(dates.filter_map(|date| date.starts_at).min().unwrap_or(event.starts_at))
    }
}

pub fn require_usable(cx: &Context, channel: Channel) -> Result<()> {
    require_granted(&cx.agent.limits, channel)?;
    cx.services.nudges.require_channel(channel)
}

/// Those that the agent may see, caught up. One that is not makes `own` say so.
async fn earlier_events(cx: &Context, own: &mut Reading) -> Result<Vec<Mirrored>> {
    let (mirror, mut earlier) = (&cx.services.mirror, Vec::new());
    mirror.discover().await?;
    let by: Millis = own.event.starts_at.max(clock::now());
    for event in mirror.events().await? {
        if event.id != own.event.id && event.starts_at <= by && cx.allows_event(&event.slug) {
            let reading = mirror.current(&event, false, cx.deadline).await?;
            if own.freshness.complete && !reading.freshness.current {
                own.freshness = reading.freshness;
            }
            earlier.push(reading.event);
        }
    }
    Ok(earlier)
}

impl SegmentArgs {
    fn checked(self, event: &Event, trigger: Trigger) -> Result<Segment> {
        if self.past_event.is_some() && trigger != Trigger::LapsedBuyer {
            return Err(Problem::invalid("segment.past_event: is only for lapsed_buyer."));
        }
        let money = |amount: Option<Amount>, name| {
            let money = amount.map(|amount| amount.money(&event.locale.currency)).transpose();
            money.map_err(|problem| problem.at(format_args!("segment.{name}")))
        };
        let language = self.language.map(|language| event.locale.offered(&language)).transpose();
        Ok(Segment {
            item: self.item,
            subevent: self.subevent,
            language: language.map_err(|problem| problem.at("segment.language"))?,
            min_spent: money(self.min_spent, "min_spent")?,
            max_spent: money(self.max_spent, "max_spent")?,
            min_earlier_events: self.min_earlier_events,
            max_earlier_events: self.max_earlier_events,
            past_event: self.past_event,
        })
    }
}

async fn describe(
    cx: &Context,
    segment: &Segment,
    event: &Event,
    sources: &[&Mirrored],
) -> Result<Vec<Text>> {
    let mut filters = Vec::new();
    for (id, kind, name) in [
        (segment.item, CatalogKind::Item, "item"),
        (segment.subevent, CatalogKind::Subevent, "subevent"),
    ] {
        let Some(id) = id else { continue };
        let found = find(cx, sources, kind, id).await?;
        let missing = || {
            Problem::not_found(format!(
                "segment.{name}: the orders in question can have no {name} {id}."
            ))
        };
        filters.push(say!(segment_has, name = found.ok_or_else(missing)?));
    }
    let money = |amount| event.locale.money(amount);
    let others = [
        segment.language.as_ref().map(|language| say!(segment_language, language)),
        segment.min_spent.map(|least| say!(segment_spent_at_least, amount = money(least))),
        segment.max_spent.map(|most| say!(segment_spent_at_most, amount = money(most))),
        segment.min_earlier_events.map(|least| say!(paid_for_at_least, count = least)),
        segment.max_earlier_events.map(|most| say!(paid_for_at_most, count = most)),
        segment.past_event.as_ref().map(|slug| say!(segment_paid_for, slug)),
    ];
    filters.extend(others.into_iter().flatten());
    Ok(filters)
}

/// A mistyped id must not read as an empty audience.
async fn find(
    cx: &Context,
    sources: &[&Mirrored],
    kind: CatalogKind,
    id: Id,
) -> Result<Option<Text>> {
    for source in sources {
        let catalog = Catalog::of(cx.store().db(), source).await?;
        if let Some(entry) = catalog.get(kind, id) {
            return Ok(Some(match kind {
                CatalogKind::Subevent => catalog.date(id, &source.zone()),
                _ => entry.name.clone().into(),
            }));
        }
    }
    Ok(None)
}
