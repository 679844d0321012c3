//! Which tax a buyer pays, and how pretix rounds it.

use std::collections::BTreeMap;

use super::Shop;
use crate::domain::{Currency, Id, Money, Problem, Result, say};
use crate::pretix::models::{CustomTaxRule, InvoiceAddress, Resource, TaxRule};

const EU: [&str; 27] = [
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GR", "HR", "HU", "IE", "IT",
    "LT", "LU", "LV", "MT", "NL", "PL", "PT", "RO", "SE", "SI", "SK",
];

/// What tax depends on in an invoice address.
#[derive(Clone, Default)]
pub struct Buyer {
    pub is_business: bool,
    pub country: String,
    pub state: String,
    pub has_checked_vat_id: bool,
}

impl From<&InvoiceAddress> for Buyer {
    fn from(address: &InvoiceAddress) -> Self {
        Self {
            is_business: address.is_business,
            country: address.country.clone().unwrap_or_default(),
            state: address.state.reveal().to_owned(),
            has_checked_vat_id: address.vat_id_validated && !address.vat_id.is_empty(),
        }
    }
}

impl Buyer {
    fn is_in_eu(&self) -> bool {
        EU.contains(&self.country.as_str())
    }

    fn falls_under(&self, rule: &CustomTaxRule) -> bool {
        let is_there = match rule.country.split_once('-') {
            _ if rule.country == "ZZ" => true,
            _ if rule.country == "EU" => self.is_in_eu(),
            Some((country, state)) => country == self.country && state == self.state,
            None => rule.country == self.country,
        };
        is_there
            && match rule.address_type.as_str() {
                "individual" => !self.is_business,
                "business" => self.is_business,
                "business_vat_id" => self.is_business && self.has_checked_vat_id,
                _ => true,
            }
    }
}

/// A ticket or a fee, as far as the order's total depends on it.
#[derive(Clone, PartialEq)]
pub struct Line {
    pub price: Money,
    pub net: Money,
    /// How much of `price` comes from rounding the order's tax. pretix does not show it.
    pub correction: Money,
    pub rule: Option<Id>,
    pub rate: Money,
    pub code: Option<String>,
}

impl Shop {
    /// A line that costs this buyer `price`, tax included.
    pub fn line(&self, price: Money, rule: Option<Id>, buyer: Option<&Buyer>) -> Result<Line> {
        let (rate, code) =
            self.tax_rule(rule).map_or(Ok((Money::ZERO, None)), |rule| tax_of(rule, buyer))?;
        let net = net_of(price, rate, &self.event.currency);
        Ok(Line { price, net, correction: Money::ZERO, rule, rate, code })
    }

    /// What this buyer pays for something listed at `listed`, of which `bundled` goes to other lines.
    pub(super) fn with_tax(
        &self,
        Listed { amount, is_gross, bundled }: Listed,
        rule: Option<Id>,
        buyer: Option<&Buyer>,
    ) -> Result<Money> {
        let currency = &self.event.currency;
        let Some(rule) = self.tax_rule(rule) else { return Ok((amount - bundled).at_least_zero()) };
        let is_gross = is_gross || rule.price_includes_tax;
        let usual = if is_gross { amount } else { gross_of(amount, rule.rate, currency) };
        let usual = (usual - bundled).at_least_zero();
        let (rate, _) = tax_of(rule, buyer)?;
        if rate == rule.rate || rule.exceptions.keep_gross_if_rate_changes {
            return Ok(usual);
        }
        let is_net = !is_gross && bundled == Money::ZERO;
        Ok(gross_of(
            if is_net { amount } else { net_of(usual, rule.rate, currency) },
            rate,
            currency,
        ))
    }

    pub fn default_tax_rule(&self) -> Option<Id> {
        self.taxes.iter().find(|rule| rule.default).map(|rule| rule.id)
    }

    fn tax_rule(&self, id: Option<Id>) -> Option<&TaxRule> {
        self.taxes.iter().find(|rule| Some(rule.id) == id).map(|rule| &rule.model)
    }
}

/// An amount from the catalog.
pub(super) struct Listed {
    pub amount: Money,
    /// Even if its tax rule adds the tax on top.
    pub is_gross: bool,
    pub bundled: Money,
}

/// The rate and the code. Fails if the rule forbids a sale to this buyer.
fn tax_of(rule: &TaxRule, buyer: Option<&Buyer>) -> Result<(Money, Option<String>)> {
    let exceptions = &rule.exceptions;
    let usual = (rule.rate, exceptions.code.clone());
    let exempt = |code: &str| (Money::ZERO, Some(code.to_owned()));
    let Some(buyer) = buyer else { return Ok(usual) };
    let custom = exceptions.custom_rules.as_deref().unwrap_or_default();
    if let Some(own) = custom.iter().find(|own| buyer.falls_under(own)) {
        let (rate, code) = match own.action.as_deref().unwrap_or("vat") {
            "block" => {
                return Err(Problem::conflict(say!(tax_rule_forbids_sale, rule = rule.title())));
            }
            "vat" | "require_approval" => (own.rate.unwrap_or(rule.rate), usual.1),
            "reverse" => exempt("AE"),
            _ => (Money::ZERO, usual.1),
        };
        return Ok((rate, own.code.clone().filter(|code| !code.is_empty()).or(code)));
    }
    let is_abroad = exceptions.home_country.as_ref() != Some(&buyer.country);
    Ok(match () {
        _ if !custom.is_empty() || !exceptions.eu_reverse_charge || buyer.country.is_empty() => {
            usual
        }
        _ if !buyer.is_in_eu() => exempt("O"),
        _ if is_abroad && buyer.is_business && buyer.has_checked_vat_id => exempt("AE"),
        _ => usual,
    })
}

fn gross_of(net: Money, rate: Money, currency: &Currency) -> Money {
    net.share(Money::HUNDRED + rate, Money::HUNDRED, currency)
}

pub(super) fn net_of(gross: Money, rate: Money, currency: &Currency) -> Money {
    gross.share(Money::HUNDRED, Money::HUNDRED + rate, currency)
}

/// How an order's total follows from its lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    EachLine,
    /// The tax of each rate is worked out on the sum of the net prices.
    SumOfNets,
    /// Likewise, but the net prices give way so that the gross sum moves as little as it can.
    KeepGross,
}

impl Rounding {
    pub fn of(mode: &str, buyer: Option<&Buyer>) -> Result<Self> {
        Ok(match mode {
            "" | "line" => Self::EachLine,
            "sum_by_net" => Self::SumOfNets,
            "sum_by_net_keep_gross" => Self::KeepGross,
            "sum_by_net_only_business" if buyer.is_some_and(|buyer| buyer.is_business) => {
                Self::SumOfNets
            }
            "sum_by_net_only_business" => Self::EachLine,
            other => return Err(super::unsupported(say!(unsupported_tax_rounding, other))),
        })
    }

    pub fn total<'a>(self, lines: impl Iterator<Item = &'a Line>, currency: &Currency) -> Money {
        let mut sums = BTreeMap::<_, (Money, Money)>::new();
        for line in lines {
            let (gross, net) = sums.entry(line.tax()).or_default();
            (*gross, *net) = (*gross + line.price - line.correction, *net + line.net);
        }
        let rounded = sums.into_iter().map(|((rate, _), (gross, net))| match self {
            Self::EachLine => gross,
            Self::SumOfNets => gross_of(net, rate, currency),
            Self::KeepGross => gross_of(net_of(gross, rate, currency), rate, currency),
        });
        rounded.sum()
    }
}

impl Line {
    /// pretix rounds the lines together that agree in this.
    pub fn tax(&self) -> (Money, &str) {
        (self.rate, self.code.as_deref().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shop::sample::money;

    #[test]
    fn a_half_cent_is_rounded_away_from_zero() {
        let net = |gross, rate| net_of(money(gross), money(rate), &Currency::euro()).to_string();
        assert_eq!(net("49.00", "19"), "41.18");
        assert_eq!(net("-10.01", "19"), "-8.41");
        assert_eq!(net("12.34", "0"), "12.34");
        assert_eq!(
            [net("0.03", "20"), net("9.99", "20"), net("49.95", "20")],
            ["0.03", "8.33", "41.63"]
        );
    }
}
