//! Reads a guest list as people keep it: pasted from a spreadsheet, a CSV file or a Markdown table.
//!
//! Errors name the row and the cause, never a cell's content.

mod columns;
mod companions;
mod names;
mod status;

use std::collections::BTreeMap;

pub use self::columns::Column;
use self::columns::{columns, score};
pub use self::companions::{require_counted, without_companions};
use self::status::Statuses;
use super::garbled::require_legible;
use super::records::{DELIMITERS, records};
use crate::domain::{Problem, Result, Text, say};
use crate::plan::{MOST_PARTS, first_few};

/// How far down the header may stand, below titles and notes.
const HEADER_WITHIN: usize = 20;
/// With those who do not come. These bound the work of looking through whole columns.
const MOST_ROWS: usize = 4 * MOST_PARTS;
const MOST_CELLS: usize = 1_000_000;

#[derive(Debug, PartialEq)]
pub struct Sheet {
    pub rows: Vec<Row>,
    /// The headers of the columns that mean nothing to us.
    pub ignored: Vec<String>,
    /// The lines of those who do not come.
    pub absent: Vec<usize>,
}

#[derive(Debug, PartialEq)]
pub struct Row {
    /// Its line in the pasted text, from 1.
    pub line: usize,
    /// Only those that are filled.
    pub cells: BTreeMap<Column, String>,
}

pub fn read(text: &str) -> Result<Sheet> {
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let candidates = DELIMITERS.into_iter().filter_map(|delimiter| {
        let scores: Vec<usize> =
            records(&text, delimiter).take(HEADER_WITHIN).map(|(_, cells)| score(&cells)).collect();
        let (start, best) = scores.into_iter().enumerate().rev().max_by_key(|(_, score)| *score)?;
        Some((best, delimiter, start))
    });
    // A list of one column fits every delimiter; the first, the tab, leaves its commas alone.
    let best = candidates.rev().max_by_key(|(score, ..)| *score).filter(|(score, ..)| *score > 0);
    let mut body =
        best.into_iter().flat_map(|(_, delimiter, start)| records(&text, delimiter).skip(start));
    let Some((header_line, header)) = &body.next() else {
        return Err(Problem::invalid("has no header row with a column such as Name or Email.")
            .next("Add a header row, then call again."));
    };
    let at_header = |problem: Problem| problem.at(format_args!("row {header_line}"));
    header.iter().try_for_each(|name| require_legible(name)).map_err(at_header)?;
    let columns = columns(header).map_err(at_header)?;
    let body = body.filter(|(_, cells)| cells != header && !is_rule(cells));
    let body = Vec::from_iter(body.take(MOST_ROWS + 1));
    if body.len() > MOST_ROWS {
        return Err(too_many_guests());
    }
    if body.len() * header.len() > MOST_CELLS {
        return Err(Problem::invalid(format!("has more than {MOST_CELLS} cells."))
            .next("Remove the columns that are not needed."));
    }
    let cells_of = |index: usize| body.iter().map(move |(_, cells)| cell(cells, index));
    let mut unknown: Vec<Unknown> = (header.iter().zip(&columns).enumerate())
        .filter(|(_, (name, column))| column.is_none() && !name.is_empty())
        .map(|(index, (name, _))| Unknown { index, name })
        .collect();
    let statuses = Statuses::take_from(&mut unknown, cells_of).map_err(at_header)?;
    let has_quantity = columns.contains(&Some(Column::Quantity));
    for column in &unknown {
        companions::require_no_count(column.name, cells_of(column.index), has_quantity)
            .map_err(at_header)?;
    }
    let (mut rows, mut absent, mut lines) = (Vec::<Row>::new(), Vec::new(), BTreeMap::new());
    for (line, cells) in &body {
        let (line, comes) = (*line, statuses.comes(cells));
        // In a row with too many cells, the status may stand in another place.
        if matches!(comes, Ok(false)) && !is_too_wide(cells, &columns) {
            absent.push(line);
            continue;
        }
        if rows.len() == MOST_PARTS {
            return Err(too_many_guests());
        }
        let at_row = |problem: Problem| problem.at(format_args!("row {line}"));
        let row = row(line, cells, &columns).map_err(at_row)?;
        comes.map_err(at_row)?;
        if let Some(twin) = lines.insert(row.cells.clone(), line) {
            return Err(at_row(Problem::invalid(format!(
                "repeats row {twin}; remove it, or give a quantity."
            ))));
        }
        rows.push(row);
    }
    if rows.is_empty() && !absent.is_empty() {
        return Err(Problem::invalid("has nobody who comes, going by each row's status.")
            .next("If they are meant all the same, remove the status column."));
    }
    if rows.is_empty() {
        return Err(Problem::invalid("has a header, but no guests."));
    }
    let ignored = unknown.iter().map(|column| column.name.to_owned()).collect();
    Ok(Sheet { rows, ignored, absent })
}

fn too_many_guests() -> Problem {
    Problem::invalid(format!("has more than {MOST_PARTS} guests."))
        .next("Split it into several calls.")
}

/// What a preview says of the rows and columns that are passed over.
pub fn notes(absent: &[usize], ignored: &[String]) -> Vec<Text> {
    let (count, rows) = (absent.len(), first_few(absent.iter().map(usize::to_string), 20));
    let absent = (count > 0).then(|| say!(rows_not_coming, count, rows));
    let ignored =
        (!ignored.is_empty()).then(|| say!(columns_not_used, columns = ignored.join(", ")));
    absent.into_iter().chain(ignored).collect()
}

/// A column that is none of [`Column`].
struct Unknown<'a> {
    index: usize,
    name: &'a str,
}

fn cell(cells: &[String], index: usize) -> &str {
    cells.get(index).map_or("", String::as_str)
}

/// In lower case, with single spaces for all but letters and digits.
fn plain_words(text: &str) -> String {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ")
}

/// Whether `words` holds one of the `phrases`, which commas separate.
fn mentions(words: &str, phrases: &str) -> bool {
    let words = format!(" {words} ");
    phrases.split(", ").any(|phrase| words.contains(&format!(" {phrase} ")))
}

fn is_one_of(words: &str, phrases: &str) -> bool {
    phrases.split(", ").any(|phrase| phrase == words)
}

fn is_too_wide(cells: &[String], columns: &[Option<Column>]) -> bool {
    cells.iter().skip(columns.len()).any(|cell| !cell.is_empty())
}

/// Whether one of its first lines names the columns. No header holds an address.
pub fn has_header(text: &str) -> bool {
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    lines.take(HEADER_WITHIN).filter(|line| !line.contains('@')).any(|line| {
        DELIMITERS.iter().any(|by| records(line, *by).any(|(_, cells)| score(&cells) > 0))
    })
}

/// The line below a Markdown table's header, or the end of a code fence.
fn is_rule(cells: &[String]) -> bool {
    cells.iter().all(|cell| cell.chars().all(|c| matches!(c, '-' | ':' | '`')))
}

fn row(line: usize, cells: &[String], columns: &[Option<Column>]) -> Result<Row> {
    if is_too_wide(cells, columns) {
        return Err(Problem::invalid(
            "has more cells than the header; put quotes around a value that holds the separator.",
        ));
    }
    // Where a number is missing, the default would be a guess.
    let is_blank = |column: Option<Column>, cell: &str| match column {
        Some(Column::Quantity | Column::Price) => cell.is_empty(),
        _ => matches!(cell.to_lowercase().as_str(), "" | "-" | "–" | "n/a" | "#n/a" | "null"),
    };
    let filled = columns.iter().zip(cells).filter(|(column, cell)| !is_blank(**column, cell));
    let mut named: BTreeMap<Column, String> =
        filled.filter_map(|(column, cell)| Some(((*column)?, cell.clone()))).collect();
    if named.iter().any(|(column, cell)| *column != Column::Comment && cell.contains('\n')) {
        return Err(Problem::invalid(
            "has a cell that runs over several lines; a quote may be left open.",
        ));
    }
    if named
        .iter()
        .any(|(column, cell)| *column != Column::Comment && cell.contains(char::is_control))
    {
        return Err(Problem::invalid("has a cell with a tab or another control character."));
    }
    let is_sum = |cell: &String| {
        matches!(
            cell.trim_end_matches(':').to_lowercase().as_str(),
            "total" | "sum" | "summe" | "gesamt"
        )
    };
    let is_lone_cell = cells.len() == 1 && columns.len() > 1 && !named.contains_key(&Column::Email);
    if cells.iter().any(is_sum) || is_lone_cell {
        return Err(Problem::invalid(
            "looks like a total or a note rather than a guest; remove it, or fill in its columns.",
        ));
    }
    for (column, cell) in &named {
        if *column < Column::Email || *column == Column::Company {
            require_legible(cell).map_err(|problem| problem.at(column))?;
        }
    }
    companions::count_in(&mut named)?;
    names::sort_out(&mut named, !columns.contains(&Some(Column::FirstName)));
    if named.keys().all(|column| *column > Column::Email) {
        return Err(Problem::invalid("has neither a name nor an email address."));
    }
    Ok(Row { line, cells: named })
}

#[cfg(test)]
mod tests;
