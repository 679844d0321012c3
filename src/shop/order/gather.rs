//! Reading all that a change to an order depends on.

use std::collections::BTreeMap;

use super::{Claim, OrderState};
use crate::domain::{Id, Money, OrderCode, Problem, Result, say};
use crate::pretix::models::{Invoice, Order, Resource, Voucher};
use crate::pretix::{Event, Found, Path, Products};
use crate::shop::Dates;

pub struct OrderRecord {
    pub order: Found<Order>,
    /// With their cancellations.
    pub invoices: Vec<Invoice>,
    /// The `positionid` that pretix gives the next ticket, if no later one was cancelled.
    pub next_number: u64,
}

impl std::ops::Deref for OrderRecord {
    type Target = Found<Order>;

    fn deref(&self) -> &Self::Target {
        &self.order
    }
}

impl OrderRecord {
    pub fn new(order: Found<Order>, invoices: Vec<Invoice>) -> Self {
        let last = order.positions.iter().map(|ticket| ticket.positionid).max();
        Self { next_number: last.unwrap_or(0) + 1, order, invoices }
    }

    pub async fn gather(event: &Event, code: &OrderCode) -> Result<Self> {
        let listing = Self::invoice_listing(event, code);
        let (order, invoices) = tokio::try_join!(event.order(code), event.reader.all(&listing))?;
        let invoices = invoices.into_iter().map(|raw| event.locale.parse(raw));
        Ok(Self::new(order, invoices.collect::<Result<_>>()?))
    }

    /// For a page of orders, with one list of their invoices.
    pub async fn gather_for(event: &Event, orders: Vec<Found<Order>>) -> Result<Vec<Self>> {
        if orders.is_empty() {
            return Ok(Vec::new());
        }
        let all = event.path.join("invoices");
        let listing = orders.iter().fold(all, |listing, order| listing.with("order", &order.code));
        let rows = event.reader.first(&listing, usize::MAX).await?.results.into_iter();
        let invoices: Vec<Invoice> =
            rows.map(|raw| event.locale.parse(raw)).collect::<Result<_>>()?;
        let own = |order: Found<Order>| {
            let own =
                invoices.iter().filter(|invoice| invoice.order == order.code).cloned().collect();
            Self::new(order, own)
        };
        Ok(orders.into_iter().map(own).collect())
    }

    /// Cancelled tickets keep their numbers, and pretix shows them only when asked.
    pub async fn learn_next_number(&mut self, event: &Event) -> Result<()> {
        let path = self
            .path
            .with("include_canceled_positions", true)
            .with("include", "positions.positionid");
        let whole = event.reader.get(&path).await?.unwrap_or_default();
        let positions = whole["positions"].as_array().into_iter().flatten();
        let last = positions.filter_map(|position| position["positionid"].as_u64()).max();
        self.next_number = self.next_number.max(last.unwrap_or(0) + 1);
        Ok(())
    }

    pub fn invoice_listing(event: &Event, code: &OrderCode) -> Path {
        event.path.join("invoices").with("order", code)
    }

    pub fn dates(&self) -> Dates {
        Dates::only(self.positions.iter().map(|ticket| ticket.subevent))
    }

    pub fn products(&self) -> Products {
        Products::only(self.positions.iter().map(|ticket| ticket.item))
    }

    /// The invoice that no cancellation refers to.
    pub fn current_invoice(&self) -> Option<&Invoice> {
        let is_canceled = |invoice: &Invoice| {
            self.invoices.iter().any(|other| other.refers.as_ref() == Some(&invoice.number))
        };
        self.invoices.iter().rfind(|invoice| !invoice.is_cancellation && !is_canceled(invoice))
    }

    /// An expired or cancelled order has let go of its numbered seats and its vouchers' budgets,
    /// and a cancelled one of their uses. Refuses to bring it back if pretix would.
    pub async fn require_revivable(&self, event: &Event, after: &OrderState) -> Result<()> {
        let mut uses = BTreeMap::<Id, (u64, Money)>::new();
        for ticket in &self.positions {
            if let Some(voucher) = ticket.voucher.filter(|_| after.claim != Claim::Unchecked) {
                let (count, budget) = uses.entry(voucher).or_default();
                (*count, *budget) =
                    (*count + 1, *budget + ticket.voucher_budget_use.unwrap_or_default());
            }
            let Some(seat) = &ticket.seat else { continue };
            let occasion = ticket.subevent.map(|date| event.path.join("subevents").key(date));
            let path = occasion.unwrap_or(event.path.clone()).join("seats").key(seat.id);
            let seat = event.reader.get(&path).await?.unwrap_or_default();
            let holders = ["orderposition", "cartposition", "voucher"];
            if seat["blocked"] == true || holders.iter().any(|holder| !seat[holder].is_null()) {
                return Err(Problem::conflict(say!(seat_no_longer_free, ticket = ticket.title())));
            }
        }
        for (id, (count, needed)) in uses {
            let voucher = event.find::<Voucher>(id).await?;
            let left =
                voucher.budget.map(|budget| budget - voucher.budget_used.unwrap_or_default());
            let is_used_up = self.status == crate::pretix::models::OrderStatus::Canceled
                && voucher.terms.redeemed + count > voucher.terms.max_usages;
            if is_used_up || left.is_some_and(|left| needed.is_positive() && left < needed) {
                return Err(Problem::conflict(say!(
                    voucher_used_up_since,
                    voucher = voucher.title()
                )));
            }
        }
        Ok(())
    }
}
