use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use tokio::time::timeout_at;

use super::{read, require_date};
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::mirror::{Catalog, Mirrored, Reading};
use crate::reports::breakdown::{
    Breakdown, Figures, GroupBy, Key, days_after, days_between, total,
};
use crate::reports::capacity::{self, Capacities};
use crate::reports::summary::Selection;
use crate::toolkit::prelude::*;
use crate::tools::shared::reports::About;

/// Tickets, gross, net and tax of paid and pending orders, fees included, grouped. Use it for trends,
/// tax and channels. Days are those of ordering, in the event's time zone; weeks start on Monday.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    event: EventSlug,
    /// `date` lists every date of a series, with its capacity and the share sold.
    group_by: GroupBy,
    /// Ordered from then on.
    since: Option<When>,
    /// Ordered until then; a bare date is included.
    until: Option<When>,
    /// Another event, lined up by days before its start.
    compare_event: Option<EventSlug>,
    /// Count only the tickets of this date.
    subevent: Option<Id>,
    /// Leave pending orders out.
    #[serde(default)]
    paid_only: bool,
    /// Count test orders too.
    #[serde(default)]
    include_test_orders: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Head {
    #[serde(flatten)]
    about: About,
    timezone: String,
    group_by: GroupBy,
    /// Over all pages.
    total: Figures,
    compared: Option<Compared>,
    /// Why the rows have no `capacity`.
    capacity_warning: Option<&'static str>,
}

/// In its own currency.
#[derive(Serialize, JsonSchema)]
struct Compared {
    #[serde(flatten)]
    about: About,
    total: Figures,
    /// What it had sold as many days before its start as this event is today.
    total_at_this_point: Figures,
}

#[derive(Serialize, JsonSchema)]
pub struct Line {
    /// The day, the week's Monday, or a name.
    group: String,
    item: Option<Id>,
    variation: Option<Id>,
    subevent: Option<Id>,
    days_before_start: Option<i32>,
    #[serde(flatten)]
    figures: Figures,
    /// Of a date: the admissions that its quotas allow. Absent if unlimited.
    capacity: Option<u32>,
    /// `admissions` of `capacity`.
    percent_sold: Option<f64>,
    /// Of `compare_event`: as many days before its start, or under the same name.
    compared: Option<Figures>,
}

pub async fn report(cx: Context, args: Args) -> Result<(Head, Rows<Line>)> {
    let with_test_orders = args.include_test_orders;
    let other = async {
        match &args.compare_event {
            Some(slug) => cx.mirrored(slug, with_test_orders).await.map(Some),
            None => Ok(None),
        }
    };
    let by_date = args.group_by == GroupBy::Date;
    let (reading, other) =
        tokio::try_join!(read(&cx, &args.event, with_test_orders, by_date), other)?;
    let (db, event, zone) = (cx.store().db(), &reading.event, reading.event.zone());
    require_date(&cx, event, args.subevent).await?;
    let since =
        args.since.map(|since| since.start(&zone)).transpose().map_err(|p| p.at("since"))?;
    let until = args.until.map(|until| until.end(&zone)).transpose().map_err(|p| p.at("until"))?;
    if since.zip(until).is_some_and(|(since, until)| since > until) {
        return Err(Problem::invalid("until: is before `since`."));
    }
    let breakdown = Breakdown {
        selection: Selection { event, subevent: args.subevent, with_test_orders },
        paid_only: args.paid_only,
        since: since.map(Millis::from),
        // Times are given to the second.
        until: until.map(|until| Millis::from(until).plus(std::time::Duration::from_millis(999))),
        ..Breakdown::of(event, args.group_by)
    };
    let mut rows = breakdown.rows(db).await?;
    let (compared, mut theirs) = match &other {
        Some(other) => compare(db, breakdown, other).await.map(|(c, rows)| (Some(c), rows))?,
        None => (None, BTreeMap::new()),
    };
    let catalog = Catalog::of(db, event).await?;
    if by_date {
        breakdown.add_dates(&mut rows, &catalog);
    }
    let own: BTreeSet<Key> = rows.keys().filter(|key| !key.is_rest()).cloned().collect();
    for key in theirs.keys() {
        if rows.keys().all(|own| own.label != key.label) {
            rows.insert(key.clone(), Figures::default());
        }
    }
    let mut capacities = Some(Capacities::new());
    if by_date {
        let shown = rows.keys().skip(cx.window.offset).take(cx.window.limit);
        let dates: Vec<_> = shown.filter(|key| own.contains(key)).map(|key| key.id).collect();
        let asking = capacity::of(cx.reader(), event, &catalog, &dates);
        capacities = timeout_at(cx.deadline, asking).await.ok().and_then(Result::ok);
    }
    let head = Head {
        capacity_warning: capacities.is_none().then_some("pretix did not tell the quotas."),
        about: About::from(&reading),
        timezone: event.timezone.clone(),
        group_by: args.group_by,
        total: total(rows.values()),
        compared,
    };
    let start = start_day(event);
    let lines = rows.into_iter().map(|(key, figures)| {
        let alike = theirs.extract_if(.., |other, _| other.label == key.label);
        let alike: Vec<Figures> = alike.map(|(_, figures)| figures).collect();
        let capacity = capacities.as_ref().and_then(|all| all.get(&key.id));
        let capacity = capacity.filter(|_| own.contains(&key));
        Line {
            capacity: capacity.and_then(|capacity| capacity.limit()),
            percent_sold: capacity.and_then(|capacity| capacity.percent_sold(figures.admissions)),
            item: key.id.filter(|_| args.group_by == GroupBy::Product),
            variation: key.variation,
            subevent: key.id.filter(|_| by_date),
            days_before_start: key.day.map(|day| days_between(day, start)),
            compared: other.as_ref().map(|_| total(&alike)),
            group: key.label,
            figures,
        }
    });
    Ok((head, cx.slice(lines.collect())))
}

async fn compare(
    db: &Db,
    own: Breakdown<'_>,
    other: &Reading,
) -> Result<(Compared, BTreeMap<Key, Figures>)> {
    let (event, other_event) = (own.selection.event, &other.event);
    let days_later = days_between(start_day(other_event), start_day(event));
    // The same time of day, as many days before the other's start.
    let shift = |at: Millis| {
        let local = event.zone().to_datetime(at.timestamp());
        let shifted = days_after(local.date(), -days_later).to_datetime(local.time());
        other_event.zone().to_timestamp(shifted).map_or(at, Millis::from)
    };
    let whole = Breakdown {
        selection: Selection { event: other_event, subevent: None, ..own.selection },
        since: own.since.map(shift),
        until: own.until.map(shift),
        days_later,
        ..own
    };
    let now = own.until.map_or(clock::now(), |until| until.min(clock::now()));
    let so_far = Breakdown { until: Some(shift(now)), ..whole }.rows(db).await?;
    let mut rows = BTreeMap::<Key, Figures>::new();
    // Its ids mean nothing in this event.
    for (mut key, figures) in whole.rows(db).await? {
        (key.id, key.variation) = (None, None);
        *rows.entry(key).or_default() += figures;
    }
    let compared = Compared {
        about: About::from(other),
        total: total(rows.values()),
        total_at_this_point: total(so_far.values()),
    };
    Ok((compared, rows))
}

fn start_day(event: &Mirrored) -> Date {
    event.zone().to_datetime(event.starts_at.timestamp()).date()
}
