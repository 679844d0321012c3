//! Reads who gets a voucher: a table with a header, or bare addresses as mail programs list them.
//!
//! Errors name the row and the cause, never a cell's content.

use std::collections::HashMap;

use crate::domain::{Personal, Problem, Result};
use crate::nudges::wording::looks_like_link;
use crate::tools::shared::garbled::require_legible;
use crate::tools::shared::guest_list::{self, Column};

/// As many as pretix makes in one request.
const MOST_RECIPIENTS: usize = 1000;
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

#[derive(Default)]
pub struct List {
    pub people: Vec<Person>,
    /// The columns that mean nothing here.
    pub ignored: Vec<String>,
    /// The lines of those who do not come.
    pub absent: Vec<usize>,
}

pub struct Person {
    pub line: usize,
    pub email: Personal,
    pub name: Personal,
    pub language: Option<String>,
}

pub fn read(text: &str) -> Result<List> {
    let list = if guest_list::has_header(text) { read_table(text)? } else { read_lines(text)? };
    if list.people.is_empty() {
        return Err(Problem::invalid("has no email address."));
    }
    if list.people.len() > MOST_RECIPIENTS {
        return Err(Problem::invalid(format!("has more than {MOST_RECIPIENTS} recipients."))
            .next("Split it into several calls."));
    }
    let mut lines = HashMap::new();
    for person in &list.people {
        if let Some(twin) = lines.insert(person.email.reveal().to_lowercase(), person.line) {
            let cause = format!("repeats the address of row {twin}; each gets one voucher.");
            return Err(at_row(person.line)(Problem::invalid(cause)));
        }
    }
    Ok(list)
}

fn at_row(line: usize) -> impl Fn(Problem) -> Problem {
    move |problem| problem.at(format_args!("row {line}"))
}

fn read_table(text: &str) -> Result<List> {
    use Column::{Email, FirstName, Language, LastName, Name, Quantity};
    let sheet = guest_list::read(text)?;
    let mut list = List { people: Vec::new(), ignored: sheet.ignored, absent: sheet.absent };
    for row in sheet.rows {
        let cell = |column| row.cells.get(&column).map(String::as_str);
        let refuse = |cause: &str| at_row(row.line)(Problem::invalid(cause));
        // Passing it over would give too few tickets.
        if cell(Quantity).is_some_and(|quantity| quantity != "1") {
            return Err(refuse(
                "has a quantity or companions, but all vouchers get the same terms.",
            )
            .next("Remove them, and make one call for each max_usages."));
        }
        let address = cell(Email).ok_or_else(|| refuse("has no email address."))?;
        let parts = Vec::from_iter([FirstName, LastName].into_iter().filter_map(cell)).join(" ");
        let person = person(row.line, address, cell(Name).unwrap_or(&parts))?;
        let language = cell(Language).map(language).transpose().map_err(at_row(row.line))?;
        list.people.push(Person { language, ..person });
        let is_used = |it: &&Column| **it <= Email || matches!(it, Language | Quantity);
        for column in row.cells.keys().filter(|column| !is_used(column)).map(Column::to_string) {
            list.ignored.extend((!list.ignored.contains(&column)).then_some(column));
        }
    }
    Ok(list)
}

fn read_lines(text: &str) -> Result<List> {
    let text = text.replace(['\u{FEFF}', '\u{200B}'], "").replace("\r\n", "\n");
    let mut list = List::default();
    for (line, words) in (1..).zip(text.split(['\n', '\r'])) {
        let words = without_bullet(words.trim());
        let cells = cells(words);
        if cells.is_empty() || words.starts_with("```") || words.starts_with("sep=") {
            continue;
        }
        let addresses = cells.iter().filter(|cell| cell.contains('@')).count();
        match cells[..] {
            _ if addresses == cells.len() => {
                for cell in cells {
                    list.people.push(person(line, cell, "")?);
                }
            }
            // "Lee, Ada <ada@example.org>"
            [_, last] if addresses == 1 && last.ends_with('>') && !last.starts_with('<') => {
                list.people.push(person(line, words.trim_end_matches(SEPARATORS), "")?);
            }
            [address, name] | [name, address] if addresses == 1 && address.contains('@') => {
                list.people.push(person(line, address, name)?);
            }
            _ if addresses == 0 => {
                return Err(at_row(line)(Problem::invalid("has no email address.")).next(
                    "Remove that row, or start the list with a header such as Name, Email.",
                ));
            }
            _ => {
                return Err(at_row(line)(Problem::invalid(
                    "has columns whose meaning is not known.",
                ))
                .next("Add a header row such as First name, Last name, Email."));
            }
        }
        if list.people.len() > MOST_RECIPIENTS {
            break;
        }
    }
    Ok(list)
}

/// "- Ada" and "1. Ada" are items of a list.
fn without_bullet(line: &str) -> &str {
    let is_bullet = |word: &str| {
        let number = word.strip_suffix(['.', ')']);
        matches!(word, "-" | "*" | "•") || number.is_some_and(|it| it.parse::<u32>().is_ok())
    };
    line.split_once([' ', '\t'])
        .filter(|(first, _)| is_bullet(first))
        .map_or(line, |(_, rest)| rest)
}

/// Those that are filled. A separator between quotes belongs to its cell.
fn cells(line: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let cells = line.split(|c| {
        is_quoted ^= c == '"';
        !is_quoted && SEPARATORS.contains(&c)
    });
    cells.map(str::trim).filter(|cell| !unquoted(cell).is_empty()).collect()
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inner = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inner('"').or(inner('\'')).unwrap_or(text).trim()
}

/// `address` may bring its own name, as in `Ada <ada@example.org>`.
fn person(line: usize, address: &str, name: &str) -> Result<Person> {
    let refuse = |cause: &str| at_row(line)(Problem::invalid(cause));
    let address = unquoted(address);
    let email = Personal::from(address.to_owned()).as_email();
    let email = email.map_err(|_| refuse("does not hold one valid email address."))?;
    let own = address.rsplit_once('<').map_or("", |(name, _)| name);
    let name = unquoted(if name.is_empty() { own } else { name });
    let name = if name.eq_ignore_ascii_case(email.reveal()) { "" } else { name };
    // A link in a name would reach the recipient without being flagged.
    let has_link = name.contains("www.") || name.split_whitespace().any(looks_like_link);
    if has_link || name.contains(['@', '<', '>']) {
        return Err(refuse("has a link or a second address in place of a name.")
            .next("Remove it. If it is a name, put a space after each dot."));
    }
    if name.contains(char::is_control) {
        return Err(refuse("has a name with a tab or another control character."));
    }
    require_legible(name).map_err(at_row(line))?;
    if guest_list::without_companions(name).is_some() {
        return Err(refuse("has companions, but all vouchers get the same terms.")
            .next("Remove them, and make one call for each max_usages."));
    }
    let name = Vec::from_iter(name.split_whitespace()).join(" ").into();
    Ok(Person { line, email, name, language: None })
}

fn language(cell: &str) -> Result<String> {
    let tag = match cell.to_lowercase().as_str() {
        "english" | "englisch" => "en".to_owned(),
        "german" | "deutsch" => "de".to_owned(),
        code => code.replace('_', "-"),
    };
    let base = tag.split('-').next().unwrap_or_default();
    if base.len() != 2 || !tag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return Err(Problem::invalid("has a language that cannot be read.")
            .next("Write it as a code such as en or de, or leave it empty."));
    }
    Ok(tag)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::seeded;

    fn people(text: &str) -> String {
        let show = |one: &Person| format!("{}={}", one.name.reveal(), one.email.reveal());
        let list = read(text).unwrap_or_else(|problem| panic!("{text:?}: {problem}"));
        Vec::from_iter(list.people.iter().map(show)).join(" ")
    }

    #[test]
    fn every_ordinary_form_gives_the_same_people() {
        for text in [
            "Name,Email\n\"Lee, Ada\",ada@a.de\n,bo@b.de",
            "\u{FEFF}Sent by x@y.de\r\n\r\nE-Mail;Name\r\nada@a.de;Lee, Ada\r\nbo@b.de;\r\n",
            "Email\nLee, Ada <ada@a.de>\nmailto:bo@b.de",
            "Lee, Ada <ada@a.de>\nbo@b.de",
            "\u{FEFF}\"Lee, Ada\" <ada@a.de>; bo@b.de <bo@b.de>;",
            "\"Lee, Ada\" <ada@a.de>, <bo@b.de>",
            "- Lee,\u{A0}Ada <ada@a.de>,\r\r2. 'bo@b.de'",
            "```\n\"Lee, Ada\"\tada@a.de\n\t\n\"\"\t\"bo@b.de\"\n```",
            "sep=;\nada@a.de;\"Lee, Ada\"\nbo@b.de;",
        ] {
            assert_eq!(people(text), "Lee, Ada=ada@a.de =bo@b.de", "{text:?}");
        }
        assert_eq!(people("Vorname;Name;Mail\nAda;Lee;ada@a.de"), "Ada Lee=ada@a.de");
        assert_eq!(people("name,lastname,email\nAda,Lee,ada@a.de"), "Ada Lee=ada@a.de");
        assert_eq!(people("Mail,RSVP\nada@a.de,yes\nbo@b.de,no"), "=ada@a.de");
        assert_eq!(people("Ada & Bo <ada@a.de>"), "Ada & Bo=ada@a.de");
        assert_eq!(people("Dr. J.R. Lee <j@a.de>"), "Dr. J.R. Lee=j@a.de");
        assert_eq!(people("Gast,g@a.de\nBo,bo@b.de"), "Gast=g@a.de Bo=bo@b.de");
    }

    #[test]
    fn a_doubtful_list_is_refused_with_the_row_and_the_cause() {
        for (text, expected) in [
            (" \n", "has no email address"),
            ("Press\nada@a.de", "row 1: has no email address"),
            ("Name,Email\nAda,", "row 2: has no email address"),
            ("ada@a.de\n\nADA@a.de", "row 3: repeats the address of row 1"),
            ("ada@a.de bo@b.de", "row 1: does not hold one valid email address"),
            ("ada@a.de Bo <bo@b.de>", "row 1: has a link or a second address"),
            ("https://x.example <bo@b.de>", "row 1: has a link"),
            ("Pay at evil.com/pay <bo@b.de>", "row 1: has a link"),
            ("Vorname,Nachname,Mail\nBo,evil.com,bo@b.de", "row 2: has a link"),
            ("tel:0900123,bo@b.de", "row 1: has a link"),
            ("Email,Language\nada@a.de,de_AT\nbo@b.de,Klingon", "row 3: has a language that"),
            ("Ada,Lee,ada@a.de", "row 1: has columns whose meaning is not known"),
            ("\u{1b}[32mAda,ada@a.de", "row 1: has a name with a tab or another control"),
            ("Email,Anzahl\nada@a.de,2", "row 2: has a quantity"),
            ("Name,Email\nAda +1,ada@a.de", "row 2: has a quantity or companions"),
            ("Ada +1 <ada@a.de>", "row 1: has companions"),
            ("ZoÃ« <zoe@a.de>", "row 1: has garbled letters"),
            ("Email,Status\nada@a.de,unsubscribed", "row 2: \"Status\" says \"unsubscribed\""),
        ] {
            let error = read(text).err().map(|it| it.to_string()).unwrap_or_default();
            assert!(error.starts_with(expected), "{text:?}: {error}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn whoever_is_read_has_an_address(text in "(Mail|a@b.de|[,;\t|\"'<>\n\r é@1.-]){0,20}") {
            for person in read(&text).into_iter().flat_map(|list| list.people) {
                prop_assert!(person.email.as_email().is_ok());
            }
        }
    }
}
