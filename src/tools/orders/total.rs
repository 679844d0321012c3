//! Steering an order's total to an exact amount with fees, whatever the rounding of its tax.

use std::collections::BTreeMap;

use crate::domain::{Language, Text, say};
use crate::shop::order::{Course, OrderRecord};
use crate::shop::unsupported;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{mail_flag, order_step};

/// One request to an order's `change` endpoint, on an order that has come as far as `course`.
pub struct Change<'a> {
    pub shop: &'a Shop,
    pub order: &'a OrderRecord,
    pub course: Course,
    pub title: Text,
    pub fields: Fields<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FeeKind {
    Adjustment,
    Cancellation,
}

/// Each fee's value and tax rule.
type Fees = Vec<(Money, Option<Id>)>;

impl Change<'_> {
    /// An earlier credit that would take the total below zero is taken back as far as needed.
    pub fn add_to(&self, part: Part) -> Result<Part> {
        let (step, total) = self.with(FeeKind::Adjustment, &[])?;
        if total.is_none_or(|total| total >= Money::ZERO) {
            return Ok(part.step(step));
        }
        let credit = self.order.fees.iter().find(|fee| fee.value < Money::ZERO);
        let rule = credit.and_then(|credit| credit.tax_rule);
        Ok(part
            .step(self.reaching(Money::ZERO, FeeKind::Adjustment, |by| vec![(by, rule)])?)
            .note(say!(credit_exceeds_rest)))
    }

    /// Adds a negative fee for each tax rule, in proportion, so that the tax goes down with the total.
    pub fn lowering_to(&self, target: Money) -> Result<Step> {
        let tickets =
            self.order.positions.iter().filter(|ticket| !self.shop.is_gift_card(ticket.item));
        let tickets = tickets.map(|ticket| (ticket.tax_rule, ticket.price));
        let fees = self.order.fees.iter().map(|fee| (fee.tax_rule, fee.value));
        self.reaching(target, FeeKind::Adjustment, self.split_like(tickets.chain(fees)))
    }

    /// Adds a cancellation fee for these tickets, taxed as the event's settings say.
    pub fn keeping(&self, fee: Money, canceled: &[&Position]) -> Result<Step> {
        let rest = self.with(FeeKind::Cancellation, &[])?.1.ok_or_else(unknown_total)?;
        let taxed: Vec<_> = match self.shop.event.settings["tax_rule_cancellation"].as_str() {
            Some("split") => {
                canceled.iter().map(|ticket| (ticket.tax_rule, ticket.price)).collect()
            }
            Some("default") => vec![(self.shop.default_tax_rule(), fee)],
            _ => vec![(None, fee)],
        };
        let split = self.split_like(taxed.into_iter());
        self.reaching((rest + fee).at_least_zero(), FeeKind::Cancellation, split)
    }

    /// Shares an amount out among tax rules, in proportion to these lines.
    fn split_like(
        &self,
        lines: impl Iterator<Item = (Option<Id>, Money)>,
    ) -> impl Fn(Money) -> Fees {
        let mut gross = BTreeMap::<Option<Id>, Money>::new();
        for (rule, amount) in lines {
            *gross.entry(rule).or_default() += amount;
        }
        gross.retain(|_, sum| sum.is_positive());
        move |by| {
            let (mut left, mut base) = (by, gross.values().copied().sum::<Money>());
            let shares = gross.iter().map(|(rule, sum)| {
                let share = left.share(*sum, base, &self.shop.event.currency);
                (left, base) = (left - share, base - *sum);
                (share, *rule)
            });
            shares.collect()
        }
    }

    /// When the tax is rounded on the sum, a fee moves the total by a little more or less than its
    /// value, and some totals cannot be reached at all. An untaxed cent then makes up the rest.
    fn reaching(
        &self,
        target: Money,
        kind: FeeKind,
        split: impl Fn(Money) -> Fees,
    ) -> Result<Step> {
        const ATTEMPTS: usize = 4;
        let miss = |fees: &Fees| {
            Ok::<_, Problem>(target - self.with(kind, fees)?.1.ok_or_else(unknown_total)?)
        };
        let (mut by, mut fees) = (Money::ZERO, Fees::new());
        for _ in 0..ATTEMPTS {
            match miss(&fees)? {
                rest if rest == Money::ZERO && !fees.is_empty() => break,
                rest => by += rest,
            }
            fees = split(by);
        }
        fees.push((miss(&fees)?, None));
        let step = self.with(kind, &fees)?.0;
        let outcomes = self.course.with(self.shop, &step.request)?.outcomes;
        if outcomes.iter().any(|order| order.total < Money::ZERO) {
            return Err(unknown_total());
        }
        Ok(step)
    }

    /// The step with these fees, and the most that the total is afterwards.
    fn with(&self, kind: FeeKind, fees: &[(Money, Option<Id>)]) -> Result<(Step, Option<Money>)> {
        let fees = fees.iter().filter(|(value, _)| *value != Money::ZERO);
        let fees = fees.map(|(value, rule)| self.fee_line(kind, *value, *rule));
        let fields = self.fields.clone().objects("create_fees", fees);
        let step = order_step(self.order, self.title.clone(), "change", fields)?;
        let total = self.course.with(self.shop, &step.request)?.highest_price();
        Ok((step, total))
    }

    fn fee_line(&self, kind: FeeKind, value: Money, tax_rule: Option<Id>) -> (Text, Fields<'_>) {
        let language = self.order.locale.as_deref().and_then(Language::of).unwrap_or_default();
        let (label, description) = match kind {
            FeeKind::Cancellation => (say!(cancellation_fee), say!(cancelled_tickets)),
            _ if value.is_positive() => (say!(adjustment), say!(correction_of_a_refund)),
            _ => (say!(adjustment), say!(refund)),
        };
        (label, fee(&self.shop.event, kind, value, description.for_person(language), tax_rule))
    }
}

fn unknown_total() -> Problem {
    unsupported(say!(unsupported_exact_total))
}

/// pretix fails with a 500 without a description.
pub fn fee<'a>(
    event: &'a Event,
    kind: FeeKind,
    value: Money,
    description: String,
    tax_rule: Option<Id>,
) -> Fields<'a> {
    Fields::new(&event.locale)
        .technical("fee_type", if kind == FeeKind::Cancellation { "cancellation" } else { "other" })
        .technical("value", String::from(value))
        .technical("description", description)
        .technical("tax_rule", tax_rule.map(|id| id.0))
}

/// The start of a change that cancels these tickets. pretix cancels add-ons with their ticket.
pub fn canceling<'a>(
    event: &'a Event,
    tickets: &[&Position],
    send_email: bool,
    reissue: bool,
) -> Fields<'a> {
    let named = tickets
        .iter()
        .filter(|ticket| !tickets.iter().any(|other| Some(other.id) == ticket.addon_to));
    let entries = named.map(|ticket| {
        (ticket.name(), Fields::new(&event.locale).technical("position", ticket.id.0))
    });
    mail_flag(event, send_email)
        .technical("reissue_invoice", reissue)
        .objects("cancel_positions", entries)
}
