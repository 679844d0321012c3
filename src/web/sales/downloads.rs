//! The dashboard's tables as CSV.

use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use strum::VariantArray;
use tokio::time::timeout;

use crate::domain::say;
use crate::mirror::{Catalog, Mirrored};
use crate::reports::balances;
use crate::reports::breakdown::{Breakdown, GroupBy, Status, sold};
use crate::reports::capacity::{self, Capacities};
use crate::web::Site;
use crate::web::page::{Failure, Page, not_found};
use crate::web::session::Session;
use crate::web::spreadsheet::{download, text};

const PATIENCE: Duration = Duration::from_secs(20);

pub async fn serve(
    State(site): State<Site>,
    session: Session,
    Path((slug, file)): Path<(String, String)>,
) -> Page {
    let table = file.trim_end_matches(".csv");
    let group_by = table.parse::<GroupBy>().ok();
    if group_by.is_none() && table != "balances" {
        return Err(not_found().await);
    }
    let reading = super::read(&site, &session, &slug, PATIENCE).await?;
    // A file has no place for a warning.
    let Some(as_of) = reading.as_of.filter(|_| reading.freshness.complete) else {
        let message = say!(file_would_be_incomplete);
        return Err(Failure { status: StatusCode::CONFLICT, message });
    };
    let (db, event) = (site.store().db(), &reading.event);
    let local = event.zone().to_datetime(as_of.timestamp()).strftime("%Y-%m-%d-%H%M");
    let (name, currency) = (format!("{}-{table}-{local}", event.slug), event.currency.to_string());
    let Some(group_by) = group_by else {
        let header = [
            "order",
            "kind",
            "status",
            "total",
            "paid",
            "refunded",
            "due",
            "open_refunds",
            "currency",
        ];
        let rows = balances::open(db, event, false).await?.into_iter().map(|order| {
            let sums = [order.total, order.paid, order.refunded, order.due, order.open_refunds];
            let words = [text(&order.code), order.kind.to_string(), order.status_name];
            words.into_iter().chain(sums.map(String::from)).chain([currency.clone()]).collect()
        });
        return download(&name, &header, rows);
    };
    breakdown(&site, event, group_by, &name).await
}

async fn breakdown(site: &Site, event: &Mirrored, group_by: GroupBy, name: &str) -> Page {
    let (db, breakdown) = (site.store().db(), Breakdown::of(event, group_by));
    let mut rows = breakdown.rows_per_status(db).await?;
    let mut header = vec![group_by.to_string()];
    header.extend(["tickets", "gross", "net", "tax", "currency", "admissions"].map(String::from));
    for status in Status::VARIANTS {
        header.extend(["tickets", "gross", "net"].map(|figure| format!("{figure}_{status}")));
    }
    let mut capacities = Capacities::new();
    if group_by == GroupBy::Date {
        header.extend(["capacity", "percent_sold"].map(String::from));
        let catalog = Catalog::of(db, event).await?;
        breakdown.add_dates(&mut rows, &catalog);
        let dates: Vec<_> = rows.keys().filter(|key| !key.is_rest()).map(|key| key.id).collect();
        let asking = capacity::of(&site.services.actions.reader, event, &catalog, &dates);
        // Without pretix the two columns stay empty.
        capacities = timeout(PATIENCE, asking).await.ok().and_then(Result::ok).unwrap_or_default();
    }
    let rows = rows.into_iter().map(|(key, row)| {
        let sold = sold(&row);
        let mut cells = vec![text(&key.label), sold.tickets.to_string()];
        cells.extend([sold.gross, sold.net, sold.tax].map(String::from));
        cells.extend([event.currency.to_string(), sold.admissions.to_string()]);
        for status in Status::VARIANTS {
            let part = row.get(status).copied().unwrap_or_default();
            cells.extend([part.tickets.to_string(), part.gross.into(), part.net.into()]);
        }
        if let Some(capacity) = capacities.get(&key.id).filter(|_| !key.is_rest()) {
            cells.push(capacity.limit().map_or_else(|| "unlimited".into(), |it| it.to_string()));
            cells.extend(capacity.percent_sold(sold.admissions).map(|it| format!("{it:.1}")));
        }
        cells.resize(header.len(), String::new());
        cells
    });
    download(name, &Vec::from_iter(header.iter().map(String::as_str)), rows)
}
