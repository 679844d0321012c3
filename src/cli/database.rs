//! Opening the database for a command. In the wrong folder, it would be another one.

use std::path::Path;

use anyhow::{Result, bail};

use crate::actions::{Binding, Store};
use crate::app::open_audit;
use crate::audit::Audit;
use crate::config::{ApprovalConfig, Source, StorageConfig};
use crate::db;

/// For adding the first accounts, which may come before the first start.
pub async fn new_or_existing(source: &Source) -> Result<Audit> {
    let storage = source.read::<StorageConfig>()?;
    let audit = open_audit(&storage).await?;
    warn_if_never_served(&storage.state_db);
    Ok(audit)
}

pub async fn existing(source: &Source) -> Result<Store> {
    let storage = source.read::<StorageConfig>()?;
    let store = open(source, &storage).await?;
    warn_if_never_served(&storage.state_db);
    Ok(store)
}

/// As the server will have it: a change made on a backup must not be undone by its first start.
pub async fn for_changing(source: &Source) -> Result<Store> {
    let store = existing(source).await?;
    store.resume_from_backup().await?;
    Ok(store)
}

/// For a command that would be worse than useless on any other than the server's own.
pub async fn served(source: &Source) -> Result<Store> {
    let storage = source.read::<StorageConfig>()?;
    let store = open(source, &storage).await?;
    let is_bound = Binding::stored(&mut *store.db().acquire().await?).await?.is_some();
    if !is_bound && !db::has_run_lock(&storage.state_db) && !store.has_actions().await? {
        bail!(
            "STATE_DB: no server has used {}; use the server's folder and settings",
            whole(&storage.state_db)
        );
    }
    store.resume_from_backup().await?;
    Ok(store)
}

pub fn warn_if_never_served(state_db: &Path) {
    if !db::has_run_lock(state_db) {
        eprintln!(
            "note: no server has run on {} yet; if yours uses another database, set STATE_DB",
            whole(state_db)
        );
    }
}

async fn open(source: &Source, storage: &StorageConfig) -> Result<Store> {
    storage.existing_db()?;
    Ok(Store::new(open_audit(storage).await?, source.read::<ApprovalConfig>()?))
}

fn whole(path: &Path) -> String {
    std::path::absolute(path).as_deref().unwrap_or(path).display().to_string()
}
