"""What pretix holds for one shop at one moment, read from its database."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Sum
from pretix.base import models
from pretix.base.services.checkin import CheckInError, perform_checkin

from .catalog import Catalog, Offer, Voucher, read_vouchers
from .holdings import Holdings, read_holdings
from .shop import Shop

ZERO = Decimal(0)
STATUSES = {"p": "paid", "n": "pending", "e": "expired", "c": "canceled"}
OPEN_REFUNDS = ("created", "transit", "external")
GONE = (*OPEN_REFUNDS, "done")


@dataclass
class Ticket:
    id: int
    offer: Offer
    price: Decimal
    rounding: Decimal
    parent: int | None
    is_bundled: bool
    canceled: bool
    blocked: bool
    validity: tuple[datetime | None, datetime | None]
    secret: str
    is_card: bool
    seat: int | None
    number: int
    email: str | None
    works: bool = False


class Entry(NamedTuple):
    """A payment, a refund or a fee."""

    state: str
    amount: Decimal
    kind: str


class Scan(NamedTuple):
    ticket: int
    type: str
    # Whether pretix was asked to override its rules, and whether it had to.
    is_forced: bool | None
    needed_force: bool


@dataclass
class Order:
    id: int = 0
    code: str = ""
    # Empty for an order that does not exist yet.
    status: str = ""
    total: Decimal = ZERO
    expires: datetime | None = None
    valid_if_pending: bool = False
    rounding: str = "line"
    email: str | None = None
    tickets: dict[int, Ticket] = field(default_factory=dict)
    payments: dict[int, Entry] = field(default_factory=dict)
    refunds: dict[int, Entry] = field(default_factory=dict)
    fees: dict[int, Entry] = field(default_factory=dict)
    # Whether each is a cancellation.
    invoices: dict[int, bool] = field(default_factory=dict)
    # Each card's ticket and value.
    cards: dict[int, tuple[int, Decimal]] = field(default_factory=dict)
    # Each membership's ticket, and whether it is in force.
    memberships: dict[int, tuple[int, bool]] = field(default_factory=dict)
    scans: dict[int, Scan] = field(default_factory=dict)

    @property
    def live(self) -> dict[int, Ticket]:
        if self.status == "canceled":
            return {}
        return {id: ticket for id, ticket in self.tickets.items() if not ticket.canceled}

    @property
    def working(self) -> set[int]:
        return {id for id, ticket in self.tickets.items() if ticket.works}

    @property
    def paid(self) -> Decimal:
        payments = self.payments.values()
        return sum((p.amount for p in payments if p.state in ("confirmed", "refunded")), ZERO)

    @property
    def held(self) -> Decimal:
        return self.paid - sum((r.amount for r in self.refunds.values() if r.state in GONE), ZERO)

    @property
    def charged(self) -> Decimal:
        return ZERO if self.status == "canceled" else self.total

    @property
    def due(self) -> Decimal:
        return self.charged - self.held


@dataclass
class State:
    orders: dict[int, Order]
    vouchers: dict[int, Voucher]
    catalog: Catalog
    # Entries of the waiting list that have no voucher yet.
    waiting: list[int]
    holdings: Holdings


class Observer:
    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        self.scans: dict[str, bool] = {}

    def look(self) -> State:
        event = self.shop.event
        catalog = Catalog(event)
        waiting = event.waitinglistentries.filter(voucher=None).order_by("pk")
        return State(
            self._orders(catalog),
            read_vouchers(event, catalog),
            catalog,
            list(waiting.values_list("pk", flat=True)),
            read_holdings(self.shop),
        )

    def _orders(self, catalog: Catalog) -> dict[int, Order]:
        def rows(manager: Any, to_order: str, *names: str) -> Any:
            own = manager.filter(**{f"{to_order}__event": self.shop.event}).order_by("pk")
            return [(orders[id], *rest) for id, *rest in own.values_list(to_order, *names)]

        orders = {}
        for row in self.shop.event.orders.order_by("pk").values():
            awaits = row["status"] == "n" and row["require_approval"]
            orders[row["id"]] = Order(
                status="awaiting approval" if awaits else STATUSES[row["status"]],
                rounding=row["tax_rounding_mode"],
                **{
                    k: row[k]
                    for k in ("id", "code", "total", "expires", "valid_if_pending", "email")
                },
            )
        positions = models.OrderPosition.all.filter(order__event=self.shop.event)
        for row in positions.order_by("pk").values():
            order = orders[row["order_id"]]
            ticket = order.tickets[row["id"]] = Ticket(
                id=row["id"],
                offer=Offer(row["item_id"], row["variation_id"], row["subevent_id"]),
                price=row["price"],
                rounding=row["price_includes_rounding_correction"],
                parent=row["addon_to_id"],
                is_bundled=row["is_bundled"],
                canceled=row["canceled"],
                blocked=bool(row["blocked"]),
                validity=(row["valid_from"], row["valid_until"]),
                secret=row["secret"],
                is_card=catalog.items[row["item_id"]].issue_giftcard,
                seat=row["seat_id"],
                number=row["positionid"],
                email=row["attendee_email"],
            )
            ticket.works = not ticket.is_card and self._scan(order, ticket)
        entry = ("local_id", "state", "amount", "provider")
        for order, id, *rest in rows(models.OrderPayment.objects, "order", *entry):
            order.payments[id] = Entry(*rest)
        for order, id, *rest in rows(models.OrderRefund.objects, "order", *entry):
            order.refunds[id] = Entry(*rest)
        fees = rows(models.OrderFee.all, "order", "pk", "canceled", "value", "fee_type")
        for order, id, canceled, *rest in fees:
            order.fees[id] = Entry("canceled" if canceled else "live", *rest)
        for order, id, cancels in rows(models.Invoice.objects, "order", "pk", "is_cancellation"):
            order.invoices[id] = cancels
        scan = ("position__order", "pk", "position", "type", "force_sent", "forced")
        for order, id, *rest in rows(models.Checkin.objects, *scan):
            order.scans[id] = Scan(*rest)
        if "gift_cards" in self.shop.features:
            cards = models.GiftCard.objects.annotate(left=Sum("transactions__value"))
            for order, id, ticket, left in rows(
                cards, "issued_in__order", "pk", "issued_in", "left"
            ):
                order.cards[id] = (ticket, left)
        if "memberships" in self.shop.features:
            names = ("granted_in__order", "pk", "granted_in", "canceled")
            for order, id, ticket, canceled in rows(models.Membership.objects, *names):
                order.memberships[id] = (ticket, not canceled)
        return orders

    def _scan(self, order: Order, ticket: Ticket) -> bool:
        """Asks the door, at a time when the ticket is valid, if anything about it is new."""
        key = f"{order.status} {order.valid_if_pending} {ticket}"
        if key not in self.scans:
            position = models.OrderPosition.all.select_related("order", "item").get(pk=ticket.id)
            at = ticket.validity[0] or ticket.validity[1]
            try:
                perform_checkin(position, self.shop.door, {}, datetime=at, simulate=True)
                self.scans[key] = True
            except CheckInError:
                self.scans[key] = False
        return self.scans[key]
