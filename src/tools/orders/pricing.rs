//! What can be put on an order, and at what price.

use crate::tools::catalog::availability::Seat;
use crate::tools::prelude::*;

pub struct PriceList {
    pub names: Names,
    pub dates: Vec<Found<Subevent>>,
    taxes: Vec<Found<TaxRule>>,
    categories: Vec<Found<Category>>,
}

impl PriceList {
    pub async fn of(event: &Event) -> Result<Self> {
        let (items, dates, taxes, categories) =
            tokio::try_join!(event.all(), event.all(), event.all(), event.all())?;
        Ok(Self { names: Names::new(items, &dates), dates, taxes, categories })
    }

    /// Refuses what pretix would, and an inactive date, which pretix would let through.
    pub fn seat(
        &self,
        event: &Event,
        item: Option<Id>,
        variation: Option<Id>,
        date: Option<Id>,
    ) -> Result<(&Item, Seat)> {
        let item = self
            .names
            .item_of(event, item, variation)?
            .ok_or_else(|| Problem::invalid("names no product; give `item`."))?;
        if item.has_variations && variation.is_none() {
            let choices = show_list(
                item.variations.iter().map(|choice| format!("{} ({})", choice.value, choice.id)),
            );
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

    /// What a buyer would pay in the shop, tax included.
    pub fn gross(&self, event: &Event, (item, variation, date): Seat) -> Money {
        let Some(item) = self.names.item(item) else { return Money::ZERO };
        let price = item.price(item.variation(variation), self.names.subevent(date));
        let on_top =
            self.taxes.iter().find(|tax| Some(tax.id) == item.tax_rule && !tax.price_includes_tax);
        price
            + on_top
                .map_or(Money::ZERO, |tax| price.share(tax.rate, Money::HUNDRED, &event.currency))
    }

    /// The price of `seat`, as an add-on to a ticket for `parent` if there is one.
    /// Refuses an add-on without a ticket that offers it, and the reverse.
    pub fn price_under(
        &self,
        event: &Event,
        item: &Item,
        seat: Seat,
        parent: Option<Id>,
    ) -> Result<Money> {
        let offers = parent
            .and_then(|parent| self.names.item(parent))
            .map_or(&[][..], |product| &product.addons);
        match offers.iter().find(|offer| Some(offer.addon_category) == item.category) {
            Some(offer) if offer.price_included => Ok(Money::ZERO),
            None if parent.is_some() => Err(Problem::invalid(format!(
                "{} is not among the add-ons of its ticket.",
                item.title()
            ))),
            None if self.is_addon(item) => Err(Problem::invalid(format!(
                "{} is an add-on, and needs a ticket to belong to.",
                item.title()
            ))),
            _ => Ok(self.gross(event, seat)),
        }
    }

    pub fn is_addon(&self, item: &Item) -> bool {
        self.categories
            .iter()
            .any(|category| Some(category.id) == item.category && category.is_addon)
    }

    /// Sends product, variation and date, and shows them as one row.
    pub fn put_seat<'a>(
        &self,
        fields: Fields<'a>,
        label: &str,
        seat: Seat,
        before: Option<Seat>,
    ) -> Fields<'a> {
        let (item, variation, date) = seat;
        fields
            .replace(
                "item",
                label,
                item.0,
                before.map(|seat| self.names.seat(seat).into()),
                self.names.seat(seat),
            )
            .technical("variation", variation.map(|id| id.0))
            .technical("subevent", date.map(|id| id.0))
    }
}

// A ticket as the caller asks for it.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Wish {
    pub item: Option<Id>,
    pub variation: Option<Id>,
    pub subevent: Option<Id>,
    pub price: Option<Amount>,
}

impl Wish {
    /// A product of its own does not take another's variation.
    pub fn or(self, default: &Self) -> Self {
        let has_product =
            self.variation.is_some() || self.item.is_some_and(|item| Some(item) != default.item);
        let (item, variation) = if has_product {
            (self.item, self.variation)
        } else {
            (default.item, default.variation)
        };
        Self {
            item,
            variation,
            subevent: self.subevent.or(default.subevent),
            price: self.price.or(default.price.clone()),
        }
    }
}
