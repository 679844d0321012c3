use serde_json::Value;

use crate::pretix::parse;
use crate::toolkit::prelude::*;

/// Set exactly which other products always come with a product, such as a meal with a ticket. Its price
/// covers them. [] removes all. Orders already placed stay as they are.
#[derive(Deserialize, JsonSchema)]
pub struct SetArgs {
    event: EventSlug,
    /// Product id.
    item_id: Id,
    /// One entry per included product.
    #[schemars(length(max = 20))]
    bundles: Vec<Wanted>,
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    /// Product id.
    bundled_item: Id,
    /// Variation id.
    bundled_variation: Option<Id>,
    /// Default 1.
    #[schemars(range(min = 1, max = 100))]
    count: Option<u64>,
    /// The share of the price, tax included, that each one is taxed at its own rate on. Default 0.
    designated_price: Option<Amount>,
}

pub async fn set(cx: Context, args: SetArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let shop = Shop::gather(&event, Dates::only([])).await?;
    let item = event.find::<Item>(args.item_id).await?;
    let listing = item.path.join("bundles");
    let existing = cx.reader().all(&listing).await?;
    let mut wanted: Vec<Bundle> = Vec::new();
    for (index, entry) in args.bundles.iter().enumerate() {
        let bundle = entry.read(&shop, &item, &wanted);
        wanted.push(bundle.map_err(|problem| problem.at(format_args!("bundles[{index}]")))?);
    }
    let shares: Money = wanted.iter().map(|one| one.designated_price.times(one.count)).sum();
    let cheapest = item.offers().into_iter().map(|offer| item.price(offer, None)).min();
    let describe = |all: &[Bundle]| show_list(all.iter().map(|bundle| describe(&shop, bundle)));
    let mut part = Part::on(&event, &item, say!(set_bundles, product = item.title()))
        .check(Check::fields(&item, &["bundles", "default_price"]))
        .outcome(say!(comes_with), describe(&item.bundles), describe(&wanted))
        .outcome(say!(bundled_at_list_prices), worth(&shop, &item.bundles), worth(&shop, &wanted))
        .when(cheapest.is_some_and(|price| shares > price), |part| {
            part.note(say!(shares_exceed_price, shares = event.locale.money(shares)))
        });
    let mut dropped: Vec<(&Value, Bundle)> = Vec::new();
    for raw in &existing {
        let old: Bundle = parse(raw.clone())?;
        match wanted.iter().position(|new| *new == old) {
            Some(place) => drop(wanted.remove(place)),
            None => dropped.push((&raw["id"], old)),
        }
    }
    for (id, old) in dropped {
        let title = say!(stop_including, bundle = self::describe(&shop, &old));
        let step = Step::delete(title, &listing.key(id)).reports(Verb::Deleted, "bundle", &[]);
        part = part.step(step.telling("bundled_item", old.bundled_item.0));
    }
    for new in &wanted {
        let fields = Fields::new(&event.locale)
            .technical("bundled_item", new.bundled_item.0)
            .technical("bundled_variation", new.bundled_variation.map(|id| id.0))
            .technical("count", new.count)
            .technical("designated_price", String::from(new.designated_price));
        let title = say!(start_including, bundle = self::describe(&shop, new));
        part = part.step(
            Step::post(title, listing.clone(), fields)?
                .witnessed_by(Probe::count(&listing))
                .reports(Verb::Created, "bundle", &["bundled_item", "count", "designated_price"]),
        );
    }
    if part.steps.is_empty() { Err(already_so(&item.title())) } else { Ok(part) }
}

fn worth(shop: &Shop, bundles: &[Bundle]) -> Text {
    let alone = |bundle: &Bundle| {
        let seat = (bundle.bundled_item, bundle.bundled_variation, None);
        shop.usual_price(seat, None, None).unwrap_or_default().times(bundle.count)
    };
    shop.event.locale.money(bundles.iter().map(alone).sum())
}

fn describe(shop: &Shop, bundle: &Bundle) -> Text {
    let product = shop.names.product(bundle.bundled_item, bundle.bundled_variation);
    say!(
        bundle_at,
        count = bundle.count,
        product,
        price = shop.event.locale.money(bundle.designated_price)
    )
}

impl Wanted {
    fn read(&self, shop: &Shop, owner: &Item, earlier: &[Bundle]) -> Result<Bundle> {
        let (bundled_item, bundled_variation) = (self.bundled_item, self.bundled_variation);
        shop.names.item_of(&shop.event, Some(bundled_item), bundled_variation)?;
        let included = shop.item(bundled_item)?;
        let holds_owner =
            |other: &Found<Item>| other.bundles.iter().any(|it| it.bundled_item == owner.id);
        let is_same = |it: &Bundle| {
            (it.bundled_item, it.bundled_variation) == (bundled_item, bundled_variation)
        };
        let cause = match () {
            _ if bundled_item == owner.id => "a product cannot come with itself.",
            _ if included.has_variations && bundled_variation.is_none() => {
                "that product needs a bundled_variation."
            }
            _ if !included.bundles.is_empty() || shop.names.items.iter().any(holds_owner) => {
                "a product that is part of a bundle can have no bundles of its own."
            }
            _ if earlier.iter().any(is_same) => "that product comes twice; give a count.",
            _ => {
                let price =
                    self.designated_price.as_ref().map(|price| price.money(&shop.event.currency));
                let (count, designated_price) =
                    (self.count.unwrap_or(1), price.transpose()?.unwrap_or_default());
                return Ok(Bundle { bundled_item, bundled_variation, count, designated_price });
            }
        };
        Err(Problem::invalid(cause))
    }
}
