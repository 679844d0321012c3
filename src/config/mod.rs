//! Settings. Every error starts with the name of the setting at fault.

mod channels;
mod http;
mod mirror;
mod misspelt;
mod notify;
mod nudges;
mod sign_in;
mod source;
mod velocity;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use secrecy::{ExposeSecret, SecretString};
use tracing::level_filters::LevelFilter;
use url::Url;

pub use self::channels::{MailConfig, PushConfig, SmsConfig};
pub use self::http::HttpConfig;
pub use self::mirror::MirrorConfig;
pub use self::notify::NotifyConfig;
pub use self::nudges::NudgeConfig;
pub use self::sign_in::{OauthApp, OidcConfig, SignInConfig};
pub use self::source::{Source, read_text};
pub use self::velocity::Thresholds;
use crate::clock;
use crate::domain::{Capability, EventSlug, Language, Limits, PiiMode, excerpt};

pub struct Config {
    pub pretix: PretixConfig,
    pub http: HttpConfig,
    pub access: AccessConfig,
    pub storage: StorageConfig,
    pub sign_in: SignInConfig,
    pub mirror: MirrorConfig,
    pub thresholds: Thresholds,
    pub notify: Vec<NotifyConfig>,
    pub notify_language: Language,
    pub nudges: NudgeConfig,
    /// How long personal data outlives its action or nudge.
    pub retention: Duration,
    pub bearer_token: Option<SecretString>,
    pub pii_mode: PiiMode,
    pub approval_ttl: Duration,
    /// Zero is no limit.
    pub calls_per_minute: u32,
    pub log_level: LevelFilter,
    /// `None`: text on a terminal, and JSON elsewhere.
    pub log_format: Option<LogFormat>,
}

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum LogFormat {
    Json,
    Text,
}

pub struct PretixConfig {
    /// Without a final slash.
    pub base_url: String,
    pub token: SecretString,
    pub organizer: String,
    pub host_header: Option<String>,
}

/// What agents may do at most.
#[derive(Clone)]
pub struct AccessConfig {
    pub ceiling: Limits,
    /// Empty means all.
    pub tools: Vec<String>,
    pub auto_approve: Vec<String>,
    pub policy_file: Option<PathBuf>,
}

pub struct StorageConfig {
    pub state_db: PathBuf,
    pub audit_log: Option<PathBuf>,
}

impl Config {
    pub fn read(source: &Source) -> Result<Self> {
        source.refuse_misspelt()?;
        let bearer_token = source.token("MCP_BEARER_TOKEN")?;
        let pretix = PretixConfig::read(source)?;
        if bearer_token.as_ref().map(ExposeSecret::expose_secret)
            == Some(pretix.token.expose_secret())
        {
            bail!(
                "MCP_BEARER_TOKEN: must differ from PRETIX_API_TOKEN, which agents must not have"
            );
        }
        Ok(Self {
            pretix,
            http: HttpConfig::read(source)?,
            access: AccessConfig::read(source)?,
            storage: StorageConfig::read(source),
            sign_in: SignInConfig::read(source)?,
            mirror: MirrorConfig::read(source)?,
            thresholds: Thresholds::read(source)?,
            notify: NotifyConfig::read_all(source)?,
            notify_language: source.choice("NOTIFY_LANGUAGE")?.unwrap_or_default(),
            nudges: NudgeConfig::read(source)?,
            retention: clock::DAY * source.within("RETENTION_DAYS", 14..=36_500, 90)?,
            bearer_token,
            pii_mode: source.choice("PII_MODE")?.unwrap_or(PiiMode::Redacted),
            approval_ttl: approval_ttl(source)?,
            calls_per_minute: source.parsed("RATE_LIMIT_PER_MINUTE")?.unwrap_or(1200),
            log_level: log_level(source)?,
            log_format: source.choice("LOG_FORMAT")?,
        })
    }
}

impl PretixConfig {
    pub fn read(source: &Source) -> Result<Self> {
        let url = source
            .text("PRETIX_BASE_URL")
            .context("PRETIX_BASE_URL: is required, such as https://pretix.eu")?;
        let url = web_address(url).context("PRETIX_BASE_URL")?;
        let path = format!("{}/", url.path());
        let ends = ["/api/v1/", "/control/"].into_iter().filter_map(|tail| path.find(tail));
        let prefix = path.get(..ends.min().unwrap_or(path.len())).unwrap_or_default();
        let organizer: EventSlug = source
            .parsed("PRETIX_ORGANIZER")?
            .context("PRETIX_ORGANIZER: is required; it is the organizer's short name in URLs")?;
        let host_header: Option<axum::http::uri::Authority> =
            source.parsed("PRETIX_HOST_HEADER")?;
        Ok(Self {
            base_url: url.origin().ascii_serialization() + prefix.trim_end_matches('/'),
            token: source
                .secret("PRETIX_API_TOKEN")?
                .context("PRETIX_API_TOKEN: is required; create one for a team in pretix")?,
            organizer: organizer.to_string(),
            host_header: host_header.map(|host| host.to_string()),
        })
    }

    /// pretix Hosted allows 360 requests a minute.
    pub fn is_hosted(&self) -> bool {
        self.base_url == "https://pretix.eu"
    }

    /// A page of the back office, below the organizer's events.
    pub fn control_url(&self, page: &str) -> String {
        format!("{}/control/event/{}/{page}", self.browser_url(), self.organizer)
    }

    /// pretix as a browser reaches it, which a container name does not tell.
    pub fn browser_url(&self) -> String {
        match &self.host_header {
            Some(host) if host.contains(':') => format!("http://{host}"),
            Some(host) => format!("https://{host}"),
            None => self.base_url.clone(),
        }
    }
}

impl AccessConfig {
    pub fn read(source: &Source) -> Result<Self> {
        let mut capabilities = source.choices("MCP_CAPABILITIES")?;
        if capabilities.is_empty() {
            capabilities.push(Capability::Read);
        }
        Ok(Self {
            ceiling: Limits {
                capabilities,
                events: source.list("PRETIX_EVENT_ALLOWLIST")?,
                toolsets: source.choices("MCP_TOOLSETS")?,
                channels: Vec::new(),
            },
            policy_file: source.text("POLICY_FILE").map(Into::into),
            tools: source.list("MCP_TOOL_ALLOWLIST")?,
            auto_approve: source.list("MCP_AUTO_APPROVE")?,
        })
    }
}

impl StorageConfig {
    pub fn read(source: &Source) -> Self {
        Self {
            state_db: source.text("STATE_DB").unwrap_or("pretix-mcp.sqlite3").into(),
            audit_log: source.text("AUDIT_LOG").map(Into::into),
        }
    }

    /// In the wrong folder, a new empty database would claim that nothing has happened.
    pub fn existing_db(&self) -> Result<&Path> {
        if !self.state_db.exists() {
            bail!(
                "STATE_DB: {} does not exist; use the server's folder and settings",
                self.state_db.display()
            );
        }
        Ok(&self.state_db)
    }
}

pub fn approval_ttl(source: &Source) -> Result<Duration> {
    Ok(Duration::from_secs(source.within("APPROVAL_TTL_SECONDS", 1..=30 * 86_400, 3600)?))
}

/// Errors do not quote the text: a URL can hold a password.
fn web_address(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.context("must be an address that starts with https:// or http://")?;
    if !url.username().is_empty() || url.password().is_some() {
        bail!("must not hold a user name or password");
    }
    Ok(url)
}

fn log_level(source: &Source) -> Result<LevelFilter> {
    match source.text("LOG_LEVEL").unwrap_or("info").to_lowercase().as_str() {
        "warning" => Ok(LevelFilter::WARN),
        "critical" | "fatal" => Ok(LevelFilter::ERROR),
        other => other.parse().map_err(|_| {
            anyhow!("LOG_LEVEL: {} is not one of debug, info, warning, error", excerpt(other))
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(settings: &[(&str, &str)]) -> Result<Config> {
        let required = [
            ("PRETIX_BASE_URL", "https://pretix.example"),
            ("PRETIX_API_TOKEN", "token"),
            ("PRETIX_ORGANIZER", "org"),
        ];
        Config::read(&Source::of(&[&required, settings].concat()))
    }

    #[test]
    fn a_pasted_pretix_address_is_cut_to_its_base() {
        for tail in ["", "/", "/api/v1", "/api/v1/", "/control/", "/control/event/org/ev/?a=1"] {
            let url = format!("https://pretix.example{tail}");
            let config = read(&[("PRETIX_BASE_URL", &url)]).unwrap();
            assert_eq!(config.pretix.base_url, "https://pretix.example", "{tail}");
        }
    }

    #[test]
    fn an_allowed_host_stands_in_for_the_public_url() {
        let config =
            read(&[("MCP_HOST", "0.0.0.0"), ("MCP_ALLOWED_HOSTS", "MCP.example")]).unwrap();
        assert_eq!(config.http.public_url, "https://mcp.example");
        assert!(
            config.http.accepts_host("mcp.example") && !config.http.accepts_host("evil.example")
        );
    }

    #[test]
    fn a_bad_setting_is_named() {
        for (key, value, named) in [
            ("PRETIX_BASE_URL", "pretix.example", None),
            ("PRETIX_BASE_URL", "", None),
            ("PRETIX_API_TOKEN", "Token abc", None),
            ("PRETIX_API_TOKEN_FILE", "also", Some("PRETIX_API_TOKEN")),
            ("PRETIX_ORGANIZER", "a/b", None),
            ("PRETIX_HOST_HEADER", "https://a/", None),
            ("PRETIX_EVENT_ALLOWLIST", "a, ../b", None),
            ("PUBLIC_URL", "https://example.org/mcp", None),
            ("MCP_HOST", "0.0.0.0", Some("PUBLIC_URL")),
            ("MCP_HOST", "anywhere", None),
            ("MCP_PORT", "70000", None),
            ("MCP_ALLOWED_HOSTS", "*", None),
            ("MCP_ALLOWED_ORIGINS", "example.org", None),
            ("TRUSTED_PROXIES", "nginx", None),
            ("MCP_BEARER_TOKEN", "short", None),
            ("MCP_CAPABILITIES", "read,admin", None),
            ("MCP_TOOLSETS", "oders", None),
            ("PII_MODE", "none", None),
            ("APPROVAL_TTL_SECONDS", "0", None),
            ("RATE_LIMIT_PER_MINUTE", "-1", None),
            ("LOG_LEVEL", "loud", None),
            ("VELOCITY_P_VALUE", "NaN", None),
            ("MIRROR_SWEEP_SECONDS", "0", None),
            ("OIDC_ISSUER", "https://id.example", Some("OIDC_CLIENT_ID")),
            ("PRETIX_OAUTH_CLIENT_ID", "id", Some("PRETIX_OAUTH_CLIENT_SECRET")),
            ("SMTP_URL", "mail.example.org", None),
            ("MAIL_FROM", "nobody", None),
            ("NOTIFY_EMAIL", "ops@example.org", Some("SMTP_URL")),
            ("NOTIFY_NTFY_URL", "topic", None),
            ("SMTP_URL", "smtp://mail.example.org", Some("MAIL_FROM")),
            ("SMTP_URL", "smtp://mail.example.org?tls=required", None),
            ("TWILIO_ACCOUNT_SID", "AC1/..", None),
            ("TWILIO_ACCOUNT_SID", "AC1", Some("TWILIO_AUTH_TOKEN")),
            ("VAPID_SUBJECT", "ops@example.org", None),
            ("NUDGE_QUIET_HOURS", "21-25", None),
            ("NUDGE_SENDS_PER_MINUTE", "0", None),
            ("RETENTION_DAYS", "1", None),
        ] {
            let error = format!("{:#}", read(&[(key, value)]).err().expect(key));
            assert!(error.starts_with(&format!("{}:", named.unwrap_or(key))), "{key}: {error}");
        }
    }
}
