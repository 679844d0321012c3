//! The rows of a table that belong to one entry of the account.

use super::columns::{Columns, Role};
use super::values;
use crate::domain::Money;
use crate::tools::shared::records::Record;

const BATCH_WORDS: [&str; 6] = [
    "sammelgutschrift",
    "sammelbuchung",
    "sammelüberweisung",
    "sammelueberweisung",
    "collective credit",
    "batch credit",
];

pub struct Entry {
    pub row: Record,
    /// The single transfers, if it is a batch that lists them.
    pub parts: Vec<Record>,
    /// Those that stand in the rows which continue it.
    other_amounts: Vec<Money>,
}

/// A row without a date and an amount continues the reference above it, or is a title or a rule.
pub fn add(entries: &mut Vec<Entry>, columns: &Columns, (number, cells): Record) {
    let has_digits = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let (day, (amount, _)) = (columns.day(&cells), columns.amount(&cells));
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    let is_part = !has_digits(amount) && has_digits(columns.cell(Role::PartAmount, &cells));
    match entries.last_mut() {
        Some(entry) if is_part => entry.parts.push((number, cells)),
        _ if is_part || has_digits(amount) || has_digits(day) && filled > 1 => {
            let (parts, other_amounts) = Default::default();
            entries.push(Entry { row: (number, cells), parts, other_amounts });
        }
        Some(entry) if day.is_empty() => entry.continue_with(columns, &cells),
        _ => {}
    }
}

impl Entry {
    fn continue_with(&mut self, columns: &Columns, cells: &[String]) {
        let words = cells.iter().flat_map(|cell| cell.split_whitespace());
        let amounts = words.filter(|word| values::decimal_mark(word).is_some());
        let amounts = amounts.filter_map(|word| values::amount(word, None).ok());
        self.other_amounts.extend(amounts.map(|(amount, _)| amount.abs()));
        let (_, above) = self.parts.last_mut().unwrap_or(&mut self.row);
        for index in columns.indexes(Role::Reference) {
            if let Some((above, more)) = above.get_mut(index).zip(cells.get(index)) {
                above.extend([" ", more]);
            }
        }
    }

    /// Whether its `total` may be that of several transfers, although it lists no parts.
    pub fn may_be_batch(&self, columns: &Columns, total: Money) -> bool {
        let (_, row) = &self.row;
        let own = values::amount(columns.cell(Role::PartAmount, row), None);
        let words = [Role::Kind, Role::Reference].map(|role| columns.cells(role, row));
        let words = words.concat().join(" ").to_lowercase();
        own.is_ok_and(|(own, _)| own != total)
            || self.other_amounts.iter().any(|other| other.is_positive() && *other < total)
            || BATCH_WORDS.iter().any(|word| words.contains(word))
    }
}
