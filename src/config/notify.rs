//! Where waiting actions are announced.

use anyhow::{Context, Result};
use clap::Args;
use lettre::message::Mailbox;
use secrecy::SecretString;
use url::Url;

use super::values::{parsed, secret_address};
use super::{MailConfig, Source};

pub enum NotifyConfig {
    Email { mail: MailConfig, to: Vec<Mailbox> },
    Ntfy { url: Url, token: Option<SecretString> },
    Webhook { url: Url, secret: Option<SecretString> },
}

#[derive(Args)]
pub(super) struct Settings {
    #[arg(long = "NOTIFY_EMAIL", value_parser = parsed::<Mailbox>)]
    to: Vec<Mailbox>,
    #[arg(long = "NOTIFY_NTFY_URL", hide = true, value_parser = secret_address(&["https", "http"]))]
    ntfy: Option<Url>,
    #[arg(long = "NOTIFY_NTFY_TOKEN", hide = true)]
    token: Option<SecretString>,
    #[arg(long = "NOTIFY_WEBHOOK_URL", hide = true, value_parser = secret_address(&["https", "http"]))]
    webhook: Option<Url>,
    #[arg(long = "NOTIFY_WEBHOOK_SECRET", hide = true)]
    secret: Option<SecretString>,
}

impl NotifyConfig {
    pub fn read_all(source: &Source) -> Result<Vec<Self>> {
        let mut channels = Vec::new();
        let Settings { to, ntfy, token, webhook, secret } = source.read()?;
        if !to.is_empty() {
            let mail =
                MailConfig::read(source)?.context("SMTP_URL: is required with NOTIFY_EMAIL")?;
            channels.push(Self::Email { mail, to });
        }
        channels.extend(ntfy.map(|url| Self::Ntfy { url, token }));
        channels.extend(webhook.map(|url| Self::Webhook { url, secret }));
        Ok(channels)
    }
}
