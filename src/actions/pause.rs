//! The switch that stops all writes.

use sqlx::SqliteExecutor;

use super::Store;
use crate::audit::{Actor, Entry, Kind, Tx};
use crate::domain::{Code, Problem, Result, Text, say};

pub(super) async fn paused_by(db: impl SqliteExecutor<'_>) -> Result<Option<String>> {
    Ok(sqlx::query_scalar!("SELECT paused_by FROM pause").fetch_optional(db).await?)
}

pub(super) async fn refuse_if_paused(db: impl SqliteExecutor<'_>) -> Result<()> {
    match paused_by(db).await? {
        Some(_) => Err(Problem::new(Code::Paused, say!(all_changes_paused))),
        None => Ok(()),
    }
}

pub(super) async fn switch(tx: &mut Tx<'_>, is_paused: bool, actor: Actor<'_>) -> Result<()> {
    let (change, kind) = match is_paused {
        true => (
            sqlx::query!(
                "INSERT OR IGNORE INTO pause (only, paused_by) VALUES (1, ?)",
                actor.to_string()
            ),
            Kind::Paused,
        ),
        false => (sqlx::query!("DELETE FROM pause"), Kind::Resumed),
    };
    if change.execute(tx.db()).await?.rows_affected() > 0 {
        tx.record(Entry::new(kind, actor, Text::default())).await?;
    }
    Ok(())
}

impl Store {
    pub async fn paused_by(&self) -> Result<Option<String>> {
        paused_by(self.db()).await
    }

    pub async fn set_paused(&self, is_paused: bool, actor: Actor<'_>) -> Result<()> {
        let mut tx = self.audit.begin().await?;
        switch(&mut tx, is_paused, actor).await?;
        tx.commit().await
    }
}
