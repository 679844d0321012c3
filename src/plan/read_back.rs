//! Comparing what pretix holds after a step with what the preview said.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::splice::Splice;
use super::{Shown, Step};
use crate::domain::{Money, OrderCode, Text, excerpt, say};
use crate::pretix::models::is_public;
use crate::pretix::picture;
use crate::shop::order::OrderFacts;

/// How an order stands once a step has run.
#[derive(Clone, Serialize, Deserialize)]
pub struct ExpectedOrder {
    /// `None` for the one that the step creates.
    pub order: Option<OrderCode>,
    /// One of these. There are several when pretix hides something that matters.
    pub outcomes: Vec<OrderFacts>,
    pub counts_invoices: bool,
    /// The order cannot stand like this unless the step has run.
    #[serde(default)]
    pub is_proof: bool,
}

impl Step {
    /// The fields that pretix has stored otherwise than they were sent. `stored` is its answer.
    pub fn stored_otherwise(&self, stored: &Value) -> Vec<Text> {
        if let Some(splice) = self.splice {
            // The text may have ended with the same line twice, so a cut need not show.
            let is_missing =
                splice == Splice::Append && !splice.shows_in(&self.request.body, stored);
            return Vec::from_iter(
                is_missing.then(|| say!(stored_another_text, step = self.title)),
            );
        }
        let pairs: Vec<(&Value, &Value)> = match (&self.request.body, stored) {
            (Value::Array(sent), Value::Array(stored)) if sent.len() != stored.len() => {
                return vec![say!(
                    made_another_number,
                    step = self.title,
                    made = stored.len(),
                    sent = sent.len()
                )];
            }
            (Value::Array(sent), Value::Array(stored)) => sent.iter().zip(stored).collect(),
            (sent, stored) => vec![(sent, stored)],
        };
        let mut found = BTreeSet::new();
        for (sent, stored) in pairs {
            for (key, sent) in sent.as_object().into_iter().flatten() {
                let Some(stored) = stored.get(key).filter(|stored| !agrees(key, sent, stored))
                else {
                    continue;
                };
                let row = self.rows.iter().find(|row| row.field.as_ref() == Some(key));
                let (title, label) = (&self.title, row.map_or(key.into(), |row| row.label.clone()));
                found.insert(if is_public(&self.request.path, key) {
                    let [sent, stored] =
                        [sent, stored].map(|value| excerpt(&Shown::plain(value).to_string()));
                    say!(stored_otherwise, title, stored, label, sent)
                } else {
                    say!(stored_another_value, title, label)
                });
            }
        }
        found.into_iter().collect()
    }
}

/// pretix trims text, writes numbers and times its own way, orders lists and fills in defaults.
fn agrees(key: &str, sent: &Value, stored: &Value) -> bool {
    match (sent, stored) {
        _ if sent == stored || is_blank(sent) && is_blank(stored) => true,
        // pretix rewrites an answer by the kind of its question, and adds plugins that others need.
        _ if key == "answer" && sent.is_string() => true,
        // pretix answers with the address at which it has stored a picture.
        _ if picture::SETTINGS.contains(&key) => is_blank(sent) == is_blank(stored),
        // pretix makes one up when there is none.
        _ if key == "identifier" && is_blank(sent) => true,
        // pretix drops a 0 after the country code, and all spacing.
        (Value::String(sent), Value::String(stored)) if key == "phone" => {
            let digits = |text: &str| text.replace(|c: char| !('1'..='9').contains(&c), "");
            digits(sent) == digits(stored)
        }
        (Value::Array(sent), Value::Array(stored)) => {
            let has = |all: &[Value], one: &Value| all.iter().any(|other| agrees(key, one, other));
            sent.iter().all(|one| has(stored, one))
                && (key == "plugins" || stored.len() <= sent.len())
        }
        (Value::Object(sent), Value::Object(stored)) => sent
            .iter()
            .all(|(key, sent)| stored.get(key).is_none_or(|stored| agrees(key, sent, stored))),
        (Value::Array(_) | Value::Object(_), _) | (_, Value::Array(_) | Value::Object(_)) => false,
        _ => {
            let [sent, stored] =
                [sent, stored].map(|value| Shown::plain(value).to_string().replace('\r', ""));
            let amount = |text: &str| Money::try_from(text.to_owned()).ok();
            let time = |text: &str| text.parse::<jiff::Timestamp>().ok();
            sent.trim() == stored.trim()
                || amount(&sent).is_some_and(|sent| Some(sent) == amount(&stored))
                || time(&sent).is_some_and(|sent| Some(sent) == time(&stored))
        }
    }
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(entries) => entries.is_empty(),
        Value::Object(fields) => fields.values().all(is_blank),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn another_spelling_agrees_and_another_value_does_not() {
        for (sent, stored, is_same) in [
            (json!("19"), json!("19.00"), true),
            (json!("2027-03-25T18:00:00Z"), json!("2027-03-25T19:00:00+01:00"), true),
            (json!([2, 1]), json!([1, 2]), true),
            (json!({}), json!(null), true),
            (json!([{"item": 1}]), json!([{"item": 1, "disabled": false}]), true),
            (json!("39.00"), json!("3.90"), false),
            (json!([1]), json!([1, 2]), false),
            (json!(null), json!(5), false),
            (json!({"en": "Gala"}), json!({"en": "Ball"}), false),
        ] {
            assert_eq!(agrees("field", &sent, &stored), is_same, "{sent} and {stored}");
        }
        assert!(agrees("identifier", &json!(null), &json!("K7NQ")));
        assert!(agrees("phone", &json!("+44 07911 123456"), &json!("+447911123456")));
        assert!(!agrees("phone", &json!("+44 07911 123456"), &json!("+447911123457")));
    }
}
