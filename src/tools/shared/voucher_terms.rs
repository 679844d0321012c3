//! The terms of new vouchers.

use super::voucher_target::Target;
use crate::domain::say;
use crate::shop::Scope;
use crate::toolkit::prelude::*;

// What single vouchers, batches and mailed ones have in common.
#[derive(Deserialize, JsonSchema)]
pub struct Terms {
    /// set (default): the price becomes value. subtract, percent: value off. none: no discount.
    price_mode: Option<PriceMode>,
    /// Amount or percentage. Default 0, so by default a free ticket.
    value: Option<Amount>,
    /// Only this product.
    item: Option<Id>,
    /// Only this variation.
    variation: Option<Id>,
    /// Only products in this quota.
    quota: Option<Id>,
    /// Only this date.
    subevent: Option<Id>,
    /// Tickets per code. Default 1.
    #[schemars(range(min = 1))]
    max_usages: Option<u32>,
    /// When it lapses.
    valid_until: Option<When>,
    /// Hold seats for it.
    #[serde(default)]
    block_quota: bool,
    /// Groups vouchers.
    #[schemars(length(max = 255))]
    tag: Option<String>,
    /// Internal note.
    comment: Option<Personal>,
}

pub fn random_code() -> Result<String> {
    token::random_code(16)
}

pub fn read_value(event: &Event, mode: PriceMode, value: &Amount) -> Result<Money> {
    let value =
        if mode == PriceMode::Percent { value.percent() } else { value.money(&event.currency) };
    match value.map_err(|problem| problem.at("value"))? {
        value if mode == PriceMode::None && value.is_positive() => {
            Err(Problem::invalid("value: has no effect with price_mode none."))
        }
        value => Ok(value),
    }
}

impl Terms {
    pub fn scope(&self) -> Scope {
        Scope {
            item: self.item,
            variation: self.variation,
            quota: self.quota,
            subevent: self.subevent,
        }
    }

    /// A part without steps for `count` such vouchers, and their fields but the code.
    pub fn prepare(self, target: &Target, count: usize) -> Result<(Part, Fields<'_>)> {
        let (shop, event) = (&target.shop, &target.shop.event);
        let mode = self.price_mode.unwrap_or(PriceMode::Set);
        let value = match (&self.value, mode) {
            (Some(value), _) => read_value(event, mode, value)?,
            (None, PriceMode::Set | PriceMode::None) => Money::ZERO,
            (None, _) => {
                return Err(Problem::invalid(format!(
                    "value: is required with price_mode {mode}."
                )));
            }
        };
        let uses = self.max_usages.unwrap_or(1);
        // pretix's default is true, which would open every hidden product to a general code.
        let shows_hidden = !target.scope.is_everything()
            && shop.has_hidden(&target.scope, target.quota.as_deref());
        self.require_usable(target)?;
        let discount = mode.describe(value, &event.locale);
        let variations = target.item().map_or(Vec::new(), |item| item.variations.iter().collect());
        let fields = Fields::new(&event.locale)
            .put("price_mode", say!(discount), mode.to_string(), &discount)
            .technical("value", String::from(value))
            .reference("item", say!(product), target.item().map(|item| item.id), &shop.names.items)
            .reference("variation", say!(variation), self.variation, &variations)
            .reference("quota", say!(quota), self.quota, target.quota.as_slice())
            .reference("subevent", say!(date), self.subevent, &shop.dates)
            .plain("max_usages", say!(uses_per_code), Some(uses))
            .end("valid_until", say!(valid_until), self.valid_until)
            .in_future("valid_until")
            .plain("block_quota", say!(holds_seats), Some(self.block_quota))
            .when(!self.block_quota, |fields| fields.minor("block_quota"))
            .technical("allow_ignore_quota", false)
            .technical("show_hidden_items", shows_hidden)
            .plain("tag", say!(tag), self.tag)
            .personal("comment", say!(comment), self.comment);
        let (products, uses) = (target.describe(), say!(count_use, count = uses));
        let summary = match count {
            1 => say!(create_one_voucher, products, discount, uses),
            _ => say!(create_several_vouchers, count, products, discount, uses),
        };
        let mut part = Part::new(event, summary);
        part.control_page = Some(event.control_page("vouchers/"));
        Ok((part, fields))
    }

    fn require_usable(&self, target: &Target) -> Result<()> {
        let shop = &target.shop;
        let cause = match target.item() {
            Some(item) if item.require_bundling || shop.is_addon(item) => {
                "item: pretix takes no vouchers for add-ons or bundled products."
            }
            _ if !self.block_quota => return Ok(()),
            _ if shop.event.has_subevents && self.subevent.is_none() => {
                "block_quota: needs a subevent."
            }
            _ if target.scope.is_everything() => "block_quota: needs an item or a quota.",
            _ => return Ok(()),
        };
        Err(Problem::invalid(cause))
    }
}
