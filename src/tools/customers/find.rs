//! One person's orders at every event that the agent may use.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::pretix::Path;
use crate::pretix::permission::CUSTOMERS;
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
    let owners = match sees_customers {
        true => vec![Path::organizer()],
        false => cx.event_slugs().await?.iter().map(Path::event).collect(),
    };
    let mut listings =
        Vec::from_iter(owners.iter().map(|it| it.join("orders").with("search", search.text())));
    let account = if sees_customers { account_of(&cx, &args.search).await? } else { None };
    listings.extend(account.iter().map(|id| Path::organizer().join("orders").with("customer", id)));
    let (mut events, mut found, mut incomplete) = (HashMap::new(), Vec::new(), false);
    let mut seen = HashSet::new();
    for listing in listings {
        let listing =
            listing.with("include_canceled_positions", true).with("ordering", "-datetime");
        let page = cx.reader().first(&listing, MOST_CANDIDATES).await?;
        incomplete |= page.count > MOST_CANDIDATES;
        for raw in page.results {
            let event = event_of(&cx, &mut events, &raw).await?;
            let Ok(mut order) = event.locale.parse::<Order>(raw.clone()) else {
                incomplete = true;
                continue;
            };
            let customer = Some(order.customer.reveal().to_owned()).filter(|id| !id.is_empty());
            let is_theirs =
                finds_order(&search, &order) || account.is_some() && customer == account;
            if is_theirs && seen.insert((event.slug.clone(), order.code.clone())) {
                let mut tickets = raw["positions"].as_array().into_iter().flatten();
                order.positions.retain(|_| tickets.next().is_some_and(|it| it["canceled"] != true));
                let view = BuyersOrder {
                    event: event.slug.clone(),
                    event_name: event.name.clone(),
                    order: order_views::summary(&cx, event, &order),
                    customer: customer.filter(|_| sees_customers),
                };
                found.push((order.datetime.at, view));
            }
        }
    }
    found.sort_by_key(|(placed, _)| std::cmp::Reverse(*placed));
    Ok(Rows { incomplete, ..cx.slice(found).map(|(_, view)| view) })
}

/// The customer account with this address, if the token may see accounts. Its orders can have others.
async fn account_of(cx: &Context, search: &Personal) -> Result<Option<String>> {
    let Ok(address) = search.as_email() else { return Ok(None) };
    match cx.reader().all(&CUSTOMERS.path().with("email", address.reveal())).await {
        Err(problem) if problem.code == Code::NotAllowed => Ok(None),
        accounts => {
            Ok(accounts?.first().and_then(|it| it["identifier"].as_str()).map(str::to_owned))
        }
    }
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
