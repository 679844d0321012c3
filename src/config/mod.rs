//! Settings. Every error starts with the name of the setting at fault.

mod channels;
mod files;
mod http;
mod mirror;
mod misspelt;
mod notify;
mod nudges;
mod sign_in;
mod source;
mod values;
mod velocity;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use axum::http::uri::Authority;
use clap::Args;
use secrecy::{ExposeSecret, SecretString};
use tracing::level_filters::LevelFilter;

pub use self::channels::{MailConfig, PushConfig, SmsConfig};
pub use self::files::read_text;
pub use self::http::HttpConfig;
pub use self::mirror::MirrorConfig;
pub use self::notify::NotifyConfig;
pub use self::nudges::NudgeConfig;
pub use self::sign_in::{OauthApp, OidcConfig, SignInConfig};
pub use self::source::Source;
use self::source::names_in;
use self::values::{checked_as, choice, parsed, seconds, token, web_address, within};
pub use self::velocity::Thresholds;
use crate::clock;
use crate::domain::{Capability, EventSlug, Language, Limits, PiiMode, Toolset, excerpt};

/// The name of every setting.
static KNOWN: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut all = [
        names_in::<General>(),
        names_in::<PretixConfig>(),
        names_in::<AccessSettings>(),
        names_in::<StorageConfig>(),
        names_in::<MirrorConfig>(),
        names_in::<Thresholds>(),
        names_in::<channels::MailSettings>(),
        names_in::<channels::SmsSettings>(),
        names_in::<channels::PushSettings>(),
        names_in::<http::Settings>(),
        names_in::<notify::Settings>(),
        names_in::<nudges::Settings>(),
        names_in::<sign_in::Settings>(),
    ]
    .concat();
    all.sort();
    all
});

pub struct Config {
    pub pretix: PretixConfig,
    pub http: HttpConfig,
    pub access: AccessConfig,
    pub storage: StorageConfig,
    pub sign_in: SignInConfig,
    pub mirror: MirrorConfig,
    pub thresholds: Thresholds,
    pub notify: Vec<NotifyConfig>,
    pub nudges: NudgeConfig,
    pub general: General,
}

#[derive(Args)]
pub struct General {
    #[arg(long = "MCP_BEARER_TOKEN", hide = true, value_parser = token)]
    pub bearer_token: Option<SecretString>,
    #[arg(long = "PII_MODE", default_value = "redacted", value_parser = choice::<PiiMode>)]
    pub pii_mode: PiiMode,
    #[command(flatten)]
    pub approvals: ApprovalConfig,
    /// Zero is no limit.
    #[arg(long = "RATE_LIMIT_PER_MINUTE", default_value = "1200", value_parser = parsed::<u32>)]
    pub calls_per_minute: u32,
    /// How long personal data outlives its action or nudge.
    #[arg(long = "RETENTION_DAYS", default_value = "90", value_parser = retention)]
    pub retention: Duration,
    #[arg(long = "NOTIFY_LANGUAGE", default_value = "en", value_parser = choice::<Language>)]
    pub notify_language: Language,
    #[arg(long = "LOG_LEVEL", default_value = "info", value_parser = log_level)]
    pub log_level: LevelFilter,
    /// `None`: text on a terminal, and JSON elsewhere.
    #[arg(long = "LOG_FORMAT", value_parser = choice::<LogFormat>)]
    pub log_format: Option<LogFormat>,
    /// It is accepted, and has no effect.
    #[arg(long = "SALES_SCAN_CAP")]
    _scan_cap: Option<String>,
}

#[derive(Args, Clone, Copy)]
pub struct ApprovalConfig {
    #[arg(long = "PROPOSAL_TTL_SECONDS", value_parser = seconds(1..=30 * 86_400))]
    proposal: Option<Duration>,
    #[arg(long = "APPROVAL_TTL_SECONDS", value_parser = seconds(1..=30 * 86_400))]
    approval: Option<Duration>,
}

impl ApprovalConfig {
    pub fn to_decide(self) -> Duration {
        self.proposal.or(self.approval).unwrap_or(crate::clock::DAY)
    }

    pub fn to_use_approval(self) -> Duration {
        self.approval.unwrap_or(crate::clock::HOUR)
    }
}

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum LogFormat {
    Json,
    Text,
}

#[derive(Args)]
pub struct PretixConfig {
    /// Without a final slash.
    #[arg(long = "PRETIX_BASE_URL", value_parser = base_url)]
    #[arg(help = "It is the address of pretix, such as https://pretix.eu")]
    pub base_url: String,
    /// It is the organizer's short name in URLs.
    #[arg(long = "PRETIX_ORGANIZER", value_parser = checked_as::<EventSlug>)]
    pub organizer: String,
    /// Create one for a team in pretix.
    #[arg(long = "PRETIX_API_TOKEN", hide = true)]
    pub token: SecretString,
    #[arg(long = "PRETIX_HOST_HEADER", value_parser = checked_as::<Authority>)]
    pub host_header: Option<String>,
    #[arg(long = "PRETIX_REQUESTS_PER_MINUTE", value_parser = parsed::<u32>)]
    pub stated_limit: Option<u32>,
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

#[derive(Args)]
struct AccessSettings {
    #[arg(long = "MCP_CAPABILITIES", default_value = "read", value_parser = choice::<Capability>)]
    capabilities: Vec<Capability>,
    #[arg(long = "PRETIX_EVENT_ALLOWLIST", value_parser = parsed::<EventSlug>)]
    events: Vec<EventSlug>,
    #[arg(long = "MCP_TOOLSETS", value_parser = choice::<Toolset>)]
    toolsets: Vec<Toolset>,
    #[arg(long = "MCP_TOOL_ALLOWLIST")]
    tools: Vec<String>,
    #[arg(long = "MCP_AUTO_APPROVE")]
    auto_approve: Vec<String>,
    #[arg(long = "POLICY_FILE")]
    policy_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct StorageConfig {
    #[arg(long = "STATE_DB", default_value = "pretix-mcp.sqlite3")]
    pub state_db: PathBuf,
    #[arg(long = "AUDIT_LOG")]
    pub audit_log: Option<PathBuf>,
}

impl Config {
    pub fn read(source: &Source) -> Result<Self> {
        source.refuse_misspelt()?;
        let (general, pretix): (General, PretixConfig) = (source.read()?, source.read()?);
        if general.bearer_token.as_ref().map(ExposeSecret::expose_secret)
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
            storage: source.read()?,
            sign_in: SignInConfig::read(source)?,
            mirror: source.read()?,
            thresholds: source.read()?,
            notify: NotifyConfig::read_all(source)?,
            nudges: NudgeConfig::read(source)?,
            general,
        })
    }
}

impl PretixConfig {
    /// pretix Hosted allows 360 requests a minute.
    /// pretix Hosted allows 360.
    pub fn requests_per_minute(&self) -> Option<std::num::NonZeroU32> {
        self.stated_limit.or(self.is_hosted().then_some(360))?.try_into().ok()
    }

    fn is_hosted(&self) -> bool {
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
        let AccessSettings { capabilities, events, toolsets, tools, auto_approve, policy_file } =
            source.read()?;
        let ceiling = Limits { capabilities, events, toolsets, channels: Vec::new() };
        Ok(Self { ceiling, tools, auto_approve, policy_file })
    }
}

impl StorageConfig {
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

/// People paste the address of the API or of a page in the back office.
fn base_url(text: &str) -> Result<String> {
    let url = web_address(text)?;
    let path = format!("{}/", url.path());
    let ends = ["/api/v1/", "/control/"].into_iter().filter_map(|tail| path.find(tail));
    let prefix = path.get(..ends.min().unwrap_or(path.len())).unwrap_or_default();
    Ok(url.origin().ascii_serialization() + prefix.trim_end_matches('/'))
}

fn retention(days: &str) -> Result<Duration> {
    Ok(clock::DAY * within(14..=36_500)(days)?)
}

fn log_level(text: &str) -> Result<LevelFilter> {
    match text.to_lowercase().as_str() {
        "warning" => Ok(LevelFilter::WARN),
        "critical" | "fatal" => Ok(LevelFilter::ERROR),
        other => other
            .parse()
            .map_err(|_| anyhow!("{} is not one of debug, info, warning, error", excerpt(other))),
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
    fn a_value_arrives_as_it_was_typed() {
        for value in ["=x", "--help", "-1", "a,b"] {
            let config = read(&[("PRETIX_API_TOKEN", value), ("STATE_DB", value)]).unwrap();
            assert_eq!(config.pretix.token.expose_secret(), value);
            assert_eq!(config.storage.state_db, Path::new(value));
        }
        let access = read(&[("MCP_CAPABILITIES", "read, write")]).unwrap().access;
        assert_eq!(access.ceiling.capabilities, [Capability::Read, Capability::Write]);
    }

    #[test]
    fn no_error_quotes_a_secret() {
        for key in ["MCP_BEARER_TOKEN", "SMTP_URL", "NOTIFY_NTFY_URL", "PRETIX_BASE_URL"] {
            let error = format!("{:#}", read(&[(key, "hunter2")]).err().unwrap());
            assert!(error.starts_with(key) && !error.contains("hunter2"), "{error}");
        }
    }

    #[test]
    fn every_setting_is_in_the_manual() {
        let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
        let manual =
            String::from_iter(pages.flat_map(|page| std::fs::read_to_string(page?.path())));
        let is_missing = |key: &&String| !manual.contains(key.trim_end_matches("_FILE"));
        assert_eq!(Vec::from_iter(KNOWN.iter().filter(is_missing)), [] as [&String; 0]);
        assert!(KNOWN.len() >= 76);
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
