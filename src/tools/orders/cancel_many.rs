use std::collections::HashSet;

use super::cancel::cancel_whole;
use super::refund::{Payout, Provider, can_send_back};
use super::total::{Change, canceling};
use crate::domain::say;
use crate::pretix::{PAGE_SIZE, Path};
use crate::shop::order::{Course, OrderRecord};
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{about_order, yes};

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Refunds {
    #[default]
    #[serde(alias = "false", alias = "no")]
    None,
    #[serde(alias = "true", alias = "yes")]
    Manual,
    Original,
}

/// Cancel up to 5,000 orders with one approval: named ones, or every ticket of one date, where a mixed
/// order keeps its other dates. Runs in the background; an order that changed is skipped and reported.
#[derive(Deserialize, JsonSchema)]
pub struct CancelArgs {
    event: EventSlug,
    /// The orders.
    #[serde(default)]
    #[schemars(length(max = 5000))]
    codes: Vec<OrderCode>,
    /// Or a date id.
    subevent: Option<Id>,
    /// Default none. manual records refunds for a person to send; original has pretix send what it can.
    refund: Option<Refunds>,
    /// Mail the buyers.
    #[serde(default = "yes")]
    send_email: bool,
}

struct Canceller<'a> {
    event: &'a Event,
    shop: Shop,
    date: Option<Id>,
    refunds: Refunds,
    send_email: bool,
    parts: Vec<Part>,
    tickets: usize,
    /// Those that an earlier action cancelled, but did not get to refund.
    unrefunded: HashSet<OrderCode>,
    only_refunded: usize,
}

pub fn measure(arguments: &serde_json::Value) -> Size {
    Size { changes: arguments["codes"].as_array().map_or(1, Vec::len), new: 0 }
}

pub async fn cancel_orders(cx: Context, args: CancelArgs) -> Result<Plan> {
    if args.codes.is_empty() == args.subevent.is_none() {
        return Err(Problem::invalid("Give codes or subevent: one of the two."));
    }
    let event = cx.event(&args.event).await?;
    let date = event.find_optional::<Subevent>(args.subevent).await?;
    let mut canceller = Canceller {
        event: &event,
        shop: Shop::gather(&event, Dates::All).await?,
        date: args.subevent,
        refunds: args.refund.unwrap_or_default(),
        send_email: args.send_email,
        parts: Vec::new(),
        tickets: 0,
        unrefunded: HashSet::new(),
        only_refunded: 0,
    };
    if canceller.refunds != Refunds::None {
        canceller.unrefunded.extend(cx.store().unrefunded_orders(&event.slug).await?);
    }
    let mut notes = Vec::new();
    if let Some(date) = &date {
        canceller.whole_date(date).await?;
        notes.extend(date.active.then(|| say!(date_still_on_sale)));
    } else {
        let passed_over = canceller.named(&args.codes).await?;
        notes.extend(
            (passed_over > 0)
                .then(|| say!(orders_left_out, orders = say!(count_order, count = passed_over))),
        );
    }
    let Canceller { mut parts, tickets, only_refunded, .. } = canceller;
    let first = parts.first_mut().ok_or_else(|| {
        Problem::conflict("There is no ticket left to cancel.").next("No further call is needed.")
    })?;
    first.effects.notes.extend(notes);
    let held = event.collection::<Position>().with("order__status__in", "n,p");
    first.leaves_no_tickets_in = args.subevent.map(|date| held.with("subevent", date));
    let orders = |count: usize| {
        let orders = say!(count_order, count);
        date.as_ref()
            .map_or(orders.clone(), |date| say!(orders_for_date, orders, date = date.name()))
    };
    let (canceled, count) = (orders(parts.len() - only_refunded), tickets);
    let summary = match (tickets, only_refunded) {
        (0, _) => say!(refund_cancelled_orders, orders = orders(only_refunded)),
        (_, 0) => say!(cancel_tickets_in_orders, count, canceled),
        _ => say!(
            cancel_tickets_and_refund,
            count,
            canceled,
            refunded = say!(count_order, count = only_refunded)
        ),
    };
    Ok(Plan::bulk(summary, parts))
}

impl Canceller<'_> {
    async fn whole_date(&mut self, date: &Subevent) -> Result<()> {
        let (reader, listing) =
            (&self.event.reader, self.event.collection::<Order>().with("subevent", date.id));
        let open = reader
            .count(&listing)
            .await?
            .saturating_sub(reader.count(&listing.with("status", "c")).await?);
        if open > MOST_PARTS {
            return Err(Problem::invalid(format!(
                "This date has {open} orders; one action takes at most {MOST_PARTS}."
            ))
            .next("Cancel them in portions with `codes`."));
        }
        self.scan(&listing, |_| true).await?;
        // An order whose tickets for the date were cancelled singly is no longer in that list.
        let mut others = Vec::from_iter(self.unrefunded.clone());
        others.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        for code in others {
            let path = self
                .event
                .collection::<Order>()
                .key(&code)
                .with("include_canceled_positions", true);
            let whole = reader.get(&path).await?.unwrap_or_default();
            if whole["positions"]
                .as_array()
                .into_iter()
                .flatten()
                .any(|ticket| ticket["subevent"] == date.id.0)
            {
                self.add(&OrderRecord::gather(self.event, &code).await?)?;
            }
        }
        Ok(())
    }

    /// Returns how many were cancelled already.
    async fn named(&mut self, codes: &[OrderCode]) -> Result<usize> {
        let mut missing: HashSet<&OrderCode> = codes.iter().collect();
        let (wanted, listing) = (missing.len(), self.event.collection::<Order>());
        // A page of orders takes about as long as five single ones.
        if self.event.reader.count(&listing).await? / PAGE_SIZE * 5 < wanted {
            self.scan(&listing, |order| missing.remove(&order.code)).await?;
        }
        for code in codes.iter().filter(|code| missing.remove(code)).collect::<Vec<_>>() {
            self.add(&OrderRecord::gather(self.event, code).await?)?;
        }
        Ok(wanted - self.parts.len())
    }

    /// A page at a time: thousands of orders as pretix sends them would fill the memory.
    async fn scan(
        &mut self,
        listing: &Path,
        mut is_wanted: impl FnMut(&Order) -> bool,
    ) -> Result<()> {
        let mut seen = HashSet::new();
        for number in 1.. {
            // Oldest first, so that a new order does not shift the pages.
            let page =
                self.event.reader.page(&listing.with("ordering", "datetime"), number).await?;
            let orders = page.results.into_iter().map(|raw| self.event.found::<Order>(raw));
            let mut orders = orders.collect::<Result<Vec<_>>>()?;
            orders.retain(|order| seen.insert(order.code.clone()) && is_wanted(order));
            for order in OrderRecord::gather_for(self.event, orders).await? {
                self.add(&order)?;
            }
            if number * PAGE_SIZE >= page.count {
                break;
            }
        }
        Ok(())
    }

    fn add(&mut self, order: &OrderRecord) -> Result<()> {
        let tickets = order.tickets_with_addons(|ticket| {
            self.date.is_none_or(|date| ticket.subevent == Some(date))
        });
        let is_unrefunded = self.unrefunded.remove(&order.code);
        if order.status != OrderStatus::Canceled && !tickets.is_empty() {
            self.tickets += tickets.len();
            self.parts
                .push(self.plan(order, &tickets).map_err(|problem| problem.at(order.title()))?);
        } else if is_unrefunded && (-order.due()).is_positive() {
            let summary = say!(refund_cancelled_order, code = order.code);
            let part =
                self.pay_back(about_order(self.event, order, summary), order, -order.due())?;
            self.only_refunded += 1;
            self.parts.push(part.following(&self.shop, Some(order))?);
        }
        Ok(())
    }

    fn plan(&self, order: &OrderRecord, tickets: &[&Position]) -> Result<Part> {
        let (event, shop) = (self.event, &self.shop);
        // Whoever let an order lapse expects no more mail about it.
        let send_email = self.send_email && order.status != OrderStatus::Expired;
        let part = if tickets.len() == order.positions.len() {
            cancel_whole(event, order, Money::ZERO, send_email, None)?
        } else {
            let (some, all) = (tickets.len(), order.positions.len());
            let summary = say!(cancel_some_tickets, some, all, code = order.code);
            let (course, fields) =
                (Course::of(shop, order), canceling(event, tickets, send_email, true));
            let part = about_order(event, order, summary).irreversible(say!(freed_seats));
            Change {
                shop,
                order,
                course,
                title: say!(cancel_tickets_of_order, code = order.code),
                fields,
            }
            .add_to(part)?
        };
        let part = match part.course(shop, order)?.highest_price() {
            Some(price) => self.pay_back(part, order, order.held() - price)?,
            None => {
                part.when(self.refunds != Refunds::None && order.held().is_positive(), |part| {
                    part.fact(say!(refund), say!(no_refund_without_total))
                        .caution(Caution::RefundUnknown)
                })
            }
        };
        part.following(shop, Some(order))
    }

    fn pay_back(&self, mut part: Part, order: &Found<Order>, mut owed: Money) -> Result<Part> {
        if !owed.is_positive() || self.refunds == Refunds::None {
            return Ok(part);
        }
        part = part.fact(say!(refund), self.event.locale.money(owed));
        // Whether a bank transfer can be sent back does not show, and a refusal would leave no refund at all.
        let sendable = |payment: &&Payment| {
            self.refunds == Refunds::Original
                && can_send_back(payment)
                && payment.provider != "banktransfer"
        };
        for payment in order.payments.iter().filter(sendable) {
            let amount = owed.min(order.refundable_from(payment));
            if amount.is_positive() {
                part = Payout {
                    amount,
                    provider: Provider::Original,
                    payment: Some(payment),
                    ..Payout::default()
                }
                .add_to(part, self.event, order)?;
                owed = owed - amount;
            }
        }
        if !owed.is_positive() {
            return Ok(part);
        }
        let part = part.when(self.refunds == Refunds::Original, |part| {
            part.note(say!(transfers_not_sent_back))
        });
        Payout { amount: owed, ..Payout::default() }.add_to(part, self.event, order)
    }
}
