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
        let lines: Vec<&Line> = self.lines().collect();
        let mut ways: Vec<Vec<Line>> = vec![Vec::new()];
        for (index, line) in lines.iter().enumerate() {
            let guesses = self.corrections(shop, &lines, index).into_iter();
            let guesses: Vec<Line> =
                guesses.map(|correction| Line { correction, ..(*line).clone() }).collect();
            let longer = |way: &Vec<Line>| {
                let fitting = guesses
                    .iter()
                    .filter(|guess| way.iter().all(|earlier| go_together(earlier, guess)));
                fitting
                    .map(|guess| [way.as_slice(), std::slice::from_ref(guess)].concat())
                    .collect::<Vec<_>>()
            };
            ways = ways.iter().flat_map(longer).collect();
            if ways.len() > MOST_ROUNDINGS {
                return vec![Self { is_rounding_unknown: true, ..self.clone() }];
            }
        }
        let with = |way: Vec<Line>| {
            let mut order = self.clone();
            order.lines_mut().zip(way).for_each(|(line, guess)| *line = guess);
            order
        };
        if ways.is_empty() { vec![self.clone()] } else { ways.into_iter().map(with).collect() }
    }

    /// How much of this line's price may come from rounding, as far as a later total depends on it.
    fn corrections(&self, shop: &Shop, lines: &[&Line], index: usize) -> Vec<Money> {
        let (currency, unit) = (&shop.event.currency, shop.event.currency.unit());
        let shop_mode = shop.setting("tax_rounding");
        let [own, usual] =
            [&self.rounding_mode, shop_mode].map(|mode| Rounding::of(mode, self.buyer()).ok());
        // An order made through the API is rounded like the event's, yet says `line`.
        let (mode, is_likely) = match (own, usual) {
            (Some(Rounding::KeepGross), _)
            | (Some(Rounding::EachLine), Some(Rounding::KeepGross)) => (Rounding::KeepGross, true),
            (Some(Rounding::EachLine), Some(Rounding::SumOfNets)) => (Rounding::SumOfNets, true),
            // The buyer may have been a business when the order was made.
            (Some(Rounding::EachLine), _)
                if shop_mode.starts_with("sum") || self.rounding_mode.starts_with("sum") =>
            {
                (Rounding::SumOfNets, false)
            }
            _ => return vec![Money::ZERO],
        };
        let Some(line) = lines.get(index) else { return Vec::new() };
        let alike = || lines.iter().enumerate().filter(|(_, other)| other.tax() == line.tax());
        let shown: Money = alike().map(|(_, other)| other.price).sum();
        let fits = |correction: &Money| {
            let guess = Line { correction: *correction, ..(*line).clone() };
            let group = alike().map(|(place, other)| if place == index { &guess } else { *other });
            let keeps_net = net_of(line.price - *correction, line.rate, currency) == line.net;
            // To keep the gross sum, only the first of the dearest lines takes a correction.
            let is_first = || {
                alike().all(|(place, other)| {
                    let own = line.price - *correction;
                    place == index || other.price < own || other.price == own && place > index
                })
            };
            match mode {
                Rounding::KeepGross if *correction == Money::ZERO => true,
                _ if *correction == Money::ZERO => keeps_net,
                _ => {
                    keeps_net
                        && mode.total(group, currency) == shown
                        && (mode != Rounding::KeepGross || is_first())
                }
            }
        };
        let possible: Vec<Money> = [Money::ZERO, unit, -unit].into_iter().filter(fits).collect();
        // A price one cent off the list price was rounded, not typed.
        let off_list = self.tickets.get(index).map(|ticket| line.price - ticket.usual_price);
        match off_list.filter(|off| possible.contains(off)) {
            Some(off) => vec![off],
            None if possible.is_empty() || !is_likely && possible.contains(&Money::ZERO) => {
                vec![Money::ZERO]
            }
            None => possible,
        }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.tickets.iter().map(|ticket| &ticket.line).chain(&self.fees)
    }

    fn lines_mut(&mut self) -> impl Iterator<Item = &mut Line> {
        self.tickets.iter_mut().map(|ticket| &mut ticket.line).chain(&mut self.fees)
    }
}

/// Within one tax rate, pretix moves the dearest lines first, and all in the same direction.
fn go_together(earlier: &Line, later: &Line) -> bool {
    let is_moved = |line: &Line| line.correction != Money::ZERO;
    let comes_first = earlier.price - earlier.correction >= later.price - later.correction;
    earlier.tax() != later.tax()
        || match (is_moved(earlier), is_moved(later)) {
            (true, true) => earlier.correction == later.correction,
            (true, false) => comes_first,
            (false, true) => !comes_first,
            (false, false) => true,
        }
}
