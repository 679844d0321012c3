//! CSV downloads that a spreadsheet cannot mistake for anything but their values.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;

use super::page::Page;
use crate::domain::Problem;

/// A cell that must not run as a formula, or lose its spelling as a number (`3E789`, `007`).
pub fn text(value: &str) -> String {
    let start = value.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = start.parse::<f64>().is_ok() && start.contains(|c: char| c.is_ascii_digit());
    // Where the list separator is a semicolon or a tab, one would start a cell of its own.
    let value = value.replace(['\t', '\r', '\n'], " ").replace(';', ",");
    if is_formula || is_number { format!("'{value}") } else { value }
}

/// `name` must be plain ASCII.
pub fn download(name: &str, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Page {
    // Without the mark, Excel reads UTF-8 as a legacy encoding.
    let mut file = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
    file.write_record(header).map_err(Problem::internal)?;
    for row in rows {
        file.write_record(row).map_err(Problem::internal)?;
    }
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}.csv\"")),
    ];
    Ok((headers, file.into_inner().map_err(Problem::internal)?).into_response())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        for (value, cell) in [
            ("=1+1", "'=1+1"),
            ("\t@SUM(A1)", "' @SUM(A1)"),
            ("a;=1", "a,=1"),
            ("3E789", "'3E789"),
            ("007", "'007"),
            ("Infinity", "Infinity"),
            ("Zoë's 2-day pass", "Zoë's 2-day pass"),
        ] {
            assert_eq!(text(value), cell);
        }
    }
}
