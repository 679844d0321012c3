//! The difference between two states of an order.

use super::Diff;
use crate::domain::{Money, Text};
use crate::plan::{Caution, Counted, Flow, Message, Sum, tally};
use crate::pretix::models::OrderStatus;
use crate::shop::order::{OrderState, Ticket, Validity};

/// An order's tickets, each with what became of it.
struct Tickets<'a> {
    old: &'a [Ticket],
    new: &'a [Ticket],
    kept: Vec<(&'a Ticket, &'a Ticket)>,
    gone: Vec<&'a Ticket>,
    issued: Vec<&'a Ticket>,
}

impl<'a> Tickets<'a> {
    fn of(before: Option<&'a OrderState>, after: &'a OrderState) -> Self {
        let (old, new) = (before.map_or(&[][..], OrderState::live_tickets), after.live_tickets());
        Self {
            old,
            new,
            kept: old.iter().filter_map(|old| Some((old, same(new, old)?))).collect(),
            gone: old.iter().filter(|old| same(new, old).is_none()).collect(),
            issued: new.iter().filter(|new| same(old, new).is_none()).collect(),
        }
    }

    fn have_changed(&self) -> bool {
        let differs = |(old, new): &(&Ticket, &Ticket)| {
            old.seat != new.seat || old.line.price != new.line.price
        };
        !self.gone.is_empty() || !self.issued.is_empty() || self.kept.iter().any(differs)
    }
}

fn same<'a>(all: &'a [Ticket], ticket: &Ticket) -> Option<&'a Ticket> {
    all.iter().find(|other| other.number == ticket.number)
}

fn prices<'a>(tickets: impl IntoIterator<Item = &'a Ticket>) -> Money {
    tickets.into_iter().map(|ticket| ticket.line.price).sum()
}

fn works(order: &OrderState, ticket: &Ticket) -> bool {
    let is_over = matches!(ticket.validity, Validity::Between(_, Some(end)) if end < order.now);
    // A gift card is no ticket, whether or not it has been loaded yet.
    order.opens_the_door() && ticket.blocks.is_empty() && !ticket.is_gift_card && !is_over
}

impl Diff<'_> {
    pub(super) fn order(&mut self, before: Option<&OrderState>, after: &OrderState) {
        let tickets = Tickets::of(before, after);
        let account =
            |order: &OrderState| (order.standing(), order.total, order.held(), order.sent_back());
        let is_touched = before.map(account) != Some(account(after))
            || tickets.have_changed()
            || after.is_total_unknown;
        if is_touched {
            self.account(before, after, &tickets);
        }
        let refund = self.payments(before, after);
        self.gifts(before, after, &tickets, refund);
        self.door(before, after, &tickets, is_touched);
        self.extras(before, after, &tickets, refund);
        self.paperwork(before, after);
    }

    fn account(&mut self, before: Option<&OrderState>, after: &OrderState, tickets: &Tickets) {
        let names = |all: &[Ticket]| tally(all.iter().map(|ticket| ticket.name.clone()));
        self.say(Message::Tickets {
            before: before.map(|_| names(tickets.old)),
            after: names(tickets.new),
        });
        self.say(Message::Status {
            before: before.map(OrderState::standing),
            after: after.standing(),
        });
        let total = (!after.is_total_unknown).then_some(after.total);
        self.say(Message::Total { before: before.map(|order| order.total), after: total });
        if let Some(before) = before {
            self.say(Message::Held { before: before.held(), after: after.held() });
            let ends_all = tickets.new.is_empty() && !tickets.gone.is_empty();
            let worth = prices(tickets.gone.iter().copied());
            let lost =
                if ends_all { before.price() - after.price() } else { worth - after.kept_fee };
            self.money(Flow::Canceled, lost);
            self.money(Flow::CanceledTickets, worth);
        }
        if after.is_total_unknown {
            self.caution(Caution::TotalUnknown);
            self.effects.money.push((Flow::OwedByBuyer, self.currency.clone(), Sum::Unpriced));
            return;
        }
        if after.rounded_by != Money::ZERO && after.credited == Money::ZERO {
            self.caution(Caution::Rounded { by: after.rounded_by });
        }
        let due = after.price() - after.held();
        if after.status != OrderStatus::Expired {
            self.money(Flow::OwedByBuyer, due);
        }
        self.money(Flow::OwedToBuyer, -due);
        if (-due).is_positive() {
            self.caution(Caution::NotRefunded);
        }
    }

    /// Returns the amount refunded.
    fn payments(&mut self, before: Option<&OrderState>, after: &OrderState) -> Money {
        let was = |figure: fn(&OrderState) -> Money| before.map_or(Money::ZERO, figure);
        let received = after.paid() - was(OrderState::paid);
        let pledged = was(OrderState::held) + received - after.held();
        let refund = pledged.max(after.sent_back() - was(OrderState::sent_back)).at_least_zero();
        let forgotten = (was(OrderState::gone) - after.gone()).at_least_zero();
        if forgotten.is_positive() {
            self.caution(Caution::RefundForgotten);
        }
        self.money(Flow::MarkedPaid, received + forgotten);
        self.money(Flow::Refund, refund);
        let canceled = after
            .canceled_payments()
            .saturating_sub(before.map_or(0, OrderState::canceled_payments));
        self.count(Counted::PaymentsCanceled, canceled);
        self.count(
            Counted::DeadlinesRenewed,
            u8::from(after.has_new_deadline && after.status == OrderStatus::Pending),
        );
        refund
    }

    /// Whatever the buyer gets below the shop's price, and credit that no refund stands for.
    fn gifts(
        &mut self,
        before: Option<&OrderState>,
        after: &OrderState,
        tickets: &Tickets,
        refund: Money,
    ) {
        let discount = |ticket: &Ticket| ticket.usual_price - ticket.line.price;
        let known = before.map_or(&[][..], |order| &order.tickets);
        let more = tickets
            .new
            .iter()
            .map(|new| discount(new) - same(known, new).map_or(Money::ZERO, discount));
        // Part of a credit only offsets the rounding of the tax.
        let credit = match after.credited.is_positive() {
            true => (after.credited - after.rounded_by - refund).at_least_zero(),
            false => Money::ZERO,
        };
        self.money(Flow::GiveAway, more.sum::<Money>() + credit);
    }

    fn door(
        &mut self,
        before: Option<&OrderState>,
        after: &OrderState,
        tickets: &Tickets,
        is_touched: bool,
    ) {
        let worked = |ticket: &Ticket| before.is_some_and(|order| works(order, ticket));
        let that = |did: bool, does: bool| {
            let kept = tickets
                .kept
                .iter()
                .filter(move |(old, new)| worked(old) == did && works(after, new) == does);
            kept.map(|(old, _)| *old).collect::<Vec<_>>()
        };
        let working_new = tickets.issued.iter().filter(|ticket| works(after, ticket)).count();
        let voided: Vec<&Ticket> = that(true, false).into_iter().collect();
        self.count(Counted::TicketsIssued, tickets.issued.len());
        self.count(Counted::TicketsCanceled, tickets.gone.len());
        self.count(Counted::DoorAdmits, that(false, true).len() + working_new);
        self.count(Counted::DoorRefuses, voided.len());
        self.money(Flow::Voided, prices(voided));
        if is_touched {
            self.count(Counted::StayValid, that(true, true).len());
        }
        let admits = |order: &OrderState| order.tickets.iter().any(|ticket| works(order, ticket));
        let unpaid = |order: &OrderState| match admits(order) {
            true => (order.total - order.held()).at_least_zero(),
            false => Money::ZERO,
        };
        self.money(Flow::OnCredit, unpaid(after) - before.map_or(Money::ZERO, unpaid));
        self.count(
            Counted::CheckIns,
            tickets.new.iter().map(|ticket| ticket.checkins).sum::<u64>(),
        );
        self.count(
            Counted::BarcodesReplaced,
            tickets.new.iter().filter(|ticket| ticket.has_new_barcode).count(),
        );

        self.scans(after, tickets);
        let is_reseated = |(old, new): &&(&Ticket, &Ticket)| old.numbered_seat != new.numbered_seat;
        self.count(Counted::SeatsChanged, tickets.kept.iter().filter(is_reseated).count());
        let moved = tickets.kept.iter().filter(|(old, new)| old.validity != new.validity);
        let limited = tickets.issued.iter().filter(|ticket| ticket.validity != Validity::UNLIMITED);
        let validities = moved
            .map(|(old, new)| (Some(old.validity), *new))
            .chain(limited.map(|new| (None, *new)));
        for (before, ticket) in validities {
            let message =
                Message::Validity { product: ticket.name.clone(), before, after: ticket.validity };
            if !self.effects.messages.contains(&message) {
                self.say(message);
            }
        }
    }

    fn scans(&mut self, after: &OrderState, tickets: &Tickets) {
        let forced = || tickets.new.iter().filter(|ticket| ticket.forced_entries > 0);
        self.count(Counted::ForcedEntries, forced().count());
        self.count(Counted::Exits, tickets.new.iter().map(|ticket| ticket.exits).sum::<u64>());
        if !after.opens_the_door() {
            self.money(Flow::OnCredit, prices(forced()).min(after.total - after.held()));
        }
    }

    /// Gift cards, memberships and vouchers.
    fn extras(
        &mut self,
        before: Option<&OrderState>,
        after: &OrderState,
        tickets: &Tickets,
        refund: Money,
    ) {
        let had_card = |new: &Ticket| same(tickets.old, new).is_some_and(|old| old.has_card);
        let cards = tickets.new.iter().filter(|ticket| ticket.has_card);
        let (kept, loaded): (Vec<&Ticket>, Vec<&Ticket>) =
            cards.partition(|ticket| had_card(ticket));
        self.count(Counted::CardsIssued, loaded.len() + after.refund_cards.len());
        self.money(Flow::GiftCards, prices(loaded) + after.refund_cards.iter().copied().sum());
        self.count(
            Counted::CardsEmptied,
            tickets.gone.iter().filter(|ticket| ticket.has_card).count(),
        );
        if refund.is_positive() {
            self.count(Counted::CardsKeepValue, kept.len());
        }
        self.count(
            Counted::VoucherUsesReturned,
            tickets.gone.iter().filter(|ticket| ticket.has_voucher).count(),
        );

        let was_paid = before.is_some_and(|order| order.status == OrderStatus::Paid);
        let had_membership = |new: &Ticket| {
            was_paid && same(tickets.old, new).is_some_and(|old| old.grants_membership)
        };
        let granted =
            tickets.new.iter().filter(|ticket| ticket.grants_membership && !had_membership(ticket));
        if after.has_customer {
            let is_paid = after.status == OrderStatus::Paid;
            if is_paid {
                self.count(Counted::MembershipsGranted, granted.count());
            } else if before.is_some_and(|order| order.status == OrderStatus::Canceled) {
                self.count(Counted::MembershipsRestored, granted.count());
            }
            self.count(
                Counted::MembershipsEnded,
                tickets.gone.iter().filter(|one| one.grants_membership).count(),
            );
        } else if tickets.issued.iter().any(|ticket| ticket.grants_membership) {
            self.caution(Caution::NoMembership);
        }
        if tickets.have_changed() && tickets.new.iter().any(|ticket| ticket.needs_membership) {
            self.caution(before.map_or(Caution::SkipsMembership, |_| Caution::UsesMembership));
        }
    }

    fn paperwork(&mut self, before: Option<&OrderState>, after: &OrderState) {
        let (issued, canceled) =
            before.map_or((0, 0), |order| (order.invoices_issued, order.invoices_canceled));
        self.count(Counted::InvoicesCanceled, after.invoices_canceled.saturating_sub(canceled));
        self.count(Counted::InvoicesIssued, after.invoices_issued.saturating_sub(issued));
        for mail in &after.mails {
            let list = if mail.is_certain {
                &mut self.effects.mail_to
            } else {
                &mut self.effects.may_mail_to
            };
            list.push(Text::from(&mail.to));
        }
    }
}
