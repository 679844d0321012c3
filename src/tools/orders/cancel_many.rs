use std::collections::HashSet;

use super::cancel::cancel_whole;
use super::pay_back::{PayBack, Refunds};
use super::total::{Change, canceling};
use crate::domain::say;
use crate::pretix::{PAGE_SIZE, Path};
use crate::shop::order::{Course, OrderRecord};
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{about_order, yes};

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
    /// Default none. manual records refunds for a person to send; original has pretix send what it
    /// can; giftcard mails each buyer a gift card.
    refund: Option<Refunds>,
    /// Mail the buyers.
    #[serde(default = "yes")]
    send_email: bool,
    /// Added to that mail.
    #[schemars(length(max = 2000))]
    comment: Option<Personal>,
}

struct Canceller<'a> {
    event: &'a Event,
    shop: Shop,
    date: Option<Id>,
    pay_back: PayBack<'a>,
    send_email: bool,
    comment: Option<Personal>,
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
    if args.comment.as_ref().is_some_and(|comment| !comment.is_empty()) && !args.send_email {
        return Err(Problem::invalid("comment: goes into the mail, so it needs send_email."));
    }
    let event = cx.event(&args.event).await?;
    let date = event.find_optional::<Subevent>(args.subevent).await?;
    let mut canceller = Canceller {
        event: &event,
        shop: Shop::gather_to(Detail::Taxes, &event, Dates::only([]), Products::default()).await?,
        date: args.subevent,
        pay_back: PayBack::gather(&cx, &event, args.refund).await?,
        comment: args.comment.filter(|comment| !comment.is_empty()),
        send_email: args.send_email,
        parts: Vec::new(),
        tickets: 0,
        unrefunded: HashSet::new(),
        only_refunded: 0,
    };
    if canceller.pay_back.is_wanted() {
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
                self.add(&[OrderRecord::gather(self.event, &code).await?]).await?;
            }
        }
        Ok(())
    }

    /// Returns how many were cancelled already.
    async fn named(&mut self, codes: &[OrderCode]) -> Result<usize> {
        let mut missing: HashSet<&OrderCode> = codes.iter().collect();
        let (wanted, listing) = (missing.len(), self.event.collection::<Order>());
        // A page of orders takes about as long as five single ones.
        if wanted > 2 && self.event.reader.count(&listing).await? / PAGE_SIZE * 5 < wanted {
            self.scan(&listing, |order| missing.remove(&order.code)).await?;
        }
        for code in codes.iter().filter(|code| missing.remove(code)).collect::<Vec<_>>() {
            self.add(&[OrderRecord::gather(self.event, code).await?]).await?;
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
            self.add(&OrderRecord::gather_for(self.event, orders).await?).await?;
            if number * PAGE_SIZE >= page.count {
                break;
            }
        }
        Ok(())
    }

    async fn add(&mut self, orders: &[OrderRecord]) -> Result<()> {
        let dates = orders.iter().map(OrderRecord::dates).fold(Dates::only([]), Dates::and);
        let products =
            orders.iter().map(OrderRecord::products).fold(Products::default(), Products::and);
        self.shop.learn(dates, products).await?;
        orders.iter().try_for_each(|order| self.add_one(order))
    }

    fn add_one(&mut self, order: &OrderRecord) -> Result<()> {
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
            let part = self.pay_back.amount(
                about_order(self.event, order, summary),
                self.event,
                order,
                -order.due(),
            )?;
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
            cancel_whole(
                event,
                order,
                Money::ZERO,
                send_email,
                self.comment.clone().filter(|_| send_email),
            )?
        } else {
            let (some, all) = (tickets.len(), order.positions.len());
            let summary = say!(cancel_some_tickets, some, all, code = order.code);
            let (course, fields) =
                (Course::of(shop, order), canceling(event, tickets, send_email, true));
            let part = about_order(event, order, summary)
                .irreversible(say!(freed_seats))
                .when(send_email && self.comment.is_some(), |part| {
                    part.note(say!(comment_not_in_change_mail))
                });
            Change {
                shop,
                order,
                course,
                title: say!(cancel_tickets_of_order, code = order.code),
                fields,
            }
            .add_to(part)?
        };
        self.pay_back.overpayment(part, shop, order)?.following(shop, Some(order))
    }
}
