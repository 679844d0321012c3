//! What would go wrong for buyers or at the door if an event were on sale as it is.

mod door;
mod sales;

use std::collections::BTreeMap;

pub use self::sales::shows_seating_plans;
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
    /// By date, each with pretix's word on whether it is `available`.
    quotas: BTreeMap<Option<Id>, Vec<Found<Quota>>>,
    /// The offers that are in a quota.
    sold: Vec<Seat>,
    /// The dates that are active and not over. An event that is no series has one, `None`.
    dates: Vec<Option<Id>>,
    found: Vec<Obstacle>,
}

pub async fn obstacles(event: &Event) -> Result<Vec<Obstacle>> {
    let stock = async {
        let shop = Shop::gather(event, Dates::All).await?;
        let coming = shop.dates.iter().filter(|date| date.active && !shop.is_over(Some(date.id)));
        let single = (!event.has_subevents).then_some(None);
        let dates: Vec<_> = coming.map(|date| Some(date.id)).chain(single).collect();
        Ok((quotas_of(event, &dates).await?, dates, shop))
    };
    let doors = event.uncounted_lists();
    let ((quotas, dates, shop), lists, questions) =
        tokio::try_join!(stock, event.all_in(&doors), event.all())?;
    let mut inspection = Inspection { shop, quotas, sold: Vec::new(), dates, found: Vec::new() };
    let offers = inspection.offers().map(|(_, seat)| seat);
    inspection.sold = offers.filter(|seat| inspection.holding(*seat).next().is_some()).collect();
    inspection.sales(&questions);
    inspection.door(&lists);
    Ok(inspection.found)
}

async fn quotas_of(
    event: &Event,
    dates: &[Option<Id>],
) -> Result<BTreeMap<Option<Id>, Vec<Found<Quota>>>> {
    let all = event.collection::<Quota>().with("with_availability", true);
    let mut by_date = BTreeMap::<_, Vec<_>>::new();
    for some in dates.chunks(100) {
        let ids = Vec::from_iter(some.iter().flatten().map(Id::to_string));
        let listing = all.filter("subevent__in", event.has_subevents.then(|| ids.join(",")));
        for quota in event.all_in::<Quota>(&listing).await? {
            by_date.entry(quota.subevent).or_default().push(quota);
        }
    }
    Ok(by_date)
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

    fn holding(&self, (item, variation, date): Seat) -> impl Iterator<Item = &Found<Quota>> {
        let quotas = self.quotas.get(&date).into_iter().flatten();
        quotas.filter(move |quota| quota.covers(item, variation))
    }

    fn sold(&self) -> impl Iterator<Item = (&Found<Item>, Seat)> {
        self.sold.iter().filter_map(|seat| Some((self.shop.names.item(seat.0)?, *seat)))
    }

    /// The names of the offers that are in a quota and fit.
    fn sold_where(&self, fits: impl Fn(&Found<Item>, Seat) -> bool) -> Vec<Text> {
        self.sold()
            .filter(|(item, seat)| fits(item, *seat))
            .map(|(_, seat)| self.shop.names.seat(seat))
            .collect()
    }
}
