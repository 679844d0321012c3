//! Changing an order's tickets and fees. After each such change pretix works the total out anew.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{OrderState, Ticket, Validity};
use crate::domain::{Id, Money, Problem, Result, say};
use crate::pretix::models::OrderStatus;
use crate::shop::{Claim, Rounding, Seat, Shop, unsupported};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Change {
    send_email: bool,
    reissue_invoice: bool,
    cancel_positions: Vec<Patch>,
    patch_positions: Vec<Patch>,
    create_positions: Vec<NewTicket>,
    create_fees: Vec<NewFee>,
}

#[derive(Deserialize)]
struct Patch {
    position: Id,
    /// Null and absent mean different things here.
    #[serde(default)]
    body: Value,
}

#[derive(Deserialize)]
pub(super) struct NewTicket {
    pub item: Id,
    variation: Option<Id>,
    subevent: Option<Id>,
    price: Money,
    addon_to: Option<u64>,
    seat: Option<String>,
    valid_from: Option<Timestamp>,
    valid_until: Option<Timestamp>,
}

#[derive(Deserialize)]
pub(super) struct NewFee {
    fee_type: String,
    value: Money,
    tax_rule: Option<Id>,
}

impl OrderState {
    pub(super) fn change(&mut self, shop: &Shop, change: Change) -> Result<()> {
        let is_invoiced = |price: Money| price != Money::ZERO || shop.is_on("invoice_include_free");
        let had_tickets = !self.tickets.is_empty();
        let mut outdates_invoice = !change.create_fees.is_empty();
        for Patch { position, .. } in &change.cancel_positions {
            outdates_invoice |= is_invoiced(self.cancel_ticket(*position)?);
        }
        for Patch { position, body } in &change.patch_positions {
            outdates_invoice |= self.alter(shop, *position, body)?;
        }
        for new in &change.create_positions {
            self.add_ticket(shop, new, Validity::Between(new.valid_from, new.valid_until))?;
            if self.tickets.last().is_some_and(|ticket| ticket.needs_membership) {
                return Err(unsupported(say!(unsupported_adding_membership)));
            }
            outdates_invoice |= is_invoiced(new.price);
        }
        change.create_fees.iter().try_for_each(|fee| self.add_fee(shop, fee))?;
        if had_tickets && self.tickets.is_empty() {
            return Err(Problem::invalid(say!(last_ticket_stays)).next("Use cancel_order instead."));
        }
        self.commit(shop, outdates_invoice && change.reissue_invoice)?;
        if change.send_email {
            self.mail_buyer();
        }
        Ok(())
    }

    /// Blocks and new barcodes go through the same recalculation as any other change.
    pub(super) fn change_ticket(
        &mut self,
        shop: &Shop,
        id: Option<Id>,
        action: &str,
        block: &str,
    ) -> Result<()> {
        for ticket in self.tickets.iter_mut().filter(|ticket| ticket.id == id) {
            match action {
                "add_block" => ticket.blocks.push(block.to_owned()),
                "remove_block" => ticket.blocks.retain(|own| own != block),
                _ if ticket.has_card => return Err(unsupported(say!(unsupported_new_card_code))),
                _ => ticket.renew_barcode(),
            }
        }
        self.commit(shop, false)
    }

    /// Returns its price. Its add-ons go with it.
    fn cancel_ticket(&mut self, id: Id) -> Result<Money> {
        let Some(ticket) = self.tickets.iter().find(|ticket| ticket.id == Some(id)) else {
            return Ok(Money::ZERO);
        };
        let (number, price) = (ticket.number, ticket.line.price);
        // pretix fails with a 500 on these.
        if self.tickets.iter().any(|addon| addon.parent == Some(number) && addon.has_card) {
            return Err(unsupported(say!(unsupported_card_as_addon)));
        }
        self.tickets.retain(|other| other.number != number && other.parent != Some(number));
        Ok(price)
    }

    /// Returns whether pretix takes the invoice for outdated.
    fn alter(&mut self, shop: &Shop, id: Id, body: &Value) -> Result<bool> {
        let Some(ticket) = self.tickets.iter_mut().find(|ticket| ticket.id == Some(id)) else {
            return Ok(false);
        };
        let old = ticket.clone();
        let seat: Seat = (
            given(body, "item", old.seat.0)?,
            given(body, "variation", old.seat.1)?,
            given(body, "subevent", old.seat.2)?,
        );
        let price = given(body, "price", old.line.price)?;
        let (is_other_product, is_other_date) =
            ((seat.0, seat.1) != (old.seat.0, old.seat.1), seat.2 != old.seat.2);
        *ticket = old.clone().for_product(shop, seat);
        if old.has_card && (is_other_product || price != old.line.price) {
            return Err(unsupported(say!(unsupported_changing_card)));
        }
        ticket.numbered_seat = given(body, "seat", old.numbered_seat.clone())?;
        if seat.0 != old.seat.0 || is_other_date {
            ticket.require_seat(shop)?;
        }
        if ticket.needs_membership != old.needs_membership {
            return Err(unsupported(say!(unsupported_changing_membership)));
        }
        if self.has_customer && old.grants_membership && seat.0 != old.seat.0 {
            return Err(unsupported(say!(unsupported_granted_membership)));
        }
        let rule = if is_other_product { shop.item(seat.0)?.tax_rule } else { old.line.rule };
        let rule = given(body, "tax_rule", rule)?;
        if is_other_product || price != old.line.price || rule != old.line.rule {
            ticket.line = shop.line(price, rule, self.buyer.as_ref())?;
            if price == old.line.price {
                ticket.line.correction = old.line.correction;
            }
        }
        if let Validity::Between(from, until) = old.validity {
            ticket.validity = Validity::Between(
                given(body, "valid_from", from)?,
                given(body, "valid_until", until)?,
            );
        }
        if old.has_signed_barcode && (seat != old.seat || ticket.validity != old.validity) {
            ticket.renew_barcode();
        }
        let is_retaxed = body.get("tax_rule").is_some() && rule != old.line.rule;
        Ok(is_other_date || price != old.line.price || is_retaxed)
    }

    pub(super) fn add_ticket(
        &mut self,
        shop: &Shop,
        new: &NewTicket,
        validity: Validity,
    ) -> Result<()> {
        let (item, seat) = (shop.item(new.item)?, (new.item, new.variation, new.subevent));
        let line = shop.line(new.price, item.tax_rule, self.buyer())?;
        let ticket = Ticket::new(shop, self.next_number, seat, line);
        let ticket =
            Ticket { parent: new.addon_to, validity, numbered_seat: new.seat.clone(), ..ticket };
        ticket.require_seat(shop)?;
        self.tickets.push(ticket);
        self.next_number += 1;
        Ok(())
    }

    pub(super) fn add_fee(&mut self, shop: &Shop, fee: &NewFee) -> Result<()> {
        self.fees.push(shop.line(fee.value, fee.tax_rule, self.buyer())?);
        match fee.fee_type.as_str() {
            "cancellation" => self.kept_fee += fee.value,
            _ => self.credited += -fee.value,
        }
        Ok(())
    }

    pub(super) fn add_up(&mut self, shop: &Shop) -> Result<()> {
        let rounding = Rounding::of(&self.rounding_mode, self.buyer())?;
        self.total = rounding.total(self.lines(), &shop.event.currency);
        self.rounded_by = self.total - self.lines().map(|line| line.price).sum();
        self.look_up_usual_prices(shop);
        Ok(())
    }

    fn commit(&mut self, shop: &Shop, renews_invoice: bool) -> Result<()> {
        if !self.has_customer && self.tickets.iter().any(|ticket| ticket.needs_membership) {
            return Err(Problem::conflict(say!(membership_without_customer)));
        }
        let (old_total, held_seats) = (self.total, self.holds_seats());
        let has_open_payment = self.payments.last().is_some_and(|last| !last.is_received());
        self.add_up(shop)?;
        self.is_total_unknown |=
            self.is_rounding_unknown || has_open_payment && self.has_payment_fee;
        let is_unpaid = matches!(self.status, OrderStatus::Pending | OrderStatus::Expired);
        if self.status == OrderStatus::Paid && self.total > old_total && self.is_underpaid() {
            self.turn_pending();
        } else if is_unpaid
            && self.total < old_total
            && !self.is_underpaid()
            && !self.needs_approval
        {
            self.status = OrderStatus::Paid;
        } else if is_unpaid && self.total != old_total {
            self.cancel_open_payments(self.payments.len().saturating_sub(1));
        }
        if !held_seats {
            self.claim = Claim::Unchecked;
        }
        if renews_invoice && self.holds_seats() {
            self.renew_invoice(shop, has_open_payment);
        }
        self.issue_cards();
        Ok(())
    }

    pub(super) fn issue_cards(&mut self) {
        if self.status == OrderStatus::Paid {
            for ticket in &mut self.tickets {
                ticket.has_card |= ticket.is_gift_card && ticket.line.price.is_positive();
            }
        }
    }
}

impl Ticket {
    fn require_seat(&self, shop: &Shop) -> Result<()> {
        if self.numbered_seat.is_some() || !shop.is_seated(self.seat) {
            return Ok(());
        }
        Err(Problem::invalid(say!(product_needs_seat, product = self.name))
            .next("Find a free one with list_seats, and give it as `seat`."))
    }
}

/// The value that a request sets, or else `old`.
fn given<T: serde::de::DeserializeOwned>(body: &Value, field: &str, old: T) -> Result<T> {
    body.get(field).map_or(Ok(old), |value| crate::pretix::parse(value.clone()))
}
