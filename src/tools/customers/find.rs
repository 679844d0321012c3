//! One person's orders at every event that the agent may use.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde_json::Value;

use crate::pretix::Path;
use crate::toolkit::prelude::*;
use crate::tools::shared::order_search::finds_order;
use crate::tools::shared::order_views::{self, OrderSummary};

const MOST_CANDIDATES: usize = 1000;

/// Find the orders in which a person is the buyer or an attendee, across all events that you may use,
/// newest first. Use it for a data request, or when you do not know the event.
#[derive(Deserialize, JsonSchema)]
pub struct FindArgs {
    /// A whole email address, whole words of a name or company, or an order code.
    #[schemars(length(min = 1, max = 254))]
    search: Personal,
}

#[derive(Serialize, JsonSchema)]
pub struct BuyersOrder {
    event: EventSlug,
    event_name: String,
    #[serde(flatten)]
    order: OrderSummary,
    /// The id of its customer account, for list_memberships.
    customer: Option<String>,
}

pub async fn find_buyer(cx: Context, args: FindArgs) -> Result<Rows<BuyersOrder>> {
    let search = cx.search_in(None, say!(by_name_or_address), Some(&args.search)).await?;
    let search = search.ok_or_else(|| Problem::invalid("search: is empty."))?;
    let sees_customers = cx.require_all_events().is_ok();
    // In one list for all events, even the number of matches would tell of the others.
    let listings = match sees_customers {
        true => vec![Path::organizer()],
        false => cx.event_slugs().await?.iter().map(Path::event).collect(),
    };
    let (mut events, mut found, mut incomplete) = (HashMap::new(), Vec::new(), false);
    for owner in listings {
        let listing =
            owner.join("orders").with("search", search.text()).with("ordering", "-datetime");
        let page = cx.reader().first(&listing, MOST_CANDIDATES).await?;
        incomplete |= page.count > MOST_CANDIDATES;
        for raw in page.results {
            let event = event_of(&cx, &mut events, &raw).await?;
            let Ok(order) = event.locale.parse::<Order>(raw) else {
                incomplete = true;
                continue;
            };
            if finds_order(&search, &order) {
                let customer = Some(order.customer.reveal().to_owned());
                let view = BuyersOrder {
                    event: event.slug.clone(),
                    event_name: event.name.clone(),
                    order: order_views::summary(&cx, event, &order),
                    customer: customer.filter(|id| sees_customers && !id.is_empty()),
                };
                found.push((order.datetime.at, view));
            }
        }
    }
    found.sort_by_key(|(placed, _)| std::cmp::Reverse(*placed));
    Ok(Rows { incomplete, ..cx.slice(found).map(|(_, view)| view) })
}

async fn event_of<'a>(
    cx: &Context,
    known: &'a mut HashMap<EventSlug, Event>,
    order: &Value,
) -> Result<&'a Event> {
    Ok(match known.entry(crate::pretix::parse(order["event"].clone())?) {
        Entry::Occupied(event) => event.into_mut(),
        Entry::Vacant(new) => {
            let event = cx.event(new.key()).await?;
            new.insert(event)
        }
    })
}
