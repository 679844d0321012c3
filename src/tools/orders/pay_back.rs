//! Refunding what an order is overpaid by, once tickets have been cancelled or changed.

use super::refund::{Payout, Provider, can_send_back};
use crate::shop::order::OrderRecord;
use crate::toolkit::prelude::*;
use crate::tools::shared::gift_cards::CardRefunds;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Refunds {
    #[default]
    #[serde(alias = "false", alias = "no")]
    None,
    #[serde(alias = "true", alias = "yes")]
    Manual,
    Original,
    #[serde(alias = "gift_card")]
    Giftcard,
}

#[derive(Clone, Copy, Default)]
pub struct PayBack<'a> {
    refunds: Refunds,
    cards: Option<CardRefunds<'a>>,
}

impl<'a> PayBack<'a> {
    pub async fn gather(cx: &Context, event: &'a Event, refunds: Option<Refunds>) -> Result<Self> {
        let refunds = refunds.unwrap_or_default();
        let cards = match refunds {
            Refunds::Giftcard => Some(CardRefunds::gather(cx, event).await?),
            _ => None,
        };
        Ok(Self { refunds, cards })
    }

    pub fn is_wanted(self) -> bool {
        self.refunds != Refunds::None
    }

    /// Refunds what the part's steps leave over.
    pub fn overpayment(self, part: Part, shop: &Shop, order: &OrderRecord) -> Result<Part> {
        Ok(match part.course(shop, order)?.highest_price() {
            Some(price) => self.amount(part, &shop.event, order, order.held() - price)?,
            None => part.when(self.is_wanted() && order.held().is_positive(), |part| {
                part.fact(say!(refund), say!(no_refund_without_total))
                    .caution(Caution::RefundUnknown)
            }),
        })
    }

    pub fn amount(
        self,
        mut part: Part,
        event: &Event,
        order: &Found<Order>,
        mut owed: Money,
    ) -> Result<Part> {
        if !owed.is_positive() || !self.is_wanted() {
            return Ok(part);
        }
        part = part.fact(say!(refund), event.locale.money(owed));
        // Whether a bank transfer can be sent back does not show, and a refusal would leave no refund at all.
        let sendable = |payment: &&Payment| {
            self.refunds == Refunds::Original
                && can_send_back(payment)
                && payment.provider != "banktransfer"
        };
        for payment in order.payments.iter().filter(sendable) {
            let amount = owed.min(order.refundable_from(payment));
            if amount.is_positive() {
                let (provider, payment) = (Provider::Original, Some(payment));
                part = Payout { amount, provider, payment, ..Payout::default() }
                    .add_to(part, event, order)?;
                owed = owed - amount;
            }
        }
        if !owed.is_positive() {
            return Ok(part);
        }
        let card = self.cards.filter(|_| order.email.as_email().is_ok());
        let part = part
            .when(self.refunds == Refunds::Original, |part| {
                part.note(say!(transfers_not_sent_back))
            })
            .when(self.cards.is_some() && card.is_none(), |part| {
                part.note(say!(no_card_without_email))
            });
        Payout { amount: owed, card, ..Payout::default() }.add_to(part, event, order)
    }
}
