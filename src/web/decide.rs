//! The buttons on an action's page.

use std::time::Duration;

use axum::extract::{Path, State as Extract};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;
use tokio::time::Instant;

use super::action::{page, zone_of};
use super::page::Page;
use super::session::{Approver, NoFields, Posted, Session};
use super::{Site, passkeys};
use crate::actions::{Action, Decider, Finding, State, Verdict};
use crate::auth::Agent;
use crate::domain::{Code, Problem, Result, When, say};
use crate::tools::{self, FollowUp};

/// Most actions finish within this, so the next page already shows the outcome.
const RUN_WAIT: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
pub struct Decision {
    digest: String,
    verdict: Verdict,
    #[serde(default)]
    comment: String,
    /// With `approve`: when the server is to run it, on the clock of its event.
    run_at: Option<String>,
    passkey: Option<String>,
}

impl Decision {
    async fn verdict(&self, site: &Site, action: &Action) -> Result<Verdict> {
        let Some(time) = self.run_at.clone().filter(|_| self.verdict == Verdict::Approve) else {
            return Ok(self.verdict);
        };
        let zone = zone_of(&*site.store().plan_or_none(action).await?);
        let at = When(time).start(&zone).map_err(|_| Problem::invalid(say!(time_is_not_valid)))?;
        Ok(Verdict::RunAt(at.into()))
    }
}

pub async fn decide(
    Extract(site): Extract<Site>,
    Path(id): Path<String>,
    Posted(session, form): Posted<Decision, Approver>,
) -> Page {
    let store = site.store();
    let action = store.get(&id).await?;
    session.role_on(&action)?;
    let decided = async {
        let verdict = form.verdict(&site, &action).await?;
        if let Some(answer) = &form.passkey {
            let subject = passkeys::subject(&session.secret, &id, &form.digest);
            site.challenges.confirm(store.db(), &subject, answer).await?;
        }
        let (actor, used_passkey) = (session.operator.actor(), form.passkey.is_some());
        let decider = Decider { actor, used_passkey };
        store.decide(&id, &form.digest, verdict, decider, &form.comment).await
    };
    let next = decided.await.map(|()| id.clone());
    answer(&site, session, &id, next, form.comment).await
}

pub async fn undo(
    Extract(site): Extract<Site>,
    Path(id): Path<String>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    follow_up(&site, session, &id, FollowUp::Undo).await
}

pub async fn finish(
    Extract(site): Extract<Site>,
    Path(id): Path<String>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    follow_up(&site, session, &id, FollowUp::Finish).await
}

async fn follow_up(site: &Site, session: Session<Approver>, id: &str, kind: FollowUp) -> Page {
    session.role_on(&site.store().get(id).await?)?;
    let asker = Agent::standing_in_for(&session.operator);
    let next = tools::follow_up(&site.services.actions, asker, id, kind).await;
    answer(site, session, id, next, String::new()).await
}

pub async fn plan_again(
    Extract(site): Extract<Site>,
    Path(id): Path<String>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    let action = site.store().get(&id).await?;
    session.role_on(&action)?;
    let next = tools::plan_again(&site.services, &action).await;
    answer(&site, session, &id, next, String::new()).await
}

pub async fn stop(
    Extract(site): Extract<Site>,
    Path(id): Path<String>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    session.role_on(&site.store().get(&id).await?)?;
    let stopped = site.store().stop(&id, session.operator.actor()).await;
    answer(&site, session, &id, stopped.map(|_| id.clone()), String::new()).await
}

#[derive(Deserialize)]
pub struct Settling {
    finding: Finding,
    /// `PART.STEP`.
    step: Option<String>,
}

pub async fn settle(
    Extract(site): Extract<Site>,
    Path(id): Path<String>,
    Posted(session, form): Posted<Settling, Approver>,
) -> Page {
    session.role_on(&site.store().get(&id).await?)?;
    let numbers = form.step.as_deref().and_then(|step| step.split_once('.'));
    let place = numbers.and_then(|(part, step)| part.parse().ok().zip(step.parse().ok()));
    let settled = site.store().settle(&id, place, form.finding, session.operator.actor()).await;
    answer(&site, session, &id, settled.map(|_| id.clone()), String::new()).await
}

pub async fn mark_seen(
    Extract(site): Extract<Site>,
    Path(id): Path<String>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    session.role_on(&site.store().get(&id).await?)?;
    site.store().mark_differences_seen(&id, session.operator.actor()).await?;
    onward(&site, &id).await
}

/// Goes on to the action `next`, or shows on the page of action `id` why nothing was done.
async fn answer(
    site: &Site,
    session: Session<Approver>,
    id: &str,
    next: Result<String>,
    typed_comment: String,
) -> Page {
    match next {
        Err(problem) if problem.code != Code::Internal => {
            page(site, &session.anyone(), id, 1, Some((problem, typed_comment))).await
        }
        next => onward(site, &next?).await,
    }
}

async fn onward(site: &Site, id: &str) -> Page {
    let action =
        site.store().wait(id, Instant::now() + RUN_WAIT, |state| state != State::Executing).await?;
    Ok(Redirect::to(&format!("/actions/{}", action.id)).into_response())
}
