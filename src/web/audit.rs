//! The audit log.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use strum::VariantNames;

use super::frame::Frame;
use super::page::{Page, older_link, render};
use super::session::Session;
use super::{Site, wording};
use crate::audit::{Filter, Kind, Record};
use crate::db::Slice;
use crate::domain::say;

const PAGE_ROWS: u32 = 100;

#[derive(Template)]
#[template(path = "audit.html")]
struct AuditPage {
    frame: Frame,
    filter: Filter,
    is_filtered: bool,
    records: Vec<Record>,
    older: Option<String>,
}

pub async fn show(
    State(site): State<Site>,
    session: Session,
    Query(filter): Query<Filter>,
) -> Page {
    session.require_all_events()?;
    let frame = Frame::new(&site, &session, "audit").await?;
    let Slice { rows: records, older } = site.store().audit.records(&filter, PAGE_ROWS).await?;
    let Filter { kind, actor, action, tool, event, .. } = &filter;
    let filters =
        [("kind", &**kind), ("actor", actor), ("action", action), ("tool", tool), ("event", event)];
    let older = older.map(|before| older_link("/audit", &filters, before));
    let is_filtered = filters.iter().any(|(_, value)| !value.is_empty());

    Ok(render(StatusCode::OK, &AuditPage { frame, filter, is_filtered, records, older }))
}
