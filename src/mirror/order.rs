//! The fields of an order that the mirror asks pretix for, and what follows from them.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Mirror, Mirrored};
use crate::domain::{Id, Money, Personal};
use crate::pretix::Path;
use crate::pretix::models::OrderStatus;

const FIELDS: &str = "code status testmode email phone locale datetime expires last_modified total \
    require_approval sales_channel fees.value fees.tax_rate fees.tax_value positions.item \
    positions.variation positions.subevent positions.voucher positions.voucher_budget_use \
    positions.price positions.tax_rate positions.tax_value positions.canceled positions.checkins \
    payments.local_id payments.state payments.amount payments.provider \
    refunds.local_id refunds.state refunds.amount refunds.provider";

impl Mirror {
    /// `path` is that of the event's orders, or of one of them.
    pub(super) fn trimmed(&self, path: Path) -> Path {
        // Unlike a field that is merely not included, it then costs no query.
        self.with_fields(path, &[]).with("exclude", "invoice_address")
    }

    pub(super) fn with_fields(&self, path: Path, more: &[&str]) -> Path {
        let answers = self.settings.consent_question.as_ref().map(|_| "positions.answers");
        let fields = FIELDS.split_whitespace().chain(answers).chain(more.iter().copied());
        fields
            .fold(path, |path, field| path.with("include", field))
            .with("exclude", "customer")
            .with("include_canceled_positions", true)
    }
}

impl Mirrored {
    pub(super) fn orders(&self) -> Path {
        Path::event(&self.slug).join("orders")
    }
}

#[derive(Deserialize)]
pub struct Order {
    pub code: String,
    pub status: OrderStatus,
    pub testmode: bool,
    pub email: Personal,
    pub phone: Personal,
    pub locale: Option<String>,
    pub datetime: Timestamp,
    pub expires: crate::domain::Time,
    pub last_modified: Timestamp,
    pub total: Money,
    pub require_approval: bool,
    pub sales_channel: String,
    pub fees: Vec<Line>,
    pub positions: Vec<Line>,
    pub payments: Vec<Transfer>,
    pub refunds: Vec<Transfer>,
}

/// A ticket or a fee.
#[derive(Deserialize)]
pub struct Line {
    pub item: Option<Id>,
    pub variation: Option<Id>,
    pub subevent: Option<Id>,
    pub voucher: Option<Id>,
    pub voucher_budget_use: Option<Money>,
    #[serde(alias = "value")]
    pub price: Money,
    pub tax_rate: Money,
    pub tax_value: Money,
    #[serde(default)]
    pub canceled: bool,
    #[serde(default)]
    pub checkins: Vec<serde::de::IgnoredAny>,
    #[serde(default)]
    answers: Vec<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    question_identifier: String,
    answer: Personal,
}

/// A payment or a refund.
#[derive(Deserialize)]
pub struct Transfer {
    pub local_id: Id,
    pub state: String,
    pub amount: Money,
    pub provider: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema, sqlx::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Imbalance {
    Overpaid,
    Underpaid,
    OpenRefund,
    /// The money is there, but the order is pending or expired.
    PaidButUnconfirmed,
}

const RECEIVED: &[&str] = &["confirmed", "refunded"];

fn sum(transfers: &[Transfer], states: &[&str]) -> Money {
    transfers.iter().filter(|one| states.contains(&&*one.state)).map(|one| one.amount).sum()
}

impl Order {
    pub fn paid(&self) -> Money {
        sum(&self.payments, RECEIVED)
    }

    /// Includes refunds that are still on their way, as pretix does.
    pub fn refunded(&self) -> Money {
        sum(&self.refunds, &["done", "created", "transit"])
    }

    /// An `external` one was made at the payment provider, and waits to be booked.
    pub fn open_refunds(&self) -> Money {
        sum(&self.refunds, &["created", "transit", "external"])
    }

    pub fn awaits_approval(&self) -> bool {
        self.require_approval && self.status == OrderStatus::Pending
    }

    /// An order that is simply not paid yet is in balance.
    pub fn imbalance(&self) -> Option<Imbalance> {
        let held = self.paid() - self.refunded();
        let price = match self.status {
            OrderStatus::Canceled => Money::ZERO,
            // It gives no tickets. Paid exactly, it has a kind of its own.
            OrderStatus::Expired if held != self.total => Money::ZERO,
            _ => self.total,
        };
        let is_unpaid = matches!(self.status, OrderStatus::Pending | OrderStatus::Expired);
        if held > price {
            Some(Imbalance::Overpaid)
        } else if held < price && !(is_unpaid && held == Money::ZERO) {
            Some(Imbalance::Underpaid)
        } else if self.open_refunds().is_positive() {
            Some(Imbalance::OpenRefund)
        } else {
            (is_unpaid && held.is_positive()).then_some(Imbalance::PaidButUnconfirmed)
        }
    }

    /// All that paid for it, since a ticket cannot be split between them; or else the one chosen.
    pub fn provider(&self) -> String {
        let received = self.payments.iter().filter(|payment| RECEIVED.contains(&&*payment.state));
        let mut names: BTreeSet<&str> =
            received.filter_map(|one| one.provider.as_deref()).collect();
        if names.is_empty() {
            let latest = self.payments.iter().max_by_key(|payment| payment.local_id);
            names.extend(latest.and_then(|payment| payment.provider.as_deref()));
        }
        Vec::from_iter(names).join("+")
    }

    /// Yes on any ticket is yes.
    pub fn answer_to(&self, question: Option<&str>) -> Option<bool> {
        let answers = self.positions.iter().flat_map(|ticket| &ticket.answers);
        let own = answers.filter(|given| Some(&*given.question_identifier) == question);
        own.map(|given| given.answer.reveal() == "True").max()
    }
}
