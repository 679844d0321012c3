"""Many orders at once, at any time in the past, through pretix's ORM: its API can do neither."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from .organizer import Organizer
from .shop import Event

PRICE = Decimal("49.00")


def ago(**span: float) -> datetime:
    return datetime.now(UTC) - timedelta(**span)


def next_instant() -> datetime:
    """Never the same twice, since pretix lists orders of one instant in any order."""
    started = ago()
    while (now := ago()) == started:
        pass
    return now


@dataclass
class Sale:
    """One order. Its tickets cost 49.00, less the discount, with 19 % tax."""

    placed: datetime = field(default_factory=next_instant)
    tickets: int = 1
    item: int | None = None
    subevent: int | None = None
    voucher: int | None = None
    discount: Decimal = Decimal(0)
    # Of the order. Without an email, each has a buyer of its own.
    fields: dict[str, Any] = field(default_factory=dict)


def add_sales(organizer: Organizer, event: Event, sales: Iterable[Sale]) -> list[str]:
    """Each order was last changed when it was placed. Returns their codes."""
    from django.db import transaction
    from django.db.models import F
    from django_scopes import scopes_disabled
    from pretix.base.models import Order, OrderPayment, OrderPosition

    owner, listed = organizer.model, list(sales)
    with scopes_disabled(), transaction.atomic():
        first = Order.objects.filter(organizer=owner, code__regex=r"^B\d+$").count()
        shared = {
            "event": owner.events.get(slug=event.slug),
            "organizer": owner,
            "sales_channel": owner.sales_channels.get(identifier="web"),
            "status": "p",
            "locale": "en",
            "expires": ago(days=-9),
        }
        orders = Order.objects.bulk_create(
            Order(
                code=f"B{number:05}",
                datetime=sale.placed,
                total=(PRICE - sale.discount) * sale.tickets,
                **shared | {"email": f"bulk{number}@example.org"} | sale.fields,
            )
            for number, sale in enumerate(listed, start=first)
        )
        OrderPosition.all.bulk_create(
            OrderPosition(
                order=order,
                organizer=owner,
                positionid=number + 1,
                secret=f"s{order.pk}-{number}",
                pseudonymization_id=f"P{order.pk}-{number}",
                **ticket_of(sale, event),
            )
            for order, sale in zip(orders, listed, strict=True)
            for number in range(sale.tickets)
        )
        OrderPayment.objects.bulk_create(
            OrderPayment(order=o, local_id=1, state="confirmed", amount=o.total, provider="manual")
            for o in orders
            if o.status == "p"
        )
        if orders:
            Order.objects.filter(pk__gte=orders[0].pk).update(last_modified=F("datetime"))
    return [order.code for order in orders]


def ticket_of(sale: Sale, event: Event) -> dict[str, Any]:
    price = PRICE - sale.discount
    return {
        "item_id": sale.item or event.ticket,
        "subevent_id": sale.subevent,
        "voucher_id": sale.voucher,
        "voucher_budget_use": sale.discount if sale.voucher else None,
        "price": price,
        "tax_rate": 19,
        "tax_value": round(price * 19 / 119, 2),
    }


def add_vouchers(organizer: Organizer, event: Event, count: int, **fields: Any) -> list[int]:
    """Single-use codes for 10.00 off. Returns their ids."""
    from django_scopes import scopes_disabled
    from pretix.base.models import Voucher

    with scopes_disabled():
        model = organizer.model.events.get(slug=event.slug)
        first, terms = model.vouchers.count(), {"price_mode": "subtract", "value": 10} | fields
        vouchers = Voucher.objects.bulk_create(
            Voucher(event=model, code=f"CODE{first + number:06}", **terms)
            for number in range(count)
        )
    return [voucher.pk for voucher in vouchers]
