//! The rows of a pasted table, cell by cell.

pub const DELIMITERS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// Its line in the text, from 1, and its cells.
pub type Record = (usize, Vec<String>);

/// Those that are not empty.
pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut counted, mut line) = (0, 1);
    reader.into_records().flatten().filter_map(move |record| {
        // A record's position is where the one before ended, which may be before blank lines.
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = from + text.bytes().skip(from).take_while(|byte| *byte == b'\n').count();
        line += text
            .as_bytes()
            .get(counted..start)
            .unwrap_or_default()
            .iter()
            .filter(|byte| **byte == b'\n')
            .count();
        counted = start;
        let cells: Vec<String> = record.iter().map(clean).collect();
        cells.iter().any(|cell| !cell.is_empty()).then_some((line, cells))
    })
}

/// Without the padding, stray quotes and text markers that spreadsheets add.
fn clean(cell: &str) -> String {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'));
    let quoted =
        cell.strip_prefix("=\"").or(cell.strip_prefix('"')).and_then(|rest| rest.strip_suffix('"'));
    quoted.unwrap_or(cell).trim().replace('\u{A0}', " ")
}
