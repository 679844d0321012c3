//! A statement as CSV, or as it is copied from a spreadsheet.

use std::collections::HashSet;

use super::columns::{Columns, Role};
use super::entry::{self, Entry};
use super::sides::Sides;
use super::values::{self, DateOrder, squeezed};
use super::{Line, Payer, Place, Transfer, accounts};
use crate::domain::{Currency, Money, Personal, Problem, Result, Text, say};
use crate::tools::shared::records::{DELIMITERS, Record, records};

const MOST_TITLE_ROWS: usize = 50;
const MOST_COLUMNS: usize = 200;
const FINAL: [&str; 10] = [
    "",
    "gebucht",
    "umsatz gebucht",
    "abgeschlossen",
    "ausgeführt",
    "booked",
    "completed",
    "cleared",
    "posted",
    "settled",
];
const NOT_FINAL: [&str; 4] = ["vorgemerkt", "umsatz vorgemerkt", "offen", "pending"];
const REVERSALS: [&str; 5] = ["storno", "retoure", "rückbuchung", "rueckbuchung", "reversal"];

/// One export: a row of headings, and the rows up to the next.
struct Section {
    columns: Columns,
    entries: Vec<Entry>,
    /// The one that its title rows name.
    currency: Option<Currency>,
}

/// What the rows of a section show only together.
struct Reader<'a> {
    section: &'a Section,
    date_order: Option<DateOrder>,
    mark: Option<char>,
    sides: Sides<'a>,
    own_accounts: HashSet<String>,
}

/// The delimiters with which some line is a row of headings.
pub fn layouts(text: &str) -> impl Iterator<Item = u8> {
    DELIMITERS.into_iter().filter(|delimiter| {
        split_lines(text, *delimiter).any(|cells| Columns::of(&cells).missing().is_empty())
    })
}

/// Whether some line has a date and an amount in cells of their own.
pub fn has_rows(text: &str) -> bool {
    DELIMITERS.into_iter().flat_map(|delimiter| split_lines(text, delimiter)).any(|cells| {
        cells.iter().any(|cell| is_date(cell))
            && cells.iter().any(|cell| !is_date(cell) && values::amount(cell, None).is_ok())
    })
}

/// Line by line, since a quotation mark of another format could swallow the rest.
fn split_lines(text: &str, delimiter: u8) -> impl Iterator<Item = Vec<String>> {
    let cells = move |line: &str| {
        let cells = line.split(char::from(delimiter)).take(MOST_COLUMNS);
        Vec::from_iter(cells.map(|cell| cell.trim().trim_matches('"').to_owned()))
    };
    text.lines().map(cells).filter(|cells| cells.len() > 2)
}

fn is_date(cell: &str) -> bool {
    values::day(cell, Some(DateOrder::DayFirst)).is_ok() || values::date_order(cell).is_some()
}

pub fn read(text: &str, date_order: Option<DateOrder>) -> Result<Vec<Line>> {
    let delimiter = find_delimiter(text)?;
    let (mut sections, mut currency) = (Vec::<Section>::new(), None);
    let mut titled = HashSet::new();
    for (number, cells) in records(text, delimiter) {
        let is_runaway = |cell: &String| {
            let width = sections.last().map_or(usize::MAX, |section| section.columns.width);
            let is_row = |line: &str| {
                let mut cells = line.split(char::from(delimiter));
                cells.clone().count() >= width && cells.any(is_date)
            };
            cell.lines().skip(1).any(is_row)
        };
        if cells.iter().any(is_runaway) {
            let cause = format!("line {number} opens a quotation mark that it does not close.");
            return Err(Problem::invalid(cause).next("Close or remove it, and call again."));
        }
        if cells.len() > MOST_COLUMNS {
            let cause = format!("line {number} has more than {MOST_COLUMNS} columns.");
            return Err(Problem::invalid(cause));
        }
        let columns = Columns::of(&cells);
        if columns.missing().is_empty() {
            sections.push(Section { columns, entries: Vec::new(), currency: currency.take() });
        } else if columns.missing().len() == 1
            && sections.last().is_some_and(|section| cells.len() > section.columns.width)
        {
            let cause = format!("line {number} has headings that are incomplete or follow a row.");
            return Err(Problem::invalid(cause).next("Pass each file in a call of its own."));
        } else if let [_label, value, rest @ ..] = &cells[..]
            && rest.iter().all(String::is_empty)
            && columns.has(Role::Currency)
        {
            currency = values::currency(value);
        } else if let Some(section) = sections.last_mut() {
            entry::add(&mut section.entries, &section.columns, (number, cells));
        } else {
            let ibans = cells.iter().filter_map(|cell| values::iban(cell));
            titled.extend(ibans.map(|iban| iban.reveal().to_owned()));
        }
    }
    let lines = |(number, section)| Reader::new(section, date_order, &titled).lines(number);
    Ok(sections.iter().enumerate().flat_map(lines).collect())
}

fn find_delimiter(text: &str) -> Result<u8> {
    let rows = DELIMITERS.into_iter().flat_map(|delimiter| {
        let first = records(text, delimiter).take(MOST_TITLE_ROWS);
        first.map(move |(number, cells)| (Columns::of(&cells).missing(), number, delimiter))
    });
    let cause = match rows.min_by_key(|(missing, number, _)| (missing.len(), *number)) {
        Some((missing, _, delimiter)) if missing.is_empty() => return Ok(delimiter),
        Some((missing, number, _)) if missing.len() < 3 => {
            format!("the headings in line {number} name no column for {}.", missing.join(" or "))
        }
        _ => "is neither CAMT.053 nor MT940, and has no row of headings that a CSV file needs."
            .to_owned(),
    };
    Err(Problem::invalid(cause).next(
        "Pass the file's text as the bank saved it. If its headings are unusual or missing, head \
         the columns Date, Amount, Reference, Payer and IBAN.",
    ))
}

impl<'a> Reader<'a> {
    fn new(section: &'a Section, date_order: Option<DateOrder>, titled: &HashSet<String>) -> Self {
        let columns = &section.columns;
        let rows = Vec::from_iter(section.entries.iter().map(|entry| entry.row.1.as_slice()));
        let orders = rows.iter().filter_map(|row| values::date_order(columns.day(row)));
        let marks = rows.iter().filter_map(|row| values::decimal_mark(columns.amount(row).0));
        let parts = section.entries.iter().flat_map(|entry| &entry.parts);
        let all = Vec::from_iter(parts.map(|(_, row)| row.as_slice()).chain(rows.iter().copied()));
        Self {
            section,
            date_order: date_order.or(unanimous(orders)).or(columns.date_order()),
            mark: unanimous(marks),
            sides: Sides::of(columns, &rows),
            own_accounts: accounts::own(columns, &all, titled),
        }
    }

    fn lines(&self, section: usize) -> Vec<Line> {
        let line = |((number, row), transfer): (&Record, _)| Line {
            place: Place::Line(*number),
            section,
            has_own_iban: self.has_own_iban(row),
            transfer,
        };
        let of_entry = |entry: &'a Entry| match self.transfers(entry) {
            Ok(all) => all.into_iter().map(|(record, one)| (record, Ok(one))).collect(),
            Err(flaw) => vec![(&entry.row, Err(flaw))],
        };
        self.section.entries.iter().flat_map(of_entry).map(line).collect()
    }

    /// A batch holds several, which must add up to it.
    fn transfers(&self, entry: &'a Entry) -> Result<Vec<(&'a Record, Transfer)>, Text> {
        let (columns, whole) = (&self.section.columns, self.transfer(&entry.row.1)?);
        if entry.parts.is_empty() {
            if whole.amount.is_positive() && entry.may_be_batch(columns, whole.amount) {
                return Err(say!(bank_may_be_batch));
            }
            return Ok(vec![(&entry.row, whole)]);
        }
        let part = |record: &'a Record| {
            let (_, row) = record;
            let (amount, named) =
                values::amount(columns.cell(Role::PartAmount, row), self.mark).ok()?;
            let own = Transfer {
                amount: if whole.amount.is_positive() { amount } else { -amount.abs() },
                currency: named.or(columns.currency(row).ok()?).or(whole.currency.clone()),
                is_reversal: whole.is_reversal || self.is_reversal(row),
                payer: self.payer(row),
                reference: self.reference(row),
                ..whole.clone()
            };
            Some((record, own))
        };
        let parts: Option<Vec<_>> = entry.parts.iter().map(part).collect();
        parts
            .filter(|parts| parts.iter().map(|(_, one)| one.amount).sum::<Money>() == whole.amount)
            .ok_or_else(|| say!(bank_batch_does_not_add_up))
    }

    fn transfer(&self, row: &[String]) -> Result<Transfer, Text> {
        let columns = &self.section.columns;
        if row.iter().skip(columns.width).any(|cell| !cell.is_empty()) {
            return Err(say!(bank_too_many_cells));
        }
        let mut remarks = [Role::Remark, Role::Kind].map(|role| columns.cells(role, row)).concat();
        remarks.push(columns.day(row));
        if !is_among(columns.cell(Role::Status, row), &FINAL)
            || remarks.iter().any(|cell| is_among(cell, &NOT_FINAL))
        {
            return Err(say!(bank_not_final));
        }
        if columns.day(row).is_empty() {
            return Err(say!(bank_has_no_date));
        }
        let day = values::day(columns.day(row), self.date_order)?;
        let (cell, _) = columns.amount(row);
        let (amount, currency) = values::amount(cell, self.mark)?;
        let of_column = columns.currency(row)?;
        // Many currencies are written with a dollar sign.
        let currency = currency.filter(|_| !cell.contains('$') || of_column.is_none());
        let is_debit = amount.is_positive() && self.sides.is_debit(row)?;
        Ok(Transfer {
            day,
            is_booking_day: columns.has(Role::BookingDay),
            amount: if is_debit { -amount } else { amount },
            currency: currency.or(of_column).or(self.section.currency.clone()),
            is_reversal: self.is_reversal(row),
            payer: self.payer(row),
            reference: self.reference(row),
        })
    }

    fn is_reversal(&self, row: &[String]) -> bool {
        let roles = [Role::Remark, Role::Kind, Role::Reference];
        let mut cells = roles.into_iter().flat_map(|role| self.section.columns.cells(role, row));
        cells.any(|cell| is_among(cell, &REVERSALS))
    }

    fn has_own_iban(&self, row: &[String]) -> bool {
        self.own_accounts.contains(&squeezed(self.section.columns.cell(Role::Iban, row)))
    }

    fn payer(&self, row: &[String]) -> Payer {
        let columns = &self.section.columns;
        // Without a column of payers, an IBAN is mostly the account's own.
        let is_payers = columns.has(Role::Payer) && !self.has_own_iban(row);
        let account = |role| if is_payers { columns.cell(role, row) } else { "" };
        Payer::new(columns.cell(Role::Payer, row), account(Role::Iban), account(Role::Bic))
    }

    fn reference(&self, row: &[String]) -> Personal {
        let mut references = self.section.columns.cells(Role::Reference, row);
        references.retain(|cell| *cell != "NOTPROVIDED");
        values::words(&references.join(" "))
    }
}

fn is_among(cell: &str, words: &[&str]) -> bool {
    words.contains(&cell.to_lowercase().as_str())
}

/// What all say, if there are any and they agree.
fn unanimous<T: PartialEq>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|first| all.all(|other| other == *first))
}
