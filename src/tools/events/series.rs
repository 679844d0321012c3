//! Adding many dates to a series.

use std::collections::{BTreeMap, BTreeSet};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::VenueAndSales;
use super::dates::{products_in, with_prices};
use crate::domain::{Text, say};
use crate::toolkit::prelude::*;
use crate::tools::shared::quotas::{Contents, new_quota};

const MOST_DATES: usize = 500;

/// Add dates to an event series, each with its own quota if you give quota_size or quota_items.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Starts. Leave offsets out, so that they hold across clock changes.
    #[schemars(length(min = 1, max = 500))]
    dates: Vec<When>,
    /// Repeat each weekly, this often in all.
    #[schemars(range(min = 1, max = 500))]
    weeks: Option<u16>,
    /// Their name.
    #[schemars(length(max = 200))]
    name: String,
    /// Length of each.
    #[schemars(range(min = 1, max = 525_600))]
    duration_minutes: Option<u32>,
    #[serde(flatten)]
    venue: VenueAndSales,
    /// On sale. Default true.
    active: Option<bool>,
    /// Listed. Default true.
    is_public: Option<bool>,
    /// Product id to price.
    #[serde(default)]
    item_prices: BTreeMap<String, Amount>,
    /// Seats per date.
    quota_size: Option<u32>,
    /// Product ids. Default: all.
    quota_items: Option<Vec<Id>>,
    /// Default: name.
    #[schemars(length(max = 200))]
    quota_name: Option<String>,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Plan> {
    let event = cx.event(&args.event).await?;
    if !event.has_subevents {
        return Err(Problem::conflict(format!(
            "Event {} is not a series, and cannot become one.",
            event.slug
        ))
        .next("Create a new event with has_subevents: true."));
    }
    let starts = starts(&args.dates, args.weeks.unwrap_or(1), &event.locale.zone)
        .map_err(|problem| problem.at("dates"))?;
    let in_quota = match &args.quota_items {
        Some(ids) => Products::only(ids.clone()),
        None => Products::all_if(args.quota_size.is_some()),
    };
    let items = event.products(&in_quota.and(products_in(&args.item_prices))).await?;
    let parts = starts
        .iter()
        .map(|start| one_date(&cx, &event, &items, &args, *start))
        .collect::<Result<Vec<_>>>()?;
    let (first, last) =
        (starts.first().copied().unwrap_or_default(), starts.last().copied().unwrap_or_default());
    let (from, until) = (event.locale.time(first), event.locale.time(last));
    let span = if first == last { from } else { say!(from_to, from, until) };
    let summary = say!(add_dates, count = parts.len(), name = args.name.trim(), span);
    Ok(Plan::together(summary, parts).listing_results())
}

fn one_date(
    cx: &Context,
    event: &Event,
    items: &[Found<Item>],
    args: &CreateArgs,
    start: Timestamp,
) -> Result<Part> {
    let end = args
        .duration_minutes
        .and_then(|minutes| start.checked_add(SignedDuration::from_mins(minutes.into())).ok());
    let fields = cx
        .fields(event)
        .name("name", say!(name), Some(args.name.clone()))
        .time("date_from", say!(start), Some(start))
        .time("date_to", say!(end), end)
        .plain("active", say!(on_sale), args.active.or(Some(true)))
        .plain("is_public", say!(listed_publicly), args.is_public.or(Some(true)))
        .technical("meta_data", serde_json::json!({}));
    let fields = with_prices(args.venue.clone().add_to(fields), event, items, &args.item_prices)?;
    let part = Part::create::<Subevent>(
        event,
        Text::from(args.name.trim()) + ", " + event.locale.time(start),
        fields,
    )?;
    let is_shared =
        args.venue.presale_end.is_some() && (args.dates.len() > 1 || args.weeks > Some(1));
    let part = part.when(is_shared, |part| part.note(say!(sales_end_together)));
    if args.quota_size.is_none() && args.quota_items.is_none() {
        return Ok(part.note(say!(dates_need_quota)));
    }
    let name = args.quota_name.as_ref().unwrap_or(&args.name);
    let all = || items.iter().map(|item| item.id).collect();
    let contents =
        Contents { items: Some(args.quota_items.clone().unwrap_or_else(all)), variations: None };
    let quota = new_quota(event, name, args.quota_size, contents, items).late(
        "subevent",
        say!(date),
        say!(the_new_date),
    );
    let mut step = quota
        .create::<Quota>(&event.collection::<Quota>(), name.trim())?
        .unreported()
        .labelled(&say!(quota));
    step.late_ids.push(LateId { slot: "subevent".to_owned(), source: IdSource::Step(0) });
    Ok(part.step(step))
}

/// In order. Weeks are counted on the wall clock.
fn starts(dates: &[When], weeks: u16, zone: &TimeZone) -> Result<Vec<Timestamp>> {
    if dates.len() * usize::from(weeks) > MOST_DATES {
        return Err(Problem::invalid(format!("one call adds at most {MOST_DATES}.")));
    }
    let given: Vec<Timestamp> = dates.iter().map(|when| when.start(zone)).collect::<Result<_>>()?;
    let times_of_day = |zone: &TimeZone| {
        given.iter().map(|at| zone.to_datetime(*at).time()).collect::<BTreeSet<_>>().len()
    };
    if dates.iter().all(When::has_offset)
        && times_of_day(&TimeZone::UTC) == 1
        && times_of_day(zone) > 1
    {
        return Err(Problem::invalid(
            "with these offsets the local start slides at the clock change.",
        )
        .next("Give the local times without an offset, then call again."));
    }
    let mut all = BTreeSet::new();
    for first in given {
        for week in 0..weeks {
            let local = zone
                .to_datetime(first)
                .saturating_add(SignedDuration::from_hours(i64::from(week) * 7 * 24));
            let start = if week == 0 { first } else { When::on_the_clock(local, zone)? };
            if !all.insert(start) {
                return Err(Problem::invalid(format!("{} comes twice.", Time::show(start, zone))));
            }
        }
    }
    Ok(all.into_iter().collect())
}
