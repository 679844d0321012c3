//! The command line.

mod accounts;
mod audit;
mod database;
mod decide;
mod doctor;
mod healthcheck;
mod logging;
mod tools;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use tracing::level_filters::LevelFilter;

use crate::app::{App, Transport};
use crate::config::{Config, LogFormat, Source, StorageConfig};
use crate::db;
use crate::domain::{ToolList, visible};

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Settings come from the environment, then .env, then --config."
)]
struct Cli {
    /// A JSON file of settings
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve /mcp and the approval pages
    Serve {
        /// With stdio, the pages are still served
        #[arg(long, value_enum, default_value = "http")]
        transport: Transport,
        /// The tools that are listed over stdio; over HTTP, the endpoint decides
        #[arg(long, value_enum, default_value = "standard")]
        tools: ToolList,
    },
    /// Show the actions that wait
    Pending,
    /// Approve an action
    Approve {
        id: String,
        /// Also run it, without waiting for the agent
        #[arg(long)]
        run: bool,
    },
    /// Reject an action
    Reject {
        id: String,
        /// Passed on to the agent
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// End a running action after the request in flight, or withdraw a waiting one
    Stop { id: String },
    /// Accept that the database now belongs to the configured pretix address and organizer
    Rebind,
    /// Stop all changes to pretix at once
    Pause,
    /// Let changes go on
    Resume,
    /// List the tools that this configuration exposes
    Tools {
        /// Print the reference of all tools instead
        #[arg(long)]
        markdown: bool,
    },
    /// Check the settings, pretix and the token's permissions
    Doctor,
    /// Manage the people who approve
    #[command(subcommand)]
    Operator(accounts::OperatorCommand),
    /// Manage agents' bearer tokens
    #[command(subcommand)]
    Agent(accounts::AgentCommand),
    /// Check or export the audit log
    #[command(subcommand)]
    Audit(audit::AuditCommand),
    /// Copy the database, also while the server runs
    Backup { file: PathBuf },
    /// Succeed if the server on this machine answers
    Healthcheck,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    // For the background work; requests have threads of their own.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let outcome = runtime.map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(run(cli));
        // A read of standard input cannot be cancelled, and would keep the process alive.
        runtime.shutdown_background();
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", visible(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

async fn run(cli: Cli) -> Result<()> {
    let source = Source::load(cli.config.as_deref())?;
    if let Command::Serve { transport, tools } = cli.command {
        let config = Config::read(&source)?;
        logging::start(config.general.log_level, config.general.log_format);
        return App::open(config).await?.serve(transport, tools).await;
    }
    logging::start(LevelFilter::ERROR, Some(LogFormat::Text));
    match cli.command {
        Command::Serve { .. } => Ok(()),
        Command::Pending => decide::pending(&source).await,
        Command::Approve { id, run } => decide::approve(&source, &id, run).await,
        Command::Reject { id, reason } => {
            decide::reject(&source, &id, &reason.unwrap_or_default()).await
        }
        Command::Tools { markdown: false } => {
            source.refuse_misspelt().and_then(|()| tools::list(&source))
        }
        Command::Tools { markdown: true } => say(tools::reference().trim_end()),
        Command::Stop { id } => decide::stop(&source, &id).await,
        Command::Rebind => decide::rebind(&source).await,
        Command::Pause => decide::set_paused(&source, true).await,
        Command::Resume => decide::set_paused(&source, false).await,
        Command::Doctor => doctor::run(&source).await,
        Command::Operator(command) => accounts::operator(&source, command).await,
        Command::Agent(command) => accounts::agent(&source, command).await,
        Command::Audit(command) => audit::run(&source, command).await,
        Command::Backup { file } => {
            let storage = source.read::<StorageConfig>()?;
            database::warn_if_never_served(storage.existing_db()?);
            db::backup(&storage.state_db, &file).await?;
            say(format!("wrote {}", file.display()))
        }
        Command::Healthcheck => healthcheck::run(&source).await,
    }
}

/// Prints a line that cannot steer the terminal. Unlike `println!`, it survives a closed pipe.
fn say(line: impl AsRef<str>) -> Result<()> {
    match writeln!(std::io::stdout(), "{}", visible(line.as_ref())) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
