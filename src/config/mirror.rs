//! How often the order mirror reads pretix.

use std::time::Duration;

use clap::Args;
use secrecy::SecretString;

use super::values::seconds;

const MONTH: u64 = 30 * 86_400;

#[derive(Clone, Args)]
pub struct MirrorConfig {
    #[arg(long = "MIRROR_SYNC_SECONDS", default_value = "60", value_parser = seconds(0..=MONTH))]
    sync_every: Duration,
    #[arg(long = "MIRROR_SWEEP_SECONDS", default_value = "21600", value_parser = seconds(1..=MONTH))]
    pub sweep_every: Duration,
    #[arg(long = "PRETIX_WEBHOOK_PASSWORD", hide = true)]
    pub webhook_password: Option<SecretString>,
    /// The identifier of the yes/no question that carries consent to nudges.
    #[arg(long = "NUDGE_CONSENT_QUESTION")]
    pub consent_question: Option<String>,
}

impl MirrorConfig {
    /// `None`: only events that are asked about are mirrored, and only then caught up.
    pub fn poll_every(&self) -> Option<Duration> {
        (!self.sync_every.is_zero()).then_some(self.sync_every)
    }
}
