//! What becomes of an order's tickets when money goes back.

use super::cancel::cancel_step;
use super::total::{Change, canceling};
use crate::domain::{Text, say};
use crate::shop::order::{Course, OrderRecord, OrderState, Standing, Ticket};
use crate::shop::unsupported;
use crate::toolkit::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TicketFate {
    #[default]
    StayValid,
    Cancel,
    Unpay,
}

impl TicketFate {
    pub fn of(mark_canceled: bool, mark_pending: bool) -> Result<Self> {
        match (mark_canceled, mark_pending) {
            (true, true) => Err(Problem::invalid("Set mark_canceled or mark_pending, not both.")),
            (true, false) => Ok(Self::Cancel),
            (false, true) => Ok(Self::Unpay),
            (false, false) => Ok(Self::StayValid),
        }
    }

    /// Adds the steps that must come before a refund which leaves the order `short` of its total.
    /// Returns what is left for the refund's own request to do.
    pub fn prepare(
        self,
        part: Part,
        shop: &Shop,
        order: &OrderRecord,
        short: Money,
    ) -> Result<(Part, Self)> {
        let course = Course::of(shop, order);
        let tickets = course.before.iter().flat_map(OrderState::live_tickets);
        let cards: Vec<&Ticket> = tickets.filter(|ticket| ticket.has_card).collect();
        let cancel = |part: Part, fee| -> Result<_> {
            Ok((
                part.step(cancel_step(&shop.event, order, fee, false, None)?)
                    .irreversible(say!(freed_seats)),
                Self::StayValid,
            ))
        };
        match self {
            // pretix refuses if a card has been spent, and must do so before any money has left.
            Self::Cancel if !cards.is_empty() => return cancel(part, Money::ZERO),
            Self::Cancel => return Ok((part.irreversible(say!(freed_seats)), self)),
            _ => {}
        }
        let returned = cards_covered(order, cards, short)?;
        // Lowering an unpaid order's total would be a discount, and could even make it paid.
        if self == Self::Unpay || order.status != OrderStatus::Paid || !short.is_positive() {
            return match returned.is_empty() {
                true => Ok((part, self)),
                false => Err(unsupported(say!(unsupported_card_refund))),
            };
        }
        let target = order.total - short;
        if !returned.is_empty() && returned.len() == order.positions.len() {
            return cancel(part, target);
        }
        // An underpaid order would turn pending, and the door would refuse its tickets.
        let fields = canceling(&shop.event, &returned, false, true);
        let step = Change {
            shop,
            order,
            course,
            title: say!(lower_the_total_of_order, code = order.code),
            fields,
        }
        .lowering_to(target)?;
        Ok((part.step(step).irreversible(say!(lower_total_stays)), self))
    }
}

/// The gift cards that a refund reaches, since the rest of the order is worth less than it.
fn cards_covered<'a>(
    order: &'a Order,
    mut cards: Vec<&Ticket>,
    short: Money,
) -> Result<Vec<&'a Position>> {
    let worth: Money = cards.iter().map(|card| card.line.price).sum();
    let beyond = (short - (order.total - worth).at_least_zero()).min(worth);
    cards.sort_by_key(|card| std::cmp::Reverse(card.line.price));
    let (mut sum, mut chosen) = (Money::ZERO, Vec::new());
    for card in cards {
        if sum < beyond && sum + card.line.price <= short {
            sum += card.line.price;
            chosen.push(card.id);
        }
    }
    if sum < beyond {
        return Err(unsupported(say!(unsupported_part_of_card)));
    }
    Ok(order.tickets_with_addons(|ticket| chosen.contains(&Some(ticket.id))))
}

/// The end of a summary, such as "; its tickets stay valid".
pub fn describe(refund: Text, course: &Course) -> Text {
    let Some((before, after)) = course.before.as_ref().zip(course.outcomes.first()) else {
        return refund + ".";
    };
    match after.standing() {
        _ if before.live_tickets().is_empty() => refund + ".",
        _ if after.live_tickets().is_empty() => say!(refund_and_cancel, refund),
        _ if after.tickets.len() < before.tickets.len() => say!(refund_and_cancel_card, refund),
        Standing::Pending if before.standing() == Standing::Paid => say!(refund_and_unpay, refund),
        Standing::Paid => say!(refund_keeping_tickets, refund),
        _ => refund + ".",
    }
}
