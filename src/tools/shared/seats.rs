//! Numbered seats: finding them, booking them and blocking them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::pretix::{Path, parse};
use crate::toolkit::prelude::*;

/// Beyond so many seats of one date, reading its whole plan is quicker.
const MOST_READ_SINGLY: usize = 10;

pub fn listing(event: &Event, date: Option<Id>) -> Path {
    let occasion = date.map(|date| event.collection::<Subevent>().key(date));
    occasion.unwrap_or(event.path.clone()).join("seats")
}

/// `filtered` is the date's listing, with any filters.
pub async fn read(
    event: &Event,
    date: Option<Id>,
    filtered: &Path,
) -> Result<Vec<Found<PlanSeat>>> {
    let found = |raw: Value| {
        let model: PlanSeat = parse(raw.clone())?;
        Ok(Found { path: listing(event, date).key(model.id), model, raw })
    };
    event.reader.all(filtered).await?.into_iter().map(found).collect()
}

pub fn no_such_seat(guid: &str) -> Problem {
    Problem::not_found(format!("the seating plan has no seat {}.", excerpt(guid)))
        .next("Look its id up with list_seats, then call again.")
}

/// `seats` must not be empty.
pub fn blocking(
    event: &Event,
    date: Option<Id>,
    seats: &[&Found<PlanSeat>],
    blocks: bool,
) -> Result<Step> {
    let count = seats.len();
    let (title, endpoint) = match blocks {
        true => (say!(block_seats, count), "bulk_block"),
        false => (say!(unblock_seats, count), "bulk_unblock"),
    };
    let guids: Vec<&str> = seats.iter().map(|seat| seat.seat_guid.as_str()).collect();
    let fields = Fields::new(&event.locale).technical("seat_guids", guids);
    let step = Step::post(title, listing(event, date).join(endpoint), fields)?;
    Ok(seats
        .first()
        .into_iter()
        .fold(step, |step, first| step.witnessed_by(Probe::object(&first.path, &["blocked"]))))
}

/// One line a row, with the numbers of these seats in it.
pub fn by_row(seats: &[&Found<PlanSeat>]) -> Vec<Vec<Text>> {
    let rows = seats.chunk_by(|a, b| (&a.zone_name, &a.row_name) == (&b.zone_name, &b.row_name));
    let line = |row: &[&Found<PlanSeat>]| {
        Some(vec![row.first()?.row(), Text::join(row.iter().map(|seat| &seat.seat_number), ", ")])
    };
    rows.filter_map(line).collect()
}

/// The seats that one call asks for.
#[derive(Default)]
pub struct Booking {
    known: BTreeMap<(Option<Id>, String), Found<PlanSeat>>,
    /// The tickets that give their seats up in the same request.
    pub vacating: BTreeSet<Id>,
    booked: BTreeSet<(Option<Id>, String)>,
    /// On the seats that have been booked since these were last taken.
    pub checks: Vec<Check>,
}

impl Booking {
    pub async fn gather(event: &Event, wanted: Vec<(Option<Id>, String)>) -> Result<Self> {
        let mut by_date = BTreeMap::<Option<Id>, BTreeSet<String>>::new();
        for (date, guid) in
            wanted.into_iter().filter(|(date, _)| date.is_some() == event.has_subevents)
        {
            by_date.entry(date).or_default().insert(guid.trim().to_owned());
        }
        let mut known = BTreeMap::new();
        for (date, guids) in by_date {
            let all = listing(event, date);
            let listings = match guids.len() {
                ..=MOST_READ_SINGLY => {
                    guids.iter().map(|guid| all.with("seat_guid", guid)).collect()
                }
                _ => vec![all],
            };
            for filtered in listings {
                let seats = read(event, date, &filtered).await?.into_iter();
                known.extend(seats.map(|seat| ((date, seat.seat_guid.clone()), seat)));
            }
        }
        Ok(Self { known, ..Self::default() })
    }

    /// Those that its seats are sold as.
    pub fn products(&self) -> Products {
        Products::only(self.known.values().filter_map(|seat| seat.product))
    }

    /// The product that this seat is sold as.
    pub fn product_of(&self, date: Option<Id>, guid: &str) -> Option<Id> {
        self.known.get(&(date, guid.trim().to_owned()))?.product
    }

    /// Takes the seat for a ticket. pretix itself would seat any product anywhere.
    pub fn book(&mut self, shop: &Shop, (item, _, date): Seat, guid: &str) -> Result<PlanSeat> {
        let key = (date, guid.trim().to_owned());
        let seat = self.known.get(&key).ok_or_else(|| no_such_seat(guid).at("seat"))?;
        let refuse = |cause: String| {
            Err(Problem::conflict(format!("seat: {} {cause}.", seat.name()))
                .next("Find a free seat for that product with list_seats, then call again."))
        };
        let is_vacated = seat.orderposition.is_some_and(|ticket| self.vacating.contains(&ticket));
        match seat.product {
            None => return refuse("is not sold as any product".to_owned()),
            Some(own) if own != item => {
                return refuse(format!(
                    "is sold as {} (item {own})",
                    shop.names.product(own, None)
                ));
            }
            _ if seat.is_taken() && !is_vacated => return refuse("is taken".to_owned()),
            _ if !self.booked.insert(key.clone()) => return refuse("comes twice".to_owned()),
            _ => {}
        }
        let watched = PlanSeat::HOLDERS.into_iter().chain(["product"]);
        self.checks.push(Check::new(
            seat.name(),
            Source::Object(seat.path.clone()),
            &seat.raw,
            watched,
        ));
        Ok(seat.model.clone())
    }

    /// pretix seats nobody on a blocked seat, such as one that is kept for the press.
    pub fn unblocking(&self, event: &Event, sales_channel: &str) -> Result<Vec<Part>> {
        let exempt = event.settings["seating_allow_blocked_seats_for_channel"].as_array();
        if exempt.is_some_and(|channels| channels.iter().any(|own| own == sales_channel)) {
            return Ok(Vec::new());
        }
        let booked = self.booked.iter().filter_map(|key| Some((key.0, self.known.get(key)?)));
        let blocked: Vec<_> = booked.filter(|(_, seat)| seat.blocked).collect();
        let part = |of_date: &[(Option<Id>, &Found<PlanSeat>)]| {
            let seats: Vec<_> = of_date.iter().map(|(_, seat)| *seat).collect();
            let step = blocking(event, of_date.first().and_then(|(date, _)| *date), &seats, false)?;
            Ok(Part::new(event, step.title.clone() + ".")
                .standing_for("block_seats", Toolset::Seating, Class::Guarded)
                .table(Table::new(say!(seats), [say!(row), say!(seats)], by_row(&seats)))
                .note(say!(seats_are_unblocked_first))
                .step(step))
        };
        blocked.chunk_by(|a, b| a.0 == b.0).map(part).collect()
    }
}
