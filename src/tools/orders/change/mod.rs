mod draft;

use self::draft::Draft;
use super::pay_back::{PayBack, Refunds};
use super::total::{Change, canceling};
use super::wanted::WantedTicket;
use crate::domain::say;
use crate::shop::order::OrderRecord;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{about_order, wrong_state, yes};
use crate::tools::shared::seats::Booking;

/// Upgrade tickets, move them to another date or seat, add some or cancel single ones. A new product or date costs its
/// list price unless you give one, which then covers its bundled items too; a discounted ticket moves at its price. Without refund no money moves: the preview shows the new balance.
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
    /// Amount to keep of the cancelled tickets.
    cancellation_fee: Option<Amount>,
    /// Pay back what is left over, as in cancel_orders. Then it always needs approval.
    refund: Option<Refunds>,
    /// Keep the tickets working while a surcharge is unpaid.
    #[serde(default)]
    keep_valid: bool,
    /// Mail the buyer.
    #[serde(default = "yes")]
    send_email: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Alteration {
    /// Ticket id, from get_order.
    position_id: Id,
    #[serde(flatten)]
    wanted: WantedTicket,
}

#[derive(Deserialize, JsonSchema)]
struct Addition {
    #[serde(flatten)]
    wanted: WantedTicket,
    /// For an add-on: its ticket's id.
    addon_to: Option<Id>,
}

pub async fn change(cx: Context, args: ChangeArgs) -> Result<Plan> {
    let event = cx.event(&args.event).await?;
    let mut order = OrderRecord::gather(&event, &args.code).await?;
    let wishes =
        args.change.iter().map(|one| &one.wanted).chain(args.add.iter().map(|one| &one.wanted));
    let (dates, products): (Vec<_>, Vec<_>) =
        wishes.map(|wanted| (wanted.subevent, wanted.products())).unzip();
    let booking = Booking::gather(&event, args.seats(&order)).await?;
    let products =
        products.into_iter().fold(order.products().and(booking.products()), Products::and);
    let shop = Shop::gather_for(&event, order.dates().and(Dates::only(dates)), products).await?;
    if !args.add.is_empty() && shop.names.items.iter().any(|item| !item.bundles.is_empty()) {
        order.learn_next_number(&event).await?;
    }
    let pay_back = PayBack::gather(&cx, &event, args.refund).await?;
    plan(&args, &shop, &order, booking, pay_back)
}

impl ChangeArgs {
    /// Those that it may book, each with its date.
    fn seats(&self, order: &Order) -> Vec<(Option<Id>, String)> {
        let ticket = |id: Option<Id>| order.positions.iter().find(|ticket| Some(ticket.id) == id);
        let altered = self.change.iter().filter_map(|Alteration { position_id, wanted }| {
            let ticket = ticket(Some(*position_id))?;
            let own = ticket.seat.as_ref().map(|seat| seat.seat_guid.clone());
            Some((wanted.subevent.or(ticket.subevent), wanted.seat.clone().or(own)?))
        });
        let added = self.add.iter().filter_map(|Addition { wanted, addon_to }| {
            let date = wanted.subevent.or(ticket(*addon_to).and_then(|parent| parent.subevent));
            Some((date, wanted.seat.clone()?))
        });
        altered.chain(added).collect()
    }

    fn fee(&self, event: &Event, canceled: &[&Position]) -> Result<Money> {
        let fee = self
            .cancellation_fee
            .as_ref()
            .map_or(Ok(Money::ZERO), |fee| fee.money(&event.currency))?;
        let worth: Money = canceled.iter().map(|ticket| ticket.price).sum();
        if fee > worth {
            let worth = event.locale.money(worth);
            return Err(Problem::invalid(format!(
                "is more than the {worth} that the tickets in `cancel` cost."
            )));
        }
        Ok(fee)
    }
}

pub(super) fn plan(
    args: &ChangeArgs,
    shop: &Shop,
    order: &OrderRecord,
    booking: Booking,
    pay_back: PayBack,
) -> Result<Plan> {
    let event = &shop.event;
    if !matches!(order.status, OrderStatus::Paid | OrderStatus::Pending) {
        return Err(wrong_state(order, "only a paid or pending order can be changed"));
    }
    let mut draft = Draft::new(shop, order, booking);
    draft.cancel(&args.cancel)?;
    let fee = args.fee(event, &draft.canceled).map_err(|problem| problem.at("cancellation_fee"))?;
    let fee_for = draft.canceled.clone();
    let counts = [args.change.len(), args.add.len(), draft.canceled.len()];
    let [changed, added, canceled] = counts;
    let doings = [
        say!(change_tickets, count = changed),
        say!(add_tickets, count = added),
        say!(cancel_tickets, count = canceled),
    ];
    let doings = doings.into_iter().zip(counts).filter(|(_, count)| *count > 0);
    let Some(doings) =
        doings.map(|(doing, _)| doing).reduce(|first, second| say!(both, first, second))
    else {
        return Err(Problem::invalid("Nothing to change: give change, add or cancel."));
    };
    draft.alter_all(&args.change).map_err(|problem| problem.at("change"))?;
    args.add
        .iter()
        .try_for_each(|addition| draft.add(addition))
        .map_err(|problem| problem.at("add"))?;

    // The buyer gets one mail and one invoice, with the last request that can make them.
    let is_last = draft.added_later.is_empty();
    let is_invoiced_later = draft.added_later.iter().any(|ticket| ticket.price.is_positive());
    let first = canceling(event, &draft.canceled, args.send_email && is_last, !is_invoiced_later)
        .objects("patch_positions", draft.patches()?)
        .objects("create_positions", draft.creations(&draft.added)?);
    let second = canceling(event, &[], args.send_email, is_invoiced_later)
        .objects("create_positions", draft.creations(&draft.added_later)?);
    let mut part = about_order(event, order, say!(in_order_do, code = order.code, doings))
        .when(!draft.canceled.is_empty(), |part| {
            part.irreversible(say!(cancelled_ticket_is_final))
        });
    for (title, fields) in [(say!(change_order, code = order.code), first)]
        .into_iter()
        .chain((!is_last).then_some((say!(add_bundled_items_to_order, code = order.code), second)))
    {
        let change = Change { shop, order, course: part.course(shop, order)?, title, fields };
        part = match part.steps.is_empty() && fee.is_positive() {
            true => part
                .fact(say!(cancellation_fee), event.locale.money(fee))
                .step(change.keeping(fee, &fee_for)?),
            false => change.add_to(part)?,
        };
    }
    let is_unpaid =
        part.course(shop, order)?.highest_price().is_none_or(|price| price > order.held());
    if args.keep_valid && is_unpaid && !order.valid_if_pending {
        let fields = Fields::new(&event.locale).changing(&order.raw);
        let fields = fields.plain("valid_if_pending", say!(valid_while_unpaid), Some(true));
        part.steps
            .insert(0, fields.update(Order::NOUN, &order.title(), &order.path)?.0.unreported());
    }
    let changes = part.steps.len();
    part = pay_back.overpayment(part, shop, order)?;
    if part.steps.len() > changes {
        let summary = say!(and_refund_the_rest, change = part.summary);
        part = part.standing_for("refund_order", Toolset::Orders, Class::HighRisk).saying(summary);
    }
    let mut parts = draft.booking.unblocking(event, &order.sales_channel)?;
    let part = draft.booking.checks.into_iter().fold(part, Part::check);
    let summary = part.summary.clone();
    parts.push(part.following(shop, Some(order))?);
    Ok(Plan::together(summary, parts))
}
