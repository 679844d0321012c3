//! Effects are derived, never declared: they are the difference between two states of the shop.

mod holdings;
mod order;

use std::collections::{BTreeMap, BTreeSet};

pub use self::holdings::Holdings;
use super::{Caution, Counted, Effects, Flow, Message, Sum};
use crate::domain::{Currency, Id, Money, Personal, Text, say};
use crate::shop::order::OrderState;
use crate::shop::{Listing, VoucherState};

/// The part of the shop that a change touches.
#[derive(Clone, Default)]
pub struct State {
    pub order: Option<OrderState>,
    pub vouchers: Vec<VoucherState>,
    pub listings: Vec<Listing>,
    /// The waiting-list entries that pretix serves when it next looks.
    pub next_offers: BTreeSet<Id>,
    /// Who has been sent a waiting-list voucher by hand.
    pub offered_to: Vec<Personal>,
    pub overbooked_quotas: Vec<String>,
    pub closed_quotas: Vec<String>,
    /// One entry for each discount, add-on offer or check-in list that was made, changed or deleted.
    pub edited_rules: Vec<Counted>,
    pub nudges: u32,
    pub holdings: Holdings,
    /// The products and check-in lists whose fixed times stay behind when the start moves.
    pub left_behind: Vec<Text>,
}

struct Diff<'a> {
    currency: &'a Currency,
    effects: Effects,
}

pub fn diff(before: &State, after: &State, currency: &Currency) -> Effects {
    let mut diff = Diff { currency, effects: Effects::default() };
    if let Some(order) = &after.order {
        diff.order(before.order.as_ref(), order);
    }
    diff.vouchers(&before.vouchers, &after.vouchers);
    diff.holdings(&after.holdings);
    diff.listings(&before.listings, &after.listings);
    after.edited_rules.iter().for_each(|what| diff.count(*what, 1));
    for quota in after.overbooked_quotas.iter().cloned() {
        diff.caution(Caution::Overbooks { quota });
    }
    for quota in after.closed_quotas.iter().cloned() {
        diff.caution(Caution::QuotaStaysClosed { quota });
    }
    if !after.left_behind.is_empty() {
        diff.caution(Caution::FixedTimesStay { of: after.left_behind.clone() });
    }
    let offers = after.next_offers.difference(&before.next_offers).count();
    let mut effects = diff.effects;
    effects.mail_to.extend(after.offered_to.iter().skip(before.offered_to.len()).map(Text::from));
    effects.waiting_list_offers = offers.try_into().unwrap_or(u32::MAX);
    effects.nudges = after.nudges.saturating_sub(before.nudges);
    effects
}

impl Diff<'_> {
    fn money(&mut self, flow: Flow, amount: Money) {
        if amount.is_positive() {
            self.effects.money.push((flow, self.currency.clone(), Sum::Known(amount)));
        }
    }

    fn say(&mut self, message: Message) {
        self.effects.messages.push(message);
    }

    fn caution(&mut self, caution: Caution) {
        self.say(Message::Caution(caution));
    }

    fn count(&mut self, what: Counted, count: impl TryInto<u64>) {
        if let Some(count) = count.try_into().ok().filter(|count| *count > 0) {
            self.say(Message::Count(what, count));
        }
    }

    /// A voucher that is new, has other terms or covers more counts with all that it can still give.
    fn vouchers(&mut self, before: &[VoucherState], after: &[VoucherState]) {
        let by_id = |all: &'_ [VoucherState]| -> BTreeMap<Id, usize> {
            all.iter().enumerate().filter_map(|(place, one)| Some((one.id?, place))).collect()
        };
        let (old_places, new_places) = (by_id(before), by_id(after));
        let old = |voucher: &VoucherState| before.get(*old_places.get(&voucher.id?)?);
        let new = |voucher: &VoucherState| after.get(*new_places.get(&voucher.id?)?);
        let is_usable = |voucher: &&VoucherState| voucher.uses > 0;
        let is_wider = |voucher: &VoucherState| {
            old(voucher).filter(is_usable).is_some_and(|old| !voucher.covers.is_subset(&old.covers))
        };
        let stopped =
            before.iter().filter(is_usable).filter(|one| new(one).filter(is_usable).is_none());
        self.count(Counted::VouchersStopped, stopped.count());
        self.count(Counted::VouchersWidened, after.iter().filter(|one| is_wider(one)).count());

        let gains = |one: &&VoucherState| {
            old(one).is_none_or(|old| old.terms != one.terms) || is_wider(one)
        };
        let gaining: Vec<&VoucherState> = after.iter().filter(is_usable).filter(gains).collect();
        let most: Money = gaining.iter().map(|voucher| voucher.saving.times(voucher.uses)).sum();
        let holding = gaining.iter().filter(|voucher| !voucher.holds_seats_in.is_empty());
        let held = holding.fold(0, |held: u64, voucher| held.saturating_add(voucher.uses));
        let unlocked: BTreeSet<&Text> =
            gaining.iter().flat_map(|voucher| &voucher.unlocks).collect();
        let unlocked: Vec<Text> = unlocked.into_iter().cloned().collect();
        self.money(Flow::GiveAway, most);
        let gifts = [
            (
                gaining.iter().any(|voucher| voucher.may_discount),
                say!(gives_discount, amount = self.currency.show(most)),
            ),
            (held > 0, say!(gives_held_seats, seats = say!(count_seat, count = held))),
            (!unlocked.is_empty(), say!(gives_access, products = Text::join(&unlocked, ", "))),
            (gaining.iter().any(|voucher| voucher.ignores_quotas), say!(gives_beyond_quotas)),
        ];
        self.effects
            .gives_away
            .extend(gifts.into_iter().filter_map(|(is_so, gift)| is_so.then_some(gift)));
        if !unlocked.is_empty() {
            self.say(Message::Unlocks(unlocked));
        }
    }

    fn listings(&mut self, before: &[Listing], after: &[Listing]) {
        let after: BTreeMap<_, _> = after.iter().map(|listing| (listing.seat, listing)).collect();
        for (old, new) in before.iter().filter_map(|old| Some((old, after.get(&old.seat)?))) {
            let product = || old.name.clone();
            if old.price != new.price {
                self.say(Message::Price {
                    product: product(),
                    before: old.price,
                    after: new.price,
                });
            }
            if old.can_be_bought != new.can_be_bought {
                self.say(Message::OnSale {
                    product: product(),
                    after: new.can_be_bought,
                    needs_voucher: if new.can_be_bought {
                        new.needs_voucher
                    } else {
                        old.needs_voucher
                    },
                });
            }
        }
    }
}

impl Effects {
    /// Adds those of another part of the shop.
    pub(super) fn include(&mut self, other: Self) {
        self.money.extend(other.money);
        self.mail_to.extend(other.mail_to);
        self.may_mail_to.extend(other.may_mail_to);
        self.waiting_list_offers += other.waiting_list_offers;
        self.nudges += other.nudges;
        self.messages.extend(other.messages);
        self.possible.extend(other.possible);
        self.gives_away.extend(other.gives_away);
        self.resends = self.resends.take().or(other.resends);
    }

    /// The effects of a change that has either these or `other`. What only one has is possible.
    pub(super) fn or(self, other: Self) -> Self {
        let mut sums = BTreeMap::<(Flow, Currency), [Sum; 2]>::new();
        for (side, effects) in [&self, &other].into_iter().enumerate() {
            for (flow, currency, sum) in &effects.money {
                let both = sums.entry((*flow, currency.clone())).or_insert([Sum::ZERO; 2]);
                both.iter_mut().skip(side).take(1).for_each(|own| *own = *own + *sum);
            }
        }
        let money = sums.into_iter().map(|((flow, currency), [a, b])| {
            let either = a
                .most()
                .zip(b.most())
                .map_or(Sum::Unpriced, |(a, b)| Sum::UpTo { up_to: a.max(b) });
            (flow, currency, if a == b { a } else { either })
        });
        let (mail_to, may_mail_to) =
            either((self.mail_to, self.may_mail_to), (other.mail_to, other.may_mail_to));
        let (messages, mut possible) = either(
            (singly(self.messages), singly(self.possible)),
            (singly(other.messages), singly(other.possible)),
        );
        // The possible totals say it better than notes that contradict each other.
        possible.retain(|message| !matches!(message, Message::Caution(Caution::Rounded { .. })));
        Self {
            money: money.collect(),
            mail_to,
            may_mail_to,
            messages: summed(messages),
            possible: summed(possible),
            ..self
        }
    }
}

/// Each side is what is certain and what is possible besides; so is the result.
fn either<T: PartialEq + Clone>(a: (Vec<T>, Vec<T>), b: (Vec<T>, Vec<T>)) -> (Vec<T>, Vec<T>) {
    let certain = without(a.0.clone(), &without(a.0.clone(), &b.0));
    let (all_a, all_b) = ([a.0, a.1].concat(), [b.0, b.1].concat());
    let all = [without(all_b, &all_a), all_a].concat();
    let possible = without(all, &certain);
    (certain, possible)
}

/// Takes each of `others` out once.
fn without<T: PartialEq>(mut all: Vec<T>, others: &[T]) -> Vec<T> {
    for other in others {
        if let Some(place) = all.iter().position(|own| own == other) {
            all.remove(place);
        }
    }
    all
}

fn singly(messages: Vec<Message>) -> Vec<Message> {
    let split = |message| match message {
        Message::Count(what, count) => (0..count).map(|_| Message::Count(what, 1)).collect(),
        other => vec![other],
    };
    messages.into_iter().flat_map(split).collect()
}

fn summed(messages: Vec<Message>) -> Vec<Message> {
    let (mut counts, mut others) = (BTreeMap::new(), Vec::new());
    for message in messages {
        match message {
            Message::Count(what, count) => *counts.entry(what).or_default() += count,
            other => others.push(other),
        }
    }
    others.extend(counts.into_iter().map(|(what, count)| Message::Count(what, count)));
    others
}
