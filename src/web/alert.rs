//! A voucher that spikes: what happened, and stopping or muting it.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;
use serde_json::json;

use super::chart::{Chart, Column};
use super::frame::Frame;
use super::page::{Failure, Page, render};
use super::session::{Approver, Needs, NoFields, Posted, Session};
use super::{Site, voucher_codes, wording};
use crate::auth::{Agent, Role};
use crate::clock::{self, DAY, Millis};
use crate::domain::{Problem, Text, say};
use crate::mirror::Mirrored;
use crate::toolkit::call::call;
use crate::tools;
use crate::velocity::alerts::{self, Alert};
use crate::velocity::detector::{DAYS, History};
use crate::velocity::{Assessment, Scan};

const MOST_ORDERS: usize = 100;

#[derive(Template)]
#[template(path = "alert.html")]
struct AlertPage<'a> {
    frame: Frame,
    alert: Alert,
    event: &'a Mirrored,
    headline: Text,
    /// Of a batch: the most uses that one of its vouchers has.
    most_uses: Option<u32>,
    found: Assessment,
    chart: Chart,
    /// The event's back office.
    control_url: String,
}

async fn load<R: Needs>(
    site: &Site,
    session: &Session<R>,
    id: i64,
) -> Result<(Alert, Role), Failure> {
    let alert = alerts::get(site.store().db(), id).await?;
    let role = session.role_on_event(alert.event.as_str())?;
    Ok((alert, role))
}

pub async fn show(State(site): State<Site>, session: Session, Path(id): Path<i64>) -> Page {
    let mut frame = Frame::new(&site, &session, "").await?;
    let (alert, role) = load(&site, &session, id).await?;
    frame.may_decide = role >= Role::Approver;
    let event = site.services.mirror.find(&alert.event).await?;
    let event = event.ok_or_else(|| Problem::not_found(say!(alert_event_not_mirrored)))?;
    let at = if alert.is_over() { alert.seen_at } else { clock::now() };
    let scan = Scan::new(site.store().db(), &event, at, site.config.thresholds).await?;
    let found = scan.assess(alert.subject()).await?;
    let headed = voucher_codes::headed(&site, vec![alert]).await.pop();
    let (alert, headline) = headed.ok_or_else(|| Problem::not_found(say!(no_such_alert)))?;
    let page = AlertPage {
        frame,
        headline,
        most_uses: found.subject.most_uses(&site.config.thresholds),
        chart: chart(&found.history, at),
        control_url: site.config.pretix.control_url(&format!("{}/", event.slug)),
        event: &event,
        alert,
        found,
    };
    Ok(render(StatusCode::OK, &page))
}

fn chart(history: &History, at: Millis) -> Chart {
    let column = |(day, buyers): (usize, &u32)| {
        let (band, end) = (history.band(day), wording::moment(at.minus(DAY * day as u32)));
        Column {
            value: (*buyers).into(),
            band: Some(band.into()),
            is_alarming: *buyers > band,
            title: say!(buyers_in_day, end, buyers = say!(count_buyer, count = *buyers), band),
        }
    };
    let columns: Vec<Column> = history.buyers.iter().enumerate().rev().map(column).collect();
    let top = columns.iter().map(|one| one.value.max(one.band.unwrap_or(0.0))).fold(1.0, f64::max);
    Chart {
        description: say!(
            buyers_chart,
            latest = columns.last().map(|last| last.title.clone()).unwrap_or_default()
        ),
        top_label: say!(count_buyer, count = top as u64),
        first_label: say!(days_before, days = DAYS),
        last_label: say!(last_24_hours),
        columns,
        top,
    }
}

/// Proposes it in the operator's name, under the same policy as an agent's call.
pub async fn disable(
    State(site): State<Site>,
    Path(id): Path<i64>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    let (alert, _) = load(&site, &session, id).await?;
    let subject = alert.subject();
    let arguments = json!({
        "event": alert.event,
        "voucher_id": subject.voucher(),
        "tag": subject.tag(),
        "up_to_uses": subject.most_uses(&site.config.thresholds),
    });
    let asker = Agent::standing_in_for(&session.operator);
    let (tool, arguments) = tools::resolve("disable_voucher", arguments)?;
    let outcome =
        call(Arc::clone(&site.services), asker, tool, arguments, Default::default()).await?;
    let action = outcome["pending_action_id"].as_str().unwrap_or_default();
    Ok(Redirect::to(&format!("/actions/{action}")).into_response())
}

#[derive(Deserialize)]
pub struct Muting {
    days: String,
}

pub async fn mute(
    State(site): State<Site>,
    Path(id): Path<i64>,
    Posted(session, form): Posted<Muting, Approver>,
) -> Page {
    let (alert, _) = load(&site, &session, id).await?;
    let days = form.days.parse().map_err(|_| Problem::invalid(say!(bad_mute_days)))?;
    alerts::mute(&site.store().audit, &alert, days, session.operator.actor()).await?;
    Ok(Redirect::to(&format!("/alerts/{id}")).into_response())
}
