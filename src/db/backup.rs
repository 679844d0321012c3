//! Copying the database while it is in use.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, bail};
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use super::{open_private, options};
use crate::domain::Result;

/// A consistent copy. It migrates nothing, so a new binary can back up for an old one.
pub async fn backup(state_db: &Path, file: &Path) -> anyhow::Result<()> {
    if file.exists() {
        bail!("{} exists already", file.display());
    }
    // Half a backup must not lie under the name of a whole one.
    let partial = file.with_added_extension(format!("{}.partial", std::process::id()));
    let copied = async {
        open_private(&partial)?;
        let copy = sqlx::query("VACUUM INTO ?").bind(partial.to_str().context("is not UTF-8")?);
        copy.execute(&mut options(state_db).connect().await?).await?;
        let mut copy = options(&partial).connect().await?;
        sqlx::query("PRAGMA user_version = 1").execute(&mut copy).await?;
        copy.close().await?;
        File::open(&partial)?.sync_all()?;
        anyhow::Ok(std::fs::rename(&partial, file)?)
    };
    let copied = copied.await.inspect_err(|_| drop(std::fs::remove_file(&partial)));
    copied.with_context(|| format!("cannot write {}", file.display()))
}

/// Whether this file was made by [`backup`]. Asking clears the mark.
pub async fn take_backup_mark(db: &mut SqliteConnection) -> Result<bool> {
    let is_backup = sqlx::query_scalar("PRAGMA user_version").fetch_one(&mut *db).await?;
    if is_backup {
        sqlx::query("PRAGMA user_version = 0").execute(db).await?;
    }
    Ok(is_backup)
}
