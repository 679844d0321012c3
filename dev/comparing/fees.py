"""Holds the fee that a partial cancellation keeps against its row and the shop's tax setting."""

from collections.abc import Iterator
from decimal import Decimal

from pretix.base import models

from .preview import Preview
from .rows import is_amount
from .shop import Shop
from .state import Order, State
from .totals import Difference


def compare_fees(shop: Shop, preview: Preview, before: State, after: State) -> Iterator[Difference]:
    for order in after.orders.values():
        old = before.orders.get(order.id, Order())
        if not order.live or old == order:
            continue
        fees = models.OrderFee.objects.filter(order=order.id, fee_type="cancellation")
        fees = list(fees.exclude(pk__in=old.fees))
        kept = sum((fee.value - fee.value_includes_rounding_correction for fee in fees), Decimal(0))
        rows = [row for part in preview.parts if order.code in part.summary for row in part.rows]
        said = [row.after for row in rows if row.label == "Cancellation fee"]
        # Tax rounding moves a fee as it moves a price.
        cents = [0] if order.rounding == "line" else range(-2, 3)
        near = [kept + cent * shop.unit for cent in cents]
        if (said or kept) and not any(is_amount(text, *near) for text in said):
            yield "cancellation fee", f"order {order.code} really keeps {kept}"
        setting, items = shop.event.settings.tax_rule_cancellation, before.catalog.items
        # An untaxed cent may make up for that rounding.
        rules = {
            fee.tax_rule_id
            for fee in fees
            if order.rounding == "line" or abs(fee.value) > shop.unit
        }
        if setting == "split":
            # A ticket keeps the rule that it was sold with, whatever its product has now.
            sold = models.OrderPosition.all.filter(order=order.id).values_list(
                "tax_rule", flat=True
            )
            allowed = {*sold, *(items[t.offer.item].tax_rule_id for t in old.live.values())}
            allowed |= set(
                models.OrderFee.all.filter(pk__in=old.fees).values_list("tax_rule", flat=True)
            )
        else:
            default = [id for id, rule in before.catalog.tax_rules.items() if rule.default]
            allowed = set(default if setting == "default" and default else [None])
        if rules - allowed:
            yield "tax on the fee", f"the setting is {setting}, and the rules are {rules}"
