use super::{read, require_date};
use crate::mirror::{Catalog, CatalogKind};
use crate::reports::summary::{Selection, Share, Summary};
use crate::toolkit::prelude::*;
use crate::tools::shared::reports::About;

/// Exact totals of an event: orders and revenue by status, refunds, tickets, admissions. Use it
/// instead of adding up orders. If `complete` is false the first sync is still running; ask again.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    event: EventSlug,
    /// Count only the tickets of this date, without fees.
    subevent: Option<Id>,
    /// Also per product.
    #[serde(default)]
    by_item: bool,
    /// Also per date.
    #[serde(default)]
    by_subevent: bool,
    /// Count test orders too.
    #[serde(default)]
    include_test_orders: bool,
    /// `next_cursor` of the previous page.
    #[serde(rename = "cursor")]
    _cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    about: About,
    #[serde(flatten)]
    summary: Summary,
    by_item: Option<Vec<OfItem>>,
    by_subevent: Option<Vec<OfDate>>,
    /// The smallest rows of these lists are on further pages.
    rows_left_off: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct OfItem {
    item: Id,
    item_name: String,
    variation: Option<Id>,
    variation_name: Option<String>,
    #[serde(flatten)]
    share: Share,
}

#[derive(Serialize, JsonSchema)]
struct OfDate {
    subevent: Id,
    subevent_name: String,
    #[serde(flatten)]
    share: Share,
}

pub async fn summary(cx: Context, args: Args) -> Result<Fitted<Output>> {
    let reading = read(&cx, &args.event, args.include_test_orders, args.by_subevent).await?;
    let (db, event) = (cx.store().db(), &reading.event);
    require_date(&cx, event, args.subevent).await?;
    let selection =
        Selection { event, subevent: args.subevent, with_test_orders: args.include_test_orders };
    let mut output = Output {
        about: About::from(&reading),
        summary: selection.summary(db).await?,
        by_item: None,
        by_subevent: None,
        rows_left_off: None,
    };
    if !args.by_item && !args.by_subevent {
        return cx.fit(&output, &[]);
    }
    let catalog = Catalog::of(db, event).await?;
    let items = if args.by_item { selection.by_item(db).await? } else { Vec::new() };
    let dates =
        if args.by_subevent { selection.by_subevent(db, &catalog).await? } else { Vec::new() };
    let items = items.into_iter().map(|group| OfItem {
        item: group.id,
        item_name: catalog.name(CatalogKind::Item, group.id),
        variation: group.variation,
        variation_name: group.variation.map(|id| catalog.name(CatalogKind::Variation, id)),
        share: group.share,
    });
    let dates = dates.into_iter().map(|group| OfDate {
        subevent: group.id,
        subevent_name: catalog.name(CatalogKind::Subevent, group.id),
        share: group.share,
    });
    output.by_item = args.by_item.then(|| items.collect());
    output.by_subevent = args.by_subevent.then(|| dates.collect());
    Ok(cx.fit(&output, &["/by_item", "/by_subevent"])?.counting_rest_in("rows_left_off"))
}
