//! Finding orders and tickets by a person.

use std::collections::BTreeSet;

use super::order_views::{self, TicketView};
use crate::domain::say;
use crate::pretix::Path;
use crate::toolkit::prelude::*;
use crate::toolkit::search::Search;

pub fn finds_order(search: &Search, order: &Order) -> bool {
    finds_buyer(search, order)
        || search.finds_words(&order.comment)
        || order.positions.iter().any(|ticket| finds_attendee(search, ticket))
}

fn finds_buyer(search: &Search, order: &Order) -> bool {
    let mut invoiced =
        order.invoice_address.iter().flat_map(|address| [&address.name, &address.company]);
    search.finds_whole(order.code.as_str())
        || search.finds_whole(order.email.reveal())
        || invoiced.any(|name| search.finds_words(name))
}

fn finds_attendee(search: &Search, ticket: &Position) -> bool {
    search.finds_words(&ticket.attendee_name) || search.finds_whole(ticket.attendee_email.reveal())
}

/// The tickets of `listing` whose attendee or buyer matches.
pub async fn tickets(
    cx: &Context,
    event: &Event,
    listing: &Path,
    query: Option<&Personal>,
) -> Result<Rows<TicketView>> {
    let rows: Rows<Position> = match cx.search(event, say!(by_name_or_address), query).await? {
        None => cx.page(event, listing).await?,
        Some(search) => {
            let orders = event.collection::<Order>().with("search", search.text());
            let (orders, incomplete) = cx.candidates::<Order>(event, &orders).await?;
            let bought: BTreeSet<&str> = orders
                .iter()
                .filter(|order| finds_buyer(&search, order))
                .map(|order| order.code.as_str())
                .collect();
            let keep = |ticket: &Position| {
                finds_attendee(&search, ticket) || bought.contains(ticket.order.as_str())
            };
            let mut rows = cx.sift(event, &listing.with("search", search.text()), keep).await?;
            rows.incomplete |= incomplete;
            rows
        }
    };
    let names = event.names_for(&rows.rows).await?;
    Ok(rows.map(|position| order_views::ticket(cx, &names, position)))
}
