//! What an agent has read lately.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use serde::Deserialize;

use super::frame::Frame;
use super::page::{Page, render};
use super::session::{Admin, Session};
use super::{Site, wording};
use crate::domain::say;
use crate::toolkit::reads::{READS_KEPT, Read};

#[derive(Template)]
#[template(path = "reads.html")]
struct ReadsPage {
    frame: Frame,
    agent: String,
    reads: Vec<Read>,
}

#[derive(Deserialize)]
pub struct Whose {
    agent: String,
}

pub async fn show(
    State(site): State<Site>,
    session: Session<Admin>,
    Query(Whose { agent }): Query<Whose>,
) -> Page {
    let frame = Frame::new(&site, &session.anyone(), "agents").await?;
    let reads = site.services.recent_reads.of(&agent);
    Ok(render(StatusCode::OK, &ReadsPage { frame, agent, reads }))
}
