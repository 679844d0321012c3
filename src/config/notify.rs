//! Where waiting actions are announced. The addresses are secrets, so errors never quote them.

use anyhow::{Context, Result, bail};
use lettre::message::Mailbox;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::Source;

pub enum ChannelConfig {
    /// `smtp` is in the form that lettre reads.
    Email {
        smtp: Url,
        from: Mailbox,
        to: Vec<Mailbox>,
    },
    Ntfy {
        url: Url,
        token: Option<SecretString>,
    },
    Webhook {
        url: Url,
        secret: Option<SecretString>,
    },
}

impl ChannelConfig {
    pub fn read_all(source: &Source) -> Result<Vec<Self>> {
        let mut channels = Vec::new();
        let (smtp, from, to) =
            (smtp_url(source)?, source.parsed("MAIL_FROM")?, source.list("NOTIFY_EMAIL")?);
        if !to.is_empty() {
            let smtp = smtp.context("SMTP_URL: is required with NOTIFY_EMAIL")?;
            channels.push(Self::Email {
                smtp,
                from: from.context("MAIL_FROM: is required with NOTIFY_EMAIL")?,
                to,
            });
        }
        if let Some(url) = address(source, "NOTIFY_NTFY_URL", &["https", "http"])? {
            channels.push(Self::Ntfy { url, token: source.secret("NOTIFY_NTFY_TOKEN")? });
        }
        if let Some(url) = address(source, "NOTIFY_WEBHOOK_URL", &["https", "http"])? {
            channels.push(Self::Webhook { url, secret: source.secret("NOTIFY_WEBHOOK_SECRET")? });
        }
        Ok(channels)
    }
}

fn address(source: &Source, key: &str, schemes: &[&str]) -> Result<Option<Url>> {
    let Some(text) = source.secret(key)? else { return Ok(None) };
    match Url::parse(text.expose_secret()) {
        Ok(url) if schemes.contains(&url.scheme()) && url.has_host() => Ok(Some(url)),
        _ => bail!("{key}: must be an address that starts with {}://", schemes.join(":// or ")),
    }
}

fn smtp_url(source: &Source) -> Result<Option<Url>> {
    let mut url = address(source, "SMTP_URL", &["smtp", "smtp+starttls", "smtps"])?;
    if let Some(url) = url.as_mut().filter(|url| url.scheme() == "smtp+starttls") {
        url.set_scheme("smtp").ok().context("SMTP_URL: is not valid")?;
        url.set_query(Some("tls=required"));
    }
    Ok(url)
}
