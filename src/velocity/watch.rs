//! Looks for spikes after each sync. It only raises alerts, and cannot change pretix.

use std::collections::HashMap;
use std::time::Duration;

use super::{Assessment, Scan, alerts};
use crate::audit::Audit;
use crate::clock;
use crate::config::Thresholds;
use crate::domain::Result;
use crate::mirror::hints::{self, Hint};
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
        if is_settled(audit, event, &spike).await? {
            alerts::report(audit, event, &spike).await?;
        }
    }
    for alert in alerts::open(&audit.db, None).await? {
        if alert.event == event.slug {
            let found = scan.assess(alert.subject()).await?;
            if found.stakes.has_lapsed && is_settled(audit, event, &found).await? {
                alerts::mark_stopped(audit, &alert).await?;
            }
        }
    }
    Ok(())
}

/// pretix does not say when a voucher is extended. In doubt the mirror reads it again, which
/// brings another look. A code that has not lapsed need not wait for that.
async fn is_settled(audit: &Audit, event: &Mirrored, found: &Assessment) -> Result<bool> {
    if !found.has_doubtful_terms() {
        return Ok(true);
    }
    let hint = found.subject.voucher().map_or(Hint::Vouchers, Hint::Voucher);
    hints::add(&audit.db, &event.slug, &hint).await?;
    Ok(!found.stakes.has_lapsed)
}
