use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Resource;
use crate::domain::{Id, Money, OrderCode, Personal, Text, Time, ToText, say};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum OrderStatus {
    #[serde(alias = "n")]
    Pending,
    #[serde(alias = "p")]
    Paid,
    #[serde(alias = "e")]
    Expired,
    #[serde(alias = "c", alias = "cancelled")]
    Canceled,
}

impl ToText for OrderStatus {
    fn to_text(&self) -> Text {
        match self {
            Self::Pending => say!(status_pending),
            Self::Paid => say!(status_paid),
            Self::Expired => say!(status_expired),
            Self::Canceled => say!(status_canceled),
        }
    }
}

impl OrderStatus {
    pub fn letter(self) -> &'static str {
        match self {
            Self::Pending => "n",
            Self::Paid => "p",
            Self::Expired => "e",
            Self::Canceled => "c",
        }
    }
}

#[derive(Clone, Deserialize)]
pub struct Order {
    pub code: OrderCode,
    pub status: OrderStatus,
    pub testmode: bool,
    pub email: Personal,
    pub phone: Personal,
    pub locale: Option<String>,
    pub datetime: Time,
    pub expires: Time,
    pub total: Money,
    pub comment: Personal,
    pub sales_channel: String,
    pub require_approval: bool,
    pub valid_if_pending: bool,
    #[serde(default)]
    pub tax_rounding_mode: String,
    #[serde(default)]
    pub customer: Personal,
    pub invoice_address: Option<InvoiceAddress>,
    pub positions: Vec<Position>,
    pub fees: Vec<Fee>,
    pub payments: Vec<Payment>,
    pub refunds: Vec<Refund>,
}

impl Order {
    /// The fields that decide what an order is worth and what has been paid for it.
    pub const ACCOUNT: &[&str] = &[
        "status",
        "total",
        "require_approval",
        "positions.id",
        "positions.item",
        "positions.variation",
        "positions.subevent",
        "positions.price",
        "fees.value",
        "payments.state",
        "payments.amount",
        "refunds.state",
        "refunds.amount",
    ];

    pub fn paid(&self) -> Money {
        self.payments.iter().filter(|payment| payment.is_received()).map(|p| p.amount).sum()
    }

    /// Includes refunds that are still on their way, and those made at the payment provider.
    pub fn refunded(&self) -> Money {
        self.refunds.iter().filter(|refund| refund.counts()).map(|r| r.amount).sum()
    }

    /// Paid, and not refunded.
    pub fn held(&self) -> Money {
        self.paid() - self.refunded()
    }

    /// Negative when the organiser owes the buyer.
    pub fn due(&self) -> Money {
        let price = if self.status == OrderStatus::Canceled { Money::ZERO } else { self.total };
        price - self.held()
    }

    pub fn refundable_from(&self, payment: &Payment) -> Money {
        let own = |refund: &&Refund| refund.counts() && refund.payment == Some(payment.local_id);
        payment.amount - self.refunds.iter().filter(own).map(|refund| refund.amount).sum()
    }

    /// The tickets that `is_chosen` picks, and the add-ons that go with them.
    pub fn tickets_with_addons(&self, is_chosen: impl Fn(&Position) -> bool) -> Vec<&Position> {
        let chosen: Vec<Id> = self
            .positions
            .iter()
            .filter(|ticket| is_chosen(ticket))
            .map(|ticket| ticket.id)
            .collect();
        self.positions
            .iter()
            .filter(|ticket| {
                chosen.contains(&ticket.addon_to.unwrap_or(ticket.id))
                    || chosen.contains(&ticket.id)
            })
            .collect()
    }

    pub fn awaits_approval(&self) -> bool {
        self.require_approval && self.status == OrderStatus::Pending
    }

    /// The invoice name, or else the first attendee's.
    pub fn buyer_name(&self) -> Personal {
        let invoiced = self.invoice_address.iter().map(|address| &address.name);
        let mut names = invoiced.chain(self.positions.iter().map(|ticket| &ticket.attendee_name));
        names.find(|name| !name.is_empty()).cloned().unwrap_or_default()
    }
}

impl Resource for Order {
    const COLLECTION: &'static str = "orders";
    const NOUN: &'static str = "order";
    const LISTED_BY: &'static str = "search_orders";

    fn kind() -> Text {
        say!(kind_order)
    }

    fn key(&self) -> String {
        self.code.to_string()
    }

    fn name(&self) -> Text {
        self.key().into()
    }

    fn control_page(&self) -> String {
        format!("orders/{}/", self.code)
    }

    fn title(&self) -> Text {
        say!(order_named, code = self.code)
    }
}

#[derive(Clone, Deserialize)]
pub struct InvoiceAddress {
    pub is_business: bool,
    pub name: Personal,
    pub company: Personal,
    pub street: Personal,
    pub zipcode: Personal,
    pub city: Personal,
    pub vat_id: Personal,
    /// The buyer's own, such as a purchase order number.
    pub internal_reference: Personal,
    pub country: Option<String>,
    pub state: Personal,
    #[serde(default)]
    pub vat_id_validated: bool,
    transmission_type: Option<String>,
    transmission_info: Option<Transmission>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Transmission {
    transmission_email_address: Personal,
    #[serde(rename = "transmission_peppol_participant_id")]
    peppol_id: Personal,
}

impl InvoiceAddress {
    /// Where invoices go if not with the order's own mails.
    pub fn own_recipient(&self) -> Option<Personal> {
        own_recipient(self.transmission_type.as_deref(), self.transmission_info.as_ref())
    }
}

fn own_recipient(way: Option<&str>, details: Option<&Transmission>) -> Option<Personal> {
    match way {
        None | Some("email") => {
            Some(details?.transmission_email_address.clone()).filter(|to| !to.is_empty())
        }
        Some(network) => {
            let id = details.map_or("", |details| details.peppol_id.reveal());
            Some(format!("{} {id}", network.to_uppercase()).trim().to_owned().into())
        }
    }
}

#[derive(Clone, Deserialize)]
pub struct Position {
    pub id: Id,
    pub order: OrderCode,
    pub positionid: u64,
    pub item: Id,
    pub variation: Option<Id>,
    pub subevent: Option<Id>,
    pub addon_to: Option<Id>,
    pub price: Money,
    pub tax_rate: Money,
    pub tax_value: Money,
    pub tax_code: Option<String>,
    pub tax_rule: Option<Id>,
    pub voucher: Option<Id>,
    pub voucher_budget_use: Option<Money>,
    pub seat: Option<NumberedSeat>,
    pub attendee_name: Personal,
    pub attendee_email: Personal,
    pub company: Personal,
    pub country: Option<String>,
    pub blocked: Option<Vec<String>>,
    pub valid_from: Option<Time>,
    pub valid_until: Option<Time>,
    pub answers: Vec<QuestionAnswer>,
    pub checkins: Vec<Checkin>,
}

#[derive(Clone, Deserialize)]
pub struct NumberedSeat {
    pub id: Id,
    pub seat_guid: String,
    zone_name: String,
    row_name: String,
    seat_number: String,
}

impl NumberedSeat {
    pub fn name(&self) -> Text {
        super::seat::seat_name(&self.zone_name, &self.row_name, &self.seat_number)
    }
}

impl Position {
    /// Its product, variation and date.
    pub fn seat(&self) -> (Id, Option<Id>, Option<Id>) {
        (self.item, self.variation, self.subevent)
    }
}

impl Resource for Position {
    const COLLECTION: &'static str = "orderpositions";
    const NOUN: &'static str = "ticket";
    const LISTED_BY: &'static str = "get_order or search_attendees (use `id`, not `positionid`)";

    fn kind() -> Text {
        say!(kind_ticket)
    }

    fn key(&self) -> String {
        self.id.to_string()
    }

    fn name(&self) -> Text {
        format!("{}-{}", self.order, self.positionid).into()
    }

    fn control_page(&self) -> String {
        format!("orders/{}/", self.order)
    }

    fn title(&self) -> Text {
        say!(ticket_named, name = self.name())
    }
}

#[derive(Clone, Deserialize)]
pub struct QuestionAnswer {
    pub question: Id,
    pub question_identifier: String,
    pub answer: Personal,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Checkin {
    pub list: Id,
    pub datetime: Time,
    #[serde(rename = "type")]
    pub direction: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Fee {
    pub id: Id,
    pub fee_type: String,
    pub value: Money,
    pub tax_rate: Money,
    pub tax_rule: Option<Id>,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub tax_value: Money,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub tax_code: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Payment {
    pub local_id: Id,
    pub state: String,
    pub amount: Money,
    pub provider: String,
    pub payment_date: Option<Time>,
}

impl Payment {
    pub fn is_open(&self) -> bool {
        matches!(self.state.as_str(), "created" | "pending")
    }

    pub fn is_received(&self) -> bool {
        matches!(self.state.as_str(), "confirmed" | "refunded")
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Refund {
    pub local_id: Id,
    pub state: String,
    pub amount: Money,
    pub provider: String,
    pub payment: Option<Id>,
    pub created: Time,
    pub execution_date: Option<Time>,
}

impl Refund {
    pub fn counts(&self) -> bool {
        self.state == "done" || self.is_open() || self.is_external()
    }

    /// Made at the payment provider. The money is gone, but pretix does not count it yet.
    pub fn is_external(&self) -> bool {
        self.state == "external"
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state.as_str(), "created" | "transit")
    }
}

#[derive(Clone, Deserialize)]
pub struct Invoice {
    pub number: String,
    pub order: OrderCode,
    pub date: String,
    pub is_cancellation: bool,
    pub refers: Option<String>,
    pub invoice_to: Personal,
    pub lines: Vec<InvoiceLine>,
    /// `None` in a pretix that cannot send invoices by themselves.
    pub transmission_status: Option<String>,
    transmission_type: Option<String>,
    invoice_to_transmission_info: Option<Transmission>,
}

impl Invoice {
    /// pretix's API has no address for the others.
    pub fn is_reachable(&self) -> bool {
        !self.number.contains(['/', '.'])
    }

    pub fn goes_by_email(&self) -> bool {
        matches!(self.transmission_type.as_deref(), None | Some("email"))
    }

    /// Where it and its cancellation go if not with the order's own mails.
    pub fn own_recipient(&self) -> Option<Personal> {
        own_recipient(self.transmission_type.as_deref(), self.invoice_to_transmission_info.as_ref())
    }
}

#[derive(Clone, Deserialize)]
pub struct InvoiceLine {
    pub gross_value: Money,
    pub tax_value: Money,
}
