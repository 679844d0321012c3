use crate::domain::say;
use crate::toolkit::prelude::*;

/// List an event's product categories, among them those that hold add-ons.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<Category>> {
    cx.list(&args.event).await
}

#[derive(Deserialize, JsonSchema)]
struct Details {
    /// For the back office.
    #[schemars(length(max = 255))]
    internal_name: Option<String>,
    /// Markdown.
    description: Option<String>,
    /// Sort order.
    position: Option<u32>,
    /// Its products sell only as add-ons.
    is_addon: Option<bool>,
}

impl Details {
    fn add_to(self, fields: Fields, name: Option<String>) -> Fields {
        fields
            .name("name", say!(name), name)
            .plain("internal_name", say!(internal_name), self.internal_name)
            .text("description", say!(description), self.description)
            .plain("position", say!(sort_order), self.position)
            .plain("is_addon", say!(holds_addons), self.is_addon)
    }
}

/// Add a category that groups products in the shop, or that holds add-ons for set_product_addons.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Its name.
    #[schemars(length(max = 255))]
    name: String,
    #[serde(flatten)]
    details: Details,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let fields = args.details.add_to(cx.fields(&event), Some(args.name.clone()));
    Part::create::<Category>(&event, args.name.trim(), fields)
}

/// Rename, describe or reorder a category of products.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Its id.
    category_id: Id,
    /// Its name.
    #[schemars(length(max = 255))]
    name: Option<String>,
    #[serde(flatten)]
    details: Details,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let category = event.find::<Category>(args.category_id).await?;
    Part::update(&event, &category, args.details.add_to(cx.changes(&event, &category), args.name))
}

/// Delete a category. Its products stay, without one.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
    /// Its id.
    category_id: Id,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let category = event.find::<Category>(args.category_id).await?;
    let listing = event.collection::<Item>().with("category", category.id);
    let members = event.all_in::<Item>(&listing).await?;
    Ok(Part::delete(&event, &category, &["name", "is_addon"])
        .check(Check::rows(say!(its_products), &listing, &members, &[]))
        .fact(say!(left_without_category), show_list(members.iter().map(|item| item.name.clone())))
        .when(category.is_addon && !members.is_empty(), |part| {
            part.note(say!(addons_become_products))
        }))
}
