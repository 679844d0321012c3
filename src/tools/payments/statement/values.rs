//! Amounts, dates and account numbers as banks write them.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::domain::{Amount, Currency, Money, Personal, Text, say};

/// A bank passes on 140 characters, and adds some of its own.
const MOST_CHARS: usize = 1000;
/// How their names start, in English and German.
const MONTHS: [&str; 12] = [
    "jan jän",
    "feb",
    "mar mär mrz",
    "apr",
    "may mai",
    "jun",
    "jul",
    "aug",
    "sep",
    "oct okt",
    "nov",
    "dec dez",
];

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// On one line, and cut to a sane length.
pub fn words(text: &str) -> Personal {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().take(MOST_CHARS).collect::<String>().into()
}

/// Only its letters and digits, in capitals.
pub fn squeezed(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect()
}

/// `None` unless its check digits are right.
pub fn iban(text: &str) -> Option<Personal> {
    let iban = squeezed(text);
    let (head, rest) = iban.split_at_checked(4)?;
    let remainder = rest.chars().chain(head.chars()).try_fold(0, |sum, c| {
        c.to_digit(36).map(|digit| (sum * if digit < 10 { 10 } else { 100 } + digit) % 97)
    });
    let has_country = head.chars().take(2).all(char::is_alphabetic);
    (has_country && (15..=34).contains(&iban.len()) && remainder == Some(1)).then(|| iban.into())
}

pub fn currency(sign: &str) -> Option<Currency> {
    let code = match sign.trim().trim_end_matches('.') {
        // The last two are a euro sign that was read in another encoding.
        "€" | "Euro" | "EURO" | "â‚¬" | "\u{80}" => "EUR",
        "£" | "Â£" => "GBP",
        "Fr" | "SFr" => "CHF",
        code => code,
    };
    code.to_owned().try_into().ok()
}

/// Whether this word marks money that left the account, or money that came in.
pub fn marks_debit(word: &str) -> Option<bool> {
    match word.trim().to_lowercase().as_str() {
        "s" | "d" | "dr" | "db" | "dbit" | "soll" | "debit" | "out" | "ausgang" | "belastung"
        | "lastschrift" | "withdrawal" | "outgoing" | "money out" | "paid out" | "direct debit"
        | "auszahlung" | "abbuchung" | "débit" | "af" => Some(true),
        "h" | "c" | "cr" | "crdt" | "haben" | "credit" | "in" | "eingang" | "gutschrift"
        | "deposit" | "incoming" | "income" | "money in" | "paid in" | "credit transfer"
        | "topup" | "einzahlung" | "crédit" | "bij" => Some(false),
        _ => None,
    }
}

/// The decimal mark that this amount shows beyond doubt.
pub fn decimal_mark(cell: &str) -> Option<char> {
    let (head, decimals) =
        cell.trim_end_matches(|c: char| !c.is_ascii_digit()).rsplit_once(['.', ','])?;
    cell.get(head.len()..)?.chars().next().filter(|_| decimals.len() < 3)
}

/// With its sign, and its currency if it names one. `mark` is that of the statement's other amounts.
pub fn amount(cell: &str, mark: Option<char>) -> Result<(Money, Option<Currency>), Text> {
    let unreadable = || say!(bank_amount_unreadable);
    let cell = cell.replace("Fr.", "Fr ").replace(",-", "").replace(".-", "");
    let is_outside = |c: char| !c.is_ascii_digit() && c != '.' && c != ',';
    let number = cell.trim_matches(is_outside);
    let (before, after) = cell.split_once(number).ok_or_else(unreadable)?;
    let around = format!("{before} {after}");
    let minus = ['-', '−', '–', '('];
    let (mut is_debit, mut named) = (around.contains(minus), None);
    let signs =
        around.split(|c: char| c.is_whitespace() || minus.contains(&c) || "+)'".contains(c));
    for sign in signs.filter(|sign| !sign.is_empty()) {
        match marks_debit(sign) {
            Some(is_marked) => is_debit |= is_marked,
            // Several currencies share this sign, and none of them is the euro.
            None if sign == "$" => named = named.or(currency("USD")),
            None => named = Some(currency(sign).ok_or_else(unreadable)?),
        }
    }
    let read = |number: String| Amount(number).money(&Currency::euro());
    let could_be_thousands =
        (5..=7).contains(&number.len()) && read(number.replace(['.', ','], " ") + ".00").is_ok();
    let value = match (read(number.to_owned()), mark) {
        (Ok(value), _) => value,
        (_, Some(mark)) if could_be_thousands && !number.contains(mark) => {
            read(format!("{number}{mark}00")).map_err(|_| unreadable())?
        }
        _ if could_be_thousands => return Err(say!(bank_amount_ambiguous, value = number)),
        _ => return Err(unreadable()),
    };
    Ok((if is_debit { -value } else { value }, named))
}

/// An amount of CAMT or MT940, whose one mark always stands before the decimals.
pub fn plain_amount(text: &str) -> Result<Money, Text> {
    let text = text.trim().replace(',', ".");
    let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
    let number = format!("{whole}.{:0<2}", decimals.trim_end_matches('0'));
    let value = Amount(number).money(&Currency::euro()).ok().filter(|_| !text.is_empty());
    value.ok_or_else(|| say!(bank_amount_unreadable))
}

/// Its first three numbers or words, without a weekday.
fn pieces(cell: &str) -> Vec<String> {
    let all = cell.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty());
    let is_weekday =
        |piece: &String| piece.starts_with(char::is_alphabetic) && month_named(piece).is_none();
    all.map(str::to_lowercase).skip_while(is_weekday).take(3).collect()
}

fn month_named(word: &str) -> Option<i8> {
    let fits = |names: &str| names.split(' ').any(|name| word.starts_with(name));
    (1..).zip(MONTHS).find(|(_, names)| fits(names)).map(|(month, _)| month)
}

/// The order that this date shows beyond doubt.
pub fn date_order(cell: &str) -> Option<DateOrder> {
    let reads = |order| day(cell, Some(order)).is_ok();
    match (reads(DateOrder::DayFirst), reads(DateOrder::MonthFirst)) {
        (true, false) => Some(DateOrder::DayFirst),
        (false, true) => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

/// A time of day after it is ignored.
pub fn day(cell: &str, order: Option<DateOrder>) -> Result<Date, Text> {
    let date = |year: &str, month: &str, day: &str| {
        let digits =
            |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<i16>().ok();
        let year = digits(year).map(|year| if year < 100 { year + 2000 } else { year })?;
        let month = month_named(month).or_else(|| month.parse().ok())?;
        let date = Date::new(year, month, digits(day)?.try_into().ok()?).ok()?;
        (2000..2100).contains(&year).then_some(date)
    };
    let found = match &pieces(cell)[..] {
        [all, ..] if all.len() == 8 && all.bytes().all(|b| b.is_ascii_digit()) => all.parse().ok(),
        [year, month, day] if year.len() == 4 && year.starts_with("20") => date(year, month, day),
        [month, day, year] if month_named(month).is_some() => date(year, month, day),
        [day, month, year]
            if month_named(month).is_some()
                || cell.contains(&format!("{day}.")) && !cell.contains('/') =>
        {
            date(year, month, day)
        }
        // In 27-02-01, even the year could stand at either end.
        [first, second, year] if year.len() == 4 || cell.contains('/') => {
            match (date(year, second, first), date(year, first, second), order) {
                (date, _, Some(DateOrder::DayFirst)) | (_, date, Some(DateOrder::MonthFirst)) => {
                    date
                }
                (Some(one), Some(other), None) if one != other => {
                    let year = one.year();
                    let value = format!("{:02}/{:02}/{year}", one.day(), one.month());
                    return Err(say!(bank_date_ambiguous, value));
                }
                (one, other, None) => one.or(other),
            }
        }
        _ => None,
    };
    found.ok_or_else(|| say!(bank_date_unreadable))
}
