//! Reading the part of the shop that a plan reaches.

use super::reach::{Reach, Waiting};
use crate::domain::{Code, Id, Result};
use crate::pretix::{Event, Products};
use crate::shop::{Dates, Room, Shop};

/// `dates` are those that the plan touches. An event that is no series has one, `None`.
pub(super) async fn shop(
    event: &Event,
    dates: &[Option<Id>],
    reach: Reach,
) -> Result<(Shop, Room)> {
    let room = room(event, dates, &reach).await?;
    let awaited = || room.waiting.iter().map(|(_, seat)| seat);
    let on_its_dates = room
        .quotas
        .iter()
        .filter(|quota| reach.all_on_its_dates && dates.contains(&quota.subevent));
    let products = on_its_dates.flat_map(|quota| quota.items.clone());
    let products = Products::only(products.chain(awaited().map(|seat| seat.0))).and(reach.products);
    let dates = match reach.all_dates {
        true => Dates::All,
        false => Dates::only(dates.iter().copied().chain(awaited().map(|seat| seat.2))),
    };
    Ok((Shop::gather_to(reach.detail, event, dates, products).await?, room))
}

async fn room(event: &Event, dates: &[Option<Id>], reach: &Reach) -> Result<Room> {
    let touched = Dates::only(dates.iter().copied());
    let waiting = match reach.waiting {
        Waiting::OnItsDates if dates.is_empty() || reach.stocked.is_empty() => Ok(Vec::new()),
        Waiting::OnItsDates => Room::gather_waiting(event, &touched).await,
        _ => Room::gather_waiting(event, &Dates::All).await,
    };
    let (waiting, counts_seats) = match waiting {
        // A token that may not read orders can still run the catalog.
        Err(problem) if problem.code == Code::NotAllowed => (Vec::new(), false),
        waiting => (waiting?, reach.takes_seats),
    };
    let dates = touched.and(Dates::only(waiting.iter().map(|(_, seat)| seat.2)));
    let products =
        Products::only(waiting.iter().map(|(_, seat)| seat.0)).and(reach.stocked.clone());
    let mut room = Room::gather(event, (&dates, &products), waiting, counts_seats).await?;
    if reach.waiting != Waiting::Everyone {
        room.keep_rivals_of(&reach.stocked);
    }
    Ok(room)
}
