use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Resource, resource};
use crate::domain::{Currency, EventSlug, Id, Money, Text, Time, say};
use crate::pretix::Translations;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct EventDetails {
    pub slug: EventSlug,
    pub name: String,
    pub live: bool,
    pub testmode: bool,
    pub is_public: bool,
    pub currency: Currency,
    pub timezone: String,
    pub date_from: Time,
    pub date_to: Option<Time>,
    pub date_admission: Option<Time>,
    pub presale_start: Option<Time>,
    pub presale_end: Option<Time>,
    pub location: Option<String>,
    pub has_subevents: bool,
    pub plugins: Vec<String>,
    pub public_url: Option<String>,
    pub translations: Option<Translations>,
}

impl Resource for EventDetails {
    const COLLECTION: &'static str = "events";
    const NOUN: &'static str = "event";
    const LISTED_BY: &'static str = "list_events";

    fn kind() -> Text {
        say!(kind_event)
    }

    fn key(&self) -> String {
        self.slug.to_string()
    }

    fn name(&self) -> Text {
        self.name.clone().into()
    }

    fn control_page(&self) -> String {
        String::new()
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Subevent {
    pub id: Id,
    pub name: String,
    pub active: bool,
    pub is_public: bool,
    pub date_from: Time,
    pub date_to: Option<Time>,
    pub date_admission: Option<Time>,
    pub presale_start: Option<Time>,
    pub presale_end: Option<Time>,
    pub location: Option<String>,
    pub item_price_overrides: Vec<PriceOverride>,
    pub variation_price_overrides: Vec<PriceOverride>,
    pub translations: Option<Translations>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct PriceOverride {
    pub item: Option<Id>,
    pub variation: Option<Id>,
    pub price: Option<Money>,
    #[serde(default)]
    pub disabled: bool,
}

impl Resource for Subevent {
    const COLLECTION: &'static str = "subevents";
    const NOUN: &'static str = "date";
    const LISTED_BY: &'static str = "list_subevents";

    fn kind() -> Text {
        say!(kind_date)
    }

    fn key(&self) -> String {
        self.id.to_string()
    }

    /// The dates of a series usually share one name.
    fn name(&self) -> Text {
        Text::from(&self.name) + ", " + self.date_from.wall_clock()
    }

    fn control_page(&self) -> String {
        format!("subevents/{}/", self.id)
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct TaxRule {
    pub id: Id,
    pub name: String,
    pub rate: Money,
    pub price_includes_tax: bool,
    #[serde(default)]
    pub default: bool,
    pub translations: Option<Translations>,
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    pub exceptions: TaxExceptions,
}

/// How a tax rule depends on the buyer's address.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct TaxExceptions {
    pub code: Option<String>,
    pub keep_gross_if_rate_changes: bool,
    pub eu_reverse_charge: bool,
    pub home_country: Option<String>,
    pub custom_rules: Option<Vec<CustomTaxRule>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct CustomTaxRule {
    pub country: String,
    pub address_type: String,
    pub action: Option<String>,
    pub rate: Option<Money>,
    pub code: Option<String>,
}

resource!(
    TaxRule,
    "tax rule",
    say!(kind_tax_rule),
    name,
    "taxrules",
    "list_tax_rules",
    "settings/tax/ID/"
);

impl TaxRule {
    /// "VAT 19 %, included".
    pub fn describe(&self) -> Text {
        let (name, rate) = (&self.name, self.rate.as_percent());
        match self.price_includes_tax {
            true => say!(tax_included, name, rate),
            false => say!(tax_on_top, name, rate),
        }
    }
}
