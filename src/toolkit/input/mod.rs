//! Arguments as models and people write them, brought into the shape of the tool's schema.

mod placeholders;
mod scalars;
mod strays;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use self::placeholders::{Meant, drop_placeholders};
pub use self::strays::{drop_bookkeeping, take_strangers};
use crate::domain::{MASK, Problem, Result, excerpt, nearest};

/// Unless the schema says otherwise.
const MOST_CHARS: u64 = 20_000;
const MOST_ITEMS: u64 = 5_000;

/// Reads every unambiguous form, and refuses the rest with the place and the cause.
pub fn coerce(schema: &Value, value: Value) -> Result<Value> {
    coerce_at("", schema, value)
}

/// An agent that copies a masked value from a result would overwrite the real one with the mask.
pub fn refuse_masked(arguments: &Value) -> Result<()> {
    /// The agent's own words to the approver, which may well speak of a masked value.
    const REMARKS: [&str; 2] = ["reason", "title"];
    fn is_masked(value: &Value) -> bool {
        match value {
            Value::String(text) => text.to_ascii_lowercase().contains(MASK),
            Value::Array(entries) => entries.iter().any(is_masked),
            Value::Object(fields) => first_masked(fields).is_some(),
            _ => false,
        }
    }
    fn first_masked(fields: &Map<String, Value>) -> Option<&String> {
        let mut values = fields.iter().filter(|(name, _)| !REMARKS.contains(&name.as_str()));
        values.find(|(_, value)| is_masked(value)).map(|(name, _)| name)
    }
    match arguments.as_object().and_then(first_masked) {
        Some(name) => Err(Problem::invalid(format!(
            "{} holds {MASK}, which stands for a value that you may not see.",
            excerpt(name)
        ))
        .next("Leave the field out to keep its value, or ask the organiser for the real one.")),
        None => Ok(()),
    }
}

/// `arguments` must have been coerced.
pub fn parse<A: DeserializeOwned>(arguments: &Value) -> Result<A> {
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        let cause = error.inner().to_string();
        // serde loses the path of a field that is flattened into the arguments.
        let is_quoted = |value: &Value| {
            value.as_str().is_some_and(|text| cause.contains(&format!("`{text}`, expected")))
        };
        let mut given = arguments.as_object().into_iter().flatten();
        let place = match (error.path().iter().len(), given.find(|(_, value)| is_quoted(value))) {
            (0, Some((name, _))) => name.clone(),
            (0, None) => "arguments".to_owned(),
            _ => error.path().to_string(),
        };
        // serde would quote an unknown variant in full.
        let cause = cause
            .split_once(", expected ")
            .map_or(cause.clone(), |(_, known)| format!("must be {known}"));
        Problem::invalid(format!("{cause}.")).at(place)
    })
}

pub fn coerce_at(place: &str, schema: &Value, value: Value) -> Result<Value> {
    match schema["type"].as_str() {
        Some("object") => object(place, schema, value),
        Some("array") => array(place, schema, value),
        Some(kind) => scalars::coerce(kind, schema, value).map_err(|cause| refuse(place, &cause)),
        None => Ok(value),
    }
}

fn object(place: &str, schema: &Value, value: Value) -> Result<Value> {
    let Value::Object(given) = unwrap_json(value) else {
        return Err(refuse(place, "must be an object"));
    };
    let properties = schema["properties"].as_object();
    let mut object = Map::new();
    for (key, value) in given {
        let inner = match properties {
            None => &schema["additionalProperties"],
            Some(known) => known.get(&key).ok_or_else(|| unknown_key(place, &key, known))?,
        };
        // In a free-form object, null and "" are values; the tool decides what they mean.
        let is_blank = value.is_null() || (value == "" && inner["type"] != "string");
        if !is_blank || inner.is_null() {
            let name: String = key.chars().take(60).collect();
            let place = if place.is_empty() { name } else { format!("{place}.{name}") };
            object.insert(key, coerce_at(&place, inner, value)?);
        }
    }
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let missing: Vec<&str> = required.filter(|name| !object.contains_key(*name)).collect();
    if missing.is_empty() {
        return Ok(object.into());
    }
    Err(refuse(place, &format!("missing: {}", missing.join(", "))))
}

fn array(place: &str, schema: &Value, value: Value) -> Result<Value> {
    let items = match unwrap_json(value) {
        Value::Array(items) => items,
        Value::String(text) if schema["items"]["type"] != "object" => {
            split_list(&schema["items"], &text)
        }
        single => vec![single],
    };
    let least = schema["minItems"].as_u64().unwrap_or(0);
    let most = schema["maxItems"].as_u64().unwrap_or(MOST_ITEMS);
    if !(least..=most).contains(&(items.len() as u64)) {
        return Err(refuse(
            place,
            &format!("has {} entries; it takes {least} to {most}", items.len()),
        ));
    }
    let item = |(index, item)| coerce_at(&format!("{place}[{index}]"), &schema["items"], item);
    items.into_iter().enumerate().map(item).collect()
}

/// Lines are entries. Within a single line, commas and semicolons separate them; between
/// numbers, so do spaces.
fn split_list(item_schema: &Value, text: &str) -> Vec<Value> {
    let text = text.trim();
    let text = text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(text);
    let separators: &[char] = match item_schema["type"].as_str() {
        Some("integer") => &[',', ';', ' ', '\t', '\n', '\r'],
        _ if text.contains(['\n', '\r']) => &['\n', '\r'],
        _ => &[',', ';'],
    };
    let entries = text.split(separators).map(|entry| entry.trim().trim_end_matches([',', ';']));
    entries
        .map(|entry| entry.trim_matches(['"', '\'']))
        .filter(|e| !e.is_empty())
        // Enough to be refused, without a value for each of millions.
        .take(10 * MOST_ITEMS as usize)
        .map(Value::from)
        .collect()
}

/// A list or object that arrived as JSON inside a string.
pub fn unwrap_json(value: Value) -> Value {
    let inner = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    inner.filter(|inner| inner.is_array() || inner.is_object()).unwrap_or(value)
}

fn unknown_key(place: &str, key: &str, known: &Map<String, Value>) -> Problem {
    let names = Vec::from_iter(known.keys().map(String::as_str));
    let meant = nearest(key, names.iter().copied()).unwrap_or_default();
    // What is nearest in spelling need not be so in meaning.
    refuse(place, &format!("{} is not known; the nearest name is {meant}", excerpt(key)))
        .next(format!("Call again with names from: {}.", names.join(", ")))
}

fn refuse(place: &str, cause: &str) -> Problem {
    Problem::invalid(format!("{cause}.")).at(if place.is_empty() { "arguments" } else { place })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::domain::seeded;

    fn read(arguments: Value) -> Result<Value, String> {
        let schema = json!({"type": "object", "properties": {
            "size": {"type": "integer", "minimum": 1},
            "active": {"type": "boolean"},
            "price": {"type": "string", "maxLength": 8},
            "mode": {"type": "string", "enum": ["set", "C"]},
            "ids": {"type": "array", "items": {"type": "integer"}},
            "codes": {"type": "array", "items": {"type": "string"}},
            "rows": {"type": "array", "items": {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}},
        }});
        coerce(&schema, arguments).map_err(|problem| problem.to_string())
    }

    #[test]
    fn loose_forms_become_the_strict_one() {
        let loose = json!({
            "size": " 30.0", "active": "Yes", "price": 19.5, "mode": " SET", "ids": 7,
            "codes": null, "rows": "[{\"n\": \"1\"}]",
        });
        let strict = json!({
            "size": 30, "active": true, "price": "19.5", "mode": "set", "ids": [7], "rows": [{"n": 1}],
        });
        assert_eq!(read(loose), Ok(strict));
    }

    #[test]
    fn a_refusal_names_the_place_and_the_cause() {
        for (arguments, expected) in [
            (json!({"sise": 1}), "arguments: \"sise\" is not known; the nearest name is size."),
            (json!({"size": 1.5}), "size: must be a whole number."),
            (json!({"size": "1.000"}), "size: must be a whole number."),
            (json!({"size": 0}), "size: must be at least 1."),
            (json!({"active": "maybe"}), "active: must be true or false."),
            (json!({"price": "123456789"}), "price: has 9 characters; it takes 0 to 8."),
            (json!({"price": "a\u{0}"}), "price: must not hold a null character."),
            (json!({"rows": [{"n": 1}, {}]}), "rows[1]: missing: n."),
        ] {
            assert_eq!(read(arguments), Err(expected.to_owned()));
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_usual_spelling_gives_the_same_list(
            ids in prop::collection::vec(0u32..1_000_000, 1..20),
            separator in prop::sample::select(vec![",", ", ", ";", "\n", ",\r\n"]),
            (open, close) in prop::sample::select(vec![("", ""), ("[", "]"), (" ", "\n")]),
            quote in prop::sample::select(vec!["", "\"", "'"]),
        ) {
            let written = |prefix: &str| {
                let entries: Vec<_> = ids.iter().map(|id| format!("{quote}{prefix}{id}{quote}")).collect();
                format!("{open}{}{close}", entries.join(separator))
            };
            let codes: Vec<_> = ids.iter().map(|id| format!("X{id}")).collect();
            let read = read(json!({"ids": written(""), "codes": written("X")}));
            prop_assert_eq!(read, Ok(json!({"ids": ids, "codes": codes})));
        }

        #[test]
        fn coercing_twice_changes_nothing(
            key in prop::sample::select(vec!["size", "active", "price", "mode", "ids", "codes", "rows"]),
            text in "[\\[\\]{}\",:; 0-9n.e-]{0,12}|\\PC{0,20}",
        ) {
            if let Ok(once) = read(json!({key: text})) {
                prop_assert_eq!(read(once.clone()), Ok(once));
            }
        }
    }
}
