//! An export is a part of an action. What pretix answered to its one step leads to the file.

use super::progress::StartedExport;
use super::{Action, Actions, StepRecord, StepState};
use crate::audit::{Actor, Kind};
use crate::clock::{self, Millis};
use crate::domain::{Code, EventSlug, Problem, Result, Text, excerpt, say};
use crate::plan::Part;
use crate::pretix::{Download, File, Path};

pub struct Export {
    pub id: String,
    pub action: Action,
    pub part: Part,
    pub event: EventSlug,
    pub exporter: String,
    record: Option<StepRecord>,
}

pub enum ExportState {
    AwaitingApproval,
    Running,
    Ready(Box<File>),
    Empty,
    Failed(Text),
    Expired,
}

/// The action's own id, with a number after it for the later parts of a bundle.
fn id_of(action: &Action, part: u32) -> String {
    if part == 0 { action.id.clone() } else { format!("{}-{part}", action.id) }
}

/// The id of the export in that part of the action, and the link to its page.
pub fn export_link(public_url: &str, action: &Action, part: u32) -> (String, String) {
    let id = id_of(action, part);
    let url = url_of(public_url, &id);
    (id, url)
}

fn url_of(public_url: &str, id: &str) -> String {
    format!("{public_url}/exports/{id}")
}

impl Export {
    pub fn url(&self, public_url: &str) -> String {
        url_of(public_url, &self.id)
    }

    fn started(&self) -> Option<&StartedExport> {
        self.record.as_ref()?.result.as_ref()?.export.as_ref()
    }

    pub fn expires_at(&self) -> Option<Millis> {
        Some(self.started()?.expires_at.into())
    }

    /// Where it stands if pretix has named no file.
    fn state_without_file(&self) -> ExportState {
        let is_done = self.record.as_ref().is_some_and(|record| record.state == StepState::Done);
        let problem = self.record.as_ref().and_then(|record| record.problem.as_deref().cloned());
        match problem.or_else(|| self.action.failure()) {
            Some(problem) => ExportState::Failed(problem.cause),
            None if self.action.state.is_waiting() => ExportState::AwaitingApproval,
            None if self.action.state.is_at_work() && !is_done => ExportState::Running,
            None => ExportState::Failed(say!(export_has_no_address)),
        }
    }
}

impl Actions {
    /// With `agent_id`, another agent's export is indistinguishable from none.
    pub async fn export(&self, id: &str, agent_id: Option<&str>) -> Result<Export> {
        let missing = || {
            Problem::not_found(say!(no_such_export, id = excerpt(id)))
                .next("Use the export_id that create_export gave, or make a new export.")
        };
        let (action_id, number) = id.trim().split_once('-').unwrap_or((id, "0"));
        let number: u32 = number.parse().map_err(|_| missing())?;
        let action = match self.store.get(action_id).await {
            Ok(action) if agent_id.is_none_or(|own| own == action.agent_id) => action,
            Err(problem) if problem.code != Code::NotFound => return Err(problem),
            _ => return Err(missing()),
        };
        let plan = self.store.plan_or_none(&action).await?;
        let part = plan.parts.get(number as usize).ok_or_else(missing)?;
        let exporter = part.steps.first().and_then(|step| step.request.path.exporter());
        let (exporter, event) = exporter.zip(part.scope.slug()).ok_or_else(missing)?;
        Ok(Export {
            id: id_of(&action, number),
            record: self.store.progress(&action).await?.get((number, 0)).cloned(),
            part: part.clone(),
            event: event.clone(),
            exporter: exporter.to_owned(),
            action,
        })
    }

    /// Asks pretix. A file that is ready is open, and none of it has been read.
    pub async fn open_export(&self, export: &Export) -> Result<ExportState> {
        let Some(started) = export.started() else { return Ok(export.state_without_file()) };
        let asked_with = export.record.as_ref().and_then(|record| record.token_digest.as_deref());
        if started.expires_at <= clock::now().timestamp()
            || asked_with.is_some_and(|digest| digest != self.reader.token_digest())
        {
            return Ok(ExportState::Expired);
        }
        let invoices = Path::event(&export.event).join("invoices");
        Ok(match self.reader.download(&export.event, &export.exporter, &started.job).await? {
            Download::Ready(file) => ExportState::Ready(file),
            Download::Running => ExportState::Running,
            Download::Empty => ExportState::Empty,
            Download::Gone => ExportState::Expired,
            Download::Failed(Some(cause)) => ExportState::Failed(say!(export_failed_with, cause)),
            // Without a task queue, pretix answers alike for a failure and for no data.
            Download::Failed(None)
                if export.exporter == "invoices" && self.reader.count(&invoices).await? == 0 =>
            {
                ExportState::Empty
            }
            Download::Failed(None) => ExportState::Failed(say!(export_failed_silently)),
        })
    }

    pub async fn record_download(&self, export: &Export, actor: Actor<'_>) -> Result<()> {
        let detail = say!(export_was_downloaded, id = export.id, exporter = export.exporter);
        let mut entry = export.action.entry(Kind::Downloaded, actor, detail);
        entry.event = Some(export.event.as_str());
        self.store.audit.record(entry).await
    }
}
