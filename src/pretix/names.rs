//! The names that belong beside product and date ids.

use std::collections::BTreeMap;

use super::models::{Item, Position, Resource, Subevent, Variation};
use super::{Event, Found, Products};
use crate::domain::{Id, Result, Text, say};

#[derive(Clone)]
pub struct Names {
    pub items: Vec<Found<Item>>,
    dates: BTreeMap<Id, Subevent>,
}

impl Event {
    /// At least for the products and dates with these ids: a series can have thousands.
    pub async fn names(&self, items: Vec<Id>, dates: Vec<Option<Id>>) -> Result<Names> {
        let products = async {
            match items.is_empty() {
                true => Ok(Vec::new()),
                false => self.product_rows(&Products::only(items)).await,
            }
        };
        let (items, dates) =
            tokio::try_join!(products, self.dates(dates.into_iter().flatten().collect()))?;
        // A product that cannot be read is called by its id.
        Ok(Names::new(items.into_iter().filter_map(|raw| self.found(raw).ok()).collect(), &dates))
    }

    pub async fn names_for(&self, tickets: &[Position]) -> Result<Names> {
        let (items, dates) = tickets.iter().map(|ticket| (ticket.item, ticket.subevent)).unzip();
        self.names(items, dates).await
    }
}

impl Names {
    pub fn new(items: Vec<Found<Item>>, dates: &[Found<Subevent>]) -> Self {
        Self { items, dates: dates.iter().map(|date| (date.id, date.model.clone())).collect() }
    }

    pub fn item(&self, id: Id) -> Option<&Found<Item>> {
        self.items.iter().find(|item| item.id == id)
    }

    /// The product with this id, or the one that has this variation. Both must agree.
    pub fn item_of(
        &self,
        event: &Event,
        item: Option<Id>,
        variation: Option<Id>,
    ) -> Result<Option<&Found<Item>>> {
        let named =
            item.map(|id| self.item(id).ok_or_else(|| event.lacks::<Item>(id))).transpose()?;
        let Some(id) = variation else { return Ok(named) };
        let owner = self.items.iter().find(|item| item.variation(variation).is_some());
        let owner = owner.filter(|owner| item.is_none_or(|item| item == owner.id));
        owner.map(Some).ok_or_else(|| event.lacks::<Variation>(format!("{id} of that product")))
    }

    pub fn subevent(&self, id: Option<Id>) -> Option<&Subevent> {
        self.dates.get(&id?)
    }

    pub fn item_name(&self, id: impl Into<Option<Id>>) -> Option<String> {
        Some(self.item(id.into()?)?.name.clone())
    }

    pub fn variation_name(&self, id: impl Into<Option<Id>>) -> Option<String> {
        let id = id.into()?;
        let mut variations = self.items.iter().flat_map(|item| &item.variations);
        Some(variations.find(|variation| variation.id == id)?.value.clone())
    }

    pub fn date_name(&self, id: Option<Id>) -> Option<Text> {
        self.subevent(id).map(Resource::name)
    }

    /// "T-shirt – Large".
    pub fn product(&self, item: Id, variation: Option<Id>) -> Text {
        let name = self.item_name(item).map_or_else(|| say!(product_by_id, item), Text::from);
        match self.variation_name(variation) {
            Some(variation) => name + " – " + variation,
            None => name,
        }
    }

    /// Its product, and its date if it has one.
    pub fn ticket(&self, ticket: &Position) -> Text {
        self.seat(ticket.seat())
    }

    pub fn seat(&self, (item, variation, date): (Id, Option<Id>, Option<Id>)) -> Text {
        let product = self.product(item, variation);
        self.subevent(date)
            .map_or(product.clone(), |date| product.noting(date.date_from.wall_clock()))
    }

    pub fn products(&self, items: &[Id]) -> Vec<Text> {
        items.iter().map(|item| self.product(*item, None)).collect()
    }
}
