//! The accounts through which messages leave. Errors never quote one: most hold a secret.

use anyhow::{Context, Result, bail};
use clap::Args;
use lettre::message::Mailbox;
use secrecy::SecretString;
use url::{Origin, Url};

use super::Source;
use super::values::{parsed, secret_address, web_address};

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

#[derive(Args)]
pub(super) struct MailSettings {
    #[arg(long = "SMTP_URL", hide = true)]
    #[arg(value_parser = secret_address(&["smtp", "smtp+starttls", "smtps"]))]
    smtp: Option<Url>,
    #[arg(long = "MAIL_FROM", value_parser = parsed::<Mailbox>)]
    from: Option<Mailbox>,
}

#[derive(Args)]
pub(super) struct SmsSettings {
    #[arg(long = "TWILIO_ACCOUNT_SID")]
    account: Option<String>,
    #[arg(long = "TWILIO_AUTH_TOKEN", hide = true)]
    token: Option<SecretString>,
    #[arg(long = "TWILIO_FROM")]
    from: Option<String>,
    #[arg(long = "TWILIO_BASE_URL", default_value = "https://api.twilio.com")]
    base_url: String,
}

#[derive(Args)]
pub(super) struct PushSettings {
    #[arg(long = "VAPID_SUBJECT")]
    subject: Option<String>,
    #[arg(long = "PUSH_EXTRA_ORIGINS")]
    extra_origins: Vec<String>,
}

impl MailConfig {
    pub fn read(source: &Source) -> Result<Option<Self>> {
        let MailSettings { smtp: Some(smtp), from } = source.read()? else { return Ok(None) };
        if smtp.query().is_some() {
            bail!("SMTP_URL: takes no query; smtp+starttls:// and smtps:// turn TLS on");
        }
        Ok(Some(Self { smtp, from: from.context("MAIL_FROM: is required with SMTP_URL")? }))
    }
}

impl SmsConfig {
    pub fn read(source: &Source) -> Result<Option<Self>> {
        let SmsSettings { account: Some(account), token, from, base_url } = source.read()? else {
            return Ok(None);
        };
        if !account.starts_with("AC") || !account.bytes().all(|b| b.is_ascii_alphanumeric()) {
            bail!("TWILIO_ACCOUNT_SID: must be the account's id, which starts with AC");
        }
        let missing = |key| format!("{key}: is required with TWILIO_ACCOUNT_SID");
        let base_url = web_address(&base_url).context("TWILIO_BASE_URL")?;
        Ok(Some(Self {
            base_url: base_url.as_str().trim_end_matches('/').to_owned(),
            account,
            token: token.context(missing("TWILIO_AUTH_TOKEN"))?,
            from: from.context(missing("TWILIO_FROM"))?,
        }))
    }
}

impl PushConfig {
    pub fn read(source: &Source) -> Result<Option<Self>> {
        let PushSettings { subject: Some(subject), extra_origins } = source.read()? else {
            return Ok(None);
        };
        if !Url::parse(&subject).is_ok_and(|url| matches!(url.scheme(), "mailto" | "https")) {
            bail!("VAPID_SUBJECT: must start with mailto: or https://");
        }
        let origins = extra_origins.iter().map(|text| Ok(web_address(text)?.origin()));
        Ok(Some(Self {
            subject,
            extra_origins: origins.collect::<Result<_>>().context("PUSH_EXTRA_ORIGINS")?,
        }))
    }
}
