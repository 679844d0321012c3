//! Addresses below the organizer. No piece of one can climb out of its place.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::form_urlencoded::byte_serialize;

use crate::domain::EventSlug;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Path(String);

impl Path {
    pub fn organizer() -> Self {
        Self(String::new())
    }

    pub fn events() -> Self {
        Self("events/".to_owned())
    }

    pub fn event(slug: &EventSlug) -> Self {
        Self(format!("events/{slug}/"))
    }

    /// Adds a fixed name, such as `items`.
    pub fn join(&self, name: &'static str) -> Self {
        Self(format!("{}{name}/", self.0))
    }

    /// Adds one object's id, code or number.
    pub fn key(&self, key: impl fmt::Display) -> Self {
        let key = encode(key).replace('+', "%20");
        // URL parsers resolve dot segments even when they are escaped.
        let key = if key.bytes().all(|b| b == b'.') { "-" } else { &key };
        Self(format!("{}{key}/", self.0))
    }

    pub fn with(&self, name: &'static str, value: impl fmt::Display) -> Self {
        let joint = if self.0.contains('?') { '&' } else { '?' };
        Self(format!("{}{joint}{name}={}", self.0, encode(value)))
    }

    pub fn filter(&self, name: &'static str, value: Option<impl fmt::Display>) -> Self {
        value.map_or_else(|| self.clone(), |value| self.with(name, value))
    }

    /// Adds a name such as `{product}` for [`Self::fill`].
    pub fn placeholder(&self, name: &str) -> Self {
        Self(format!("{}{name}/", self.0))
    }

    /// Puts an id in the place of a name such as `{product}`.
    pub fn fill(&self, placeholder: &str, id: u64) -> Self {
        Self(self.0.replace(placeholder, &id.to_string()))
    }

    /// Its pieces below an event, such as `["items", "7"]`; `None` if it is below none.
    pub fn below_event(&self) -> Option<Vec<&str>> {
        let mut pieces = self.without_query().strip_prefix("events/")?.split_terminator('/');
        pieces.next().map(|_slug| pieces.collect())
    }

    /// Its pieces below the organizer, such as `["giftcards", "7"]`.
    pub fn pieces(&self) -> Vec<&str> {
        self.without_query().split_terminator('/').collect()
    }

    pub fn without_query(&self) -> &str {
        self.0.split('?').next().unwrap_or_default()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn encode(value: impl fmt::Display) -> String {
    byte_serialize(value.to_string().as_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_filters_stay_in_their_place() {
        let path = Path::events().key("../x?y").key("..").with("tag", "a&event=b#");
        assert_eq!(path.to_string(), "events/..%2Fx%3Fy/-/?tag=a%26event%3Db%23");
    }
}
