use crate::domain::say;
use crate::shop::patched;
use crate::toolkit::prelude::*;

/// List an event's automatic discounts, such as group discounts. For codes use list_vouchers.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
}

#[derive(Serialize, JsonSchema)]
pub struct DiscountView {
    #[serde(flatten)]
    discount: Discount,
    rule: String,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<DiscountView>> {
    let event = cx.event(&args.event).await?;
    let listing = event.collection::<Discount>();
    let discounts = cx.page::<Discount>(&event, &listing).await?;
    let products = discounts.rows.iter().flat_map(Discount::products).collect();
    let names = event.names(products, Vec::new()).await?;
    Ok(discounts.map(|discount| DiscountView {
        rule: discount.describe(&names, &event.locale).to_string(),
        discount,
    }))
}

#[derive(Deserialize, JsonSchema)]
struct Rule {
    /// How much off.
    percent: Option<Amount>,
    /// From this many tickets.
    #[schemars(range(min = 1))]
    min_count: Option<u32>,
    /// Or from this value.
    min_value: Option<Amount>,
    /// Only the cheapest n of each min_count.
    #[schemars(range(min = 1))]
    cheapest: Option<u32>,
    /// Product ids; [] is all.
    items: Option<Vec<Id>>,
    /// Start.
    available_from: Option<When>,
    /// End.
    available_until: Option<When>,
    /// In force.
    active: Option<bool>,
}

impl Rule {
    fn add_to<'a>(
        self,
        fields: Fields<'a>,
        name: Option<String>,
        items: &[Found<Item>],
    ) -> Result<Fields<'a>> {
        const CHEAPEST: &str = "benefit_only_apply_to_cheapest_n_matches";
        if self.min_count.is_some() && self.min_value.is_some() {
            return Err(Problem::invalid("Give min_count or min_value, not both."));
        }
        // pretix takes one condition, so setting one takes the other away.
        let min_count = self.min_count.or(self.min_value.as_ref().map(|_| 0));
        let min_value = self.min_value.or(self.min_count.map(|_| Amount("0".to_owned())));
        let cheapest = self
            .cheapest
            .map(Into::into)
            .or((min_count == Some(0)).then_some(serde_json::Value::Null));
        let fields = fields
            .label("internal_name", say!(name), name)
            .percent("benefit_discount_matching_percent", say!(discount), self.percent)
            .plain("condition_min_count", say!(from_this_many_tickets), min_count)
            .money("condition_min_value", say!(from_this_value), min_value)
            .plain(CHEAPEST, say!(only_on_the_cheapest), cheapest)
            .plain(
                "condition_all_products",
                say!(for_all_products),
                self.items.as_ref().map(Vec::is_empty),
            )
            .references("condition_limit_products", say!(products), self.items, items)
            .start("available_from", say!(from), self.available_from)
            .end("available_until", say!(until), self.available_until)
            .in_order("available_from", "available_until")
            .plain("active", say!(active), self.active);
        let by_count =
            fields.resulting("condition_min_count").as_u64().is_some_and(|count| count > 0);
        if !by_count && !fields.resulting(CHEAPEST).is_null() {
            return Err(Problem::invalid("cheapest: needs min_count."));
        }
        if !by_count && fields.resulting("condition_min_value") == "0.00" {
            return Err(Problem::invalid("min_value: must be more than zero."));
        }
        Ok(fields)
    }
}

/// Add a discount that the shop applies by itself, such as 10 % off from five tickets. Needs percent.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Internal name.
    #[schemars(length(max = 255))]
    name: String,
    #[serde(flatten)]
    rule: Rule,
}

pub async fn create(cx: Context, CreateArgs { event, name, mut rule }: CreateArgs) -> Result<Part> {
    if rule.percent.is_none() {
        return Err(Problem::invalid("percent: is required."));
    }
    let event = cx.event(&event).await?;
    rule.min_count = rule.min_count.or(rule.min_value.is_none().then_some(1));
    let products = Products::only(rule.items.get_or_insert_default().clone());
    rule.active.get_or_insert(true);
    let fields =
        rule.add_to(cx.fields(&event), Some(name.clone()), &event.products(&products).await?)?;
    Part::create::<Discount>(&event, name.trim(), fields)
}

/// Change an automatic discount, or pause it with active=false. Orders already placed keep theirs.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Its id.
    discount_id: Id,
    /// Internal name.
    #[schemars(length(max = 255))]
    name: Option<String>,
    #[serde(flatten)]
    rule: Rule,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let discount = event.find::<Discount>(args.discount_id).await?;
    let products = [discount.products(), args.rule.items.clone().unwrap_or_default()].concat();
    let items = event.products(&Products::only(products)).await?;
    let fields = args.rule.add_to(cx.changes(&event, &discount), args.name, &items)?;
    let part = Part::update(&event, &discount, fields)?;
    let changed =
        part.steps.iter().fold(discount.raw.clone(), |raw, step| patched(&raw, &step.request.body));
    let (after, names) = (event.found::<Discount>(changed)?, Names::new(items, &[]));
    let [before, after] = [&discount, &after].map(|rule| rule.describe(&names, &event.locale));
    Ok(part.outcome(say!(rule), before, after))
}

/// Delete an automatic discount that no order has used. Otherwise pause it with update_discount.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
    /// Its id.
    discount_id: Id,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let discount = event.find::<Discount>(args.discount_id).await?;
    let names = event.names(discount.products(), Vec::new()).await?;
    let watched = ["internal_name", "benefit_discount_matching_percent"];
    Ok(Part::delete(&event, &discount, &watched)
        .fact(say!(rule), discount.describe(&names, &event.locale)))
}
