//! Reading a bank statement. Nothing here knows of orders, and no message quotes a name.

mod accounts;
mod camt;
mod columns;
mod entry;
mod mt940;
mod sides;
mod table;
#[cfg(test)]
mod tests;
mod values;

use jiff::civil::Date;

pub use self::values::{DateOrder, iban, squeezed};
use crate::domain::{Currency, Money, Personal, Problem, Result, Text, say};

pub struct Line {
    pub place: Place,
    /// Which of several statements in one text it belongs to.
    pub section: usize,
    /// Its IBAN seems to be the account's own, and is left out.
    pub has_own_iban: bool,
    /// Or why it is none that could be booked.
    pub transfer: Result<Transfer, Text>,
}

/// Where a person finds it, from 1. XML often comes as a single line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Line(usize),
    Entry(usize),
}

#[derive(Clone)]
pub struct Transfer {
    pub day: Date,
    /// Every export of an account has the same booking day. Other dates differ by a few days.
    pub is_booking_day: bool,
    /// Negative if it left the account.
    pub amount: Money,
    pub currency: Option<Currency>,
    /// It takes back an earlier entry.
    pub is_reversal: bool,
    pub payer: Payer,
    pub reference: Personal,
}

#[derive(Clone, Default)]
pub struct Payer {
    pub name: Personal,
    /// Empty unless its check digits are right.
    pub iban: Personal,
    pub bic: Personal,
}

impl Place {
    pub fn name(self) -> Text {
        match self {
            Self::Line(number) => say!(bank_line, number = number.to_string()),
            Self::Entry(number) => say!(bank_entry, number = number.to_string()),
        }
    }
}

impl Payer {
    fn new(name: &str, account: &str, bank: &str) -> Self {
        let bic = squeezed(bank);
        let is_bic = matches!(bic.len(), 8 | 11) && bic.starts_with(char::is_alphabetic);
        Self {
            name: values::words(name),
            iban: iban(account).unwrap_or_default(),
            bic: is_bic.then_some(bic).into(),
        }
    }
}

/// `date_order` is for dates such as 01/02/2027, where the statement does not show it.
pub fn read(text: &str, date_order: Option<DateOrder>) -> Result<Vec<Line>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{FEFF}', "");
    let lines = if is_mixed(&text) {
        Err(Problem::invalid("mixes several formats or separators, so some lines would be lost.")
            .next("Pass each file in a call of its own."))
    } else if let Some(xml) = camt::within(&text) {
        camt::read(xml)
    } else if mt940::is_one(&text) {
        Ok(mt940::read(&text))
    } else {
        table::read(&text, date_order)
    };
    match lines.map_err(|problem| problem.at("statement"))? {
        lines if lines.is_empty() => Err(Problem::invalid("statement: holds no transfer.")),
        lines => Ok(lines),
    }
}

fn is_mixed(text: &str) -> bool {
    let layouts = table::layouts(text).count();
    if let Some(xml) = camt::within(text) {
        mt940::is_one(text) || layouts > 0 || table::has_rows(&text.replacen(xml, "\n", 1))
    } else if mt940::is_one(text) {
        layouts > 0 || table::has_rows(&mt940::outside_entries(text))
    } else {
        layouts > 1
    }
}
