//! Giving an event, or some of its dates, a seating plan.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::layout::{Layout, WantedRow};
use crate::pretix::Path;
use crate::pretix::permission::SEATING_PLANS;
use crate::toolkit::prelude::*;
use crate::tools::shared::readiness::shows_seating_plans;
use crate::tools::shared::seats;

/// Give an event or some of its dates numbered seats, and say which product each category of seat is
/// sold as. It replaces an earlier plan; seats with the same id keep their tickets and blocks.
#[derive(Deserialize, JsonSchema)]
pub struct SetArgs {
    event: EventSlug,
    /// The JSON file from pretix's seating plan editor.
    #[schemars(length(max = 3_000_000))]
    plan: Option<String>,
    /// Or straight rows, front first.
    #[serde(default)]
    #[schemars(length(max = 500))]
    rows: Vec<WantedRow>,
    /// Category name to product id. The seats of a category that you leave out are not sold.
    #[serde(default)]
    products: BTreeMap<String, Id>,
    /// Date ids, in a series.
    #[serde(default)]
    #[schemars(length(max = 100))]
    subevents: Vec<Id>,
}

/// A plan that arrives as an object is the same as its text.
pub fn sort_arguments(arguments: &mut Value) {
    if let Some(plan) = arguments.get_mut("plan").filter(|plan| plan.is_object()) {
        *plan = plan.to_string().into();
    }
}

/// The event itself, or one of its dates.
struct Occasion {
    date: Option<Id>,
    title: Text,
    path: Path,
    raw: Value,
}

impl Occasion {
    fn seated_products(&self) -> impl Iterator<Item = Id> {
        let mapping = self.raw["seat_category_mapping"].as_object();
        mapping.into_iter().flat_map(Map::values).filter_map(Value::as_u64).map(Id)
    }
}

pub async fn set(cx: Context, args: SetArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let layout = match (args.plan.filter(|text| !text.trim().is_empty()), args.rows.is_empty()) {
        (Some(text), true) => Layout::read(&text).map_err(|problem| problem.at("plan"))?,
        (None, false) => {
            Layout::draw(&event.name, &args.rows).map_err(|problem| problem.at("rows"))?
        }
        _ => return Err(Problem::invalid("Give plan or rows: one of the two.")),
    };
    SEATING_PLANS.require(cx.reader()).await?;
    let (dates, given) = (Dates::only(args.subevents.iter().copied().map(Some)), &args.products);
    let wanted = Products::only(given.values().copied()).and(Products::all_if(given.is_empty()));
    let mut shop = Shop::gather_for(&event, dates, wanted).await?;
    let products =
        products(&shop, &layout, args.products).map_err(|problem| problem.at("products"))?;
    let occasions = occasions(&shop, &args.subevents)?;
    let seated = Products::only(occasions.iter().flat_map(Occasion::seated_products));
    shop.learn(Dates::only([]), seated).await?;
    let (count, places) = (layout.seats.len(), first_few(occasions.iter().map(|it| &it.title), 3));
    let mut part = Part::new(&event, say!(set_seating_plan, count, places))
        .targeting(event.path.join("seating"))
        .table(categories(&shop, &layout, &products))
        .step(new_plan(&event, &layout)?)
        .when(!shows_seating_plans(&event), |part| part.note(say!(shop_cannot_show_seats)));
    for occasion in &occasions {
        part = occasion.keeping_sold_seats(part, &event, (&layout, &products)).await?;
        let freed = occasion.seated_products().filter(|id| !products.values().any(|it| it == id));
        for product in freed.map(|id| shop.names.product(id, None)) {
            part = part.note(say!(product_loses_seats, product));
        }
        let mapping: Map<_, _> =
            products.iter().map(|(name, id)| (name.clone(), id.0.into())).collect();
        let fields = Fields::new(&event.locale)
            .changing(&occasion.raw)
            .late("seating_plan", say!(seating_plan), say!(the_new_plan))
            .technical("seat_category_mapping", mapping);
        let noun = if occasion.date.is_some() { Subevent::NOUN } else { EventDetails::NOUN };
        let (mut step, check) = fields.update(noun, &occasion.title, &occasion.path)?;
        step.late_ids.push(LateId { slot: "seating_plan".to_owned(), source: IdSource::Step(0) });
        part = part.check(check).step(step.without_undo());
    }
    Ok(part)
}

fn occasions(shop: &Shop, dates: &[Id]) -> Result<Vec<Occasion>> {
    let event = &shop.event;
    match (event.has_subevents, dates.is_empty()) {
        (false, true) => {
            let (path, raw) = (event.path.clone(), event.raw.clone());
            return Ok(vec![Occasion { date: None, title: event.title(), path, raw }]);
        }
        (false, false) => return Err(Problem::invalid("subevents: this event is not a series.")),
        (true, true) => {
            return Err(Problem::invalid("subevents: is required, since this event is a series.")
                .next("Find the dates' ids with list_subevents, then call again."));
        }
        (true, false) => {}
    }
    if let Some(unknown) = dates.iter().find(|id| shop.names.subevent(Some(**id)).is_none()) {
        return Err(event.lacks::<Subevent>(unknown));
    }
    let wanted = shop.dates.iter().filter(|date| dates.contains(&date.id));
    let occasion = |date: &Found<Subevent>| Occasion {
        date: Some(date.id),
        title: date.title(),
        path: date.path.clone(),
        raw: date.raw.clone(),
    };
    Ok(wanted.map(occasion).collect())
}

/// By the plan's own spelling of each category.
fn products(
    shop: &Shop,
    layout: &Layout,
    given: BTreeMap<String, Id>,
) -> Result<BTreeMap<String, Id>> {
    let categories = layout.categories();
    let known = || first_few(categories.keys().map(|name| excerpt(name)), 20);
    let admissions: Vec<_> = shop.names.items.iter().filter(|item| item.admission).collect();
    match (&admissions[..], categories.keys().collect::<Vec<_>>().as_slice()) {
        _ if !given.is_empty() => {}
        ([item], [category]) => return Ok(BTreeMap::from([((**category).to_owned(), item.id)])),
        _ => {
            return Err(Problem::invalid(format!(
                "is needed. The plan's categories are {}.",
                known()
            )));
        }
    }
    let entry = |(name, id): (String, Id)| {
        let exact = categories.keys().find(|own| **own == name);
        let own = exact.or(categories.keys().find(|own| own.eq_ignore_ascii_case(name.trim())));
        let own = own.ok_or_else(|| {
            Problem::invalid(format!(
                "no seat has the category {}. There are {}.",
                excerpt(&name),
                known()
            ))
        })?;
        if shop.is_addon(shop.item(id)?) {
            return Err(Problem::invalid(format!(
                "product {id} is an add-on, which can have no seat."
            )));
        }
        Ok(((*own).to_owned(), id))
    };
    given.into_iter().map(entry).collect()
}

fn categories(shop: &Shop, layout: &Layout, products: &BTreeMap<String, Id>) -> Table {
    let row = |(category, count): (&str, usize)| {
        let product = products.get(category).map(|id| shop.names.product(*id, None));
        vec![category.into(), count.to_text(), product.unwrap_or(say!(seats_not_sold))]
    };
    let rows = layout.categories().into_iter().map(row).collect();
    Table::new(say!(seating_plan), [say!(category), say!(seats), say!(sold_as)], rows)
}

/// It is always a new plan: the organizer's others may be those of other events.
fn new_plan(event: &Event, layout: &Layout) -> Result<Step> {
    let name = format!("{}: {}", event.slug, layout.json["name"].as_str().unwrap_or_default());
    let start: String = layout.json.to_string().chars().take(1000).collect();
    let fields = Fields::new(&event.locale)
        .technical("name", name.chars().take(190).collect::<String>().trim())
        .put("layout", "layout".into(), layout.json.clone(), start + "…")
        .minor("layout");
    Ok(Step::post(say!(store_seating_plan), SEATING_PLANS.path(), fields)?
        .witnessed_by(Probe::count(&SEATING_PLANS.path()))
        .reports(Verb::Created, "seating plan", &["id", "name"])
        .telling("seats", layout.seats.len()))
}

impl Occasion {
    /// Refuses to drop a seat that somebody has, and says what becomes of the tickets so far.
    async fn keeping_sold_seats(
        &self,
        part: Part,
        event: &Event,
        (layout, products): (&Layout, &BTreeMap<String, Id>),
    ) -> Result<Part> {
        let (place, listing) =
            (&self.title, seats::listing(event, self.date).with("is_available", false));
        let taken = seats::read(event, self.date, &listing).await?;
        let kept = || taken.iter().filter(|seat| seat.orderposition.or(seat.voucher).is_some());
        if let Some(seat) = kept().find(|seat| !layout.seats.contains_key(&seat.seat_guid)) {
            let (name, guid) = (seat.name(), excerpt(&seat.seat_guid));
            return Err(Problem::conflict(format!(
                "The new plan lacks {name} ({guid}), which is taken."
            ))
            .next("Keep that seat, or first move its ticket with change_order."));
        }
        let product_of =
            |seat: &PlanSeat| products.get(&layout.seats.get(&seat.seat_guid)?.category).copied();
        let regraded = kept().filter(|seat| product_of(seat) != seat.product).count();
        let ids = Text::join(products.values(), ",");
        let tickets = (event.collection::<Position>().with("item__in", ids))
            .with("order__status__in", "n,p")
            .filter("subevent", self.date);
        let seated = kept().filter(|seat| seat.orderposition.is_some());
        let seated =
            seated.filter(|seat| products.values().any(|id| Some(*id) == seat.product)).count();
        let unseated = event.reader.count(&tickets).await?.saturating_sub(seated);
        let renamed = kept().filter_map(|seat| {
            let name = layout.seats.get(&seat.seat_guid).map(|place| place.name.clone());
            Some(vec![seat.name(), name.filter(|name| *name != seat.name())?])
        });
        let renamed: Vec<_> = renamed.collect();
        let has_plan = !self.raw["seating_plan"].is_null();
        let lapsed = if has_plan { self.lapsed_tickets_unseated(event, layout).await? } else { 0 };
        Ok(part
            // A seat that is sold meanwhile may be one that the new plan lacks or renames.
            .when(has_plan, |part| {
                part.check(Check::rows(say!(the_taken_seats), &listing, &taken, &["orderposition"]))
            })
            .when(!renamed.is_empty(), |part| {
                part.note(say!(sold_seats_are_renamed, count = renamed.len(), place))
                    .table(Table::new(say!(taken_already), [say!(before), say!(after)], renamed))
            })
            .when(unseated > 0, |part| {
                part.note(say!(tickets_have_no_seat, count = unseated, place))
            })
            .when(lapsed > 0, |part| {
                part.note(say!(lapsed_tickets_lose_seats, count = lapsed, place))
            })
            .when(regraded > 0, |part| {
                part.note(say!(sold_seats_change_product, count = regraded, place))
            })
            .when(has_plan, |part| part.irreversible(say!(old_seats_are_dropped))))
    }

    /// The tickets of expired and cancelled orders hold no seat, but would get theirs back.
    async fn lapsed_tickets_unseated(&self, event: &Event, layout: &Layout) -> Result<usize> {
        let lapsed = event.collection::<Position>().with("order__status__in", "e,c");
        let tickets = event.reader.all(&lapsed.filter("subevent", self.date)).await?;
        let seats = tickets.iter().filter_map(|ticket| ticket["seat"]["seat_guid"].as_str());
        Ok(seats.filter(|guid| !layout.seats.contains_key(*guid)).count())
    }
}
