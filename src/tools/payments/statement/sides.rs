//! Whether a row of a table is money in or money out, where its amount has no minus to say so.

use super::columns::{Columns, Role};
use super::values;
use crate::domain::{Text, say};

/// What the rows of one table show of how it marks its debits.
pub struct Sides<'a> {
    columns: &'a Columns,
    /// Its amounts tell debits from credits by themselves.
    is_signed: bool,
    markers: Vec<Marker>,
}

/// A column that says which side a row is on.
struct Marker {
    index: usize,
    /// If it marks only debits, an empty cell is a credit.
    marks_credits: bool,
}

/// A dash also stands for an empty cell, so it is read only in a column of markers.
fn is_debit(cell: &str) -> Option<bool> {
    let word = cell.to_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| word.contains(part));
    match word.as_str() {
        "-" | "−" | "–" => Some(true),
        "+" => Some(false),
        _ if has(&["lastschrift", "belastung", "ausgang"]) => Some(true),
        _ if has(&["gutschr", "eingang"]) => Some(false),
        _ => values::marks_debit(cell),
    }
}

impl<'a> Sides<'a> {
    pub fn of(columns: &'a Columns, rows: &[&[String]]) -> Self {
        let is_negative = |row: &&[String]| {
            let amount = values::amount(columns.amount(row).0, None);
            amount.is_ok_and(|(amount, _)| (-amount).is_positive())
        };
        let is_signed =
            columns.has(Role::Debit) || !columns.has(Role::Amount) || rows.iter().any(is_negative);
        let marker = |index: usize| {
            let cells = || rows.iter().filter_map(|row| row.get(index));
            let is_marker = match columns.role_at(index) {
                Some(Role::Side) => true,
                Some(Role::Kind) => !is_signed,
                // The column of S and H often has no heading.
                None => {
                    let marks = |cell: &String| cell == "+" || values::marks_debit(cell).is_some();
                    !is_signed && (columns.is_unnamed(index) || cells().any(marks))
                }
                Some(_) => false,
            };
            let marks_credits = cells().any(|cell| is_debit(cell) == Some(false));
            is_marker.then_some(Marker { index, marks_credits })
        };
        Self { columns, is_signed, markers: (0..columns.width).filter_map(marker).collect() }
    }

    /// For a row whose amount is not negative.
    pub fn is_debit(&self, row: &[String]) -> Result<bool, Text> {
        let (amount, is_in_debit_column) = self.columns.amount(row);
        let says_debit = |(index, cell): (usize, &String)| {
            values::marks_debit(cell) == Some(true)
                && match self.columns.role_at(index) {
                    Some(Role::Payer) => false,
                    // A booking text such as "Lastschrift" counts, but not a buyer's initial.
                    Some(Role::Reference) => !self.is_signed && cell.len() > 4,
                    _ => true,
                }
        };
        let side = |marker: &Marker| match row.get(marker.index).map_or("", String::as_str) {
            "" => (!marker.marks_credits).then_some(false),
            cell => is_debit(cell),
        };
        let sides = || self.markers.iter().map(side);
        if is_in_debit_column
            || row.iter().enumerate().any(says_debit)
            || sides().any(|side| side == Some(true))
        {
            return Ok(true);
        }
        // Beside a clear H, the kind of entry need not be known.
        let is_clear = |marker: &&Marker| self.columns.role_at(marker.index) != Some(Role::Kind);
        let clear = || self.markers.iter().filter(is_clear);
        let is_credit = amount.contains('+')
            || sides().all(|side| side.is_some())
            || clear().any(|marker| marker.marks_credits) && clear().all(|it| side(it).is_some());
        if is_credit { Ok(false) } else { Err(say!(bank_side_unknown)) }
    }
}
