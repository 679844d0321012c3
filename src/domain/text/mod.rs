//! Words as data. A [`Text`] holds facts, and becomes a sentence when someone reads it.
//!
//! Texts are stored in plans, so a released message keeps its name and its variables.

mod language;
mod reading;
mod say;

use std::borrow::Cow;
use std::fmt;
use std::ops::Add;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

pub use self::language::Language;
use self::reading::Reader;
pub use self::say::ToText;
pub(crate) use self::say::{known, say};
use super::{Currency, Money, PiiMode};

/// Displays as an agent may always read it: in English, and masked.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Text(Piece);

type Name = Cow<'static, str>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// The shop's or the agent's own words, or punctuation.
    Plain(String),
    Count(i64),
    Joined(Vec<Text>),
    Message {
        say: Name,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        with: Vec<(Name, Text)>,
    },
    /// The first format stored every text like this, in English.
    Personal {
        real: String,
        masked: Option<String>,
    },
    Amount {
        money: Money,
        currency: Currency,
    },
    Decimal {
        decimal: String,
    },
    Moment {
        time: DateTime,
        zone: Option<String>,
    },
    /// pretix's own wording, in each of [`Language::VARIANTS`].
    Translated {
        translated: Vec<String>,
    },
}

impl Text {
    /// Use [`say!`], which checks the name and the variables.
    pub fn message(name: &'static str, with: Vec<(&'static str, Self)>) -> Self {
        let with = with.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Self(Piece::Message { say: name.into(), with })
    }

    pub fn masked_as(real: impl Into<String>, masked: impl Into<String>) -> Self {
        Self(Piece::Personal { real: real.into(), masked: Some(masked.into()) })
    }

    pub(super) fn amount(money: Money, currency: &Currency) -> Self {
        Self(Piece::Amount { money, currency: currency.clone() })
    }

    /// A number that is written with a point, such as "-7.5".
    pub fn decimal(number: impl ToString) -> Self {
        Self(Piece::Decimal { decimal: number.to_string() })
    }

    pub(super) fn moment(time: DateTime, zone: Option<String>) -> Self {
        Self(Piece::Moment { time, zone })
    }

    pub fn translated(word: impl Fn(Language) -> String) -> Self {
        Self(Piece::Translated { translated: Language::all().map(word).collect() })
    }

    pub fn join<T: ToText>(parts: impl IntoIterator<Item = T>, separator: &str) -> Self {
        let parts = parts.into_iter().map(|part| part.to_text());
        parts.reduce(|all, part| all + separator + part).unwrap_or_default()
    }

    /// "Ticket (Friday)".
    pub fn noting(&self, note: impl Into<Self>) -> Self {
        self.clone() + " (" + note + ")"
    }

    pub fn for_person(&self, language: Language) -> String {
        Reader { language, mode: PiiMode::Full, is_person: true }.read(self)
    }

    pub fn for_agent(&self, mode: PiiMode) -> String {
        Reader { language: Language::English, mode, is_person: false }.read(self)
    }

    pub fn is_empty(&self) -> bool {
        matches!(&self.0, Piece::Plain(text) if text.is_empty())
    }

    /// Whether it holds anything that is masked for agents.
    pub fn is_personal(&self) -> bool {
        match &self.0 {
            Piece::Personal { masked, .. } => masked.is_some(),
            Piece::Joined(parts) => parts.iter().any(Self::is_personal),
            Piece::Message { with, .. } => with.iter().any(|(_, value)| value.is_personal()),
            _ => false,
        }
    }

    /// The same with its personal data gone for good.
    pub fn masked(&self) -> Self {
        Self(match &self.0 {
            Piece::Personal { real, masked } => {
                Piece::Plain(masked.as_ref().unwrap_or(real).clone())
            }
            Piece::Joined(parts) => Piece::Joined(parts.iter().map(Self::masked).collect()),
            Piece::Message { say, with } => Piece::Message {
                say: say.clone(),
                with: with.iter().map(|(name, value)| (name.clone(), value.masked())).collect(),
            },
            other => other.clone(),
        })
    }

    fn into_parts(self) -> Vec<Self> {
        match self.0 {
            Piece::Joined(parts) => parts,
            piece => vec![Self(piece)],
        }
    }
}

impl Default for Text {
    fn default() -> Self {
        String::new().into()
    }
}

impl<T: Into<Text>> Add<T> for Text {
    type Output = Self;

    fn add(self, tail: T) -> Self {
        match (self, tail.into()) {
            (Self(Piece::Plain(head)), Self(Piece::Plain(tail))) => (head + &tail).into(),
            (head, tail) if tail.is_empty() => head,
            (head, tail) if head.is_empty() => tail,
            (head, tail) => {
                let mut parts = head.into_parts();
                parts.extend(tail.into_parts());
                Self(Piece::Joined(parts))
            }
        }
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self(Piece::Plain(words))
    }
}

impl<T: ToText + ?Sized> From<&T> for Text {
    fn from(value: &T) -> Self {
        value.to_text()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.for_agent(PiiMode::Redacted))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}

#[cfg(test)]
mod tests;
