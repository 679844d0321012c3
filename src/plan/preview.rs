//! A plan as plain text, for agents and for the command line. Both read English.

use super::letter::Letter;
use super::{Part, Plan, Row, Table, Totals};
use crate::domain::{PiiMode, Text, visible};

/// Clients cut long results; the approval page always shows everything.
pub const PREVIEW_BYTES: usize = 20_000;

/// Some lines of a preview.
pub struct Excerpt {
    text: String,
    /// The number of the first line after it, from 1.
    pub next_line: usize,
    lines_to_come: usize,
}

impl Excerpt {
    /// `whereabouts` ends the sentence on the lines that follow, if any do.
    pub fn ending(self, whereabouts: &str) -> String {
        match self.lines_to_come {
            0 => self.text.trim_end().to_owned(),
            more => format!("{}… and {more} more lines{whereabouts}", self.text),
        }
    }
}

impl Plan {
    pub fn preview(&self, mode: PiiMode) -> String {
        self.excerpt(mode, 1, PREVIEW_BYTES).ending(" on the approval page.")
    }

    /// The lines from `first_line` on that fit into `room` bytes of JSON, and at least one.
    pub fn excerpt(&self, mode: PiiMode, first_line: usize, room: usize) -> Excerpt {
        let mut excerpt = Excerpt { text: String::new(), next_line: first_line, lines_to_come: 0 };
        let (mut lines, mut bytes) = (self.lines().skip(first_line.saturating_sub(1)), 0);
        while let Some(line) = lines.next() {
            // A line break in a value could pass for a line of ours.
            let line = visible(&line.for_agent(mode)).replace('\n', " ⏎ ");
            bytes += serde_json::Value::from(line.as_str()).to_string().len();
            if bytes > room && !excerpt.text.is_empty() {
                excerpt.lines_to_come = 1 + lines.count();
                break;
            }
            excerpt.text += &line;
            excerpt.text.push('\n');
            excerpt.next_line += 1;
        }
        excerpt
    }

    fn lines(&self) -> impl Iterator<Item = Text> {
        let totals = self.totals();
        let mut head = vec![self.summary.clone()];
        head.extend(self.title.iter().map(|title| format!("The agent's title: {title}").into()));
        head.extend(self.scopes().iter().map(|scope| match scope.slug() {
            Some(slug) => format!("Event: {} ({slug})", scope.name()).into(),
            None => format!("Organizer: {}", scope.name()).into(),
        }));
        head.extend(totals.effect_lines());
        head.extend(totals.irreversible.iter().map(|what| Text::from("Cannot be undone: ") + what));
        head.extend(totals.notes.iter().map(|note| Text::from("Note: ") + note));
        let is_one = self.parts.len() == 1;
        let parts = (1..).zip(&self.parts).flat_map(move |(number, part)| {
            // "Cancel 1 ticket in 1 order" does not say which.
            let says_more = !is_one || part.summary != self.summary;
            let heading =
                says_more.then(|| Text::from(format!("{number}. ")) + part.summary.clone());
            heading.into_iter().chain(part_lines(part))
        });
        let details = (1..).zip(&self.parts).flat_map(move |(number, part)| {
            let mut rows = part.rows().filter(|row| row.minor).map(row_line).peekable();
            let of = if is_one { String::new() } else { format!(" of {number}") };
            let heading = rows.peek().map(|_| Text::from(format!("Request details{of}:")));
            heading.into_iter().chain(rows)
        });
        let announcement = self.announcement.iter().flat_map(letter_lines);
        head.into_iter().chain(parts).chain(announcement).chain(details)
    }
}

impl Totals<'_> {
    /// Money, mail and results, as a preview words them.
    pub fn lines(&self, mode: PiiMode) -> Vec<String> {
        self.effect_lines().iter().map(|line| line.for_agent(mode)).collect()
    }

    fn effect_lines(&self) -> Vec<Text> {
        let mut lines: Vec<Text> =
            self.money_lines().iter().map(|sum| format!("Money: {sum}").into()).collect();
        lines.push(Text::from("Mail: ") + self.mail());
        lines.extend(self.results.iter().map(|result| format!("Result: {result}").into()));
        lines.extend(self.possible.iter().map(|result| format!("Possibly: {result}").into()));
        lines
    }
}

fn part_lines(part: &Part) -> impl Iterator<Item = Text> {
    let rows = part.main_rows().into_iter().map(|row| row_line(&row));
    let letters = part.letters().flat_map(letter_lines);
    rows.chain(letters).chain(part.tables.iter().flat_map(table_lines))
}

fn letter_lines(letter: &Letter) -> impl Iterator<Item = Text> {
    letter.wordings.iter().flat_map(|words| {
        [("Subject", &words.subject), ("Message", &words.message)]
            .map(|(label, text)| format!("  {label} ({}): {text}", words.language).into())
    })
}

fn row_line(row: &Row) -> Text {
    let name = match &row.field {
        Some(field) if *field != row.label.to_string() => format!("  {} [{field}]: ", row.label),
        _ => format!("  {}: ", row.label),
    };
    let before = row.before.clone().map(|before| before + " → ").unwrap_or_default();
    Text::from(name) + before + row.after.clone()
}

fn table_lines(table: &Table) -> impl Iterator<Item = Text> {
    let heading = if table.rows.is_empty() {
        format!("  {}: none", table.title)
    } else {
        format!("  {} ({}):", table.title, Text::join(&table.columns, " | "))
    };
    let rows = table.rows.iter().map(|row| Text::from("    ") + Text::join(row.clone(), " | "));
    std::iter::once(heading.into()).chain(rows)
}
