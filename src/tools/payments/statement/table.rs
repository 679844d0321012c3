//! A statement as CSV, or as it is copied from a spreadsheet.

use super::columns::{Columns, Role};
use super::values::{self, DateOrder};
use super::{Line, Payer, Place, Transfer};
use crate::domain::{Currency, Problem, Result, Text, say};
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
    rows: Vec<Record>,
    /// The one that its title rows name.
    currency: Option<Currency>,
}

pub fn read(text: &str, date_order: Option<DateOrder>) -> Result<Vec<Line>> {
    let delimiter = find_delimiter(text)?;
    let (mut sections, mut currency) = (Vec::<Section>::new(), None);
    for (number, cells) in records(text, delimiter) {
        let is_runaway = |cell: &String| {
            let width = sections.last().map_or(usize::MAX, |section| section.columns.width);
            let is_row = |line: &str| {
                let mut cells = line.split(char::from(delimiter));
                cells.clone().count() >= width
                    && cells.any(|cell| {
                        values::day(cell, Some(DateOrder::DayFirst)).is_ok()
                            || values::date_order(cell).is_some()
                    })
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
            sections.push(Section { columns, rows: Vec::new(), currency: currency.take() });
        } else if let [_label, value, rest @ ..] = &cells[..]
            && rest.iter().all(String::is_empty)
            && columns.has(Role::Currency)
        {
            currency = values::currency(value);
        } else if let Some(section) = sections.last_mut() {
            section.add((number, cells));
        }
    }
    let each = sections.iter().enumerate();
    Ok(each.flat_map(|(number, section)| section.lines(number, date_order)).collect())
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

impl Section {
    /// A row without a date and an amount continues the reference above it, or is a title or a rule.
    fn add(&mut self, (number, cells): Record) {
        let has_digits = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
        let (day, (amount, _)) = (self.columns.day(&cells), self.columns.amount(&cells));
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        if has_digits(amount) || has_digits(day) && filled > 1 {
            self.rows.push((number, cells));
        } else if let Some((_, above)) = self.rows.last_mut().filter(|_| day.is_empty()) {
            for index in self.columns.indexes(Role::Reference) {
                if let Some((above, more)) = above.get_mut(index).zip(cells.get(index)) {
                    above.extend([" ", more]);
                }
            }
        }
    }

    fn lines(&self, section: usize, date_order: Option<DateOrder>) -> Vec<Line> {
        let rows = || self.rows.iter().map(|(_, row)| row);
        let orders = rows().filter_map(|row| values::date_order(self.columns.day(row)));
        let date_order = date_order.or(unanimous(orders)).or(self.columns.date_order());
        let mark =
            unanimous(rows().filter_map(|row| values::decimal_mark(self.columns.amount(row).0)));
        let line = |(number, row): &Record| Line {
            place: Place::Line(*number),
            section,
            transfer: self.transfer(row, date_order, mark),
        };
        self.rows.iter().map(line).collect()
    }

    fn transfer(
        &self,
        row: &[String],
        date_order: Option<DateOrder>,
        mark: Option<char>,
    ) -> Result<Transfer, Text> {
        let columns = &self.columns;
        if row.iter().skip(columns.width).any(|cell| !cell.is_empty()) {
            return Err(say!(bank_too_many_cells));
        }
        let mut remarks = columns.cells(Role::Remark, row);
        remarks.push(columns.day(row));
        let is_among = |cell: &str, words: &[&str]| words.contains(&cell.to_lowercase().as_str());
        if !is_among(columns.cell(Role::Status, row), &FINAL)
            || remarks.iter().any(|cell| is_among(cell, &NOT_FINAL))
        {
            return Err(say!(bank_not_final));
        }
        if columns.day(row).is_empty() {
            return Err(say!(bank_has_no_date));
        }
        let day = values::day(columns.day(row), date_order)?;
        let (cell, is_debit) = columns.amount(row);
        let (amount, currency) = values::amount(cell, mark)?;
        let of_column = columns.currency(row)?;
        // Many currencies are written with a dollar sign.
        let currency = currency.filter(|_| !cell.contains('$') || of_column.is_none());
        let mut references = columns.cells(Role::Reference, row);
        references.retain(|cell| *cell != "NOTPROVIDED");
        // Without a column of payers, an IBAN is mostly the account's own.
        let of_payer = |role| if columns.has(Role::Payer) { columns.cell(role, row) } else { "" };
        Ok(Transfer {
            day,
            is_booking_day: columns.has(Role::BookingDay),
            amount: if is_debit || columns.is_marked_as_debit(row) {
                -amount.abs()
            } else {
                amount
            },
            currency: currency.or(of_column).or(self.currency.clone()),
            is_reversal: remarks.iter().chain(&references).any(|cell| is_among(cell, &REVERSALS)),
            payer: Payer::new(of_payer(Role::Payer), of_payer(Role::Iban), of_payer(Role::Bic)),
            reference: values::words(&references.join(" ")),
        })
    }
}

/// What all say, if there are any and they agree.
fn unanimous<T: PartialEq>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|first| all.all(|other| other == *first))
}
