//! The sales dashboard.

mod charts;
mod dates;
pub mod downloads;

use std::time::Duration;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use jiff::civil::Date;
use serde::Deserialize;
use strum::VariantArray;
use tokio::time::{Instant, timeout};

use self::dates::Dates;
use super::chart::{Bar, Chart};
use super::frame::Frame;
use super::page::{Failure, Page, render};
use super::session::{Approver, Needs, NoFields, Posted, Session};
use super::{Site, wording};
use crate::auth::operators::Role;
use crate::domain::{EventSlug, Problem, Text, Time, ToText, say};
use crate::mirror::{Catalog, Imbalance, Mirrored, Reading};
use crate::reports::across::{self, Across, Basis, Period};
use crate::reports::balances::{self, Balance, Totals};
use crate::reports::breakdown::{Breakdown, GroupBy};
use crate::reports::quotas;
use crate::reports::summary::{Selection, Summary};
use crate::velocity::alerts::{self, Alert};

/// A page does not keep a person waiting for pretix.
const PATIENCE: Duration = Duration::from_secs(3);
const MOST_BALANCES: usize = 20;
/// The others are folded away.
const FIRST_PRODUCTS: usize = 20;

#[derive(Template)]
#[template(path = "sales.html")]
struct Overview<'a> {
    frame: Frame,
    events: Vec<(&'a Reading, Summary)>,
    period: Period,
    /// As typed.
    choice: Choice,
    across: Across<'a>,
    is_complete: bool,
}

impl Overview<'_> {
    fn days(period: Period) -> Text {
        Time::day(period.since) + " – " + Time::day(period.until)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Choice {
    since: String,
    until: String,
    basis: String,
}

impl Choice {
    fn period(&self, today: Date) -> Result<Period, Problem> {
        let day = |typed: &str| {
            let day = (!typed.is_empty()).then(|| typed.parse::<Date>());
            day.transpose().map_err(|_| Problem::invalid(say!(period_needs_days)))
        };
        let basis = if self.basis == "held" { Basis::Held } else { Basis::Ordered };
        Period::new(basis, day(&self.since)?, day(&self.until)?, today)
    }
}

pub async fn overview(
    State(site): State<Site>,
    session: Session,
    Query(choice): Query<Choice>,
) -> Page {
    let (frame, mirror) = (Frame::new(&site, &session, "sales").await?, &site.services.mirror);
    // With pretix down, the events that are known are shown.
    let is_listed = matches!(timeout(PATIENCE, mirror.discover()).await, Ok(Ok(())));
    let mut readings = Vec::new();
    for event in mirror.events().await? {
        if session.role_on_event(event.slug.as_str()).is_ok() {
            readings.push(mirror.as_it_stands(event).await?);
        }
    }
    let mut events = Vec::new();
    for reading in &readings {
        let selection =
            Selection { event: &reading.event, subevent: None, with_test_orders: false };
        events.push((reading, selection.summary(&mirror.db).await?));
    }
    let period = choice.period(across::today(&readings))?;
    let across = period.compare(&mirror.db, &readings).await?;
    let is_complete = is_listed && readings.iter().all(|reading| reading.freshness.complete);
    Ok(render(StatusCode::OK, &Overview { frame, events, period, choice, across, is_complete }))
}

#[derive(Template)]
#[template(path = "dashboard.html")]
struct Dashboard<'a> {
    frame: Frame,
    site: &'a Site,
    reading: &'a Reading,
    summary: Summary,
    /// With the length of its columns.
    over_time: Option<(GroupBy, Chart)>,
    products: Vec<Bar>,
    more_products: Vec<Bar>,
    /// Of a series.
    dates: Option<Dates>,
    /// `None` if pretix did not tell.
    quotas: Option<Vec<Bar>>,
    balance_bars: Vec<Bar>,
    balances: &'a [Balance],
    alerts: Vec<(Alert, Text)>,
}

impl Dashboard<'_> {
    fn order_url(&self, code: &str) -> String {
        self.site.config.pretix.control_url(&format!("{}/orders/{code}/", self.reading.event.slug))
    }

    fn download(table: &str) -> Text {
        let Ok(group) = table.parse() else { return table.into() };
        match group {
            GroupBy::Day => say!(by_day),
            GroupBy::Week => say!(by_week),
            GroupBy::Product => say!(by_product),
            GroupBy::Date => say!(by_date),
            GroupBy::TaxRate => say!(by_tax_rate),
            GroupBy::SalesChannel => say!(by_sales_channel),
            GroupBy::PaymentProvider => say!(by_payment_provider),
            GroupBy::VoucherTag => say!(by_voucher_tag),
        }
    }

    fn situation(balance: &Balance) -> Text {
        match balance.kind {
            Imbalance::Overpaid => say!(overpaid),
            Imbalance::Underpaid => say!(underpaid),
            Imbalance::OpenRefund => say!(refund_open),
            Imbalance::PaidButUnconfirmed => say!(paid_not_confirmed),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Place {
    /// How many dates come before those shown.
    dates: String,
}

pub async fn dashboard(
    State(site): State<Site>,
    session: Session,
    Path(slug): Path<String>,
    Query(place): Query<Place>,
) -> Page {
    let mut frame = Frame::new(&site, &session, "sales").await?;
    frame.may_decide = session.role_on_event(&slug)? >= Role::Approver;
    let reading = read(&site, &session, &slug, PATIENCE).await?;
    let (db, event) = (site.store().db(), &reading.event);
    let selection = Selection { event, subevent: None, with_test_orders: false };
    let (catalog, open) = (Catalog::of(db, event).await?, balances::open(db, event, false).await?);
    let quotas = timeout(PATIENCE, quotas::fill(&site.services.actions.reader, event, &catalog));
    let dates = dates::page(&site, selection, &catalog, place.dates.parse().ok(), PATIENCE);
    let (quotas, dates) = tokio::join!(quotas, dates);
    let mut products = charts::products(event, &catalog, &selection.by_item(db).await?);
    let more_products = products.split_off(FIRST_PRODUCTS.min(products.len()));
    let page = Dashboard {
        frame: frame.following(!reading.freshness.complete),
        site: &site,
        reading: &reading,
        summary: selection.summary(db).await?,
        over_time: charts::over_time(event, Breakdown::of(event, GroupBy::Day).rows(db).await?),
        products,
        more_products,
        dates: dates?,
        quotas: quotas.ok().and_then(Result::ok).map(|quotas| charts::quotas(&quotas)),
        balance_bars: charts::balances(event, &Totals::of(&open)),
        balances: &open,
        alerts: super::voucher_codes::headed(&site, alerts::of_event(db, &event.slug).await?).await,
    };
    Ok(render(StatusCode::OK, &page))
}

pub async fn sweep(
    State(site): State<Site>,
    Path(slug): Path<String>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    let event = open(&site, &session, &slug).await?;
    site.services.mirror.begin_sweep(&event).await?;
    Ok(Redirect::to(&format!("/sales/{}", event.slug)).into_response())
}

async fn open<R: Needs>(
    site: &Site,
    session: &Session<R>,
    slug: &str,
) -> Result<Mirrored, Failure> {
    session.role_on_event(slug)?;
    let slug: EventSlug = slug.parse().map_err(|_| Problem::not_found(say!(no_such_event)))?;
    Ok(site.services.mirror.open_event(&slug).await?)
}

async fn read(
    site: &Site,
    session: &Session,
    slug: &str,
    patience: Duration,
) -> Result<Reading, Failure> {
    let event = open(site, session, slug).await?;
    Ok(site.services.mirror.current(&event, false, Instant::now() + patience).await?)
}
