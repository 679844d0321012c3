//! Where waiting actions are announced.

use anyhow::{Context, Result};
use lettre::message::Mailbox;
use secrecy::SecretString;
use url::Url;

use super::{MailConfig, Source};

pub enum NotifyConfig {
    Email { mail: MailConfig, to: Vec<Mailbox> },
    Ntfy { url: Url, token: Option<SecretString> },
    Webhook { url: Url, secret: Option<SecretString> },
}

impl NotifyConfig {
    pub fn read_all(source: &Source) -> Result<Vec<Self>> {
        let mut channels = Vec::new();
        let to = source.list("NOTIFY_EMAIL")?;
        if !to.is_empty() {
            let mail =
                MailConfig::read(source)?.context("SMTP_URL: is required with NOTIFY_EMAIL")?;
            channels.push(Self::Email { mail, to });
        }
        if let Some(url) = source.secret_url("NOTIFY_NTFY_URL", &["https", "http"])? {
            channels.push(Self::Ntfy { url, token: source.secret("NOTIFY_NTFY_TOKEN")? });
        }
        if let Some(url) = source.secret_url("NOTIFY_WEBHOOK_URL", &["https", "http"])? {
            channels.push(Self::Webhook { url, secret: source.secret("NOTIFY_WEBHOOK_SECRET")? });
        }
        Ok(channels)
    }
}
