//! The fields of a quota.

use serde_json::Value;

use crate::domain::{Text, ToText, say};
use crate::toolkit::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Contents {
    /// Product ids.
    pub items: Option<Vec<Id>>,
    /// Variation ids. Default: all of those products.
    pub variations: Option<Vec<Id>>,
}

impl Contents {
    /// Those to read for it, beside the quota's own. A variation does not say whose it is.
    pub fn products(&self) -> Products {
        let has_variations = self.variations.as_ref().is_some_and(|ids| !ids.is_empty());
        Products::only(self.items.iter().flatten().copied()).and(Products::all_if(has_variations))
    }

    /// pretix wants both lists, and wants them to agree.
    pub fn add_to<'a>(self, fields: Fields<'a>, products: &[Found<Item>]) -> Fields<'a> {
        if self.items.is_none() && self.variations.is_none() {
            return fields;
        }
        let held = |key| Vec::<Id>::deserialize(fields.resulting(key)).unwrap_or_default();
        let mut items = self.items.unwrap_or_else(|| {
            let has_none = |id: &Id| {
                products.iter().any(|product| product.id == *id && !product.has_variations)
            };
            held("items").into_iter().filter(has_none).collect()
        });
        let (mut chosen, kept) = (self.variations.unwrap_or_default(), held("variations"));
        for product in products {
            let own: Vec<Id> = product.variations.iter().map(|variation| variation.id).collect();
            if own.iter().any(|id| chosen.contains(id)) {
                items.push(product.id);
            } else if items.contains(&product.id) {
                let is_new = !own.iter().any(|id| kept.contains(id));
                chosen.extend(own.into_iter().filter(|id| is_new || kept.contains(id)));
            }
        }
        let variations: Vec<&Variation> =
            products.iter().flat_map(|product| &product.variations).collect();
        let has_none = chosen.is_empty() && kept.is_empty();
        fields
            .references("items", say!(products), Some(items), products)
            .references("variations", say!(variations), Some(chosen), &variations)
            .when(has_none, |fields| fields.minor("variations"))
    }
}

pub fn new_quota<'a>(
    event: &'a Event,
    name: &str,
    size: Option<u32>,
    mut contents: Contents,
    products: &[Found<Item>],
) -> Fields<'a> {
    contents.items.get_or_insert_default();
    let fields = Fields::new(&event.locale).label("name", say!(name), Some(name.to_owned())).put(
        "size",
        say!(size),
        size,
        show_size(&size.into()),
    );
    contents.add_to(fields, products)
}

pub fn show_size(size: &Value) -> Text {
    size.as_u64().map_or(say!(unlimited), |size| size.to_text())
}
