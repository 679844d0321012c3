//! Which column a header names.

use std::collections::BTreeSet;

use super::{is_one_of, plain_words};
use crate::domain::{Problem, Result, excerpt};
use crate::tools::shared::records::DELIMITERS;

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

/// These count only where no header of [`HEADERS`] names the column.
const OTHER_HEADERS: [(Column, &str); 5] = [
    (
        Column::Name,
        "firstandlastname, firstlastname, vorundnachname, vornachname, vorundzuname, \
         namevorname, vornamename, vornamenachname, nachnamevorname, displayname, anzeigename, \
         participant, teilnehmerin, teilnehmername, gastname, wieheißtdu, wieheißensie",
    ),
    (Column::FirstName, "fname, firstnames, givennames, vornamen"),
    (Column::LastName, "lname, zuname"),
    (Column::Email, "emailid, email1value, primaryemail"),
    (
        Column::Quantity,
        "partysize, groupsize, headcount, pax, personenzahl, personenanzahl, anzahlpersonen, \
         anzahlderpersonen, numberofpeople, numberofpersons, ticketquantity, ticketanzahl",
    ),
];

/// "Ticket Email" and "What is your name?" are still about the guest. "Buyer Email" is not.
const FILLERS: &str = "ticket, attendee, attendees, guest, guests, participant, holder, your, what, \
    whats, is, teilnehmer, teilnehmers, gast, gastes, des, dein, deine, ihr, ihre";

/// In lower case, with all but letters and digits left out. "Price (EUR)" is a price.
pub fn key(header: &str) -> String {
    heading(header).replace(' ', "")
}

fn heading(header: &str) -> String {
    plain_words(header.split(['(', '[']).next().unwrap_or_default())
}

fn known_as(key: &str) -> Option<Column> {
    HEADERS.iter().find(|(_, names)| names.contains(&key)).map(|(column, _)| *column)
}

/// With whether the header is one of [`HEADERS`].
fn column(header: &str) -> Option<(Column, bool)> {
    if header.contains('@') {
        return None;
    }
    let key = key(header);
    if let Some(column) = known_as(&key) {
        return Some((column, true));
    }
    let heading = heading(header);
    // "Name;Guests" is two headers, split at the wrong delimiter.
    let is_one_header = !header.bytes().any(|byte| DELIMITERS.contains(&byte));
    let is_filler = |word: &&str| is_one_header && is_one_of(word, FILLERS);
    let core: String = heading.split(' ').filter(|word| !is_filler(word)).collect();
    // A ticket's name is its product.
    let personal = known_as(&core).filter(|it| *it <= Column::Email && key != "ticketname");
    let other =
        OTHER_HEADERS.iter().find(|(_, names)| is_one_of(&key, names) || is_one_of(&core, names));
    personal.or(other.map(|(column, _)| *column)).map(|column| (column, false))
}

/// How many columns a row would name as the header; none unless one tells who the guest is.
pub fn score(cells: &[String]) -> usize {
    let named = Vec::from_iter(cells.iter().filter_map(|cell| column(cell)));
    if named.iter().any(|(column, _)| *column <= Column::Email) { named.len() } else { 0 }
}

pub fn columns(header: &[String]) -> Result<Vec<Option<Column>>> {
    let named = Vec::from_iter(header.iter().map(|name| column(name)));
    let usual = BTreeSet::from_iter(named.iter().flatten().filter(|it| it.1).map(|it| it.0));
    let has_usual = |column: Column| usual.contains(&column);
    let is_outranked = |column| match column {
        Column::Name => {
            [Column::Name, Column::FirstName, Column::LastName].into_iter().any(has_usual)
        }
        // Beside "Name", "Guest first name" may be a companion's.
        Column::FirstName | Column::LastName => has_usual(column) || has_usual(Column::Name),
        _ => has_usual(column),
    };
    let mut columns = Vec::new();
    for (name, named) in header.iter().zip(&named) {
        let column = named.filter(|(it, is_usual)| *is_usual || !is_outranked(*it)).map(|it| it.0);
        if let Some(column) = column.filter(|_| columns.contains(&column)) {
            return Err(Problem::invalid(format!(
                "{} is a second column for the {column}.",
                excerpt(name)
            )));
        }
        columns.push(column);
    }
    // Beside "Vorname", "Name" is the last name.
    if columns.contains(&Some(Column::FirstName)) && !columns.contains(&Some(Column::LastName)) {
        for column in columns.iter_mut().filter(|column| **column == Some(Column::Name)) {
            *column = Some(Column::LastName);
        }
    }
    Ok(columns)
}
