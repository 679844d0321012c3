//! How often the order mirror reads pretix.

use std::time::Duration;

use anyhow::Result;
use secrecy::SecretString;

use super::Source;

const MONTH: u64 = 30 * 86_400;

#[derive(Clone)]
pub struct MirrorConfig {
    /// `None`: only events that are asked about are mirrored, and only then caught up.
    pub poll_every: Option<Duration>,
    pub sweep_every: Duration,
    pub webhook_password: Option<SecretString>,
    /// The identifier of the yes/no question that carries consent to nudges.
    pub consent_question: Option<String>,
}

impl MirrorConfig {
    pub fn read(source: &Source) -> Result<Self> {
        let poll = source.within("MIRROR_SYNC_SECONDS", 0..=MONTH, 60)?;
        Ok(Self {
            poll_every: (poll > 0).then_some(Duration::from_secs(poll)),
            sweep_every: Duration::from_secs(source.within(
                "MIRROR_SWEEP_SECONDS",
                1..=MONTH,
                6 * 3600,
            )?),
            webhook_password: source.secret("PRETIX_WEBHOOK_PASSWORD")?,
            consent_question: source.text("NUDGE_CONSENT_QUESTION").map(str::to_owned),
        })
    }
}
