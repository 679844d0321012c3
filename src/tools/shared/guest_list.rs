//! Reads a guest list as people keep it: pasted from a spreadsheet, a CSV file or a Markdown table.
//!
//! Errors name the row and the cause, never a cell's content.

use std::collections::BTreeMap;

use super::records::{DELIMITERS, records};
use crate::domain::{Problem, Result, excerpt};
use crate::plan::MOST_PARTS;

/// How far down the header may stand, below titles and notes.
const HEADER_WITHIN: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Column {
    Name,
    FirstName,
    LastName,
    Email,
    Phone,
    Company,
    Quantity,
    Product,
    Variation,
    Date,
    Price,
    Language,
    Comment,
}

/// Headers in lower case, with all but letters and digits left out.
const HEADERS: [(Column, &[&str]); 13] = [
    (
        Column::Name,
        &[
            "name",
            "fullname",
            "guest",
            "guestname",
            "attendee",
            "attendeename",
            "gast",
            "teilnehmer",
            "vollständigername",
        ],
    ),
    (Column::FirstName, &["firstname", "givenname", "forename", "vorname"]),
    (Column::LastName, &["lastname", "surname", "familyname", "nachname", "familienname"]),
    (Column::Email, &["email", "mail", "emailaddress", "emailadresse", "mailadresse"]),
    (
        Column::Phone,
        &["phone", "phonenumber", "mobile", "tel", "telefon", "telefonnummer", "handy"],
    ),
    (Column::Company, &["company", "organisation", "organization", "firma", "unternehmen"]),
    (
        Column::Quantity,
        &[
            "quantity",
            "qty",
            "count",
            "tickets",
            "seats",
            "anzahl",
            "anzahltickets",
            "anzahlkarten",
            "numberoftickets",
            "menge",
            "karten",
            "plätze",
            "personen",
        ],
    ),
    (
        Column::Product,
        &["product", "item", "ticket", "tickettype", "produkt", "ticketart", "tickettyp"],
    ),
    (Column::Variation, &["variation", "variant", "variante"]),
    (Column::Date, &["date", "subevent", "datum", "termin"]),
    (Column::Price, &["price", "preis"]),
    (Column::Language, &["language", "locale", "sprache"]),
    (
        Column::Comment,
        &["comment", "note", "notes", "kommentar", "bemerkung", "notiz", "anmerkung"],
    ),
];

#[derive(Debug, PartialEq)]
pub struct Sheet {
    pub rows: Vec<Row>,
    /// The headers of the columns that mean nothing to us.
    pub ignored: Vec<String>,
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
    let columns =
        columns(header).map_err(|problem| problem.at(format_args!("row {header_line}")))?;
    let (mut rows, mut lines) = (Vec::<Row>::new(), BTreeMap::new());
    for (line, cells) in body.filter(|(_, cells)| cells != header && !is_rule(cells)) {
        if rows.len() == MOST_PARTS {
            return Err(Problem::invalid(format!("has more than {MOST_PARTS} guests."))
                .next("Split it into several calls."));
        }
        let at_row = |problem: Problem| problem.at(format_args!("row {line}"));
        let row = row(line, &cells, &columns).map_err(at_row)?;
        if let Some(twin) = lines.insert(row.cells.clone(), line) {
            return Err(at_row(Problem::invalid(format!(
                "repeats row {twin}; remove it, or give a quantity."
            ))));
        }
        rows.push(row);
    }
    if rows.is_empty() {
        return Err(Problem::invalid("has a header, but no guests."));
    }
    let unknown =
        header.iter().zip(&columns).filter(|(name, column)| column.is_none() && !name.is_empty());
    Ok(Sheet { rows, ignored: unknown.map(|(name, _)| name.clone()).collect() })
}

/// Whether one of its first lines names the columns. No header holds an address.
pub fn has_header(text: &str) -> bool {
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    lines.take(HEADER_WITHIN).filter(|line| !line.contains('@')).any(|line| {
        DELIMITERS.iter().any(|by| records(line, *by).any(|(_, cells)| score(&cells) > 0))
    })
}

fn column(header: &str) -> Option<Column> {
    // "Price (EUR)" is a price.
    let words = header.split(['(', '[']).next().unwrap_or_default().to_lowercase();
    let key: String = words.chars().filter(|c| c.is_alphanumeric()).collect();
    HEADERS
        .iter()
        .find(|(_, names)| !header.contains('@') && names.contains(&key.as_str()))
        .map(|(column, _)| *column)
}

/// How many columns a row would name as the header; none unless one tells who the guest is.
fn score(cells: &[String]) -> usize {
    let named: Vec<Column> = cells.iter().filter_map(|cell| column(cell)).collect();
    if named.iter().any(|column| *column <= Column::Email) { named.len() } else { 0 }
}

fn columns(header: &[String]) -> Result<Vec<Option<Column>>> {
    let columns: Vec<Option<Column>> = header.iter().map(|name| column(name)).collect();
    for (index, (name, column)) in header.iter().zip(&columns).enumerate() {
        if let Some(column) =
            column.filter(|_| columns.iter().take(index).any(|earlier| earlier == column))
        {
            return Err(Problem::invalid(format!(
                "{} is a second column for the {column}.",
                excerpt(name)
            )));
        }
    }
    // Passing such a column over would issue too few tickets.
    let may_count = |name: &&String| {
        ["anzahl", "quantity", "qty", "number of", "no. of", "plus", "+1", "begleit"]
            .iter()
            .any(|word| name.to_lowercase().contains(word))
    };
    if let Some(name) = header.iter().filter(|name| column(name).is_none()).find(may_count) {
        return Err(Problem::invalid(format!(
            "{} may count tickets; name it Quantity if it does, or remove it.",
            excerpt(name)
        )));
    }
    // Beside "Vorname", "Name" is the last name.
    let has = |wanted| columns.contains(&Some(wanted));
    let is_last_name = has(Column::FirstName) && !has(Column::LastName);
    let rename = |column: &Option<Column>| {
        if is_last_name && *column == Some(Column::Name) { Some(Column::LastName) } else { *column }
    };
    Ok(columns.iter().map(rename).collect())
}

/// The line below a Markdown table's header, or the end of a code fence.
fn is_rule(cells: &[String]) -> bool {
    cells.iter().all(|cell| cell.chars().all(|c| matches!(c, '-' | ':' | '`')))
}

fn row(line: usize, cells: &[String], columns: &[Option<Column>]) -> Result<Row> {
    if cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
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
    let named: BTreeMap<Column, String> =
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
    if named.keys().all(|column| *column > Column::Email) {
        return Err(Problem::invalid("has neither a name nor an email address."));
    }
    Ok(Row { line, cells: named })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::seeded;

    fn cells(text: &str) -> Vec<BTreeMap<Column, String>> {
        read(text).unwrap().rows.into_iter().map(|row| row.cells).collect()
    }

    #[test]
    fn a_doubtful_list_is_refused_with_the_row_and_the_cause() {
        for (text, expected) in [
            ("Ada,ada@example.org", "has no header row"),
            ("Name,Email", "has a header, but no guests"),
            ("Name,Plus one\nAda,1", "row 1: \"Plus one\" may count tickets"),
            ("Name,Email\n\u{1b}[32mAda,a@b.c", "row 2: has a cell with a tab or another control"),
            ("Name,Email,E-Mail\nAda,a@b.c,", "row 1: \"E-Mail\" is a second column"),
            ("Guests\n\nName,Email\n\n\nLee, Ada,a@b.c", "row 6: has more cells"),
            ("Name;Anzahl\nAda;1\n;2", "row 3: has neither"),
            ("Name;Anzahl\nAda;1\nSumme;1", "row 3: looks like a total"),
            ("Name;Anzahl\nAda;1\nExported yesterday", "row 3: looks like a total or a note"),
            ("Name,Email\nAda,a@b.c\nAda,a@b.c", "row 3: repeats row 2"),
            ("Name,Email\n\"Ada,a@b.c\nBo,b@b.c\n", "row 2: has a cell that runs over"),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{text:?}: {error}");
        }
    }

    #[test]
    fn a_single_column_keeps_its_commas_and_markdown_is_a_table() {
        let expected = [BTreeMap::from([(Column::Name, "Lee, Ada".to_owned())])];
        assert_eq!(cells("Name\nLee, Ada"), expected);
        assert_eq!(cells("| Name | Table |\n|:--|---|\n| Lee, Ada | 4 |"), expected);
        assert_eq!(cells("```csv\nName\nLee, Ada\n```"), expected);
        assert_eq!(read("Name,Table\nAda,4").unwrap().ignored, ["Table"]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_ordinary_way_of_saving_gives_the_same_rows(
            names in prop::collection::btree_set("[A-Zäö][a-zß]{3,6}[ ,;\"'-]{1,2}[A-Z][a-z]{3,6}", 1..6),
            delimiter in prop::sample::select(vec![b',', b';', b'\t']),
            header in prop::sample::select(vec![["Name", "Email", "Quantity"], ["NAME", " e-mail ", "qty"], ["Gast", "E-Mail-Adresse", "Anzahl"]]),
            before in prop::sample::select(vec!["", "\u{FEFF}", "Guests, 2027\n\n", "sep=;\n"]),
            line_end in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
            quotes_all in any::<bool>(),
        ) {
            let style = if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).quote_style(style).from_writer(Vec::new());
            writer.write_record(header).unwrap();
            let mut expected = Vec::new();
            for (number, name) in names.into_iter().enumerate() {
                let row = [name, format!("guest{number}@example.org"), number.to_string()];
                writer.write_record(&row).unwrap();
                writer.write_record(["", "", ""]).unwrap();
                expected.push(BTreeMap::from_iter([Column::Name, Column::Email, Column::Quantity].into_iter().zip(row)));
            }
            let text = before.to_owned() + &String::from_utf8(writer.into_inner().unwrap()).unwrap().replace('\n', line_end);
            prop_assert_eq!(cells(&text), expected);
        }

        #[test]
        fn every_row_that_is_read_has_a_guest(text in "(Name|Mail|Qty|[,;\t|\"\n\r é@a-]){0,30}") {
            for row in read(&text).into_iter().flat_map(|sheet| sheet.rows) {
                prop_assert!(row.cells.keys().any(|column| *column <= Column::Email));
            }
        }
    }
}
