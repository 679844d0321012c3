"""What a shop sells at one moment, at what price, and what its vouchers give away."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from pretix.base import models
from pretix.base.services.pricing import get_listed_price

from .pricing import bundled_sum, gross, own_price, price_under

# Such products only push the others off the first pages of pretix's list.
FILLER = "Filler"


class Offer(NamedTuple):
    item: int
    variation: int | None
    date: int | None


class Quota(NamedTuple):
    name: str
    size: int | None
    closed: bool
    date: int | None
    # Each product with its variation.
    covers: frozenset[tuple[int, int | None]]


class Catalog:
    def __init__(self, event: Any) -> None:
        items = event.items.exclude(internal_name=FILLER)
        items = items.prefetch_related("variations", "bundles", "addons").order_by("pk")
        self.items = {item.pk: item for item in items}
        self.variations = {v.pk: v for item in items for v in item.variations.all()}
        self.tax_rules = {rule.pk: rule for rule in event.tax_rules.order_by("pk")}
        for item in items:
            item.tax_rule = self.tax_rules.get(item.tax_rule_id)
        dates = event.subevents.order_by("pk") if event.has_subevents else []
        self.dates = {date.pk: date for date in dates}
        self.products = [
            (item.pk, variation)
            for item in items
            for variation in [v.pk for v in item.variations.all()] or [None]
        ]
        self.bundles = {
            item.pk: Counter(
                (b.bundled_item_id, b.bundled_variation_id, b.count, b.designated_price)
                for b in item.bundles.all()
            )
            for item in items
        }
        self.quotas = self._read_quotas(event)
        # In a series, the offer without a date has the price that dates fall back on.
        self.offers = [Offer(*one, date) for one in self.products for date in [None, *self.dates]]
        # Read now, because a date looks its special prices up when it is first asked.
        self.listed = {offer: get_listed_price(*self.models(offer)) for offer in self.offers}

    def _read_quotas(self, event: Any) -> dict[int, Quota]:
        def pairs(relation: Any, name: str) -> set[tuple[int, int]]:
            return set(
                relation.through.objects.filter(quota__event=event).values_list("quota", name)
            )

        items = pairs(models.Quota.items, "item")
        variations = pairs(models.Quota.variations, "itemvariation")
        quotas = {}
        rows = event.quotas.order_by("pk").values_list("pk", "name", "size", "closed", "subevent")
        for id, name, size, closed, date in rows:
            covers = frozenset(
                (item, variation)
                for item, variation in self.products
                if ((id, variation) in variations if variation else (id, item) in items)
            )
            quotas[id] = Quota(name, size, closed, date, covers)
        return quotas

    def models(self, offer: Offer) -> tuple[Any, Any, Any]:
        return (
            self.items[offer.item],
            self.variations.get(offer.variation),
            self.dates.get(offer.date),
        )

    @cached_property
    def prices(self) -> dict[Offer, Decimal]:
        return {offer: gross(self.items[offer.item], price) for offer, price in self.listed.items()}

    def usual_price(self, offer: Offer, parent: Offer | None, address: Any) -> Decimal:
        if parent:
            return price_under(self.items[parent.item], *self.models(offer), address)
        return own_price(*self.models(offer), address)

    def quotas_of(self, offer: Offer) -> list[Quota]:
        on_date = [quota for quota in self.quotas.values() if quota.date == offer.date]
        return [quota for quota in on_date if offer[:2] in quota.covers]

    def is_active(self, offer: Offer) -> bool:
        item, variation, date = self.models(offer)
        return item.is_available() and all(one.active for one in (variation, date) if one)

    def with_bundled(self, offer: Offer) -> list[Offer]:
        bundles = self.items[offer.item].bundles.all()
        return [
            offer,
            *(Offer(b.bundled_item_id, b.bundled_variation_id, offer.date) for b in bundles),
        ]

    def is_offered(self, offer: Offer) -> bool:
        """However full its quotas are."""
        has_quotas = all(map(self.quotas_of, self.with_bundled(offer)))
        return offer in self.listed and self.is_active(offer) and has_quotas

    def is_open(self, offer: Offer) -> bool:
        quotas = [quota for one in self.with_bundled(offer) for quota in self.quotas_of(one)]
        return self.is_offered(offer) and not any(q.closed or q.size == 0 for q in quotas)

    def is_sold_alone(self, offer: Offer) -> bool:
        item = self.items[offer.item]
        return not item.require_bundling and not item.category_id

    def name(self, offer: Offer) -> str:
        item, variation, date = self.models(offer)
        parts = [item.name, variation and variation.value, date and f"{date.date_from:%-d %b}"]
        return " ".join(str(part) for part in parts if part)


class Terms(NamedTuple):
    price_mode: str
    value: Decimal | None
    max_usages: int
    valid_until: datetime | None


@dataclass
class Voucher:
    model: Any
    terms: Terms
    redeemed: int
    is_usable: bool
    covers: frozenset[tuple[int, int | None]]

    def greatest_saving(self, catalog: Catalog) -> tuple[Decimal, Decimal]:
        """On what a buyer can put in the cart today, and on anything that it covers."""
        today = ever = Decimal(0)
        for offer, listed in catalog.listed.items():
            if offer[:2] in self.covers and self.model.subevent_id in (None, offer.date):
                item, full = catalog.items[offer.item], catalog.prices[offer]
                reduced = gross(item, self.model.calculate_price(listed))
                ever = max(ever, full - reduced)
                if catalog.is_open(offer):
                    # A voucher does not lower the price of bundled items.
                    today = max(today, full - max(reduced, bundled_sum(item)))
        return today, ever


def read_vouchers(event: Any, catalog: Catalog) -> dict[int, Voucher]:
    vouchers = {}
    for one in event.vouchers.order_by("pk"):
        if one.quota_id:
            covers = catalog.quotas[one.quota_id].covers
        else:
            covers = frozenset(
                (item, variation)
                for item, variation in catalog.products
                if one.applies_to(catalog.items[item], catalog.variations.get(variation))
            )
        # The cart applies a code to add-ons, but not to what comes only in a bundle.
        covers = frozenset(key for key in covers if not catalog.items[key[0]].require_bundling)
        terms = Terms(one.price_mode, one.value, one.max_usages, one.valid_until)
        vouchers[one.pk] = Voucher(one, terms, one.redeemed, one.is_active(), covers)
    return vouchers
