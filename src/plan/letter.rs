//! A mail that the server itself sends: an announcement, or one that follows a step.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::campaign::Wording;
use super::{EventRef, Part, Plan};
use crate::domain::{Id, OrderCode, Personal, Pseudonym, Text, say};

/// Each recipient gets a copy of their own, in their language.
#[derive(Clone, Serialize, Deserialize)]
pub struct Letter {
    pub event: EventRef,
    pub shop_url: String,
    /// The first is for those whose language has none.
    pub wordings: Vec<Wording>,
    pub recipients: Vec<Recipient>,
    /// Its secret is read from pretix just before the letter leaves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gift_card: Option<GiftCardSource>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GiftCardSource {
    /// What that step of the same part creates.
    Step(u32),
    /// An earlier action has created it.
    Known(Id),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Recipient {
    pub address: Address,
    pub language: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<OrderCode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub voucher_code: Option<String>,
}

/// All but a given one are read from the recipient's order, and must still have that hash.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Address {
    Given { email: String, name: String },
    Buyer(Pseudonym),
    Attendee { ticket: Id, person: Pseudonym },
}

impl Address {
    pub fn person(&self) -> Option<Pseudonym> {
        match self {
            Self::Given { .. } => None,
            Self::Buyer(person) | Self::Attendee { person, .. } => Some(*person),
        }
    }
}

impl Recipient {
    pub fn given(email: &Personal, name: &Personal, language: String) -> Self {
        let [email, name] = [email, name].map(|value| value.reveal().trim().to_owned());
        let address = Address::Given { email, name };
        Self { address, language, order: None, date: None, voucher_code: None }
    }

    /// Their address, or else their order.
    pub fn describe(&self) -> Text {
        let code = self.order.as_ref().map_or("", OrderCode::as_str);
        match &self.address {
            Address::Given { email, .. } => Text::from(&Personal::from(email.clone())),
            Address::Buyer(_) => say!(buyer_of_order, code),
            Address::Attendee { .. } => say!(attendee_of_order, code),
        }
    }
}

impl Letter {
    /// A voucher is an offer, so it has an unsubscribe link and respects opt-outs.
    pub fn is_offer(&self) -> bool {
        self.recipients.first().is_some_and(|first| first.voucher_code.is_some())
    }
}

impl Part {
    pub fn letters(&self) -> impl Iterator<Item = &Letter> {
        self.steps.iter().filter_map(|step| step.letter.as_deref())
    }
}

impl Plan {
    pub fn has_letters(&self) -> bool {
        self.announcement.is_some() || self.parts.iter().any(|part| part.letters().count() > 0)
    }

    /// By the index of its part and of its step. An announcement is its plan's only letter.
    pub fn letter_at(&self, (part, step): (u32, u32)) -> Option<&Letter> {
        let of_step = || self.parts.get(part as usize)?.steps.get(step as usize)?.letter.as_deref();
        self.announcement.as_ref().or_else(of_step)
    }
}
