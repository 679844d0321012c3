//! The inbox and the history.

use askama::Template;
use axum::extract::{Query, State as Extract};
use axum::http::StatusCode;
use strum::VariantArray;

use super::frame::Frame;
use super::page::{Failure, Page, older_link, render};
use super::session::Session;
use super::{Site, wording};
use crate::actions::{Action, HistoryFilter, State};
use crate::db::Slice;
use crate::domain::{Code, Text, say};
use crate::velocity::alerts::{self, Alert};

const PAGE_ROWS: u32 = 50;

#[derive(Template)]
#[template(path = "inbox.html")]
struct Inbox<'a> {
    frame: Frame,
    /// Each under its heading.
    groups: Vec<(Text, Vec<&'a Action>)>,
    alerts: Vec<(Alert, Text)>,
    public_url: &'a str,
}

pub async fn inbox(Extract(site): Extract<Site>, session: Session) -> Page {
    let frame = Frame::new(&site, &session, "inbox").await?;
    let actions = site.store().inbox(session.operator.scope().as_deref()).await?;
    let group = |title, states: &[State]| {
        (title, Vec::from_iter(actions.iter().filter(|action| states.contains(&action.state))))
    };
    let (title, started) =
        group(say!(under_way), &[State::Approved, State::Executing, State::Planning]);
    let (later, started): (Vec<_>, Vec<_>) = started
        .into_iter()
        .partition(|action| action.state.is_waiting() && action.run_at.is_some());
    let (halted, moving) = started.into_iter().partition(|action| action.halted_at.is_some());
    let mut groups = vec![
        group(say!(waiting_for_you), &[State::Pending]),
        (
            say!(check_these_in_pretix),
            actions.iter().filter(|action| action.is_troubled()).collect(),
        ),
        (
            say!(approved_but_not_run),
            actions.iter().filter(|it| it.did_not_run() && it.has_unseen_differences).collect(),
        ),
        (say!(halted), halted),
        (title, moving),
        (say!(approved_to_run_later), later),
    ];
    groups.retain(|(_, actions)| !actions.is_empty());
    let mut alerts = alerts::open(site.store().db(), None).await?;
    alerts.retain(|alert| session.role_on_event(alert.event.as_str()).is_ok());
    let alerts = super::voucher_codes::headed(&site, alerts).await;
    Ok(render(
        StatusCode::OK,
        &Inbox { frame, groups, alerts, public_url: &site.services.public_url },
    ))
}

/// Open pages poll this, and reload their content when it changes.
pub async fn pulse(Extract(site): Extract<Site>, _: Session) -> Result<String, Failure> {
    Ok(site.store().pulse().await?)
}

#[derive(Template)]
#[template(path = "history.html")]
struct History {
    frame: Frame,
    filter: HistoryFilter,
    is_filtered: bool,
    /// What is wrong with the filter.
    fault: Option<Text>,
    is_incomplete: bool,
    actions: Vec<Action>,
    older: Option<String>,
}

pub async fn history(
    Extract(site): Extract<Site>,
    session: Session,
    Query(filter): Query<HistoryFilter>,
) -> Page {
    let frame = Frame::new(&site, &session, "history").await?;
    let found = site.store().history(session.operator.scope().as_deref(), &filter, PAGE_ROWS).await;
    let (Slice { rows: actions, older }, fault) = match found {
        Err(problem) if problem.code == Code::InvalidArgument => {
            (Slice { rows: Vec::new(), older: None }, Some(problem.cause))
        }
        found => (found?, None),
    };
    let filters = [
        ("q", &*filter.q),
        ("from", &filter.from),
        ("until", &filter.until),
        ("state", &filter.state),
        ("tool", &filter.tool),
        ("event", &filter.event),
        ("agent", &filter.agent),
    ];
    let older = older.map(|before| older_link("/history", &filters, before));
    let is_filtered = filters.iter().any(|(_, value)| !value.is_empty());
    let is_incomplete = filter.is_search() && site.store().has_search_backlog().await?;
    let status = if fault.is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    Ok(render(
        status,
        &History { frame, filter, is_filtered, fault, is_incomplete, actions, older },
    ))
}
