//! Preconditions: which fields of pretix a plan rests on, and what they held.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::drift;
use crate::domain::{Result, Text, say, token};
use crate::pretix::models::Resource;
use crate::pretix::{Found, Method, Path, Reader, Request};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Reads as the object, or as null when it is gone.
    Object(Path),
    /// Reads as all rows.
    List(Path),
    /// Reads as `{"count": n}`.
    Count(Path),
}

impl Source {
    pub async fn read(&self, reader: &Reader) -> Result<Value> {
        Ok(match self {
            Self::Object(path) => reader.get(path).await?.unwrap_or_default(),
            Self::List(path) => reader.all(path).await?.into(),
            Self::Count(path) => json!({"count": reader.count(path).await?}),
        })
    }
}

/// Some fields of something in pretix. A dotted field reaches into objects and lists.
#[derive(Clone, Serialize, Deserialize)]
pub struct Probe {
    pub source: Source,
    pub fields: Vec<String>,
}

impl Probe {
    pub fn object(path: &Path, fields: &[&str]) -> Self {
        let fields = fields.iter().map(|field| (*field).to_owned()).collect();
        Self { source: Source::Object(path.clone()), fields }
    }

    pub fn count(path: &Path) -> Self {
        Self { source: Source::Count(path.clone()), fields: vec!["count".to_owned()] }
    }

    pub fn is_of_object(&self) -> bool {
        matches!(self.source, Source::Object(_))
    }

    pub fn digest(&self, value: &Value) -> String {
        token::digest(self.fields.iter().map(|f| field_digest(value, f)).collect::<String>())
    }
}

/// Holds digests rather than values, so it carries no personal data.
#[derive(Clone, Serialize, Deserialize)]
pub struct Check {
    pub what: Text,
    pub source: Source,
    pub expected: BTreeMap<String, String>,
    /// The values of a few plain fields, with which a change can be told in words.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    was: BTreeMap<String, Value>,
}

impl PartialEq for Check {
    fn eq(&self, other: &Self) -> bool {
        (&self.what, &self.source, &self.expected) == (&other.what, &other.source, &other.expected)
    }
}

impl Check {
    pub fn of_digests(what: Text, source: Source, expected: BTreeMap<String, String>) -> Self {
        Self { what, source, expected, was: BTreeMap::new() }
    }

    pub fn new<'a>(
        what: Text,
        source: Source,
        value: &Value,
        fields: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let expect = |field: &str| (field.to_owned(), field_digest(value, field));
        let expected: BTreeMap<_, _> = fields.into_iter().map(expect).collect();
        let plain = expected.keys().filter(|field| drift::is_plain(field));
        let was = plain.filter_map(|field| Some((field.clone(), value.get(field)?.clone())));
        Self { what, source, was: was.collect(), expected }
    }

    pub fn fields<T: Resource>(found: &Found<T>, fields: &[&str]) -> Self {
        let source = Source::Object(found.path.clone());
        Self::new(found.title(), source, &found.raw, fields.iter().copied())
    }

    /// The same rows, each the same in `fields`.
    pub fn rows<T>(what: Text, listing: &Path, rows: &[Found<T>], fields: &[&str]) -> Self {
        let rows = rows.iter().map(|row| row.raw.clone()).collect();
        let fields = fields.iter().copied().chain(["id"]);
        Self::new(what, Source::List(listing.clone()), &rows, fields)
    }

    /// The same in every field but `ignored`.
    pub fn whole(what: Text, source: Source, value: &Value, ignored: &[&str]) -> Self {
        let objects = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let keys = objects.iter().filter_map(Value::as_object).flat_map(|object| object.keys());
        let fields: BTreeSet<&str> = keys.map(String::as_str).chain(["id"]).collect();
        Self::new(what, source, value, fields.into_iter().filter(|f| !ignored.contains(f)))
    }

    pub fn count(what: Text, listing: &Path, count: usize) -> Self {
        Self::new(what, Source::Count(listing.clone()), &json!({"count": count}), ["count"])
    }

    /// Whether sending `request` would change what this rests on.
    pub fn is_spoilt_by(&self, request: &Request) -> bool {
        let (Source::Object(path) | Source::List(path) | Source::Count(path)) = &self.source;
        let Some(below) = request.path.without_query().strip_prefix(path.without_query()) else {
            return false;
        };
        let depth = below.matches('/').count();
        let sets_a_field = || {
            self.expected
                .keys()
                .any(|field| request.body.get(field.split('.').next().unwrap_or(field)).is_some())
        };
        match (&self.source, request.method) {
            (Source::Object(_), Method::Patch) => depth == 0 && sets_a_field(),
            (Source::Object(_), _) => depth == 0,
            (Source::List(_), Method::Patch) => depth > 1 || sets_a_field(),
            (Source::List(_), _) => true,
            (Source::Count(_), _) => false,
        }
    }

    /// What has changed, in words; `None` if nothing that matters has.
    pub fn drift(&self, current: &Value) -> Option<Text> {
        let what = &self.what;
        if current.is_null() {
            return Some(say!(drift_gone, what));
        }
        let differing = self.expected.iter().filter(|(f, was)| field_digest(current, f) != **was);
        let changed: BTreeSet<&str> = differing.filter_map(|(f, _)| f.split('.').next()).collect();
        if changed.is_empty() {
            None
        } else if changed.contains("id") || changed.contains("count") {
            Some(say!(drift_changed, what))
        } else {
            let told =
                |field: &str| drift::describe(field, self.was.get(field), current.get(field));
            let fields = Text::join(changed.into_iter().map(told), ", ");
            Some(say!(drift_changed_fields, what, fields))
        }
    }
}

pub fn field_digest(value: &Value, field: &str) -> String {
    let mut digest = token::digest_json(&project(value, field));
    digest.truncate(32);
    digest
}

fn project(value: &Value, field: &str) -> Value {
    if let Value::Array(rows) = value {
        return rows.iter().map(|row| project(row, field)).collect();
    }
    match (field.split_once('.'), &value[field]) {
        (Some((outer, inner)), _) => project(&value[outer], inner),
        // pretix lists related ids in no fixed order.
        (None, Value::Array(ids)) if ids.iter().all(Value::is_u64) => {
            ids.iter().filter_map(Value::as_u64).collect::<BTreeSet<_>>().into_iter().collect()
        }
        (None, single) => single.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_fields_count() {
        let order =
            |price, scans| json!({"ids": [1, 2], "positions": [{"price": price, "scans": scans}]});
        let source = Source::Object(Path::events());
        let check =
            Check::new("order A".into(), source, &order("5", 0), ["positions.price", "ids"]);
        assert_eq!(check.drift(&order("5", 1)), None);
        assert_eq!(check.drift(&json!({"ids": [2, 1], "positions": [{"price": "5"}]})), None);
        assert_eq!(check.drift(&order("6", 0)).unwrap().to_string(), "order A changed (tickets)");
        assert_eq!(check.drift(&Value::Null).unwrap().to_string(), "order A no longer exists");
    }

    #[test]
    fn a_plain_field_is_told_from_what_to_what_and_a_personal_one_is_only_named() {
        let order = |status, email| json!({"status": status, "email": email});
        let (old, source) = (order("n", "ada@example.org"), Source::Object(Path::events()));
        let check = Check::new("order A".into(), source, &old, ["status", "email"]);
        assert!(!serde_json::to_string(&check).unwrap().contains("ada"));
        assert_eq!(
            check.drift(&order("p", "bo@example.org")).unwrap().to_string(),
            "order A changed (email address, status from pending to paid)"
        );
    }

    #[test]
    fn a_row_added_to_an_empty_list_is_drift() {
        let check = Check::whole("quotas".into(), Source::List(Path::events()), &json!([]), &[]);
        assert_eq!(check.drift(&json!([])), None);
        assert_eq!(check.drift(&json!([{"id": 1}])).unwrap().to_string(), "quotas changed");
    }
}
