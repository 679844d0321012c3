//! `operator` and `agent`.

use std::num::NonZeroU16;
use std::str::FromStr;

use anyhow::Result;
use clap::{Args, Subcommand};
use strum::VariantNames;

use super::{database, say};
use crate::actions::Store;
use crate::audit::Actor;
use crate::auth::{Role, agents, operators};
use crate::clock::Millis;
use crate::config::{HttpConfig, Source};
use crate::domain::{Capability, Channel, EventSlug, Limits, Toolset};
use crate::web::setup_url;

#[derive(Subcommand)]
pub enum OperatorCommand {
    /// Add an operator; without a password, print a one-time set-up link
    Add {
        #[command(flatten)]
        account: Account,
        #[arg(long, value_enum, default_value = "admin")]
        role: Role,
    },
    /// Change what an operator may do
    Role { name: String, role: Role },
    /// List the operators
    List,
    /// Remove an operator, with their sessions, unused approvals and OAuth agents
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
    Add {
        name: String,
        /// Of read, write, write:high-risk [default: all that the server grants]
        #[arg(long, value_delimiter = ',', value_parser = choose::<Capability>)]
        capabilities: Vec<Capability>,
        /// Such as orders,door [default: all]
        #[arg(long, value_delimiter = ',', value_parser = choose::<Toolset>)]
        toolsets: Vec<Toolset>,
        /// Event slugs [default: all]
        #[arg(long, value_delimiter = ',')]
        events: Vec<EventSlug>,
        /// Of email, sms, push: what its nudges may use [default: all]
        #[arg(long, value_delimiter = ',', value_parser = choose::<Channel>)]
        channels: Vec<Channel>,
        /// Days until the token expires [default: never]
        #[arg(long)]
        days: Option<NonZeroU16>,
    },
    /// List the agents
    List,
    /// Revoke an agent's token and withdraw or stop its open actions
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
        OperatorCommand::Role { name, role } => {
            let store = database::for_changing(source).await?;
            operators::set_role(&store.audit, &name, role).await?;
            say(format!("{name} is {role}"))?;
            follow_operators(&store).await
        }
        OperatorCommand::Add { account, role } => {
            let audit = database::new_or_existing(source).await?;
            report(
                "added",
                &account.name,
                operators::add(&audit, &account.name, role, account.password()?.as_deref()).await?,
            )
        }
        OperatorCommand::Reset(account) => {
            let audit = database::existing(source).await?.audit;
            report(
                "reset",
                &account.name,
                operators::reset(&audit, &account.name, account.password()?.as_deref()).await?,
            )
        }
        OperatorCommand::Remove { name } => {
            let store = database::for_changing(source).await?;
            operators::remove(&store.audit, &name).await?;
            report("removed", &name, None)?;
            follow_operators(&store).await
        }
        OperatorCommand::List => {
            let all = operators::list(database::existing(source).await?.db()).await?;
            all.into_iter().try_for_each(|(name, role, is_set)| {
                say(format!("{name}  {role}{}", if is_set { "" } else { "  (no password yet)" }))
            })
        }
    }
}

async fn follow_operators(store: &Store) -> Result<()> {
    let revoked = store.follow_operators(Actor::Shell).await?;
    revoked
        .iter()
        .try_for_each(|name| say(format!("revoked the agent {name}, which they had let in")))
}

pub async fn agent(source: &Source, command: AgentCommand) -> Result<()> {
    match command {
        AgentCommand::Add { name, capabilities, toolsets, events, channels, days } => {
            let audit = database::new_or_existing(source).await?;
            let token = agents::add(
                &audit,
                Actor::Shell,
                &name,
                &Limits { capabilities, toolsets, events, channels },
                days,
            )
            .await?;
            eprintln!("added {}; its token is shown only this once", name.trim());
            say(token)
        }
        AgentCommand::List => {
            let all = agents::list(database::existing(source).await?.db()).await?;
            all.into_iter().try_for_each(|agent| {
                let when = |at: Option<Millis>| at.map_or("never".to_owned(), Millis::rfc3339);
                say(format!(
                    "{}  {}  last used {}  expires {}",
                    agent.name,
                    agent.limits.describe(),
                    when(agent.last_used_at),
                    when(agent.expires_at)
                ))
            })
        }
        AgentCommand::Revoke { name } => {
            database::for_changing(source).await?.revoke_agent(&name, Actor::Shell).await?;
            say(format!("revoked {name}"))
        }
    }
}

fn choose<T: FromStr + VariantNames>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("it is not one of {}", T::VARIANTS.join(", ")))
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
