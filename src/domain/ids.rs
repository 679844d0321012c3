//! Identifiers. They end up in URL paths, so each is checked on the way in.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The numeric id of a pretix object.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Id(#[schemars(range(min = 1))] pub u64);

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(description = "Event slug.")]
pub struct EventSlug(String);

#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String")]
#[schemars(description = "Order code.")]
pub struct OrderCode(String);

impl EventSlug {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn matches(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl OrderCode {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for EventSlug {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let slug = text.trim();
        let edge = |c: char| c.is_ascii_alphanumeric();
        let valid = slug.len() <= 50
            && slug.starts_with(edge)
            && slug.ends_with(edge)
            && slug.chars().all(|c| edge(c) || c == '.' || c == '-');
        valid.then(|| Self(slug.to_owned())).ok_or(
            "a slug has up to 50 letters, digits, dots and dashes, with a letter or digit at each \
             end",
        )
    }
}

impl TryFrom<String> for EventSlug {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl TryFrom<String> for OrderCode {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let code = text.trim().trim_start_matches('#');
        let valid =
            (1..=16).contains(&code.len()) && code.bytes().all(|b| b.is_ascii_alphanumeric());
        valid
            .then(|| Self(code.to_ascii_uppercase()))
            .ok_or("an order code has up to 16 letters and digits, such as 7JK3Q")
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for EventSlug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for OrderCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_could_change_a_path_is_accepted() {
        for text in ["", ".", "..", "a/b", "a/../b", "a?b", "a#b", "a%2fb", "a\\b", "a b", "ä"] {
            assert!(text.parse::<EventSlug>().is_err(), "slug {text:?}");
            assert!(OrderCode::try_from(text.to_owned()).is_err(), "code {text:?}");
        }
    }

    #[test]
    fn codes_are_trimmed_and_upper_case() {
        assert_eq!(OrderCode::try_from(" #7jk3q\n".to_owned()).unwrap().as_str(), "7JK3Q");
    }
}
