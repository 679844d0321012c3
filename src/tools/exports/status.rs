//! Where an export stands. Even the file's size stays hidden, since it would tell of the content.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::actions::ExportState;
use crate::toolkit::prelude::*;

const PAUSE: Duration = Duration::from_secs(2);

/// See whether the file of one of your exports is ready, and get its link again. You never see
/// the file itself.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// From create_export.
    #[schemars(length(max = 64))]
    export_id: String,
    /// Wait up to this long (30 at most) while it is running.
    wait_seconds: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    AwaitingApproval,
    Running,
    Ready,
    Failed,
    Empty,
    Expired,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    export_id: String,
    event: EventSlug,
    exporter: String,
    status: Status,
    /// For a signed-in person. Your token does not open it.
    url: String,
    expires_at: Option<String>,
    /// Why it failed.
    problem: Option<String>,
    next_step: &'static str,
}

pub async fn get(cx: Context, args: Args) -> Result<Output> {
    let actions = &cx.services.actions;
    let until = Instant::now() + Duration::from_secs(args.wait_seconds.unwrap_or(0).min(30));
    let (export, state) = loop {
        let export = actions.export(&args.export_id, Some(&cx.agent.id)).await?;
        cx.allowed_event(&export.event)?;
        match actions.open_export(&export).await? {
            ExportState::Running
                if Instant::now() < until && !cx.store().closing.is_cancelled() =>
            {
                sleep(PAUSE.min(until.saturating_duration_since(Instant::now()))).await;
            }
            state => break (export, state),
        }
    };
    let (status, next_step) = match state {
        ExportState::AwaitingApproval => {
            (Status::AwaitingApproval, "It has not started. Follow it with get_pending_action.")
        }
        ExportState::Running => (Status::Running, "Call again with wait_seconds: 30."),
        ExportState::Ready(_) => (Status::Ready, "Give the url to the organiser."),
        ExportState::Empty => {
            (Status::Empty, "Nothing matched. Tell the organiser, or export a wider selection.")
        }
        ExportState::Failed(_) => {
            (Status::Failed, "Check the options and export again, or tell the organiser.")
        }
        ExportState::Expired => (Status::Expired, "Call create_export again for a new file."),
    };
    Ok(Output {
        url: export.url(&cx.services.public_url),
        expires_at: export.expires_at().map(|at| at.rfc3339()),
        problem: match state {
            ExportState::Failed(cause) => Some(cause.to_string()),
            _ => None,
        },
        export_id: export.id,
        event: export.event,
        exporter: export.exporter,
        status,
        next_step,
    })
}
