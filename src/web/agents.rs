//! Agents and their tokens.

use std::collections::HashMap;
use std::num::NonZeroU16;

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;
use strum::VariantNames;

use super::frame::Frame;
use super::page::{Page, render};
use super::session::{Admin, Posted, Session};
use super::{Site, wording};
use crate::auth::agents::{self, Listed};
use crate::domain::{Capability, Code, Limits, Problem, Result, Text, Toolset, say};

#[derive(Template)]
#[template(path = "agents.html")]
struct AgentsPage<'a> {
    frame: Frame,
    site: &'a Site,
    agents: Vec<Listed>,
    form: NewAgent,
    /// The new agent's token, or why there is none.
    added: Option<Result<String>>,
}

/// Each ticked capability, toolset and channel is a field of its own.
#[derive(Default, Deserialize)]
pub struct NewAgent {
    pub name: String,
    pub slugs: String,
    pub days: String,
    #[serde(flatten)]
    ticked: HashMap<String, String>,
}

impl NewAgent {
    pub fn has(&self, choice: &str) -> bool {
        self.ticked.contains_key(choice)
    }

    fn ticked<T: std::str::FromStr + VariantNames>(&self, none: Text) -> Result<Vec<T>> {
        let chosen: Vec<T> = T::VARIANTS
            .iter()
            .filter(|name| self.has(name))
            .filter_map(|name| name.parse().ok())
            .collect();
        // An empty list would mean all of them.
        if chosen.is_empty() { Err(Problem::invalid(none)) } else { Ok(chosen) }
    }

    pub fn limits(&self) -> Result<Limits> {
        let slugs = self.slugs.split([',', ' ']).filter(|slug| !slug.is_empty());
        let events =
            slugs.map(|slug| slug.parse().map_err(|_| Problem::invalid(say!(bad_event_slugs))));
        let mut toolsets: Vec<Toolset> = self.ticked(say!(tick_a_toolset))?;
        // Naming all of them would list more tools on `/mcp` than some clients take.
        if Toolset::VARIANTS.iter().all(|name| *name == "approvals" || self.has(name)) {
            toolsets.clear();
        }
        Ok(Limits {
            capabilities: self.ticked(say!(tick_a_capability))?,
            toolsets,
            events: events.collect::<Result<_>>()?,
            channels: if self.has("nudges") {
                self.ticked(say!(tick_a_channel))?
            } else {
                Vec::new()
            },
        })
    }

    pub fn days(&self) -> Result<Option<NonZeroU16>> {
        let days =
            Some(self.days.trim()).filter(|days| !days.is_empty()).map(str::parse).transpose();
        days.map_err(|_| Problem::invalid(say!(bad_agent_days)))
    }

    /// Reading only, in every toolset.
    pub fn suggested(name: String) -> Self {
        let ticked = Toolset::VARIANTS
            .iter()
            .chain(&["read", "email"])
            .map(|name| ((*name).to_owned(), String::new()));
        Self { name, ticked: ticked.collect(), ..Self::default() }
    }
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
            &form.limits()?,
            form.days()?,
        )
        .await
    };
    match added.await {
        Err(problem) if problem.code == Code::Internal => Err(problem.into()),
        added => page(&site, &session, Some((form, added))).await,
    }
}

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

pub async fn revoke(State(site): State<Site>, Posted(session, form): Posted<Named, Admin>) -> Page {
    site.store().revoke_agent(&form.name, session.operator.actor()).await?;
    Ok(Redirect::to("/agents").into_response())
}

async fn page(site: &Site, session: &Session, sent: Option<(NewAgent, Result<String>)>) -> Page {
    let (form, added) = sent.unzip();
    let is_refused = matches!(added, Some(Err(_)));
    let form = form.filter(|_| is_refused).unwrap_or_else(|| NewAgent::suggested(String::new()));
    let frame = Frame::new(site, session, "agents").await?;
    let page =
        AgentsPage { frame, site, agents: agents::list(site.store().db()).await?, form, added };
    Ok(render(if is_refused { StatusCode::BAD_REQUEST } else { StatusCode::OK }, &page))
}
