//! What a voucher applies to, and so what it can give away.

use crate::tools::prelude::*;

pub struct Reach {
    pub names: Names,
    pub quota: Option<Found<Quota>>,
    /// All that it can be used for.
    pub dates: Vec<Found<Subevent>>,
    item: Option<Id>,
    variation: Option<Id>,
    is_for_one_date: bool,
}

/// The terms of some vouchers, as far as they give anything away.
pub struct Grant {
    pub mode: PriceMode,
    pub value: Money,
    /// Of all codes together.
    pub uses: u64,
    pub blocks_quota: bool,
    pub shows_hidden: bool,
}

impl Reach {
    pub async fn of(
        event: &Event,
        item: Option<Id>,
        variation: Option<Id>,
        quota: Option<Id>,
        date: Option<Id>,
    ) -> Result<Self> {
        let dates = match (event.has_subevents, date) {
            (true, None) => event.all().await?,
            (_, date) => {
                Vec::from_iter(crate::tools::catalog::availability::date_of(event, date).await?)
            }
        };
        let (items, quota) = tokio::try_join!(event.all(), event.find_optional(quota))?;
        let names = Names::new(items, &dates);
        let item = names.item_of(event, item, variation)?.map(|item| item.id);
        if item.is_some() && quota.is_some() {
            return Err(Problem::invalid("Give item or quota, not both."));
        }
        Ok(Self { names, quota, dates, item, variation, is_for_one_date: date.is_some() })
    }

    pub fn item(&self) -> Option<&Found<Item>> {
        self.names.item(self.item?)
    }

    pub fn is_everything(&self) -> bool {
        self.item.is_none() && self.quota.is_none()
    }

    pub fn describe(&self) -> String {
        match (self.item, &self.quota) {
            (Some(item), _) => format!("“{}”", self.names.product(item, self.variation)),
            (None, Some(quota)) => format!("products in {}", quota.title()),
            (None, None) => "any product".to_owned(),
        }
    }

    pub fn has_hidden(&self) -> bool {
        self.offers().any(|(item, offer)| is_hidden(item, offer))
    }

    /// On one ticket, at today's prices.
    pub fn greatest_saving(&self, event: &Event, grant: &Grant) -> Money {
        let dates = || {
            self.dates
                .iter()
                .map(|date| Some(&date.model))
                .chain((!self.is_for_one_date).then_some(None))
        };
        let prices = self
            .offers()
            .flat_map(|(item, offer)| dates().map(move |date| item.price(offer, date)));
        prices
            .map(|price| grant.mode.saving(grant.value, price, &event.locale))
            .max()
            .unwrap_or_default()
    }

    /// Adds what the vouchers can cost, and checks that the prices behind that figure hold.
    pub fn assess(&self, event: &Event, grant: &Grant, part: Part) -> Part {
        let most = self.greatest_saving(event, grant).times(grant.uses);
        // A price set to today's becomes a discount at the next rise.
        let may_discount = match grant.mode {
            PriceMode::None => false,
            PriceMode::Set => true,
            PriceMode::Subtract | PriceMode::Percent => grant.value.is_positive(),
        };
        let unlocks = |(item, offer): &(&Item, _)| {
            if is_hidden(item, *offer) { grant.shows_hidden } else { item.require_voucher }
        };
        let unlocked: Vec<String> = self
            .offers()
            .filter(unlocks)
            .map(|(item, offer)| self.names.product(item.id, offer.map(|v| v.id)))
            .collect();
        let mut part = part.money(Flow::GiveAway, most).check(self.check(event));
        let gifts = &mut part.effects.gives_away;
        gifts.extend(
            may_discount.then(|| {
                format!("a discount, at today's prices up to {}", event.locale.money(most))
            }),
        );
        gifts.extend(
            grant
                .blocks_quota
                .then(|| format!("{} held back from sale", count_of(grant.uses, "seat"))),
        );
        gifts.extend((!unlocked.is_empty()).then(|| format!("access to {}", unlocked.join(", "))));
        part.when(!unlocked.is_empty(), |part| part.fact("Unlocks", show_list(unlocked)))
    }

    fn offers(&self) -> impl Iterator<Item = (&Item, Option<&Variation>)> {
        let all = self
            .names
            .items
            .iter()
            .flat_map(|item| item.offers().into_iter().map(move |offer| (&item.model, offer)));
        all.filter(|(item, offer)| {
            let variation = offer.map(|variation| variation.id);
            self.item.is_none_or(|id| id == item.id)
                && self.variation.is_none_or(|id| Some(id) == variation)
                && self.quota.as_ref().is_none_or(|quota| quota.covers(item.id, variation))
        })
    }

    fn check(&self, event: &Event) -> Check {
        const WATCHED: &[&str] = &[
            "default_price",
            "require_voucher",
            "hide_without_voucher",
            "variations.default_price",
            "variations.hide_without_voucher",
        ];
        match self.item() {
            Some(item) => Check::fields(item, WATCHED),
            None => {
                Check::rows("the products", &event.collection::<Item>(), &self.names.items, WATCHED)
            }
        }
    }
}

fn is_hidden(item: &Item, offer: Option<&Variation>) -> bool {
    item.hide_without_voucher || offer.is_some_and(|variation| variation.hide_without_voucher)
}
