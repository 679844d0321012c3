//! What a voucher is for.

use crate::domain::{Text, say};
use crate::shop::Scope;
use crate::toolkit::prelude::*;
use crate::tools::shared::dates::date_of;

pub struct Target {
    /// Without a product or quota, it may not hold every product.
    pub shop: Shop,
    pub scope: Scope,
    pub quota: Option<Found<Quota>>,
}

impl Target {
    pub async fn gather(event: &Event, mut scope: Scope) -> Result<Self> {
        if scope.subevent.is_some() {
            date_of(event, scope.subevent).await?;
        }
        let quota = event.find_optional::<Quota>(scope.quota).await?;
        let products = match (scope.item, scope.variation) {
            (None, Some(_)) => Products::All,
            (item, _) => Products::only(quota.iter().flat_map(|it| it.items.clone()).chain(item)),
        };
        let shop = Shop::gather_for(event, Dates::only([scope.subevent]), products).await?;
        scope.item = shop.names.item_of(event, scope.item, scope.variation)?.map(|item| item.id);
        if scope.item.is_some() && quota.is_some() {
            return Err(Problem::invalid("Give item or quota, not both."));
        }
        Ok(Self { shop, scope, quota })
    }

    pub async fn of(event: &Event, terms: &VoucherTerms) -> Result<Self> {
        let VoucherTerms { item, variation, quota, subevent, .. } = *terms;
        Self::gather(event, Scope { item, variation, quota, subevent }).await
    }

    pub fn item(&self) -> Option<&Found<Item>> {
        self.shop.names.item(self.scope.item?)
    }

    pub fn describe(&self) -> Text {
        match (self.scope.item, &self.quota) {
            (Some(item), _) => {
                say!(quoted, words = self.shop.names.product(item, self.scope.variation))
            }
            (None, Some(quota)) => say!(products_in_quota, quota = quota.title()),
            (None, None) => say!(any_product),
        }
    }
}
