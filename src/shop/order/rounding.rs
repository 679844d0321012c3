//! Working out which cents of an order's prices come from rounding its tax.

use super::OrderState;
use crate::domain::Money;
use crate::shop::tax::net_of;
use crate::shop::{Line, Rounding, Shop};

/// Beyond so many ways in which the tax may have been rounded, a new total counts as unknown.
const MOST_ROUNDINGS: usize = 16;

impl OrderState {
    /// This order with each way in which rounding may have led to the prices that it shows.
    pub(super) fn roundings(&self, shop: &Shop) -> Vec<Self> {
        let (currency, unit) = (&shop.event.currency, shop.event.currency.unit());
        let own_mode = Rounding::of(&self.rounding_mode, self.buyer()).ok();
        let shop_mode = shop.setting("tax_rounding");
        // An order made through the API is rounded like the event's, yet says `line`.
        let mode = match own_mode {
            Some(Rounding::EachLine) if shop_mode == "sum_by_net_keep_gross" => Rounding::KeepGross,
            Some(Rounding::EachLine)
                if shop_mode.starts_with("sum") || self.rounding_mode.starts_with("sum") =>
            {
                Rounding::EachLine
            }
            Some(Rounding::KeepGross) => Rounding::KeepGross,
            _ => return vec![self.clone()],
        };
        let lines: Vec<&Line> = self.lines().collect();
        let mut ways = vec![self.clone()];
        for (index, line) in lines.iter().enumerate() {
            let alike = || lines.iter().enumerate().filter(|(_, other)| other.tax() == line.tax());
            let fits = |correction: &Money| {
                let keeps_net = net_of(line.price - *correction, line.rate, currency) == line.net;
                if mode != Rounding::KeepGross {
                    return keeps_net;
                }
                let guess = Line { correction: *correction, ..(*line).clone() };
                let group =
                    alike().map(|(place, other)| if place == index { &guess } else { *other });
                let shown: Money = alike().map(|(_, other)| other.price).sum();
                // Only the first of the dearest lines takes a correction.
                let is_top = alike().all(|(place, other)| {
                    let (own, theirs) = (line.price - *correction, other.price);
                    place == index || theirs < own || theirs == own && place > index
                });
                *correction == Money::ZERO
                    || keeps_net && is_top && mode.total(group, currency) == shown
            };
            let mut corrections: Vec<Money> =
                [Money::ZERO, unit, -unit].into_iter().filter(fits).collect();
            // A price one cent off the list price was rounded, not typed.
            let off_list = self.tickets.get(index).map(|ticket| line.price - ticket.usual_price);
            if let Some(off) = off_list.filter(|off| corrections.contains(off)) {
                corrections = vec![off];
            }
            if corrections.len() * ways.len() > MOST_ROUNDINGS {
                return vec![Self { is_rounding_unknown: true, ..self.clone() }];
            }
            let with = |(way, correction): (&Self, &Money)| {
                let mut way = way.clone();
                way.lines_mut().skip(index).take(1).for_each(|line| line.correction = *correction);
                way
            };
            if !corrections.is_empty() {
                ways = ways
                    .iter()
                    .flat_map(|way| corrections.iter().map(move |one| (way, one)))
                    .map(with)
                    .collect();
            }
        }
        ways
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.tickets.iter().map(|ticket| &ticket.line).chain(&self.fees)
    }

    fn lines_mut(&mut self) -> impl Iterator<Item = &mut Line> {
        self.tickets.iter_mut().map(|ticket| &mut ticket.line).chain(&mut self.fees)
    }
}
