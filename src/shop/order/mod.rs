//! An order as far as money, the door, mail and invoices go, and what each request does to it.
//!
//! pretix's API hides a few things that matter. So an order is followed through every
//! combination of them, and what is true of only some combinations is reported as possible.

mod change;
mod course;
mod creation;
mod facts;
mod gather;
mod invoices;
mod payments;
mod rounding;
mod status;
mod ticket;

use serde::{Deserialize, Serialize};

pub use self::course::Course;
pub use self::facts::OrderFacts;
pub use self::gather::OrderRecord;
pub use self::ticket::{Ticket, Validity};
use super::{Buyer, Claim, Line};
use crate::domain::{Money, OrderCode, Personal, Problem, Text, ToText, say};
use crate::pretix::models::{OrderStatus, Payment};

#[derive(Clone)]
pub struct OrderState {
    /// `None` for one that is yet to be made.
    pub code: Option<OrderCode>,
    pub now: jiff::Timestamp,
    pub status: OrderStatus,
    pub total: Money,
    /// pretix has worked out a payment fee by rates that it does not show.
    pub is_total_unknown: bool,
    /// Those that are not cancelled singly. A cancelled order keeps its own.
    pub tickets: Vec<Ticket>,
    /// The negative fees that requests have added, as a positive amount.
    pub credited: Money,
    /// The cancellation fees that requests have added to the tickets that stay.
    pub kept_fee: Money,
    /// The gift cards that requests have made in order to refund onto them.
    pub refund_cards: Vec<Money>,
    /// How far rounding the tax has moved the total.
    pub rounded_by: Money,
    pub invoices_issued: u64,
    pub invoices_canceled: u64,
    /// What the requests have sent.
    pub mails: Vec<Mail>,
    pub links_resent: u64,
    pub has_new_deadline: bool,
    pub has_customer: bool,
    /// How pretix checks for room if the order takes seats.
    pub claim: Claim,
    needs_approval: bool,
    valid_if_pending: bool,
    fees: Vec<Line>,
    has_payment_fee: bool,
    payments: Vec<Payment>,
    refunds: Vec<RefundState>,
    /// The invoice that no cancellation refers to, with its own recipient if it has one.
    current_invoice: Option<Option<Personal>>,
    invoice_recipient: Option<Personal>,
    email: Personal,
    buyer: Option<Buyer>,
    rounding_mode: String,
    is_rounding_unknown: bool,
    next_number: u64,
    hidden: Hidden,
}

/// One guess at what pretix's API does not show.
#[derive(Clone, Copy)]
struct Hidden {
    /// The order's sales channel gets invoices.
    channel_has_invoices: bool,
    /// Its buyers are told when they have paid.
    channel_has_mail: bool,
    /// The order changed while it was unpaid, and its invoice is renewed on payment.
    is_invoice_outdated: bool,
    /// The provider of the open payment wants an invoice before the money.
    invoices_at_once: bool,
    /// A provider lets a payment be cancelled that it is already processing.
    aborts_pending: bool,
}

#[derive(Clone)]
struct RefundState {
    id: Option<crate::domain::Id>,
    amount: Money,
    state: String,
}

#[derive(Clone)]
pub struct Mail {
    pub to: Personal,
    pub is_certain: bool,
}

/// An order's status, as a person would name it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    AwaitingApproval,
    Pending,
    Paid,
    Expired,
    Canceled,
}

impl ToText for Standing {
    fn to_text(&self) -> Text {
        match self {
            Self::AwaitingApproval => say!(status_awaiting_approval),
            Self::Pending => say!(status_pending),
            Self::Paid => say!(status_paid),
            Self::Expired => say!(status_expired),
            Self::Canceled => say!(status_canceled),
        }
    }
}

impl Standing {
    pub fn of(status: OrderStatus, needs_approval: bool) -> Self {
        match status {
            OrderStatus::Pending if needs_approval => Self::AwaitingApproval,
            OrderStatus::Pending => Self::Pending,
            OrderStatus::Paid => Self::Paid,
            OrderStatus::Expired => Self::Expired,
            OrderStatus::Canceled => Self::Canceled,
        }
    }
}

impl OrderState {
    pub fn standing(&self) -> Standing {
        Standing::of(self.status, self.needs_approval)
    }

    pub fn buyer(&self) -> Option<&Buyer> {
        self.buyer.as_ref()
    }

    /// The tickets that the buyer has, whether or not they work.
    pub fn live_tickets(&self) -> &[Ticket] {
        if self.status == OrderStatus::Canceled { &[] } else { &self.tickets }
    }

    pub fn holds_seats(&self) -> bool {
        matches!(self.status, OrderStatus::Paid | OrderStatus::Pending)
    }

    /// Whether its state lets its tickets in, at a door that asks for payment.
    pub fn opens_the_door(&self) -> bool {
        match self.standing() {
            Standing::Paid => true,
            Standing::Pending => self.valid_if_pending,
            _ => false,
        }
    }

    /// What the buyer has to pay in all.
    pub fn price(&self) -> Money {
        if self.status == OrderStatus::Canceled { Money::ZERO } else { self.total }
    }

    pub fn paid(&self) -> Money {
        self.payments.iter().filter(|payment| payment.is_received()).map(|one| one.amount).sum()
    }

    /// Paid, and neither sent back nor about to be.
    pub fn held(&self) -> Money {
        self.booked() - self.refunds_in(&["external"])
    }

    /// The refunds that have been sent.
    pub fn sent_back(&self) -> Money {
        self.refunds_in(&["done"])
    }

    /// Those, and the ones that the provider has made and pretix has not booked.
    pub fn gone(&self) -> Money {
        self.refunds_in(&["done", "external"])
    }

    fn open_payments(&self) -> usize {
        self.payments.iter().filter(|payment| is_open(payment)).count()
    }

    pub fn canceled_payments(&self) -> usize {
        self.payments.iter().filter(|payment| payment.state == "canceled").count()
    }

    /// What pretix believes to hold: it ignores a refund at the provider until it is processed.
    fn booked(&self) -> Money {
        self.paid() - self.refunds_in(&["created", "transit", "done"])
    }

    fn is_underpaid(&self) -> bool {
        self.booked() < self.price()
    }

    fn refunds_in(&self, states: &[&str]) -> Money {
        let fitting = self.refunds.iter().filter(|refund| states.contains(&refund.state.as_str()));
        fitting.map(|refund| refund.amount).sum()
    }

    fn mail(&mut self, to: Personal) {
        if !to.is_empty() {
            self.mails.push(Mail { to, is_certain: true });
        }
    }

    fn mail_buyer(&mut self) {
        self.mail(self.email.clone());
    }

    /// The settings that decide this are not in pretix's API.
    fn maybe_mail_attendees(&mut self) {
        let addresses = self.tickets.iter().filter(|ticket| ticket.parent.is_none());
        let others = addresses
            .map(|ticket| &ticket.attendee_email)
            .filter(|to| !to.is_empty() && to.reveal() != self.email.reveal());
        self.mails.extend(others.map(|to| Mail { to: to.clone(), is_certain: false }));
    }

    fn wrong_state(&self, needed: Text) -> Problem {
        let code = self.code.as_ref().map(OrderCode::as_str).unwrap_or_default();
        Problem::conflict(say!(order_in_wrong_state, code, status = self.standing(), needed))
    }
}

fn is_open(payment: &Payment) -> bool {
    matches!(payment.state.as_str(), "created" | "pending")
}
