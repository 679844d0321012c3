//! What is on sale: products, quotas, categories, questions and discounts.

pub(super) mod availability;
mod products;
mod quotas;
mod variations;

use super::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::Guarded;
    const TEXTS: &[&str] = &["name", "description"];
    vec![
        Tool::list("list_products", products::list),
        Tool::read("get_product", products::get),
        Tool::write("create_product", Guarded, products::create).additive().translating(TEXTS),
        Tool::write("update_product", Guarded, products::update)
            .idempotent()
            .translating(TEXTS)
            .clearing(&[
                "category",
                "tax_rule",
                "description",
                "available_from",
                "available_until",
                "max_per_order",
            ]),
        Tool::write("create_quota", Guarded, quotas::create).additive(),
    ]
}

// What products and their variations have in common.
#[derive(Deserialize, JsonSchema)]
struct Offer {
    /// Price, such as "19.50".
    default_price: Option<Amount>,
    /// Can be bought.
    active: Option<bool>,
    /// Markdown.
    description: Option<String>,
    /// Sort order.
    position: Option<u32>,
    /// Sales start.
    available_from: Option<When>,
    /// Sales end.
    available_until: Option<When>,
    /// Only with a voucher.
    hide_without_voucher: Option<bool>,
}

impl Offer {
    fn add_to(self, fields: Fields) -> Fields {
        fields
            .money("default_price", "Price", self.default_price)
            .plain("active", "Active", self.active)
            .text("description", "Description", self.description)
            .plain("position", "Sort order", self.position)
            .start("available_from", "On sale from", self.available_from)
            .end("available_until", "On sale until", self.available_until)
            .in_order("available_from", "available_until")
            .plain("hide_without_voucher", "Hidden without a voucher", self.hide_without_voucher)
    }

    /// With pretix's default spelled out.
    fn new_one(self) -> Self {
        Self { active: self.active.or(Some(true)), ..self }
    }
}
