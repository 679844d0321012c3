//! Sales figures from the mirror.

mod balances;
mod report;
mod summary;

use crate::mirror::{Catalog, CatalogKind, Mirrored};
use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read("sales_summary", summary::summary),
        Tool::list_with("sales_report", report::report),
        Tool::list_with("list_open_balances", balances::list),
    ]
}

/// A date that does not exist must not read as one that sold nothing.
async fn require_date(cx: &Context, event: &Mirrored, date: Option<Id>) -> Result<()> {
    let Some(id) = date else { return Ok(()) };
    if Catalog::of(cx.store().db(), event).await?.get(CatalogKind::Subevent, id).is_none() {
        cx.event(&event.slug).await?.find::<Subevent>(id).await?;
    }
    Ok(())
}
