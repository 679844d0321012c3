//! The dashboard's tables as CSV.

use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::StatusCode;

use crate::domain::say;
use crate::reports::balances;
use crate::reports::breakdown::{Breakdown, GroupBy};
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
    let rows = Breakdown::of(event, group_by).rows(db).await?.into_iter().map(|(key, figures)| {
        let sums = [figures.gross, figures.net, figures.tax].map(String::from);
        let start = [text(&key.label), figures.tickets.to_string()];
        start.into_iter().chain(sums).chain([currency.clone()]).collect()
    });
    download(&name, &[table, "tickets", "gross", "net", "tax", "currency"], rows)
}
