//! Deciding from the server's shell, which is trusted like the database file.

use anyhow::{Result, bail};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{database, say};
use crate::actions::{Binding, Decider, State, Store, Verdict};
use crate::app::App;
use crate::audit::Actor;
use crate::clock::DAY;
use crate::config::{Config, PretixConfig, Source};
use crate::domain::{PiiMode, say};

/// The request in flight is mostly answered within this.
const STOP_WAIT: std::time::Duration = std::time::Duration::from_secs(10);

pub async fn pending(source: &Source) -> Result<()> {
    let store = database::served(source).await?;
    let mut actions = store.inbox(None).await?;
    actions.retain(|action| {
        action.state.is_waiting() || matches!(action.state, State::Unknown | State::Executing)
    });
    if actions.is_empty() {
        return say("Nothing is waiting.");
    }
    for action in actions {
        let next = match action.state {
            State::Unknown => "settle it on its page".to_owned(),
            State::Executing => "`pretix-mcp stop` ends it".to_owned(),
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
    let store = database::served(source).await?;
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
        Some(problem) => {
            bail!("{id} is {}: {}", action.state, problem.cause.for_agent(PiiMode::Full))
        }
        None => bail!("{id} is {}", action.state),
    }
}

pub async fn reject(source: &Source, id: &str, reason: &str) -> Result<()> {
    say(format!(
        "rejected {}",
        decide(&database::served(source).await?, id, Verdict::Reject, reason).await?
    ))
}

pub async fn stop(source: &Source, id: &str) -> Result<()> {
    let store = database::served(source).await?;
    store.stop(id, Actor::Shell).await?;
    let action =
        store.wait(id, Instant::now() + STOP_WAIT, |state| state != State::Executing).await?;
    let id = &action.id;
    say(match action.stored_problem() {
        _ if action.state == State::Executing => {
            format!(
                "stopping {id}: it sends nothing more, and ends once a server has accounted for \
                 the request in flight"
            )
        }
        Some(problem) => {
            format!(
                "stopped {id}; it is {}: {}",
                action.state,
                problem.cause.for_agent(PiiMode::Full)
            )
        }
        None if store.plan_or_none(&action).await?.campaign.is_some() => {
            format!("stopped {id}; the nudge sends nothing more")
        }
        None => format!("stopped {id}; it is {}", action.state),
    })
}

pub async fn rebind(source: &Source) -> Result<()> {
    source.refuse_misspelt()?;
    let shop = Binding::from(&source.read::<PretixConfig>()?);
    say(match database::for_changing(source).await?.rebind(&shop, Actor::Shell).await? {
        Some(open) => format!(
            "the database now belongs to {shop}; this ended {} and all nudges",
            say!(count_open_action, count = open)
        ),
        None => format!("the database belongs to {shop} already; nothing has changed"),
    })
}

pub async fn set_paused(source: &Source, is_paused: bool) -> Result<()> {
    database::served(source).await?.set_paused(is_paused, Actor::Shell).await?;
    say(if is_paused { "paused" } else { "resumed" })
}

async fn decide(store: &Store, id: &str, verdict: Verdict, comment: &str) -> Result<String> {
    let action = store.get(id).await?;
    if verdict != Verdict::Reject && action.state == State::Pending && action.may_have_run {
        bail!("{} Then approve it in the browser.", say!(may_have_run));
    }
    let shell = Decider { actor: Actor::Shell, used_passkey: false };
    store.decide(&action.id, &action.terms(), verdict, shell, comment).await?;
    Ok(action.id)
}
