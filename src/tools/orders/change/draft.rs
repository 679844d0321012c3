//! Working out a change ticket by ticket, with the add-ons and bundles that go along.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Addition, Alteration};
use crate::domain::{Text, say};
use crate::shop::Buyer;
use crate::shop::order::{OrderRecord, Validity};
use crate::toolkit::prelude::*;
use crate::tools::orders::wanted::{put_numbered_seat, put_seat};
use crate::tools::shared::seats::Booking;

pub struct Draft<'a> {
    shop: &'a Shop,
    order: &'a OrderRecord,
    buyer: Option<Buyer>,
    pub canceled: Vec<&'a Position>,
    /// What each altered ticket becomes.
    edits: BTreeMap<Id, (Seat, Money)>,
    pub booking: Booking,
    /// The tickets that get another numbered seat, or lose theirs.
    reseated: BTreeMap<Id, Option<PlanSeat>>,
    pub added: Vec<NewTicket>,
    /// Bundled items. pretix takes one only once the ticket that it belongs to has its product.
    pub added_later: Vec<NewTicket>,
}

pub struct NewTicket {
    seat: Seat,
    pub price: Money,
    /// pretix counts tickets within the order here.
    addon_to: Option<u64>,
    numbered_seat: Option<PlanSeat>,
}

impl<'a> Draft<'a> {
    pub fn new(shop: &'a Shop, order: &'a OrderRecord, booking: Booking) -> Self {
        Self {
            shop,
            order,
            buyer: order.invoice_address.as_ref().map(Buyer::from),
            canceled: Vec::new(),
            edits: BTreeMap::new(),
            booking,
            reseated: BTreeMap::new(),
            added: Vec::new(),
            added_later: Vec::new(),
        }
    }

    fn ticket(&self, id: Id) -> Result<&'a Position> {
        if self.is_canceled(id) {
            return Err(Problem::invalid(format!("ticket {id} is cancelled by the same call.")));
        }
        let found = self.order.positions.iter().find(|ticket| ticket.id == id);
        found.ok_or_else(|| {
            self.shop.event.lacks::<Position>(format!("{id} in order {}", self.order.code))
        })
    }

    fn is_canceled(&self, id: Id) -> bool {
        self.canceled.iter().any(|ticket| ticket.id == id)
    }

    /// Its product, variation and date once the edits so far are made.
    fn seat_of(&self, ticket: &Position) -> Seat {
        self.edits.get(&ticket.id).map_or(ticket.seat(), |(seat, _)| *seat)
    }

    pub fn cancel(&mut self, ids: &[Id]) -> Result<()> {
        ids.iter().try_for_each(|id| self.ticket(*id).map(drop))?;
        self.canceled = self.order.tickets_with_addons(|ticket| ids.contains(&ticket.id));
        Ok(())
    }

    pub fn alter_all(&mut self, alterations: &[Alteration]) -> Result<()> {
        let mut named: Vec<(&Position, &Alteration)> = Vec::new();
        for alteration in alterations {
            let id = alteration.position_id;
            if named.iter().any(|(earlier, _)| earlier.id == id) {
                return Err(Problem::invalid(format!("ticket {id} comes twice.")));
            }
            named.push((self.ticket(id)?, alteration));
        }
        let leaves_seat = |(ticket, Alteration { wanted, .. }): &&(&Position, &Alteration)| {
            let own = ticket.seat.as_ref().map(|seat| seat.seat_guid.as_str());
            wanted.seat.as_deref().is_some_and(|guid| Some(guid.trim()) != own)
        };
        self.booking.vacating.extend(named.iter().filter(leaves_seat).map(|(ticket, _)| ticket.id));
        // Tickets come before add-ons, which follow them.
        named.sort_by_key(|(ticket, _)| ticket.addon_to.is_some());
        named
            .into_iter()
            .try_for_each(|(ticket, alteration)| self.alter(self.ticket(ticket.id)?, alteration))
    }

    fn alter(
        &mut self,
        ticket: &'a Position,
        Alteration { wanted, .. }: &Alteration,
    ) -> Result<()> {
        let (shop, old) = (self.shop, ticket.seat());
        let keeps_product = wanted.variation.is_none_or(|id| Some(id) == ticket.variation)
            && wanted.item.is_none_or(|item| item == ticket.item);
        let (item, variation) = if keeps_product {
            (Some(ticket.item), ticket.variation)
        } else {
            (wanted.item, wanted.variation)
        };
        let parent = ticket.addon_to.map(|id| self.ticket(id)).transpose()?;
        let parent_date = parent.and_then(|parent| {
            self.seat_of(parent).2.filter(|date| Some(*date) != parent.subevent)
        });
        let date = parent_date.or(wanted.subevent).or(ticket.subevent);
        let given =
            wanted.price.as_ref().map(|price| price.money(&shop.event.currency)).transpose()?;
        let (seat, price) = if !keeps_product {
            let (item, seat) = shop.seat(item, variation, date)?;
            let parent = parent.map(|parent| self.seat_of(parent).0);
            shop.require_offered(item, seat, parent)?;
            let (price, bundled) = shop.package(seat, parent, given, self.buyer.as_ref())?;
            self.rebundle(ticket, bundled);
            (seat, price)
        } else {
            let seat = if date == old.2 { old } else { shop.seat(item, variation, date)?.1 };
            (seat, given.map_or_else(|| self.price_on(ticket, date), Ok)?)
        };
        self.reseat(ticket, seat, wanted.seat.as_deref())?;
        if (seat, price) == (old, ticket.price) && !self.reseated.contains_key(&ticket.id) {
            return Err(already_so(&ticket.title()));
        }
        self.edits.insert(ticket.id, (seat, price));
        for addon in self.addons_of(ticket).into_iter().filter(|_| date != old.2) {
            let moved = ((addon.item, addon.variation, date), self.price_on(addon, date)?);
            self.edits.entry(addon.id).or_insert(moved);
        }
        Ok(())
    }

    /// Unless another seat is named, a ticket keeps its place in the plan, also on another date.
    fn reseat(&mut self, ticket: &Position, seat: Seat, given: Option<&str>) -> Result<()> {
        let own = ticket.seat.as_ref().map(|own| own.seat_guid.as_str());
        let wanted = given.map(str::trim).or(own.filter(|_| self.shop.is_seated(seat)));
        let stays = (seat.0, seat.2) == (ticket.item, ticket.subevent)
            && given.is_none_or(|_| wanted == own);
        if stays || wanted.or(own).is_none() {
            return Ok(());
        }
        self.booking.vacating.insert(ticket.id);
        let booked = wanted.map(|guid| self.booking.book(self.shop, seat, guid)).transpose()?;
        if let Some(kept) = booked.as_ref().filter(|seat| seat.blocked && given.is_none()) {
            return Err(Problem::conflict(format!("seat: {} is blocked there.", kept.name()))
                .next("Name a free seat from list_seats, or this one to unblock and book it."));
        }
        self.reseated.insert(ticket.id, booked);
        Ok(())
    }

    fn addons_of(&self, ticket: &Position) -> Vec<&'a Position> {
        let all = self.order.positions.iter();
        all.filter(|addon| addon.addon_to == Some(ticket.id) && !self.is_canceled(addon.id))
            .collect()
    }

    /// pretix would keep the old price. A discount survives a mere move.
    fn price_on(&self, ticket: &Position, date: Option<Id>) -> Result<Money> {
        let parent = self.order.positions.iter().find(|parent| Some(parent.id) == ticket.addon_to);
        let usual = |date| {
            let seat = (ticket.item, ticket.variation, date);
            self.shop.usual_price(seat, parent.map(|parent| parent.item), self.buyer.as_ref())
        };
        if date == ticket.subevent {
            return Ok(ticket.price);
        }
        let (old, new) = (usual(ticket.subevent)?, usual(date)?);
        // Rounding the tax may have moved it by a cent.
        let is_list_price = (ticket.price - old).abs() <= self.shop.event.currency.unit();
        Ok(if is_list_price && old != new { new } else { ticket.price })
    }

    /// Replaces what came with the old product by what comes with the new one, keeping what both have.
    fn rebundle(&mut self, ticket: &Position, mut wanted: Vec<(Seat, Money)>) {
        for addon in self.addons_of(ticket) {
            if self.shop.bundle_of(ticket.item, addon.seat()).is_none() {
                continue;
            }
            match wanted.iter().position(|((item, variation, _), _)| {
                (*item, *variation) == (addon.item, addon.variation)
            }) {
                Some(place) => drop(self.edits.insert(addon.id, wanted.remove(place))),
                None => self.canceled.push(addon),
            }
        }
        let addon_to = Some(ticket.positionid);
        self.added_later.extend(wanted.into_iter().map(|(seat, price)| NewTicket {
            seat,
            price,
            addon_to,
            numbered_seat: None,
        }));
    }

    pub fn add(&mut self, Addition { wanted, addon_to }: &Addition) -> Result<()> {
        let shop = self.shop;
        let parent = addon_to.map(|id| self.ticket(id)).transpose()?;
        let parent_seat = parent.map(|parent| self.seat_of(parent));
        let date = wanted.subevent.or(parent_seat.and_then(|seat| seat.2));
        let of_seat = wanted.seat.as_ref().and_then(|guid| self.booking.product_of(date, guid));
        let item = wanted.item.or(of_seat.filter(|_| wanted.variation.is_none()));
        let (item, seat) = shop.seat(item, wanted.variation, date)?;
        let booked = wanted.seat.as_ref().map(|guid| self.booking.book(shop, seat, guid));
        // pretix looks at the ticket's product as it is before the change.
        for product in [parent.map(|parent| parent.item), parent_seat.map(|seat| seat.0)] {
            shop.require_offered(item, seat, product)?;
        }
        let given =
            wanted.price.as_ref().map(|price| price.money(&shop.event.currency)).transpose()?;
        let (price, bundled) =
            shop.package(seat, parent_seat.map(|seat| seat.0), given, self.buyer.as_ref())?;
        let number = Some(self.order.next_number + self.added.len() as u64);
        self.added_later.extend(bundled.into_iter().map(|(seat, price)| NewTicket {
            seat,
            price,
            addon_to: number,
            numbered_seat: None,
        }));
        self.added.push(NewTicket {
            seat,
            price,
            addon_to: parent.map(|parent| parent.positionid),
            numbered_seat: booked.transpose()?,
        });
        Ok(())
    }

    pub fn patches(&self) -> Result<Vec<(Text, Fields<'a>)>> {
        let edited = self
            .order
            .positions
            .iter()
            .filter_map(|ticket| Some((ticket, *self.edits.get(&ticket.id)?)));
        let changed = edited.filter(|(ticket, edit)| {
            *edit != (ticket.seat(), ticket.price) || self.reseated.contains_key(&ticket.id)
        });
        changed.map(|(ticket, (seat, price))| self.patch(ticket, seat, price)).collect()
    }

    fn patch(&self, ticket: &Position, seat: Seat, price: Money) -> Result<(Text, Fields<'a>)> {
        let (shop, locale) = (self.shop, &self.shop.event.locale);
        let mut body = Fields::new(locale);
        if seat != ticket.seat() {
            body = put_seat(shop, body, seat, Some(ticket.seat()));
        }
        if let Some(booked) = self.reseated.get(&ticket.id) {
            let before = ticket.seat.as_ref().map_or(say!(none), NumberedSeat::name);
            body = put_numbered_seat(body, booked.as_ref(), Some(before));
        }
        if seat.0 != ticket.item {
            let (old, new) = (shop.item(ticket.item)?, shop.item(seat.0)?);
            if let Some(rule) = new.tax_rule.filter(|rule| Some(*rule) != ticket.tax_rule) {
                body = body.technical("tax_rule", rule.0);
            }
            // pretix would keep the old product's validity. Times that a person has set stay.
            if old.rules.validity_mode.is_some() || new.rules.validity_mode.is_some() {
                let has_started = matches!(Validity::of_product(old), Validity::FromIssue(_));
                let start = ticket
                    .valid_from
                    .as_ref()
                    .filter(|_| has_started)
                    .map_or(shop.now, |time| time.at);
                body = with_validity(body, Validity::of_product(new).from(start, &locale.zone)?);
            }
        }
        if price != ticket.price {
            let before = Some(locale.money(ticket.price));
            body = body.replace(
                "price",
                say!(price),
                String::from(price),
                before,
                locale.money(price),
            );
        }
        let entry = Fields::new(locale).technical("position", ticket.id.0).object(
            "body",
            Text::default(),
            body,
        );
        Ok((say!(ticket_number, number = ticket.positionid), entry))
    }

    /// pretix gives an added ticket no validity of its own.
    pub fn creations(&self, tickets: &[NewTicket]) -> Result<Vec<(Text, Fields<'a>)>> {
        let (shop, locale) = (self.shop, &self.shop.event.locale);
        let entry = |ticket: &NewTicket| {
            let validity =
                Validity::of_product(shop.item(ticket.seat.0)?).from(shop.now, &locale.zone)?;
            let fields = put_seat(shop, Fields::new(locale), ticket.seat, None)
                .exact_money("price", say!(price), Some(ticket.price))
                .plain("addon_to", say!(addon_to_ticket), ticket.addon_to)
                .when(ticket.numbered_seat.is_some(), |fields| {
                    put_numbered_seat(fields, ticket.numbered_seat.as_ref(), None)
                });
            Ok((say!(new_ticket), with_validity(fields, validity)))
        };
        // Of several alike, a person reads one; the preview's "Tickets" row counts them.
        let once = |(place, ticket): (usize, &NewTicket)| {
            let key = |ticket: &NewTicket| (ticket.seat, ticket.price, ticket.addon_to);
            let is_repeat = ticket.numbered_seat.is_none()
                && tickets.iter().take(place).any(|other| key(other) == key(ticket));
            entry(ticket).map(|(label, fields)| (label, fields.when(is_repeat, Fields::all_minor)))
        };
        tickets.iter().enumerate().map(once).collect()
    }
}

fn with_validity(fields: Fields, [from, until]: [Option<Timestamp>; 2]) -> Fields {
    let written = |at: Option<Timestamp>| at.map(|at| at.to_string());
    fields.technical("valid_from", written(from)).technical("valid_until", written(until))
}
