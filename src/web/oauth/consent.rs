//! The consent page, on which an admin turns a client into an agent with limits.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use strum::VariantNames;
use url::Url;

use crate::auth::agents;
use crate::auth::oauth::clients::Client;
use crate::auth::oauth::grants::{self, Request};
use crate::auth::oauth::is_own_resource;
use crate::domain::{Capability, Code, Problem, Result, Text, Toolset, say};
use crate::web::Site;
use crate::web::agents::NewAgent;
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

/// A request whose client and way back have been checked, so that it may be answered.
struct Application<'a> {
    site: &'a Site,
    asked: Asked,
    client: Client,
    back: Url,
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
    error: Option<Problem>,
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
    let name = agents::free_name(
        site.store().db(),
        application.client.name.as_deref().unwrap_or_default(),
    )
    .await?;
    Ok(application.page(&session, NewAgent::suggested(name), None))
}

pub async fn decide(
    State(site): State<Site>,
    Query(asked): Query<Asked>,
    Posted(session, form): Posted<NewAgent, Admin>,
) -> Page {
    let application = Application::check(&site, asked).await?;
    if let Some(error) = application.fault().or((!form.has("allow")).then_some("access_denied")) {
        return Ok(application.answer("error", error));
    }
    match application.grant(&session, &form).await {
        Ok(code) => Ok(application.answer("code", &code)),
        Err(problem) if problem.code == Code::Internal => Err(problem.into()),
        Err(problem) => Ok(application.page(&session, form, Some(problem))),
    }
}

impl<'a> Application<'a> {
    async fn check(site: &'a Site, asked: Asked) -> Result<Self> {
        let client = Client::find(site.store().db(), &asked.client_id).await?;
        let back = client
            .redirect_to(&asked.redirect_uri)
            .ok_or_else(|| Problem::invalid(say!(wrong_redirect_address)))?;
        Ok(Self { site, asked, client, back })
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
        let mut tx = self.site.store().audit.begin().await?;
        // Its own bearer token is dropped unseen: it gets in through the grant alone.
        let (agent_id, _) = agents::insert(
            &mut tx,
            session.operator.actor(),
            &form.name,
            &form.limits()?,
            form.days()?,
        )
        .await?;
        let code = grants::grant(&mut tx, &agent_id, session.operator.id, &request).await?;
        tx.commit().await?;
        Ok(code)
    }

    fn page(&self, session: &Session<Admin>, form: NewAgent, error: Option<Problem>) -> Response {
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
