//! Turns one wanted order into the request that creates it.

use std::collections::BTreeSet;

use super::{NewOrder, NewTicket, PaymentKind};
use crate::shop::Buyer;
use crate::toolkit::prelude::*;
use crate::tools::orders::total::{FeeKind, fee};
use crate::tools::orders::wanted::{WantedTicket, put_numbered_seat, put_seat};
use crate::tools::shared::orders::mail_flag;
use crate::tools::shared::seats::Booking;

pub struct Issuer<'a> {
    pub event: &'a Event,
    pub shop: &'a Shop,
    pub defaults: WantedTicket,
    pub payment_kind: PaymentKind,
    pub send_email: bool,
    pub booking: Booking,
    pub tickets: usize,
    /// With what is bundled.
    pub lines: usize,
}

/// One order's tickets, added up.
#[derive(Default)]
struct Basket<'a> {
    positions: Vec<(Text, Fields<'a>)>,
    products: Vec<Text>,
    dates: BTreeSet<Text>,
    /// They offset the price of complimentary gift cards.
    credits: Vec<(Text, Fields<'a>)>,
    total: Money,
    needs_approval: bool,
}

impl<'a> Issuer<'a> {
    pub fn part(&mut self, order: NewOrder, title: Text) -> Result<Part> {
        let event = self.event;
        let given = |value: Option<Personal>| value.filter(|value| !value.is_empty());
        let email = given(order.email)
            .map(|email| email.as_email())
            .transpose()
            .map_err(|problem| problem.at("email"))?;
        let phone = given(order.phone)
            .map(|phone| phone.as_phone())
            .transpose()
            .map_err(|problem| problem.at("phone"))?;
        let language = order
            .locale
            .map(|language| event.locale.offered(&language))
            .transpose()
            .map_err(|problem| problem.at("locale"))?;
        let (name, company) = (given(order.name), given(order.company));
        let tickets = match (order.quantity, order.tickets.is_empty()) {
            (Some(_), false) => {
                return Err(Problem::invalid("give quantity or tickets, not both."));
            }
            (quantity, true) => vec![NewTicket::default(); quantity.unwrap_or(1) as usize],
            (None, false) => order.tickets,
        };

        let postal = order.address.unwrap_or_default();
        let country = postal.country.as_deref().map(country_code).transpose();
        let country = country.map_err(|problem| problem.at("address.country"))?;
        let named = Attendee { name: name.clone(), parts: order.name_parts, is_named: false };
        let address = named
            .put(Fields::new(&event.locale), "name", say!(name))
            .when(company.is_some(), |fields| {
                fields
                    .personal("company", say!(company), company.clone())
                    .technical("is_business", true)
            })
            .personal("street", say!(street), given(postal.street))
            .personal("zipcode", say!(postcode), given(postal.zipcode))
            .personal("city", say!(city), given(postal.city))
            .plain("country", say!(country), country.clone());
        let buyer = (!address.is_empty()).then(|| Buyer {
            is_business: company.is_some(),
            country: country.unwrap_or_default(),
            ..Buyer::default()
        });
        let basket =
            self.basket(tickets, &order.wanted.or(&self.defaults), &named, buyer.as_ref())?;
        let is_paid = self.payment_kind != PaymentKind::Pending;
        let provider =
            is_paid.then_some(if basket.total.is_positive() { "manual" } else { "free" });
        let send_email = self.send_email && email.is_some();
        let fields = mail_flag(event, send_email)
            .object("invoice_address", Text::default(), address)
            .personal("email", say!(email), email.clone())
            .personal("phone", say!(phone), phone)
            .personal("comment", say!(comment), given(order.comment))
            .objects("positions", basket.positions)
            .objects("fees", basket.credits)
            .technical("locale", language.unwrap_or(event.locale.language.clone()))
            .technical("status", if is_paid { "p" } else { "n" })
            .technical("payment_provider", provider)
            // pretix's API heeds none of these by itself.
            .technical(
                "tax_rounding_mode",
                event.settings["tax_rounding"].as_str().unwrap_or("line"),
            )
            .technical("testmode", event.testmode)
            .technical("require_approval", basket.needs_approval && !is_paid);
        let collection = event.collection::<Order>();
        let step = Step::post(title, collection.clone(), fields)?
            .witnessed_by(Probe::count(
                &collection.filter("email", email.as_ref().map(Personal::reveal)),
            ))
            .reports(Verb::Created, Order::NOUN, &["code", "status", "total", "testmode"]);
        let buyer = name.as_ref().or(email.as_ref()).map_or(say!(nameless_guest), Text::from);
        let part = Part::new(
            event,
            say!(tickets_for_buyer, tickets = show_tally(&tally(basket.products)), buyer),
        )
        .check(Check::fields(event, &["testmode"]))
        .step(step)
        .when(!basket.dates.is_empty(), |part| {
            part.fact(say!(date), Text::join(basket.dates, "; "))
        })
        .when(basket.needs_approval && is_paid, |part| part.note(say!(skips_product_approval)))
        .when(!event.testmode, |part| part.irreversible(say!(real_order_is_final)));
        let part = self.booking.checks.drain(..).fold(part, Part::check);
        Part { control_page: Some(event.control_page("orders/")), ..part }
            .following(self.shop, None)
    }

    fn basket(
        &mut self,
        tickets: Vec<NewTicket>,
        defaults: &WantedTicket,
        named: &Attendee,
        buyer: Option<&Buyer>,
    ) -> Result<Basket<'a>> {
        let (shop, mut basket, mut parent) = (self.shop, Basket::default(), None);
        for ticket in tickets {
            let mut wanted = ticket.wanted.or(defaults);
            // A seat says which product is meant.
            if let Some(guid) = wanted.seat.as_ref().filter(|_| wanted.variation.is_none()) {
                wanted.item = wanted.item.or(self.booking.product_of(wanted.subevent, guid));
            }
            let (item, seat) = shop.seat(wanted.item, wanted.variation, wanted.subevent)?;
            let owner: Option<(usize, Id)> = parent.filter(|_| shop.is_addon(item));
            let product = owner.map(|(_, product)| product);
            shop.require_offered(item, seat, product)?;
            let given = wanted.price.map(|price| price.money(&self.event.currency)).transpose();
            let given = self.price(item, given.map_err(|problem| problem.at("price"))?)?;
            let (price, bundled) = shop.package(seat, product, given, buyer)?;
            if item.rules.issue_giftcard && !price.is_positive() {
                return Err(Problem::invalid(format!(
                    "price: {} is a gift card, and needs a value.",
                    item.title()
                )));
            }
            self.lines += 1 + bundled.len();
            Size { changes: 1, new: self.lines }.require_within_limits()?;
            let number = basket.positions.len() + 1;
            let attendee = match ticket.name {
                Some(name) => Attendee { name: Some(name), parts: None, is_named: true },
                None => named.clone(),
            };
            self.put(&mut basket, (seat, price), owner.map(|(number, _)| number), &attendee)?;
            if let Some(guid) = &wanted.seat {
                let booked = self.booking.book(shop, seat, guid)?;
                let last = basket.positions.pop();
                basket.positions.extend(
                    last.map(|(label, own)| (label, put_numbered_seat(own, Some(&booked), None))),
                );
            }
            for line in bundled {
                self.put(
                    &mut basket,
                    line,
                    Some(number),
                    &Attendee { is_named: false, ..attendee.clone() },
                )?;
            }
            parent = if owner.is_some() { parent } else { Some((number, item.id)) };
            basket.products.push(shop.names.seat(seat));
            basket.dates.extend(shop.names.date_name(seat.2));
            self.tickets += 1;
        }
        Ok(basket)
    }

    /// The price to ask for; `None` is the list price.
    fn price(&self, item: &Item, given: Option<Money>) -> Result<Option<Money>> {
        match self.payment_kind {
            // A card is worth its price, so a credit makes it free.
            PaymentKind::Complimentary if item.rules.issue_giftcard => {
                Ok(given.filter(|price| price.is_positive()))
            }
            PaymentKind::Complimentary if given.is_some_and(Money::is_positive) => {
                Err(Problem::invalid(
                    "has a price, but complimentary tickets are free; set payment to paid or \
                     pending.",
                ))
            }
            PaymentKind::Complimentary => Ok(Some(Money::ZERO)),
            _ => Ok(given),
        }
    }

    fn put(
        &self,
        basket: &mut Basket<'a>,
        (seat, price): (Seat, Money),
        addon_to: Option<usize>,
        attendee: &Attendee,
    ) -> Result<()> {
        let (event, item, number) =
            (self.event, self.shop.item(seat.0)?, basket.positions.len() + 1);
        let is_free = self.payment_kind == PaymentKind::Complimentary;
        let fields = put_seat(self.shop, Fields::new(&event.locale), seat, None)
            .exact_money("price", say!(price), Some(price))
            .when(is_free && !price.is_positive(), |fields| fields.minor("price"));
        let fields = attendee
            .put(fields, "attendee_name", say!(attendee))
            .when(!attendee.is_named, |fields| {
                fields.minor("attendee_name").minor("attendee_name_parts")
            })
            .technical("positionid", number)
            .technical("addon_to", addon_to)
            .minor("item");
        basket.positions.push((say!(ticket_number, number), fields));
        if is_free && price.is_positive() {
            let language = Language::of(&event.locale.language).unwrap_or_default();
            let description = say!(gift).for_person(language);
            basket.credits.push((
                say!(credit),
                fee(event, FeeKind::Adjustment, -price, description, item.tax_rule),
            ));
        } else {
            basket.total += price;
        }
        basket.needs_approval |=
            item.require_approval || item.variation(seat.1).is_some_and(|own| own.require_approval);
        Ok(())
    }
}

#[derive(Clone)]
struct Attendee {
    name: Option<Personal>,
    parts: Option<NameParts>,
    /// The caller gave a name for this ticket, not only for the order.
    is_named: bool,
}

impl Attendee {
    /// pretix takes a whole name as `key`, or its parts as `key_parts`, but never both.
    fn put<'a>(&self, fields: Fields<'a>, key: &str, label: Text) -> Fields<'a> {
        match self.parts.as_ref().zip(self.name.as_ref()) {
            Some((parts, name)) => {
                fields.put(&format!("{key}_parts"), label, serde_json::json!(parts), name)
            }
            None => fields.personal(key, label, self.name.clone()),
        }
    }
}
