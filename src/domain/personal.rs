//! Personal data, in types that cannot be printed by accident.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Problem, Result, Text};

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
        (!self.is_empty()).then(|| Text::from(self).for_agent(mode))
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
}
