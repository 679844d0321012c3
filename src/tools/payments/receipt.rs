//! The requests that book money on an order.

use jiff::civil::Date;

use super::statement::Payer;
use crate::domain::say;
use crate::shop::order::Course;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{mail_flag, order_step};

pub struct Receipt<'a> {
    pub amount: Money,
    /// `None` for cash and the like.
    pub transfer: Option<Evidence<'a>>,
    pub send_email: bool,
}

pub struct Evidence<'a> {
    pub day: Option<Date>,
    pub payer: &'a Payer,
    pub reference: &'a Personal,
}

/// Without the plugin, pretix could neither show nor refund a payment of that provider.
pub fn takes_transfers(event: &Event) -> bool {
    event.plugins.iter().any(|plugin| plugin == "pretix.plugins.banktransfer")
}

impl Receipt<'_> {
    pub fn step(&self, event: &Event, order: &Found<Order>) -> Result<Step> {
        let (provider, way) = match self.transfer.is_some() && takes_transfers(event) {
            true => ("banktransfer", say!(paid_by_transfer)),
            false => ("manual", say!(paid_by_hand)),
        };
        let mut fields = mail_flag(event, self.send_email)
            .exact_money("amount", say!(payment_amount), Some(self.amount))
            .put("provider", say!(paid_by), provider, way)
            .technical("state", "confirmed");
        if let Some(evidence) = &self.transfer {
            fields = fields.object("info", Text::default(), evidence.fields(event, self.amount));
        }
        let title = say!(book_payment, amount = event.locale.money(self.amount), code = order.code);
        Ok(order_step(order, title, "payments", fields)?
            .reports(Verb::Created, "payment", &["local_id", "state", "amount", "provider"])
            .telling("event", event.slug.as_str())
            .telling("order", order.code.as_str()))
    }
}

impl Evidence<'_> {
    /// Under the names that the bank transfer plugin reads, for its page and for refunds.
    fn fields<'a>(&self, event: &'a Event, amount: Money) -> Fields<'a> {
        let known = |value: &Personal| Some(value.clone()).filter(|value| !value.is_empty());
        let mut fields = Fields::new(&event.locale);
        if let Some(day) = self.day {
            fields = fields.put("date", say!(date), day.to_string(), Time::day(day));
        }
        fields
            .personal("payer", say!(bank_payer), known(&self.payer.name))
            .personal("iban", say!(bank_iban), known(&self.payer.iban))
            .personal("bic", say!(bank_bic), known(&self.payer.bic))
            .minor("bic")
            .personal("reference", say!(bank_reference), known(self.reference))
            .technical("full_amount", amount.to_string())
    }
}

/// pretix would go on waiting for the buyer's transfer even after the order has been paid.
pub fn finish(
    mut part: Part,
    event: &Event,
    order: &Found<Order>,
    course: &Course,
) -> Result<Part> {
    let is_paid = course.outcomes.iter().all(|after| after.status == OrderStatus::Paid);
    let is_awaited = |payment: &&Payment| payment.provider == "banktransfer" && payment.is_open();
    if is_paid && takes_transfers(event) {
        for payment in order.payments.iter().filter(is_awaited) {
            let path = order.path.join("payments").key(payment.local_id).join("cancel");
            let title = say!(stop_awaiting_transfer, code = order.code);
            let step = Step::post(title, path, Fields::new(&event.locale))?;
            part = part.step(step.witnessed_by(Probe::object(&order.path, Order::ACCOUNT)));
        }
    }
    Ok(part.irreversible(say!(payment_is_final)))
}
