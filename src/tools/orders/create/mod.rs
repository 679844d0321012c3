//! Complimentary and box-office orders, one or a whole guest list.

mod guests;
mod sheet;

use serde_json::Value;

use super::pricing::{PriceList, Wish};
use super::{mail_flag, tally, yes};
use crate::tools::catalog::availability::{Seat, require_room};
use crate::tools::input;
use crate::tools::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Settlement {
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
    /// Or pasted CSV or spreadsheet text with headers such as name, email, quantity, product, date.
    #[schemars(length(max = 1_000_000))]
    guest_list: Option<String>,
    /// Product id.
    item: Option<Id>,
    /// Variation id.
    variation: Option<Id>,
    /// Date id.
    subevent: Option<Id>,
    /// Per ticket. Default: the list price.
    price: Option<Amount>,
    /// complimentary (default): free. paid: money was taken. pending: the buyer will pay.
    payment: Option<Settlement>,
    /// Mail each buyer their order.
    #[serde(default = "yes")]
    send_email: bool,
}

#[derive(Deserialize, JsonSchema)]
struct NewOrder {
    name: Option<Personal>,
    email: Option<Personal>,
    phone: Option<Personal>,
    company: Option<Personal>,
    comment: Option<Personal>,
    locale: Option<String>,
    #[schemars(range(min = 1, max = 100))]
    quantity: Option<u32>,
    #[serde(flatten)]
    wish: Wish,
    /// Instead of quantity. An add-on belongs to the ticket before it.
    #[serde(default)]
    #[schemars(length(max = 100))]
    tickets: Vec<NewTicket>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
struct NewTicket {
    name: Option<Personal>,
    #[serde(flatten)]
    wish: Wish,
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

struct Issuer<'a> {
    event: &'a Event,
    prices: &'a PriceList,
    defaults: Wish,
    settlement: Settlement,
    send_email: bool,
    seats: Vec<(Seat, u64)>,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Plan> {
    let guest_list = args.guest_list.filter(|text| !text.trim().is_empty());
    if args.orders.is_empty() == guest_list.is_none() {
        return Err(Problem::invalid("Give orders or guest_list: one of the two."));
    }
    let sheet = guest_list
        .map(|text| sheet::read(&text))
        .transpose()
        .map_err(|problem| problem.at("guest_list"))?;
    let event = cx.event(&args.event).await?;
    let prices = PriceList::of(&event).await?;
    let item = args.item.or_else(|| only_ticket(&prices).filter(|_| args.variation.is_none()));
    let mut issuer = Issuer {
        event: &event,
        prices: &prices,
        defaults: Wish {
            item,
            variation: args.variation,
            subevent: args.subevent,
            price: args.price,
        },
        settlement: args.payment.unwrap_or_default(),
        send_email: args.send_email,
        seats: Vec::new(),
    };
    let mut parts = Vec::new();
    for (index, order) in args.orders.into_iter().enumerate() {
        parts.push(
            issuer
                .part(order, &format!("order {}", index + 1))
                .map_err(|problem| problem.at(format_args!("orders[{index}]")))?,
        );
    }
    for row in sheet.iter().flat_map(|sheet| &sheet.rows) {
        let place = format!("row {}", row.line);
        let part =
            guests::order(&event, &prices, item, row).and_then(|order| issuer.part(order, &place));
        parts.push(part.map_err(|problem| problem.at(place).at("guest_list"))?);
    }
    require_room(&event, &issuer.seats, &[]).await?;
    if let Some((first, sheet)) =
        parts.first_mut().zip(sheet.filter(|sheet| !sheet.ignored.is_empty()))
    {
        first
            .effects
            .notes
            .push(format!("These columns are not used: {}.", sheet.ignored.join(", ")));
    }
    let kind = match issuer.settlement {
        Settlement::Complimentary => "free ticket",
        Settlement::Paid => "paid ticket",
        Settlement::Pending => "unpaid ticket",
    };
    let orders = count_of(parts.len(), if event.testmode { "test order" } else { "order" });
    Ok(Plan::bulk(format!("Issue {} in {orders}.", count_of(issuer.seats.len(), kind)), parts))
}

/// The product that is meant when none is named, if there is no choice.
fn only_ticket(prices: &PriceList) -> Option<Id> {
    match prices
        .names
        .items
        .iter()
        .filter(|item| item.admission || prices.names.items.len() == 1)
        .collect::<Vec<_>>()[..]
    {
        [only] => Some(only.id),
        _ => None,
    }
}

/// One order's tickets, added up.
#[derive(Default)]
struct Basket<'a> {
    positions: Vec<(String, Fields<'a>)>,
    products: Vec<String>,
    total: Money,
    list_total: Money,
    needs_approval: bool,
}

impl<'a> Issuer<'a> {
    fn part(&mut self, order: NewOrder, place: &str) -> Result<Part> {
        let event = self.event;
        let given = |value: Option<Personal>| value.filter(|value| !value.is_empty());
        let email = given(order.email)
            .map(|email| email.as_email())
            .transpose()
            .map_err(|problem| problem.at("email"))?;
        let phone = given(order.phone)
            .map(|phone| phone.as_phone())
            .transpose()
            .map_err(|problem| problem.at("phone"))?;
        let language = order
            .locale
            .map(|language| event.locale.offered(&language))
            .transpose()
            .map_err(|problem| problem.at("locale"))?;
        let (name, company) = (given(order.name), given(order.company));
        let tickets = match (order.quantity, order.tickets.is_empty()) {
            (Some(_), false) => {
                return Err(Problem::invalid("give quantity or tickets, not both."));
            }
            (quantity, true) => vec![NewTicket::default(); quantity.unwrap_or(1) as usize],
            (None, false) => order.tickets,
        };

        let basket = self.basket(tickets, &order.wish.or(&self.defaults), name.as_ref())?;
        let is_paid = self.settlement != Settlement::Pending;
        let provider =
            is_paid.then_some(if basket.total.is_positive() { "manual" } else { "free" });
        let address = Fields::new(&event.locale)
            .personal("name", "Name", name.clone())
            .when(company.is_some(), |fields| {
                fields.personal("company", "Company", company).technical("is_business", true)
            });
        let send_email = self.send_email && email.is_some();
        let fields = mail_flag(event, send_email)
            .object("invoice_address", "", address)
            .personal("email", "Email", email.clone())
            .personal("phone", "Phone", phone)
            .personal("comment", "Comment", given(order.comment))
            .objects("positions", basket.positions)
            .technical("locale", language.unwrap_or(event.locale.language.clone()))
            .technical("status", if is_paid { "p" } else { "n" })
            .technical("payment_provider", provider)
            // pretix's API heeds neither of these by itself.
            .technical("testmode", event.testmode)
            .technical("require_approval", basket.needs_approval && !is_paid);
        let collection = event.collection::<Order>();
        let step = Step::post(format!("Create {place}"), collection.clone(), fields)?
            .witnessed_by(Probe::count(
                &collection.filter("email", email.as_ref().map(Personal::reveal)),
            ))
            .reports(Verb::Created, Order::NOUN, &["code", "status", "total", "testmode"]);
        let buyer =
            name.as_ref().or(email.as_ref()).map_or("a guest without a name".into(), Text::from);
        let recipient = email.unwrap_or_default();
        let part =
            Part::new(event, Text::from(format!("{} for ", tally(basket.products))) + buyer + ".")
                .check(Check::fields(event, &["testmode"]))
                .step(step)
                .money(Flow::GiveAway, basket.list_total - basket.total)
                .money(if is_paid { Flow::MarkedPaid } else { Flow::OwedByBuyer }, basket.total)
                .when(send_email, |part| part.mail_to(&recipient))
                // A payment is confirmed in a mail of its own.
                .when(send_email && provider == Some("manual"), |part| part.mail_to(&recipient))
                .when(basket.needs_approval && is_paid, |part| {
                    part.note("This skips the approval that the product asks for in the shop.")
                })
                .when(!event.testmode, |part| {
                    part.irreversible("A real order can be cancelled, but not deleted.")
                });
        Ok(Part { control_page: Some(event.control_page("orders/")), ..part })
    }

    fn basket(
        &mut self,
        tickets: Vec<NewTicket>,
        defaults: &Wish,
        buyer: Option<&Personal>,
    ) -> Result<Basket<'a>> {
        let (event, mut basket, mut parent) = (self.event, Basket::default(), None);
        for (number, ticket) in (1u32..).zip(tickets) {
            let wish = ticket.wish.or(defaults);
            let (item, seat) = self.prices.seat(event, wish.item, wish.variation, wish.subevent)?;
            let is_addon = self.prices.is_addon(item);
            let owner = parent.filter(|_| is_addon);
            let list_price =
                self.prices.price_under(event, item, seat, owner.map(|(_, product)| product))?;
            let given = wish
                .price
                .map(|price| price.money(&event.currency))
                .transpose()
                .map_err(|problem| problem.at("price"))?;
            let price = match self.settlement {
                Settlement::Complimentary if given.is_some_and(Money::is_positive) => {
                    return Err(Problem::invalid(
                        "has a price, but complimentary tickets are free; set payment to paid or pending.",
                    ));
                }
                Settlement::Complimentary => Money::ZERO,
                _ => given.unwrap_or(list_price),
            };
            parent = if is_addon { parent } else { Some((number, item.id)) };
            let fields = self
                .prices
                .put_seat(Fields::new(&event.locale), "Product", seat, None)
                .exact_money("price", "Price", Some(price))
                .when(self.settlement == Settlement::Complimentary, |fields| fields.minor("price"))
                .personal("attendee_name", "Attendee", ticket.name.clone().or(buyer.cloned()))
                .when(ticket.name.is_none(), |fields| fields.minor("attendee_name"))
                .technical("positionid", number)
                .technical("addon_to", owner.map(|(number, _)| number))
                .minor("item");
            basket.positions.push((format!("Ticket {number}"), fields));
            (basket.total, basket.list_total) =
                (basket.total + price, basket.list_total + list_price);
            basket.needs_approval |= item.require_approval;
            basket.products.push(self.prices.names.seat(seat));
            self.seats.push((seat, 1));
        }
        Ok(basket)
    }
}
