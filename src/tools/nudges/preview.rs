use std::collections::BTreeMap;

use super::criteria::{MOST_RECIPIENTS, Target, require_usable};
use crate::mirror::Freshness;
use crate::toolkit::prelude::*;

/// Count who a nudge would reach now, by channel, and who would be left out and why. Use it before
/// send_lifecycle_nudge. It names nobody and sends nothing.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    target: Target,
    /// In fallback order. Default: all that you can use.
    #[schemars(length(min = 1, max = 3))]
    channels: Option<Vec<Channel>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Preview {
    #[serde(flatten)]
    freshness: Freshness,
    recipients: usize,
    /// By the first that reaches them.
    by_channel: BTreeMap<String, u32>,
    by_language: BTreeMap<String, u32>,
    left_out: BTreeMap<String, u32>,
    /// False for a service message.
    needs_consent: bool,
}

pub async fn preview(cx: Context, args: Args) -> Result<Preview> {
    let mut usable = vec![Channel::Email, Channel::Sms, Channel::Push];
    usable.retain(|channel| require_usable(&cx, *channel).is_ok());
    // With none, the refusal of the first says what to do.
    usable.extend(usable.is_empty().then_some(Channel::Email));
    let selection = args.target.resolve(&cx, args.channels.unwrap_or(usable)).await?;
    let audience = selection.audience(&cx, MOST_RECIPIENTS, false).await?;
    let reached = audience.channels();
    let count =
        |channel: &Channel| (channel.to_string(), reached.get(channel).copied().unwrap_or(0));
    Ok(Preview {
        freshness: selection.reading.freshness,
        recipients: audience.members.len(),
        by_channel: selection.criteria.channels.iter().map(count).collect(),
        left_out: audience.left_out.iter().map(|(why, count)| (why.to_string(), *count)).collect(),
        by_language: audience.languages,
        needs_consent: !selection.criteria.trigger.is_service(),
    })
}
