//! A local copy of pretix's orders, for figures that pretix cannot total.
//!
//! It holds no names, addresses or secrets, and no write rests on it.

mod background;
mod catalog;
mod current;
mod dates;
mod event;
pub mod hints;
mod order;
mod pace;
mod pseudonym;
mod renewal;
mod store;
mod vouchers;
mod walk;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::watch;

pub use self::catalog::{Catalog, Kind as CatalogKind};
pub use self::current::{Freshness, Reading};
pub use self::event::Mirrored;
pub use self::order::Imbalance;
use self::pace::{Pace, Tracker};
pub use self::pseudonym::Pseudonyms;
use crate::config::{Config, MirrorConfig};
use crate::db::Db;
use crate::domain::{EventSlug, Result};
use crate::pretix::Reader;

pub struct Mirror {
    pub db: Db,
    pub pseudonyms: Pseudonyms,
    reader: Reader,
    settings: MirrorConfig,
    /// Empty means all.
    allowlist: Vec<EventSlug>,
    shape: String,
    pace: Pace,
    trackers: Mutex<HashMap<i64, Arc<Tracker>>>,
    synced: watch::Sender<()>,
}

impl Mirror {
    pub async fn open(db: Db, reader: Reader, config: &Config) -> Result<Self> {
        let question = config.mirror.consent_question.as_deref().unwrap_or_default();
        Ok(Self {
            pseudonyms: Pseudonyms::load(&db).await?,
            db,
            reader,
            settings: config.mirror.clone(),
            allowlist: config.access.ceiling.events.clone(),
            shape: format!("{} {question}", config.pretix.organizer),
            pace: Pace::default(),
            trackers: Mutex::default(),
            synced: watch::Sender::new(()),
        })
    }

    /// Signals the end of each sync in this process.
    pub fn syncs(&self) -> watch::Receiver<()> {
        self.synced.subscribe()
    }

    pub fn reads_consent(&self) -> bool {
        self.settings.consent_question.is_some()
    }

    pub fn allows(&self, slug: &EventSlug) -> bool {
        self.allowlist.is_empty() || self.allowlist.contains(slug)
    }

    fn tracker(&self, event: &Mirrored) -> Arc<Tracker> {
        let mut trackers = self.trackers.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(trackers.entry(event.id).or_default())
    }
}
