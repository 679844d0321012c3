//! What can be put on an order, and at what price.

use super::tax::Listed;
use super::{Buyer, Seat, Shop};
use crate::domain::{Id, Money, Problem, Result};
use crate::pretix::models::{Bundle, Item, Resource, Subevent};

impl Shop {
    /// Refuses what pretix would, and an inactive date, which pretix would let through.
    pub fn seat(
        &self,
        item: Option<Id>,
        variation: Option<Id>,
        date: Option<Id>,
    ) -> Result<(&Item, Seat)> {
        let event = &self.event;
        let item = self
            .names
            .item_of(event, item, variation)?
            .ok_or_else(|| Problem::invalid("names no product; give `item`."))?;
        if item.has_variations && variation.is_none() {
            let choices = item.variations.iter().map(|one| format!("{} ({})", one.value, one.id));
            let choices = Vec::from_iter(choices).join(", ");
            return Err(Problem::invalid(format!(
                "{} needs a variation: {choices}.",
                item.title()
            )));
        }
        match (date, self.names.subevent(date)) {
            (None, _) if event.has_subevents => Err(Problem::invalid(
                "names no date; give `subevent`, since this event is a series.",
            )),
            (Some(id), None) => Err(event.lacks::<Subevent>(id)),
            (_, Some(date)) if !date.active => {
                Err(Problem::conflict(format!("The {} is not on sale.", date.title()))
                    .next("Choose another date, or activate it with update_subevent."))
            }
            _ => Ok((item, (item.id, variation, date))),
        }
    }

    pub fn item(&self, id: Id) -> Result<&Item> {
        self.names.item(id).map(|item| &item.model).ok_or_else(|| self.event.lacks::<Item>(id))
    }

    /// Refuses an add-on without a ticket that offers it, and the reverse.
    pub fn require_offered(&self, item: &Item, seat: Seat, parent: Option<Id>) -> Result<()> {
        let Some(parent) = parent else {
            return match self.is_addon(item) {
                true => Err(Problem::invalid(format!(
                    "{} is an add-on, and needs a ticket to belong to.",
                    item.title()
                ))),
                false => Ok(()),
            };
        };
        let offers = &self.item(parent)?.addons;
        if offers.iter().any(|offer| Some(offer.addon_category) == item.category)
            || self.bundle_of(parent, seat).is_some()
        {
            return Ok(());
        }
        Err(Problem::invalid(format!("{} is not among the add-ons of its ticket.", item.title())))
    }

    /// What this buyer would pay for one line in the shop, under a ticket for `parent` if there is
    /// one. The price of what is bundled with it goes to those lines.
    pub fn usual_price(
        &self,
        seat: Seat,
        parent: Option<Id>,
        buyer: Option<&Buyer>,
    ) -> Result<Money> {
        let item = self.item(seat.0)?;
        if let Some(bundle) = parent.and_then(|parent| self.bundle_of(parent, seat)) {
            let listed =
                Listed { amount: bundle.designated_price, is_gross: true, bundled: Money::ZERO };
            return self.with_tax(listed, item.tax_rule, buyer);
        }
        let offers =
            parent.map_or(Ok(&[][..]), |parent| self.item(parent).map(|it| &it.addons[..]))?;
        if offers
            .iter()
            .any(|offer| Some(offer.addon_category) == item.category && offer.price_included)
        {
            return Ok(Money::ZERO);
        }
        let bundles = item.bundles.iter().filter(|_| parent.is_none());
        let bundled = bundles.map(|bundle| bundle.designated_price.times(bundle.count)).sum();
        let amount = item.price(item.variation(seat.1), self.names.subevent(seat.2));
        self.with_tax(Listed { amount, is_gross: false, bundled }, item.tax_rule, buyer)
    }

    /// What a buyer without an address pays for a product that is listed at `amount`.
    pub(super) fn gross(&self, item: &Item, amount: Money) -> Money {
        let listed = Listed { amount, is_gross: false, bundled: Money::ZERO };
        self.with_tax(listed, item.tax_rule, None).unwrap_or(amount)
    }

    /// The lines that buying `seat` puts on an order: itself, then what is bundled with it.
    /// A given price is for all of them. It goes to the bundled ones first, as in the shop.
    pub fn package(
        &self,
        seat: Seat,
        parent: Option<Id>,
        price: Option<Money>,
        buyer: Option<&Buyer>,
    ) -> Result<(Money, Vec<(Seat, Money)>)> {
        let (mut left, mut bundled) = (price, Vec::new());
        for bundle in self.item(seat.0)?.bundles.iter().filter(|_| parent.is_none()) {
            let own = (bundle.bundled_item, bundle.bundled_variation, seat.2);
            let usual = self.usual_price(own, Some(seat.0), buyer)?;
            for _ in 0..bundle.count {
                let share = left.map_or(usual, |left| left.min(usual));
                left = left.map(|left| left - share);
                bundled.push((own, share));
            }
        }
        Ok((left.map_or_else(|| self.usual_price(seat, parent, buyer), Ok)?, bundled))
    }

    pub fn bundle_of(&self, parent: Id, (item, variation, _): Seat) -> Option<&Bundle> {
        let mut bundles = self.names.item(parent)?.bundles.iter();
        bundles.find(|bundle| (bundle.bundled_item, bundle.bundled_variation) == (item, variation))
    }

    pub fn is_addon(&self, item: &Item) -> bool {
        self.categories
            .iter()
            .any(|category| Some(category.id) == item.category && category.is_addon)
    }

    pub fn is_gift_card(&self, item: Id) -> bool {
        self.names.item(item).is_some_and(|item| item.rules.issue_giftcard)
    }

    /// Whether a ticket for it needs a numbered seat.
    pub fn is_seated(&self, (item, _, date): Seat) -> bool {
        let date = self.dates.iter().find(|known| Some(known.id) == date);
        let mapping = &date.map_or(&self.event.raw, |date| &date.raw)["seat_category_mapping"];
        mapping.as_object().is_some_and(|products| products.values().any(|id| *id == item.0))
    }

    /// Whether its date has this product switched off.
    pub fn is_withheld(&self, (item, variation, date): Seat) -> bool {
        self.names.subevent(date).is_some_and(|date| {
            let of_item = date.item_price_overrides.iter().filter(|own| own.item == Some(item));
            let of_variation =
                date.variation_price_overrides.iter().filter(|own| own.variation == variation);
            of_item.chain(of_variation).any(|own| own.disabled)
        })
    }
}
