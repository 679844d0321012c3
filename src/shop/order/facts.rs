//! What can be read back of an order, to compare it with what was foreseen.

use serde::{Deserialize, Serialize};

use super::ticket::shows_card;
use super::{OrderState, Standing, Validity, is_open};
use crate::domain::{Money, Text, ToText, say};
use crate::pretix::models::Order;
use crate::pretix::{Found, Locale};
use crate::shop::{Seat, Shop};

/// Holds nothing personal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OrderFacts {
    /// `None` when it depends on a total that only pretix can work out.
    account: Option<Account>,
    held: Money,
    tickets: Vec<TicketFacts>,
    /// By how much rounding the tax may move one ticket's price.
    leeway: Money,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Account {
    status: Standing,
    total: Money,
    open_payments: usize,
    /// With their cancellations.
    invoices: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct TicketFacts {
    seat: Seat,
    price: Money,
    validity: Validity,
    /// For a gift card product: whether its card exists.
    has_card: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    numbered_seat: Option<String>,
}

impl OrderState {
    pub fn facts(&self, shop: &Shop) -> OrderFacts {
        let account = Account {
            status: self.standing(),
            total: self.total,
            open_payments: self.open_payments(),
            invoices: self.invoices_issued + self.invoices_canceled,
        };
        let tickets = self.tickets.iter().map(|ticket| TicketFacts {
            seat: ticket.seat,
            price: ticket.line.price,
            validity: ticket.validity,
            has_card: (ticket.is_gift_card && !self.is_total_unknown).then_some(ticket.has_card),
            numbered_seat: ticket.numbered_seat.clone(),
        });
        let is_rounded = self.rounding_mode.starts_with("sum")
            || shop.setting("tax_rounding").starts_with("sum");
        OrderFacts {
            account: (!self.is_total_unknown).then_some(account),
            held: self.held(),
            tickets: tickets.collect(),
            leeway: shop.event.currency.unit().times(if is_rounded { 2 } else { 0 }),
        }
    }
}

impl OrderFacts {
    /// Whether reading the order back tells the two apart.
    pub fn differ_from(&self, other: &Self, counts_invoices: bool) -> bool {
        let account = |facts: &Self| {
            facts.account.clone().map(|own| Account {
                invoices: if counts_invoices { own.invoices } else { 0 },
                ..own
            })
        };
        let is_other_account = account(self).zip(account(other)).is_some_and(|(a, b)| a != b);
        let is_reseated = |(own, other): (&TicketFacts, &TicketFacts)| {
            own.numbered_seat.is_some() && own.numbered_seat != other.numbered_seat
        };
        is_other_account
            || self.held != other.held
            || self.tickets.len() != other.tickets.len()
            || self.tickets.iter().zip(&other.tickets).any(is_reseated)
    }

    /// How the order in pretix departs from these. `invoices` is their number, if it was read.
    pub fn departures(
        &self,
        order: &Found<Order>,
        invoices: Option<u64>,
        locale: &Locale,
    ) -> Vec<Text> {
        let mut found = Vec::new();
        let mut compare = |what: Text, is: Text, foreseen: Text| {
            if is != foreseen {
                found.push(say!(order_departs, code = order.code, what, is, foreseen));
            }
        };
        if let Some(account) = &self.account {
            let status = Standing::of(order.status, order.require_approval);
            let open = order.payments.iter().filter(|payment| is_open(payment)).count();
            compare(say!(the_status), status.to_text(), account.status.to_text());
            compare(say!(the_total), locale.money(order.total), locale.money(account.total));
            compare(say!(number_of_open_payments), open.to_text(), account.open_payments.to_text());
            let invoices = invoices.unwrap_or(account.invoices);
            compare(say!(number_of_invoices), invoices.to_text(), account.invoices.to_text());
        }
        compare(say!(amount_held), locale.money(order.held()), locale.money(self.held));
        let mut foreseen: Vec<&TicketFacts> = self.tickets.iter().collect();
        let raws = order.raw["positions"].as_array().into_iter().flatten();
        let mut strays = Vec::new();
        for (ticket, raw) in order.positions.iter().zip(raws) {
            let fits = |facts: &TicketFacts| {
                let seated_on = ticket.seat.as_ref().map(|seat| &seat.seat_guid);
                facts.seat == ticket.seat()
                    && facts.numbered_seat.as_ref().is_none_or(|guid| Some(guid) == seated_on)
                    && (facts.price - ticket.price).abs() <= self.leeway
                    && facts.has_card.is_none_or(|has_card| has_card == shows_card(raw))
                    && match facts.validity {
                        Validity::FromIssue(_) => ticket.valid_until.is_some(),
                        fixed => fixed == Validity::of_position(ticket),
                    }
            };
            // Both lists are in the order of the tickets' numbers.
            match foreseen.iter().position(|facts| fits(facts)) {
                Some(place) => drop(foreseen.remove(place)),
                None => strays.push(ticket),
            }
        }
        found.extend(strays.iter().map(|ticket| {
            say!(
                ticket_departs,
                code = order.code,
                number = ticket.positionid,
                price = locale.money(ticket.price)
            )
        }));
        if foreseen.len() > strays.len() {
            let missing = say!(count_ticket, count = foreseen.len() - strays.len());
            found.push(say!(order_lacks_tickets, code = order.code, missing));
        }
        found
    }
}
