//! Looks for spikes after each sync. It only raises alerts, and cannot change pretix.

use std::collections::HashMap;
use std::time::Duration;

use super::{Scan, alerts};
use crate::audit::Audit;
use crate::clock;
use crate::config::Thresholds;
use crate::domain::Result;
use crate::mirror::{Mirror, Mirrored};

/// Between two looks, however often the mirror syncs.
const REST: Duration = Duration::from_secs(2);

/// Runs until it is dropped.
pub async fn run(mirror: &Mirror, audit: &Audit, thresholds: Thresholds) {
    let (mut syncs, mut seen) = (mirror.syncs(), HashMap::new());
    while syncs.changed().await.is_ok() {
        for event in mirror.events().await.unwrap_or_default() {
            // Database errors are logged where they arise, and the next sync tries again.
            if event.synced_at.is_some()
                && seen.get(&event.id) != Some(&event.revision)
                && look(audit, &event, thresholds).await.is_ok()
            {
                seen.insert(event.id, event.revision);
            }
        }
        tokio::time::sleep(REST).await;
    }
}

async fn look(audit: &Audit, event: &Mirrored, thresholds: Thresholds) -> Result<()> {
    let scan = Scan::new(&audit.db, event, clock::now(), thresholds).await?;
    for spike in scan.spikes().await? {
        alerts::report(audit, event, &spike).await?;
    }
    for alert in alerts::open(&audit.db, None).await? {
        if alert.event == event.slug && scan.assess(alert.subject()).await?.stakes.has_lapsed {
            alerts::mark_stopped(audit, &alert).await?;
        }
    }
    Ok(())
}
