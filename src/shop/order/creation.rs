//! Making an order.

use serde::Deserialize;

use super::change::{NewFee, NewTicket};
use super::{OrderState, Validity};
use crate::domain::{Money, Personal, Problem, Result, say};
use crate::pretix::models::OrderStatus;
use crate::shop::{Buyer, Shop};

#[derive(Deserialize)]
pub(super) struct NewOrder {
    status: OrderStatus,
    send_email: bool,
    require_approval: bool,
    tax_rounding_mode: String,
    email: Personal,
    invoice_address: Option<Address>,
    positions: Vec<NewTicket>,
    #[serde(default)]
    fees: Vec<NewFee>,
}

#[derive(Deserialize)]
struct Address {
    #[serde(default)]
    is_business: bool,
    #[serde(default)]
    country: String,
}

impl OrderState {
    pub(super) fn create(shop: &Shop, new: NewOrder) -> Result<Self> {
        let buyer = |address: Address| Buyer {
            is_business: address.is_business,
            country: address.country,
            ..Buyer::default()
        };
        let mut order = Self {
            needs_approval: new.require_approval,
            rounding_mode: new.tax_rounding_mode,
            email: new.email,
            buyer: new.invoice_address.map(buyer),
            ..Self::blank(shop, new.status)
        };
        for ticket in &new.positions {
            order.add_ticket(shop, ticket, Validity::of_product(shop.item(ticket.item)?))?;
        }
        if let Some(ticket) = order.tickets.iter().find(|ticket| shop.is_withheld(ticket.seat)) {
            return Err(Problem::conflict(say!(switched_off_for_date, product = ticket.name)));
        }
        new.fees.iter().try_for_each(|fee| order.add_fee(shop, fee))?;
        order.add_up(shop)?;
        let is_free = order.total == Money::ZERO;
        if is_free && !order.needs_approval {
            order.status = OrderStatus::Paid;
        }
        let is_paid = order.status == OrderStatus::Paid;
        if is_paid {
            order.receive(order.total);
        }
        order.issue_cards();
        let mode = shop.setting("invoice_generate");
        if order.gets_invoices(shop) && (mode == "True" || mode == "paid" && is_paid) {
            order.issue_invoice();
        }
        if new.send_email {
            order.mail_buyer();
            if is_paid && !is_free {
                order.mail_buyer();
            }
        }
        Ok(order)
    }
}
