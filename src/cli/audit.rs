//! `audit verify` and `audit export`.

use std::io::{BufWriter, ErrorKind, Write};

use anyhow::{Result, bail};
use clap::Subcommand;
use futures_util::TryStreamExt;

use super::database;
use super::say;
use crate::audit::Audit;
use crate::config::Source;
use crate::domain::say;

#[derive(Subcommand)]
pub enum AuditCommand {
    /// Check that no record was changed or removed, and print the latest hash
    Verify {
        /// A hash noted earlier, which must still be in the chain
        #[arg(long)]
        hash: Option<String>,
    },
    /// Print the records as JSON lines, oldest first
    Export {
        /// Only those after the record with this id
        #[arg(long, value_name = "ID", default_value_t = 0)]
        after: i64,
    },
}

pub async fn run(source: &Source, command: AuditCommand) -> Result<()> {
    let audit = database::existing(source).await?.audit;
    match command {
        AuditCommand::Verify { hash } => verify(&audit, hash).await,
        AuditCommand::Export { after } => match export(&audit, after).await {
            Err(error)
                if error.downcast_ref().map(std::io::Error::kind)
                    == Some(ErrorKind::BrokenPipe) =>
            {
                Ok(())
            }
            exported => exported,
        },
    }
}

async fn verify(audit: &Audit, mut wanted: Option<String>) -> Result<()> {
    let is_hash = |text: &str| text.len() == 64 && text.bytes().all(|b| b.is_ascii_hexdigit());
    if wanted.as_ref().is_some_and(|wanted| !is_hash(wanted.trim())) {
        bail!("--hash: give all 64 characters of a hash");
    }
    let (mut records, mut last_id, mut last_hash) = (audit.all_after(i64::MIN), 0, String::new());
    while let Some(record) = records.try_next().await? {
        if record.id != last_id + 1 {
            bail!("record {} is missing", last_id + 1);
        }
        if record.hash != record.hash_after(&last_hash) {
            bail!("record {} was changed", record.id);
        }
        wanted.take_if(|wanted| wanted.trim().eq_ignore_ascii_case(&record.hash));
        (last_id, last_hash) = (record.id, record.hash);
    }
    if wanted.is_some() {
        bail!("no record has that hash: the log was cut short or written anew");
    }
    say(format!("verified {}", say!(count_record, count = last_id)))?;
    if last_id > 0 { say(format!("latest hash {last_hash}")) } else { Ok(()) }
}

async fn export(audit: &Audit, after: i64) -> Result<()> {
    let (mut records, mut output) = (audit.all_after(after), BufWriter::new(std::io::stdout()));
    while let Some(record) = records.try_next().await? {
        output.write_all(record.line().as_bytes())?;
    }
    Ok(output.flush()?)
}
