//! Trying pasted rules on the recent actions.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;

use super::frame::Frame;
use super::page::{Failure, Page, render};
use super::session::{Admin, Posted, Session};
use super::{Site, wording};
use crate::actions::{TRIAL_DAYS, Trial, Tried};
use crate::domain::{Text, say};
use crate::policy::Ruling;
use crate::tools;

const MOST_LISTED: usize = 200;
const RULINGS: [Ruling; 4] = [Ruling::Run, Ruling::Ask, Ruling::AskTwo, Ruling::Refuse];

#[derive(Template)]
#[template(path = "trial.html")]
struct TrialPage {
    frame: Frame,
    pasted: String,
    /// Why there is no result.
    fault: Option<Text>,
    trial: Option<Trial>,
}

impl TrialPage {
    fn tried(&self) -> impl Iterator<Item = &Tried> {
        self.trial.iter().flat_map(|trial| &trial.actions)
    }

    /// Each ruling, with how often it was given and how often it would have been.
    fn counts(&self) -> [(Ruling, usize, usize); 4] {
        RULINGS.map(|ruling| {
            let was = self.tried().filter(|tried| tried.was == ruling).count();
            (ruling, was, self.tried().filter(|tried| tried.would_be == ruling).count())
        })
    }

    fn differing(&self) -> Vec<&Tried> {
        self.tried().filter(|tried| tried.differs).collect()
    }

    fn name(ruling: &Ruling) -> Text {
        match ruling {
            Ruling::Run => say!(trial_run),
            Ruling::Ask => say!(ruling_ask),
            Ruling::AskTwo => say!(ruling_ask_two),
            Ruling::Refuse => say!(refused),
        }
    }
}

pub async fn show(State(site): State<Site>, session: Session<Admin>) -> Page {
    session.require_all_events()?;
    let frame = Frame::new(&site, &session.anyone(), "policy").await?;
    Ok(render(
        StatusCode::OK,
        &TrialPage { frame, pasted: String::new(), fault: None, trial: None },
    ))
}

#[derive(Deserialize)]
pub struct Pasted {
    #[serde(default)]
    rules: String,
}

pub async fn run(State(site): State<Site>, Posted(session, form): Posted<Pasted, Admin>) -> Page {
    session.require_all_events()?;
    let actions = &site.services.actions;
    let policy = tools::policy_of_text(&actions.policy.access, &form.rules);
    let tried = match policy.and_then(|it| it.file.require_usable(&site.config.http).map(|()| it)) {
        Ok(policy) => actions.try_policy(&policy).await.map_err(Failure::from),
        Err(mistake) => Err(Failure {
            status: StatusCode::BAD_REQUEST,
            message: say!(trial_mistake, mistake = mistake.to_string()),
        }),
    };
    let (status, fault, trial) = match tried {
        Ok(trial) => (StatusCode::OK, None, Some(trial)),
        Err(Failure { status, message }) => (status, Some(message), None),
    };
    let frame = Frame::new(&site, &session.anyone(), "policy").await?;
    Ok(render(status, &TrialPage { frame, pasted: form.rules, fault, trial }))
}
