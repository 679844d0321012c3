//! Booking the transfers of one event, order by order.

use std::collections::{BTreeMap, BTreeSet};

use super::booked::{self, LEEWAY_DAYS, days_from};
use super::debits::{self, Debit};
use super::overlap;
use super::unbooked::{Concern, Doubt, Unbooked};
use crate::actions::marks;
use crate::domain::say;
use crate::shop::order::{Course, OrderRecord, OrderState, Standing};
use crate::shop::{Claim, Room};
use crate::toolkit::prelude::*;
use crate::tools::payments::receipt::{Evidence, Receipt, finish, takes_transfers};
use crate::tools::payments::statement::{Place, Transfer};
use crate::tools::shared::orders::about_order;

/// No buyer pays in more parts, and each is followed through the model.
const MOST_FOR_ONE_ORDER: usize = 50;

/// Money that came in, and whose reference names one order.
pub struct Credit<'a> {
    pub place: Place,
    pub section: usize,
    pub transfer: &'a Transfer,
    /// The code stood alone, so only the amount can confirm it.
    pub is_bare: bool,
}

pub struct Ledger<'a> {
    shop: Shop,
    marks: BTreeSet<String>,
    /// With the seats of the expired orders that earlier lines bring back.
    room: Room,
    /// The dates whose quotas it holds: those of the expired orders met so far.
    room_dates: BTreeSet<Option<Id>>,
    /// The numbered seats of those orders.
    numbered_seats: BTreeSet<Id>,
    debits: Vec<Debit<'a>>,
    send_email: bool,
}

/// What concerns one order leaves its lines unbooked. Only an outage ends the import.
fn reason(problem: Problem) -> Result<Doubt> {
    match problem.code == Code::PretixUnavailable || problem.is_about_token() {
        true => Err(problem),
        false => Ok((Concern::Order, problem.cause)),
    }
}

impl<'a> Ledger<'a> {
    pub async fn open(
        cx: &Context,
        event: &Event,
        debits: Vec<Debit<'a>>,
        send_email: bool,
    ) -> Result<Self> {
        let shop =
            Shop::gather_to(Detail::Taxes, event, Dates::only([]), Products::default()).await?;
        let marks = marks::transfers(cx.store().db(), &event.slug).await?;
        Ok(Self {
            shop,
            marks,
            room: Room::default(),
            room_dates: BTreeSet::new(),
            numbered_seats: BTreeSet::new(),
            debits,
            send_email,
        })
    }

    /// The order's part, if anything is booked on it. The other credits go to `unbooked`.
    pub async fn book(
        &mut self,
        code: &OrderCode,
        mut credits: Vec<Credit<'_>>,
        unbooked: &mut Unbooked,
    ) -> Result<Option<Part>> {
        credits.sort_by_key(|credit| (credit.transfer.day, credit.place));
        let (part, doubts) = match self.plan(code, &credits).await {
            Ok(planned) => planned,
            Err(problem) => (None, vec![Some(reason(problem)?); credits.len()]),
        };
        for (credit, doubt) in credits.iter().zip(doubts) {
            if let Some(doubt) = doubt {
                unbooked.add(credit.place, Some(credit.transfer), doubt);
            }
        }
        Ok(part)
    }

    async fn plan(
        &mut self,
        code: &OrderCode,
        credits: &[Credit<'_>],
    ) -> Result<(Option<Part>, Vec<Option<Doubt>>)> {
        if credits.len() > MOST_FOR_ONE_ORDER {
            return Err(Problem::invalid(say!(
                bank_too_many_for_order,
                code,
                most = MOST_FOR_ONE_ORDER
            )));
        }
        let order = OrderRecord::gather(&self.shop.event, code).await?;
        self.shop.learn(order.dates(), order.products()).await?;
        let mut doubts = self.settled(&order, credits);
        let (mut course, mut steps, mut sum) =
            (Course::of(&self.shop, &order), Vec::new(), Money::ZERO);
        let last = order.payments.iter().map(|payment| payment.local_id.0).max().unwrap_or(0);
        for (credit, doubt) in credits.iter().zip(&mut doubts).filter(|(_, doubt)| doubt.is_none())
        {
            match self.follow(&order, &course, credit).await {
                Ok((step, next)) => {
                    // The part's checks see to it that no other payment takes this number.
                    let mark =
                        booked::mark(code, Id(last + 1 + steps.len() as u64), credit.transfer);
                    steps.push(
                        step.labelled(&credit.place.name()).marking(MarkKind::Transfer, [mark]),
                    );
                    (course, sum) = (next, sum + credit.transfer.amount);
                }
                Err(problem) => *doubt = Some(reason(problem)?),
            }
        }
        if steps.is_empty() {
            return Ok((None, doubts));
        }
        let event = &self.shop.event;
        let (amount, count) = (event.locale.money(sum), steps.len());
        let summary = match order.due() - sum {
            left if left.is_positive() => {
                say!(bank_book_part, amount, count, code, left = event.locale.money(left))
            }
            _ => say!(bank_book_all, amount, count, code),
        };
        let part = steps.into_iter().fold(about_order(event, &order, summary), Part::step);
        let part =
            part.when(!takes_transfers(event), |part| part.note(say!(transfer_booked_as_manual)));
        let part = finish(part, event, &order, &course)?.following(&self.shop, Some(&order))?;
        Ok((Some(part), doubts))
    }

    /// Says of each credit whether it is a repeat, is in pretix already, or has left the account again.
    fn settled(&self, order: &Order, credits: &[Credit]) -> Vec<Option<Doubt>> {
        let repeat = |first: Place| (Concern::Settled, say!(bank_repeats, place = first.name()));
        let mut doubts =
            Vec::from_iter(overlap::repeats(credits).into_iter().map(|first| first.map(repeat)));
        let transfers: Vec<&Transfer> = credits.iter().map(|credit| credit.transfer).collect();
        let (single, open): (Vec<&Transfer>, Vec<_>) =
            transfers.iter().copied().zip(&mut doubts).filter(|(_, doubt)| doubt.is_none()).unzip();
        let payments =
            booked::payments_for(order, &self.marks, &single, &self.shop.event.locale.zone);
        let known = |payment| say!(bank_booked_already, code = order.code, payment);
        for (doubt, payment) in open.into_iter().zip(payments) {
            *doubt = payment.map(|payment| (Concern::Settled, known(payment)));
        }
        let refunds = order.refunds.iter().filter(|refund| refund.counts());
        let refunds = refunds.map(|refund| refund.amount).collect();
        debits::hold_back(&self.debits, &order.code, refunds, &transfers, &mut doubts);
        doubts
    }

    /// Its step, and the course that the order takes with it.
    async fn follow(
        &mut self,
        order: &OrderRecord,
        course: &Course,
        credit: &Credit<'_>,
    ) -> Result<(Step, Course)> {
        let Transfer { day, amount, payer, reference, .. } = credit.transfer;
        if let Some(doubt) =
            course.outcomes.iter().find_map(|state| self.doubt(order, state, credit))
        {
            return Err(Problem::conflict(doubt));
        }
        let transfer = Some(Evidence { day: Some(*day), payer, reference });
        let step = Receipt { amount: *amount, transfer, send_email: self.send_email }
            .step(&self.shop.event, order)?;
        let about_order = |problem: Problem| problem.about(order.title());
        let next = course.with(&self.shop, &step.request)?;
        let was_expired = course.outcomes.iter().any(|state| !state.holds_seats());
        if let Some(after) = next.outcomes.iter().find(|after| was_expired && after.holds_seats()) {
            self.take_seats(order, after).await.map_err(about_order)?;
        }
        Ok((step, next))
    }

    /// `state` is the order as the earlier lines leave it.
    fn doubt(&self, order: &Order, state: &OrderState, credit: &Credit) -> Option<Text> {
        let (event, code, transfer) = (&self.shop.event, &order.code, credit.transfer);
        let today = event.locale.zone.to_datetime(self.shop.now).date();
        let open = state.price() - state.held();
        let due = event.locale.money(open);
        Some(match state.standing() {
            _ if transfer.currency.as_ref().is_some_and(|own| *own != event.currency) => {
                say!(bank_other_currency, code, currency = event.currency)
            }
            _ if Amount(transfer.amount.to_string()).money(&event.currency).is_err() => {
                say!(bank_other_currency, code, currency = event.currency)
            }
            _ if days_from(today, transfer.day) > LEEWAY_DAYS => say!(bank_in_future),
            _ if order.testmode && !event.testmode => say!(bank_test_order, code),
            Standing::Canceled => say!(bank_order_cancelled, code),
            Standing::AwaitingApproval => say!(bank_order_awaits_approval, code),
            _ if !open.is_positive() => say!(bank_order_paid, code),
            _ if transfer.amount > open => say!(bank_more_than_due, code, due),
            _ if transfer.amount < open && credit.is_bare => say!(bank_bare_code, code, due),
            _ => return None,
        })
    }

    /// The forecast checks this too, but would refuse the whole statement.
    async fn take_seats(&mut self, order: &OrderRecord, after: &OrderState) -> Result<()> {
        let event = &self.shop.event;
        order.require_revivable(event, after).await?;
        let numbered =
            || order.positions.iter().filter_map(|one| Some((one, one.seat.as_ref()?.id)));
        if let Some((ticket, _)) = numbered().find(|(_, seat)| self.numbered_seats.contains(seat)) {
            return Err(Problem::conflict(say!(seat_no_longer_free, ticket = ticket.title())));
        }
        let dates = BTreeSet::from_iter(after.tickets.iter().map(|ticket| ticket.seat.2));
        let (room, unread) = (&mut self.room, &dates - &self.room_dates);
        if !unread.is_empty() {
            let wanted = (&Dates::only(unread), &Products::All);
            room.quotas.extend(Room::gather(event, wanted, Vec::new(), false).await?.quotas);
            self.room_dates.extend(dates);
        }
        let mut seats = BTreeMap::<Id, i64>::new();
        for ticket in &after.tickets {
            if room.holding(ticket.seat).next().is_none() {
                return Err(Problem::conflict(say!(product_in_no_quota, product = ticket.name)));
            }
            room.holding(ticket.seat).for_each(|quota| *seats.entry(quota.id).or_default() += 1);
        }
        room.learn(event, seats.keys().copied().collect()).await?;
        let mut fuller = room.clone();
        fuller.take(&self.shop, &seats, Claim::Privileged)?;
        *room = fuller;
        self.numbered_seats.extend(numbered().map(|(_, seat)| seat));
        Ok(())
    }
}
