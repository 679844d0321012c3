use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Resource;
use crate::domain::{Id, Money, Personal, Time};
use crate::pretix::Locale;

#[derive(Clone, Deserialize)]
pub struct Voucher {
    pub code: Personal,
    pub comment: Personal,
    pub budget: Option<Money>,
    pub budget_used: Option<Money>,
    #[serde(flatten)]
    pub terms: VoucherTerms,
}

/// All of a voucher that any agent may see.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct VoucherTerms {
    pub id: Id,
    pub price_mode: PriceMode,
    pub value: Option<Money>,
    pub max_usages: u64,
    pub redeemed: u64,
    pub valid_until: Option<Time>,
    pub item: Option<Id>,
    pub variation: Option<Id>,
    pub quota: Option<Id>,
    pub subevent: Option<Id>,
    pub block_quota: bool,
    pub allow_ignore_quota: bool,
    pub show_hidden_items: bool,
    pub tag: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PriceMode {
    None,
    Set,
    Subtract,
    Percent,
}

impl PriceMode {
    pub fn describe(self, value: Money, locale: &Locale) -> String {
        match self {
            Self::None => "no discount".to_owned(),
            Self::Set if value == Money::ZERO => "free of charge".to_owned(),
            Self::Set => format!("price set to {}", locale.money(value)),
            Self::Subtract => format!("{} off", locale.money(value)),
            Self::Percent => format!("{} off", value.as_percent()),
        }
    }

    /// How much less than `price` a buyer pays.
    pub fn saving(self, value: Money, price: Money, locale: &Locale) -> Money {
        match self {
            Self::None => Money::ZERO,
            Self::Set => (price - value).max(Money::ZERO),
            Self::Subtract => value.min(price),
            Self::Percent => {
                price - price.share(Money::HUNDRED - value, Money::HUNDRED, &locale.currency)
            }
        }
    }
}

impl Resource for Voucher {
    const COLLECTION: &'static str = "vouchers";
    const NOUN: &'static str = "voucher";
    const LISTED_BY: &'static str = "list_vouchers";

    fn key(&self) -> String {
        self.terms.id.to_string()
    }

    fn name(&self) -> String {
        format!("#{}", self.terms.id)
    }

    fn control_page(&self) -> String {
        format!("vouchers/{}/", self.terms.id)
    }

    fn title(&self) -> String {
        format!("voucher {}", self.name())
    }
}
