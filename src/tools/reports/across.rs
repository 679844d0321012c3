use std::time::Duration;

use jiff::civil::Date;
use tokio::time::Instant;

use crate::mirror::Reading;
use crate::reports::across::{Basis, Pair, Period, today};
use crate::toolkit::prelude::*;
use crate::tools::shared::reports::About;

/// After this, events that have been read before are taken as they stand.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(15);

/// This year against last, over all events: tickets, admissions, gross, net and tax of paid and
/// pending orders, per currency and per event, for a period and the same days a year before.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Only these events. Default: all that you may see.
    #[serde(default)]
    events: Vec<EventSlug>,
    /// The first day. Default: 1 January.
    since: Option<When>,
    /// The last day. Default: today, or with `held` 31 December.
    until: Option<When>,
    /// Count by the day of the order (default), or by the day on which the event or date is held.
    basis: Option<Basis>,
}

#[derive(Serialize, JsonSchema)]
pub struct Head {
    basis: Basis,
    period: Days,
    year_before: Days,
    /// False if some event has not been read in full: the totals are then too low. Ask again.
    complete: bool,
    /// Whether pretix was read for this very call, for every event.
    current: bool,
    warning: Option<String>,
    /// Over all pages.
    totals: Vec<Total>,
}

#[derive(Serialize, JsonSchema)]
struct Days {
    since: String,
    until: String,
}

impl From<Period> for Days {
    fn from(period: Period) -> Self {
        Self { since: period.since.to_string(), until: period.until.to_string() }
    }
}

#[derive(Serialize, JsonSchema)]
struct Total {
    currency: Currency,
    #[serde(flatten)]
    sales: Pair,
}

#[derive(Serialize, JsonSchema)]
pub struct Line {
    #[serde(flatten)]
    about: About,
    name: String,
    #[serde(flatten)]
    sales: Pair,
}

pub async fn report(cx: Context, args: Args) -> Result<(Head, Rows<Line>)> {
    let (since, until) = (day(args.since, "since")?, day(args.until, "until")?);
    let (readings, gap) = read_all(&cx, &args.events).await?;
    let basis = args.basis.unwrap_or_default();
    let period = Period::new(basis, since, until, today(&readings))?;
    let across = period.compare(cx.store().db(), &readings).await?;
    let own_warning = readings.iter().find_map(|Reading { event, freshness, .. }| {
        freshness.warning.as_ref().map(|warning| format!("{}: {warning}", event.slug))
    });
    let totals = across.currencies.into_iter().map(|(currency, sales)| Total { currency, sales });
    let head = Head {
        basis,
        period: period.into(),
        year_before: period.year_before().into(),
        complete: gap.is_none() && readings.iter().all(|reading| reading.freshness.complete),
        current: gap.is_none() && readings.iter().all(|reading| reading.freshness.current),
        warning: gap.or(own_warning),
        totals: totals.collect(),
    };
    let lines = across.events.into_iter().map(|(reading, sales)| Line {
        about: About::from(reading),
        name: reading.event.name.clone(),
        sales,
    });
    Ok((head, cx.slice(lines.collect())))
}

fn day(given: Option<When>, name: &str) -> Result<Option<Date>> {
    let invalid = || Problem::invalid(format!("{name}: give a day, such as 2027-01-31."));
    given.map(|given| given.bare_date().ok_or_else(invalid)).transpose()
}

/// With a word on the events that are missing, if any are.
async fn read_all(cx: &Context, named: &[EventSlug]) -> Result<(Vec<Reading>, Option<String>)> {
    let (mirror, asked, mut gap) = (&cx.services.mirror, Instant::now(), None);
    let mut known = mirror.events().await?;
    known.retain(|event| cx.allows_event(&event.slug));
    let slugs = match named {
        [] => match cx.event_slugs().await {
            Err(problem) if problem.code != Code::NotAllowed && !known.is_empty() => {
                gap = Some("pretix did not list its events, so some may be missing.".to_owned());
                known.iter().map(|event| event.slug.clone()).collect()
            }
            listed => listed?,
        },
        named => named.iter().map(|slug| cx.allowed_event(slug)).collect::<Result<_>>()?,
    };
    let held = |slug: &EventSlug| known.iter().find(|event| event.slug == *slug).cloned();
    let mut queue: Vec<_> = slugs.into_iter().map(|slug| (held(&slug), slug)).collect();
    // The stalest first, so that asking again gets further. A first sync can take all the time.
    queue.sort_by_key(|(event, _)| {
        let synced_at = event.as_ref().and_then(|event| event.synced_at);
        (synced_at.is_none(), synced_at)
    });
    let (mut readings, mut missing) = (Vec::<Reading>::new(), Vec::new());
    for (event, slug) in queue {
        let is_synced = event.as_ref().is_some_and(|event| event.synced_at.is_some());
        let is_late =
            Instant::now() >= cx.deadline || is_synced && asked.elapsed() > LONGEST_CATCH_UP;
        let reading = match event {
            _ if !is_late => match cx.mirrored(&slug, false).await {
                Err(_) if named.is_empty() => None,
                reading => Some(reading?),
            },
            Some(event) => {
                let mut reading = mirror.as_it_stands(event).await?;
                reading.freshness.current = false;
                Some(reading)
            }
            None => None,
        };
        match reading {
            Some(new) if readings.iter().any(|old| old.event.id == new.event.id) => {}
            Some(new) => readings.push(new),
            None => missing.push(slug),
        }
    }
    if let Some(first) = missing.first() {
        let count = missing.len();
        gap = Some(format!("Events left out as they could not be read: {count}, such as {first}."));
    }
    Ok((readings, gap))
}
