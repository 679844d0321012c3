use std::collections::BTreeMap;

use jiff::civil::Date;

use super::require_date;
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::mirror::{Mirrored, Reading};
use crate::reports::breakdown::{
    Breakdown, Figures, GroupBy, Key, days_after, days_between, total,
};
use crate::reports::summary::Selection;
use crate::toolkit::prelude::*;
use crate::tools::shared::reports::About;

/// Tickets, gross, net and tax of paid and pending orders, fees included, grouped. Use it for trends,
/// tax and channels. Days are those of ordering, in the event's time zone; weeks start on Monday.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    event: EventSlug,
    /// `date` means the dates of a series.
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
    let (reading, other) = tokio::try_join!(cx.mirrored(&args.event, with_test_orders), other)?;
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
    let head = Head {
        about: About::from(&reading),
        timezone: event.timezone.clone(),
        group_by: args.group_by,
        total: total(rows.values()),
        compared,
    };
    for key in theirs.keys() {
        if rows.keys().all(|own| own.label != key.label) {
            rows.insert(key.clone(), Figures::default());
        }
    }
    let start = start_day(event);
    let lines = rows.into_iter().map(|(key, figures)| {
        let alike = theirs.extract_if(.., |other, _| other.label == key.label);
        let alike: Vec<Figures> = alike.map(|(_, figures)| figures).collect();
        Line {
            item: key.id.filter(|_| args.group_by == GroupBy::Product),
            variation: key.variation,
            subevent: key.id.filter(|_| args.group_by == GroupBy::Date),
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
