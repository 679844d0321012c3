use super::ticket_fate::{self, TicketFate};
use crate::domain::{Text, say};
use crate::shop::order::OrderRecord;
use crate::toolkit::prelude::*;
use crate::tools::shared::gift_cards::CardRefunds;
use crate::tools::shared::orders::{about_order, gather, order_step};

const CARD_ID: &str = "{gift card}";

/// These have nobody to send money back through.
const NO_WAY_BACK: [&str; 4] = ["manual", "free", "boxoffice", "offsetting"];

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Provider {
    #[default]
    Manual,
    Original,
    #[serde(alias = "gift_card")]
    Giftcard,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ManualState {
    Created,
    Done,
}

/// Give money back for an order, never more than was paid and not yet refunded. The tickets stay
/// valid and the total is lowered to match, unless you set mark_canceled or mark_pending. A gift card
/// that the amount covers is cancelled.
#[derive(Deserialize, JsonSchema)]
pub struct RefundArgs {
    event: EventSlug,
    code: OrderCode,
    /// Such as "20.00".
    amount: Amount,
    /// manual (default) only records it and a person sends the money; original has pretix send it;
    /// giftcard mails the buyer a gift card.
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
    /// The money goes onto a new gift card.
    pub card: Option<CardRefunds<'a>>,
    pub comment: Option<Personal>,
    pub fate: TicketFate,
}

pub async fn refund_order(cx: Context, args: RefundArgs) -> Result<Part> {
    let (shop, order) = gather(&cx, &args.event, &args.code).await?;
    let card = match args.provider {
        Some(Provider::Giftcard) => Some(CardRefunds::gather(&cx, &shop.event).await?),
        _ => None,
    };
    plan(args, &shop, &order, card)
}

pub(super) fn plan(
    args: RefundArgs,
    shop: &Shop,
    order: &OrderRecord,
    card: Option<CardRefunds>,
) -> Result<Part> {
    let event = &shop.event;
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
    let fate = TicketFate::of(args.mark_canceled, args.mark_pending)?;
    if provider != Provider::Manual && args.state.is_some() {
        return Err(Problem::invalid(
            "state: is for manual refunds; the payment provider sets it otherwise.",
        ));
    }
    let not_overpaid = (amount + order.due().min(Money::ZERO)).at_least_zero();
    let payment = choose_payment(event, order, args.payment, provider, amount)?;
    let (part, fate) =
        fate.prepare(about_order(event, order, Text::default()), shop, order, not_overpaid)?;
    let part = part.when(provider == Provider::Original, |part| match part.steps.is_empty() {
        true => part,
        false => part.note(say!(change_stays_if_refused)),
    });
    let is_sent = args.state == Some(ManualState::Done);
    let payout = Payout { amount, provider, payment, is_sent, card, comment: args.comment, fate };
    let mut part = payout.add_to(part, event, order)?;
    let course = part.course(shop, order)?;
    let ends_as = |status| course.outcomes.iter().all(|after| after.status == status);
    if fate == TicketFate::Cancel && !ends_as(OrderStatus::Canceled) {
        // Names the cause, if the order cannot be cancelled at all.
        part.clone()
            .step(super::cancel::cancel_step(event, order, Money::ZERO, false, None)?)
            .course(shop, order)?;
        return Err(Problem::invalid(
            "mark_canceled: pretix ignores it when only an overpayment is returned; use \
             cancel_order.",
        ));
    }
    // A refund through the provider makes an expired order pending, without a look at the quotas.
    if order.status == OrderStatus::Expired && ends_as(OrderStatus::Pending) {
        let fields = Fields::new(&event.locale);
        part = part.step(
            order_step(order, say!(keep_expired_order, code = order.code), "mark_expired", fields)?
                .unreported(),
        );
    }
    let refund = say!(refund_on_order, amount = money(amount), code = order.code);
    Ok(part.saying(ticket_fate::describe(refund, &course)))
}

impl Payout<'_> {
    pub fn add_to(self, part: Part, event: &Event, order: &Found<Order>) -> Result<Part> {
        let fields = Fields::new(&event.locale)
            .technical("amount", String::from(self.amount))
            .personal("comment", say!(comment), self.comment.filter(|comment| !comment.is_empty()))
            .technical("mark_canceled", self.fate == TicketFate::Cancel);
        let card_step = part.steps.len() as u32;
        let (part, path, fields) = match (self.provider, self.payment) {
            (Provider::Original, Some(payment)) => {
                let part = part
                    .fact(
                        say!(sent_back_through),
                        say!(
                            provider_and_payment,
                            provider = payment.provider,
                            payment = payment.local_id
                        ),
                    )
                    .irreversible(say!(money_is_sent_back))
                    .when(payment.provider == "banktransfer", |part| {
                        part.note(say!(transfer_needs_iban))
                    });
                (part, order.path.join("payments").key(payment.local_id).join("refund"), fields)
            }
            _ => {
                let fields = fields
                    .technical("provider", if self.card.is_some() { "giftcard" } else { "manual" })
                    .technical("source", "admin")
                    .technical(
                        "state",
                        if self.is_sent || self.card.is_some() { "done" } else { "created" },
                    )
                    .technical("payment", self.payment.map(|payment| payment.local_id.0))
                    .technical("mark_pending", self.fate == TicketFate::Unpay);
                let card = Fields::new(&event.locale).technical("gift_card", CARD_ID);
                let fields =
                    fields.when(self.card.is_some(), |own| own.object("info", "info".into(), card));
                let part = if let Some(CardRefunds { terms, .. }) = self.card {
                    // pretix only records such a refund, so the card is made first.
                    let fields = Fields::new(&event.locale);
                    part.step(
                        terms
                            .step(fields, self.amount, &event.locale, order.testmode)?
                            .unreported(),
                    )
                    .irreversible(say!(card_is_final))
                } else if self.is_sent {
                    part.note(say!(records_sent_money)).irreversible(say!(completed_refund_stays))
                } else {
                    part.note(say!(person_must_send_money))
                };
                (part, order.path.join("refunds"), fields)
            }
        };
        let mut step = Step::post(
            say!(refund_on_order, amount = event.locale.money(self.amount), code = order.code),
            path,
            fields,
        )?
        .witnessed_by(Probe::object(&order.path, &["refunds.local_id"]))
        .reports(Verb::Created, "refund", &["local_id", "state", "amount", "provider"])
        .telling("order", order.code.to_string());
        let Some(card) = self.card else { return Ok(part.step(step)) };
        step.late_ids.push(LateId { slot: CARD_ID.to_owned(), source: IdSource::Step(card_step) });
        card.mail(part.step(step), order, self.amount)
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
    if id.is_none() && provider != Provider::Original {
        return Ok(None);
    }
    let usable = |payment: &&Payment| {
        payment.is_received() && (provider != Provider::Original || can_send_back(payment))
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
