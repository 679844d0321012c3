//! Agents and their tokens.

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;
use strum::VariantNames;

use super::agent_form::{NewAgent, days_until};
use super::confirm::Confirm;
use super::event_list::{EventList, limits_of};
use super::frame::Frame;
use super::page::{Page, render};
use super::session::{Admin, Posted, Session};
use super::{Site, wording};
use crate::auth::agents::{self, Listed};
use crate::domain::{Capability, Code, Result, Text, Toolset, say, token};

#[derive(Template)]
#[template(path = "agents.html")]
struct AgentsPage<'a> {
    frame: Frame,
    site: &'a Site,
    agents: Vec<Listed>,
    form: NewAgent,
    events: EventList,
    /// The new agent's token, or why there is none.
    added: Option<Result<String>>,
}

#[derive(Template)]
#[template(path = "agent.html")]
struct AgentPage<'a> {
    frame: Frame,
    site: &'a Site,
    agent: Listed,
    form: NewAgent,
    events: EventList,
    days_shown: String,
    version: String,
    error: Option<Text>,
}

pub async fn show(State(site): State<Site>, session: Session<Admin>) -> Page {
    page(&site, &session.anyone(), None).await
}

pub async fn add(State(site): State<Site>, Posted(session, form): Posted<NewAgent, Admin>) -> Page {
    let session = session.anyone();
    let added = async {
        agents::add(
            &site.store().audit,
            session.operator.actor(),
            &form.name,
            &limits_of(&site, &form).await?,
            form.days()?,
        )
        .await
    };
    match added.await {
        Err(problem) if problem.code == Code::Internal => Err(problem.into()),
        added => page(&site, &session, Some((form, added))).await,
    }
}

pub async fn show_one(
    State(site): State<Site>,
    session: Session<Admin>,
    Path(id): Path<String>,
) -> Page {
    page_of_one(&site, &session.anyone(), &id, None, None).await
}

pub async fn edit(
    State(site): State<Site>,
    Path(id): Path<String>,
    Posted(session, form): Posted<NewAgent, Admin>,
) -> Page {
    let session = session.anyone();
    let version = version_of(&agents::find(site.store().db(), &id).await?);
    if form.field("version").is_some_and(|shown| shown != version) {
        return page_of_one(&site, &session, &id, None, Some(say!(agent_changed_meanwhile))).await;
    }
    let edited = async {
        // The days were rounded up, so saving them as they were shown would move the end.
        let is_untouched = form.field("days_shown") == Some(form.days.trim());
        let days = if is_untouched { None } else { Some(form.days()?) };
        site.store()
            .change_agent(&id, &limits_of(&site, &form).await?, days, session.operator.actor())
            .await
    };
    match edited.await {
        Ok(()) => Ok(Redirect::to("/agents").into_response()),
        Err(problem) if problem.code == Code::InvalidArgument => {
            page_of_one(&site, &session, &id, Some(form), Some(problem.cause)).await
        }
        Err(problem) => Err(problem.into()),
    }
}

pub async fn confirm_revoking(
    State(site): State<Site>,
    session: Session<Admin>,
    Path(id): Path<String>,
) -> Page {
    let frame = Frame::new(&site, &session.anyone(), "agents").await?;
    let agent = agents::find(site.store().db(), &id).await?;
    let page = Confirm {
        frame,
        question: say!(revoke_agent_question, name = agent.name),
        consequences: vec![say!(revoking_ends_token), say!(revoking_ends_actions)],
        button: say!(yes_revoke),
        target: "/agents/revoke".to_owned(),
        fields: vec![("name", agent.name), ("id", id)],
        back: "/agents".to_owned(),
    };
    Ok(render(StatusCode::OK, &page))
}

#[derive(Deserialize)]
pub struct Named {
    name: String,
    id: Option<String>,
}

pub async fn revoke(State(site): State<Site>, Posted(session, form): Posted<Named, Admin>) -> Page {
    // The name may have gone to a new agent since the page was shown.
    if let Some(id) = &form.id {
        agents::find(site.store().db(), id).await?;
    }
    site.store().revoke_agent(&form.name, session.operator.actor()).await?;
    Ok(Redirect::to("/agents").into_response())
}

async fn page(site: &Site, session: &Session, sent: Option<(NewAgent, Result<String>)>) -> Page {
    let (form, added) = sent.unzip();
    let is_refused = matches!(added, Some(Err(_)));
    let form = form.filter(|_| is_refused).unwrap_or_else(|| NewAgent::suggested(String::new()));
    let events = EventList::read(site, &form).await;
    let frame = Frame::new(site, session, "agents").await?;
    let agents = agents::list(site.store().db()).await?;
    let page = AgentsPage { frame, site, agents, form, events, added };
    Ok(render(if is_refused { StatusCode::BAD_REQUEST } else { StatusCode::OK }, &page))
}

async fn page_of_one(
    site: &Site,
    session: &Session,
    id: &str,
    form: Option<NewAgent>,
    error: Option<Text>,
) -> Page {
    let frame = Frame::new(site, session, "agents").await?;
    let agent = agents::find(site.store().db(), id).await?;
    let stored = NewAgent::filled(&agent.name, &agent.limits, agent.expires_at.map(days_until));
    let (days_shown, version) = (stored.days.clone(), version_of(&agent));
    let form = form.unwrap_or(stored);
    let events = EventList::read(site, &form).await;
    let status = if error.is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    Ok(render(status, &AgentPage { frame, site, agent, form, events, days_shown, version, error }))
}

/// A form that was shown before a colleague's change would silently undo it.
fn version_of(agent: &Listed) -> String {
    token::digest_json(&serde_json::json!([agent.limits, agent.expires_at.map(|at| at.rfc3339())]))
}
