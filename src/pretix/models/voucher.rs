use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Resource;
use crate::domain::{Id, Money, Personal, Text, Time, say};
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
    pub fn describe(self, value: Money, locale: &Locale) -> Text {
        match self {
            Self::None => say!(no_discount),
            Self::Set if value == Money::ZERO => say!(free_of_charge),
            Self::Set => say!(price_set_to, price = locale.money(value)),
            Self::Subtract => say!(amount_off, off = locale.money(value)),
            Self::Percent => say!(amount_off, off = value.as_percent()),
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

    fn kind() -> Text {
        say!(kind_voucher)
    }

    fn key(&self) -> String {
        self.terms.id.to_string()
    }

    fn name(&self) -> Text {
        format!("#{}", self.terms.id).into()
    }

    fn control_page(&self) -> String {
        format!("vouchers/{}/", self.terms.id)
    }

    fn title(&self) -> Text {
        say!(voucher_named, name = self.name())
    }
}
