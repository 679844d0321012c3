//! A nudge as data: who gets which words, by which channel, and at what cost at most.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effects, EventRef, State, diff};
use crate::domain::{Channel, EventSlug, Id, Money, Pseudonym, Text, say};
use crate::shop::VoucherState;

#[derive(Clone, Serialize, Deserialize)]
pub struct Campaign {
    pub terms: Terms,
    /// Unless it is a standing rule, nobody else gets it.
    pub members: Vec<Member>,
    pub left_out: BTreeMap<Omission, u32>,
    /// The same by subject, for operators only.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub omitted: BTreeMap<String, Omission>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    #[serde(rename = "aim")]
    pub criteria: Criteria,
    /// The first is in the event's default language.
    pub wordings: Vec<Wording>,
    pub shop_url: String,
    pub discount: Option<Discount>,
    pub holdout_pct: u8,
    pub repeat_until: Option<Timestamp>,
    /// Those who are held out count too.
    pub most_recipients: u32,
    /// What policy judged, so that it can judge again after the plan is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effects: Option<Effects>,
    /// What the samples show for `{date}`. Each recipient gets the date of their own ticket.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sample_date: Option<Timestamp>,
}

/// All that decides who belongs to the audience.
#[derive(Clone, Serialize, Deserialize)]
pub struct Criteria {
    pub event: EventRef,
    pub trigger: Trigger,
    /// How far the trigger looks ahead or back.
    pub within_hours: Option<u16>,
    pub segment: Segment,
    /// In fallback order.
    pub channels: Vec<Channel>,
    /// The events whose orders make someone a past buyer.
    pub earlier_events: Vec<EventSlug>,
}

#[derive(
    Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, sqlx::Type, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Trigger {
    PaymentDue,
    OrderExpired,
    WaitingListOfferExpiring,
    EventUpcoming,
    NoShow,
    LapsedBuyer,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Segment {
    pub item: Option<Id>,
    pub subevent: Option<Id>,
    pub language: Option<String>,
    pub min_spent: Option<Money>,
    pub max_spent: Option<Money>,
    pub min_earlier_events: Option<u32>,
    pub max_earlier_events: Option<u32>,
    pub past_event: Option<EventSlug>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Wording {
    pub language: String,
    pub subject: String,
    pub message: String,
    /// Frozen, so that renaming the event cannot change an approved message.
    pub event_name: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Discount {
    pub percent: u8,
    pub valid_days: u8,
    /// pretix holds each voucher to this, whatever becomes of the prices.
    pub budget: Money,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    /// `EVENT/ORDER`, or `EVENT/#ENTRY` of the waiting list.
    pub subject: String,
    /// One message serves all subjects that share it.
    pub occasion: String,
    pub person: Pseudonym,
    pub channel: Channel,
}

/// Why someone gets no message.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Omission {
    AlreadyNudged,
    OptedOut,
    NoConsent,
    FrequencyCap,
    Undeliverable,
    NoChannel,
    DoorNotScanned,
    OverCap,
    NoLongerApplies,
    ContactChanged,
    Stopped,
    TooLate,
    TooEarly,
    DateInactive,
    OutsideSegment,
}

impl Terms {
    /// A nudge of the first format has no record of its effects, so they follow from its terms.
    pub fn judged_effects(&self) -> Effects {
        self.effects.clone().unwrap_or_else(|| {
            let held_out =
                if self.repeat_until.is_some() { 0 } else { u32::from(self.holdout_pct) };
            let nudges = self.most_recipients - self.most_recipients.saturating_mul(held_out) / 100;
            let voucher = self.discount.as_ref().map(|discount| VoucherState {
                uses: nudges.into(),
                saving: discount.budget,
                may_discount: true,
                ..VoucherState::default()
            });
            let after = State { nudges, vouchers: Vec::from_iter(voucher), ..State::default() };
            diff(&State::default(), &after, &self.criteria.event.currency)
        })
    }

    /// It asks people to order, which needs a shop that is open.
    pub fn invites(&self) -> bool {
        self.criteria.trigger.invites(self.discount.is_some())
    }

    /// It asks for something that is done in the shop, or links there, as every push message does.
    pub fn needs_shop(&self) -> bool {
        let links = |text: &String| text.contains("_url}") || text.contains(&self.shop_url);
        self.invites()
            || matches!(
                self.criteria.trigger,
                Trigger::PaymentDue | Trigger::WaitingListOfferExpiring
            )
            || self.criteria.channels.contains(&Channel::Push)
            || self.wordings.iter().any(|words| links(&words.subject) || links(&words.message))
    }
}

/// In that language, or else in a related one, or else the first.
pub fn wording_in<'a>(all: &'a [Wording], language: &str) -> Option<&'a Wording> {
    let base = |language: &str| language.split('-').next().map(str::to_owned);
    all.iter()
        .find(|wording| wording.language == language)
        .or_else(|| all.iter().find(|wording| base(&wording.language) == base(language)))
        .or(all.first())
}

impl Trigger {
    pub fn invites(self, has_discount: bool) -> bool {
        has_discount || matches!(self, Self::OrderExpired | Self::LapsedBuyer)
    }

    /// A reminder about what the person has already; any other needs consent.
    pub fn is_service(self) -> bool {
        matches!(self, Self::PaymentDue | Self::WaitingListOfferExpiring | Self::EventUpcoming)
    }

    pub fn title(self) -> Text {
        match self {
            Self::PaymentDue => say!(trigger_payment_due),
            Self::OrderExpired => say!(trigger_order_expired),
            Self::WaitingListOfferExpiring => say!(trigger_offer_expiring),
            Self::EventUpcoming => say!(trigger_event_upcoming),
            Self::NoShow => say!(trigger_no_show),
            Self::LapsedBuyer => say!(trigger_lapsed_buyer),
        }
    }
}

impl Omission {
    pub fn explain(self) -> Text {
        match self {
            Self::AlreadyNudged => say!(omitted_already_nudged),
            Self::OptedOut => say!(omitted_opted_out),
            Self::NoConsent => say!(omitted_no_consent),
            Self::FrequencyCap => say!(omitted_too_many),
            Self::Undeliverable => say!(omitted_undeliverable),
            Self::NoChannel => say!(omitted_no_channel),
            Self::DoorNotScanned => say!(omitted_door_not_scanned),
            Self::OverCap => say!(omitted_over_cap),
            Self::NoLongerApplies => say!(omitted_no_longer_applies),
            Self::ContactChanged => say!(omitted_contact_changed),
            Self::Stopped => say!(omitted_stopped),
            Self::TooLate => say!(omitted_too_late),
            Self::TooEarly => say!(omitted_too_early),
            Self::DateInactive => say!(omitted_date_inactive),
            Self::OutsideSegment => say!(omitted_outside_segment),
        }
    }
}
