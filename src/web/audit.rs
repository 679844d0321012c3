//! The audit log.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use strum::VariantNames;

use super::page::{Frame, Page, older_link, render};
use super::session::Session;
use super::{Site, wording};
use crate::audit::{Filter, Kind, Record};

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
    let mut records = site.store().audit.records(&filter, PAGE_ROWS + 1).await?;
    let Filter { kind, actor, action, tool, event, .. } = &filter;
    let filters =
        [("kind", &**kind), ("actor", actor), ("action", action), ("tool", tool), ("event", event)];
    let older =
        records.get(PAGE_ROWS as usize).map(|next| older_link("/audit", &filters, next.id + 1));
    let is_filtered = filters.iter().any(|(_, value)| !value.is_empty());
    records.truncate(PAGE_ROWS as usize);
    Ok(render(StatusCode::OK, &AuditPage { frame, filter, is_filtered, records, older }))
}
