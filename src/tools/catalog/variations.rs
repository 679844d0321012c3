use crate::pretix::Translations;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct NewVariation {
    /// Its name.
    #[schemars(length(max = 255))]
    value: String,
    /// Default: the product's.
    default_price: Option<Amount>,
    /// Of `value`, by language code.
    #[serde(default)]
    translations: Translations,
}

impl NewVariation {
    pub fn split(mut self) -> (Self, Extras) {
        let extras =
            Extras { translations: std::mem::take(&mut self.translations), ..Extras::default() };
        (self, extras)
    }

    pub fn fields(self, fields: Fields, position: u32) -> (String, Fields) {
        let fields = fields
            .name("value", "Name", Some(self.value))
            .money("default_price", "Price", self.default_price)
            .technical("position", position);
        (format!("Variation {}", position + 1), fields)
    }
}
