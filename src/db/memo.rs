//! Rows that are asked for again and again, kept until any process commits anything.
//!
//! Asking SQLite whether that has happened is one short query, which concurrent callers share.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError};
use std::time::Instant;

use sqlx::SqliteConnection;

use super::Db;
use crate::domain::Result;

const MOST_ROWS: usize = 256;

pub struct Memo<T> {
    db: Db,
    watch: tokio::sync::Mutex<Option<Watch>>,
    /// With the version that they were read at, or after.
    rows: std::sync::Mutex<HashMap<String, (i64, Arc<T>)>>,
}

/// `data_version` means something only on one connection, which must never write.
struct Watch {
    connection: SqliteConnection,
    /// When the latest query began, and its answer.
    seen: Option<(Instant, i64)>,
}

impl<T> Memo<T> {
    pub fn new(db: &Db) -> Self {
        Self { db: db.clone(), watch: Default::default(), rows: Default::default() }
    }

    /// As fresh as calling `read`, provided that `holds` says whether time has outdated a row.
    pub async fn get(
        &self,
        key: &str,
        holds: impl FnOnce(&T) -> bool,
        read: impl AsyncFnOnce() -> Result<Option<T>>,
    ) -> Result<Option<Arc<T>>> {
        let version = self.version().await?;
        let rows = || self.rows.lock().unwrap_or_else(PoisonError::into_inner);
        let known = rows().get(key).cloned();
        if let Some((_, row)) = known.filter(|(seen, row)| *seen == version && holds(row)) {
            return Ok(Some(row));
        }
        let Some(row) = Box::pin(read()).await?.map(Arc::new) else { return Ok(None) };
        let mut rows = rows();
        if rows.len() >= MOST_ROWS {
            rows.clear();
        }
        rows.insert(key.to_owned(), (version, Arc::clone(&row)));
        Ok(Some(row))
    }

    async fn version(&self) -> Result<i64> {
        let asked = Instant::now();
        let mut guard = self.watch.lock().await;
        let watch = match &mut *guard {
            Some(watch) => watch,
            unopened => unopened.insert(Watch {
                connection: Box::pin(self.db.acquire()).await?.detach(),
                seen: None,
            }),
        };
        if let Some((_, version)) = watch.seen.filter(|(began, _)| *began > asked) {
            return Ok(version);
        }
        let began = Instant::now();
        let version =
            sqlx::query_scalar("PRAGMA data_version").fetch_one(&mut watch.connection).await?;
        watch.seen = Some((began, version));
        Ok(version)
    }
}
