//! Single dates of a series.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Occasion, warn_if_moved};
use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::tools::shared::dates::{QuotaStatus, quota_statuses};

/// List the dates of an event series, earliest first. Other tools take their ids as `subevent`.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
    /// Only those on sale, or not.
    active: Option<bool>,
    /// Starting at or after.
    since: Option<When>,
    /// Starting at or before.
    until: Option<When>,
    /// Add the free seats.
    #[serde(default)]
    with_availability: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct DateView {
    #[serde(flatten)]
    date: Subevent,
    quotas: Option<Vec<QuotaStatus>>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<DateView>> {
    let event = cx.event(&args.event).await?;
    let zone = &event.locale.zone;
    let since = args
        .since
        .map(|when| when.start(zone))
        .transpose()
        .map_err(|problem| problem.at("since"))?;
    let until =
        args.until.map(|when| when.end(zone)).transpose().map_err(|problem| problem.at("until"))?;
    let listing = event
        .collection::<Subevent>()
        .with("ordering", "date_from")
        .filter("active", args.active)
        .filter("date_from_after", since)
        .filter("date_from_before", until);
    let dates: Rows<Subevent> = cx.page(&event, &listing).await?;
    let ids: Vec<Id> =
        dates.rows.iter().map(|date| date.id).filter(|_| args.with_availability).collect();
    let mut quotas = quota_statuses(&event, &ids).await?;
    Ok(dates.map(|date| DateView {
        quotas: args.with_availability.then(|| quotas.remove(&date.id).unwrap_or_default()),
        date,
    }))
}

/// Get one date of a series with its special prices and free seats.
#[derive(Deserialize, JsonSchema)]
pub struct GetArgs {
    event: EventSlug,
    /// Date id.
    subevent_id: Id,
    /// `next_cursor` of the previous page.
    #[serde(rename = "cursor")]
    _cursor: Option<String>,
}

pub async fn get(cx: Context, args: GetArgs) -> Result<Fitted<DateView>> {
    let event = cx.event(&args.event).await?;
    let date = event.find::<Subevent>(args.subevent_id).await?.model;
    let quotas = quota_statuses(&event, &[date.id]).await?.remove(&date.id).unwrap_or_default();
    cx.fit(
        &DateView { date, quotas: Some(quotas) },
        &["/quotas", "/item_price_overrides", "/variation_price_overrides"],
    )
}

/// Change one date of a series, or stop its sales with active=false. Buyers are not told.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Date id.
    subevent_id: Id,
    #[serde(flatten)]
    occasion: Occasion,
    /// On sale.
    active: Option<bool>,
    /// Product id to price; "" removes one. Others are kept.
    #[serde(default)]
    item_prices: BTreeMap<String, Amount>,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let date = event.find::<Subevent>(args.subevent_id).await?;
    let priced = date.item_price_overrides.iter().filter_map(|own| own.item);
    let wanted = products_in(&args.item_prices).and(Products::only(priced));
    let items =
        if args.item_prices.is_empty() { Vec::new() } else { event.products(&wanted).await? };
    let fields =
        args.occasion.add_to(cx.changes(&event, &date)).plain("active", say!(on_sale), args.active);
    let fields = with_prices(fields, &event, &items, &args.item_prices)?;
    let answers_stale = !args.item_prices.is_empty();
    Ok(warn_if_moved(Part::update(&event, &date, fields)?)
        .map_steps(|step| Step { answers_stale, ..step }))
}

pub fn products_in(prices: &BTreeMap<String, Amount>) -> Products {
    Products::only(prices.keys().filter_map(|key| key.trim().parse().ok()).map(Id))
}

/// pretix replaces the whole list, so the date's other prices are sent again. `items` must hold
/// their products too.
pub fn with_prices<'a>(
    fields: Fields<'a>,
    event: &Event,
    items: &[Found<Item>],
    prices: &BTreeMap<String, Amount>,
) -> Result<Fields<'a>> {
    const KEY: &str = "item_price_overrides";
    if prices.is_empty() {
        return Ok(fields);
    }
    let current = fields.resulting(KEY).as_array().cloned().unwrap_or_default();
    let mut wanted = BTreeMap::new();
    for (key, amount) in prices {
        let item = items.iter().find(|item| item.key() == key.trim());
        let item = item.ok_or_else(|| event.lacks::<Item>(excerpt(key)).at("item_prices"))?;
        let price =
            (!amount.0.trim().is_empty()).then(|| amount.money(&event.currency)).transpose();
        if matches!(price, Ok(Some(_)))
            && item.variations.iter().any(|variation| variation.default_price.is_some())
        {
            return Err(Problem::invalid(format!(
                "item_prices: the variations of {} have prices of their own, which would win.",
                item.title()
            ))
            .next("Leave it out; a person can set variations' prices for a date in pretix."));
        }
        wanted.insert(item.id, price.map_err(|problem| problem.at("item_prices"))?);
    }
    let entries = items.iter().filter_map(|item| {
        let old = current.iter().find(|entry| entry["item"] == item.id.0);
        let old_price = old.map_or(Value::Null, |entry| entry["price"].clone());
        let price =
            wanted.get(&item.id).map(|price| json!(price)).or(old.map(|_| old_price.clone()))?;
        let show = |price: &Value| {
            if price.is_null() { say!(usual_price) } else { Shown::money(price, &event.locale) }
        };
        let mut entry = Fields::new(&event.locale)
            .technical("item", item.id.0)
            .replace("price", say!(price), price.clone(), Some(show(&old_price)), show(&price))
            .when(price == old_price, |entry| entry.minor("price"));
        let others = old.and_then(Value::as_object).into_iter().flatten();
        for (key, value) in others.filter(|(key, _)| !matches!(key.as_str(), "item" | "price")) {
            entry = entry.technical(key, value.clone());
        }
        Some((item.name(), entry))
    });
    Ok(fields.objects(KEY, entries))
}

/// Delete a date that has no orders, with its quotas. To call off a date with orders use cancel_orders.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
    /// Date id.
    subevent_id: Id,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let date = event.find::<Subevent>(args.subevent_id).await?;
    let orders = event.collection::<Order>().with("subevent", date.id);
    if cx.reader().count(&orders).await? > 0 {
        return Err(Problem::conflict("pretix keeps every date that was ever ordered.")
            .next("Stop its sales with update_subevent(active: false) instead."));
    }
    Ok(Part::delete(&event, &date, &["name", "date_from"])
        .check(Check::count(say!(its_orders), &orders, 0))
        .note(say!(date_takes_its_quotas)))
}
