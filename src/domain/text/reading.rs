//! Turning a text into the words of one reader.

use fluent_bundle::FluentArgs;
use jiff::civil::DateTime;

use super::{Language, Name, Piece, Text, say};
use crate::domain::{PiiMode, Time};

#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub language: Language,
    pub mode: PiiMode,
    pub is_person: bool,
}

impl Reader {
    pub fn read(self, Text(piece): &Text) -> String {
        match piece {
            Piece::Plain(words) => words.clone(),
            Piece::Count(count) => self.language.number(&count.to_string()),
            Piece::Joined(parts) => parts.iter().map(|part| self.read(part)).collect(),
            Piece::Message { say, with } => self.message(say, with),
            Piece::Personal { masked: Some(masked), .. } if self.mode == PiiMode::Redacted => {
                masked.clone()
            }
            Piece::Personal { real, .. } => real.clone(),
            Piece::Amount { money, currency } => {
                let digits = currency.digits(*money);
                let amount = match self.is_person {
                    true => self.language.grouped(&digits),
                    false => self.language.number(&digits),
                };
                self.read(&say!(money, amount, currency))
            }
            Piece::Decimal { decimal } => self.language.number(decimal),
            Piece::Moment { time, zone } => self.read(&moment(*time, zone.as_deref())),
            Piece::Translated { translated } => {
                let own = translated.get(self.language as usize);
                own.or(translated.first()).cloned().unwrap_or_default()
            }
        }
    }

    fn message(self, name: &str, with: &[(Name, Text)]) -> String {
        let mut variables = FluentArgs::with_capacity(with.len());
        for (name, value) in with {
            match value {
                // As a number, it can choose between singular and plural.
                Text(Piece::Count(count)) => variables.set(name.as_ref(), *count),
                other => variables.set(name.as_ref(), self.read(other)),
            }
        }
        let messages = self.language.messages();
        match messages.get_message(name).and_then(|message| message.value()) {
            Some(pattern) => {
                messages.format_pattern(pattern, Some(&variables), &mut Vec::new()).into_owned()
            }
            // A newer release has stored it.
            None => with.iter().fold(name.to_owned(), |all, (_, one)| all + " " + &self.read(one)),
        }
    }
}

fn moment(time: DateTime, zone: Option<&str>) -> Text {
    let weekday = say!(weekday, number = time.weekday().to_monday_one_offset());
    let (date, clock) = (Time::day(time.date()), time.strftime("%H:%M").to_string());
    let local = say!(date_and_time, weekday, date, clock);
    match zone {
        Some(zone) => local + " " + say!(time_zone_abbreviation, zone),
        None => local,
    }
}
