use crate::domain::say;
use crate::toolkit::prelude::*;

/// List an event's tax rules. Products take their ids as `tax_rule`.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<TaxRule>> {
    cx.list(&args.event).await
}

/// Add a tax rule. An event's first becomes the default for new products, so create it before them.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Such as VAT.
    #[schemars(length(max = 190))]
    name: String,
    /// Percent.
    rate: Amount,
    /// Prices are gross. Default true.
    price_includes_tax: Option<bool>,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let includes = args.price_includes_tax.or(Some(true));
    let fields = terms(cx.fields(&event), Some(args.name.clone()), Some(args.rate), includes);
    Part::create::<TaxRule>(&event, args.name.trim(), fields)
}

/// Change a tax rule for future sales. Orders already placed keep their tax.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Its id.
    tax_rule_id: Id,
    /// Its name.
    #[schemars(length(max = 190))]
    name: Option<String>,
    /// Percent.
    rate: Option<Amount>,
    /// Prices are gross.
    price_includes_tax: Option<bool>,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let rule = event.find::<TaxRule>(args.tax_rule_id).await?;
    let fields = terms(cx.changes(&event, &rule), args.name, args.rate, args.price_includes_tax);
    Ok(Part::update(&event, &rule, fields)?
        .fact(say!(products), show_list(products_under(&event, &rule).await?)))
}

/// Delete a tax rule that no product or order uses.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
    /// Its id.
    tax_rule_id: Id,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let rule = event.find::<TaxRule>(args.tax_rule_id).await?;
    let products = products_under(&event, &rule).await?;
    if !products.is_empty() {
        return Err(Problem::conflict(format!(
            "The {} is used by {}.",
            rule.title(),
            show_list(products)
        ))
        .next("Give those products another rule with update_product first."));
    }
    if rule.default && cx.reader().count(&event.collection::<TaxRule>()).await? > 1 {
        return Err(Problem::conflict("pretix keeps the default tax rule while there are others.")
            .next("Change it with update_tax_rule instead."));
    }
    Ok(Part::delete(&event, &rule, &["name", "rate"]).fact(say!(tax), rule.describe()))
}

fn terms(
    fields: Fields,
    name: Option<String>,
    rate: Option<Amount>,
    includes: Option<bool>,
) -> Fields {
    fields.name("name", say!(name), name).percent("rate", say!(rate), rate).plain(
        "price_includes_tax",
        say!(prices_include_it),
        includes,
    )
}

async fn products_under(event: &Event, rule: &Found<TaxRule>) -> Result<Vec<String>> {
    let listing = event.collection::<Item>().filter("tax_rate", rule.raw["rate"].as_str());
    let items = event.all_in::<Item>(&listing).await?;
    Ok(items
        .iter()
        .filter(|item| item.tax_rule == Some(rule.id))
        .map(|item| item.name.clone())
        .collect())
}
