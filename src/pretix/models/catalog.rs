use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Subevent, resource};
use crate::domain::{Id, Money, Text, Time, ToText, say};
use crate::pretix::{Locale, Names, Translations};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    pub id: Id,
    pub name: String,
    pub active: bool,
    pub default_price: Money,
    pub free_price: bool,
    pub category: Option<Id>,
    pub tax_rule: Option<Id>,
    pub tax_rate: Money,
    pub admission: bool,
    pub description: Option<String>,
    pub position: i64,
    pub available_from: Option<Time>,
    pub available_until: Option<Time>,
    pub require_voucher: bool,
    pub hide_without_voucher: bool,
    pub require_approval: bool,
    pub require_bundling: bool,
    pub min_per_order: Option<u64>,
    pub max_per_order: Option<u64>,
    pub has_variations: bool,
    pub variations: Vec<Variation>,
    pub addons: Vec<Addon>,
    /// What always comes with it; its price covers these.
    pub bundles: Vec<Bundle>,
    pub translations: Option<Translations>,
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    pub rules: ItemRules,
}

/// What only planners need to know of a product.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ItemRules {
    pub issue_giftcard: bool,
    pub require_membership: bool,
    pub grant_membership_type: Option<Id>,
    pub media_policy: Option<String>,
    pub validity_mode: Option<String>,
    pub validity_fixed_from: Option<Time>,
    pub validity_fixed_until: Option<Time>,
    pub validity_dynamic_duration_months: Option<u32>,
    pub validity_dynamic_duration_days: Option<u32>,
    pub validity_dynamic_duration_hours: Option<u32>,
    pub validity_dynamic_duration_minutes: Option<u32>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Bundle {
    pub bundled_item: Id,
    pub bundled_variation: Option<Id>,
    pub count: u64,
    pub designated_price: Money,
}

resource!(Item, "product", say!(kind_product), name, "items", "list_products", "items/ID/");

impl Item {
    pub fn variation(&self, id: Option<Id>) -> Option<&Variation> {
        self.variations.iter().find(|variation| Some(variation.id) == id)
    }

    /// The list price, by pretix's order of precedence.
    pub fn price(&self, variation: Option<&Variation>, date: Option<&Subevent>) -> Money {
        let on_date = |item: Option<Id>, variation: Option<Id>| {
            let date = date?;
            let mut all = date.item_price_overrides.iter().chain(&date.variation_price_overrides);
            all.find(|entry| entry.item == item && entry.variation == variation)?.price
        };
        variation
            .and_then(|variation| on_date(None, Some(variation.id)).or(variation.default_price))
            .or_else(|| on_date(Some(self.id), None))
            .unwrap_or(self.default_price)
    }

    pub fn needs_membership(&self, variation: Option<Id>) -> bool {
        self.rules.require_membership
            || self.variation(variation).is_some_and(|variation| variation.require_membership)
    }

    /// Each variation, or the product itself (`None`) when it has none.
    pub fn offers(&self) -> Vec<Option<&Variation>> {
        if self.variations.is_empty() {
            vec![None]
        } else {
            self.variations.iter().map(Some).collect()
        }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Variation {
    pub id: Id,
    pub value: String,
    pub active: bool,
    /// Absent when the product's price applies.
    pub default_price: Option<Money>,
    pub price: Money,
    pub description: Option<String>,
    pub position: i64,
    pub available_from: Option<Time>,
    pub available_until: Option<Time>,
    pub hide_without_voucher: bool,
    #[serde(default, skip_serializing)]
    #[schemars(skip)]
    pub require_approval: bool,
    #[serde(default, skip_serializing)]
    #[schemars(skip)]
    pub require_membership: bool,
    pub translations: Option<Translations>,
}

resource!(
    Variation,
    "variation",
    say!(kind_variation),
    value,
    "variations",
    "get_product",
    "items/"
);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Addon {
    pub addon_category: Id,
    pub min_count: u64,
    pub max_count: u64,
    pub price_included: bool,
    pub multi_allowed: bool,
}

impl Addon {
    pub fn describe(&self, category: &str) -> Text {
        let (least, most) = (self.min_count, self.max_count);
        match self.price_included {
            true => say!(addon_offer_free, least, most, category),
            false => say!(addon_offer, least, most, category),
        }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Category {
    pub id: Id,
    pub name: String,
    pub internal_name: Option<String>,
    pub description: Option<String>,
    pub position: i64,
    pub is_addon: bool,
    pub translations: Option<Translations>,
}

resource!(
    Category,
    "category",
    say!(kind_category),
    name,
    "categories",
    "list_categories",
    "categories/ID/"
);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Quota {
    pub id: Id,
    pub name: String,
    /// Absent when unlimited.
    pub size: Option<u64>,
    pub items: Vec<Id>,
    pub variations: Vec<Id>,
    pub subevent: Option<Id>,
    pub closed: bool,
    pub close_when_sold_out: bool,
}

resource!(Quota, "quota", say!(kind_quota), name, "quotas", "list_quotas", "quotas/ID/");

impl Quota {
    pub fn covers(&self, item: Id, variation: Option<Id>) -> bool {
        variation.map_or(self.items.contains(&item), |id| self.variations.contains(&id))
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    pub id: Id,
    pub question: String,
    #[serde(rename = "type")]
    pub kind: QuestionType,
    pub required: bool,
    pub identifier: String,
    pub items: Vec<Id>,
    pub options: Vec<QuestionOption>,
    pub position: i64,
    pub help_text: Option<String>,
    pub hidden: bool,
    pub ask_during_checkin: bool,
    pub translations: Option<Translations>,
}

/// S line, T text, N number, B yes/no, C one choice, M several, F file, D date, H time, W both, CC country, TEL phone.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum QuestionType {
    #[serde(rename = "S", alias = "string")]
    OneLine,
    #[serde(rename = "T", alias = "text")]
    Text,
    #[serde(rename = "N", alias = "number")]
    Number,
    #[serde(rename = "B", alias = "boolean")]
    YesOrNo,
    #[serde(rename = "C", alias = "choice")]
    OneChoice,
    #[serde(rename = "M", alias = "multiple_choice")]
    SeveralChoices,
    #[serde(rename = "F", alias = "file")]
    File,
    #[serde(rename = "D", alias = "date")]
    Date,
    #[serde(rename = "H", alias = "time")]
    Time,
    #[serde(rename = "W", alias = "datetime")]
    DateAndTime,
    #[serde(rename = "CC", alias = "country")]
    Country,
    #[serde(rename = "TEL", alias = "phone")]
    Phone,
}

impl ToText for QuestionType {
    fn to_text(&self) -> Text {
        match self {
            Self::OneLine => say!(answer_one_line),
            Self::Text => say!(answer_text),
            Self::Number => say!(answer_number),
            Self::YesOrNo => say!(answer_yes_or_no),
            Self::OneChoice => say!(answer_one_choice),
            Self::SeveralChoices => say!(answer_several_choices),
            Self::File => say!(answer_file),
            Self::Date => say!(answer_date),
            Self::Time => say!(answer_time),
            Self::DateAndTime => say!(answer_date_and_time),
            Self::Country => say!(answer_country),
            Self::Phone => say!(answer_phone),
        }
    }
}

impl QuestionType {
    pub fn has_options(self) -> bool {
        matches!(self, Self::OneChoice | Self::SeveralChoices)
    }
}

resource!(
    Question,
    "question",
    say!(kind_question),
    question,
    "questions",
    "list_questions",
    "questions/ID/"
);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct QuestionOption {
    pub id: Id,
    pub answer: String,
    pub identifier: String,
    pub translations: Option<Translations>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Discount {
    pub id: Id,
    pub internal_name: String,
    pub active: bool,
    pub available_from: Option<Time>,
    pub available_until: Option<Time>,
    pub condition_all_products: bool,
    pub condition_limit_products: Vec<Id>,
    pub condition_min_count: u64,
    pub condition_min_value: Money,
    pub benefit_discount_matching_percent: Money,
    pub benefit_only_apply_to_cheapest_n_matches: Option<u64>,
    /// If not, the discount is on `benefit_limit_products`.
    pub benefit_same_products: bool,
    pub benefit_limit_products: Vec<Id>,
    /// In a series: mixed, same or distinct dates.
    pub subevent_mode: String,
    pub subevent_date_from: Option<Time>,
    pub subevent_date_until: Option<Time>,
}

resource!(
    Discount,
    "discount",
    say!(kind_discount),
    internal_name,
    "discounts",
    "list_discounts",
    "discounts/ID/"
);

impl Discount {
    /// Those that it names.
    pub fn products(&self) -> Vec<Id> {
        [&self.condition_limit_products[..], &self.benefit_limit_products].concat()
    }

    /// "10 % off when buying at least 5 of Regular ticket".
    pub fn describe(&self, names: &Names, locale: &Locale) -> Text {
        let off = self.benefit_discount_matching_percent.as_percent();
        let others = Text::join(names.products(&self.benefit_limit_products), ", ");
        let benefit =
            match (self.benefit_only_apply_to_cheapest_n_matches, self.benefit_same_products) {
                (None, true) => say!(amount_off, off),
                (Some(count), true) => say!(off_cheapest, off, count),
                (_, false) if others.is_empty() => say!(off_nothing, off),
                (None, false) => say!(off_others, off, others),
                (Some(count), false) => say!(off_cheapest_others, off, count, others),
            };
        let least = match self.condition_min_count {
            0 => locale.money(self.condition_min_value),
            count => count.to_text(),
        };
        let products = match self.condition_all_products {
            true => say!(any_product),
            false => Text::join(names.products(&self.condition_limit_products), ", "),
        };
        let rule = say!(discount_rule, benefit, least, products);
        let rule = match self.subevent_mode.as_str() {
            "same" => say!(discount_same_date, rule),
            "distinct" => say!(discount_different_dates, rule),
            _ => rule,
        };
        let [from, until] = [&self.subevent_date_from, &self.subevent_date_until]
            .map(|time| time.as_ref().map(|time| locale.time(time.at)));
        let from = from.map(|time| say!(discount_dates_from, time));
        let until = until.map(|time| say!(discount_dates_until, time));
        Text::join([Some(rule), from, until].into_iter().flatten(), ", ")
    }
}
