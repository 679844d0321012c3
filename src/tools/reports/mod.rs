//! Sales figures from the mirror.

mod across;
mod balances;
mod report;
mod summary;

use tokio::time::timeout_at;

use crate::clock;
use crate::mirror::{Catalog, CatalogKind, Mirrored, Reading};
use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read("sales_summary", summary::summary),
        Tool::list_with("sales_report", report::report),
        Tool::list_with("sales_across_events", across::report),
        Tool::list_with("list_open_balances", balances::list),
    ]
}

/// With `every_date`, also with the dates that were added or deleted in pretix just now.
async fn read(
    cx: &Context,
    slug: &EventSlug,
    with_test_orders: bool,
    every_date: bool,
) -> Result<Reading> {
    let asked = clock::now();
    let mut reading = cx.mirrored(slug, with_test_orders).await?;
    if every_date && reading.event.is_series && reading.freshness.current {
        let fresh = cx.services.mirror.with_catalog_since(reading.event.clone(), asked);
        if let Ok(Ok(event)) = timeout_at(cx.deadline, fresh).await {
            reading.event = event;
        } else {
            reading.freshness.current = false;
            reading.freshness.warning = Some(say!(dates_not_read));
        }
    }
    Ok(reading)
}

/// A date that does not exist must not read as one that sold nothing.
async fn require_date(cx: &Context, event: &Mirrored, date: Option<Id>) -> Result<()> {
    let Some(id) = date else { return Ok(()) };
    if Catalog::of(cx.store().db(), event).await?.get(CatalogKind::Subevent, id).is_none() {
        cx.event(&event.slug).await?.find::<Subevent>(id).await?;
    }
    Ok(())
}
