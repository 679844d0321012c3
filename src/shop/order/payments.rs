//! Money in and money out.

use serde_json::Value;

use super::course::Flags;
use super::{OrderState, RefundState, is_open};
use crate::domain::{Id, Money, Problem, Result, say};
use crate::pretix::models::{OrderStatus, Payment};
use crate::shop::{Claim, Shop};

impl OrderState {
    pub(super) fn mark_paid(&mut self, shop: &Shop, flags: &Flags) -> Result<()> {
        self.require_payable(shop)?;
        let due = self.total - self.booked();
        let is_awaited = |payment: &&mut Payment| {
            is_open(payment) && payment.provider == "manual" && payment.amount == due
        };
        if let Some(awaited) = self.payments.iter_mut().find(is_awaited) {
            "confirmed".clone_into(&mut awaited.state);
        } else {
            self.cancel_open_payments(0);
            self.receive(due);
        }
        self.turn_paid(shop, flags);
        Ok(())
    }

    /// pretix leaves open payments alone, and the status too unless this covers the total.
    pub(super) fn record_payment(&mut self, shop: &Shop, body: &Value) -> Result<()> {
        let flags: Flags = crate::pretix::parse(body.clone())?;
        self.receive_through(body["provider"].as_str().unwrap_or_default(), flags.amount);
        if matches!(self.status, OrderStatus::Pending | OrderStatus::Expired)
            && !self.is_underpaid()
        {
            self.require_payable(shop)?;
            self.turn_paid(shop, &flags);
        }
        Ok(())
    }

    fn turn_paid(&mut self, shop: &Shop, flags: &Flags) {
        (self.status, self.claim) = (OrderStatus::Paid, Claim::Privileged);
        self.issue_cards();
        self.invoice_on_payment(shop);
        if flags.send_email && self.hidden.channel_has_mail {
            self.mail_buyer();
            self.maybe_mail_attendees();
        }
    }

    /// In each of these cases pretix would refuse, and still leave a confirmed payment behind.
    fn require_payable(&self, shop: &Shop) -> Result<()> {
        if self.needs_approval
            || !matches!(self.status, OrderStatus::Pending | OrderStatus::Expired)
        {
            return Err(self.wrong_state(say!(paying_needs_open_order)));
        }
        let dates = self.tickets.iter().map(|ticket| ticket.seat.2);
        let mut last_days = dates
            .chain((!shop.event.has_subevents).then_some(None))
            .filter_map(|date| shop.deadline("payment_term_last", date));
        if last_days.any(|day| shop.is_past_day(day)) {
            return Err(Problem::conflict(say!(last_payment_day_is_over))
                .next("Ask the organiser to move it in pretix."));
        }
        if self.status == OrderStatus::Expired && !shop.is_on("payment_term_accept_late") {
            return Err(self
                .wrong_state(say!(no_late_payments))
                .next("Call extend_payment_deadline first."));
        }
        Ok(())
    }

    pub(super) fn receive(&mut self, amount: Money) {
        self.receive_through("manual", amount);
    }

    fn receive_through(&mut self, provider: &str, amount: Money) {
        self.payments.push(Payment {
            local_id: Id(self.payments.len() as u64 + 1),
            state: "confirmed".to_owned(),
            amount,
            provider: provider.to_owned(),
            payment_date: None,
        });
    }

    pub(super) fn can_abort(&self, payment: &Payment) -> bool {
        payment.state == "created"
            || payment.provider == "banktransfer"
            || self.hidden.aborts_pending
    }

    pub(super) fn cancel_payment(&mut self, id: Option<Id>) {
        for payment in self.payments.iter_mut().filter(|payment| Some(payment.local_id) == id) {
            "canceled".clone_into(&mut payment.state);
        }
    }

    /// Those from this index on.
    pub(super) fn cancel_open_payments(&mut self, from: usize) {
        let mut payments = std::mem::take(&mut self.payments);
        for payment in payments.iter_mut().skip(from) {
            if is_open(payment) && self.can_abort(payment) {
                "canceled".clone_into(&mut payment.state);
            }
        }
        self.payments = payments;
    }

    /// pretix only writes it down.
    pub(super) fn record_refund(&mut self, shop: &Shop, flags: &Flags) -> Result<()> {
        self.add_refund(flags.amount, flags.state.as_deref().unwrap_or("created"));
        if flags.mark_canceled {
            self.cancel(shop, &Flags::default())?;
        } else if flags.mark_pending && self.status == OrderStatus::Paid && self.is_underpaid() {
            self.turn_pending();
        }
        Ok(())
    }

    /// An order that this leaves underpaid turns pending, whatever it was.
    pub(super) fn send_refund(&mut self, shop: &Shop, flags: &Flags) -> Result<()> {
        self.add_refund(flags.amount, "transit");
        match self.is_underpaid() {
            true if flags.mark_canceled => self.cancel(shop, &Flags::default())?,
            true => self.turn_pending(),
            false => {}
        }
        Ok(())
    }

    pub(super) fn process_refund(
        &mut self,
        shop: &Shop,
        id: Option<Id>,
        flags: &Flags,
    ) -> Result<()> {
        self.close_refund(id, "done");
        if flags.mark_canceled {
            self.cancel(shop, &Flags::default())?;
        } else if self.status != OrderStatus::Paid || self.is_underpaid() {
            self.turn_pending();
        }
        Ok(())
    }

    pub(super) fn close_refund(&mut self, id: Option<Id>, state: &str) {
        for refund in self.refunds.iter_mut().filter(|refund| refund.id == id) {
            state.clone_into(&mut refund.state);
        }
    }

    fn add_refund(&mut self, amount: Money, state: &str) {
        self.refunds.push(RefundState { id: None, amount, state: state.to_owned() });
    }
}
