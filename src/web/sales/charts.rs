//! The dashboard's figures as charts.

use std::collections::BTreeMap;

use crate::domain::{Money, Text, Time, say};
use crate::mirror::{Catalog, Mirrored};
use crate::reports::balances::Totals;
use crate::reports::breakdown::{Figures, GroupBy, Key, days_after, days_between, total};
use crate::reports::quotas::Fill;
use crate::reports::summary::Group;
use crate::web::chart::{Bar, Chart, Column, percent};

const MOST_DAYS: i32 = 120;

fn size(amount: Money) -> f64 {
    amount.hundredths() as f64
}

/// By day, or by week if that would be too many columns. A free event's shows tickets.
pub fn over_time(event: &Mirrored, days: BTreeMap<Key, Figures>) -> Option<(GroupBy, Chart)> {
    let (mut first, last) = (days.first_key_value()?.0.day?, days.last_key_value()?.0.day?);
    let (unit, step) = match days_between(first, last) {
        ..MOST_DAYS => (GroupBy::Day, 1),
        _ => (GroupBy::Week, 7),
    };
    first = days_after(first, -(i32::from(first.weekday().to_monday_zero_offset()) % step));
    let is_free = !total(days.values()).gross.is_positive();
    let periods: Vec<_> = (0..=days_between(first, last) / step)
        .map(|number| {
            let start = days_after(first, number * step);
            let within = days.range(Key::of_day(start)..Key::of_day(days_after(start, step)));
            (Time::day(start), total(within.map(|(_, figures)| figures)))
        })
        .collect();
    let value =
        |figures: &Figures| if is_free { figures.tickets.into() } else { size(figures.gross) };
    let (best_day, best) = periods.iter().max_by(|a, b| value(&a.1).total_cmp(&value(&b.1)))?;
    let top_label = if is_free {
        say!(count_ticket, count = best.tickets)
    } else {
        event.currency.show(best.gross)
    };
    let column = |(start, figures): &(Text, Figures)| Column {
        value: value(figures),
        band: None,
        is_alarming: false,
        title: if step == 1 { start.clone() } else { say!(week_of, start) }
            + ": "
            + event.currency.show(figures.gross)
            + ", "
            + say!(count_ticket, count = figures.tickets),
    };
    let chart = Chart {
        description: heading(unit) + ". " + say!(best_period, best_day, top_label),
        first_label: periods.first()?.0.clone(),
        last_label: periods.last()?.0.clone(),
        columns: periods.iter().map(column).collect(),
        top: value(best),
        top_label,
    };
    Some((unit, chart))
}

pub fn products(event: &Mirrored, catalog: &Catalog, groups: &[Group]) -> Vec<Bar> {
    let most = groups.iter().map(|group| group.share.tickets).max().unwrap_or(0);
    let bar = |Group { id, variation, share }: &Group| Bar {
        label: catalog.product(*id, *variation).into(),
        figure: say!(count_ticket, count = share.tickets)
            + " · "
            + event.currency.show(share.revenue),
        percent: percent(share.tickets.into(), most.into()),
    };
    groups.iter().map(bar).collect()
}

pub fn quotas(quotas: &[Fill]) -> Vec<Bar> {
    let bar = |quota: &Fill| {
        let (figure, percent) = match quota.taken().zip(quota.size) {
            _ if quota.closed => (say!(quota_closed), 100.0),
            Some((taken, size)) => {
                (say!(seats_taken, taken, size), percent(taken.into(), size.into()))
            }
            None => (say!(unlimited), 0.0),
        };
        Bar { label: quota.name.clone(), figure, percent }
    };
    quotas.iter().map(bar).collect()
}

pub fn balances(event: &Mirrored, totals: &Totals) -> Vec<Bar> {
    let sums = [
        (say!(you_owe_buyers), totals.owed_to_buyers),
        (say!(buyers_owe_you), totals.owed_by_buyers),
        (say!(open_refunds), totals.open_refunds),
    ];
    let most = sums.iter().map(|(_, sum)| *sum).max().unwrap_or_default();
    let bar = |(label, sum): (Text, Money)| Bar {
        label,
        figure: event.currency.show(sum),
        percent: percent(size(sum), size(most)),
    };
    sums.into_iter().map(bar).collect()
}

pub fn heading(unit: GroupBy) -> Text {
    if unit == GroupBy::Week { say!(sales_per_week) } else { say!(sales_per_day) }
}
