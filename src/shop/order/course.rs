//! Following an order through requests, under every guess at what pretix hides.

use serde::Deserialize;
use serde_json::Value;

use super::{Hidden, OrderRecord, OrderState, RefundState, Ticket, is_open};
use crate::domain::{Id, Money, Personal, Result};
use crate::pretix::models::{InvoiceAddress, Order};
use crate::pretix::permission::GIFT_CARDS;
use crate::pretix::{Method, Request};
use crate::shop::catalog::patched;
use crate::shop::{Buyer, Claim, Line, Shop};

/// Whether something hidden matters to this order, and how to guess it the other way.
type Doubt = (bool, fn(&mut Hidden));

#[derive(Clone)]
pub struct Course {
    /// `None` for an order that is yet to be made.
    pub before: Option<OrderState>,
    /// How it may stand after the requests so far. Mostly they agree.
    pub outcomes: Vec<OrderState>,
    /// The invoice address as pretix holds it.
    address: Value,
}

/// The flags of the requests to an order's own endpoints.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Flags {
    pub send_email: bool,
    pub force: bool,
    pub mark_canceled: bool,
    pub mark_pending: bool,
    pub amount: Money,
    pub state: Option<String>,
    pub cancellation_fee: Money,
}

impl Course {
    pub fn of(shop: &Shop, record: &OrderRecord) -> Self {
        let before = OrderState::of(shop, record);
        let mut outcomes = before.roundings(shop);
        let is_web = record.sales_channel == "web";
        let last_is_unpaid = record.payments.last().is_some_and(|payment| !payment.is_received());
        let invoices_on_payment = shop.setting("invoice_generate") == "paid";
        // pretix's defaults for the web shop are taken to hold.
        let doubts: [Doubt; 5] = [
            (!is_web && record.invoices.is_empty(), |guess| guess.channel_has_invoices = false),
            (!is_web, |guess| guess.channel_has_mail = false),
            (invoices_on_payment && before.current_invoice.is_some(), |guess| {
                guess.is_invoice_outdated = true
            }),
            (invoices_on_payment && last_is_unpaid, |guess| guess.invoices_at_once = true),
            (record.payments.iter().any(|one| is_open(one) && !before.can_abort(one)), |guess| {
                guess.aborts_pending = true
            }),
        ];
        for (_, flip) in doubts.into_iter().filter(|(is_in_doubt, _)| *is_in_doubt) {
            let mut others = outcomes.clone();
            others.iter_mut().for_each(|other| flip(&mut other.hidden));
            outcomes.extend(others);
        }
        Self { before: Some(before), outcomes, address: record.raw["invoice_address"].clone() }
    }

    /// `body` is that of the request which creates the order.
    pub fn creating(shop: &Shop, body: &Value) -> Result<Self> {
        let outcomes = vec![OrderState::create(shop, crate::pretix::parse(body.clone())?)?];
        Ok(Self { before: None, outcomes, address: Value::Null })
    }

    /// Refuses what pretix would. Returns false for a request that is not known.
    pub fn send(&mut self, shop: &Shop, request: &Request) -> Result<bool> {
        let (path, body) = (request.path.below_event().unwrap_or_default(), &request.body);
        if request.method == Method::Patch && body["invoice_address"].is_object() {
            self.address = patched(&self.address, &body["invoice_address"]);
        }
        let flags = || crate::pretix::parse::<Flags>(body.clone());
        let id = |key: &str| key.parse().ok().map(Id);
        for order in &mut self.outcomes {
            match (request.method, &path[..]) {
                _ if request.path == GIFT_CARDS.path() => {
                    order.refund_cards.push(crate::pretix::parse(body["value"].clone())?);
                }
                (Method::Patch, ["orders", _]) => order.patch(body, &self.address)?,
                (Method::Patch, ["orderpositions", _]) => {}
                (Method::Post, ["orders", _, action @ ..]) => match action {
                    ["change"] => order.change(shop, crate::pretix::parse(body.clone())?)?,
                    ["mark_paid"] => order.mark_paid(shop, &flags()?)?,
                    ["mark_canceled"] => order.cancel(shop, &flags()?)?,
                    ["mark_expired"] => order.expire(),
                    ["approve"] => order.approve(shop, &flags()?)?,
                    ["deny"] => order.deny(&flags()?)?,
                    ["reactivate"] => order.reactivate(shop)?,
                    ["extend"] => order.extend(shop, &flags()?)?,
                    ["payments"] => order.record_payment(shop, body)?,
                    ["payments", key, "cancel"] => order.cancel_payment(id(key)),
                    ["refunds"] => order.record_refund(shop, &flags()?)?,
                    ["payments", _, "refund"] => order.send_refund(shop, &flags()?)?,
                    ["refunds", key, "done"] => order.close_refund(id(key), "done"),
                    ["refunds", key, "cancel"] => order.close_refund(id(key), "canceled"),
                    ["refunds", key, "process"] => {
                        order.process_refund(shop, id(key), &flags()?)?
                    }
                    ["create_invoice"] => order.create_invoice(shop)?,
                    ["regenerate_secrets"] => {
                        order.tickets.iter_mut().for_each(Ticket::renew_barcode)
                    }
                    ["resend_link"] => {
                        order.mail_buyer();
                        order.links_resent += 1;
                    }
                    _ => return Ok(false),
                },
                (Method::Post, ["invoices", _, "reissue"]) => order.reissue_invoice(shop),
                (Method::Post, ["invoices", _, "transmit" | "retransmit"]) => {
                    order.send_invoice(shop)?
                }
                (
                    Method::Post,
                    [
                        "orderpositions",
                        key,
                        action @ ("add_block" | "remove_block" | "regenerate_secrets"),
                    ],
                ) => {
                    order.change_ticket(
                        shop,
                        id(key),
                        action,
                        body["name"].as_str().unwrap_or_default(),
                    )?;
                }
                (Method::Post, ["checkinlists", _, "positions", key, "redeem"]) => {
                    let own = order.tickets.iter_mut().filter(|ticket| ticket.id == id(key));
                    own.for_each(|ticket| ticket.scan(body));
                }
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// The course that it would take with this request too.
    pub fn with(&self, shop: &Shop, request: &Request) -> Result<Self> {
        let mut next = self.clone();
        next.send(shop, request).map(|_| next)
    }

    /// The most that the buyer may have to pay in all; `None` if only pretix can tell.
    pub fn highest_price(&self) -> Option<Money> {
        let prices =
            self.outcomes.iter().map(|order| (!order.is_total_unknown).then(|| order.price()));
        prices.collect::<Option<Vec<Money>>>()?.into_iter().max()
    }
}

impl OrderState {
    pub(super) fn blank(shop: &Shop, status: crate::pretix::models::OrderStatus) -> Self {
        Self {
            code: None,
            now: shop.now,
            status,
            total: Money::ZERO,
            is_total_unknown: false,
            is_rounding_unknown: false,
            tickets: Vec::new(),
            credited: Money::ZERO,
            kept_fee: Money::ZERO,
            refund_cards: Vec::new(),
            rounded_by: Money::ZERO,
            invoices_issued: 0,
            invoices_canceled: 0,
            mails: Vec::new(),
            links_resent: 0,
            has_new_deadline: false,
            has_customer: false,
            claim: Claim::New,
            needs_approval: false,
            valid_if_pending: false,
            fees: Vec::new(),
            has_payment_fee: false,
            payments: Vec::new(),
            refunds: Vec::new(),
            current_invoice: None,
            invoice_recipient: None,
            email: Personal::default(),
            buyer: None,
            rounding_mode: String::new(),
            next_number: 1,
            hidden: Hidden {
                channel_has_invoices: true,
                channel_has_mail: true,
                is_invoice_outdated: false,
                invoices_at_once: false,
                aborts_pending: false,
            },
        }
    }

    fn of(shop: &Shop, record: &OrderRecord) -> Self {
        let order: &Order = record;
        let raws = record.raw["positions"].as_array().into_iter().flatten();
        let tickets = order.positions.iter().zip(raws).map(|(position, raw)| {
            let parent = order.positions.iter().find(|parent| Some(parent.id) == position.addon_to);
            Ticket {
                parent: parent.map(|parent| parent.positionid),
                ..Ticket::of(shop, position, raw)
            }
        });
        let fees = order.fees.iter().map(|fee| Line {
            price: fee.value,
            net: fee.value - fee.tax_value,
            correction: Money::ZERO,
            rule: fee.tax_rule,
            rate: fee.tax_rate,
            code: fee.tax_code.clone(),
        });
        let refunds = order.refunds.iter().map(|refund| RefundState {
            id: Some(refund.local_id),
            amount: refund.amount,
            state: refund.state.clone(),
        });
        let canceled = record.invoices.iter().filter(|invoice| invoice.is_cancellation).count();
        let mut state = Self {
            code: Some(order.code.clone()),
            total: order.total,
            tickets: tickets.collect(),
            invoices_issued: (record.invoices.len() - canceled) as u64,
            invoices_canceled: canceled as u64,
            has_customer: !order.customer.is_empty(),
            needs_approval: order.require_approval,
            valid_if_pending: order.valid_if_pending,
            fees: fees.collect(),
            has_payment_fee: order.fees.iter().any(|fee| fee.fee_type == "payment"),
            payments: order.payments.clone(),
            refunds: refunds.collect(),
            current_invoice: record.current_invoice().map(|invoice| invoice.own_recipient()),
            invoice_recipient: order
                .invoice_address
                .as_ref()
                .and_then(InvoiceAddress::own_recipient),
            email: order.email.clone(),
            buyer: order.invoice_address.as_ref().map(Buyer::from),
            rounding_mode: order.tax_rounding_mode.clone(),
            next_number: record.next_number,
            ..Self::blank(shop, order.status)
        };
        state.look_up_usual_prices(shop);
        state
    }

    pub(super) fn look_up_usual_prices(&mut self, shop: &Shop) {
        let products: Vec<(u64, Id)> =
            self.tickets.iter().map(|one| (one.number, one.seat.0)).collect();
        for ticket in &mut self.tickets {
            let parent = products.iter().find(|(number, _)| Some(*number) == ticket.parent);
            let usual =
                shop.usual_price(ticket.seat, parent.map(|(_, item)| *item), self.buyer.as_ref());
            ticket.usual_price = usual.unwrap_or(ticket.line.price);
        }
    }

    fn patch(&mut self, body: &Value, address: &Value) -> Result<()> {
        if let Some(email) = body["email"].as_str() {
            self.email = email.to_owned().into();
        }
        self.valid_if_pending = body["valid_if_pending"].as_bool().unwrap_or(self.valid_if_pending);
        if body["invoice_address"].is_object() {
            let whole = patched(&serde_json::json!({"is_business": false}), address);
            self.buyer = Some(Buyer::from(&crate::pretix::parse::<InvoiceAddress>(whole)?));
        }
        Ok(())
    }
}

impl Ticket {
    fn scan(&mut self, body: &Value) {
        if body["type"] == "exit" {
            self.exits += 1;
        } else {
            self.checkins += 1;
            self.forced_entries += u64::from(body["force"] == true);
        }
    }

    /// A gift card keeps its code.
    pub(super) fn renew_barcode(&mut self) {
        self.has_new_barcode |= !self.has_card;
    }

    /// Adds what earlier requests have done to it, which a reading of the order does not show.
    pub fn remember(&mut self, earlier: &Self) {
        self.has_new_barcode |= earlier.has_new_barcode;
        self.checkins += earlier.checkins;
        self.forced_entries += earlier.forced_entries;
        self.exits += earlier.exits;
    }
}
