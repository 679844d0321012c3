//! The consent page, on which an admin turns a client into an agent with limits.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use strum::VariantNames;
use url::Url;

use crate::actions::Store;
use crate::audit::{Actor, Entry, Kind, Tx};
use crate::auth::agents;
use crate::auth::oauth::clients::Client;
use crate::auth::oauth::connections::{self, Connection};
use crate::auth::oauth::grants::{self, Request};
use crate::auth::oauth::is_own_resource;
use crate::domain::{Capability, Code, Problem, Result, Text, Toolset, say};
use crate::policy::usage;
use crate::web::Site;
use crate::web::agent_form::{NewAgent, days_until};
use crate::web::event_list::{EventList, limits_of};
use crate::web::page::{Page, render};
use crate::web::session::{Admin, Posted, Session};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    client_id: String,
    redirect_uri: String,
    response_type: String,
    code_challenge: String,
    code_challenge_method: String,
    resource: Option<String>,
    state: Option<String>,
}

/// The agent to replace is chosen in a form, never in the address, which the client writes.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Answer {
    /// An agent's id, or nothing for a new agent.
    Choice {
        choose: String,
    },
    Decision(NewAgent),
}

/// A request whose client and way back have been checked, so that it may be answered.
struct Application<'a> {
    site: &'a Site,
    asked: Asked,
    client: Client,
    back: Url,
    connections: Vec<Connection>,
}

#[derive(Template)]
#[template(path = "consent.html")]
struct ConsentPage<'a> {
    site: &'a Site,
    client_name: &'a str,
    /// Who gets the token: the one thing here that the client cannot just claim.
    destination: Text,
    csrf: String,
    form: NewAgent,
    events: EventList,
    client_id: String,
    connections: &'a [Connection],
    replaced: Option<&'a Connection>,
    error: Option<Problem>,
}

impl ConsentPage<'_> {
    fn is_replaced(&self, other: &Connection) -> bool {
        self.replaced.is_some_and(|old| old.agent_id == other.agent_id)
    }
}

/// Under `form-action 'self'`, browsers block a redirect after a form; a page may navigate.
#[derive(Template)]
#[template(path = "onward.html")]
struct Onward {
    url: Url,
}

pub async fn show(
    State(site): State<Site>,
    session: Session<Admin>,
    Query(asked): Query<Asked>,
) -> Page {
    let application = Application::check(&site, asked).await?;
    if let Some(error) = application.fault() {
        return Ok(application.answer("error", error));
    }
    let Application { connections, asked, back, .. } = &application;
    let evident = connections::evident(connections, &asked.client_id, back, session.operator.id);
    application.fresh_page(&session, evident, None).await
}

pub async fn decide(
    State(site): State<Site>,
    Query(asked): Query<Asked>,
    Posted(session, answer): Posted<Answer, Admin>,
) -> Page {
    let application = Application::check(&site, asked).await?;
    if let Some(error) = application.fault() {
        return Ok(application.answer("error", error));
    }
    let form = match answer {
        Answer::Choice { choose } => {
            return application.fresh_page(&session, application.connection(&choose), None).await;
        }
        Answer::Decision(form) if form.has("allow") => form,
        Answer::Decision(_) => return Ok(application.answer("error", "access_denied")),
    };
    match application.grant(&session, &form).await {
        Ok(code) => Ok(application.answer("code", &code)),
        Err(problem) if problem.code == Code::Internal => Err(problem.into()),
        Err(problem) if problem.code == Code::NotFound => {
            application.fresh_page(&session, None, Some(problem)).await
        }
        Err(problem) => {
            let replaced = form.field("replaces").and_then(|id| application.connection(id));
            Ok(application.page(&session, form, replaced, Some(problem)).await)
        }
    }
}

impl<'a> Application<'a> {
    async fn check(site: &'a Site, asked: Asked) -> Result<Self> {
        let client = Client::find(site.store().db(), &asked.client_id).await?;
        let back = client
            .redirect_to(&asked.redirect_uri)
            .ok_or_else(|| Problem::invalid(say!(wrong_redirect_address)))?;
        let connections = connections::replaceable(site.store().db()).await?;
        Ok(Self { site, asked, client, back, connections })
    }

    fn connection(&self, agent_id: &str) -> Option<&Connection> {
        self.connections.iter().find(|one| one.agent_id == agent_id)
    }

    fn fault(&self) -> Option<&'static str> {
        let Asked { response_type, code_challenge, code_challenge_method, resource, .. } =
            &self.asked;
        if response_type != "code" {
            Some("unsupported_response_type")
        } else if code_challenge_method != "S256" || code_challenge.len() != 43 {
            Some("invalid_request")
        } else if resource
            .as_ref()
            .is_some_and(|resource| !is_own_resource(resource, &self.site.config.http.public_url))
        {
            Some("invalid_target")
        } else {
            None
        }
    }

    async fn grant(&self, session: &Session<Admin>, form: &NewAgent) -> Result<String> {
        let request = Request {
            client_id: self.asked.client_id.clone(),
            resource: self.site.config.http.mcp_url(),
            redirect_uri: self.asked.redirect_uri.clone(),
            challenge: self.asked.code_challenge.clone(),
        };
        let (actor, limits, days) =
            (session.operator.actor(), limits_of(self.site, form).await?, form.days()?);
        let mut tx = self.site.store().audit.begin().await?;
        let name = match form.field("replaces") {
            Some(agent_id) => vacate(&mut tx, agent_id, actor).await?,
            None => form.name.clone(),
        };
        // Its own bearer token is dropped unseen: it gets in through the grant alone.
        let (agent_id, _) = agents::insert(&mut tx, actor, &name, &limits, days).await?;
        // Allowances go with the name, as the rules that grant them do.
        if let Some(earlier) = agents::last_named(tx.db(), &name).await? {
            usage::hand_over(tx.db(), &earlier, &agent_id).await?;
        }
        let code = grants::grant(&mut tx, &agent_id, session.operator.id, &request).await?;
        tx.commit().await?;
        Ok(code)
    }

    async fn fresh_page(
        &self,
        session: &Session<Admin>,
        replaced: Option<&Connection>,
        error: Option<Problem>,
    ) -> Page {
        let form = match replaced {
            Some(old) => {
                let days = old.expires_at.map(|end| days_until(end).max(1));
                NewAgent::filled(&old.name, &old.limits, days)
            }
            None => {
                let (db, claimed) =
                    (self.site.store().db(), self.client.name.as_deref().unwrap_or_default());
                NewAgent::suggested(agents::free_name(db, &self.asked.client_id, claimed).await?)
            }
        };
        Ok(self.page(session, form, replaced, error).await)
    }

    async fn page(
        &self,
        session: &Session<Admin>,
        form: NewAgent,
        replaced: Option<&Connection>,
        error: Option<Problem>,
    ) -> Response {
        let events = EventList::read(self.site, &form).await;
        let destination = match self.back.scheme() {
            "https" => self.back.host_str().unwrap_or_default().into(),
            "http" => say!(program_on_this_computer),
            app => say!(app_for_links, app),
        };
        let status = if error.is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
        let client_name = self.client.name.as_deref().unwrap_or_default();
        render(
            status,
            &ConsentPage {
                site: self.site,
                client_name,
                destination,
                csrf: session.csrf_token(),
                form,
                events,
                client_id: self.asked.client_id.clone(),
                connections: &self.connections,
                replaced,
                error,
            },
        )
    }

    fn answer(&self, key: &str, value: &str) -> Response {
        let mut url = self.back.clone();
        let state = self.asked.state.iter().map(|state| ("state", state));
        url.query_pairs_mut()
            .append_pair(key, value)
            .extend_pairs(state)
            .append_pair("iss", &self.site.config.http.public_url);
        render(StatusCode::OK, &Onward { url })
    }
}

/// Frees an agent's name, and returns it. Its successor gets another id, and so none of its approvals.
async fn vacate(tx: &mut Tx<'_>, agent_id: &str, actor: Actor<'_>) -> Result<String> {
    let all = connections::replaceable(tx.db()).await?;
    let old = all.into_iter().find(|one| one.agent_id == agent_id);
    let old = old.ok_or_else(|| Problem::not_found(say!(replaced_agent_changed)))?;
    if !old.is_revoked {
        Store::revoke_agent_in(tx, &old.name, actor).await?;
    }
    tx.record(Entry::new(Kind::AgentChanged, actor, say!(agent_replaced, name = old.name))).await?;
    Ok(old.name)
}
