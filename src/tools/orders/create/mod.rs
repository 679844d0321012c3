//! Complimentary and box-office orders, one or a whole guest list.

mod guests;
mod issuer;

use serde_json::Value;

use self::issuer::Issuer;
use super::wanted::WantedTicket;
use crate::toolkit::input;
use crate::toolkit::prelude::*;
use crate::tools::shared::guest_list;
use crate::tools::shared::orders::yes;
use crate::tools::shared::seats::Booking;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum PaymentKind {
    #[default]
    #[serde(alias = "free")]
    Complimentary,
    Paid,
    Pending,
}

/// Issue guest or box-office tickets: one order per entry of `orders`, or per row of `guest_list`.
/// item, variation, subevent and price are the defaults for all. Honours test mode.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// One per buyer.
    #[serde(default)]
    orders: Vec<NewOrder>,
    /// Or pasted CSV or spreadsheet text with headers such as name, email, quantity, product, RSVP.
    #[schemars(length(max = 1_000_000))]
    guest_list: Option<String>,
    /// Product id.
    item: Option<Id>,
    /// Variation id.
    variation: Option<Id>,
    /// Date id.
    subevent: Option<Id>,
    /// Per ticket, with its bundled items. Default: the list price.
    price: Option<Amount>,
    /// complimentary (default): free. paid: money was taken. pending: the buyer will pay.
    payment: Option<PaymentKind>,
    /// Mail each buyer their order.
    #[serde(default = "yes")]
    send_email: bool,
}

#[derive(Deserialize, JsonSchema)]
struct NewOrder {
    /// The buyer's, also put on the tickets.
    name: Option<Personal>,
    #[serde(skip)]
    name_parts: Option<NameParts>,
    /// Gets the tickets.
    email: Option<Personal>,
    /// With country code.
    phone: Option<Personal>,
    /// Makes it a business order.
    company: Option<Personal>,
    /// For the invoice.
    address: Option<PostalAddress>,
    /// Internal note.
    comment: Option<Personal>,
    /// Language code.
    locale: Option<String>,
    /// Tickets. Default 1.
    #[schemars(range(min = 1, max = 100))]
    quantity: Option<u32>,
    #[serde(flatten)]
    wanted: WantedTicket,
    /// Instead of quantity. An add-on belongs to the ticket before it.
    #[serde(default)]
    #[schemars(length(max = 100))]
    tickets: Vec<NewTicket>,
}

#[derive(Default, Deserialize, JsonSchema)]
struct PostalAddress {
    /// With house number.
    street: Option<Personal>,
    /// Postcode.
    zipcode: Option<Personal>,
    /// Town or city.
    city: Option<Personal>,
    /// Two letters.
    country: Option<String>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
struct NewTicket {
    /// The attendee's. Default: the buyer's.
    name: Option<Personal>,
    #[serde(flatten)]
    wanted: WantedTicket,
}

/// Text pasted into `orders` is a guest list.
pub fn sort_arguments(arguments: &mut Value) {
    if let Some(arguments) = arguments.as_object_mut()
        && !arguments.contains_key("guest_list")
        && arguments
            .get("orders")
            .is_some_and(|orders| input::unwrap_json(orders.clone()).is_string())
        && let Some(text) = arguments.remove("orders")
    {
        arguments.insert("guest_list".to_owned(), text);
    }
}

/// A guest list that cannot be read counts as nothing, and planning then names the cause.
pub fn measure(arguments: &Value) -> Size {
    let listed = arguments["orders"].as_array().into_iter().flatten().map(|order| {
        let tickets = order["tickets"].as_array().map_or(0, Vec::len);
        tickets.max(order["quantity"].as_u64().unwrap_or(1) as usize)
    });
    let sheet = arguments["guest_list"].as_str().and_then(|text| guest_list::read(text).ok());
    let pasted = sheet.iter().flat_map(|sheet| &sheet.rows).map(guests::tickets);
    listed.chain(pasted).map(|new| Size { changes: 1, new }).sum()
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Plan> {
    let guest_list = args.guest_list.as_ref().filter(|text| !text.trim().is_empty());
    if args.orders.is_empty() == guest_list.is_none() {
        return Err(Problem::invalid("Give orders or guest_list: one of the two."));
    }
    let sheet = guest_list
        .map(|text| guest_list::read(text))
        .transpose()
        .map_err(|problem| problem.at("guest_list"))?;
    let event = cx.event(&args.event).await?;
    let (mut dates, mut products) = wanted_by(&args);
    if let Some(sheet) = &sheet {
        dates = dates.and(guests::dates(&event, &sheet.rows).await?);
        products = products.and(guests::products(args.item, &sheet.rows));
    }
    let seats = args.orders.iter().flat_map(|order| {
        let own = order.tickets.iter().map(|ticket| &ticket.wanted).chain([&order.wanted]);
        let date = order.wanted.subevent.or(args.subevent);
        own.filter_map(move |wanted| Some((wanted.subevent.or(date), wanted.seat.clone()?)))
    });
    let booking = Booking::gather(&event, seats.collect()).await?;
    let knows_all = matches!(products, Products::All);
    let shop = Shop::gather_for(&event, dates, products.and(booking.products())).await?;
    let item =
        args.item.or_else(|| only_ticket(&shop).filter(|_| knows_all && args.variation.is_none()));
    let mut issuer = Issuer {
        event: &event,
        shop: &shop,
        defaults: WantedTicket {
            item,
            variation: args.variation,
            subevent: args.subevent,
            price: args.price,
            seat: None,
        },
        payment_kind: args.payment.unwrap_or_default(),
        send_email: args.send_email,
        booking,
        tickets: 0,
        lines: 0,
    };
    let mut parts = Vec::new();
    for (index, order) in args.orders.into_iter().enumerate() {
        parts.push(
            issuer
                .part(order, say!(create_order_number, number = index + 1))
                .map_err(|problem| problem.at(format_args!("orders[{index}]")))?,
        );
    }
    for row in sheet.iter().flat_map(|sheet| &sheet.rows) {
        let place = format!("row {}", row.line);
        let part = guests::order(&event, &shop, item, row)
            .and_then(|order| issuer.part(order, say!(create_order_of_row, line = row.line)));
        parts.push(part.map_err(|problem| problem.at(place).at("guest_list"))?);
    }
    if let Some((first, sheet)) = parts.first_mut().zip(sheet) {
        first.effects.notes.extend(guest_list::notes(&sheet.absent, &sheet.ignored));
    }
    let count = issuer.tickets;
    let tickets = match issuer.payment_kind {
        PaymentKind::Complimentary => say!(count_free_ticket, count),
        PaymentKind::Paid => say!(count_paid_ticket, count),
        PaymentKind::Pending => say!(count_unpaid_ticket, count),
    };
    let count = parts.len();
    let orders =
        if event.testmode { say!(count_test_order, count) } else { say!(count_order, count) };
    parts.splice(..0, issuer.booking.unblocking(&event, "web")?);
    Ok(Plan::bulk(say!(issue_tickets, tickets, orders), parts))
}

/// What has to be read for the defaults and for `orders`.
fn wanted_by(args: &CreateArgs) -> (Dates, Products) {
    let defaults =
        WantedTicket { item: args.item, variation: args.variation, ..WantedTicket::default() };
    let (mut dates, mut products) = (vec![args.subevent], defaults.products());
    for order in &args.orders {
        let own = order.tickets.iter().map(|ticket| &ticket.wanted);
        let is_named = order.wanted.item.or(args.item).is_some()
            || !order.tickets.is_empty() && own.clone().all(|wanted| wanted.item.is_some());
        for wanted in own.chain([&order.wanted]) {
            dates.push(wanted.subevent);
            products = products.and(if is_named { wanted.products() } else { Products::All });
        }
    }
    (Dates::only(dates), products)
}

/// The product that is meant when none is named, if there is no choice.
fn only_ticket(shop: &Shop) -> Option<Id> {
    match shop
        .names
        .items
        .iter()
        .filter(|item| item.admission || shop.names.items.len() == 1)
        .collect::<Vec<_>>()[..]
    {
        [only] => Some(only.id),
        _ => None,
    }
}
