use super::Offer;
use super::variations::NewVariation;
use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::tools::shared::vouchers::BoundVouchers;

/// List an event's products with their ids, prices and variations.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
    /// Only active, or only inactive, ones.
    active: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct ProductView {
    #[serde(flatten)]
    item: Item,
    category_name: Option<String>,
    tax_rule_name: Option<String>,
}

/// What products refer to.
struct Related {
    categories: Vec<Found<Category>>,
    taxes: Vec<Found<TaxRule>>,
}

impl Related {
    async fn of(event: &Event) -> Result<Self> {
        let (categories, taxes) = tokio::try_join!(event.all(), event.all())?;
        Ok(Self { categories, taxes })
    }

    fn view(&self, item: Item) -> ProductView {
        ProductView {
            category_name: name_in(&self.categories, item.category).map(|name| name.to_string()),
            tax_rule_name: name_in(&self.taxes, item.tax_rule).map(|name| name.to_string()),
            item,
        }
    }
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<ProductView>> {
    let event = cx.event(&args.event).await?;
    let listing = event.collection::<Item>().filter("active", args.active);
    let (items, related) = tokio::try_join!(cx.page(&event, &listing), Related::of(&event))?;
    Ok(items.map(|item| related.view(item)))
}

/// Get one product with its texts, variations and add-ons. Read it before you change it.
#[derive(Deserialize, JsonSchema)]
pub struct GetArgs {
    event: EventSlug,
    /// Product id.
    item_id: Id,
    /// `next_cursor` of the previous page.
    #[serde(rename = "cursor")]
    _cursor: Option<String>,
}

pub async fn get(cx: Context, args: GetArgs) -> Result<Fitted<ProductView>> {
    let event = cx.event(&args.event).await?;
    let (item, related) = tokio::try_join!(event.find::<Item>(args.item_id), Related::of(&event))?;
    cx.fit(&related.view(item.model), &["/variations"])
}

#[derive(Deserialize, JsonSchema)]
struct Details {
    #[serde(flatten)]
    offer: Offer,
    /// Category id.
    category: Option<Id>,
    /// Tax rule id.
    tax_rule: Option<Id>,
    /// A ticket that admits a person.
    admission: Option<bool>,
    /// Most in one order.
    #[schemars(range(min = 1))]
    max_per_order: Option<u32>,
    /// Orders wait for approve_order.
    require_approval: Option<bool>,
}

impl Details {
    fn add_to<'a>(self, fields: Fields<'a>, related: &Related) -> Fields<'a> {
        let tax = |id: &serde_json::Value| {
            related.taxes.iter().find(|tax| *id == tax.id.0).map(|tax| tax.describe())
        };
        self.offer
            .add_to(fields)
            .reference("category", say!(category), self.category, &related.categories)
            .known("tax_rule", self.tax_rule, &related.taxes)
            .set("tax_rule", say!(tax), self.tax_rule.map(|id| id.0), |id| {
                tax(id).unwrap_or_default()
            })
            .plain("admission", say!(admits_to_the_event), self.admission)
            .plain("max_per_order", say!(most_per_order), self.max_per_order)
            .plain("require_approval", say!(orders_need_approval), self.require_approval)
    }
}

/// Add a product: free and with the event's default tax rule unless you say otherwise. It sells only
/// once it is in a quota. Give variations now; the first cannot be added later.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Its name.
    #[schemars(length(max = 255))]
    name: String,
    #[serde(flatten)]
    details: Details,
    /// Sizes or kinds of it.
    #[serde(default)]
    #[schemars(length(max = 100))]
    variations: Vec<NewVariation>,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let related = Related::of(&event).await?;
    let mut details = args.details;
    details.offer = details.offer.new_one();
    details.offer.default_price.get_or_insert_with(|| Amount("0".to_owned()));
    details.admission.get_or_insert(false);
    // pretix's API does not apply the default rule itself.
    details.tax_rule =
        details.tax_rule.or(related.taxes.iter().find(|tax| tax.default).map(|tax| tax.id));
    let (variations, extras): (Vec<_>, Vec<_>) =
        args.variations.into_iter().map(NewVariation::split).unzip();
    let variations = (0..).zip(variations).zip(&extras).map(|((position, variation), extras)| {
        variation.fields(Fields::new(&event.locale).with(extras), position)
    });
    let fields = cx.fields(&event).name("name", say!(name), Some(args.name.clone()));
    let fields = details.add_to(fields, &related).objects("variations", variations);
    let price = Shown::money(fields.resulting("default_price"), &event.locale);
    let name = args.name.trim();
    Ok(Part::create::<Item>(&event, name, fields)?
        .map_steps(|step| step.also_reporting(&["variations"]))
        .saying(say!(add_product, name, price)))
}

/// Change a product's price, texts or availability. Orders already placed keep their price.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Product id.
    item_id: Id,
    /// Its name.
    #[schemars(length(max = 255))]
    name: Option<String>,
    #[serde(flatten)]
    details: Details,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let (item, related) = tokio::try_join!(event.find::<Item>(args.item_id), Related::of(&event))?;
    let fields = args
        .details
        .add_to(cx.changes(&event, &item).name("name", say!(name), args.name), &related);
    // pretix asks for attendee names only on personalized products, and sets this only on creation.
    let admits = fields.resulting("admission") == true;
    let fields = fields.when(admits != item.admission, |fields| {
        fields.plain("personalized", say!(asks_for_attendee_details), Some(admits))
    });
    Part::update(&event, &item, fields)
}

/// Delete a product that nobody has ordered, and disable its vouchers. Otherwise set active=false with update_product.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
    /// Product id.
    item_id: Id,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let item = event.find::<Item>(args.item_id).await?;
    let orders = event.collection::<Order>().with("item", item.id);
    if cx.reader().count(&orders).await? > 0 {
        return Err(Problem::conflict("pretix keeps every product that was ever ordered.")
            .next("Take it off sale with update_product(active: false) instead."));
    }
    let part = Part::delete(&event, &item, &["name", "default_price"])
        .check(Check::count(say!(its_orders), &orders, 0))
        .fact(say!(price), event.locale.money(item.default_price))
        .note(say!(product_takes_waiting_list));
    BoundVouchers::gather(&event, "item", item.id).await?.disabled_before(&event, part)
}
