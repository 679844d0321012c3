//! Orders as agents see them. Each field is named here, so a new one in pretix stays hidden.

use crate::toolkit::prelude::*;

#[derive(Serialize, JsonSchema)]
pub struct OrderSummary {
    code: OrderCode,
    /// pretix's letter: n, p, e or c.
    status: &'static str,
    status_name: OrderStatus,
    awaiting_approval: bool,
    testmode: bool,
    email: Option<String>,
    name: Option<String>,
    datetime: Time,
    expires: Time,
    total: Money,
    currency: Currency,
    ticket_count: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct OrderView {
    #[serde(flatten)]
    summary: OrderSummary,
    phone: Option<String>,
    locale: Option<String>,
    sales_channel: String,
    valid_if_pending: bool,
    comment: Option<String>,
    invoice_address: Option<AddressView>,
    balance: Balance,
    positions: Vec<TicketView>,
    fees: Vec<Fee>,
    payments: Vec<Payment>,
    refunds: Vec<Refund>,
}

#[derive(Serialize, JsonSchema)]
struct Balance {
    paid: Money,
    /// Includes refunds that are still to be sent.
    refunded: Money,
    refundable: Money,
    owed_by_buyer: Money,
    owed_to_buyer: Money,
    /// Recorded, but the money has not gone out yet.
    open_refunds: Money,
}

#[derive(Serialize, JsonSchema)]
struct AddressView {
    is_business: bool,
    name: Option<String>,
    company: Option<String>,
    street: Option<String>,
    zipcode: Option<String>,
    city: Option<String>,
    country: Option<String>,
    vat_id: Option<String>,
    /// The buyer's own reference, such as a purchase order number.
    internal_reference: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct TicketView {
    /// The `position_id` that other tools take.
    id: Id,
    order: OrderCode,
    /// Its number within the order.
    positionid: u64,
    item: Id,
    item_name: Option<String>,
    variation: Option<Id>,
    variation_name: Option<String>,
    subevent: Option<Id>,
    subevent_name: Option<String>,
    /// Its id in the seating plan.
    seat: Option<String>,
    seat_name: Option<String>,
    addon_to: Option<Id>,
    price: Money,
    tax_rate: Money,
    voucher: Option<Id>,
    attendee_name: Option<String>,
    attendee_email: Option<String>,
    company: Option<String>,
    country: Option<String>,
    blocked: bool,
    answers: Vec<AnswerView>,
    checkins: Vec<Checkin>,
}

#[derive(Serialize, JsonSchema)]
struct AnswerView {
    question: Id,
    question_identifier: String,
    answer: Option<String>,
}

pub fn summary(cx: &Context, event: &Event, order: &Order) -> OrderSummary {
    OrderSummary {
        code: order.code.clone(),
        status: order.status.letter(),
        status_name: order.status,
        awaiting_approval: order.awaits_approval(),
        testmode: order.testmode,
        email: cx.show(&order.email),
        name: cx.show(&order.buyer_name()),
        datetime: order.datetime.clone(),
        expires: order.expires.clone(),
        total: order.total,
        currency: event.currency.clone(),
        ticket_count: order.positions.len(),
    }
}

pub fn order(cx: &Context, event: &Event, names: &Names, order: Order) -> OrderView {
    let is_payable = order.status != OrderStatus::Expired;
    OrderView {
        summary: summary(cx, event, &order),
        balance: Balance {
            paid: order.paid(),
            refunded: order.refunded(),
            refundable: order.held().max(Money::ZERO),
            owed_by_buyer: if is_payable { order.due().max(Money::ZERO) } else { Money::ZERO },
            owed_to_buyer: (-order.due()).max(Money::ZERO),
            open_refunds: order
                .refunds
                .iter()
                .filter(|refund| refund.is_open())
                .map(|refund| refund.amount)
                .sum(),
        },
        phone: cx.show(&order.phone),
        locale: order.locale,
        sales_channel: order.sales_channel,
        valid_if_pending: order.valid_if_pending,
        comment: cx.show(&order.comment),
        invoice_address: order.invoice_address.map(|address| AddressView {
            is_business: address.is_business,
            name: cx.show(&address.name),
            company: cx.show(&address.company),
            street: cx.show(&address.street),
            zipcode: cx.show(&address.zipcode),
            city: cx.show(&address.city),
            country: address.country,
            vat_id: cx.show(&address.vat_id),
            internal_reference: cx.show(&address.internal_reference),
        }),
        positions: order
            .positions
            .into_iter()
            .map(|position| ticket(cx, names, position))
            .collect(),
        fees: order.fees,
        payments: order.payments,
        refunds: order.refunds,
    }
}

pub fn ticket(cx: &Context, names: &Names, position: Position) -> TicketView {
    let answer = |answer: QuestionAnswer| AnswerView {
        question: answer.question,
        question_identifier: answer.question_identifier,
        answer: cx.show(&answer.answer),
    };
    TicketView {
        id: position.id,
        order: position.order,
        positionid: position.positionid,
        item: position.item,
        item_name: names.item_name(position.item),
        variation: position.variation,
        variation_name: names.variation_name(position.variation),
        subevent: position.subevent,
        subevent_name: names.date_name(position.subevent).map(|name| name.to_string()),
        seat_name: position.seat.as_ref().map(|seat| seat.name().to_string()),
        seat: position.seat.map(|seat| seat.seat_guid),
        addon_to: position.addon_to,
        price: position.price,
        tax_rate: position.tax_rate,
        voucher: position.voucher,
        attendee_name: cx.show(&position.attendee_name),
        attendee_email: cx.show(&position.attendee_email),
        company: cx.show(&position.company),
        country: position.country,
        blocked: position.blocked.is_some_and(|blocks| !blocks.is_empty()),
        answers: position.answers.into_iter().map(answer).collect(),
        checkins: position.checkins,
    }
}
