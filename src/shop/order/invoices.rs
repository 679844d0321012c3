//! When pretix issues, cancels and sends invoices.

use super::OrderState;
use crate::domain::{Money, Personal, Problem, Result, Text, say};
use crate::pretix::models::OrderStatus;
use crate::shop::Shop;

impl OrderState {
    pub(super) fn gets_invoices(&self, shop: &Shop) -> bool {
        self.why_no_invoice(shop).is_none()
    }

    fn why_no_invoice(&self, shop: &Shop) -> Option<Text> {
        let is_business = self.buyer().is_some_and(|buyer| buyer.is_business);
        Some(match () {
            _ if !self.holds_seats() || self.needs_approval => {
                say!(invoice_needs_live_order)
            }
            _ if self.total == Money::ZERO => say!(free_order_has_no_invoice),
            _ if shop.is_on("invoice_generate_only_business") && !is_business => {
                say!(invoices_for_businesses_only)
            }
            _ if !self.hidden.channel_has_invoices => say!(channel_has_no_invoices),
            _ => return None,
        })
    }

    /// Returns where it goes, if not with the order's own mails.
    pub(super) fn issue_invoice(&mut self) -> Option<Personal> {
        self.invoices_issued += 1;
        self.current_invoice = Some(self.invoice_recipient.clone());
        self.hidden.is_invoice_outdated = false;
        self.apart(self.invoice_recipient.clone())
    }

    /// Returns where the cancellation goes, if there is one and not with the order's own mails.
    pub(super) fn cancel_invoice(&mut self) -> Option<Personal> {
        let recipient = self.current_invoice.take()?;
        self.invoices_canceled += 1;
        self.apart(recipient)
    }

    fn apart(&self, recipient: Option<Personal>) -> Option<Personal> {
        recipient.filter(|to| to.reveal() != self.email.reveal())
    }

    /// pretix sends to a recipient of its own whatever `send_email` says.
    pub(super) fn transmit(&mut self, recipient: Option<Personal>) {
        self.mail(recipient.unwrap_or_default());
    }

    /// After a change to tickets or fees.
    pub(super) fn renew_invoice(&mut self, shop: &Shop, has_open_payment: bool) {
        let is_due = match shop.setting("invoice_generate") {
            "True" => true,
            "paid" => {
                self.status == OrderStatus::Paid || has_open_payment && self.hidden.invoices_at_once
            }
            _ => self.current_invoice.is_some(),
        };
        let gets_one = self.gets_invoices(shop);
        if is_due || !gets_one {
            let recipient = self.cancel_invoice();
            self.transmit(recipient);
        }
        if is_due && gets_one {
            let recipient = self.issue_invoice();
            self.transmit(recipient);
        } else if gets_one && shop.setting("invoice_generate") == "paid" {
            self.hidden.is_invoice_outdated = true;
        }
    }

    pub(super) fn invoice_on_payment(&mut self, shop: &Shop) {
        let is_due = match self.invoices_issued {
            0 => matches!(shop.setting("invoice_generate"), "True" | "paid"),
            _ => self.current_invoice.is_none(),
        };
        if !self.gets_invoices(shop) || !(is_due || self.hidden.is_invoice_outdated) {
            return;
        }
        self.cancel_invoice();
        match self.issue_invoice() {
            // An invoice that is not attached to the confirmation is mailed by itself.
            None if !shop.is_on("invoice_email_attachment") || self.email.is_empty() => {
                self.mail(self.invoice_recipient.clone().unwrap_or(self.email.clone()));
            }
            recipient => self.transmit(recipient),
        }
    }

    /// When an order comes back whose invoice was cancelled.
    pub(super) fn restore_invoice(&mut self, shop: &Shop) {
        if self.invoices_issued > 0 && self.current_invoice.is_none() && self.gets_invoices(shop) {
            self.issue_invoice();
        }
    }

    pub(super) fn create_invoice(&mut self, shop: &Shop) -> Result<()> {
        if shop.setting("invoice_generate") == "False" {
            return Err(Problem::conflict(say!(event_has_no_invoices)).next(
                "Ask the organiser to switch invoices on in pretix, or set invoice_generate with \
                 update_event_settings.",
            ));
        }
        // If the channel gets none, pretix refuses and nothing happens.
        self.hidden.channel_has_invoices = true;
        if let Some(why) = self.why_no_invoice(shop) {
            return Err(self.wrong_state(why));
        }
        self.issue_invoice();
        Ok(())
    }

    pub(super) fn send_invoice(&mut self, _: &Shop) -> Result<()> {
        let recipient = self.current_invoice.clone().flatten().unwrap_or(self.email.clone());
        // pretix would answer as if it had sent it.
        if recipient.is_empty() {
            let code = self.code.as_ref().map(ToString::to_string).unwrap_or_default();
            return Err(Problem::conflict(say!(invoice_has_no_recipient, code))
                .next("Set one with update_order."));
        }
        self.mail(recipient);
        Ok(())
    }

    pub(super) fn reissue_invoice(&mut self, shop: &Shop) {
        self.cancel_invoice();
        if self.gets_invoices(shop) {
            self.issue_invoice();
        }
    }
}
