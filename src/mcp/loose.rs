//! Messages that rmcp would refuse, although what they mean is plain.

use serde_json::Value;

use crate::toolkit::input::unwrap_json;

/// The message with its `arguments` as an object, if they came as null, `[]` or JSON in a string.
pub fn mend(message: &[u8]) -> Option<Vec<u8>> {
    // Most messages are fine, and are not parsed for this.
    let mut after_key = str::from_utf8(message).ok()?.split(r#""arguments""#).skip(1);
    if after_key.all(|rest| rest.trim_start_matches([' ', ':']).starts_with('{')) {
        return None;
    }
    let mut message: Value = serde_json::from_slice(message).ok()?;
    let params = message.get_mut("params")?.as_object_mut()?;
    match unwrap_json(params.shift_remove("arguments")?) {
        Value::Object(arguments) => drop(params.insert("arguments".to_owned(), arguments.into())),
        none if none.is_null() || none == "" || none.as_array().is_some_and(Vec::is_empty) => {}
        _ => return None,
    }
    serde_json::to_vec(&message).ok()
}
