"""What the shop charges, by pretix's own pricing."""

from decimal import Decimal
from typing import Any

from pretix.base.services.pricing import get_line_price, get_listed_price


def gross(item: Any, price: Decimal, address: Any = None, *, is_bundled: bool = False) -> Decimal:
    return _line(item, price, address, Decimal(0), is_bundled)


def bundled_sum(item: Any) -> Decimal:
    return sum((one.designated_price * one.count for one in item.bundles.all()), Decimal(0))


def own_price(item: Any, variation: Any, date: Any, address: Any, voucher: Any = None) -> Decimal:
    """Of a ticket without the items that are bundled with it."""
    price = get_listed_price(item, variation, date)
    price = voucher.calculate_price(price) if voucher else price
    return _line(item, price, address, bundled_sum(item), False)


def price_under(parent: Any, item: Any, variation: Any, date: Any, address: Any) -> Decimal:
    """Of an add-on or a bundled item."""
    for bundle in parent.bundles.all():
        if bundle.bundled_item_id == item.pk:
            return gross(item, bundle.designated_price, address, is_bundled=True)
    for addon in parent.addons.all():
        if addon.addon_category_id == item.category_id and addon.price_included:
            return Decimal(0)
    return own_price(item, variation, date, address)


def _line(item: Any, price: Decimal, address: Any, less: Decimal, is_bundled: bool) -> Decimal:
    line = get_line_price(price, None, False, item.tax_rule, address, less, is_bundled)
    return Decimal(line.gross)
