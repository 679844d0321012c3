//! An export's page, and its file. Only the page's button fetches the file, so that a link
//! preview or a prefetch downloads nothing.

use askama::Template;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};

use super::frame::Frame;
use super::page::{Failure, Page, render};
use super::session::{NoFields, Posted, Session, Viewer};
use super::{Site, wording};
use crate::actions::{Export, ExportState};
use crate::domain::{Text, say};
use crate::pretix::File;

#[derive(Template)]
#[template(path = "export.html")]
struct ExportPage {
    frame: Frame,
    export: Export,
    state: ExportState,
}

impl ExportPage {
    fn title(&self) -> Text {
        self.export.part.steps.first().map(|step| step.title.clone()).unwrap_or_default()
    }

    /// The class and the words of its pill.
    fn pill(&self) -> (&'static str, Text) {
        match self.state {
            ExportState::AwaitingApproval => ("pending", say!(export_not_started)),
            ExportState::Running => ("running", say!(export_running)),
            ExportState::Ready(_) => ("done", say!(export_ready)),
            ExportState::Empty => ("warn", say!(export_empty)),
            ExportState::Failed(_) => ("failed", say!(export_failed)),
            ExportState::Expired => ("expired", say!(export_expired)),
        }
    }

    fn size(&self, file: &File) -> Option<Text> {
        Some(match file.bytes?.div_ceil(1000) {
            count @ ..1000 => say!(export_kilobytes, count),
            count => say!(export_megabytes, count = (count + 500) / 1000),
        })
    }
}

/// Viewers see buyers' data on the pages of actions too.
async fn open(site: &Site, session: &Session, id: &str) -> Result<(Export, ExportState), Failure> {
    let actions = &site.services.actions;
    let export = actions.export(id, None).await?;
    session.role_on_event(export.event.as_str())?;
    let state = actions.open_export(&export).await?;
    Ok((export, state))
}

pub async fn show(State(site): State<Site>, session: Session, Path(id): Path<String>) -> Page {
    let frame = Frame::new(&site, &session, "").await?;
    let (export, state) = open(&site, &session, &id).await?;
    let frame = frame.following(matches!(state, ExportState::Running));
    Ok(render(StatusCode::OK, &ExportPage { frame, export, state }))
}

pub async fn download(
    State(site): State<Site>,
    Path(id): Path<String>,
    Posted(session, _): Posted<NoFields, Viewer>,
) -> Page {
    let (export, state) = open(&site, &session, &id).await?;
    let ExportState::Ready(file) = state else {
        let frame = Frame::new(&site, &session, "").await?;
        let frame = frame.following(matches!(state, ExportState::Running));
        return Ok(render(StatusCode::CONFLICT, &ExportPage { frame, export, state }));
    };
    // First, so that no byte leaves without its record.
    site.services.actions.record_download(&export, session.operator.actor()).await?;
    Ok(attachment(*file))
}

fn attachment(file: File) -> Response {
    let headers: [(HeaderName, String); 2] = [
        (CONTENT_TYPE, media_type(&file.name).to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{}\"", file.name)),
    ];
    let length = file.bytes.map(|bytes| [(CONTENT_LENGTH, bytes)]);
    (headers, length, Body::from_stream(file.into_stream())).into_response()
}

/// Never pretix's own, and never one that a browser would run.
fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("csv") => "text/csv",
        Some("pdf") => "application/pdf",
        Some("xlsx") => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        Some("zip") => "application/zip",
        _ => "application/octet-stream",
    }
}
