//! Email, ntfy and webhooks.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lettre::message::header::ContentType;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use reqwest::RequestBuilder;
use secrecy::ExposeSecret;
use serde_json::json;
use url::Url;

use super::notice::Notice;
use crate::clock;
use crate::config::ChannelConfig;
use crate::domain::token;
use crate::outbound;

const TIMEOUT: Duration = Duration::from_secs(20);

/// Stored with each notification.
pub fn name(channel: &ChannelConfig) -> &'static str {
    match channel {
        ChannelConfig::Email { .. } => "email",
        ChannelConfig::Ntfy { .. } => "ntfy",
        ChannelConfig::Webhook { .. } => "webhook",
    }
}

pub async fn send(channel: &ChannelConfig, notice: &Notice) -> Result<()> {
    tokio::time::timeout(TIMEOUT, deliver(channel, notice)).await.context("no answer")?
}

async fn deliver(
    channel: &ChannelConfig,
    Notice { title, body, link, action_ids, alert_ids }: &Notice,
) -> Result<()> {
    match channel {
        ChannelConfig::Email { smtp, from, to } => {
            let mail = to
                .iter()
                .cloned()
                .fold(Message::builder().from(from.clone()), |mail, to| mail.to(to));
            let mail = mail.message_id(Some(format!(
                "<{}@{}>",
                token::random_secret()?,
                from.email.domain()
            )));
            let mail = mail
                .subject(title)
                .header(ContentType::TEXT_PLAIN)
                .body(format!("{body}\n\n{link}\n"))?;
            AsyncSmtpTransport::<Tokio1Executor>::from_url(smtp.as_str())?
                .build::<Tokio1Executor>()
                .send(mail)
                .await?;
            Ok(())
        }
        ChannelConfig::Ntfy { url, token } => {
            let request =
                post(url)?.header("Title", title).header("Click", link).body(body.clone());
            finish(
                token
                    .iter()
                    .fold(request, |request, token| request.bearer_auth(token.expose_secret())),
            )
            .await
        }
        ChannelConfig::Webhook { url, secret } => {
            // Slack and Mattermost show `text`, and pass over the rest.
            let payload = json!({
                "text": format!("{title}\n{body}\n{link}"),
                "url": link,
                "pending_action_ids": action_ids,
                "alert_ids": alert_ids,
            })
            .to_string();
            let mut request = post(url)?.header("Content-Type", "application/json");
            if let Some(secret) = secret {
                let timestamp = clock::now().timestamp().as_second();
                let signature =
                    token::sign(secret.expose_secret(), &format!("{timestamp}.{payload}"));
                request = request
                    .header("X-Pretix-MCP-Timestamp", timestamp)
                    .header("X-Pretix-MCP-Signature", format!("sha256={}", token::hex(&signature)));
            }
            finish(request.body(payload)).await
        }
    }
}

fn post(url: &Url) -> Result<RequestBuilder> {
    Ok(outbound::client().build()?.post(url.clone()))
}

async fn finish(request: RequestBuilder) -> Result<()> {
    // The address is a credential, and errors are logged.
    let status = request.send().await.map_err(reqwest::Error::without_url)?.status();
    ensure!(status.is_success(), "it answered {status}");
    Ok(())
}
