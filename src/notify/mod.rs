//! Tells operators that actions wait, that one approved for later has failed, and that vouchers spike.
//!
//! The outbox is the pending actions and open alerts that a channel has not yet taken. So a notice survives a
//! restart, is retried while it matters, and lapses once its action is decided.

mod channel;
mod notice;

use std::time::Duration;

use self::notice::Notice;
use crate::actions::Store;
use crate::config::{Config, NotifyConfig};
use crate::domain::say;
use crate::velocity::alerts;

/// Proposals that arrive within this of the first share its notice.
const GATHER: Duration = Duration::from_secs(3);
/// Between two notices on one channel.
const QUIET: Duration = Duration::from_secs(30);
const LONGEST_RETRY: Duration = Duration::from_secs(300);

/// Runs until it is dropped. A channel that is down holds up no other.
pub async fn run(config: &Config, store: &Store) {
    let channels = config.notify.iter().map(|channel| serve(channel, store, config));
    futures_util::future::join_all(channels).await;
    std::future::pending().await
}

async fn serve(channel: &NotifyConfig, store: &Store, config: &Config) {
    let mut retry = GATHER;
    loop {
        let rest = match round(channel, store, config).await {
            Ok(has_sent) => {
                retry = GATHER;
                if has_sent { QUIET } else { Duration::from_secs(1) }
            }
            Err(error) => {
                tracing::warn!(
                    "notification by {} failed, and will be retried: {error:#}",
                    channel::name(channel)
                );
                let next = (retry * 2).min(LONGEST_RETRY);
                std::mem::replace(&mut retry, next)
            }
        };
        tokio::time::sleep(rest).await;
    }
}

async fn round(channel: &NotifyConfig, store: &Store, config: &Config) -> anyhow::Result<bool> {
    let name = channel::name(channel);
    let (public_url, language) = (&config.http.public_url, config.general.notify_language);
    let spikes = alerts::open(store.db(), Some(name)).await?;
    if !spikes.is_empty() {
        let notice = Notice::of_alerts(&spikes, public_url, language);
        channel::send(channel, &notice).await?;
        alerts::mark_announced(store.db(), name, &notice.alert_ids).await?;
    }
    // These are recorded apart, since the same actions were announced while they waited.
    let for_failures = format!("{name} failure");
    let failures = store.unannounced_failures(&for_failures).await?;
    if !failures.is_empty() {
        let title = say!(scheduled_changes_failed, count = failures.len());
        let notice = Notice::of_actions(&title, &failures, public_url, language);
        channel::send(channel, &notice).await?;
        store.mark_announced(&for_failures, &notice.action_ids).await?;
    }
    if store.unannounced(name).await?.is_empty() {
        return Ok(false);
    }
    tokio::time::sleep(GATHER).await;
    let actions = store.unannounced(name).await?;
    if actions.is_empty() {
        return Ok(false);
    }
    let title = say!(changes_waiting, count = actions.len());
    let notice = Notice::of_actions(&title, &actions, public_url, language);
    channel::send(channel, &notice).await?;
    store.mark_announced(name, &notice.action_ids).await?;
    Ok(true)
}
