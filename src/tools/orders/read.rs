use std::collections::BTreeSet;

use crate::domain::say;
use crate::pretix::Path;
use crate::toolkit::prelude::*;
use crate::toolkit::search::Search;
use crate::tools::shared::order_search::{finds_order, tickets};
use crate::tools::shared::order_views::{self, OrderSummary, OrderView, TicketView};

/// Find orders, newest first. Use it to get an order's code from a buyer's address or name.
#[derive(Deserialize, JsonSchema)]
pub struct SearchArgs {
    event: EventSlug,
    /// Only orders in this status.
    status: Option<OrderStatus>,
    /// The buyer's whole address.
    #[schemars(length(max = 254))]
    email: Option<Personal>,
    /// Whole words of a name, company or comment; or an address or order code.
    #[schemars(length(max = 254))]
    search: Option<Personal>,
    /// Placed at or after.
    created_since: Option<When>,
    /// With a ticket for this date.
    subevent: Option<Id>,
    /// Waiting for approve_order, or not.
    awaiting_approval: Option<bool>,
    /// That used this voucher.
    voucher_id: Option<Id>,
}

pub async fn search_orders(cx: Context, args: SearchArgs) -> Result<Rows<OrderSummary>> {
    let event = cx.event(&args.event).await?;
    let since = args.created_since.map(|when| when.start(&event.locale.zone)).transpose();
    let email = cx.search(&event, say!(by_email), args.email.as_ref()).await?;
    let search = cx.search(&event, say!(by_name_or_address), args.search.as_ref()).await?;
    let awaits = args.awaiting_approval;
    // Denied orders keep `require_approval`, so the status must be asked for too.
    let status = args.status.or((awaits == Some(true)).then_some(OrderStatus::Pending));
    let listing = event
        .collection::<Order>()
        .with("ordering", "-datetime")
        .filter("status", status.map(OrderStatus::letter))
        .filter("email", email.as_ref().map(Search::text))
        .filter("search", search.as_ref().map(Search::text))
        .filter("created_since", since.map_err(|problem| problem.at("created_since"))?)
        .filter("subevent", args.subevent)
        .filter("require_approval", awaits.filter(|awaits| *awaits));
    // pretix's date filter also matches cancelled tickets.
    let keep = |order: &Order| {
        search.as_ref().is_none_or(|search| finds_order(search, order))
            && awaits.is_none_or(|awaits| order.awaits_approval() == awaits)
            && args.subevent.is_none_or(|date| {
                order.positions.iter().any(|ticket| ticket.subevent == Some(date))
            })
    };
    let rows = match args.voucher_id {
        Some(voucher) => using_voucher(&cx, &event, voucher, &listing, keep).await?,
        None if search.is_some() || awaits.is_some() || args.subevent.is_some() => {
            cx.sift(&event, &listing, keep).await?
        }
        None => cx.page(&event, &listing).await?,
    };
    Ok(rows.map(|order| order_views::summary(&cx, &event, &order)))
}

/// Orders have no voucher filter, but tickets do.
async fn using_voucher(
    cx: &Context,
    event: &Event,
    voucher: Id,
    listing: &Path,
    keep: impl Fn(&Order) -> bool,
) -> Result<Rows<Order>> {
    event.find::<Voucher>(voucher).await?;
    let tickets =
        event.all_in::<Position>(&event.collection::<Position>().with("voucher", voucher)).await?;
    let codes: BTreeSet<&str> = tickets.iter().map(|ticket| ticket.order.as_str()).collect();
    if codes.len() * crate::pretix::PAGE_SIZE / 4 > cx.reader().count(listing).await? {
        return cx
            .sift(event, listing, |order: &Order| {
                codes.contains(order.code.as_str()) && keep(order)
            })
            .await;
    }
    let mut orders = Vec::new();
    for code in codes {
        let found = event.all_in::<Order>(&listing.with("code", code)).await?;
        orders.extend(found.into_iter().map(|order| order.model).filter(&keep));
    }
    orders.sort_by_key(|order| std::cmp::Reverse(order.datetime.at));
    Ok(cx.slice(orders))
}

/// Get one order: its tickets, payments, refunds, and the balance of who owes whom how much.
/// Read it before you change, cancel or refund it.
#[derive(Deserialize, JsonSchema)]
pub struct GetArgs {
    event: EventSlug,
    code: OrderCode,
    /// `next_cursor` of the previous page.
    #[serde(rename = "cursor")]
    _cursor: Option<String>,
}

pub async fn get_order(cx: Context, args: GetArgs) -> Result<Fitted<OrderView>> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    let names = event.names_for(&order.positions).await?;
    cx.fit(
        &order_views::order(&cx, &event, &names, order.model),
        &["/positions", "/fees", "/payments", "/refunds"],
    )
}

/// Find single tickets across orders. Their `id` is the position_id that ticket tools take.
#[derive(Deserialize, JsonSchema)]
pub struct AttendeeArgs {
    event: EventSlug,
    /// Product id.
    item: Option<Id>,
    /// Date id.
    subevent: Option<Id>,
    /// Whole words of a name; or an address or order code.
    #[schemars(length(max = 254))]
    search: Option<Personal>,
    /// Was ever scanned.
    has_checkin: Option<bool>,
    /// Default: any, cancelled orders too.
    order_status: Option<OrderStatus>,
}

pub async fn search_attendees(cx: Context, args: AttendeeArgs) -> Result<Rows<TicketView>> {
    let event = cx.event(&args.event).await?;
    event.find_optional::<Item>(args.item).await?;
    event.find_optional::<Subevent>(args.subevent).await?;
    let listing = event
        .collection::<Position>()
        .filter("item", args.item)
        .filter("subevent", args.subevent)
        .filter("has_checkin", args.has_checkin)
        .filter("order__status", args.order_status.map(OrderStatus::letter));
    tickets(&cx, &event, &listing, args.search.as_ref()).await
}
