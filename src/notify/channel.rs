//! Email, ntfy and webhooks.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use lettre::message::MessageBuilder;
use lettre::message::header::ContentType;
use reqwest::RequestBuilder;
use secrecy::ExposeSecret;
use serde_json::json;
use url::Url;

use super::notice::Notice;
use crate::channels::Mailer;
use crate::clock;
use crate::config::NotifyConfig;
use crate::domain::token;
use crate::outbound;

const TIMEOUT: Duration = Duration::from_secs(20);

/// Stored with each notification.
pub fn name(channel: &NotifyConfig) -> &'static str {
    match channel {
        NotifyConfig::Email { .. } => "email",
        NotifyConfig::Ntfy { .. } => "ntfy",
        NotifyConfig::Webhook { .. } => "webhook",
    }
}

pub async fn send(channel: &NotifyConfig, notice: &Notice) -> Result<()> {
    tokio::time::timeout(TIMEOUT, deliver(channel, notice)).await.context("no answer")?
}

async fn deliver(
    channel: &NotifyConfig,
    Notice { title, body, link, action_ids, alert_ids }: &Notice,
) -> Result<()> {
    match channel {
        NotifyConfig::Email { mail, to } => {
            let mut mailer = Mailer::new(mail);
            let message = to.iter().cloned().fold(mailer.draft()?, MessageBuilder::to);
            let message = message.subject(title).header(ContentType::TEXT_PLAIN);
            let outcome = mailer.send(&message.body(format!("{body}\n\n{link}\n"))?).await;
            mailer.hang_up().await;
            outcome.map_err(|failure| anyhow!(failure.cause))
        }
        NotifyConfig::Ntfy { url, token } => {
            let request =
                post(url)?.header("Title", title).header("Click", link).body(body.clone());
            finish(
                token
                    .iter()
                    .fold(request, |request, token| request.bearer_auth(token.expose_secret())),
            )
            .await
        }
        NotifyConfig::Webhook { url, secret } => {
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
