use super::availability::date_of;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
struct Contents {
    /// Product ids.
    items: Option<Vec<Id>>,
    /// Variation ids. Default: all of those products.
    variations: Option<Vec<Id>>,
}

impl Contents {
    /// pretix wants both lists, and wants them to agree.
    fn add_to<'a>(self, fields: Fields<'a>, products: &[Found<Item>]) -> Fields<'a> {
        if self.items.is_none() && self.variations.is_none() {
            return fields;
        }
        let (mut items, mut chosen) =
            (self.items.unwrap_or_default(), self.variations.unwrap_or_default());
        for product in products {
            let own: Vec<Id> = product.variations.iter().map(|variation| variation.id).collect();
            if own.iter().any(|id| chosen.contains(id)) {
                items.push(product.id);
            } else if items.contains(&product.id) {
                chosen.extend(own);
            }
        }
        let variations: Vec<&Variation> =
            products.iter().flat_map(|product| &product.variations).collect();
        let has_none = chosen.is_empty();
        fields
            .references("items", "Products", Some(items), products)
            .references("variations", "Variations", Some(chosen), &variations)
            .when(has_none, |fields| fields.minor("variations"))
    }
}

/// Add a quota: how many of some products can be sold. A product sells only while all its quotas have room.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Internal name.
    #[schemars(length(min = 1, max = 200))]
    name: String,
    /// Capacity. Default: unlimited.
    size: Option<u32>,
    #[serde(flatten)]
    contents: Contents,
    /// Date id; required in a series.
    subevent: Option<Id>,
}

pub async fn create(cx: Context, mut args: CreateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let (products, date) = tokio::try_join!(event.all::<Item>(), date_of(&event, args.subevent))?;
    args.contents.items.get_or_insert_default();
    let fields = cx
        .fields(&event)
        .label("name", "Name", Some(args.name.clone()))
        .put("size", "Size", args.size, show_size(&args.size.into()))
        .reference("subevent", "Date", args.subevent, date.as_slice());
    Part::create::<Quota>(&event, args.name.trim(), args.contents.add_to(fields, &products))
}

pub fn show_size(size: &serde_json::Value) -> String {
    size.as_u64().map_or("unlimited".to_owned(), |size| size.to_string())
}
