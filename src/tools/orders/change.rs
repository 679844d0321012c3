use super::pricing::{PriceList, Wish};
use super::refund::adjustment;
use super::{describe_tickets, mail_flag, order_part, order_step, wrong_state, yes};
use crate::tools::catalog::availability::{Seat, require_room};
use crate::tools::prelude::*;

/// Upgrade tickets, move them to another date, add some or cancel single ones. A new product or date costs its
/// list price unless you give one; a discounted ticket moves at its price. No money moves: the preview shows the new balance.
#[derive(Deserialize, JsonSchema)]
pub struct ChangeArgs {
    event: EventSlug,
    code: OrderCode,
    /// Tickets to alter.
    #[serde(default)]
    change: Vec<Alteration>,
    /// Tickets to add.
    #[serde(default)]
    #[schemars(length(max = 100))]
    add: Vec<Addition>,
    /// Ids of tickets to cancel.
    #[serde(default)]
    cancel: Vec<Id>,
    /// Keep the tickets working while a surcharge is unpaid.
    #[serde(default)]
    keep_valid: bool,
    /// Mail the buyer.
    #[serde(default = "yes")]
    send_email: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Alteration {
    position_id: Id,
    #[serde(flatten)]
    wish: Wish,
}

#[derive(Deserialize, JsonSchema)]
struct Addition {
    #[serde(flatten)]
    wish: Wish,
    /// For an add-on: its ticket's id.
    addon_to: Option<Id>,
}

/// The change as it is put together.
struct Draft<'a> {
    event: &'a Event,
    order: &'a Order,
    prices: &'a PriceList,
    total: Money,
    taken: Vec<(Seat, u64)>,
    freed: Vec<Seat>,
}

pub async fn change(cx: Context, args: ChangeArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let (order, prices) = tokio::try_join!(event.order(&args.code), PriceList::of(&event))?;
    if !matches!(order.status, OrderStatus::Paid | OrderStatus::Pending) {
        return Err(wrong_state(&order, "only a paid or pending order can be changed"));
    }
    let mut draft = Draft {
        event: &event,
        order: &order,
        prices: &prices,
        total: order.total,
        taken: Vec::new(),
        freed: Vec::new(),
    };
    let canceled = draft.cancel(&args.cancel, args.add.len())?;
    let altered = draft.alter_all(args.change, &canceled)?;
    let added = args
        .add
        .iter()
        .map(|addition| draft.add(addition, &canceled).map_err(|problem| problem.at("add")))
        .collect::<Result<Vec<_>>>()?;
    let counts = [("change", altered.len()), ("add", added.len()), ("cancel", canceled.len())];
    let doings: Vec<String> = counts
        .iter()
        .filter(|(_, n)| *n > 0)
        .map(|(verb, n)| format!("{verb} {}", count_of(*n, "ticket")))
        .collect();
    if doings.is_empty() {
        return Err(Problem::invalid("Nothing to change: give change, add or cancel."));
    }
    require_room(&event, &draft.taken, &draft.freed).await?;
    let fields = cancel_fields(&event, &canceled, args.send_email)
        .objects("patch_positions", altered)
        .objects("create_positions", added);
    let part =
        order_part(&event, &order, format!("In order {}, {}.", order.code, doings.join(" and ")))
            .when(!canceled.is_empty(), |part| {
                part.outcome(
                    "Cancelled",
                    describe_tickets(&prices.names, canceled.iter().copied()),
                    "none",
                )
            });
    let (part, fields, total) = with_new_total(part, fields, &event, &order, draft.total);
    let due = total - order.held();
    let turns_pending =
        order.status == OrderStatus::Paid && due.is_positive() && total > order.total;
    let mut part = part.money(Flow::OwedByBuyer, due).money(Flow::OwedToBuyer, -due);
    if turns_pending {
        let stays_valid = args.keep_valid || order.valid_if_pending;
        let status = if stays_valid {
            "pending; its tickets keep working"
        } else {
            "pending; the door refuses its tickets until it is paid"
        };
        part = part.outcome("Status", "paid", status);
    }
    if args.keep_valid && due.is_positive() && !order.valid_if_pending {
        let fields = Fields::new(&event.locale).changing(&order.raw).plain(
            "valid_if_pending",
            "Valid while unpaid",
            Some(true),
        );
        part = part.step(fields.update(Order::NOUN, &order.title(), &order.path)?.0.unreported());
    }
    Ok(part
        .later_step(
            order_step(&order, "Change", "change", fields)?,
            Check::fields(&order, Order::ACCOUNT),
        )
        .when(args.send_email, |part| part.mail_to(&order.email))
        .when((-due).is_positive(), |part| {
            part.note("This refunds nothing; the money must be paid back separately.")
        })
        .when(!canceled.is_empty(), |part| {
            part.irreversible("A cancelled ticket cannot be restored.")
        }))
}

/// Shows what a change does to the order's total, and returns that total. An earlier credit that
/// would take it below zero is taken back as far as needed.
pub fn with_new_total<'a>(
    mut part: Part,
    mut fields: Fields<'a>,
    event: &'a Event,
    order: &Order,
    mut total: Money,
) -> (Part, Fields<'a>, Money) {
    if total < Money::ZERO {
        let rule = order
            .fees
            .iter()
            .find(|fee| fee.value < Money::ZERO)
            .and_then(|credit| credit.tax_rule);
        fields = fields.objects("create_fees", [adjustment(event, order, -total, rule)]);
        part = part.note(
            "An earlier refund exceeds the price of what remains, so the total becomes zero.",
        );
        total = Money::ZERO;
    }
    let is_unpaid = matches!(order.status, OrderStatus::Pending | OrderStatus::Expired)
        && !order.require_approval;
    let part = part
        .outcome("Order total", event.locale.money(order.total), event.locale.money(total))
        .fact("Paid so far", event.locale.money(order.held()))
        .when(is_unpaid && total < order.total && total <= order.held(), |part| {
            part.outcome("Status", order.status.to_string(), "paid")
        });
    (part, fields, total)
}

/// The request that cancels these tickets. pretix cancels add-ons with their ticket.
pub fn cancel_fields<'a>(event: &'a Event, tickets: &[&Position], send_email: bool) -> Fields<'a> {
    let named = tickets
        .iter()
        .filter(|ticket| !tickets.iter().any(|other| Some(other.id) == ticket.addon_to));
    let entries = named.map(|ticket| {
        (ticket.name(), Fields::new(&event.locale).technical("position", ticket.id.0))
    });
    mail_flag(event, send_email)
        .technical("reissue_invoice", true)
        .objects("cancel_positions", entries)
}

impl<'a> Draft<'a> {
    fn ticket(&self, id: Id, canceled: &[&Position]) -> Result<&'a Position> {
        if canceled.iter().any(|ticket| ticket.id == id) {
            return Err(Problem::invalid(format!("ticket {id} is cancelled by the same call.")));
        }
        let found = self.order.positions.iter().find(|ticket| ticket.id == id);
        found.ok_or_else(|| {
            self.event.lacks::<Position>(format!("{id} in order {}", self.order.code))
        })
    }

    /// The tickets with their add-ons.
    fn cancel(&mut self, ids: &[Id], additions: usize) -> Result<Vec<&'a Position>> {
        ids.iter().try_for_each(|id| self.ticket(*id, &[]).map(drop))?;
        let tickets = self.order.tickets_with_addons(|ticket| ids.contains(&ticket.id));
        if !tickets.is_empty() && tickets.len() == self.order.positions.len() && additions == 0 {
            return Err(Problem::invalid("cancel: pretix cannot remove an order's last ticket.")
                .next("Use cancel_order instead."));
        }
        self.total = self.total - tickets.iter().map(|ticket| ticket.price).sum();
        self.freed.extend(tickets.iter().map(|ticket| ticket.seat()));
        Ok(tickets)
    }

    /// A ticket that moves takes its add-ons along.
    fn alter_all(
        &mut self,
        mut wishes: Vec<Alteration>,
        canceled: &[&Position],
    ) -> Result<Vec<(String, Fields<'a>)>> {
        for addon in self
            .order
            .positions
            .iter()
            .filter(|addon| canceled.iter().all(|gone| gone.id != addon.id))
        {
            let parent = wishes.iter().find(|wish| Some(wish.position_id) == addon.addon_to);
            let Some(date) = parent
                .and_then(|parent| parent.wish.subevent)
                .filter(|date| Some(*date) != addon.subevent)
            else {
                continue;
            };
            match wishes.iter_mut().find(|wish| wish.position_id == addon.id) {
                Some(own) => own.wish.subevent = Some(date),
                None => wishes.push(Alteration {
                    position_id: addon.id,
                    wish: Wish { subevent: Some(date), ..Wish::default() },
                }),
            }
        }
        let mut entries = Vec::new();
        for (index, Alteration { position_id, wish }) in wishes.iter().enumerate() {
            if wishes.iter().take(index).any(|earlier| earlier.position_id == *position_id) {
                return Err(Problem::invalid(format!("change: ticket {position_id} comes twice.")));
            }
            let entry =
                self.ticket(*position_id, canceled).and_then(|ticket| self.alter(ticket, wish));
            entries.push(entry.map_err(|problem| problem.at("change"))?);
        }
        Ok(entries)
    }

    fn alter(&mut self, ticket: &Position, wish: &Wish) -> Result<(String, Fields<'a>)> {
        let (event, old) = (self.event, ticket.seat());
        let keeps_product = wish.variation.is_none_or(|id| Some(id) == ticket.variation)
            && wish.item.is_none_or(|item| item == ticket.item);
        let (item, variation) = if keeps_product {
            (Some(ticket.item), ticket.variation)
        } else {
            (wish.item, wish.variation)
        };
        let date = wish.subevent.or(ticket.subevent);
        let mut body = Fields::new(&event.locale);
        let mut price = ticket.price;
        if (item.unwrap_or(ticket.item), variation, date) != old {
            let (item, seat) = self.prices.seat(event, item, variation, date)?;
            // pretix would keep the old price and tax rule. A discount survives a mere move.
            if !keeps_product {
                let parent =
                    self.order.positions.iter().find(|parent| Some(parent.id) == ticket.addon_to);
                price =
                    self.prices.price_under(event, item, seat, parent.map(|parent| parent.item))?;
            } else if ticket.price == self.prices.gross(event, old) {
                price = self.prices.gross(event, seat);
            }
            let tax_rule = item
                .tax_rule
                .filter(|rule| item.id != ticket.item && Some(*rule) != ticket.tax_rule);
            body = self
                .prices
                .put_seat(body, "Product", seat, Some(old))
                .plain("tax_rule", "tax_rule", tax_rule.map(|id| id.0))
                .minor("tax_rule");
            self.taken.push((seat, 1));
            self.freed.push(old);
        }
        let price = wish.price.as_ref().map_or(Ok(price), |price| price.money(&event.currency))?;
        if price != ticket.price {
            body = body.replace(
                "price",
                "Price",
                String::from(price),
                Some(event.locale.money(ticket.price).into()),
                event.locale.money(price),
            );
            self.total += price - ticket.price;
        }
        if body.is_empty() {
            return Err(already_so(&ticket.title()));
        }
        Ok((
            format!("Ticket {}", ticket.positionid),
            Fields::new(&event.locale).technical("position", ticket.id.0).object("body", "", body),
        ))
    }

    fn add(
        &mut self,
        Addition { wish, addon_to }: &Addition,
        canceled: &[&Position],
    ) -> Result<(String, Fields<'a>)> {
        let event = self.event;
        let parent = addon_to.map(|id| self.ticket(id, canceled)).transpose()?;
        let date = wish.subevent.or(parent.and_then(|parent| parent.subevent));
        let (item, seat) = self.prices.seat(event, wish.item, wish.variation, date)?;
        let usual = self.prices.price_under(event, item, seat, parent.map(|parent| parent.item))?;
        let price = wish.price.as_ref().map_or(Ok(usual), |price| price.money(&event.currency))?;
        self.total += price;
        self.taken.push((seat, 1));
        let fields = self
            .prices
            .put_seat(Fields::new(&event.locale), "Product", seat, None)
            .exact_money("price", "Price", Some(price))
            // Here pretix counts tickets within the order.
            .plain("addon_to", "Add-on to ticket", parent.map(|parent| parent.positionid));
        Ok(("New ticket".to_owned(), fields))
    }
}
