//! Translated fields. pretix replaces a whole language map, so a change is merged into it.

use serde_json::{Map, Value};

use super::fields::not_set;
use super::{Fields, Row};
use crate::domain::{Problem, Text};

impl Fields<'_> {
    /// `value` is in the default language; the others come from `translations`.
    pub fn text(mut self, key: &str, label: Text, value: Option<String>) -> Self {
        let locale = self.locale;
        let before = self.current.and_then(|current| current[key].as_object());
        let mut texts = before.cloned().unwrap_or_default();
        let mut given = Vec::new();
        match self.given_or_cleared(key, value, String::new()) {
            Some(_) if self.is_cleared(key) => {
                given.extend(texts.keys().map(|language| (language.clone(), String::new())));
            }
            value => given.extend(value.map(|value| (locale.language.clone(), value))),
        }
        for (language, fields) in self.extras.into_iter().flat_map(|extras| &extras.translations) {
            let Some(text) = fields.get(key) else { continue };
            let language = self.keep("translations", locale.offered(language));
            given.extend(language.map(|language| (language, text.clone())));
        }
        if given.is_empty() {
            return self;
        }
        texts.extend(given.into_iter().map(|(language, text)| (language, text.into())));
        texts.retain(|_, text| *text != "");
        let rows = self.language_rows(label, before, &texts);
        if rows.iter().all(|row| row.minor) {
            self.given.push(key.to_owned());
            return self;
        }
        // pretix takes an empty map, but not null, for every translated field.
        self.push(key, texts.into(), rows)
    }

    /// Like [`Self::text`], for a field that must not end up empty.
    pub fn name(self, key: &str, label: Text, value: Option<String>) -> Self {
        let mut fields = self.text(key, label, value.map(|name| name.trim().to_owned()));
        if fields.resulting(key).as_object().is_none_or(Map::is_empty) {
            fields.keep::<()>(key, Err(Problem::invalid("must not be empty.")));
        }
        fields
    }

    fn language_rows(
        &self,
        label: Text,
        before: Option<&Map<String, Value>>,
        after: &Map<String, Value>,
    ) -> Vec<Row> {
        let mut languages: Vec<&String> =
            after.keys().chain(before.into_iter().flat_map(Map::keys)).collect();
        languages.sort_by_key(|language| (**language != self.locale.language, *language));
        languages.dedup();
        let show = |texts: Option<&Map<String, Value>>, language: &str| {
            let text = texts.and_then(|texts| texts.get(language)?.as_str());
            text.filter(|text| !text.is_empty()).map_or_else(not_set, Text::from)
        };
        let row = |language: &String| {
            let label = if *language == self.locale.language {
                label.clone()
            } else {
                label.noting(language)
            };
            let (old, new) = (show(before, language), show(Some(after), language));
            let minor = old == new;
            Row { minor, ..Row::new(label, self.current.map(|_| old), new) }
        };
        languages.into_iter().map(row).collect()
    }
}
