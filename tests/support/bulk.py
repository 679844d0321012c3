"""Many orders at once, through pretix's ORM: its API would take minutes."""

from datetime import timedelta
from decimal import Decimal


def add_paid_orders(organizer, event, count, subevent=None):
    """Returns their codes."""
    from django.utils.timezone import now
    from django_scopes import scopes_disabled
    from pretix.base.models import Order, OrderPayment, OrderPosition

    price, owner = Decimal("49.00"), organizer.model
    with scopes_disabled():
        shared = {
            "event": owner.events.get(slug=event.slug),
            "organizer": owner,
            "sales_channel": owner.sales_channels.get(identifier="web"),
            "status": "p",
            "total": price,
            "expires": now() + timedelta(days=9),
        }
        orders = Order.objects.bulk_create(
            Order(code=f"B{number:05}", datetime=now(), email=f"bulk{number}@example.org", **shared)
            for number in range(count)
        )
        ticket = {
            "item_id": event.ticket,
            "subevent_id": subevent,
            "price": price,
            "tax_rate": 0,
            "tax_value": 0,
        }
        OrderPosition.all.bulk_create(
            OrderPosition(
                order=order,
                organizer=owner,
                secret=f"s{order.pk}",
                pseudonymization_id=f"P{order.pk}",
                **ticket,
            )
            for order in orders
        )
        OrderPayment.objects.bulk_create(
            OrderPayment(
                order=order, local_id=1, state="confirmed", amount=price, provider="manual"
            )
            for order in orders
        )
    return [order.code for order in orders]
