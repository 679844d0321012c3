//! Personal data, in types that cannot be printed by accident.

use std::fmt;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use super::{Problem, Result};

pub const MASK: &str = "[masked]";

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum PiiMode {
    Redacted,
    Full,
}

/// A name, address, answer, comment or voucher code. Empty when pretix holds none.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Option<String>")]
pub struct Personal(String);

impl Personal {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For comparing, and for requests to pretix; never for a result.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// The address in it, also from `Ada <ada@example.org>` and `mailto:` links.
    pub fn as_email(&self) -> Result<Self> {
        let text = self.0.trim();
        let bracketed =
            text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).map(|(_, inner)| inner);
        let address = bracketed.unwrap_or(text).trim_start_matches("mailto:");
        let are_labels = |text: &str, is_allowed: fn(char) -> bool| {
            text.split('.').all(|label| !label.is_empty() && label.chars().all(is_allowed))
        };
        let is_valid = address.len() <= 254
            && address.split_once('@').is_some_and(|(local, domain)| {
                are_labels(local, |c| {
                    c.is_ascii_alphanumeric() || "!#$%&'*+/=?^_`{|}~-".contains(c)
                }) && domain.contains('.')
                    && are_labels(domain, |c| c.is_alphanumeric() || c == '-')
            });
        is_valid
            .then(|| Self(address.to_owned()))
            .ok_or_else(|| Problem::invalid("is not one valid email address."))
    }

    /// In the international form; without a country code pretix would have to guess.
    pub fn as_phone(&self) -> Result<Self> {
        let number: String = self
            .0
            .replace("(0)", "")
            .chars()
            .filter(|c| !c.is_whitespace() && !"'()-./".contains(*c))
            .collect();
        let digits = number.strip_prefix('+').or(number.strip_prefix("00"));
        let digits = digits.filter(|digits| {
            (7..=15).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit())
        });
        digits.map(|digits| Self(format!("+{digits}"))).ok_or_else(|| {
            Problem::invalid("must be a number with its country code, such as +49 30 123456.")
        })
    }

    pub fn for_agent(&self, mode: PiiMode) -> Option<String> {
        (!self.is_empty()).then(|| Text::from(self).for_agent(mode).to_owned())
    }
}

impl From<Option<String>> for Personal {
    fn from(value: Option<String>) -> Self {
        Self(value.unwrap_or_default())
    }
}

impl From<String> for Personal {
    fn from(value: String) -> Self {
        Self(value)
    }
}

impl fmt::Debug for Personal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

impl schemars::JsonSchema for Personal {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Personal".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string"})
    }
}

/// A keyed hash of an email address or a phone number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, sqlx::Type)]
#[sqlx(transparent)]
pub struct Pseudonym(pub i64);

/// Wording in two renderings: the real one for approvers, and a masked one.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    real: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    masked: Option<String>,
}

impl Text {
    pub fn masked_as(real: impl Into<String>, masked: impl Into<String>) -> Self {
        Self { real: real.into(), masked: Some(masked.into()) }
    }

    pub fn for_approver(&self) -> &str {
        &self.real
    }

    pub fn for_agent(&self, mode: PiiMode) -> &str {
        match mode {
            PiiMode::Full => &self.real,
            PiiMode::Redacted => self.masked(),
        }
    }

    pub fn masked(&self) -> &str {
        self.masked.as_deref().unwrap_or(&self.real)
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        parts.into_iter().reduce(|all, part| all + separator + part).unwrap_or_default()
    }
}

impl<T: Into<Text>> Add<T> for Text {
    type Output = Self;

    fn add(self, tail: T) -> Self {
        let tail = tail.into();
        let is_personal = self.masked.is_some() || tail.masked.is_some();
        let masked = is_personal.then(|| [self.masked(), tail.masked()].concat());
        Self { real: self.real + &tail.real, masked }
    }
}

impl From<String> for Text {
    fn from(real: String) -> Self {
        Self { real, masked: None }
    }
}

impl From<&str> for Text {
    fn from(real: &str) -> Self {
        real.to_owned().into()
    }
}

impl From<&Personal> for Text {
    fn from(value: &Personal) -> Self {
        Self::masked_as(value.reveal(), MASK)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.masked().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contact_details_are_read_or_refused() {
        let email =
            |text: &str| Personal::from(text.to_owned()).as_email().ok().map(|email| email.0);
        for text in [" ada@example.org", "Ada <ada@example.org>", "mailto:ada@example.org"] {
            assert_eq!(email(text).as_deref(), Some("ada@example.org"));
        }
        for text in ["", "ada", "ada@example", "a@b.c, d@e.f", "a..b@c.d", "a@b.c\nBcc: d@e.f"] {
            assert_eq!(email(text), None, "{text}");
        }
        let phone =
            |text: &str| Personal::from(text.to_owned()).as_phone().ok().map(|phone| phone.0);
        assert_eq!(phone("0049 (0)30 / 123-456").as_deref(), Some("+4930123456"));
        assert_eq!(phone("030 123456"), None);
    }

    #[test]
    fn a_personal_value_stays_masked_inside_a_sentence() {
        let name = Personal::from("Ada".to_owned());
        let text = Text::from("Mail to ") + &name + ".";
        assert_eq!(text.for_approver(), "Mail to Ada.");
        assert_eq!(text.for_agent(PiiMode::Full), "Mail to Ada.");
        assert_eq!(text.for_agent(PiiMode::Redacted), "Mail to [masked].");
        assert!(!format!("{name:?} {text:?}").contains("Ada"));
    }
}
