//! An event's time zone, currency and languages, applied to what pretix returns.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Map, Value};

use crate::domain::{Currency, Money, Problem, Result, Text, Time};

/// Texts in the other languages, by language and then by field.
pub type Translations = BTreeMap<String, BTreeMap<String, String>>;

const TRANSLATED: [&str; 8] = [
    "answer",
    "description",
    "frontpage_text",
    "help_text",
    "location",
    "name",
    "question",
    "value",
];

#[derive(Clone)]
pub struct Locale {
    pub zone: TimeZone,
    pub currency: Currency,
    pub language: String,
    /// Those that the shop offers, the default among them.
    pub languages: Vec<String>,
}

impl Locale {
    /// From pretix's JSON for the event and for its settings.
    pub fn of(event: &Value, settings: &Value) -> Result<Self> {
        let language = settings["locale"]
            .as_str()
            .or_else(|| event["name"].as_object()?.keys().next().map(String::as_str));
        let language = language.unwrap_or("en").to_owned();
        let zone = event["timezone"].as_str().unwrap_or("UTC");
        Ok(Self {
            zone: TimeZone::get(zone).map_err(Problem::internal)?,
            currency: serde_json::from_value(event["currency"].clone())?,
            languages: serde_json::from_value(settings["locales"].clone())
                .unwrap_or_else(|_| vec![language.clone()]),
            language,
        })
    }

    /// pretix's code for a language that the shop offers.
    pub fn offered(&self, language: &str) -> Result<String> {
        let found = self.languages.iter().find(|known| known.eq_ignore_ascii_case(language.trim()));
        found.cloned().ok_or_else(|| {
            Problem::invalid(format!("the event offers {} only.", self.languages.join(", "))).next(
                "Use one of those, or add the language to `locales` with update_event_settings.",
            )
        })
    }

    pub fn money(&self, amount: Money) -> Text {
        self.currency.show(amount)
    }

    pub fn time(&self, at: Timestamp) -> Text {
        Time::show(at, &self.zone)
    }

    /// The text that the shop shows in its default language.
    pub fn pick<'a>(&self, texts: &'a Map<String, Value>) -> &'a str {
        let filled = |text: &'a Value| text.as_str().filter(|text| !text.is_empty());
        let own = texts.get(&self.language).and_then(filled);
        own.or_else(|| texts.values().find_map(filled)).unwrap_or_default()
    }

    /// Turns language maps into plain text with `translations` beside it, and times into local ones.
    pub fn localise(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.localise(item)),
            Value::Object(object) => self.localise_object(object),
            _ => {}
        }
    }

    /// Leaves the default language's text in `value`, and moves the others to `translations`.
    pub fn split_text(&self, key: &str, value: &mut Value, translations: &mut Translations) {
        let Some(texts) = value.as_object() else { return };
        for (language, text) in texts.iter().filter(|(language, _)| **language != self.language) {
            if let Some(text) = text.as_str().filter(|text| !text.is_empty()) {
                translations
                    .entry(language.clone())
                    .or_default()
                    .insert(key.to_owned(), text.to_owned());
            }
        }
        *value = self.pick(texts).into();
    }

    fn localise_object(&self, object: &mut Map<String, Value>) {
        let mut translations = Translations::new();
        for (key, value) in object.iter_mut() {
            match value {
                Value::Object(_) if TRANSLATED.contains(&key.as_str()) => {
                    self.split_text(key, value, &mut translations)
                }
                Value::String(text) if holds_time(key) => {
                    if let Ok(at) = text.parse() {
                        *text = Time::local(at, &self.zone);
                    }
                }
                inner => self.localise(inner),
            }
        }
        if !translations.is_empty() {
            object.insert("translations".to_owned(), serde_json::json!(translations));
        }
    }
}

fn holds_time(key: &str) -> bool {
    matches!(key, "created" | "datetime" | "expires" | "initialized" | "issuance" | "last_modified")
        || ["date_", "presale_"].iter().any(|start| key.starts_with(start))
        || ["_date", "_from", "_until"].iter().any(|end| key.ends_with(end))
}
