//! Approving, cancelling and bringing back an order.

use super::course::Flags;
use super::{OrderState, Standing};
use crate::domain::{Money, Problem, Result, say};
use crate::pretix::models::OrderStatus;
use crate::shop::{Claim, Shop};

impl OrderState {
    pub(super) fn approve(&mut self, shop: &Shop, flags: &Flags) -> Result<()> {
        self.require_awaiting_approval()?;
        self.needs_approval = false;
        if self.total == Money::ZERO {
            self.receive(Money::ZERO);
            self.status = OrderStatus::Paid;
        } else {
            self.has_new_deadline = true;
        }
        let is_due = shop.setting("invoice_generate") == "True" && self.invoices_issued == 0;
        if is_due && self.gets_invoices(shop) {
            let recipient = self.issue_invoice();
            self.transmit(recipient);
        }
        if flags.send_email {
            self.mail_buyer();
            self.maybe_mail_attendees();
        }
        Ok(())
    }

    pub(super) fn deny(&mut self, flags: &Flags) -> Result<()> {
        self.require_awaiting_approval()?;
        self.status = OrderStatus::Canceled;
        self.cancel_invoice();
        if flags.send_email {
            self.mail_buyer();
        }
        Ok(())
    }

    fn require_awaiting_approval(&self) -> Result<()> {
        let is_awaiting = self.standing() == Standing::AwaitingApproval;
        is_awaiting.then_some(()).ok_or_else(|| self.wrong_state(say!(awaits_no_approval)))
    }

    pub(super) fn cancel(&mut self, shop: &Shop, flags: &Flags) -> Result<()> {
        let code = self.code.as_ref().map(ToString::to_string).unwrap_or_default();
        let fee = flags.cancellation_fee;
        if self.status == OrderStatus::Canceled {
            return Err(Problem::conflict(say!(order_cancelled_already, code)));
        }
        if self.tickets.is_empty() {
            let cause = say!(order_holds_only_fee, code);
            return Err(Problem::conflict(cause).next(
                "If the fee was paid, refund_order returns it. Otherwise a person must remove it \
                 in pretix.",
            ));
        }
        if fee > self.total {
            let total = shop.event.locale.money(self.total);
            return Err(Problem::invalid(say!(fee_above_total, total)));
        }
        let recipient = self.cancel_invoice();
        self.transmit(recipient);
        self.status = OrderStatus::Canceled;
        // With a fee, pretix keeps the order alive to hold it.
        if fee.is_positive() {
            self.tickets.clear();
            (self.fees, self.total) = (vec![shop.line(fee, None, None)?], fee);
            self.status =
                if self.booked() < fee { OrderStatus::Pending } else { OrderStatus::Paid };
            if self.invoices_issued > 0 {
                let recipient = self.issue_invoice();
                self.transmit(recipient);
            }
        }
        if flags.send_email {
            self.mail_buyer();
        }
        self.cancel_open_payments(0);
        Ok(())
    }

    pub(super) fn reactivate(&mut self, shop: &Shop) -> Result<()> {
        if self.status != OrderStatus::Canceled {
            return Err(self.wrong_state(say!(reactivating_needs_cancelled)));
        }
        if !self.has_customer && self.tickets.iter().any(|ticket| ticket.needs_membership) {
            return Err(self.wrong_state(say!(has_no_customer)));
        }
        if self.booked() >= self.total && !self.needs_approval {
            self.status = OrderStatus::Paid;
        } else {
            self.turn_pending();
        }
        self.claim = Claim::Privileged;
        for ticket in self.tickets.iter_mut().filter(|ticket| ticket.has_signed_barcode) {
            ticket.renew_barcode();
        }
        self.issue_cards();
        self.restore_invoice(shop);
        Ok(())
    }

    pub(super) fn extend(&mut self, shop: &Shop, flags: &Flags) -> Result<()> {
        match self.status {
            OrderStatus::Pending => {}
            OrderStatus::Expired => {
                self.status = OrderStatus::Pending;
                self.claim = if flags.force { Claim::Unchecked } else { Claim::Privileged };
                self.restore_invoice(shop);
            }
            _ => return Err(self.wrong_state(say!(deadline_needs_open_order))),
        }
        Ok(())
    }

    pub(super) fn expire(&mut self) {
        (self.status, self.has_new_deadline) = (OrderStatus::Expired, false);
        self.cancel_invoice();
    }

    /// pretix does this without a look at the quotas.
    pub(super) fn turn_pending(&mut self) {
        if !self.holds_seats() {
            self.claim = Claim::Unchecked;
        }
        (self.status, self.has_new_deadline) = (OrderStatus::Pending, true);
    }
}
