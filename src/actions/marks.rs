//! What agents have written that later calls must know of.

use std::collections::BTreeSet;

use sqlx::SqliteConnection;

use crate::db::Db;
use crate::domain::{EventSlug, Result};
use crate::plan::{Mark, MarkKind, Scope};

pub(super) async fn record(
    db: &mut SqliteConnection,
    scope: &Scope,
    agent_id: &str,
    marks: &[Mark],
) -> Result<()> {
    for mark in marks {
        let insert = sqlx::query!(
            "INSERT OR IGNORE INTO marks (event, kind, key, agent_id) VALUES (?, ?, ?, ?)",
            scope.key(),
            mark.kind,
            mark.key,
            agent_id
        );
        insert.execute(&mut *db).await?;
    }
    Ok(())
}

pub async fn voucher_codes(db: &Db, event: &EventSlug, agent_id: &str) -> Result<BTreeSet<String>> {
    let codes = sqlx::query_scalar!(
        "SELECT key FROM marks WHERE event = ? AND kind = ? AND agent_id = ?",
        event.as_str(),
        MarkKind::VoucherCode,
        agent_id
    );
    Ok(codes.fetch_all(db).await?.into_iter().collect())
}

/// The nonces that start like this, of the scans that agents have made and not undone.
pub async fn scans(db: &Db, event: &EventSlug, start: &str) -> Result<Vec<String>> {
    let nonces = sqlx::query_scalar!(
        "SELECT key FROM marks WHERE event = ?1 AND kind = ?2 AND key GLOB ?4 || '*'
         EXCEPT SELECT key FROM marks WHERE event = ?1 AND kind = ?3",
        event.as_str(),
        MarkKind::Scan,
        MarkKind::ScanUndone,
        start
    );
    Ok(nonces.fetch_all(db).await?)
}

/// Those that any agent has booked on this event.
pub async fn transfers(db: &Db, event: &EventSlug) -> Result<BTreeSet<String>> {
    let keys = sqlx::query_scalar!(
        "SELECT key FROM marks WHERE event = ? AND kind = ?",
        event.as_str(),
        MarkKind::Transfer
    );
    Ok(keys.fetch_all(db).await?.into_iter().collect())
}

/// The settings that any agent wrote on this event, or on one that it was cloned from.
pub async fn settings(db: &Db, event: &EventSlug) -> Result<BTreeSet<String>> {
    let keys = sqlx::query_scalar!(
        "WITH RECURSIVE lineage (event) AS (
           SELECT ? UNION SELECT key FROM marks JOIN lineage USING (event) WHERE kind = ?
         )
         SELECT key FROM marks JOIN lineage USING (event) WHERE kind = ?",
        event.as_str(),
        MarkKind::ClonedFrom,
        MarkKind::Setting
    );
    Ok(keys.fetch_all(db).await?.into_iter().collect())
}
