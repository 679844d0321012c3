//! pretix's error messages, which can quote a buyer's data or a gift card's secret.

use serde_json::Value;

use crate::domain::{MASK, Text};

/// The messages in an error body of any shape. The masked rendering keeps only plain prose.
pub fn complaint(body: &Value) -> Text {
    let mut messages = Vec::new();
    collect("", body, &mut messages);
    messages.dedup();
    let texts = messages.into_iter().take(5).map(|(field, message)| {
        let message: String = message.chars().take(400).collect();
        let place = if field.is_empty() { field } else { field + ": " };
        Text::from(place) + Text::masked_as(&message, prose_only(&message))
    });
    Text::join(texts, " ")
}

fn collect(field: &str, value: &Value, messages: &mut Vec<(String, String)>) {
    match value {
        Value::String(message) => messages.push((field.to_owned(), message.clone())),
        Value::Array(items) => items.iter().for_each(|item| collect(field, item, messages)),
        Value::Object(fields) => {
            for (key, inner) in fields {
                let is_general = matches!(key.as_str(), "detail" | "non_field_errors");
                collect(if is_general { field } else { key }, inner, messages);
            }
        }
        _ => {}
    }
}

/// pretix writes its own words in lower case, and sets values off by quotes or capitals.
fn prose_only(message: &str) -> String {
    const QUOTES: [char; 4] = ['"', '\'', '“', '”'];
    const OPENERS: &[&str] = &[
        "A", "An", "Cannot", "Date", "Datetime", "Time", "Use", "Consider", "Ensure", "Enter",
        "Events", "External", "Full", "If", "Invalid", "It", "No", "One", "Only", "Partial",
        "Please", "Setting", "The", "There", "This", "Unknown", "We", "You",
    ];
    let mut kept: Vec<&str> = Vec::new();
    let mut quoted = false;
    for word in message.split_whitespace() {
        let bare = word.trim_matches(['.', ',', ':', ';', '!', '?', '(', ')']);
        quoted |= bare.starts_with(QUOTES);
        let is_prose = !quoted && (OPENERS.contains(&bare) || is_plain(bare));
        quoted &= !bare.ends_with(QUOTES);
        if is_prose {
            kept.push(word);
        } else if kept.last() != Some(&MASK) {
            kept.push(MASK);
        }
    }
    kept.join(" ")
}

fn is_plain(word: &str) -> bool {
    let is_lower = word.len() < 16 && word.bytes().all(|b| b.is_ascii_lowercase() || b == b'-');
    let is_digits = |text: &str| text.len() < 5 && text.bytes().all(|b| b.is_ascii_digit());
    let is_permission = word.starts_with("event.settings.") && word.ends_with(":write");
    let (whole, cents) = word.split_once('.').unwrap_or((word, ""));
    is_lower || (is_digits(whole) && is_digits(cents)) || word == "ID" || is_permission
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_shape_of_error_is_read() {
        for (body, expected) in [
            (json!({"detail": "Not so."}), "Not so."),
            (json!(["Not so."]), "Not so."),
            (json!({"positions": [{}, {"item": ["Not so."]}]}), "item: Not so."),
        ] {
            assert_eq!(complaint(&body).for_agent(crate::domain::PiiMode::Full), expected);
        }
    }

    #[test]
    fn quoted_values_do_not_reach_the_agent() {
        for (message, expected) in [
            ("The gift card XK3JQ9AB7 was redeemed.", "The gift card [masked] was redeemed."),
            ("\"ada lovelace\" is not a valid choice.", "[masked] is not a valid choice."),
            ("Ada Lovelace, ada@example.org, +4930123456 left", "[masked] left"),
            (
                "Invalid amount, only 19.00 are available.",
                "Invalid amount, only 19.00 are available.",
            ),
        ] {
            assert_eq!(complaint(&json!({"detail": message})).to_string(), expected);
        }
    }
}
