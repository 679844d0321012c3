//! Dates and times as people write them in English and German, brought into the ISO order.

use jiff::civil::Date;

use super::{Text, say};

const MONTHS: [&str; 12] = [
    "january januar jänner",
    "february februar",
    "march märz maerz mrz",
    "april",
    "may mai",
    "june juni",
    "july juli",
    "august",
    "september",
    "october oktober",
    "november",
    "december dezember",
];
const WEEKDAYS: [&str; 7] = [
    "monday montag",
    "tuesday dienstag",
    "wednesday mittwoch",
    "thursday donnerstag",
    "friday freitag",
    "saturday samstag sonnabend",
    "sunday sonntag",
];

pub(super) struct Written {
    /// A date, or a date with `T` and a time.
    pub iso: String,
    /// A name such as CET, which only a zone can confirm.
    pub zone_name: Option<String>,
}

/// Fails with the cause.
pub(super) fn read(text: &str) -> Result<Written, Text> {
    let (first, after_first) = next_word(text);
    let weekday = position_in(&WEEKDAYS, first, 2);
    let text = if weekday.is_some() { after_first } else { text.trim() };
    let (date, time) = with_month_name(text).map_or_else(|| in_figures(text), Ok)?;
    let day_of_week = date.parse::<Date>().ok().map(|date| date.weekday().to_monday_zero_offset());
    if weekday.zip(day_of_week).is_some_and(|(named, real)| i8::try_from(named) != Ok(real)) {
        return Err(say!(time_has_other_weekday));
    }
    let (time, zone_name) = match time.trim().rsplit_once(' ') {
        Some((time, name)) if is_zone_name(name) => (time, Some(name.to_owned())),
        _ => (time.trim(), None),
    };
    let is_year_first = text.get(..4).is_some_and(is_number);
    if could_be_range(time, is_year_first) && !text.contains(&format!("{date}T")) {
        return Err(say!(time_could_be_range));
    }
    let iso = match clock(time) {
        clock if clock.is_empty() => date,
        clock => format!("{date}T{clock}"),
    };
    Ok(Written { iso, zone_name })
}

/// From 1, for a month's name or its first three letters or more.
pub fn month_named(word: &str) -> Option<usize> {
    position_in(&MONTHS, word, 3).map(|index| index + 1)
}

fn position_in(all: &[&str], word: &str, fewest_letters: usize) -> Option<usize> {
    let word = Some(word.to_lowercase()).filter(|word| word.chars().count() >= fewest_letters)?;
    all.iter().position(|names| names.split(' ').any(|name| name.starts_with(&word)))
}

fn next_word(text: &str) -> (&str, &str) {
    let is_gap = |c: char| c.is_whitespace() || ".,-".contains(c);
    let text = text.trim_start_matches(is_gap);
    let (word, rest) = text.split_once(is_gap).unwrap_or((text, ""));
    (word, rest.trim_start_matches(is_gap))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_zone_name(word: &str) -> bool {
    (3..=4).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_uppercase())
        && !["UTC", "UHR"].contains(&word)
}

/// `1 Jun 2031`, `1. Juni 2031` or `June 1st, 2031`, and what follows it.
fn with_month_name(text: &str) -> Option<(String, &str)> {
    let (first, rest) = next_word(text);
    let (second, rest) = next_word(rest);
    let (year, rest) = next_word(rest);
    let (month, day) = match month_named(first) {
        Some(month) => (month, second),
        None => (month_named(second)?, first),
    };
    let day = ["st", "nd", "rd", "th"].iter().find_map(|end| day.strip_suffix(end)).unwrap_or(day);
    (is_number(day) && year.len() == 4).then(|| (format!("{year}-{month:02}-{day:0>2}"), rest))
}

/// `25.3.2027` or `2027/03/25`, and what follows it.
fn in_figures(text: &str) -> Result<(String, &str), Text> {
    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, ""));
    let date = date.trim_end_matches(',');
    let (year, month, day) = match Vec::from_iter(date.split(['-', '/', '.']))[..] {
        [year, month, day] if year.len() == 4 => (year, month, day),
        [day, month, year] if year.len() == 4 && date.contains('.') => (year, month, day),
        [_, _, _] if date.contains('/') => return Err(say!(time_order_is_unclear)),
        _ => return Err(say!(time_is_malformed)),
    };
    Ok((format!("{year}-{month:0>2}-{day:0>2}"), time))
}

/// `18:00-20:00` would otherwise be 18:00 at twenty hours behind UTC.
fn could_be_range(time: &str, is_year_first: bool) -> bool {
    let Some((start, end)) = time.split_once('-').filter(|_| !time.contains('[')) else {
        return false;
    };
    let hour = |text: &str| text.trim().split(':').next()?.get(..2)?.parse::<u8>().ok();
    let is_set_apart = start.ends_with(' ') && !end.starts_with(' ');
    let is_as_programs_write = start.matches(':').count() == 2 || is_set_apart;
    let could_be_offset = hour(end).is_some_and(|hour| hour <= 12) && !end.starts_with(' ');
    !(is_year_first && could_be_offset && (is_as_programs_write || hour(end) < hour(start)))
}

/// `9:00`, `19.30 Uhr` or `7 pm` with two digits for the hour. An offset stays as it is.
fn clock(time: &str) -> String {
    let time = time.strip_prefix("at ").or(time.strip_prefix("um ")).unwrap_or(time);
    let time = match time.strip_suffix("Uhr") {
        Some(german) => german.replace('.', ":"),
        None => time.replace("UTC", "Z"),
    };
    let time = time.replace(char::is_whitespace, "");
    let (hour, rest) =
        time.split_at(time.find(|c: char| !c.is_ascii_digit()).unwrap_or(time.len()));
    let lower = rest.to_ascii_lowercase().replace(".m.", "m").replace('.', ":");
    match (hour.parse::<u8>(), lower.strip_suffix("am"), lower.strip_suffix("pm")) {
        (Ok(hour @ 1..=12), Some(rest), _) => format!("{:02}{rest}", hour % 12),
        (Ok(hour @ 1..=12), _, Some(rest)) => format!("{:02}{rest}", hour % 12 + 12),
        _ if hour.len() == 1 => format!("0{time}"),
        _ => time,
    }
}
