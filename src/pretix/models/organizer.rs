//! What belongs to the organizer, and so to all of its events.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::{Currency, EventSlug, Id, Money, OrderCode, Personal, Time};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct GiftCard {
    pub id: Id,
    /// What is left on it.
    pub value: Money,
    pub currency: Currency,
    pub issuance: Time,
    pub expires: Option<Time>,
    pub testmode: bool,
}

#[derive(Clone, Deserialize)]
pub struct GiftCardTransaction {
    pub datetime: Time,
    pub value: Money,
    pub event: Option<EventSlug>,
    pub order: Option<OrderCode>,
    pub text: Personal,
}

#[derive(Clone, Deserialize)]
pub struct Customer {
    pub identifier: String,
    pub name: Personal,
    pub email: Personal,
    pub is_active: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Membership {
    pub id: Id,
    pub customer: String,
    pub membership_type: Id,
    pub date_start: Time,
    pub date_end: Time,
    pub testmode: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Device {
    pub device_id: Id,
    pub name: String,
    pub all_events: bool,
    pub limit_events: Vec<EventSlug>,
    /// full, or one of the pretixscan profiles, which only scan.
    pub security_profile: String,
    /// When it was paired. Absent until then.
    pub initialized: Option<Time>,
    pub revoked: bool,
}
