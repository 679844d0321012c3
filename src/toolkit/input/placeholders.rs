//! Some models fill every optional argument, with "", 0, [] or "null" where they have nothing to say.

use serde_json::{Map, Value};

use super::unwrap_json;
use crate::toolkit::schema::AS_JSON;

/// More empty values than this in one call are not each meant.
const MOST_MEANT: usize = 2;

/// Where an empty value may be meant, so that it is dropped only among other placeholders.
#[derive(Clone, Copy)]
pub struct Meant<'a> {
    /// Names, with dots for one within another.
    pub names: &'a [&'a str],
    /// A count of 0 could be taken for "none" or for "unlimited".
    pub zero_counts: bool,
}

#[derive(Default)]
struct Seen {
    sure: usize,
    doubtful: usize,
}

pub fn drop_placeholders(schema: &Value, arguments: &mut Value, meant: Meant) {
    let mut seen = Seen::default();
    sweep("", schema, arguments, meant, &mut seen);
    if seen.doubtful > 0 && (seen.sure > 0 || seen.doubtful > MOST_MEANT) {
        sweep("", schema, arguments, Meant { names: &[], zero_counts: false }, &mut seen);
    }
}

fn sweep(place: &str, schema: &Value, value: &mut Value, meant: Meant, seen: &mut Seen) {
    if value.is_string() && matches!(schema["type"].as_str(), Some("object" | "array")) {
        *value = unwrap_json(value.take());
    }
    match (value, schema["properties"].as_object()) {
        (Value::Array(entries), _) if schema["items"]["type"] == "object" => {
            entries.iter_mut().for_each(|entry| sweep(place, &schema["items"], entry, meant, seen));
        }
        (Value::Object(fields), Some(known)) => fields.retain(|key, field| {
            let Some(inner) = known.get(key) else { return true };
            let name = if place.is_empty() { key.clone() } else { format!("{place}.{key}") };
            // Programs send null for what they were not given, so it says nothing about the rest.
            let was_empty = !field.is_null() && is_placeholder(inner, field);
            sweep(&name, inner, field, meant, seen);
            if is_required(schema, key) || !is_placeholder(inner, field) {
                return true;
            }
            let is_count = meant.zero_counts && *field == 0 && inner.get("maximum").is_some();
            let is_bare = *field == "" || field.as_array().is_some_and(Vec::is_empty);
            if is_count || is_bare && meant.names.contains(&name.as_str()) {
                seen.doubtful += 1;
                return true;
            }
            seen.sure += usize::from(was_empty && !field.is_object());
            false
        }),
        (Value::Object(fields), None) if schema["type"] == "object" => unpack(fields),
        _ => {}
    }
}

/// See [`AS_JSON`].
fn unpack(fields: &mut Map<String, Value>) {
    let Some(packed) = fields.get(AS_JSON).cloned().map(unwrap_json) else { return };
    if packed.is_object() || packed.is_null() || packed.as_str().is_some_and(is_blank) {
        fields.shift_remove(AS_JSON);
    }
    if let Value::Object(more) = packed {
        fields.extend(more);
    }
}

fn is_required(schema: &Value, key: &str) -> bool {
    schema["required"].as_array().is_some_and(|names| names.iter().any(|name| name == key))
}

fn is_blank(text: &str) -> bool {
    matches!(text.trim(), "" | "null" | "undefined")
}

fn is_placeholder(schema: &Value, value: &Value) -> bool {
    let is_never_zero = schema["minimum"].as_i64().is_some_and(|least| least > 0);
    match value {
        Value::Null => true,
        Value::Bool(_) => false,
        Value::Number(number) => is_never_zero && number.as_f64() == Some(0.0),
        Value::String(text) => {
            let word = text.trim().to_lowercase();
            // "None" can be a name, an answer or a choice.
            let could_be_meant = match schema["enum"].as_array() {
                Some(choices) => choices.iter().any(|choice| *choice == word),
                None => schema["type"] == "string",
            };
            is_blank(text)
                || is_never_zero && word == "0"
                || !could_be_meant && matches!(&*word, "none" | "null" | "nil" | "n/a")
        }
        // An entry that needs no field, such as a nameless guest, counts even when it is empty.
        Value::Array(entries) => {
            let item = &schema["items"];
            let may_be_bare = item["type"] == "object" && item.get("required").is_none();
            entries.iter().all(|entry| !may_be_bare && is_placeholder(item, entry))
        }
        Value::Object(fields) => fields.iter().all(|(key, field)| {
            let is_left_over =
                |inner| field.is_null() || is_required(schema, key) && is_placeholder(inner, field);
            schema["properties"].get(key).is_some_and(is_left_over)
        }),
    }
}
