//! Where settings come from: the environment, then `.env`, then `--config`.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use strum::VariantNames;
use url::Url;

use super::misspelt::meant_by;
use crate::domain::{excerpt, nearest};

type Layer = HashMap<String, String>;

pub(super) const KNOWN: &[&str] = &[
    "APPROVAL_TTL_SECONDS",
    "AUDIT_LOG",
    "CLIENT_TIMEOUT_SECONDS",
    "LOG_FORMAT",
    "LOG_LEVEL",
    "MAIL_FROM",
    "MCP_ALLOWED_HOSTS",
    "MCP_ALLOWED_ORIGINS",
    "MCP_AUTO_APPROVE",
    "MCP_BEARER_TOKEN",
    "MCP_BEARER_TOKEN_FILE",
    "MCP_CAPABILITIES",
    "MCP_HOST",
    "MCP_PORT",
    "MCP_TOOLSETS",
    "MCP_TOOL_ALLOWLIST",
    "METRICS_TOKEN",
    "METRICS_TOKEN_FILE",
    "MIRROR_SWEEP_SECONDS",
    "MIRROR_SYNC_SECONDS",
    "NOTIFY_EMAIL",
    "NOTIFY_LANGUAGE",
    "NOTIFY_NTFY_TOKEN",
    "NOTIFY_NTFY_TOKEN_FILE",
    "NOTIFY_NTFY_URL",
    "NOTIFY_NTFY_URL_FILE",
    "NOTIFY_WEBHOOK_SECRET",
    "NOTIFY_WEBHOOK_SECRET_FILE",
    "NOTIFY_WEBHOOK_URL",
    "NOTIFY_WEBHOOK_URL_FILE",
    "NUDGE_CONSENT_QUESTION",
    "NUDGE_MAX_PER_DAY",
    "NUDGE_MAX_PER_WEEK",
    "NUDGE_QUIET_HOURS",
    "NUDGE_SENDS_PER_MINUTE",
    "OIDC_ADMINS",
    "OIDC_APPROVERS",
    "OIDC_CLIENT_ID",
    "OIDC_CLIENT_SECRET",
    "OIDC_CLIENT_SECRET_FILE",
    "OIDC_ISSUER",
    "OIDC_VIEWERS",
    "PII_MODE",
    "POLICY_FILE",
    "PRETIX_API_TOKEN",
    "PRETIX_API_TOKEN_FILE",
    "PRETIX_BASE_URL",
    "PRETIX_EVENT_ALLOWLIST",
    "PRETIX_HOST_HEADER",
    "PRETIX_OAUTH_CLIENT_ID",
    "PRETIX_OAUTH_CLIENT_SECRET",
    "PRETIX_OAUTH_CLIENT_SECRET_FILE",
    "PRETIX_ORGANIZER",
    "PRETIX_WEBHOOK_PASSWORD",
    "PRETIX_WEBHOOK_PASSWORD_FILE",
    "PUBLIC_URL",
    "PUSH_EXTRA_ORIGINS",
    "RATE_LIMIT_PER_MINUTE",
    "RETENTION_DAYS",
    "SALES_SCAN_CAP",
    "SMTP_URL",
    "SMTP_URL_FILE",
    "STATE_DB",
    "TRUSTED_PROXIES",
    "TWILIO_ACCOUNT_SID",
    "TWILIO_AUTH_TOKEN",
    "TWILIO_AUTH_TOKEN_FILE",
    "TWILIO_BASE_URL",
    "TWILIO_FROM",
    "VAPID_SUBJECT",
    "VELOCITY_HIGH_RATIO",
    "VELOCITY_MEDIUM_RATIO",
    "VELOCITY_MIN_BUYERS",
    "VELOCITY_MIN_FACTOR",
    "VELOCITY_P_VALUE",
    "VELOCITY_REPEAT_ORDERS",
];

pub struct Source {
    /// The first layer that has a value wins.
    layers: Vec<Layer>,
    /// Each name in the environment and in `.env` that is not a setting.
    strangers: Vec<String>,
}

impl Source {
    pub fn load(config_file: Option<&Path>) -> Result<Self> {
        let mut environment = Layer::new();
        for key in KNOWN {
            if let Some(value) = std::env::var_os(key) {
                let value = value.into_string().map_err(|_| anyhow!("{key}: is not UTF-8"))?;
                environment.insert((*key).to_owned(), value);
            }
        }
        let mut strangers: Vec<String> =
            std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect();
        let mut layers = vec![environment];
        if Path::new(".env").is_file() {
            layers.push(read_text(Path::new(".env")).and_then(|t| dotenv(&t)).context(".env")?);
        }
        if let Some(path) = config_file {
            let layer = read_text(path).and_then(|text| json(&text));
            layers.push(layer.with_context(|| format!("--config {}", path.display()))?);
        }
        strangers.extend(layers.iter().flat_map(Layer::keys).cloned());
        strangers.retain(|name| !KNOWN.contains(&name.as_str()));
        strangers.sort();
        Ok(Self { layers, strangers })
    }

    /// Ignoring a misspelt limit would leave agents without it.
    pub fn refuse_misspelt(&self) -> Result<()> {
        let misspelt = self.strangers.iter().filter_map(|name| {
            Some(format!(
                "{name}: is not a setting; rename it to {}, or remove it",
                meant_by(name, KNOWN)?
            ))
        });
        match Vec::from_iter(misspelt).join(". ") {
            all if all.is_empty() => Ok(()),
            all => bail!(all),
        }
    }

    #[cfg(test)]
    pub fn of(settings: &[(&str, &str)]) -> Self {
        let layer = settings.iter().map(|(k, v)| ((*k).to_owned(), (*v).to_owned())).collect();
        Self { layers: vec![layer], strangers: Vec::new() }
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.layers.iter().find_map(|layer| value_in(layer, key))
    }

    pub fn parsed<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>> {
        self.text(key).map(|text| parse(key, text)).transpose()
    }

    /// A number with bounds and a default.
    pub fn within<T>(&self, key: &str, range: RangeInclusive<T>, default: T) -> Result<T>
    where
        T: FromStr<Err: Display> + PartialOrd + Display,
    {
        let value = self.parsed(key)?.unwrap_or(default);
        if !range.contains(&value) {
            bail!("{key}: must be between {} and {}", range.start(), range.end());
        }
        Ok(value)
    }

    pub fn choice<T: FromStr + VariantNames>(&self, key: &str) -> Result<Option<T>> {
        self.text(key).map(|text| choose(key, text)).transpose()
    }

    pub fn list<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Vec<T>> {
        self.words(key).map(|word| parse(key, word)).collect()
    }

    pub fn choices<T: FromStr + VariantNames>(&self, key: &str) -> Result<Vec<T>> {
        self.words(key).map(|word| choose(key, word)).collect()
    }

    /// The value of `key`, or the content of the file that `key_FILE` names.
    pub fn secret(&self, key: &str) -> Result<Option<SecretString>> {
        let file_key = format!("{key}_FILE");
        for layer in &self.layers {
            let secret = match (value_in(layer, key), value_in(layer, &file_key)) {
                (None, None) => continue,
                (Some(_), Some(_)) => bail!("{key}: set either it or {file_key}, not both"),
                (Some(value), None) => value.to_owned(),
                (None, Some(path)) => read_text(Path::new(path))
                    .with_context(|| format!("{file_key}: cannot read {path}"))?
                    .trim()
                    .to_owned(),
            };
            if secret.is_empty() || !secret.bytes().all(|b| b.is_ascii_graphic()) {
                bail!("{key}: must be one word of printable ASCII");
            }
            return Ok(Some(secret.into()));
        }
        Ok(None)
    }

    /// A secret that callers present, so it must be beyond guessing.
    pub fn token(&self, key: &str) -> Result<Option<SecretString>> {
        let token = self.secret(key)?;
        if token.as_ref().is_some_and(|token| token.expose_secret().len() < 24) {
            bail!("{key}: must have 24 characters or more");
        }
        Ok(token)
    }

    /// An address that is, or holds, a credential.
    pub fn secret_url(&self, key: &str, schemes: &[&str]) -> Result<Option<Url>> {
        let Some(text) = self.secret(key)? else { return Ok(None) };
        match Url::parse(text.expose_secret()) {
            Ok(url) if schemes.contains(&url.scheme()) && url.has_host() => Ok(Some(url)),
            _ => bail!("{key}: must be an address that starts with {}://", schemes.join(":// or ")),
        }
    }

    fn words(&self, key: &str) -> impl Iterator<Item = &str> {
        let is_separator = |c: char| c == ',' || c.is_whitespace();
        self.text(key).unwrap_or_default().split(is_separator).filter(|word| !word.is_empty())
    }
}

fn value_in<'a>(layer: &'a Layer, key: &str) -> Option<&'a str> {
    layer.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
}

fn parse<T: FromStr<Err: Display>>(key: &str, text: &str) -> Result<T> {
    text.parse().map_err(|error| anyhow!("{key}: {} is not valid: {error}", excerpt(text)))
}

fn choose<T: FromStr + VariantNames>(key: &str, text: &str) -> Result<T> {
    let choices = T::VARIANTS.join(", ");
    text.parse().map_err(|_| anyhow!("{key}: {} is not one of {choices}", excerpt(text)))
}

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
fn dotenv(text: &str) -> Result<Layer> {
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

fn json(text: &str) -> Result<Layer> {
    let Value::Object(settings) = serde_json::from_str(text)? else {
        bail!("must hold one JSON object");
    };
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut layer = Layer::new();
    for (key, value) in settings {
        let key = key.to_ascii_uppercase();
        if !KNOWN.contains(&key.as_str()) {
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
        let source = Source { layers: vec![layer.unwrap()], strangers: Vec::new() };
        assert_eq!(source.text("A"), Some("x # y"));
        assert_eq!(source.words("B").collect::<Vec<_>>(), ["read", "write"]);
        assert_eq!(source.text("C"), Some("p$ss#1"));
        assert_eq!(source.text("D"), None);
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
