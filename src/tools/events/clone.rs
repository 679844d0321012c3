use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value};

use super::VenueAndSales;
use super::create::{as_draft, free_slug};
use super::settings::{Labels, deadlines};
use crate::domain::{Text, say};
use crate::pretix::Path;
use crate::shop::door_times::{FIXED_TIME, times_in, visit_values};
use crate::toolkit::prelude::*;

/// The times that a product, a variation or a discount can have.
fn times() -> [(&'static str, Text); 6] {
    [
        ("available_from", say!(available_from)),
        ("available_until", say!(available_until)),
        ("validity_fixed_from", say!(tickets_valid_from)),
        ("validity_fixed_until", say!(tickets_valid_until)),
        ("subevent_date_from", say!(for_dates_from)),
        ("subevent_date_until", say!(for_dates_until)),
    ]
}

/// The fields by which a copy is told from its siblings.
const SAME_PRODUCT: [&str; 3] = ["name", "position", "default_price"];
const SAME_VARIATION: [&str; 2] = ["value", "position"];

/// Copy an event as a new draft, such as for next year. Its end, sales period, check-in times, and
/// product, discount and cancellation deadlines move with the start. Orders, vouchers and a series' dates are not copied.
#[derive(Deserialize, JsonSchema)]
pub struct CloneArgs {
    /// Slug of the event to copy.
    source_event: EventSlug,
    /// Slug for the copy.
    event: EventSlug,
    /// Its name.
    #[schemars(length(max = 200))]
    name: String,
    /// Its start. A bare date keeps the time of day.
    date_from: When,
    /// End.
    date_to: Option<When>,
    #[serde(flatten)]
    venue: VenueAndSales,
}

/// Moves times on the wall clock, so that 10:00 stays 10:00 in another season.
struct Shift<'a> {
    zone: &'a TimeZone,
    by: SignedDuration,
}

impl Shift<'_> {
    fn apply(&self, time: &Value) -> Option<Timestamp> {
        let local = self.zone.to_datetime(time.as_str()?.parse().ok()?);
        self.zone.to_timestamp(local.checked_add(self.by).ok()?).ok()
    }

    /// The change that moves these times of a copied object; `None` if it has none.
    fn step(
        &self,
        source: &Event,
        title: &Text,
        raw: &Value,
        times: &[(&str, Text)],
        path: &Path,
    ) -> Result<Option<Step>> {
        let moved = |fields, (key, label): &(&str, Text)| {
            Fields::time(fields, key, label.clone(), self.apply(&raw[key]))
        };
        let fields = times.iter().fold(Fields::new(&source.locale).changing(raw), moved);
        if fields.is_empty() {
            return Ok(None);
        }
        Ok(Some(fields.update("", title, path)?.0.unreported().without_undo().labelled(title)))
    }
}

pub async fn clone(cx: Context, args: CloneArgs) -> Result<Part> {
    let source = cx.event(&args.source_event).await?;
    let slug = free_slug(&cx, &args.event).await?;
    let (zone, raw) = (&source.locale.zone, &source.raw);
    let start = args
        .date_from
        .on_day_at(zone, zone.to_datetime(source.date_from.at).time())
        .map_err(|problem| problem.at("date_from"))?;
    let shift = Shift {
        zone,
        by: zone.to_datetime(start).duration_since(zone.to_datetime(source.date_from.at)),
    };
    let or_shifted = |given: Option<When>, key| {
        given.or_else(|| shift.apply(&raw[key]).map(|at| When(at.to_string())))
    };
    let keeps_location = args.venue.location.is_none() && raw["location"].is_object();
    let venue = VenueAndSales {
        presale_start: or_shifted(args.venue.presale_start, "presale_start"),
        presale_end: or_shifted(args.venue.presale_end, "presale_end"),
        ..args.venue
    };
    let event = EventRef::new(&slug, args.name.trim(), &source.locale);
    let fields = as_draft(cx.fields(&source), &slug)
        .name("name", say!(name), Some(args.name))
        .time("date_from", say!(start), Some(start))
        .end("date_to", say!(end), or_shifted(args.date_to, "date_to"))
        .in_order("date_from", "date_to")
        .time("date_admission", say!(doors_open), shift.apply(&raw["date_admission"]))
        .technical("currency", source.currency.to_string())
        .technical("timezone", source.timezone.as_str())
        .technical("has_subevents", source.has_subevents);
    let fields = venue.add_to(fields);
    let mut location = raw["location"].as_object().cloned().unwrap_or_default();
    location.extend(fields.resulting("location").as_object().cloned().unwrap_or_default());
    let lacks_names = raw["name"].as_object().is_some_and(|old| {
        old.keys().any(|language| fields.resulting("name").get(language).is_none())
    });
    let fields = fields.when(keeps_location, |fields| {
        let location = Value::Object(location);
        let fields = fields.minor("location").put(
            "location",
            say!(location),
            location.clone(),
            Shown::plain(&location),
        );
        fields
            .technical("geo_lat", raw["geo_lat"].clone())
            .technical("geo_lon", raw["geo_lon"].clone())
    });
    let copy = fields
        .create::<EventDetails>(&source.path.join("clone"), &event.name)?
        .witnessed_by(Probe::count(&Path::events()))
        .marking(MarkKind::ClonedFrom, [source.slug.to_string()]);
    let summary = say!(copy_event, source = source.name, name = event.name);
    let has_last_day = source.settings["payment_term_last"]
        .as_str()
        .is_some_and(|day| !day.starts_with("RELDATE"));
    let part = Part::new(event, summary)
        .targeting(Path::event(&slug))
        .step(copy)
        .when(lacks_names, |part| part.note(say!(copy_lacks_names)))
        .when(has_last_day, |part| part.note(say!(last_payment_day_copied)));
    let part = move_deadlines(part, &source, &shift, &Path::event(&slug)).await?;
    // The lists of single dates are not copied.
    let undated = source.undated_lists();
    let (lists, items) = tokio::try_join!(source.all_in(&undated), source.all())?;
    move_door_times(part, &source, &shift, &Path::event(&slug), &lists, &items)
}

/// Left in the old year, these would make the door refuse everyone.
fn move_door_times(
    mut part: Part,
    source: &Event,
    shift: &Shift,
    copy: &Path,
    lists: &[Found<CheckinList>],
    items: &[Found<Item>],
) -> Result<Part> {
    let listing = copy.join("checkinlists");
    let raws: Vec<&Value> = lists.iter().map(|list| &list.raw).collect();
    let show =
        |rules: &Value| show_list(times_in(rules).into_iter().map(|at| source.locale.time(at)));
    for list in lists {
        let mut rules = list.raw["rules"].clone();
        visit_values(&mut rules, FIXED_TIME, &mut |time| {
            *time = shift.apply(time).map_or(time.clone(), |moved| moved.to_string().into());
        });
        if times_in(&rules) == times_in(&list.raw["rules"]) {
            continue;
        }
        let mut late_ids = vec![twin("{list}", listing.clone(), &list.raw, &raws, &["name"])];
        late_ids.extend(refer_to_copies(&mut rules, copy, items));
        let fields = Fields::new(&source.locale).changing(&list.raw).set(
            "rules",
            say!(times_in_its_rules),
            Some(rules),
            show,
        );
        let (step, _) = fields.update("", &list.title(), &listing.join("{list}"))?;
        part.steps
            .push(Step { late_ids, ..step.unreported().without_undo().labelled(&list.title()) });
    }
    let watched = ["name", "rules"];
    Ok(part.check(Check::rows(
        say!(source_check_in_lists),
        &source.undated_lists(),
        lists,
        &watched,
    )))
}

/// Rules name products and variations by id, and the copies have other ids.
fn refer_to_copies(rules: &mut Value, copy: &Path, items: &[Found<Item>]) -> Vec<LateId> {
    let raw_items: Vec<&Value> = items.iter().map(|item| &item.raw).collect();
    let mut late_ids = Vec::new();
    let mut replace = |kind: &str, id: Id, slot: &str| {
        let mut is_used = false;
        visit_values(rules, ("lookup", kind), &mut |value| {
            if Shown::plain(value).to_string() == id.to_string() {
                (*value, is_used) = (slot.into(), true);
            }
        });
        is_used
    };
    for item in items {
        let slot = format!("{{product {}}}", item.id);
        let listing = copy.join("items").placeholder(&slot).join("variations");
        let raws: Vec<&Value> = item.raw["variations"].as_array().into_iter().flatten().collect();
        let variations = item.variations.iter().zip(&raws).filter_map(|(variation, raw)| {
            let own = format!("{{variation {}}}", variation.id);
            replace("variation", variation.id, &own)
                .then(|| twin(&own, listing.clone(), raw, &raws, &SAME_VARIATION))
        });
        let variations: Vec<LateId> = variations.collect();
        if replace("product", item.id, &slot) || !variations.is_empty() {
            late_ids.push(twin(&slot, copy.join("items"), &item.raw, &raw_items, &SAME_PRODUCT));
            late_ids.extend(variations);
        }
    }
    late_ids
}

/// pretix leaves these in the old year.
async fn move_deadlines(
    mut part: Part,
    source: &Event,
    shift: &Shift<'_>,
    copy: &Path,
) -> Result<Part> {
    let (items, discounts, labels) =
        tokio::try_join!(source.all::<Item>(), source.all::<Discount>(), Labels::of(source))?;
    let raw_items: Vec<&Value> = items.iter().map(|item| &item.raw).collect();
    let product = copy.join("items").join("{product}");
    for item in &items {
        let item_id = twin("{product}", copy.join("items"), &item.raw, &raw_items, &SAME_PRODUCT);
        let step = shift.step(source, &item.title(), &item.raw, &times(), &product)?;
        part.steps.extend(step.map(|step| Step { late_ids: vec![item_id.clone()], ..step }));
        let variations: Vec<&Value> =
            item.raw["variations"].as_array().into_iter().flatten().collect();
        for (variation, raw) in item.variations.iter().zip(&variations) {
            let listing = product.join("variations");
            let step = shift.step(
                source,
                &variation.title(),
                raw,
                &times(),
                &listing.join("{variation}"),
            )?;
            let variation_id = twin("{variation}", listing, raw, &variations, &SAME_VARIATION);
            part.steps.extend(
                step.map(|step| Step { late_ids: vec![item_id.clone(), variation_id], ..step }),
            );
        }
    }
    let raw_discounts: Vec<&Value> = discounts.iter().map(|discount| &discount.raw).collect();
    for discount in &discounts {
        let listing = copy.join("discounts");
        let step = shift.step(
            source,
            &discount.title(),
            &discount.raw,
            &times(),
            &listing.join("{discount}"),
        )?;
        let id = twin(
            "{discount}",
            listing,
            &discount.raw,
            &raw_discounts,
            &["internal_name", "position"],
        );
        part.steps.extend(step.map(|step| Step { late_ids: vec![id], ..step }));
    }
    let deadlines = Vec::from_iter(deadlines().map(|key| (key, labels.get(key))));
    part.steps.extend(shift.step(
        source,
        &say!(settings),
        &source.settings,
        &deadlines,
        &copy.join("settings"),
    )?);
    let watched = [
        &times().map(|(key, _)| key)[..],
        &["name", "internal_name", "position", "default_price", "variations"],
    ]
    .concat();
    let has_program = |item: &Found<Item>| {
        item.raw["program_times"].as_array().is_some_and(|times| !times.is_empty())
    };
    Ok(part
        .when(items.iter().any(has_program), |part| part.caution(Caution::ProgramTimesNotCopied))
        .check(Check::rows(say!(source_products), &source.collection::<Item>(), &items, &watched))
        .check(Check::rows(
            say!(source_discounts),
            &source.collection::<Discount>(),
            &discounts,
            &watched,
        )))
}

/// Finds the copy of `original`, whose id pretix has yet to give.
fn twin(slot: &str, listing: Path, original: &Value, siblings: &[&Value], by: &[&str]) -> LateId {
    let is_earlier_alike = |other: &&&Value| {
        by.iter().all(|key| other[key] == original[key])
            && other["id"].as_u64() < original["id"].as_u64()
    };
    let like: Map<String, Value> =
        by.iter().map(|key| ((*key).to_owned(), original[key].clone())).collect();
    LateId {
        slot: slot.to_owned(),
        source: IdSource::Row {
            listing,
            like,
            nth: siblings.iter().filter(is_earlier_alike).count(),
        },
    }
}
