use super::Offer;
use crate::domain::{Text, say};
use crate::pretix::Translations;
use crate::toolkit::prelude::*;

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

    pub fn fields(self, fields: Fields, position: u32) -> (Text, Fields) {
        let fields = fields
            .name("value", say!(name), Some(self.value))
            .money("default_price", say!(price), self.default_price)
            .technical("position", position);
        (say!(variation_number, number = position + 1), fields)
    }
}

/// Add a variation to a product that has some already. It sells once update_quota puts it in a quota.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Product id.
    item_id: Id,
    /// Its name.
    #[schemars(length(max = 255))]
    value: String,
    #[serde(flatten)]
    offer: Offer,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let item = event.find::<Item>(args.item_id).await?;
    if !item.has_variations {
        return Err(Problem::conflict(format!(
            "pretix cannot give {} its first variation.",
            item.title()
        ))
        .next("Create a new product with `variations` instead."));
    }
    let mut offer = args.offer.new_one();
    offer.position = offer.position.or(u32::try_from(item.variations.len()).ok());
    let fields =
        offer.add_to(cx.fields(&event).name("value", say!(name), Some(args.value.clone())));
    let step = fields.create::<Variation>(&item.path.join("variations"), args.value.trim())?;
    let part = Part::on(
        &event,
        &item,
        say!(create_variation, name = args.value.trim(), product = item.title()),
    );
    Ok(Part { target: None, ..part }.step(step))
}

/// Change one variation of a product. Orders already placed keep their price.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Product id.
    item_id: Id,
    /// Its id.
    variation_id: Id,
    /// Its name.
    #[schemars(length(max = 255))]
    value: Option<String>,
    #[serde(flatten)]
    offer: Offer,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let item = event.find::<Item>(args.item_id).await?;
    let variation =
        event.find_in::<Variation>(&item.path.join("variations"), args.variation_id).await?;
    let fields =
        args.offer.add_to(cx.changes(&event, &variation).name("value", say!(name), args.value));
    let part = Part::update(&event, &variation, fields)?.fact(say!(product), item.name.as_str());
    Ok(Part { control_page: Some(event.control_page(&item.control_page())), ..part })
}
