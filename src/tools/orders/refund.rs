use std::collections::BTreeMap;

use super::cancel::{FREED_SEATS, require_cancelable};
use super::{account_part, mail_flag, order_step, sending_invoices};
use crate::tools::prelude::*;

/// These have nobody to send money back through.
const NO_WAY_BACK: [&str; 4] = ["manual", "free", "boxoffice", "offsetting"];

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Provider {
    #[default]
    Manual,
    Original,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ManualState {
    Created,
    Done,
}

/// Give money back for an order, never more than was paid and not yet refunded. The tickets stay
/// valid and the total is lowered to match, unless you set mark_canceled or mark_pending.
#[derive(Deserialize, JsonSchema)]
pub struct RefundArgs {
    event: EventSlug,
    code: OrderCode,
    /// Such as "20.00".
    amount: Amount,
    /// manual (default) only records it and a person sends the money; original has pretix send it.
    provider: Option<Provider>,
    /// local_id of the payment to refund.
    payment: Option<Id>,
    /// Why; the buyer may see it.
    #[schemars(length(max = 190))]
    comment: Option<Personal>,
    /// For manual: created (default), or done if the money is sent already.
    state: Option<ManualState>,
    /// Also cancel the order.
    #[serde(default)]
    mark_canceled: bool,
    /// Make the order pending again, which invalidates its tickets.
    #[serde(default)]
    mark_pending: bool,
}

/// One refund, ready to become a step.
#[derive(Default)]
pub struct Payout<'a> {
    pub amount: Money,
    pub provider: Provider,
    pub payment: Option<&'a Payment>,
    pub is_sent: bool,
    pub comment: Option<Personal>,
    pub mark_canceled: bool,
    pub mark_pending: bool,
}

pub async fn refund_order(cx: Context, args: RefundArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    let money = |amount| event.locale.money(amount);
    let amount = args.amount.money(&event.currency).map_err(|problem| problem.at("amount"))?;
    let provider = args.provider.unwrap_or_default();
    if !amount.is_positive() {
        return Err(Problem::invalid("amount: must be more than zero."));
    }
    if amount > order.held() {
        let (paid, refunded, left) =
            (money(order.paid()), money(order.refunded()), money(order.held().max(Money::ZERO)));
        return Err(Problem::invalid(format!(
            "amount: order {} has only {left} left to refund ({paid} paid, {refunded} refunded).",
            order.code
        )));
    }
    if args.mark_canceled && args.mark_pending {
        return Err(Problem::invalid("Set mark_canceled or mark_pending, not both."));
    }
    if provider == Provider::Original && args.state.is_some() {
        return Err(Problem::invalid(
            "state: is for manual refunds; the payment provider sets it otherwise.",
        ));
    }
    let not_overpaid = (amount + order.due().min(Money::ZERO)).max(Money::ZERO);
    if args.mark_canceled {
        require_cancelable(&order)?;
        if provider == Provider::Original && !not_overpaid.is_positive() {
            return Err(Problem::invalid(
                "mark_canceled: pretix ignores it when only an overpayment is returned; use cancel_order.",
            ));
        }
    }
    let payout = Payout {
        amount,
        provider,
        payment: choose_payment(&event, &order, args.payment, provider, amount)?,
        is_sent: args.state == Some(ManualState::Done),
        comment: args.comment,
        mark_canceled: args.mark_canceled,
        mark_pending: args.mark_pending,
    };
    let turns_pending =
        args.mark_pending && not_overpaid.is_positive() && order.status == OrderStatus::Paid;
    let (sequel, status) = match order.status {
        _ if args.mark_canceled => (" and cancel it", "canceled".to_owned()),
        _ if turns_pending => {
            (" and make it unpaid again", "pending; the door refuses its tickets".to_owned())
        }
        OrderStatus::Paid if !order.positions.is_empty() => {
            ("; its tickets stay valid", "paid".to_owned())
        }
        other => ("", other.to_string()),
    };
    let mut part = account_part(
        &event,
        &order,
        format!("Refund {} on order {}{sequel}.", money(amount), order.code),
    )
    .outcome("Paid and not refunded", money(order.held()), money(order.held() - amount))
    .outcome("Status", order.status.to_string(), status)
    .when(args.mark_canceled, |part| {
        sending_invoices(part, &order)
            .money(Flow::Canceled, order.total)
            .money(Flow::OwedToBuyer, order.held() - amount)
            .irreversible(FREED_SEATS)
    });
    // Lowering an unpaid order's total would be a discount, and could even make it paid.
    if order.status == OrderStatus::Paid
        && not_overpaid.is_positive()
        && !args.mark_canceled
        && !args.mark_pending
    {
        // An underpaid order would turn pending, and the door would refuse its tickets.
        part = sending_invoices(part, &order).outcome("Order total", money(order.total), money(order.total - not_overpaid))
            .step(lower_total(&event, &order, not_overpaid)?)
            .irreversible("The credit stays on the order, and any invoice is reissued.")
 .when(provider == Provider::Original, |part| part.note("If the provider refuses, the credit stays; a manual refund of the same amount then completes it."));
    }
    payout.add_to(part, &event, &order)
}

impl Payout<'_> {
    pub fn add_to(self, part: Part, event: &Event, order: &Found<Order>) -> Result<Part> {
        let fields = Fields::new(&event.locale)
            .technical("amount", String::from(self.amount))
            .personal("comment", "Comment", self.comment.filter(|comment| !comment.is_empty()))
            .technical("mark_canceled", self.mark_canceled);
        let (part, path, fields) = match (self.provider, self.payment) {
            (Provider::Original, Some(payment)) => {
                let part = part
                    .fact("Sent back through", format!("{} (payment {})", payment.provider, payment.local_id))
                    .irreversible("pretix sends the money back, and it cannot be recalled.")
                    .when(payment.provider == "banktransfer", |part| {
                        part.note("A bank transfer is refunded only if the payer's IBAN is on file, and goes out with the next refund export.")
                    });
                (part, order.path.join("payments").key(payment.local_id).join("refund"), fields)
            }
            _ => {
                let fields = fields
                    .technical("provider", "manual")
                    .technical("source", "admin")
                    .technical("state", if self.is_sent { "done" } else { "created" })
                    .technical("payment", self.payment.map(|payment| payment.local_id.0))
                    .technical("mark_pending", self.mark_pending);
                let part = if self.is_sent {
                    part.note("This only records money that a person has sent already.")
                        .irreversible("A completed refund stays in the books.")
                } else {
                    part.note("This only records the refund: a person must send the money.")
                };
                (part, order.path.join("refunds"), fields)
            }
        };
        let step = Step::post(
            format!("Refund {} on order {}", event.locale.money(self.amount), order.code),
            path,
            fields,
        )?
        .witnessed_by(Probe::object(&order.path, &["refunds.local_id"]))
        .reports(Verb::Created, "refund", &["local_id", "state", "amount", "provider"])
        .telling("order", order.code.to_string());
        // After an interruption, a person may have finished the job by hand.
        let planned = part.effects.money.iter().filter(|(flow, ..)| *flow == Flow::Refund).count();
        let refunds = Check::count(
            format!("the refunds of order {}", order.code),
            &order.path.join("refunds"),
            order.refunds.len() + planned,
        );
        Ok(part.later_step(step, refunds).money(Flow::Refund, self.amount))
    }
}

pub fn can_send_back(payment: &Payment) -> bool {
    payment.state == "confirmed" && !NO_WAY_BACK.contains(&payment.provider.as_str())
}

fn choose_payment<'a>(
    event: &Event,
    order: &'a Order,
    id: Option<Id>,
    provider: Provider,
    amount: Money,
) -> Result<Option<&'a Payment>> {
    if id.is_none() && provider == Provider::Manual {
        return Ok(None);
    }
    let usable = |payment: &&Payment| {
        payment.is_received() && (provider == Provider::Manual || can_send_back(payment))
    };
    let fitting = order.payments.iter().filter(usable).filter(|payment| {
        id.is_none_or(|id| id == payment.local_id) && order.refundable_from(payment) >= amount
    });
    let cause = match fitting.collect::<Vec<_>>()[..] {
        [only] => return Ok(Some(only)),
        [] => "none fits this refund",
        _ => "several fit, so name one",
    };
    let choices = order.payments.iter().filter(usable).map(|payment| {
        format!(
            "{} ({}, {} left)",
            payment.local_id,
            payment.provider,
            event.locale.money(order.refundable_from(payment))
        )
    });
    Err(Problem::invalid(format!(
        "payment: {cause}. Payments that can be refunded this way: {}.",
        show_list(choices)
    ))
    .next("Name a payment, split the refund, or use provider manual."))
}

/// Adds a negative fee for each tax rule, in proportion, so that the tax goes down with the total.
fn lower_total(event: &Event, order: &Found<Order>, by: Money) -> Result<Step> {
    let tickets = order.positions.iter().map(|ticket| (ticket.tax_rule, ticket.price));
    let mut gross = BTreeMap::<Option<Id>, Money>::new();
    for (rule, amount) in tickets.chain(order.fees.iter().map(|fee| (fee.tax_rule, fee.value))) {
        let sum = gross.entry(rule).or_default();
        *sum += amount;
    }
    gross.retain(|_, sum| sum.is_positive());
    let (mut left, mut base) = (by, gross.values().copied().sum::<Money>());
    let shares = gross.into_iter().map(|(rule, sum)| {
        let share = left.share(sum, base, &event.currency);
        (left, base) = (left - share, base - sum);
        (rule, share)
    });
    let fees = shares
        .filter(|(_, share)| share.is_positive())
        .map(|(rule, share)| adjustment(event, order, -share, rule));
    let fields =
        mail_flag(event, false).technical("reissue_invoice", true).objects("create_fees", fees);
    order_step(order, "Lower the total of", "change", fields)
}

/// A fee that moves the order's total by `value`. pretix fails with a 500 without a description.
pub fn adjustment<'a>(
    event: &'a Event,
    order: &Order,
    value: Money,
    tax_rule: Option<Id>,
) -> (String, Fields<'a>) {
    let is_german = order.locale.as_deref().is_some_and(|language| language.starts_with("de"));
    let description = match (value.is_positive(), is_german) {
        (false, false) => "Refund",
        (false, true) => "Erstattung",
        (true, false) => "Correction of a refund",
        (true, true) => "Korrektur einer Erstattung",
    };
    let fee = Fields::new(&event.locale)
        .technical("fee_type", "other")
        .technical("value", String::from(value))
        .technical("description", description)
        .technical("tax_rule", tax_rule.map(|id| id.0));
    ("Adjustment".to_owned(), fee)
}
