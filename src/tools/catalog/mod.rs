//! What is on sale: products, quotas, categories, questions and discounts.

mod addons;
mod categories;
mod discounts;
mod products;
mod questions;
mod quotas;
mod variations;

use crate::domain::say;
use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::{Guarded, HighRisk};
    const VARIATION_TEXTS: &[&str] = &["value", "description"];
    const QUESTION_TEXTS: &[&str] = &["question", "help_text"];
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
        Tool::write("delete_product", HighRisk, products::delete).idempotent(),
        Tool::write("create_product_variation", Guarded, variations::create)
            .additive()
            .translating(VARIATION_TEXTS),
        Tool::write("update_product_variation", Guarded, variations::update)
            .idempotent()
            .translating(VARIATION_TEXTS)
            .clearing(&["default_price", "description", "available_from", "available_until"]),
        Tool::write("set_product_addons", Guarded, addons::set).idempotent(),
        Tool::list("list_quotas", quotas::list),
        Tool::list("get_availability", quotas::availability),
        Tool::write("create_quota", Guarded, quotas::create)
            .additive()
            .minding_empty(&["variations"]),
        Tool::write("update_quota", Guarded, quotas::update)
            .idempotent()
            .emptying(&["items", "variations"]),
        Tool::write("delete_quota", HighRisk, quotas::delete).idempotent(),
        Tool::list("list_categories", categories::list),
        Tool::write("create_category", Guarded, categories::create).additive().translating(TEXTS),
        Tool::write("update_category", Guarded, categories::update)
            .idempotent()
            .translating(TEXTS)
            .clearing(&["internal_name", "description"]),
        Tool::write("delete_category", HighRisk, categories::delete).idempotent(),
        Tool::list("list_questions", questions::list),
        Tool::write("create_question", Guarded, questions::create)
            .minding_empty(&["items"])
            .additive()
            .translating(QUESTION_TEXTS),
        Tool::write("update_question", Guarded, questions::update)
            .idempotent()
            .translating(QUESTION_TEXTS)
            .clearing(&["help_text"])
            .emptying(&["items", "options"]),
        Tool::write("delete_question", HighRisk, questions::delete).idempotent(),
        Tool::list("list_discounts", discounts::list),
        Tool::write("create_discount", Guarded, discounts::create).additive(),
        Tool::write("update_discount", Guarded, discounts::update)
            .idempotent()
            .clearing(&["available_from", "available_until"])
            .emptying(&["items"]),
        Tool::write("delete_discount", HighRisk, discounts::delete).idempotent(),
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
            .money("default_price", say!(price), self.default_price)
            .plain("active", say!(active), self.active)
            .text("description", say!(description), self.description)
            .plain("position", say!(sort_order), self.position)
            .start("available_from", say!(on_sale_from), self.available_from)
            .end("available_until", say!(on_sale_until), self.available_until)
            .in_order("available_from", "available_until")
            .plain(
                "hide_without_voucher",
                say!(hidden_without_a_voucher),
                self.hide_without_voucher,
            )
    }

    /// With pretix's default spelled out.
    fn new_one(self) -> Self {
        Self { active: self.active.or(Some(true)), ..self }
    }
}
