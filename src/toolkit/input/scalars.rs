//! Numbers, flags and text in the forms in which they arrive.

use serde_json::Value;

use super::MOST_CHARS;

/// The largest integer that pretix's database takes.
const MOST: i64 = i32::MAX as i64;

pub(super) fn coerce(kind: &str, schema: &Value, value: Value) -> Result<Value, String> {
    let text = match value {
        Value::String(text) => text,
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ if kind == "string" => return Err("must be text".to_owned()),
        _ => String::new(),
    };
    match kind {
        "integer" => integer(schema, text.trim()),
        "boolean" => boolean(text.trim()),
        _ => string(schema, text),
    }
}

fn integer(schema: &Value, text: &str) -> Result<Value, String> {
    // "1.000" may mean a thousand.
    let whole = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text);
    let number: i64 =
        whole.trim_start_matches('#').parse().map_err(|_| "must be a whole number")?;
    let least = schema["minimum"].as_i64().unwrap_or(-MOST);
    let most = schema["maximum"].as_i64().unwrap_or(MOST);
    match number {
        _ if number < least => Err(format!("must be at least {least}")),
        _ if number > most => Err(format!("must be at most {most}")),
        _ => Ok(number.into()),
    }
}

fn boolean(text: &str) -> Result<Value, String> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true.into()),
        "false" | "no" | "off" | "0" => Ok(false.into()),
        _ => Err("must be true or false".to_owned()),
    }
}

fn string(schema: &Value, text: String) -> Result<Value, String> {
    let length = text.chars().count() as u64;
    let least = schema["minLength"].as_u64().unwrap_or(0);
    let most = schema["maxLength"].as_u64().unwrap_or(MOST_CHARS);
    if !(least..=most).contains(&length) {
        return Err(format!("has {length} characters; it takes {least} to {most}"));
    }
    if text.contains('\0') {
        return Err("must not hold a null character".to_owned());
    }
    let Some(choices) = schema["enum"].as_array() else { return Ok(text.into()) };
    let word = text.trim().to_lowercase().replace([' ', '-'], "_");
    let is_meant = |choice: &&Value| choice.as_str().is_some_and(|c| c.eq_ignore_ascii_case(&word));
    // What is not a choice may still be an alias, which only the type knows.
    Ok(choices.iter().find(is_meant).cloned().unwrap_or(word.into()))
}
