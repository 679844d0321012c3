//! Some models fill every optional argument, with "", 0, [] or "null" where they have nothing to say.

use serde_json::{Map, Value};

use super::unwrap_json;
use crate::toolkit::schema::AS_JSON;

/// Where an empty value may be meant. Names have dots for one within another.
#[derive(Clone, Copy, Default)]
pub struct Meant<'a> {
    /// These empty a field, unless the call has other placeholders.
    pub emptying: &'a [&'a str],
    /// Leaving one of these out would widen the call, so it stays unless all around it is filled in.
    pub narrowing: &'a [&'a str],
    /// A count of 0 could be taken for "none" or for "unlimited".
    pub zero_counts: bool,
}

/// Returns the names of the empty values that were dropped from a call that is not filled in all over.
pub fn drop_placeholders(schema: &Value, arguments: &mut Value, meant: Meant) -> Vec<String> {
    let mut sweep = Sweep { meant, has_placeholders: false, is_second: false, dropped: Vec::new() };
    sweep.over("", schema, arguments);
    if sweep.has_placeholders {
        sweep.is_second = true;
        sweep.over("", schema, arguments);
    }
    sweep.dropped
}

struct Sweep<'a> {
    meant: Meant<'a>,
    has_placeholders: bool,
    /// The first has shown that this caller sends placeholders.
    is_second: bool,
    dropped: Vec<String>,
}

impl Sweep<'_> {
    fn over(&mut self, place: &str, schema: &Value, value: &mut Value) {
        if value.is_string() && matches!(schema["type"].as_str(), Some("object" | "array")) {
            *value = unwrap_json(value.take());
        }
        match (value, schema["properties"].as_object()) {
            (Value::Array(entries), _) if schema["items"]["type"] == "object" => {
                entries.iter_mut().for_each(|entry| self.over(place, &schema["items"], entry));
            }
            (Value::Object(fields), Some(known)) => {
                let is_filled = fields.len() >= known.len() - known.len() / 5;
                fields.retain(|key, field| {
                    let Some(inner) = known.get(key) else { return true };
                    let name =
                        if place.is_empty() { key.clone() } else { format!("{place}.{key}") };
                    self.over(&name, inner, field);
                    is_required(schema, key) || self.keeps(name, inner, field, is_filled)
                });
            }
            (Value::Object(fields), None) if schema["type"] == "object" => unpack(fields),
            _ => {}
        }
    }

    fn keeps(&mut self, name: String, schema: &Value, value: &Value, is_filled: bool) -> bool {
        if !is_placeholder(schema, value) {
            return true;
        }
        // Programs send null for what they were not given, so it says nothing about the rest.
        if value.is_null() || value.is_object() {
            return false;
        }
        let is_bare = *value == "" || value.as_array().is_some_and(Vec::is_empty);
        let is_count = self.meant.zero_counts && *value == 0 && schema.get("maximum").is_some();
        let is_narrowing = self.meant.narrowing.contains(&&*name) && (is_bare || value.is_array());
        let is_emptying = is_bare && self.meant.emptying.contains(&&*name);
        // In a list of guests, a quantity of 0 is more likely meant.
        let stays = is_narrowing
            || is_count && name.contains('.')
            || (is_emptying || is_count) && !self.is_second;
        if stays && !is_filled {
            return true;
        }
        self.has_placeholders = true;
        self.dropped.extend((is_bare && !is_filled).then_some(name));
        false
    }
}

/// See [`AS_JSON`]. Text that cannot be read, or that contradicts the other keys, stays to be refused.
fn unpack(fields: &mut Map<String, Value>) {
    let more = match fields.get(AS_JSON).cloned().map(unwrap_json) {
        Some(Value::Object(more)) => more,
        Some(none) if none.is_null() || none.as_str().is_some_and(is_blank) => Map::new(),
        _ => return,
    };
    if more.iter().all(|(key, value)| fields.get(key).is_none_or(|other| other == value)) {
        fields.shift_remove(AS_JSON);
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
