//! `operator` and `agent`.

use anyhow::Result;
use clap::{Args, Subcommand};

use super::decide::existing_store;
use super::say;
use crate::app::open_audit;
use crate::auth::{agents, operators};
use crate::config::{HttpConfig, Source, StorageConfig};
use crate::web::setup_url;

#[derive(Subcommand)]
pub enum OperatorCommand {
    /// Add an operator; without a password, print a one-time set-up link
    Add(Account),
    /// List the operators
    List,
    /// Remove an operator and end their sessions
    Remove { name: String },
    /// Replace a password and end the operator's sessions
    Reset(Account),
}

#[derive(Args)]
pub struct Account {
    name: String,
    /// Read the password from standard input
    #[arg(long)]
    password_stdin: bool,
}

#[derive(Subcommand)]
pub enum AgentCommand {
    /// Add an agent and print its token, once
    Add { name: String },
    /// List the agents
    List,
    /// Revoke an agent's token and withdraw its open actions
    Revoke { name: String },
}

pub async fn operator(source: &Source, command: OperatorCommand) -> Result<()> {
    let public_url = HttpConfig::read(source)?.public_url;
    let report = |done: &str, name: &str, link: Option<String>| {
        say(format!("{done} {name}"))?;
        link.map_or(Ok(()), |link| {
            say(format!("One-time link, valid for a day: {}", setup_url(&public_url, &link)))
        })
    };
    match command {
        OperatorCommand::Add(account) => {
            let audit = open_audit(&StorageConfig::read(source)).await?;
            report(
                "added",
                &account.name,
                operators::add(&audit, &account.name, account.password()?.as_deref()).await?,
            )
        }
        OperatorCommand::Reset(account) => {
            let audit = existing_store(source).await?.audit;
            report(
                "reset",
                &account.name,
                operators::reset(&audit, &account.name, account.password()?.as_deref()).await?,
            )
        }
        OperatorCommand::Remove { name } => {
            operators::remove(&existing_store(source).await?.audit, &name).await?;
            report("removed", &name, None)
        }
        OperatorCommand::List => {
            let all = operators::list(existing_store(source).await?.db()).await?;
            all.into_iter().try_for_each(|(name, is_set)| {
                say(if is_set { name } else { name + "  (no password yet)" })
            })
        }
    }
}

pub async fn agent(source: &Source, command: AgentCommand) -> Result<()> {
    match command {
        AgentCommand::Add { name } => {
            let token =
                agents::add(&open_audit(&StorageConfig::read(source)).await?, &name).await?;
            eprintln!("added {}; its token is shown only this once", name.trim());
            say(token)
        }
        AgentCommand::List => {
            let all = agents::list(existing_store(source).await?.db()).await?;
            all.into_iter()
                .try_for_each(|(name, added)| say(format!("{name}  added {}", added.rfc3339())))
        }
        AgentCommand::Revoke { name } => {
            let store = existing_store(source).await?;
            let agent = agents::revoke(&store.audit, &name).await?;
            store.void_all(&agent).await?;
            say(format!("revoked {}", agent.name))
        }
    }
}

impl Account {
    fn password(&self) -> Result<Option<String>> {
        if !self.password_stdin {
            return Ok(None);
        }
        let mut line = String::new();
        std::io::stdin().read_line(&mut line)?;
        Ok(Some(line.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']).to_owned()))
    }
}
