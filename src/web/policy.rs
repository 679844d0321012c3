//! The policy in force, and the pause switch.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};

use super::Site;
use super::frame::Frame;
use super::page::{Page, render};
use super::session::{Admin, Approver, NoFields, Posted, Session};
use crate::domain::{Money, Text, ToText, say};
use crate::policy::{Policy, Rule, Ruling};

#[derive(Template)]
#[template(path = "policy.html")]
struct PolicyPage<'a> {
    frame: Frame,
    policy: &'a Policy,
}

impl PolicyPage<'_> {
    fn money(&self, amount: &Money) -> Text {
        self.policy
            .file
            .currency
            .as_ref()
            .map(|currency| currency.show(*amount))
            .unwrap_or_default()
    }

    fn scope(&self, rule: &Rule) -> Text {
        let mut words = vec![Self::listed(&rule.tools, say!(any_change))];
        let effects = Text::join(rule.effects.iter().map(ToString::to_string), ", ");
        words.extend((!effects.is_empty()).then(|| match rule.then {
            Ruling::Run => say!(with_no_effects_but, effects),
            _ => say!(with_any_effect_of, effects),
        }));
        words.extend(rule.above.map(|amount| say!(above_amount, amount = self.money(&amount))));
        words.extend(rule.up_to.map(|amount| say!(up_to_amount, amount = self.money(&amount))));
        let events = Self::listed(&rule.events, say!(any_event));
        let agents = Self::listed(&rule.agents, say!(by_any_agent));
        words.push(say!(on_events_by_agents, events, agents));
        Text::join(words, " ")
    }

    fn listed(names: &[impl ToText], all: Text) -> Text {
        if names.is_empty() { all } else { Text::join(names, ", ") }
    }

    fn outcome(rule: &Rule) -> Text {
        let outcome = match rule.then {
            Ruling::Run => say!(ruling_run),
            Ruling::Ask => say!(ruling_ask),
            Ruling::AskTwo => say!(ruling_ask_two),
            Ruling::Refuse => say!(refused),
        };
        if rule.passkey { say!(ruling_with_passkey, outcome) } else { outcome }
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
