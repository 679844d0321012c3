use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use crate::domain::{Text, say};
use crate::shop::Availability;
use crate::toolkit::prelude::*;
use crate::tools::shared::dates::date_of;
use crate::tools::shared::quotas::{Contents, new_quota, show_size};
use crate::tools::shared::vouchers::BoundVouchers;

/// List an event's quotas: which products share how many seats. For what is left use get_availability.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
    /// Date id.
    subevent: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
pub struct QuotaView {
    #[serde(flatten)]
    quota: Quota,
    unlimited: bool,
    item_names: Vec<String>,
    subevent_name: Option<String>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<QuotaView>> {
    let event = cx.event(&args.event).await?;
    views(&event, quotas_of(&cx, &event, args.subevent).await?).await
}

/// See how many seats are left in each quota, and who holds the rest.
#[derive(Deserialize, JsonSchema)]
pub struct AvailabilityArgs {
    event: EventSlug,
    /// Only this quota.
    quota_id: Option<Id>,
    /// Date id.
    subevent: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
pub struct AvailabilityView {
    #[serde(flatten)]
    quota: QuotaView,
    #[serde(flatten)]
    availability: Availability,
}

pub async fn availability(cx: Context, args: AvailabilityArgs) -> Result<Rows<AvailabilityView>> {
    let event = &cx.event(&args.event).await?;
    let quotas = match event.find_optional::<Quota>(args.quota_id).await? {
        Some(quota) => cx.slice(vec![quota.model]),
        None => quotas_of(&cx, event, args.subevent).await?,
    };
    let Rows { rows, total, unreadable, .. } = views(event, quotas).await?;
    let with_figures = |quota: QuotaView| async move {
        Ok::<_, Problem>(AvailabilityView {
            availability: Availability::gather(event, quota.quota.id).await?,
            quota,
        })
    };
    Ok(Rows {
        unreadable,
        ..Rows::new(stream::iter(rows).map(with_figures).buffered(4).try_collect().await?, total)
    })
}

async fn quotas_of(cx: &Context, event: &Event, date: Option<Id>) -> Result<Rows<Quota>> {
    event.find_optional::<Subevent>(date).await?;
    cx.page(event, &event.collection::<Quota>().filter("subevent", date)).await
}

async fn views(event: &Event, quotas: Rows<Quota>) -> Result<Rows<QuotaView>> {
    let items = quotas.rows.iter().flat_map(|quota| quota.items.clone()).collect();
    let names =
        event.names(items, quotas.rows.iter().map(|quota| quota.subevent).collect()).await?;
    Ok(quotas.map(|quota| QuotaView {
        unlimited: quota.size.is_none(),
        item_names: names.products(&quota.items).iter().map(Text::to_string).collect(),
        subevent_name: names.date_name(quota.subevent).map(|name| name.to_string()),
        quota,
    }))
}

/// Add a quota: how many of some products can be sold. A product sells only while all its quotas have room.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Internal name.
    #[schemars(length(max = 200))]
    name: String,
    /// Capacity. Default: unlimited.
    size: Option<u32>,
    #[serde(flatten)]
    contents: Contents,
    /// Date id; required in a series.
    subevent: Option<Id>,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let wanted = args.contents.products();
    let (products, date) =
        tokio::try_join!(event.products(&wanted), date_of(&event, args.subevent))?;
    let fields = new_quota(&event, &args.name, args.size, args.contents, &products).reference(
        "subevent",
        say!(date),
        args.subevent,
        date.as_slice(),
    );
    Part::create::<Quota>(&event, args.name.trim(), fields)
}

/// Change a quota's size or its products. A list that you give replaces the old one. Enlarging
/// a quota that closed when it sold out reopens it.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Its id.
    quota_id: Id,
    /// Internal name.
    #[schemars(length(max = 200))]
    name: Option<String>,
    /// Capacity.
    size: Option<u32>,
    /// Remove the limit.
    #[serde(default)]
    unlimited: bool,
    /// Nothing in it can be bought.
    closed: Option<bool>,
    /// It closes when it sells out, and stays closed if seats are freed.
    close_when_sold_out: Option<bool>,
    #[serde(flatten)]
    contents: Contents,
    /// Date id.
    subevent: Option<Id>,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    if args.unlimited && args.size.is_some() {
        return Err(Problem::invalid("Give size or unlimited, not both."));
    }
    let event = cx.event(&args.event).await?;
    let keeps_contents = args.contents.items.is_none() && args.contents.variations.is_none();
    let quota = event.find::<Quota>(args.quota_id).await?;
    let wanted = args.contents.products().and(Products::only(quota.items.clone()));
    let products = if keeps_contents { Vec::new() } else { event.products(&wanted).await? };
    let (old_date, new_date) = tokio::try_join!(
        event.find_optional::<Subevent>(quota.subevent),
        event.find_optional(args.subevent)
    )?;
    let dates: Vec<_> = old_date.into_iter().chain(new_date).collect();
    let size = args.size.map(Value::from).or(args.unlimited.then_some(Value::Null));
    let grows = quota
        .size
        .is_some_and(|old| args.unlimited || args.size.is_some_and(|new| u64::from(new) > old));
    let reopens = grows && quota.closed && quota.close_when_sold_out;
    let fields = cx
        .changes(&event, &quota)
        .label("name", say!(name), args.name)
        .set("size", say!(size), size, show_size)
        .plain("closed", say!(closed), args.closed.or(reopens.then_some(false)))
        .plain("close_when_sold_out", say!(closes_when_sold_out), args.close_when_sold_out);
    let fields = args.contents.add_to(fields, &products).reference(
        "subevent",
        say!(date),
        args.subevent,
        &dates,
    );
    let sold = match args.size {
        Some(_) => Availability::gather(&event, quota.id).await?.sold(),
        None => 0,
    };
    Ok(Part::update(&event, &quota, fields)?
        .when(args.size.is_some_and(|size| i64::from(size) < sold), |part| {
            part.note(say!(sold_already, sold))
        }))
}

/// Delete a quota, and disable its vouchers. Products left in no quota can no longer be bought; their orders stay.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
    /// Its id.
    quota_id: Id,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let quota = event.find::<Quota>(args.quota_id).await?;
    let names = event.names(quota.items.clone(), vec![quota.subevent]).await?;
    let part = Part::delete(&event, &quota, &["name", "size", "items", "subevent"])
        .fact(say!(size), show_size(&quota.raw["size"]))
        .fact(say!(products), show_list(names.products(&quota.items)))
        .when(quota.subevent.is_some(), |part| {
            part.fact(say!(date), names.date_name(quota.subevent).unwrap_or_default())
        })
        .note(say!(products_lose_quota));
    BoundVouchers::gather(&event, "quota", quota.id).await?.disabled_before(&event, part)
}
