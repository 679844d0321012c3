//! The policy in force, and the pause switch.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};

use super::Site;
use super::frame::Frame;
use super::page::{Page, render};
use super::session::{Admin, Approver, NoFields, Posted, Session};
use crate::domain::Money;
use crate::policy::{Policy, Rule, Ruling};

#[derive(Template)]
#[template(path = "policy.html")]
struct PolicyPage<'a> {
    frame: Frame,
    policy: &'a Policy,
}

impl PolicyPage<'_> {
    fn money(&self, amount: &Money) -> String {
        self.policy
            .file
            .currency
            .as_ref()
            .map(|currency| currency.show(*amount))
            .unwrap_or_default()
    }

    fn scope(&self, rule: &Rule) -> String {
        let events: Vec<String> = rule.events.iter().map(ToString::to_string).collect();
        let mut words = vec![Self::listed(&rule.tools, "any change")];
        let effects: Vec<String> = rule.effects.iter().map(ToString::to_string).collect();
        let joint = if rule.then == Ruling::Run {
            "with no effects but"
        } else {
            "with any of the effects"
        };
        words.extend((!effects.is_empty()).then(|| format!("{joint} {}", effects.join(", "))));
        words.extend(rule.above.map(|amount| format!("above {}", self.money(&amount))));
        words.extend(rule.up_to.map(|amount| format!("up to {}", self.money(&amount))));
        words.push(format!(
            "on {} by {}",
            Self::listed(&events, "any event"),
            Self::listed(&rule.agents, "any agent")
        ));
        words.join(" ")
    }

    fn listed(names: &[String], all: &str) -> String {
        if names.is_empty() { all.to_owned() } else { names.join(", ") }
    }

    fn outcome(rule: &Rule) -> &'static str {
        match rule.then {
            Ruling::Run => "Runs at once, within the budget",
            Ruling::Ask => "One person approves",
            Ruling::AskTwo => "Two different people approve",
            Ruling::Refuse => "Refused",
        }
    }
}

pub async fn show(State(site): State<Site>, session: Session) -> Page {
    let frame = Frame::new(&site, &session, "policy").await?;
    Ok(render(StatusCode::OK, &PolicyPage { frame, policy: &site.services.actions.policy }))
}

/// Any approver may stop everything; starting again is an admin's call.
pub async fn pause(
    State(site): State<Site>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    session.require_all_events()?;
    site.store().set_paused(true, session.operator.actor()).await?;
    Ok(Redirect::to("/").into_response())
}

pub async fn resume(State(site): State<Site>, Posted(session, _): Posted<NoFields, Admin>) -> Page {
    site.store().set_paused(false, session.operator.actor()).await?;
    Ok(Redirect::to("/").into_response())
}
