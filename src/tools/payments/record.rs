//! One payment that a person has received.

use super::receipt::{Evidence, Receipt, finish, takes_transfers};
use super::statement::{Payer, iban};
use crate::domain::say;
use crate::shop::order::Course;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{about_order, gather, yes};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Provider {
    #[serde(alias = "cash")]
    Manual,
    #[serde(alias = "bank_transfer")]
    Banktransfer,
}

/// Record money received outside pretix for an order: a part, the rest, or too much. The order turns
/// paid once its total is covered. No money moves, and each call records another payment.
#[derive(Deserialize, JsonSchema)]
pub struct RecordArgs {
    event: EventSlug,
    code: OrderCode,
    /// What was received.
    amount: Amount,
    /// Default manual, such as cash; banktransfer if payer, iban or reference is given.
    provider: Option<Provider>,
    /// Who sent the transfer.
    payer: Option<Personal>,
    /// The payer's. With both, a refund can go back there.
    iban: Option<Personal>,
    /// The transfer's.
    reference: Option<Personal>,
    /// Mail the buyer a confirmation if the order turns paid.
    #[serde(default = "yes")]
    send_email: bool,
}

pub async fn record(cx: Context, args: RecordArgs) -> Result<Part> {
    let (shop, order) = gather(&cx, &args.event, &args.code).await?;
    let event = &shop.event;
    let amount = args.amount.money(&event.currency).map_err(|problem| problem.at("amount"))?;
    if !amount.is_positive() {
        return Err(Problem::invalid("amount: must be more than zero."));
    }
    let given = |value: Option<Personal>| {
        Personal::from(value.unwrap_or_default().reveal().trim().to_owned())
    };
    let (name, account, reference) = (given(args.payer), given(args.iban), given(args.reference));
    let has_details = [&name, &account, &reference].iter().any(|value| !value.is_empty());
    if has_details && args.provider == Some(Provider::Manual) {
        return Err(Problem::invalid(
            "payer, iban and reference go only with provider banktransfer.",
        ));
    }
    let iban = match iban(account.reveal()) {
        None if !account.is_empty() => {
            return Err(Problem::invalid("iban: is no IBAN, or its check digits are wrong."));
        }
        iban => iban.unwrap_or_default(),
    };
    let payer = Payer { name, iban, ..Payer::default() };
    let is_transfer = has_details || args.provider == Some(Provider::Banktransfer);
    let transfer =
        is_transfer.then_some(Evidence { day: None, payer: &payer, reference: &reference });
    let step = Receipt { amount, transfer, send_email: args.send_email }.step(event, &order)?;
    let course = Course::of(&shop, &order).with(&shop, &step.request)?;
    let is_repeat = order.payments.iter().any(|one| one.is_received() && one.amount == amount);
    let part = about_order(event, &order, summary(event, &order, amount))
        .step(step)
        .when(is_repeat, |part| part.note(say!(same_amount_paid_before)))
        .when(is_transfer && !takes_transfers(event), |part| {
            part.note(say!(transfer_booked_as_manual))
        });
    finish(part, event, &order, &course)
}

fn summary(event: &Event, order: &Order, received: Money) -> Text {
    let (amount, code) = (event.locale.money(received), &order.code);
    match order.due().at_least_zero() - received {
        left if left == Money::ZERO => say!(record_settling_payment, amount, code),
        left if left.is_positive() => {
            say!(record_part_payment, amount, code, left = event.locale.money(left))
        }
        left => say!(record_overpayment, amount, code, excess = event.locale.money(-left)),
    }
}
