//! Following the requests of a part that changes an order.

use std::collections::{BTreeMap, BTreeSet};

use super::subject::Subject;
use crate::domain::{Currency, Id, Problem, Result, say};
use crate::plan::{Caution, Check, Effects, ExpectedOrder, Message, Part, State, Step, diff};
use crate::pretix::models::Order;
use crate::pretix::{Event, Method, Products};
use crate::shop::order::{Course, OrderRecord, OrderState, Ticket};
use crate::shop::{Claim, Dates, Detail, Seat, Shop, fields};

/// With [`Order::ACCOUNT`], all of an order that its effects depend on.
const CIRCUMSTANCES: [&str; 9] = [
    "email",
    "invoice_address",
    "valid_if_pending",
    "fees.tax_value",
    "positions.attendee_email",
    "positions.blocked",
    "positions.tax_value",
    "positions.valid_from",
    "positions.valid_until",
];

/// What a part does to its order, and what of that reaches the rest of the shop.
#[derive(Clone)]
pub struct OrderForecast {
    pub effects: Effects,
    /// How many it takes; a negative count is given back.
    pub(super) seats: BTreeMap<Seat, i64>,
    pub(super) claim: Claim,
    pub(super) changes_account: bool,
    /// Those that it issues, or changes a ticket to.
    pub(super) products: BTreeSet<Id>,
    /// Those that it issues. pretix wants them active.
    pub(super) issued: BTreeSet<Id>,
    pub(super) unknown: BTreeSet<String>,
    /// `None` if a request is not known, or the order is one of many.
    course: Option<Course>,
}

impl OrderForecast {
    /// The effects from the state before the `earlier` parts to the state after this one.
    pub(super) fn after(&self, earlier: &[&Self], currency: &Currency) -> Option<Effects> {
        let earlier: Vec<&Course> =
            earlier.iter().map(|one| one.course.as_ref()).collect::<Option<_>>()?;
        let mut whole = self.course.clone()?;
        whole.before.clone_from(&earlier.first()?.before);
        let passed = earlier.iter().filter_map(|course| course.outcomes.first());
        for old in passed.flat_map(|order| &order.tickets) {
            let tickets = whole.outcomes.iter_mut().flat_map(|order| &mut order.tickets);
            tickets.filter(|new| new.number == old.number).for_each(|new| new.remember(old));
        }
        Some(difference(&whole, currency))
    }

    pub(super) async fn gather(event: &Event, part: &mut Part) -> Result<Self> {
        if let Some(forecast) = part.forecast.take() {
            return Ok(*forecast);
        }
        let Some(code) = part.order() else {
            let body = part.new_order().ok_or_else(|| Problem::internal("it names no order"))?;
            let tickets = body["positions"].as_array().into_iter().flatten();
            let dates = Dates::only(tickets.map(|ticket| ticket["subevent"].as_u64().map(Id)));
            let shop = Shop::gather_for(event, dates, products_in(part)).await?;
            return Ok(Self::of(&shop, None, part)?.0);
        };
        let record = OrderRecord::gather(event, &code).await?;
        let products = record.products().and(products_in(part));
        let shop = Shop::gather_to(Detail::Taxes, event, record.dates(), products).await?;
        let (forecast, course) = Self::of(&shop, Some(&record), part)?;
        let is_revived = |after: &&OrderState| {
            after.holds_seats()
                && !after.tickets.is_empty()
                && course.before.as_ref().is_some_and(|before| !before.holds_seats())
        };
        if let Some(after) = course.outcomes.iter().find(is_revived) {
            record.require_revivable(event, after).await?;
        }
        Ok(forecast)
    }

    /// Also gives the steps what to read back, and the part the checks that this rests on.
    fn of(shop: &Shop, record: Option<&OrderRecord>, part: &mut Part) -> Result<(Self, Course)> {
        let mut course = match (record, part.steps.first()) {
            (Some(record), _) => Course::of(shop, record),
            (None, first) => Course::creating(
                shop,
                first.map_or(&serde_json::Value::Null, |step| &step.request.body),
            )?,
        };
        let (mut is_known, mut expectations) = (true, Vec::new());
        let last = part.steps.len();
        for (number, step) in (1..).zip(&mut part.steps) {
            is_known &= record.is_none() || course.send(shop, &step.request)?;
            let mut facts: Vec<_> = course.outcomes.iter().map(|order| order.facts(shop)).collect();
            facts.dedup();
            expectations.push(facts);
            step.effects_so_far =
                (is_known && number < last).then(|| effects_of(shop, &course).into());
        }
        let old_total = course.before.as_ref().map(|order| order.total);
        let changes_account = part.steps.iter().any(is_on_account)
            || course
                .outcomes
                .iter()
                .any(|order| Some(order.total) != old_total || order.is_total_unknown);
        let is_read_back = changes_account || part.steps.iter().any(is_recalculating);
        let has_invoices = shop.event.settings["invoice_generate"] != "False"
            || record.is_some_and(|record| !record.invoices.is_empty());
        if is_read_back && is_known {
            let mut earlier = Vec::from_iter(course.before.iter().map(|order| order.facts(shop)));
            for ((number, step), outcomes) in (1..).zip(&mut part.steps).zip(expectations) {
                let order = record.map(|record| record.code.clone());
                let counts_invoices = changes_account && has_invoices && number == last;
                let is_proof = outcomes
                    .iter()
                    .all(|new| earlier.iter().all(|old| new.differ_from(old, counts_invoices)));
                earlier.clone_from(&outcomes);
                step.expects = Some(ExpectedOrder { order, outcomes, counts_invoices, is_proof });
            }
        }
        let mut effects = effects_of(shop, &course);
        if !is_known {
            effects.include(Effects::unknown(&shop.event.currency));
            effects.messages.push(Message::Caution(Caution::UnknownRequest));
        }
        if let Some(record) = record {
            let was_resent = course.outcomes.iter().any(|order| order.links_resent > 0);
            effects.resends =
                (was_resent && part.steps.len() == 1).then(|| record.path.to_string());
            if changes_account {
                part.checks.push(Check::fields(record, &[Order::ACCOUNT, &CIRCUMSTANCES].concat()));
            } else if is_read_back {
                part.checks.push(Check::fields(record, Order::ACCOUNT));
            } else if !effects.money.is_empty() {
                part.checks.push(Check::fields(record, &["status", "total"]));
            }
            if changes_account && has_invoices {
                let (what, count) =
                    (say!(invoices_of_order, code = record.code), record.invoices.len());
                part.checks.push(Check::count(
                    what,
                    &OrderRecord::invoice_listing(&shop.event, &record.code),
                    count,
                ));
            }
        }
        let after = course.outcomes.first();
        let known = course.before.as_ref().map_or(&[][..], |order| &order.tickets);
        let forecast = Self {
            effects,
            seats: seats_taken(course.before.as_ref(), after),
            claim: after.map_or(Claim::New, |order| order.claim),
            changes_account,
            products: products_of(after, |new| {
                known.iter().all(|old| (old.number, old.seat.0) != (new.number, new.seat.0))
            }),
            issued: products_of(after, |new| known.iter().all(|old| old.number != new.number)),
            unknown: record
                .map(|record| fields::unknown_in("order", &record.raw))
                .unwrap_or_default(),
            course: (is_known && !part.skippable).then(|| course.clone()),
        };
        Ok((forecast, course))
    }
}

impl Part {
    /// For a planner that has the order at hand, or creates it. The part's steps must be complete.
    pub fn following(mut self, shop: &Shop, record: Option<&OrderRecord>) -> Result<Self> {
        self.forecast = Some(Box::new(OrderForecast::of(shop, record, &mut self)?.0));
        Ok(self)
    }

    /// Works out its effects on its order as `event` reads it, ahead of the rest of the plan.
    /// Returns whether it changes the order's tickets, money, status or invoices.
    pub async fn follow_ahead(&mut self, event: &Event) -> Result<bool> {
        if Subject::of(self) != Subject::Order {
            return Ok(false);
        }
        let forecast = OrderForecast::gather(event, self).await?;
        let changes_account = forecast.changes_account;
        self.forecast = Some(Box::new(forecast));
        Ok(changes_account)
    }

    /// How the order may stand after the steps so far.
    pub fn course(&self, shop: &Shop, record: &OrderRecord) -> Result<Course> {
        self.steps
            .iter()
            .try_fold(Course::of(shop, record), |course, step| course.with(shop, &step.request))
    }
}

/// Those that its requests name.
fn products_in(part: &Part) -> Products {
    let (mut ids, mut open) =
        (BTreeSet::new(), Vec::from_iter(part.steps.iter().map(|step| &step.request.body)));
    while let Some(value) = open.pop() {
        ids.extend(value["item"].as_u64().map(Id));
        open.extend(value.as_array().into_iter().flatten());
        open.extend(value.as_object().into_iter().flat_map(|fields| fields.values()));
    }
    Products::Only(ids)
}

fn difference(course: &Course, currency: &Currency) -> Effects {
    let state = |order: Option<&OrderState>| State { order: order.cloned(), ..State::default() };
    let before = state(course.before.as_ref());
    let each = course.outcomes.iter().map(|order| diff(&before, &state(Some(order)), currency));
    each.reduce(Effects::or).unwrap_or_default()
}

fn effects_of(shop: &Shop, course: &Course) -> Effects {
    let mut effects = difference(course, &shop.event.currency);
    let admits =
        |message: &Message| matches!(message, Message::Count(crate::plan::Counted::DoorAdmits, _));
    if shop.event.plugins.iter().any(|plugin| plugin.ends_with(".autocheckin"))
        && effects.messages.iter().any(admits)
    {
        effects.messages.push(Message::Caution(Caution::AutomaticCheckIn));
    }
    effects
}

/// Whether it is meant to change the order's tickets, money, status or invoices.
fn is_on_account(step: &Step) -> bool {
    step.request.method == Method::Post
        && match step.request.path.below_event().unwrap_or_default()[..] {
            ["orders", _, "resend_link" | "regenerate_secrets"] => false,
            ["orders" | "invoices", ..] => true,
            _ => false,
        }
}

/// Whether pretix works out the order's total again along the way.
fn is_recalculating(step: &Step) -> bool {
    matches!(step.request.path.below_event().unwrap_or_default()[..], ["orderpositions", _, _])
}

fn seats_taken(before: Option<&OrderState>, after: Option<&OrderState>) -> BTreeMap<Seat, i64> {
    let mut seats = BTreeMap::new();
    for (order, sign) in [(before, -1), (after, 1)] {
        for ticket in
            order.filter(|order| order.holds_seats()).into_iter().flat_map(|order| &order.tickets)
        {
            *seats.entry(ticket.seat).or_default() += sign;
        }
    }
    seats.retain(|_, count| *count != 0);
    seats
}

fn products_of(order: Option<&OrderState>, is_meant: impl Fn(&&Ticket) -> bool) -> BTreeSet<Id> {
    let tickets = order.into_iter().flat_map(|order| &order.tickets);
    tickets.filter(is_meant).map(|ticket| ticket.seat.0).collect()
}
