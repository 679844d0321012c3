//! The difference in what is kept apart from orders and the catalog.

use super::Diff;
use crate::domain::{Money, say};
use crate::plan::{Counted, Flow, Sum};

/// Gift cards, memberships, scanners, blocked seats and check-ins, by how much they have changed.
#[derive(Clone, Default)]
pub struct Holdings {
    pub new_cards: u64,
    pub onto_cards: Money,
    pub off_cards: Money,
    pub memberships: u64,
    pub scanners: u64,
    pub seats_blocked: usize,
    pub seats_unblocked: usize,
    pub check_ins_undone: u64,
}

impl Diff<'_> {
    pub(super) fn holdings(&mut self, gained: &Holdings) {
        self.count(Counted::CardsIssued, gained.new_cards);
        self.count(Counted::MembershipsGiven, gained.memberships);
        self.count(Counted::ScannersAdded, gained.scanners);
        self.count(Counted::SeatsBlocked, gained.seats_blocked);
        self.count(Counted::SeatsUnblocked, gained.seats_unblocked);
        self.count(Counted::CheckInsUndone, gained.check_ins_undone);
        self.money(Flow::GiftCards, gained.onto_cards);
        self.money(Flow::OffGiftCards, gained.off_cards);
        // No order pays for it.
        self.money(Flow::GiveAway, gained.onto_cards);
        if gained.memberships > 0 {
            // It opens products at any event, also at those that are yet to be made.
            self.effects.money.push((Flow::GiveAway, self.currency.clone(), Sum::Unpriced));
            self.effects.gives_away.push(say!(gives_membership));
        }
    }
}
