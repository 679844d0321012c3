//! The two files that can hold settings: `.env`, and the JSON of `--config`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::KNOWN;
use crate::domain::{excerpt, nearest};

pub type Layer = HashMap<String, String>;

/// Reads a file as any editor may have saved it.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path)?;
    // A byte order mark overrides the encoding.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        bail!("is not UTF-8 text");
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// `KEY=value` lines as Docker reads them too: a value may hold spaces, and `$` means itself.
pub fn dotenv(text: &str) -> Result<Layer> {
    let mut layer = Layer::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        // The line itself may hold a secret, so errors give only its number.
        let (key, value) = line
            .trim_start_matches("export ")
            .split_once('=')
            .with_context(|| format!("line {number} is not KEY=value"))?;
        let value = match value.trim().split_at_checked(1) {
            Some((quote @ ("\"" | "'"), rest)) => {
                rest.split_once(quote)
                    .with_context(|| format!("line {number} has an open quote"))?
                    .0
            }
            _ => value.split(" #").next().unwrap_or(value),
        };
        layer.insert(key.trim().to_ascii_uppercase(), value.to_owned());
    }
    Ok(layer)
}

pub fn json(text: &str) -> Result<Layer> {
    let Value::Object(settings) = serde_json::from_str(text)? else {
        bail!("must hold one JSON object");
    };
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut layer = Layer::new();
    for (key, value) in settings {
        let key = key.to_ascii_uppercase();
        if !KNOWN.contains(&key) {
            let lower: Vec<String> = KNOWN.iter().map(|known| known.to_lowercase()).collect();
            let meant = nearest(&key, lower.iter().map(String::as_str)).unwrap_or_default();
            bail!("{} is not a setting; the nearest is {}", excerpt(&key), meant.to_uppercase());
        }
        let value = match &value {
            Value::Null => continue,
            Value::Object(_) => bail!("{key}: must be text, a number or a list"),
            Value::Array(items) => items.iter().map(word).collect::<Vec<_>>().join(","),
            single => word(single),
        };
        layer.insert(key, value);
    }
    Ok(layer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dotenv_values_may_be_quoted_commented_or_spaced() {
        let layer = dotenv("# note\nexport A = 'x # y'\nb=read, write # why\nC=p$ss#1\nD= # none");
        let layer = layer.unwrap();
        assert_eq!(
            ["A", "B", "C", "D"].map(|key| &layer[key]),
            ["x # y", "read, write", "p$ss#1", ""]
        );
    }

    #[test]
    fn a_broken_dotenv_line_is_named_but_not_quoted() {
        assert_eq!(dotenv("A=1\nsecret").unwrap_err().to_string(), "line 2 is not KEY=value");
    }

    #[test]
    fn a_misspelt_json_key_is_refused() {
        let error = json(r#"{"pretix_event_alowlist": ["a"]}"#).unwrap_err().to_string();
        assert!(error.ends_with("the nearest is PRETIX_EVENT_ALLOWLIST"), "{error}");
    }
}
