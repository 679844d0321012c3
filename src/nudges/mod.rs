//! Lifecycle nudges: finding an audience, and sending to it once and with consent.
//!
//! The outbox holds keyed hashes. Addresses and names are read from pretix for each message.

mod audience;
mod compose;
pub mod contacts;
mod courier;
mod discount;
mod eligibility;
pub mod letters;
mod lift;
mod offers;
mod outbox;
mod permit;
mod read_ahead;
mod recheck;
pub mod recipients;
pub mod report;
mod send;
mod standing;
mod store;
mod triggers;
pub mod wording;

use std::sync::Arc;

pub use self::audience::{Audience, Intake};
pub use self::compose::{Message, SAMPLE_NAME};
pub use self::courier::Courier;
pub use self::outbox::hear_of_sms;
pub use self::store::{Nudge, launch, still_sending, stop, stop_all};
use crate::audit::Audit;
use crate::channels::push::Pusher;
use crate::config::{Config, NudgeConfig};
use crate::db::{self, Db};
use crate::domain::{Channel, Limits, Problem, Result, say};
use crate::mirror::Mirror;
use crate::pretix::Reader;

/// Finds audiences and keeps preferences. Only the [`Courier`] can send to buyers.
pub struct Nudges {
    pub settings: NudgeConfig,
    pub pusher: Option<Pusher>,
    audit: Audit,
    mirror: Arc<Mirror>,
    reader: Reader,
    public_url: String,
    /// Signs preference links, and derives voucher codes.
    secret: String,
}

pub fn require_granted(agent: &Limits, channel: Channel) -> Result<()> {
    let is_granted = agent.channels.is_empty() || agent.channels.contains(&channel);
    is_granted.then_some(()).ok_or_else(|| Problem::not_allowed(say!(channel_not_granted, channel)))
}

impl Nudges {
    pub async fn open(
        audit: &Audit,
        mirror: &Arc<Mirror>,
        reader: &Reader,
        config: &Config,
    ) -> Result<Self> {
        let secret = db::key(&audit.db, "nudges").await?;
        Ok(Self {
            settings: config.nudges.clone(),
            pusher: config
                .nudges
                .push
                .as_ref()
                .map(|push| Pusher::new(push, &secret))
                .transpose()?,
            audit: audit.clone(),
            mirror: Arc::clone(mirror),
            reader: reader.clone(),
            public_url: config.http.public_url.clone(),
            secret,
        })
    }

    fn db(&self) -> &Db {
        &self.audit.db
    }

    pub fn require_channel(&self, channel: Channel) -> Result<()> {
        let missing = match channel {
            Channel::Email if self.settings.mail.is_none() => "SMTP_URL",
            Channel::Sms if self.settings.sms.is_none() => "TWILIO_ACCOUNT_SID",
            Channel::Push if self.settings.push.is_none() => "VAPID_SUBJECT",
            _ => return Ok(()),
        };
        Err(Problem::not_allowed(say!(channel_not_configured, channel))
            .next(format!("Leave it out, or ask the administrator to set {missing}.")))
    }
}
