//! MT940, the statement of SWIFT, with the German and the Dutch structure of its field 86.

use std::collections::HashSet;

use jiff::civil::Date;

use super::{Line, Payer, Place, Transfer, values};
use crate::domain::{Currency, Text, say};

/// A reference is cut into pieces of this length, also in the middle of a word.
const PIECE: usize = 27;
const SEPA_KEYS: [&str; 11] = [
    "EREF+", "KREF+", "MREF+", "CRED+", "DEBT+", "COAM+", "OAMT+", "SVWZ+", "ABWA+", "ABWE+",
    "PURP+",
];

struct Field<'a> {
    line: usize,
    tag: &'a str,
    /// Its lines, joined without a gap.
    text: String,
}

pub fn is_one(text: &str) -> bool {
    fields(text).iter().any(|field| matches!(field.tag, "60F" | "60M" | "61"))
}

/// The lines that are no field, and continue no entry.
pub fn outside_entries(text: &str) -> String {
    let mut is_in_entry = false;
    let is_outside = |line: &&str| {
        let is_field = line.starts_with(':');
        if is_field || matches!(*line, "-" | "-}" | "") {
            is_in_entry = line.starts_with(":61:") || line.starts_with(":86:");
        }
        !is_field && !is_in_entry
    };
    Vec::from_iter(text.lines().map(str::trim).filter(is_outside)).join("\n")
}

fn fields(text: &str) -> Vec<Field<'_>> {
    let mut fields: Vec<Field> = Vec::new();
    // Old programs end a line with @@.
    let lines = (1..)
        .zip(text.lines())
        .flat_map(|(number, line)| line.split("@@").map(move |line| (number, line)));
    for (line, content) in lines {
        let tagged = content.trim_start().strip_prefix(':').and_then(|rest| rest.split_once(':'));
        let is_tag = |tag: &str| {
            matches!(
                tag.as_bytes(),
                [b'0'..=b'9', b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9', b'A'..=b'Z']
            )
        };
        match (tagged.filter(|(tag, _)| is_tag(tag)), fields.last_mut()) {
            (Some((tag, text)), _) => fields.push(Field { line, tag, text: text.to_owned() }),
            (None, Some(field)) if content.trim() != "-" => field.text += content,
            _ => {}
        }
    }
    fields
}

pub fn read(text: &str) -> Vec<Line> {
    let fields = fields(text);
    let (mut lines, mut section, mut currency, mut is_interim) = (Vec::new(), 0, None, false);
    let (mut openings, mut closing, mut lacks_opening) = (HashSet::new(), None, false);
    for (index, field) in fields.iter().enumerate() {
        match field.tag {
            "20" => lacks_opening = true,
            "62M" => closing = Some(field.text.trim()),
            "60F" | "60M" => {
                // A further page opens with 60M and the balance that the page before it closed with.
                let balance = field.text.trim();
                let follows = closing.take().is_some_and(|last| last.starts_with(balance));
                let is_next_page = openings.insert(balance) && follows && field.tag == "60M";
                section += usize::from(!is_next_page);
                lacks_opening = false;
                (currency, is_interim) =
                    (field.text.trim().get(7..10).and_then(values::currency), false);
            }
            // Only MT942, the report of entries that are not final, has this.
            "34F" => is_interim = true,
            "61" => {
                section += usize::from(std::mem::take(&mut lacks_opening));
                let details = fields.get(index + 1).filter(|next| next.tag == "86");
                let details = details.map_or("", |details| details.text.trim());
                let transfer = match is_interim {
                    true => Err(say!(bank_not_final)),
                    false => transfer(field.text.trim(), details, currency.clone()),
                };
                lines.push(Line {
                    place: Place::Line(field.line),
                    section,
                    has_own_iban: false,
                    transfer,
                });
            }
            _ => {}
        }
    }
    lines
}

/// `entry` is like `2703010302CR49,00NTRFNONREF`: value date, booking day, side, amount and kind.
fn transfer(entry: &str, details: &str, currency: Option<Currency>) -> Result<Transfer, Text> {
    let rest = entry.trim_start_matches(|c: char| c.is_ascii_digit());
    let dates = entry.strip_suffix(rest).unwrap_or_default();
    let (day, is_booking_day) = day(dates).ok_or_else(|| say!(bank_date_unreadable))?;
    let rest = rest.trim_start();
    let (is_reversal, rest) = rest.strip_prefix('R').map_or((false, rest), |rest| (true, rest));
    let unreadable = || say!(bank_amount_unreadable);
    let number = rest.strip_prefix(['C', 'D']).ok_or_else(unreadable)?;
    let number = number.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(number);
    // The letter after the amount shows that the line was not cut off within it.
    let (number, _) = number.split_once(|c: char| c.is_ascii_uppercase()).ok_or_else(unreadable)?;
    let amount = values::plain_amount(number)?;
    let (payer, reference) = match details.get(3..4) {
        Some("?") => german(details),
        _ => dutch(details),
    };
    Ok(Transfer {
        day,
        is_booking_day,
        amount: if rest.starts_with('C') != is_reversal { amount } else { -amount },
        currency,
        is_reversal,
        payer,
        reference: values::words(&reference),
    })
}

/// The booking day has no year, and may lie in another one than the value date.
fn day(digits: &str) -> Option<(Date, bool)> {
    let number = |at: usize| digits.get(at..at + 2)?.parse::<i8>().ok();
    let (year, month) = (2000 + i16::from(number(0)?), number(2)?);
    match digits.len() {
        // Banks that count 30 days to a month give value dates such as 30 February.
        6 => {
            let last = Date::new(year, month, 1).ok()?.days_in_month();
            let day = number(4).filter(|day| *day <= 31)?;
            Some((Date::new(year, month, day.min(last)).ok()?, false))
        }
        10 => {
            let booked = number(6)?;
            let year = year + i16::from(month - booked > 6) - i16::from(booked - month > 6);
            Some((Date::new(year, booked, number(8)?).ok()?, true))
        }
        _ => None,
    }
}

/// Like `166?00GUTSCHRIFT?20SVWZ+GALA-7JK3Q?30BIC?31IBAN?32Name`.
fn german(details: &str) -> (Payer, String) {
    let pieces = || details.split('?').skip(1).filter_map(|piece| piece.split_at_checked(2));
    let joined = |is_wanted: fn(u8) -> bool| {
        let wanted = pieces().filter(|(key, _)| key.parse().is_ok_and(is_wanted));
        let gap = |text: &str| if text.chars().count() < PIECE { " " } else { "" };
        wanted.flat_map(|(_, text)| [text, gap(text)]).collect::<String>()
    };
    let purpose = joined(|key| matches!(key, 20..=29 | 60..=63));
    let after = |key: &str| {
        let (_, rest) = purpose.split_once(key)?;
        let end = SEPA_KEYS.iter().filter_map(|key| rest.find(key)).min();
        rest.get(..end.unwrap_or(rest.len())).filter(|text| text.trim() != "NOTPROVIDED")
    };
    let reference = match after("SVWZ+") {
        Some(words) => format!("{words} {}", after("EREF+").unwrap_or_default()),
        None => purpose.clone(),
    };
    let name = joined(|key| matches!(key, 32 | 33));
    (Payer::new(&name, &joined(|key| key == 31), &joined(|key| key == 30)), reference)
}

/// Like `/IBAN/…/NAME/…/REMI/…` or `/CNTP/iban/bic/name//REMI/…`. Any other text is all reference.
fn dutch(details: &str) -> (Payer, String) {
    let piece = |key: &str, nth: usize| details.split_once(key)?.1.split('/').nth(nth);
    let of_payer = |key, nth| piece(key, 0).or(piece("/CNTP/", nth)).unwrap_or_default();
    let payer = Payer::new(of_payer("/NAME/", 2), of_payer("/IBAN/", 0), of_payer("/BIC/", 1));
    let reference = details.split_once("/REMI/").map_or(details, |(_, rest)| rest);
    (payer, reference.trim_start_matches("USTD//").to_owned())
}
