//! The audit log. A record is written in the transaction of the change that it tells of,
//! and never holds personal data.

mod query;
mod record;

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use sqlx::{Sqlite, SqliteConnection, Transaction};
use tokio::sync::watch;

pub use self::query::Filter;
pub use self::record::Record;
use crate::clock;
use crate::db::{self, Db};
use crate::domain::{Result, Text};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Proposed,
    FirstApproval,
    Approved,
    ApprovalTakenBack,
    Edited,
    Rejected,
    Withdrawn,
    Expired,
    Executing,
    Postponed,
    Halted,
    Stopped,
    Executed,
    Stale,
    Failed,
    Partial,
    Unknown,
    Settled,
    DifferencesSeen,
    Restored,
    Rebound,
    Purged,
    Refused,
    Searched,
    Downloaded,
    CodeShown,
    Alerted,
    AlertClosed,
    Muted,
    NudgeStopped,
    MailStopped,
    MailFailed,
    MailRetried,
    TestMailed,
    Paused,
    Resumed,
    SignedIn,
    SignInFailed,
    OperatorChanged,
    AgentChanged,
}

#[derive(Debug, Clone, Copy)]
pub enum Actor<'a> {
    Agent(&'a str),
    Operator(&'a str),
    Shell,
    Server,
}

impl std::fmt::Display for Actor<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Agent(name) => write!(f, "agent:{name}"),
            Self::Operator(name) => write!(f, "operator:{name}"),
            Self::Shell => f.write_str("shell"),
            Self::Server => f.write_str("server"),
        }
    }
}

pub struct Entry<'a> {
    pub kind: Kind,
    pub actor: Actor<'a>,
    pub action_id: Option<&'a str>,
    pub tool: Option<&'a str>,
    pub event: Option<&'a str>,
    pub detail: Text,
}

impl<'a> Entry<'a> {
    pub fn new(kind: Kind, actor: Actor<'a>, detail: Text) -> Self {
        Self { kind, actor, action_id: None, tool: None, event: None, detail }
    }
}

#[derive(Clone)]
pub struct Audit {
    pub db: Db,
    file: Option<Arc<File>>,
    committed: watch::Sender<()>,
}

/// A write transaction that can carry audit records. Never hold one across a network call.
pub struct Tx<'a> {
    audit: &'a Audit,
    inner: Transaction<'static, Sqlite>,
    lines: String,
}

impl Audit {
    pub fn new(db: Db, file: Option<&Path>) -> anyhow::Result<Self> {
        let open = |path: &Path| {
            db::open_private(path)
                .with_context(|| format!("AUDIT_LOG: cannot open {}", path.display()))
        };
        let file = file.map(open).transpose()?.map(Arc::new);
        Ok(Self { db, file, committed: watch::Sender::new(()) })
    }

    pub async fn begin(&self) -> Result<Tx<'_>> {
        // Taking the write lock at once keeps what the transaction reads true until it commits.
        let inner = self.db.begin_with("BEGIN IMMEDIATE").await?;
        Ok(Tx { audit: self, inner, lines: String::new() })
    }

    pub async fn record(&self, entry: Entry<'_>) -> Result<()> {
        let mut tx = self.begin().await?;
        tx.record(entry).await?;
        tx.commit().await
    }

    /// Signals the audited changes of this process; those of others must be polled for.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.committed.subscribe()
    }
}

impl Tx<'_> {
    pub fn db(&mut self) -> &mut SqliteConnection {
        &mut self.inner
    }

    pub async fn record(&mut self, entry: Entry<'_>) -> Result<()> {
        let last = sqlx::query!("SELECT id, hash FROM audit ORDER BY id DESC LIMIT 1")
            .fetch_optional(self.db())
            .await?;
        let (last_id, last_hash) = last.map(|last| (last.id, last.hash)).unwrap_or_default();
        let mut record = Record {
            id: last_id + 1,
            at: clock::now(),
            kind: entry.kind.to_string(),
            actor: entry.actor.to_string(),
            action_id: entry.action_id.map(str::to_owned),
            tool: entry.tool.map(str::to_owned),
            event: entry.event.map(str::to_owned),
            detail: entry.detail.to_string(),
            message: Some(entry.detail.masked()),
            hash: String::new(),
        };
        record.hash = record.hash_after(&last_hash);
        sqlx::query!(
            "INSERT INTO audit (id, at, kind, actor, action_id, tool, event, detail, message,
               hash)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            record.id,
            record.at,
            record.kind,
            record.actor,
            record.action_id,
            record.tool,
            record.event,
            record.detail,
            record.message,
            record.hash
        )
        .execute(self.db())
        .await?;
        self.lines += &record.line();
        Ok(())
    }

    pub async fn commit(self) -> Result<()> {
        self.inner.commit().await?;
        if self.lines.is_empty() {
            return Ok(());
        }
        if let Some(mut file) = self.audit.file.as_deref()
            && let Err(error) = file.write_all(self.lines.as_bytes())
        {
            tracing::error!("AUDIT_LOG: {error}; the record is in the database only");
        }
        self.audit.committed.send_replace(());
        Ok(())
    }
}
