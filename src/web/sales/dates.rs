//! The dates of a series, a page at a time, with how much of each is sold.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::timeout;

use crate::clock;
use crate::domain::{Id, Money, Result, say};
use crate::mirror::Catalog;
use crate::reports::capacity;
use crate::reports::summary::Selection;
use crate::web::Site;
use crate::web::chart::{Bar, percent};

const PER_PAGE: usize = 20;

pub struct Dates {
    pub bars: Vec<Bar>,
    /// Where the neighbouring pages start.
    pub earlier: Option<usize>,
    pub later: Option<usize>,
    pub lacks_capacity: bool,
}

/// Without `start`, a long series begins at its next date.
pub async fn page(
    site: &Site,
    selection: Selection<'_>,
    catalog: &Catalog,
    start: Option<usize>,
    patience: Duration,
) -> Result<Option<Dates>> {
    let (event, all) = (selection.event, catalog.dates_in_order());
    if all.is_empty() {
        return Ok(None);
    }
    let next = all.iter().position(|date| date.ends_at >= Some(clock::now()));
    let usual = next.unwrap_or(all.len()).min(all.len().saturating_sub(PER_PAGE));
    let start = start.filter(|start| *start < all.len()).unwrap_or(usual);
    let ids: Vec<_> = all.iter().skip(start).take(PER_PAGE).map(|date| Some(date.id)).collect();
    let asking = capacity::of(&site.services.actions.reader, event, catalog, &ids);
    let capacities = timeout(patience, asking).await.ok().and_then(Result::ok);
    let groups = selection.by_subevent(site.store().db(), catalog).await?;
    let shares: HashMap<_, _> = groups.iter().map(|group| (group.id, &group.share)).collect();
    let bar = |id: &Id| {
        let (sold, revenue) =
            shares.get(id).map_or((0, Money::ZERO), |share| (share.admissions, share.revenue));
        let size = capacities.as_ref().and_then(|all| all.get(&Some(*id))?.limit());
        let count = match size {
            Some(0) => say!(count_admission, count = sold) + " · " + say!(no_room_in_quotas),
            Some(size) => {
                let share = u64::from(sold) * 100 / u64::from(size);
                say!(share_sold, sold, size, share)
            }
            None => say!(count_admission, count = sold),
        };
        Bar {
            label: catalog.date(*id, &event.zone()),
            figure: count + " · " + event.currency.show(revenue),
            percent: percent(sold.into(), size.unwrap_or(0).into()),
        }
    };
    Ok(Some(Dates {
        bars: ids.iter().flatten().map(bar).collect(),
        earlier: (start > 0).then(|| start.saturating_sub(PER_PAGE)),
        later: Some(start + PER_PAGE).filter(|later| *later < all.len()),
        lacks_capacity: capacities.is_none(),
    }))
}
