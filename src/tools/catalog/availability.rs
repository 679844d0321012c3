//! Whether there is room for more tickets, as far as reads can tell.

use std::collections::BTreeMap;

use crate::tools::prelude::*;

/// A product, its variation and its date.
pub type Seat = (Id, Option<Id>, Option<Id>);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Availability {
    available: bool,
    /// Absent when unlimited.
    available_number: Option<i64>,
    total_size: Option<i64>,
    paid_orders: i64,
    pending_orders: i64,
    exited_orders: i64,
    blocking_vouchers: i64,
    cart_positions: i64,
}

impl Availability {
    pub async fn of(event: &Event, quota: Id) -> Result<Self> {
        let path = event.collection::<Quota>().key(quota).join("availability");
        event
            .locale
            .parse(event.reader.get(&path).await?.ok_or_else(|| event.lacks::<Quota>(quota))?)
    }

    pub fn sold(&self) -> i64 {
        self.paid_orders + self.pending_orders
    }

    /// Does not count the waiting list, since some of pretix's checks do not.
    fn room(&self) -> Option<i64> {
        let taken = self.sold() + self.blocking_vouchers + self.cart_positions;
        Some((self.total_size? - taken + self.exited_orders).max(0))
    }
}

/// Refuses seats that are in no quota, or more than a quota has left.
pub async fn require_room(event: &Event, wanted: &[(Seat, u64)], freed: &[Seat]) -> Result<()> {
    let quotas = event.all::<Quota>().await?;
    let holds = |quota: &Quota, (item, variation, date): &Seat| {
        quota.subevent == *date && quota.covers(*item, *variation)
    };
    if let Some(((item, ..), _)) =
        wanted.iter().find(|(seat, _)| !quotas.iter().any(|quota| holds(quota, seat)))
    {
        return Err(Problem::conflict(format!(
            "Product {item} is in no quota, so pretix cannot issue it."
        ))
        .next("Put it in one with create_quota or update_quota, then call again."));
    }
    for quota in &quotas {
        let needed: u64 =
            wanted.iter().filter(|(seat, _)| holds(quota, seat)).map(|(_, count)| count).sum();
        let needed =
            needed.saturating_sub(freed.iter().filter(|seat| holds(quota, seat)).count() as u64);
        if needed > 0 {
            require_room_in(event, quota, needed).await?;
        }
    }
    Ok(())
}

pub async fn require_room_in(event: &Event, quota: &Quota, needed: u64) -> Result<()> {
    let room = match (quota.closed, quota.size) {
        (true, _) => Some(0),
        (false, None) => None,
        (false, Some(_)) => Availability::of(event, quota.id).await?.room(),
    };
    match room.filter(|room| room.unsigned_abs() < needed) {
        Some(room) => Err(Problem::conflict(format!(
            "The {} has room for {room}, not {needed}.",
            quota.title()
        ))
        .next("Raise its size with update_quota, or ask for fewer.")),
        None => Ok(()),
    }
}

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
    id: Id,
    name: String,
    subevent: Id,
    /// Absent when unlimited, as is `available_number`.
    size: Option<u64>,
    available: bool,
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
