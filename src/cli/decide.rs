//! Deciding from the server's shell, which is trusted like the database file.

use anyhow::{Result, bail};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::say;
use crate::actions::{State, Store, Verdict};
use crate::app::{App, open_audit};
use crate::audit::Actor;
use crate::clock::DAY;
use crate::config::{Config, Source, StorageConfig, approval_ttl};
use crate::domain::PiiMode;

pub async fn pending(source: &Source) -> Result<()> {
    let store = store_for_deciding(source).await?;
    let mut actions = store.inbox(None).await?;
    actions.retain(|action| action.state.is_waiting() || action.state == State::Unknown);
    if actions.is_empty() {
        return say("Nothing is waiting.");
    }
    for action in actions {
        let next = match action.state {
            State::Unknown => "settle it on its page".to_owned(),
            _ => format!("until {}", action.expires_at.rfc3339()),
        };
        say(format!(
            "{}  {}  {}  from {}  {next}",
            action.id, action.state, action.tool, action.agent_name
        ))?;
        if let Some(problem) = action.stored_problem() {
            say(format!("Warning: {problem}"))?;
        }
        say(store.plan_or_none(&action).await?.preview(PiiMode::Full))?;
        if let Some(reason) = &action.agent_reason {
            say(format!("The agent's words: {reason:?}"))?;
        }
        say("")?;
    }
    Ok(())
}

pub async fn approve(source: &Source, id: &str, run: bool) -> Result<()> {
    let store = store_for_deciding(source).await?;
    if !run {
        return say(format!("approved {}", decide(&store, id, Verdict::Approve, "").await?));
    }
    let app = App::open(Config::read(source)?).await?;
    let stop = CancellationToken::new();
    let runner = app.runner(stop.clone())?;
    let id = decide(&store, id, Verdict::Run, "").await?;
    say(format!("approved {id}"))?;
    // If a server is running, this one never gets the lock and the server does the work.
    let runner = tokio::spawn(runner.run());
    let action =
        app.store().wait(&id, Instant::now() + DAY, |state| state != State::Executing).await;
    stop.cancel();
    runner.await?;
    let action = action?;
    match action.stored_problem() {
        _ if action.state == State::Executed => say(format!("executed {id}")),
        Some(problem) => bail!("{id} is {}: {}", action.state, problem.cause.for_approver()),
        None => bail!("{id} is {}", action.state),
    }
}

pub async fn reject(source: &Source, id: &str, reason: &str) -> Result<()> {
    say(format!(
        "rejected {}",
        decide(&store_for_deciding(source).await?, id, Verdict::Reject, reason).await?
    ))
}

pub async fn set_paused(source: &Source, is_paused: bool) -> Result<()> {
    store_for_deciding(source).await?.set_paused(is_paused, Actor::Shell).await?;
    say(if is_paused { "paused" } else { "resumed" })
}

async fn decide(store: &Store, id: &str, verdict: Verdict, comment: &str) -> Result<String> {
    let action = store.get(id).await?;
    if verdict != Verdict::Reject
        && action.state == State::Pending
        && let Some(problem) = action.stored_problem()
    {
        bail!("{problem} Then approve it in the browser.");
    }
    store.decide(&action.id, &action.plan_digest, verdict, Actor::Shell, comment).await?;
    Ok(action.id)
}

/// As the server will have it: a decision made on a backup must not be undone by its first start.
async fn store_for_deciding(source: &Source) -> Result<Store> {
    let store = existing_store(source).await?;
    store.resume_from_backup().await?;
    Ok(store)
}

pub async fn existing_store(source: &Source) -> Result<Store> {
    let storage = StorageConfig::read(source);
    storage.existing_db()?;
    Ok(Store::new(open_audit(&storage).await?, approval_ttl(source)?))
}
