//! What would go wrong for buyers or at the door if an event were on sale as it is.

mod door;
mod sales;

use std::collections::BTreeSet;

pub use self::sales::shows_seating_plans;
use crate::shop::Room;
use crate::toolkit::prelude::*;

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stops {
    Sale,
    Entry,
    Invoices,
}

pub struct Obstacle {
    pub stops: Stops,
    pub problem: Text,
    /// For the agent.
    pub fix: &'static str,
}

/// An event as far as its readiness goes, and what has been found so far.
struct Inspection {
    shop: Shop,
    room: Room,
    /// The ids of the quotas that have no place left.
    full: BTreeSet<Id>,
    /// The dates that are active and not over. An event that is no series has one, `None`.
    dates: Vec<Option<Id>>,
    found: Vec<Obstacle>,
}

pub async fn obstacles(event: &Event) -> Result<Vec<Obstacle>> {
    let shop = Shop::gather(event, Dates::All).await?;
    let coming = shop.dates.iter().filter(|date| date.active && !shop.is_over(Some(date.id)));
    let dates: Vec<_> =
        coming.map(|date| Some(date.id)).chain((!event.has_subevents).then_some(None)).collect();
    let room = Room::gather(event, &Dates::only(dates.iter().copied()), Vec::new()).await?;
    let full = full_quotas(event, &dates).await?;
    let (lists, questions) = tokio::try_join!(event.all(), event.all())?;
    let mut inspection = Inspection { shop, room, full, dates, found: Vec::new() };
    inspection.sales(&questions);
    inspection.door(&lists);
    Ok(inspection.found)
}

async fn full_quotas(event: &Event, dates: &[Option<Id>]) -> Result<BTreeSet<Id>> {
    if event.has_subevents {
        let ids: Vec<Id> = dates.iter().copied().flatten().collect();
        let statuses = super::dates::quota_statuses(event, &ids).await?.into_values().flatten();
        return Ok(statuses.filter(|quota| !quota.available).map(|quota| quota.id).collect());
    }
    let quotas =
        event.all_in::<Quota>(&event.collection::<Quota>().with("with_availability", true)).await?;
    Ok(quotas
        .iter()
        .filter(|quota| quota.raw["available"] == false)
        .map(|quota| quota.id)
        .collect())
}

impl Inspection {
    fn note(&mut self, is_so: bool, stops: Stops, problem: Text, fix: &'static str) {
        self.found.extend(is_so.then_some(Obstacle { stops, problem, fix }));
    }

    /// One obstacle for all the products or dates that have it.
    fn note_of(
        &mut self,
        those: Vec<Text>,
        stops: Stops,
        problem: fn(Text) -> Text,
        fix: &'static str,
    ) {
        self.note(!those.is_empty(), stops, problem(first_few(those.iter(), 5)), fix);
    }

    /// Every active product or variation, on every date that offers it.
    fn offers(&self) -> impl Iterator<Item = (&Found<Item>, Seat)> {
        let items = self.shop.names.items.iter().filter(|item| item.active);
        let offers = items.flat_map(|item| {
            let active =
                item.offers().into_iter().filter(|offer| offer.is_none_or(|own| own.active));
            active.map(move |offer| (item, offer.map(|variation| variation.id)))
        });
        offers
            .flat_map(|(item, variation)| {
                self.dates.iter().map(move |date| (item, (item.id, variation, *date)))
            })
            .filter(|(_, seat)| !self.shop.is_withheld(*seat))
    }

    /// The names of the offers that are in a quota and fit.
    fn sold_where(&self, fits: impl Fn(&Found<Item>, Seat) -> bool) -> Vec<Text> {
        let sold = self.offers().filter(|(_, seat)| self.room.holding(*seat).next().is_some());
        sold.filter(|(item, seat)| fits(item, *seat))
            .map(|(_, seat)| self.shop.names.seat(seat))
            .collect()
    }
}
