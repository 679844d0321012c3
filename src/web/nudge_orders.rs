//! A nudge's report by order: who got it, who converted, and who was passed over and why.

use askama::Template;
use axum::extract::{Path, Query, State as Extract};
use axum::http::StatusCode;
use strum::VariantArray;

use super::frame::Frame;
use super::nudges::{catch_up, explain};
use super::page::{Page, render};
use super::session::Session;
use super::{Site, wording};
use crate::domain::{Text, say};
use crate::nudges::Nudge;
use crate::nudges::recipients::{Filter, Row, State, Which};
use crate::plan::campaign::{Criteria, Trigger};

const PAGE_ROWS: u32 = 100;

#[derive(Template)]
#[template(path = "nudge_orders.html")]
struct Orders<'a> {
    frame: Frame,
    site: &'a Site,
    nudge: &'a Nudge,
    filter: Filter,
    rows: Vec<Row>,
    /// The address of the next page.
    next: Option<String>,
    /// Why conversions may be out of date.
    warning: Option<Text>,
}

impl Orders<'_> {
    /// Its name, and its page in pretix.
    fn link(&self, row: &Row) -> (Text, String) {
        let (event, key) = row.subject.split_once('/').unwrap_or_default();
        let (name, page) = match key.strip_prefix('#') {
            Some(id) => (say!(nudged_waiting_entry, id), "waitinglist/?status=a".to_owned()),
            None => (key.into(), format!("orders/{key}/")),
        };
        (name, self.site.config.pretix.control_url(&format!("{event}/{page}")))
    }

    fn outcome(row: &Row) -> Text {
        if let Some(why) = &row.left_out {
            return say!(left_out_because, why = explain(&why.as_str().into()));
        }
        let state = match row.state {
            State::Queued | State::Sending => return say!(to_go),
            State::HeldOut => return say!(held_out),
            State::Sent => {
                return row.channel.map_or(say!(sent), |it| say!(sent).noting(it.label()));
            }
            State::Failed => say!(failed),
            State::Unknown => say!(nudge_may_have_arrived),
            State::Skipped => say!(skipped),
        };
        match &row.reason {
            Some(reason) => state + ": " + explain(reason),
            None => state,
        }
    }

    fn success(&self) -> Text {
        match self.nudge.terms.criteria.trigger {
            Trigger::EventUpcoming => say!(nudged_checked_in),
            _ => say!(nudged_paid),
        }
    }

    fn label(&self, which: &Which) -> Text {
        match which {
            Which::All => say!(any),
            Which::Sent => say!(sent),
            Which::Converted => self.success(),
            Which::Missed => say!(nudged_missed),
            Which::HeldOut => say!(held_out),
            Which::Queued => say!(to_go),
        }
    }
}

pub async fn show(
    Extract(site): Extract<Site>,
    session: Session,
    Path(id): Path<String>,
    Query(filter): Query<Filter>,
) -> Page {
    let frame = Frame::new(&site, &session, "nudges").await?;
    let nudge = site.services.nudges.get(&id).await?;
    let Criteria { event, earlier_events, .. } = &nudge.terms.criteria;
    session.role_on_event(event.slug.as_str())?;
    let warning = catch_up(&site, &nudge).await?;
    // A lapsed buyer's order is of an earlier event, which the operator may have no right to see.
    let mut events = Vec::from_iter(earlier_events.iter().chain([&event.slug]));
    events.retain(|slug| session.role_on_event(slug.as_str()).is_ok());
    let mut rows = site.services.nudges.recipients(&nudge, &events, &filter, PAGE_ROWS + 1).await?;
    let has_more = rows.len() > PAGE_ROWS as usize;
    rows.truncate(PAGE_ROWS as usize);
    let next = rows.last().filter(|_| has_more).map(|last| {
        let show = filter.show.to_string();
        let pairs = [("show", &show), ("order", &filter.order), ("after", &last.subject)];
        format!(
            "?{}",
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
        )
    });
    let page = Orders { frame, site: &site, nudge: &nudge, filter, rows, next, warning };
    Ok(render(StatusCode::OK, &page))
}
