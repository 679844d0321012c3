//! The mail that the server sends for an action: samples, a test, and what has become of it.

use std::collections::BTreeSet;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::Site;
use super::frame::Frame;
use super::page::{Failure, Page, render};
use super::session::{Approver, NoFields, Posted};
use crate::actions::Action;
use crate::domain::{Channel, Personal, Problem, Result, Text, say};
use crate::nudges::letters::{self, MailReport, Unsent};
use crate::nudges::{Message, SAMPLE_NAME};
use crate::plan::Plan;

/// What the action's page shows of them.
pub struct Letters {
    pub sender: String,
    pub samples: Vec<Message>,
    pub can_test: bool,
    pub report: Option<MailReport>,
    pub unsent: Vec<Unsent>,
}

impl Letters {
    pub async fn of(site: &Site, frame: &Frame, action: &Action, plan: &Plan) -> Result<Self> {
        let (nudges, samples) = (&site.services.nudges, samples_of(site, plan)?);
        let sender = nudges.settings.mail.as_ref().map(|mail| mail.from.to_string());
        Ok(Self {
            can_test: frame.may_decide && action.state.is_waiting() && !samples.is_empty(),
            sender: sender.unwrap_or_default(),
            samples,
            report: nudges.mail_report(&action.id).await?,
            unsent: nudges.unsent_letters(&action.id, plan).await?,
        })
    }

    /// Changes whenever the report does.
    pub fn version(&self) -> String {
        let figures = |it: &MailReport| {
            format!("{} {} {} {}", it.queued, it.sent, it.unsent(), it.problem.is_some())
        };
        self.report.as_ref().map(figures).unwrap_or_default()
    }
}

/// One for each call and language. The letters of a bulk call differ only in their figures.
fn samples_of(site: &Site, plan: &Plan) -> Result<Vec<Message>> {
    let nudges = &site.services.nudges;
    let nudge = plan.campaign.iter().map(|campaign| &campaign.terms);
    let by_mail = nudge.filter(|terms| terms.criteria.channels.contains(&Channel::Email));
    let mut samples = Vec::new();
    for terms in by_mail {
        samples.extend(terms.wordings.iter().map(|words| nudges.sample(terms, words, SAMPLE_NAME)));
    }
    let of_steps = plan.parts.iter().flat_map(|part| {
        (0..).zip(part.letters()).map(|(number, letter)| ((part.call, number), letter))
    });
    let mut seen = BTreeSet::new();
    for (kind, letter) in plan.announcement.iter().map(|letter| ((0, 0), letter)).chain(of_steps) {
        let new = letter.wordings.iter().filter(|words| seen.insert((kind, &words.language)));
        samples.extend(new.map(|words| nudges.sample_letter(letter, words)));
    }
    samples.into_iter().collect()
}

#[derive(Deserialize)]
pub struct Test {
    to: Personal,
    #[serde(default)]
    sample: usize,
}

#[derive(Template)]
#[template(path = "tested.html")]
struct Tested<'a> {
    frame: Frame,
    id: &'a str,
    outcome: Text,
    is_sent: bool,
}

pub async fn send_test(
    State(site): State<Site>,
    Path(id): Path<String>,
    Posted(session, form): Posted<Test, Approver>,
) -> Page {
    let action = site.store().get(&id).await?;
    session.role_on(&action)?;
    let plan = site.store().plan_or_none(&action).await?;
    let sample = samples_of(&site, &plan)?.into_iter().nth(form.sample);
    let (nudges, actor) = (&site.services.nudges, session.operator.actor());
    let sent = match sample.filter(|_| action.state.is_waiting()) {
        Some(sample) => nudges.send_test(&action.id, sample, &form.to, actor).await,
        None => Err(Problem::conflict(say!(nothing_to_test))),
    };
    let (status, outcome) = match sent.map_err(Failure::from) {
        Ok(()) => (StatusCode::OK, say!(test_was_sent, to = form.to)),
        Err(failure) => (failure.status, failure.message),
    };
    let frame = Frame::new(&site, &session.anyone(), "").await?;
    Ok(render(status, &Tested { frame, id: &action.id, outcome, is_sent: status.is_success() }))
}

pub async fn resend(
    State(site): State<Site>,
    Path(id): Path<String>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    let action = site.store().get(&id).await?;
    session.role_on(&action)?;
    let mut tx = site.store().audit.begin().await?;
    letters::retry(&mut tx, &action.id, session.operator.actor()).await?;
    tx.commit().await?;
    Ok(Redirect::to(&format!("/actions/{}", action.id)).into_response())
}
