//! The dates of a series, and how many seats each has left.

use std::collections::BTreeMap;

use crate::toolkit::prelude::*;

/// The date with this id. A series needs one, and no other event takes one.
pub async fn date_of(event: &Event, id: Option<Id>) -> Result<Option<Found<Subevent>>> {
    match (event.has_subevents, id) {
        (true, None) => {
            Err(Problem::invalid("subevent: is required, since this event is a series.")
                .next("Find the date's id with list_subevents, then call again."))
        }
        (false, Some(_)) => {
            Err(Problem::invalid("subevent: this event is not a series; leave it out."))
        }
        _ => event.find_optional(id).await,
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct QuotaStatus {
    pub id: Id,
    name: String,
    subevent: Id,
    /// Absent when unlimited, as is `available_number`.
    size: Option<u64>,
    pub available: bool,
    available_number: Option<i64>,
}

/// The quotas of these dates, by date.
pub async fn quota_statuses(event: &Event, dates: &[Id]) -> Result<BTreeMap<Id, Vec<QuotaStatus>>> {
    let mut by_date = BTreeMap::<Id, Vec<QuotaStatus>>::new();
    for dates in dates.chunks(50) {
        let ids: Vec<String> = dates.iter().map(Id::to_string).collect();
        let listing = event
            .collection::<Quota>()
            .with("subevent__in", ids.join(","))
            .with("with_availability", true);
        for row in event.reader.all(&listing).await? {
            let status: QuotaStatus = event.locale.parse(row)?;
            by_date.entry(status.subevent).or_default().push(status);
        }
    }
    Ok(by_date)
}
