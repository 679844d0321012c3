//! Operators know a voucher by its code. Pages read it from pretix, and it is never stored.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{Instant, timeout};

use super::Site;
use crate::domain::{Id, Text, say};
use crate::pretix::Path;
use crate::velocity::alerts::Alert;

/// After this, a page shows the voucher's number instead.
const PATIENCE: Duration = Duration::from_secs(2);
/// The inbox is drawn anew at every change, and must not cost requests each time.
const KEPT: Duration = Duration::from_secs(300);
const MOST_READ_AT_ONCE: usize = 10;

#[derive(Default)]
pub struct Known(Mutex<HashMap<Id, (Instant, String)>>);

impl Known {
    fn recent(&self) -> MutexGuard<'_, HashMap<Id, (Instant, String)>> {
        let mut codes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        codes.retain(|_, (read, _)| read.elapsed() < KEPT);
        codes
    }
}

/// Each alert with its headline, which is only for an operator with a role on its event.
pub async fn headed(site: &Site, alerts: Vec<Alert>) -> Vec<(Alert, Text)> {
    let known = &site.voucher_codes;
    let unknown = alerts.iter().filter_map(|alert| {
        let id = alert.subject().voucher().filter(|id| !known.recent().contains_key(id))?;
        Some((id, Path::event(&alert.event).join("vouchers").key(id)))
    });
    let unknown = Vec::from_iter(unknown.take(MOST_READ_AT_ONCE));
    let reads = Vec::from_iter(unknown.into_iter().map(|(id, path)| learn(site, id, path)));
    let _ = timeout(PATIENCE, join_all(reads)).await;
    let codes = known.recent();
    let with_headline = |alert: Alert| {
        let headline = match alert.subject().voucher().and_then(|id| codes.get(&id)) {
            Some((_, code)) => say!(code_may_have_leaked, code),
            None => say!(may_have_leaked, what = alert.subject().title()),
        };
        (alert, headline)
    };
    alerts.into_iter().map(with_headline).collect()
}

async fn learn(site: &Site, id: Id, path: Path) {
    if let Ok(Some(voucher)) = site.services.actions.reader.get(&path).await
        && let Some(code) = voucher["code"].as_str()
    {
        site.voucher_codes.recent().insert(id, (Instant::now(), code.to_owned()));
    }
}
