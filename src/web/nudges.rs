//! Nudges: what each has sent and achieved, and stopping one.

use std::time::Duration;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use tokio::time::Instant;

use super::confirm::Confirm;
use super::frame::Frame;
use super::page::{Page, render};
use super::session::{Approver, NoFields, Posted, Session};
use super::{Site, wording};
use crate::auth::Role;
use crate::channels::sms;
use crate::domain::{Channel, Result, Text, ToText, say};
use crate::nudges::report::{Effect, Group, Phase, Reasons, Tally};
use crate::nudges::{self, Message, Nudge, SAMPLE_NAME};
use crate::plan::campaign::{Omission, Terms};

/// Beyond these, only the ones that still send are listed.
const MOST_LISTED: usize = 100;
const PATIENCE: Duration = Duration::from_secs(3);

/// The message as it arrives on each channel, in each language.
#[derive(Template)]
#[template(path = "messages.html")]
pub struct Samples<'a> {
    channels: &'a [Channel],
    sender: String,
    messages: Vec<Message>,
}

impl<'a> Samples<'a> {
    pub fn of(site: &Site, terms: &'a Terms) -> Result<Self> {
        let nudges = &site.services.nudges;
        let messages =
            terms.wordings.iter().map(|wording| nudges.sample(terms, wording, SAMPLE_NAME));
        Ok(Self {
            channels: &terms.criteria.channels,
            sender: nudges
                .settings
                .mail
                .as_ref()
                .map(|mail| mail.from.to_string())
                .unwrap_or_default(),
            messages: messages.collect::<Result<_>>()?,
        })
    }

    fn segments(message: &Message) -> Text {
        say!(count_segment, count = sms::segments(&message.sms()))
    }
}

#[derive(Template)]
#[template(path = "nudges.html")]
struct List {
    frame: Frame,
    nudges: Vec<(Nudge, Phase, Tally)>,
}

pub async fn list(State(site): State<Site>, session: Session) -> Page {
    let (frame, mut nudges) = (Frame::new(&site, &session, "nudges").await?, Vec::new());
    for nudge in site.services.nudges.list(None).await? {
        let is_visible = session.role_on_event(nudge.terms.criteria.event.slug.as_str()).is_ok();
        if is_visible && (nudge.is_open || nudges.len() < MOST_LISTED) {
            let (tally, _) = site.services.nudges.tally(&nudge).await?;
            let phase = nudge.phase(&tally);
            nudges.push((nudge, phase, tally));
        }
    }
    Ok(render(StatusCode::OK, &List { frame, nudges }))
}

#[derive(Template)]
#[template(path = "nudge.html")]
struct Report<'a> {
    frame: Frame,
    nudge: &'a Nudge,
    phase: Phase,
    tally: Tally,
    reasons: Reasons,
    effect: Effect,
    /// Why the effect may be out of date.
    warning: Option<Text>,
    samples: Samples<'a>,
}

pub fn explain(reason: &Text) -> Text {
    reason.to_string().parse().map_or(reason.clone(), Omission::explain)
}

/// Catches up on the event's orders, and says why conversions may still be out of date.
pub async fn catch_up(site: &Site, nudge: &Nudge) -> Result<Option<Text>> {
    let mirror = &site.services.mirror;
    Ok(match mirror.find(&nudge.terms.criteria.event.slug).await? {
        // The page must open whatever pretix does: it has the button that stops the nudge.
        Some(event) => mirror
            .current(&event, false, Instant::now() + PATIENCE)
            .await
            .map_or_else(|problem| Some(problem.cause), |reading| reading.freshness.warning),
        None => Some(say!(nudge_event_not_mirrored)),
    })
}

impl Report<'_> {
    fn points(number: f64) -> Text {
        Text::decimal(format!("{number:+}"))
    }

    fn groups(&self) -> Vec<(Text, &Group)> {
        let holdout = self.effect.holdout.iter().map(|group| (say!(held_out), group));
        std::iter::once((say!(nudged), &self.effect.nudged)).chain(holdout).collect()
    }
}

pub async fn show(State(site): State<Site>, session: Session, Path(id): Path<String>) -> Page {
    let nudges = &site.services.nudges;
    let mut frame = Frame::new(&site, &session, "nudges").await?;
    let nudge = nudges.get(&id).await?;
    let slug = &nudge.terms.criteria.event.slug;
    frame.may_decide = session.role_on_event(slug.as_str())? >= Role::Approver;
    let warning = catch_up(&site, &nudge).await?;
    let (tally, reasons) = nudges.tally(&nudge).await?;
    let phase = nudge.phase(&tally);
    let page = Report {
        frame: frame.following(phase == Phase::Sending),
        phase,
        effect: nudges.effect(&nudge).await?,
        samples: Samples::of(&site, &nudge.terms)?,
        nudge: &nudge,
        tally,
        reasons,
        warning,
    };
    Ok(render(StatusCode::OK, &page))
}

pub async fn ask_to_stop(
    State(site): State<Site>,
    session: Session<Approver>,
    Path(id): Path<String>,
) -> Page {
    let nudge = site.services.nudges.get(&id).await?;
    let event = &nudge.terms.criteria.event;
    session.role_on_event(event.slug.as_str())?;
    let (tally, _) = site.services.nudges.tally(&nudge).await?;
    let back = format!("/nudges/{}", nudge.id);
    if !nudge.phase(&tally).is_active() {
        return Ok(Redirect::to(&back).into_response());
    }
    let consequences = [
        Some(say!(
            stopping_which_nudge,
            what = nudge.terms.criteria.trigger.title(),
            event = event.name
        )),
        (tally.queued > 0).then(|| say!(stopping_drops_messages, count = tally.queued)),
        nudge.is_open.then(|| say!(stopping_ends_rule)),
        Some(say!(stopping_nudge_is_final)),
    ];
    let page = Confirm {
        frame: Frame::new(&site, &session.anyone(), "nudges").await?,
        question: say!(stop_nudge_question),
        consequences: consequences.into_iter().flatten().collect(),
        button: say!(yes_stop_nudge),
        target: format!("{back}/stop"),
        fields: Vec::new(),
        back,
    };
    Ok(render(StatusCode::OK, &page))
}

pub async fn stop(
    State(site): State<Site>,
    Path(id): Path<String>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    let nudge = site.services.nudges.get(&id).await?;
    session.role_on_event(nudge.terms.criteria.event.slug.as_str())?;
    let mut tx = site.store().audit.begin().await?;
    nudges::stop(&mut tx, &nudge.id, session.operator.actor()).await?;
    tx.commit().await?;
    Ok(Redirect::to(&format!("/nudges/{}", nudge.id)).into_response())
}
