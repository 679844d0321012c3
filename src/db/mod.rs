//! Opening the SQLite file.

mod backup;
mod exclusive_job;
#[cfg(test)]
pub mod query_plans;
mod window;

use std::fs::{File, OpenOptions};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, SqliteConnection};

pub use self::backup::{backup, take_backup_mark};
pub use self::exclusive_job::ExclusiveJob;
pub use self::window::{Slice, Window};
use crate::domain::{Result, token};

pub type Db = sqlx::SqlitePool;

pub async fn open(path: &Path) -> anyhow::Result<Db> {
    connect(path).await.with_context(|| format!("STATE_DB: cannot open {}", path.display()))
}

async fn connect(path: &Path) -> anyhow::Result<Db> {
    if !path.exists() {
        open_private(path)?;
    }
    // Two first starts at once would both try to create the tables.
    let migrating = lock_file(path, "migrate")?;
    migrating.lock()?;
    let options = options(path);
    let migrator = sqlx::migrate!();
    // On a plain connection, since even the change to WAL would touch the file.
    match version(&mut options.connect().await?).await? {
        Some(version) if !migrator.version_exists(version) => {
            bail!("a newer pretix-mcp wrote it; upgrade, or restore a backup")
        }
        Some(_) => {}
        // It may be another program's file, and is about to hold personal data.
        None => make_private(path)?,
    }
    let options = options
        .journal_mode(SqliteJournalMode::Wal)
        // An idempotency key must be on disk before its request leaves.
        .synchronous(SqliteSynchronous::Full)
        // What retention purges must not linger in free pages.
        .pragma("secure_delete", "on");
    let db = SqlitePoolOptions::new()
        .max_connections(4)
        .test_before_acquire(false)
        .connect_with(options)
        .await?;
    migrator.run(&db).await?;
    Ok(db)
}

fn options(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(path).busy_timeout(Duration::from_secs(20))
}

/// That of its latest migration.
async fn version(db: &mut SqliteConnection) -> sqlx::Result<Option<i64>> {
    let table = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    if table.fetch_optional(&mut *db).await?.is_none() {
        return Ok(None);
    }
    sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(db).await
}

/// A secret of this installation, made on first use.
pub async fn key(db: &Db, name: &str) -> Result<String> {
    let stored = || sqlx::query_scalar!("SELECT secret FROM keys WHERE name = ?", name);
    if let Some(secret) = stored().fetch_optional(db).await? {
        return Ok(secret);
    }
    let insert = sqlx::query!(
        "INSERT OR IGNORE INTO keys (name, secret) VALUES (?, ?)",
        name,
        token::random_secret()?
    );
    insert.execute(db).await?;
    Ok(stored().fetch_one(db).await?)
}

/// Moves the write-ahead log into the file, and cuts it to nothing.
pub async fn empty_log(db: &Db) -> Result<()> {
    sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(db).await?;
    Ok(())
}

/// Whether a server has ever run on this file under this name.
pub fn has_run_lock(state_db: &Path) -> bool {
    state_db.canonicalize().is_ok_and(|path| path.with_added_extension("run-lock").exists())
}

/// The file whose lock decides which process does `job`.
fn lock_file(state_db: &Path, job: &str) -> anyhow::Result<File> {
    // Every name of the database must lead to the same lock.
    let path = state_db.canonicalize()?.with_added_extension(format!("{job}-lock"));
    open_private(&path).with_context(|| format!("STATE_DB: {}", path.display()))
}

/// Opens a file for appending; a new one is readable by its owner only.
pub fn open_private(path: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    options.create(true).append(true).read(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(path)
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn make_private(path: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    Ok(())
}
