use std::collections::BTreeSet;

use crate::pretix::Path;
use crate::toolkit::prelude::*;
use crate::tools::shared::dates::date_of;
use crate::tools::shared::orders::yes;
use crate::tools::shared::seats::{self, blocking, by_row, no_such_seat};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SeatState {
    Free,
    Blocked,
    Taken,
}

/// List the seats of an event or date, with how many are free. `seat` is the id that create_order,
/// change_order and block_seats take.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
    /// Date id, in a series.
    subevent: Option<Id>,
    /// Only these.
    state: Option<SeatState>,
    /// Only this zone.
    zone: Option<String>,
    /// Only this row.
    row: Option<String>,
}

/// They count the zone and the row that were asked for.
#[derive(Serialize, JsonSchema)]
pub struct Counts {
    free: usize,
    /// Not on sale, and not taken.
    blocked: usize,
    /// Sold, in a cart, kept for a voucher, or too close to such a seat.
    taken: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct SeatView {
    seat: String,
    zone: String,
    row: String,
    number: String,
    /// The product that it is sold as.
    item: Option<Id>,
    state: SeatState,
    /// The ticket that has it.
    position_id: Option<Id>,
    /// The voucher that it is kept for.
    voucher_id: Option<Id>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<(Counts, Rows<SeatView>)> {
    let event = cx.event(&args.event).await?;
    let all = listing_of_plan(&event, args.subevent).await?;
    let all = all.filter("zone_name", args.zone).filter("row_name", args.row);
    let those = |state| match state {
        SeatState::Taken => all.with("is_available", false),
        state => all.with("is_available", true).with("blocked", state == SeatState::Blocked),
    };
    let [free, blocked, taken] = [SeatState::Free, SeatState::Blocked, SeatState::Taken].map(those);
    let reader = cx.reader();
    let (free, blocked, taken) =
        tokio::try_join!(reader.count(&free), reader.count(&blocked), reader.count(&taken))?;
    let rows: Rows<PlanSeat> = cx.page(&event, &args.state.map_or(all.clone(), those)).await?;
    let view = |seat: PlanSeat| SeatView {
        state: args.state.unwrap_or(match seat.blocked {
            _ if seat.is_taken() => SeatState::Taken,
            true => SeatState::Blocked,
            false => SeatState::Free,
        }),
        seat: seat.seat_guid,
        zone: seat.zone_name,
        row: seat.row_name,
        number: seat.seat_number,
        item: seat.product,
        position_id: seat.orderposition,
        voucher_id: seat.voucher,
    };
    Ok((Counts { free, blocked, taken }, rows.map(view)))
}

async fn listing_of_plan(event: &Event, date: Option<Id>) -> Result<Path> {
    let occasion = date_of(event, date).await?;
    if occasion.as_ref().map_or(&event.raw, |date| &date.raw)["seating_plan"].is_null() {
        let title = occasion.map_or(event.title(), |date| date.title());
        return Err(Problem::conflict(format!("The {title} has no seating plan."))
            .next("Load one with set_seating_plan."));
    }
    Ok(seats::listing(event, date))
}

/// Take seats or whole rows off sale, such as for the press, or put them back. A sold seat stays with
/// its buyer. create_order can still seat a guest on a blocked seat.
#[derive(Deserialize, JsonSchema)]
pub struct BlockArgs {
    event: EventSlug,
    /// Date id, in a series.
    subevent: Option<Id>,
    /// Seat ids from list_seats.
    #[serde(default)]
    seats: Vec<String>,
    /// Or whole rows, by name.
    #[serde(default)]
    #[schemars(length(max = 100))]
    rows: Vec<String>,
    /// The rows' zone, if there are several.
    zone: Option<String>,
    /// false puts them back on sale.
    #[serde(default = "yes")]
    blocked: bool,
}

pub async fn block(cx: Context, args: BlockArgs) -> Result<Part> {
    if args.seats.is_empty() && args.rows.is_empty() {
        return Err(Problem::invalid("Give seats or rows."));
    }
    let (event, date) = (cx.event(&args.event).await?, args.subevent);
    let listing = listing_of_plan(&event, date).await?;
    let all = seats::read(&event, date, &listing).await?;
    let mut chosen = args.choose(&all)?;
    chosen.retain(|seat| seat.blocked != args.blocked);
    if chosen.is_empty() {
        return Err(already_so(&say!(those_seats)));
    }
    let step = blocking(&event, date, &chosen, args.blocked)?
        .reports(Verb::Updated, "seats", &[])
        .telling("count", chosen.len())
        .telling("blocked", args.blocked);
    let taken: Vec<_> = chosen.iter().copied().filter(|seat| seat.is_taken()).collect();
    let table = |title, seats| Table::new(title, [say!(row), say!(seats)], by_row(seats));
    let mut part = Part::new(&event, step.title.clone() + ".")
        .targeting(&listing)
        .table(table(say!(seats), &chosen))
        .when(args.blocked && !taken.is_empty(), |part| {
            part.table(table(say!(taken_already), &taken))
                .note(say!(taken_seats_stay, count = taken.len()))
        })
        .when(!args.blocked && event.settings["waiting_list_auto"] == true, |part| {
            part.note(say!(seats_may_go_to_waiting_list))
        })
        .step(step);
    if let Some(name) = event.names(Vec::new(), vec![date]).await?.date_name(date) {
        part = part.fact(say!(date), name);
    }
    // A sale elsewhere in the hall must not make it stale.
    for name in chosen.iter().map(|seat| &seat.row_name).collect::<BTreeSet<_>>() {
        let row: Vec<_> = all.iter().filter(|seat| seat.row_name == *name).cloned().collect();
        let (what, listing) = (say!(row_named, row = name), listing.with("row_name", name));
        part = part.check(Check::rows(what, &listing, &row, &["blocked", "orderposition"]));
    }
    Ok(part)
}

impl BlockArgs {
    /// In the order of the plan.
    fn choose<'a>(&self, all: &'a [Found<PlanSeat>]) -> Result<Vec<&'a Found<PlanSeat>>> {
        let guids: BTreeSet<&str> = all.iter().map(|seat| seat.seat_guid.as_str()).collect();
        let mut wanted: BTreeSet<&str> = self.seats.iter().map(|guid| guid.trim()).collect();
        if let Some(unknown) = wanted.difference(&guids).next() {
            return Err(no_such_seat(unknown).at("seats"));
        }
        let is = |name: &str, given: &str| name.to_lowercase() == given.trim().to_lowercase();
        for row in &self.rows {
            let in_zone =
                |seat: &PlanSeat| self.zone.as_ref().is_none_or(|it| is(&seat.zone_name, it));
            let seats = || all.iter().filter(|seat| in_zone(seat) && is(&seat.row_name, row));
            let zones: BTreeSet<&str> = seats().map(|seat| seat.zone_name.as_str()).collect();
            if zones.is_empty() {
                return Err(Problem::not_found(format!("rows: there is no row {}.", excerpt(row)))
                    .next("Look up the names of the rows and zones with list_seats."));
            }
            if zones.len() > 1 {
                let (row, zones) = (excerpt(row), show_list(zones));
                return Err(Problem::invalid(format!(
                    "zone: is needed, since row {row} is in {zones}."
                )));
            }
            wanted.extend(seats().map(|seat| seat.seat_guid.as_str()));
        }
        Ok(all.iter().filter(|seat| wanted.contains(seat.seat_guid.as_str())).collect())
    }
}
