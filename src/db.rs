//! Opening the SQLite file.

use std::fs::{File, OpenOptions};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};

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
    let options = SqliteConnectOptions::new()
        .filename(path)
        .journal_mode(SqliteJournalMode::Wal)
        // An idempotency key must be on disk before its request leaves.
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(Duration::from_secs(20));
    let db = SqlitePoolOptions::new()
        .max_connections(4)
        .test_before_acquire(false)
        .connect_with(options)
        .await?;
    match sqlx::migrate!().run(&db).await {
        Err(MigrateError::VersionMissing(_)) => bail!("a newer pretix-mcp wrote it; upgrade"),
        migrated => migrated?,
    }
    Ok(db)
}

/// A secret of this installation, made on first use.
pub async fn key(db: &Db, name: &str) -> Result<String> {
    let stored = || sqlx::query_scalar("SELECT secret FROM keys WHERE name = ?").bind(name);
    if let Some(secret) = stored().fetch_optional(db).await? {
        return Ok(secret);
    }
    let insert = sqlx::query("INSERT OR IGNORE INTO keys VALUES (?, ?)");
    insert.bind(name).bind(token::random_secret()?).execute(db).await?;
    Ok(stored().fetch_one(db).await?)
}

/// The file whose lock decides which process does `job`. The system frees it when its holder dies.
pub fn lock_file(state_db: &Path, job: &str) -> anyhow::Result<File> {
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
