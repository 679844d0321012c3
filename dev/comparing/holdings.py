"""What pretix keeps apart from orders and the catalog, read from its database."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Sum
from pretix.base import models

from .shop import Shop


class Seat(NamedTuple):
    guid: str
    date: int | None
    row: str
    number: str
    product: int | None
    blocked: bool

    @property
    def name(self) -> str:
        return f"row {self.row}, seat {self.number}"


class Card(NamedTuple):
    code: str
    balance: Decimal


@dataclass
class Holdings:
    seats: dict[int, Seat]
    # The gift cards and memberships that no ticket has brought about.
    cards: dict[int, Card]
    memberships: set[int]
    scanners: set[int]


def read_holdings(shop: Shop) -> Holdings:
    """Of the organizer's gift cards, only those made since the shop opened."""
    organizer = shop.event.organizer
    seats = shop.event.seats.order_by("pk").values_list(
        "pk", "seat_guid", "subevent", "row_name", "seat_number", "product", "blocked"
    )
    cards = organizer.issued_gift_cards.filter(issued_in=None, pk__gte=shop.card.pk)
    cards = cards.annotate(left=Sum("transactions__value", default=0)).order_by("pk")
    given = models.Membership.objects.filter(customer__organizer=organizer, granted_in=None)
    return Holdings(
        {id: Seat(*rest) for id, *rest in seats},
        {id: Card(*rest) for id, *rest in cards.values_list("pk", "secret", "left")},
        set(given.values_list("pk", flat=True)),
        set(organizer.devices.values_list("pk", flat=True)),
    )
