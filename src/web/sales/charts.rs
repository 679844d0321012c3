//! The dashboard's figures as charts.

use std::collections::BTreeMap;

use crate::domain::{Money, count_of};
use crate::mirror::{Catalog, Mirrored};
use crate::reports::balances::Totals;
use crate::reports::breakdown::{Figures, GroupBy, Key, days_after, days_between, total};
use crate::reports::quotas::Fill;
use crate::reports::summary::Group;
use crate::web::chart::{Bar, Chart, Column, percent};

const MOST_DAYS: i32 = 120;
const MOST_PRODUCTS: usize = 20;

fn size(amount: Money) -> f64 {
    amount.hundredths() as f64
}

/// By day, or by week if that would be too many columns. A free event's shows tickets.
pub fn over_time(event: &Mirrored, days: BTreeMap<Key, Figures>) -> Option<(GroupBy, Chart)> {
    let (mut first, last) = (days.first_key_value()?.0.day?, days.last_key_value()?.0.day?);
    let (unit, step, prefix) = match days_between(first, last) {
        ..MOST_DAYS => (GroupBy::Day, 1, ""),
        _ => (GroupBy::Week, 7, "Week of "),
    };
    first = days_after(first, -(i32::from(first.weekday().to_monday_zero_offset()) % step));
    let is_free = !total(days.values()).gross.is_positive();
    let periods: Vec<_> = (0..=days_between(first, last) / step)
        .map(|number| {
            let start = days_after(first, number * step);
            let within = days.range(Key::of_day(start)..Key::of_day(days_after(start, step)));
            (start.strftime("%-d %b %Y").to_string(), total(within.map(|(_, figures)| figures)))
        })
        .collect();
    let value =
        |figures: &Figures| if is_free { figures.tickets.into() } else { size(figures.gross) };
    let (best_day, best) = periods.iter().max_by(|a, b| value(&a.1).total_cmp(&value(&b.1)))?;
    let top_label =
        if is_free { count_of(best.tickets, "ticket") } else { event.currency.show(best.gross) };
    let column = |(start, figures): &(String, Figures)| Column {
        value: value(figures),
        band: None,
        is_alarming: false,
        title: format!(
            "{prefix}{start}: {}, {}",
            event.currency.show(figures.gross),
            count_of(figures.tickets, "ticket")
        ),
    };
    let chart = Chart {
        description: format!("Sales per {unit}. The best was {best_day}, with {top_label}."),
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
        label: catalog.product(*id, *variation),
        figure: format!(
            "{} · {}",
            count_of(share.tickets, "ticket"),
            event.currency.show(share.revenue)
        ),
        percent: percent(share.tickets.into(), most.into()),
    };
    groups.iter().take(MOST_PRODUCTS).map(bar).collect()
}

pub fn quotas(quotas: &[Fill]) -> Vec<Bar> {
    let bar = |quota: &Fill| {
        let (figure, percent) = match quota.taken().zip(quota.size) {
            _ if quota.closed => ("closed".to_owned(), 100.0),
            Some((taken, size)) => {
                (format!("{taken} of {size} taken"), percent(taken.into(), size.into()))
            }
            None => ("unlimited".to_owned(), 0.0),
        };
        Bar { label: quota.name.clone(), figure, percent }
    };
    quotas.iter().map(bar).collect()
}

pub fn balances(event: &Mirrored, totals: &Totals) -> Vec<Bar> {
    let sums = [
        ("You owe buyers", totals.owed_to_buyers),
        ("Buyers owe you", totals.owed_by_buyers),
        ("Open refunds", totals.open_refunds),
    ];
    let most = sums.iter().map(|(_, sum)| *sum).max().unwrap_or_default();
    let bar = |(label, sum): (&str, Money)| Bar {
        label: label.to_owned(),
        figure: event.currency.show(sum),
        percent: percent(size(sum), size(most)),
    };
    sums.into_iter().map(bar).collect()
}
