//! Following nudges, and stopping one.

use std::collections::BTreeMap;

use crate::domain::{Text, say};
use crate::mirror::Freshness;
use crate::nudges::report::{Effect, Phase, Reasons, Tally};
use crate::nudges::{self, Nudge};
use crate::plan::campaign::Trigger;
use crate::toolkit::prelude::*;

#[derive(Serialize, JsonSchema)]
pub struct Overview {
    nudge_id: String,
    event: EventSlug,
    trigger_event: Trigger,
    channels: Vec<Channel>,
    subject: Option<String>,
    state: Phase,
    /// Why nothing is being sent at the moment.
    held_up_by: Option<String>,
    /// You started it, so you may stop it.
    is_own: bool,
    started_at: String,
    repeat_until: Option<String>,
    max_recipients: u32,
    #[serde(flatten)]
    tally: Tally,
}

async fn overview(cx: &Context, nudge: &Nudge) -> Result<(Overview, Reasons)> {
    let (tally, reasons) = cx.services.nudges.tally(nudge).await?;
    let (terms, state) = (&nudge.terms, nudge.phase(&tally));
    let local = |at| Time::local(at, &terms.criteria.event.locale().zone);
    let paused =
        cx.store().paused_by().await?.map(|_| "A person has paused all changes.".to_owned());
    let overview = Overview {
        nudge_id: nudge.id.clone(),
        event: terms.criteria.event.slug.clone(),
        trigger_event: terms.criteria.trigger,
        channels: terms.criteria.channels.clone(),
        subject: terms.wordings.first().map(|wording| wording.subject.clone()),
        state,
        held_up_by: paused
            .or(nudge.problem.as_ref().map(Text::to_string))
            .filter(|_| state.is_active()),
        is_own: nudge.agent_id == cx.agent.id,
        started_at: local(nudge.started_at.timestamp()),
        repeat_until: terms.repeat_until.map(local),
        max_recipients: terms.most_recipients,
        tally,
    };
    Ok((overview, reasons))
}

/// List an event's nudges, newest first, with how far each has come. Use it to avoid a repeat.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<Overview>> {
    let event = cx.event(&args.event).await?;
    let found = cx.slice(cx.services.nudges.list(Some(&event.slug)).await?);
    let mut rows = Vec::new();
    for nudge in &found.rows {
        rows.push(overview(&cx, nudge).await?.0);
    }
    Ok(Rows::new(rows, found.total))
}

#[derive(Deserialize, JsonSchema)]
#[schemars(description = "From send_lifecycle_nudge or list_nudges.")]
struct NudgeId(#[schemars(length(max = 64))] String);

impl NudgeId {
    async fn find(&self, cx: &Context) -> Result<Nudge> {
        let nudge = cx.services.nudges.get(&self.0).await?;
        let is_visible = cx.allows_event(&nudge.terms.criteria.event.slug);
        is_visible.then_some(nudge).ok_or_else(|| Nudge::missing(&self.0))
    }
}

/// See what a nudge sent, what failed or was skipped and why, the conversions and revenue since, and
/// the lift over its holdout.
#[derive(Deserialize, JsonSchema)]
pub struct ReportArgs {
    nudge_id: NudgeId,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    overview: Overview,
    #[serde(flatten)]
    reasons: Reasons,
    /// Never in the audience.
    left_out: BTreeMap<String, u32>,
    currency: Currency,
    #[serde(flatten)]
    effect: Effect,
    #[serde(flatten)]
    freshness: Freshness,
}

pub async fn report(cx: Context, args: ReportArgs) -> Result<Report> {
    let nudge = args.nudge_id.find(&cx).await?;
    let event = &nudge.terms.criteria.event;
    let freshness = cx.mirrored(&event.slug, false).await?.freshness;
    let (overview, reasons) = overview(&cx, &nudge).await?;
    Ok(Report {
        overview,
        reasons,
        left_out: nudge.left_out.iter().map(|(why, count)| (why.to_string(), *count)).collect(),
        currency: event.currency.clone(),
        effect: cx.services.nudges.effect(&nudge).await?,
        freshness,
    })
}

/// Stop one of your nudges for good: what is not sent yet is dropped, and a standing rule ends.
#[derive(Deserialize, JsonSchema)]
pub struct StopArgs {
    nudge_id: NudgeId,
}

#[derive(Serialize, JsonSchema)]
pub struct Stopped {
    /// executed or dry_run.
    status: &'static str,
    preview: String,
    updated: Option<Overview>,
}

pub async fn stop(cx: Context, args: StopArgs) -> Result<Stopped> {
    let nudge = args.nudge_id.find(&cx).await?;
    let (before, _) = overview(&cx, &nudge).await?;
    if !before.is_own {
        return Err(Problem::not_allowed(
            "Another agent started this nudge; an operator can stop it.",
        ));
    }
    let preview = match before.state.is_active() {
        true => {
            format!(
                "Stop the nudge, and drop {}.",
                say!(count_unsent_message, count = before.tally.queued)
            )
        }
        false => "The nudge has ended already.".to_owned(),
    };
    if cx.dry_run {
        return Ok(Stopped { status: "dry_run", preview, updated: None });
    }
    let mut tx = cx.store().audit.begin().await?;
    nudges::stop(&mut tx, &nudge.id, cx.agent.actor()).await?;
    tx.commit().await?;
    let (after, _) = overview(&cx, &args.nudge_id.find(&cx).await?).await?;
    Ok(Stopped { status: "executed", preview, updated: Some(after) })
}
