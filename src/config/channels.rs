//! The accounts through which messages leave. Errors never quote one: most hold a secret.

use anyhow::{Context, Result, bail};
use lettre::message::Mailbox;
use secrecy::SecretString;
use url::{Origin, Url};

use super::{Source, web_address};

#[derive(Clone)]
pub struct MailConfig {
    pub smtp: Url,
    pub from: Mailbox,
}

#[derive(Clone)]
pub struct SmsConfig {
    /// Without a final slash.
    pub base_url: String,
    pub account: String,
    pub token: SecretString,
    /// A number, a sender name, or a messaging service's `MG…`.
    pub from: String,
}

#[derive(Clone)]
pub struct PushConfig {
    /// How a push service can reach the administrator.
    pub subject: String,
    /// Push services besides those of the common browsers.
    pub extra_origins: Vec<Origin>,
}

impl MailConfig {
    pub fn read(source: &Source) -> Result<Option<Self>> {
        let from = source.parsed("MAIL_FROM")?;
        let Some(smtp) = source.secret_url("SMTP_URL", &["smtp", "smtp+starttls", "smtps"])? else {
            return Ok(None);
        };
        if smtp.query().is_some() {
            bail!("SMTP_URL: takes no query; smtp+starttls:// and smtps:// turn TLS on");
        }
        Ok(Some(Self { smtp, from: from.context("MAIL_FROM: is required with SMTP_URL")? }))
    }
}

impl SmsConfig {
    pub fn read(source: &Source) -> Result<Option<Self>> {
        let Some(account) = source.text("TWILIO_ACCOUNT_SID") else { return Ok(None) };
        if !account.starts_with("AC") || !account.bytes().all(|b| b.is_ascii_alphanumeric()) {
            bail!("TWILIO_ACCOUNT_SID: must be the account's id, which starts with AC");
        }
        let missing = |key| format!("{key}: is required with TWILIO_ACCOUNT_SID");
        let base_url = source.text("TWILIO_BASE_URL").unwrap_or("https://api.twilio.com");
        let base_url = web_address(base_url).context("TWILIO_BASE_URL")?;
        Ok(Some(Self {
            base_url: base_url.as_str().trim_end_matches('/').to_owned(),
            account: account.to_owned(),
            token: source.secret("TWILIO_AUTH_TOKEN")?.context(missing("TWILIO_AUTH_TOKEN"))?,
            from: source.text("TWILIO_FROM").context(missing("TWILIO_FROM"))?.to_owned(),
        }))
    }
}

impl PushConfig {
    pub fn read(source: &Source) -> Result<Option<Self>> {
        let Some(subject) = source.text("VAPID_SUBJECT") else { return Ok(None) };
        if !Url::parse(subject).is_ok_and(|url| matches!(url.scheme(), "mailto" | "https")) {
            bail!("VAPID_SUBJECT: must start with mailto: or https://");
        }
        let origins = source.list::<String>("PUSH_EXTRA_ORIGINS")?;
        let origins = origins.iter().map(|text| Ok(web_address(text)?.origin()));
        Ok(Some(Self {
            subject: subject.to_owned(),
            extra_origins: origins.collect::<Result<_>>().context("PUSH_EXTRA_ORIGINS")?,
        }))
    }
}
