//! Works out what a plan's requests will do, whichever tool, bundle or undo they come from.
//!
//! The effects follow from the requests themselves, so no planner can forget one. A request that
//! the model does not know leaves its part unpriced.

mod catalog;
mod gather;
mod holdings;
mod joint;
mod mail;
mod order;
mod reach;
mod subject;
mod worth;

use std::collections::{BTreeMap, BTreeSet};

use self::catalog::CatalogChange;
pub use self::order::OrderForecast;
use self::reach::Reach;
use self::subject::Subject;
pub use self::worth::prices_check;
use super::landmarks::Landmarks;
use super::{Caution, Check, Effect, Effects, Message, Part, Plan, Source, State, diff};
use crate::domain::{EventSlug, Id, Problem, Result, Text, say};
use crate::pretix::{Event, Products, Reader};
use crate::shop::{Claim, Detail, Room, Seat, Shop, fields};

/// What decides the invoices, the rounding and whether pretix takes a payment.
const ORDER_SETTINGS: [&str; 7] = [
    "invoice_email_attachment",
    "invoice_generate",
    "invoice_generate_only_business",
    "invoice_include_free",
    "payment_term_accept_late",
    "payment_term_last",
    "tax_rounding",
];
/// What a new ticket takes from its product.
const PRODUCT_RULES: [&str; 12] = [
    "bundles",
    "issue_giftcard",
    "media_policy",
    "require_membership",
    "tax_rule",
    "validity_dynamic_duration_days",
    "validity_dynamic_duration_hours",
    "validity_dynamic_duration_minutes",
    "validity_dynamic_duration_months",
    "validity_fixed_from",
    "validity_fixed_until",
    "validity_mode",
];

/// Gives every part its effects. Refuses what pretix would refuse, as far as reads can tell.
pub async fn foresee(reader: &Reader, mut plan: Plan) -> Result<Plan> {
    let slugs: Vec<EventSlug> = plan.events().iter().map(|event| event.slug.clone()).collect();
    if plan.campaign.is_none() {
        foresee_parts(reader, &mut plan, &slugs).await?;
    }
    mail::foresee(reader, &mut plan).await?;
    // Last, since the products have mostly been read by now.
    for slug in &slugs {
        plan.landmarks.extend(Landmarks::gather(reader, slug).await?);
    }
    Ok(plan)
}

async fn foresee_parts(reader: &Reader, plan: &mut Plan, slugs: &[EventSlug]) -> Result<()> {
    for part in &mut plan.parts {
        match Subject::of(part) {
            Subject::Nothing => part.effects.money.clear(),
            Subject::Holdings => {
                let after = State { holdings: holdings::changed_by(part)?, ..State::default() };
                part.lead_to(&after);
            }
            Subject::Catalog | Subject::Order if part.scope.event().is_some() => {}
            _ => part.effects.messages.push(Message::Caution(Caution::UnknownRequest)),
        }
    }
    let mut checks = Vec::new();
    for slug in slugs {
        let own = plan.parts.iter_mut().filter(|part| part.scope.slug() == Some(slug));
        let parts: Vec<_> = own
            .map(|part| (Subject::of(part), part))
            .filter(|(subject, _)| matches!(subject, Subject::Catalog | Subject::Order))
            .collect();
        if !parts.is_empty() {
            let missing = || Problem::not_found(say!(no_event_named, slug));
            let event = Event::load(reader, slug).await?.ok_or_else(missing)?;
            event.require_settings()?;
            checks.extend(foresee_event(&event, parts).await?);
        }
    }
    let requests = || plan.parts.iter().flat_map(|part| &part.steps).map(|step| &step.request);
    if let Some(check) = checks.iter().find(|check| requests().any(|one| check.is_spoilt_by(one))) {
        return Err(overlap(&check.what));
    }
    plan.checks = checks;
    Ok(())
}

fn overlap(what: &Text) -> Problem {
    Problem::invalid(say!(changes_overlap, what)).next("Propose them one after the other.")
}

/// A part, with what has been read for it.
struct Gathered<'a> {
    part: &'a mut Part,
    order: Option<OrderForecast>,
    catalog: Option<CatalogChange>,
}

/// Returns the checks on the shop that these effects rest on.
async fn foresee_event(event: &Event, mut parts: Vec<(Subject, &mut Part)>) -> Result<Vec<Check>> {
    joint::join(parts.iter_mut().map(|(_, part)| &mut **part));
    let mut all = Vec::new();
    for (subject, part) in parts {
        let (order, catalog) = match subject {
            Subject::Order => (Some(OrderForecast::gather(event, part).await?), None),
            _ => (None, Some(CatalogChange::gather(event, part).await?)),
        };
        all.push(Gathered { part, order, catalog });
    }
    let (original, mut room) = gather_shop(event, &all).await?;
    let (mut shop, mut checks) = (original.clone(), Vec::new());
    let (unknown, mut rests_on_all_dates) = (shop.unknown_fields(), false);
    // Each call meets the shop as the calls before it leave it.
    for call in all.chunk_by_mut(|a, b| a.part.call == b.part.call) {
        let changes = call.iter().filter_map(|one| one.catalog.as_ref());
        room.learn(event, changes.flat_map(|change| change.reopened.clone()).collect()).await?;
        let before = State { next_offers: room.next_offers(&shop), ..State::default() };
        let mut seats = Seats::default();
        for Gathered { part, order, catalog } in &mut *call {
            part.effects.money.clear();
            let mut unknown = unknown.clone();
            if let Some(order) = order.take() {
                require_active(&shop, &order.issued)?;
                seats.add_tickets(&shop, &room, &order)?;
                if order.changes_account {
                    checks.push(settings_check(event));
                }
                for item in order.products.iter().filter_map(|id| original.names.item(*id)) {
                    unknown.extend(fields::unknown_in("item", &item.raw));
                    checks.push(Check::fields(item, &PRODUCT_RULES));
                }
                let taken = order.seats.iter().filter(|(_, count)| **count > 0);
                checks.extend(taken.map(|((.., date), _)| seating_check(&original, *date)));
                unknown.extend(order.unknown);
                part.effects.include(order.effects);
            }
            if let Some(change) = catalog.take() {
                if rests_on_all_dates && change.prices_a_date {
                    return Err(overlap(&say!(the_dates)));
                }
                let effects = change.apply(&mut shop, &mut room, &mut seats, part)?;
                if !effects.gives_away.is_empty() {
                    change.check_terms(&original, part);
                    checks.extend(change.usable.checks(&original, &shop, &room));
                    rests_on_all_dates |= change.usable.has_undated();
                }
                unknown.extend(change.unknown_fields());
                part.effects.include(effects);
            }
            part.doubt(unknown);
            checks = distinct(checks);
        }
        let mut after = State::default();
        for (claim, counts) in seats.0 {
            let limited = room.quotas.iter().filter(|quota| quota.size.is_some());
            let filled =
                limited.map(|quota| quota.id).filter(|id| counts.get(id).is_some_and(|n| *n > 0));
            room.learn(event, filled.collect()).await?;
            after.overbooked_quotas.extend(room.take(&shop, &counts, claim)?);
        }
        after.next_offers = room.next_offers(&shop);
        if let Some(first) = call.first_mut() {
            first.part.effects.include(diff(&before, &after, &event.currency));
        }
    }
    Ok(checks)
}

/// Reads only the dates and products that the parts touch, and those that somebody waits for.
async fn gather_shop(event: &Event, all: &[Gathered<'_>]) -> Result<(Shop, Room)> {
    let (mut dates, mut reach) = (Vec::new(), Reach::default());
    for order in all.iter().filter_map(|one| one.order.as_ref()) {
        dates.extend(order.seats.keys().map(|seat| seat.2));
        let seats = order.seats.iter().map(|(seat, count)| Reach::of_seat(*seat, *count));
        let detail = if order.products.is_empty() { Detail::Taxes } else { Detail::Categories };
        let products = Products::Only(order.products.clone());
        reach = seats.fold(reach, Reach::and).and(Reach { products, detail, ..Reach::default() });
    }
    for change in all.iter().filter_map(|one| one.catalog.as_ref()) {
        dates.extend(&change.dates);
        reach = reach.and(change.reach.clone());
    }
    gather::shop(event, &dates, reach).await
}

fn require_active(shop: &Shop, products: &BTreeSet<Id>) -> Result<()> {
    match products.iter().filter_map(|id| shop.names.item(*id)).find(|item| !item.active) {
        Some(item) => Err(Problem::conflict(say!(product_is_inactive, product = item.name))
            .next("Activate it with update_product, then call again.")),
        None => Ok(()),
    }
}

fn settings_check(event: &Event) -> Check {
    let settings = Source::Object(event.path.join("settings"));
    Check::new(say!(the_event_settings), settings, &event.settings, ORDER_SETTINGS)
}

/// Which products need a numbered seat.
fn seating_check(shop: &Shop, date: Option<Id>) -> Check {
    const FIELDS: &[&str] = &["seat_category_mapping"];
    match shop.dates.iter().find(|own| Some(own.id) == date) {
        Some(date) => Check::fields(date, FIELDS),
        None => Check::fields(&shop.event.details, FIELDS),
    }
}

fn distinct(checks: Vec<Check>) -> Vec<Check> {
    checks.into_iter().fold(Vec::new(), |mut kept, check| {
        kept.extend((!kept.contains(&check)).then_some(check));
        kept
    })
}

/// How many seats one call takes from each quota, by the way in which pretix checks for room.
#[derive(Default)]
struct Seats(BTreeMap<Claim, BTreeMap<Id, i64>>);

impl Seats {
    fn add(&mut self, claim: Claim, quota: Id, count: i64) {
        let sum = self.0.entry(claim).or_default().entry(quota).or_default();
        *sum = sum.saturating_add(count);
    }

    fn add_tickets(&mut self, shop: &Shop, room: &Room, order: &OrderForecast) -> Result<()> {
        for (seat, count) in &order.seats {
            if *count > 0 && order.claim != Claim::Unchecked && room.holding(*seat).next().is_none()
            {
                return Err(in_no_quota(shop, *seat));
            }
            room.holding(*seat).for_each(|quota| self.add(order.claim, quota.id, *count));
        }
        Ok(())
    }
}

fn in_no_quota(shop: &Shop, seat: Seat) -> Problem {
    let product = shop.names.seat(seat);
    Problem::conflict(say!(product_in_no_quota, product))
        .next("Put it in one with create_quota or update_quota, then call again.")
}

impl Part {
    /// With such fields in use, a change that moves money may move more than the model knows.
    fn doubt(&mut self, unknown: BTreeSet<String>) {
        let is_on_money_or_tickets =
            |effect: &Effect| !effect.flows().is_empty() || *effect == Effect::IssueTickets;
        let matters = self.effects.kinds().iter().any(is_on_money_or_tickets);
        if matters && !unknown.is_empty() {
            self.effects.include(Effects::unknown(self.scope.currency()));
            let cautions =
                unknown.into_iter().map(|field| Message::Caution(Caution::Unsupported { field }));
            self.effects.messages.extend(cautions);
        }
    }

    /// For a nudge, which sends no request of its own.
    pub fn leading_to(mut self, after: &State) -> Self {
        self.lead_to(after);
        self
    }

    fn lead_to(&mut self, after: &State) {
        self.effects.money.clear();
        self.effects.include(diff(&State::default(), after, self.scope.currency()));
    }
}
