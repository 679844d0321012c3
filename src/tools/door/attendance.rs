use crate::toolkit::prelude::*;
use crate::tools::shared::order_search::tickets;
use crate::tools::shared::order_views::TicketView;

/// List the tickets that a check-in list admits, with their scans. Use it to see who is still missing.
#[derive(Deserialize, JsonSchema)]
pub struct CheckinsArgs {
    event: EventSlug,
    /// List id.
    checkin_list_id: Id,
    /// Was scanned here, even if gone again.
    checked_in: Option<bool>,
    /// Whole words of a name; or an address or order code.
    #[schemars(length(max = 254))]
    search: Option<Personal>,
    /// Product id.
    item: Option<Id>,
}

pub async fn list_checkins(cx: Context, args: CheckinsArgs) -> Result<Rows<TicketView>> {
    let event = cx.event(&args.event).await?;
    let (list, _) = tokio::try_join!(
        event.find::<CheckinList>(args.checkin_list_id),
        event.find_optional::<Item>(args.item)
    )?;
    // By default pretix sorts by name, which would give masked names away.
    let listing =
        list.path.join("positions").with("ordering", "order__datetime,order__code,positionid");
    tickets(
        &cx,
        &event,
        &listing.filter("has_checkin", args.checked_in).filter("item", args.item),
        args.search.as_ref(),
    )
    .await
}

/// See how many are expected, checked in and inside right now at one entrance, also per product.
#[derive(Deserialize, JsonSchema)]
pub struct StatusArgs {
    event: EventSlug,
    /// List id.
    checkin_list_id: Id,
    /// `next_cursor` of the previous page.
    #[serde(rename = "cursor")]
    _cursor: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Status {
    #[serde(flatten)]
    counts: Counts,
    /// Checked in, and not scanned out since.
    inside_count: u64,
    items: Vec<ProductStatus>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Counts {
    position_count: u64,
    checkin_count: u64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct ProductStatus {
    id: Id,
    name: String,
    #[serde(flatten)]
    counts: Counts,
    variations: Vec<VariationStatus>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct VariationStatus {
    id: Id,
    value: String,
    #[serde(flatten)]
    counts: Counts,
}

pub async fn status(cx: Context, args: StatusArgs) -> Result<Fitted<Status>> {
    let event = cx.event(&args.event).await?;
    let status = cx
        .reader()
        .get(&event.collection::<CheckinList>().key(args.checkin_list_id).join("status"))
        .await?;
    let whole: Status = event
        .locale
        .parse(status.ok_or_else(|| event.lacks::<CheckinList>(args.checkin_list_id))?)?;
    cx.fit(&whole, &["/items"])
}

/// List scans at the door, newest first, with the reason for each refused one.
#[derive(Deserialize, JsonSchema)]
pub struct ScansArgs {
    event: EventSlug,
    /// List id.
    checkin_list_id: Option<Id>,
    /// Only refused, or only accepted, ones.
    failed: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Scan {
    id: Id,
    #[serde(flatten)]
    checkin: Checkin,
    successful: bool,
    error_reason: Option<String>,
    /// The ticket's id; absent for an unknown barcode.
    position: Option<Id>,
}

pub async fn list_scans(cx: Context, args: ScansArgs) -> Result<Rows<Scan>> {
    let event = cx.event(&args.event).await?;
    event.find_optional::<CheckinList>(args.checkin_list_id).await?;
    let listing = event.path.join("checkins").with("ordering", "-datetime,-id");
    cx.page(
        &event,
        &listing
            .filter("list", args.checkin_list_id)
            .filter("successful", args.failed.map(|failed| !failed)),
    )
    .await
}
