//! Exact amounts, and reading them as people write them.

use std::borrow::Cow;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};

use rust_decimal::{Decimal, RoundingStrategy};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::{Problem, Result, Text, excerpt, say};

/// A decimal with two places, as pretix keeps prices and percentages. A string in JSON.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Money(Decimal);

impl Money {
    pub const ZERO: Self = Self(Decimal::ZERO);
    pub const HUNDRED: Self = Self(Decimal::ONE_HUNDRED);

    pub fn is_positive(self) -> bool {
        self > Self::ZERO
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn at_least_zero(self) -> Self {
        self.max(Self::ZERO)
    }

    pub fn times(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }

    /// `self × part ÷ whole`, rounded to the currency's smallest unit.
    pub fn share(self, part: Self, whole: Self, currency: &Currency) -> Self {
        let exact = self.0.saturating_mul(part.0).checked_div(whole.0).unwrap_or_default();
        Self(
            exact.round_dp_with_strategy(currency.places(), RoundingStrategy::MidpointAwayFromZero),
        )
    }

    pub fn hundredths(self) -> i64 {
        self.times(100).0.ceil().try_into().unwrap_or(i64::MAX)
    }

    pub fn from_hundredths(hundredths: i64) -> Self {
        Self(Decimal::new(hundredths, 2))
    }

    /// "19 %".
    pub fn as_percent(self) -> Text {
        say!(percent, number = Text::decimal(self.0.normalize()))
    }
}

impl Add for Money {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Money {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Money {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Money {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Tax rates may have more places than two.
        let mut exact = self.0.normalize();
        exact.rescale(exact.scale().max(2));
        exact.fmt(f)
    }
}

impl TryFrom<String> for Money {
    type Error = rust_decimal::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Decimal::from_str_exact(&text).map(Self)
    }
}

impl From<Money> for String {
    fn from(money: Money) -> Self {
        money.to_string()
    }
}

impl JsonSchema for Money {
    fn schema_name() -> Cow<'static, str> {
        "Money".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string"})
    }
}

/// An ISO 4217 code.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Currency(String);

const WITHOUT_CENTS: [&str; 15] = [
    "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF",
    "XOF", "XPF",
];
const WITH_THOUSANDTHS: [&str; 7] = ["BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"];

impl Currency {
    pub fn euro() -> Self {
        Self("EUR".to_owned())
    }

    /// pretix stores two decimals, so it cannot sell in a currency that has three.
    pub fn fits_pretix(&self) -> bool {
        !WITH_THOUSANDTHS.contains(&self.0.as_str())
    }

    /// "49.00 EUR".
    pub fn show(&self, amount: Money) -> Text {
        Text::amount(amount, self)
    }

    pub(super) fn digits(&self, amount: Money) -> String {
        match self.places() {
            0 => amount.0.normalize().to_string(),
            _ => amount.to_string(),
        }
    }

    /// A cent, or what takes its place.
    pub fn unit(&self) -> Money {
        Money(Decimal::new(1, self.places()))
    }

    fn places(&self) -> u32 {
        if WITHOUT_CENTS.contains(&self.0.as_str()) { 0 } else { 2 }
    }

    fn is_written(&self, sign: &str) -> bool {
        let signs: &[&str] = match self.0.as_str() {
            "EUR" => &["€", "euro", "euros"],
            "GBP" => &["£"],
            "USD" => &["$", "us$"],
            "AUD" | "CAD" | "HKD" | "MXN" | "NZD" | "SGD" => &["$"],
            "JPY" | "CNY" => &["¥", "￥"],
            "CHF" => &["fr", "sfr"],
            "DKK" | "NOK" | "SEK" => &["kr"],
            "PLN" => &["zł"],
            "CZK" => &["kč"],
            "INR" => &["₹"],
            _ => &[],
        };
        sign.eq_ignore_ascii_case(&self.0) || signs.contains(&sign.to_lowercase().as_str())
    }
}

impl TryFrom<String> for Currency {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let code = text.trim().to_ascii_uppercase();
        let valid = code.len() == 3 && code.bytes().all(|b| b.is_ascii_uppercase());
        valid.then_some(Self(code)).ok_or("a currency is a three-letter code such as EUR")
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An amount as the caller wrote it. What it means depends on the event's currency.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct Amount(pub String);

impl Amount {
    pub fn money(&self, currency: &Currency) -> Result<Money> {
        let unit_error = say!(amount_has_other_unit, currency = currency.to_string());
        self.read(|sign| currency.is_written(sign), unit_error, currency.places())
    }

    /// Fails for what is neither money nor a percentage.
    pub fn require_number(&self) -> Result<()> {
        self.read(|_| true, Text::default(), 2).map(drop)
    }

    pub fn percent(&self) -> Result<Money> {
        let percent = self.read(|sign| sign == "%", say!(amount_is_no_percentage), 2)?;
        if percent > Money::HUNDRED {
            return Err(self.refuse(say!(amount_is_over_hundred)));
        }
        Ok(percent)
    }

    fn read(&self, is_unit: impl Fn(&str) -> bool, unit_error: Text, places: u32) -> Result<Money> {
        let text = self.0.trim();
        if text.starts_with(['-', '−', '(']) {
            return Err(self.refuse(say!(amount_is_negative)));
        }
        // A dash stands for no cents.
        let text = match text.split_once(",-").or(text.split_once(".-")) {
            Some((whole, rest)) if !rest.contains(char::is_numeric) => whole.to_owned() + rest,
            _ => text.to_owned(),
        };
        let is_sign = |c: char| !c.is_ascii_digit() && c != '.' && c != ',';
        let unprefixed = text.trim_start_matches(is_sign);
        let number = unprefixed.trim_end_matches(is_sign);
        if !number.contains(|c: char| c.is_ascii_digit()) {
            return Err(self.refuse(say!(amount_is_malformed)));
        }
        let prefix = text.strip_suffix(unprefixed).unwrap_or_default();
        let suffix = unprefixed.strip_prefix(number).unwrap_or_default();
        if [prefix, suffix].iter().any(|sign| !sign.trim().is_empty() && !is_unit(sign.trim())) {
            return Err(self.refuse(unit_error));
        }
        // "Fr.50" has lost the dot of its sign to the number.
        if prefix.ends_with(char::is_alphabetic) && number.starts_with('.') {
            return Err(self.refuse(say!(amount_is_unclear)));
        }
        let value = read_number(number).map_err(|cause| self.refuse(cause))?;
        if value.normalize().scale() > places {
            return Err(self.refuse(say!(amount_has_more_decimals, places)));
        }
        Ok(Money(value))
    }

    fn refuse(&self, cause: Text) -> Problem {
        Problem::invalid(Text::from(excerpt(&self.0)) + " " + cause + ".")
    }
}

fn read_number(number: &str) -> Result<Decimal, Text> {
    let decimal_mark = number
        .chars()
        .rfind(|c| matches!(c, '.' | ','))
        .filter(|mark| number.matches(*mark).count() == 1);
    let (whole, fraction) =
        decimal_mark.and_then(|mark| number.split_once(mark)).unwrap_or((number, ""));
    let is_digits = |text: &str| text.bytes().all(|b| b.is_ascii_digit());
    let could_lead_thousands =
        |text: &str| (1..=3).contains(&text.len()) && is_digits(text) && !text.starts_with('0');
    if fraction.len() == 3 && is_digits(fraction) && could_lead_thousands(whole) {
        return Err(say!(amount_mark_is_unclear));
    }
    let is_group_mark = |c: char| matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace();
    let groups: Vec<&str> = match whole.chars().find(|c| is_group_mark(*c)) {
        Some(mark) => whole.split(mark).collect(),
        None => vec![whole],
    };
    let well_grouped = match groups.as_slice() {
        [only] => is_digits(only),
        [first, rest @ ..] => {
            could_lead_thousands(first) && rest.iter().all(|g| g.len() == 3 && is_digits(g))
        }
        [] => false,
    };
    if !well_grouped || !is_digits(fraction) {
        return Err(say!(amount_is_malformed));
    }
    let digits = groups.concat();
    if digits.trim_start_matches('0').len() > 11 {
        return Err(say!(amount_is_too_large));
    }
    Decimal::from_str_exact(&format!("0{digits}.{fraction}0"))
        .map_err(|_| say!(amount_is_malformed))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::seeded;

    fn read(text: &str, currency: &str) -> Result<String, String> {
        let currency = Currency::try_from(currency.to_owned()).unwrap();
        let amount = Amount(text.to_owned()).money(&currency);
        amount.map(|money| money.to_string()).map_err(|problem| problem.to_string())
    }

    #[test]
    fn unambiguous_forms_are_read() {
        for (text, expected) in [
            ("19.50", "19.50"),
            ("19.5", "19.50"),
            ("19,50", "19.50"),
            ("1.234,50", "1234.50"),
            ("1,234.50", "1234.50"),
            ("1 234,50 €", "1234.50"),
            ("1'234.50", "1234.50"),
            ("1.234.567", "1234567.00"),
            ("€25", "25.00"),
            ("25,- EUR", "25.00"),
            (" eur 0 ", "0.00"),
            (".5", "0.50"),
            ("0.500", "0.50"),
        ] {
            assert_eq!(read(text, "EUR").as_deref(), Ok(expected), "{text}");
        }
    }

    #[test]
    fn other_forms_are_refused_with_the_cause() {
        for (text, currency, cause) in [
            ("1,234", "EUR", "ambiguous"),
            ("1.234", "EUR", "ambiguous"),
            ("Fr.50", "CHF", "ambiguous"),
            ("0.005", "EUR", "more than 2 decimals"),
            ("10.50", "JPY", "more than 0 decimals"),
            ("$25", "EUR", "not in EUR"),
            ("5k", "EUR", "not in EUR"),
            ("€-5", "EUR", "not in EUR"),
            ("-5", "EUR", "negative"),
            ("15,-50", "EUR", "not an amount"),
            ("1e3", "EUR", "not an amount"),
            ("12 34", "EUR", "not an amount"),
            ("1,23,4", "EUR", "not an amount"),
            ("", "EUR", "not an amount"),
            ("100000000000", "EUR", "too large"),
        ] {
            let error = read(text, currency).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_usual_spelling_gives_the_same_amount(
            whole in 0u64..100_000_000_000,
            cents in 0u8..100,
            marks in prop::sample::select(vec![("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("'", ".")]),
            signs in prop::sample::select(vec![("", ""), ("€", ""), ("", " €"), ("EUR ", "")]),
        ) {
            let digits = whole.to_string();
            let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
            let text = format!("{}{}{}{cents:02}{}", signs.0, groups.join(marks.0), marks.1, signs.1);
            prop_assert_eq!(read(&text, "EUR"), Ok(format!("{whole}.{cents:02}")));
        }

        #[test]
        fn whatever_is_accepted_reads_back_the_same(text in "[0-9.,' €é-]{0,14}|\\PC{0,40}") {
            if let Ok(amount) = read(&text, "EUR") {
                prop_assert_eq!(read(&amount, "EUR"), Ok(amount));
            }
        }
    }
}
