"""Kinds of action. Each marks its target, so that pretix shows how often a step was applied."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from rig.history import PRICE, Sale, add_sales
from rig.organizer import Organizer
from rig.shop import Event, Json


@dataclass
class Traces:
    """What pretix shows of an action."""

    # For each step, how often it was applied.
    applied: list[int]
    # In a preview's words.
    money: dict[str, Decimal] = field(default_factory=dict)


@dataclass
class Job:
    tool: str
    arguments: Json
    traces: Callable[[], Traces]
    needs_approval: bool = True


class Fair:
    """An event. Its traces are read from pretix's database, past every fault."""

    def __init__(self, organizer: Organizer, event: Event) -> None:
        self.organizer, self.event = organizer, event
        self.model = organizer.model.events.get(slug=event.slug)
        event.patch(f"quotas/{event.quota}/", size=None)
        self.unused: dict[str, list[str]] = {"p": [], "n": []}

    def take_order(self, mark: str, status: str = "p") -> str:
        if not self.unused[status]:
            sales = [Sale(fields={"status": status})] * 50
            self.unused[status] = add_sales(self.organizer, self.event, sales)
        code = self.unused[status].pop()
        self.model.orders.filter(code=code).update(email=address_of(mark))
        return code

    def order(self, code: str) -> Any:
        return self.model.orders.get(code=code)


def address_of(mark: str) -> str:
    return f"{mark}@example.org"


def refunded(*orders: Any) -> Decimal:
    return sum((one.amount for order in orders for one in order.refunds.all()), Decimal(0))


def voucher(fair: Fair, mark: str) -> Job:
    def traces() -> Traces:
        return Traces([fair.model.vouchers.filter(tag=mark).count()])

    return Job("create_voucher", {"price_mode": "none", "tag": mark}, traces, False)


def comment(fair: Fair, mark: str) -> Job:
    code = fair.take_order(mark)

    def traces() -> Traces:
        return Traces([fair.order(code).comment.count(mark)])

    return Job("add_order_comment", {"code": code, "comment": mark}, traces, False)


def category(fair: Fair, mark: str) -> Job:
    def traces() -> Traces:
        return Traces([fair.model.categories.filter(name__contains=mark).count()])

    return Job("create_category", {"name": mark}, traces)


def voucher_change(fair: Fair, mark: str) -> Job:
    id = fair.model.vouchers.create(price_mode="none").pk

    def traces() -> Traces:
        return Traces([fair.model.vouchers.filter(pk=id, tag=mark).count()])

    return Job("update_voucher", {"voucher_id": id, "tag": mark}, traces)


def guest(fair: Fair, mark: str) -> Job:
    def traces() -> Traces:
        orders = fair.model.orders.filter(email=address_of(mark))
        saved = sum((PRICE - order.total for order in orders), Decimal(0))
        return Traces([len(orders)], {"give-away at most": saved})

    order = {"email": address_of(mark), "item": fair.event.ticket}
    return Job("create_order", {"orders": [order], "payment": "complimentary"}, traces)


def refund(fair: Fair, mark: str) -> Job:
    code = fair.take_order(mark)

    def traces() -> Traces:
        order = fair.order(code)
        credit, back = PRICE - order.total, refunded(order)
        money = {"refund": back, "left to pay back": credit - back}
        money["give-away at most"] = credit - back
        return Traces([int(credit / 10), order.refunds.count()], money)

    return Job("refund_order", {"code": code, "amount": 10}, traces)


def payment(fair: Fair, mark: str) -> Job:
    code = fair.take_order(mark, "n")

    def traces() -> Traces:
        amounts = [one.amount for one in fair.order(code).payments.filter(state="confirmed")]
        return Traces([len(amounts)], {"booked as paid": sum(amounts, Decimal(0))})

    return Job("mark_order_paid", {"code": code, "send_email": False}, traces)


def cancellations(fair: Fair, mark: str) -> Job:
    codes = sorted(fair.take_order(mark) for _ in range(2))

    def traces() -> Traces:
        orders = [fair.order(code) for code in codes]
        steps = [(int(order.status == "c"), order.refunds.count()) for order in orders]
        lost, back = PRICE * sum(canceled for canceled, _ in steps), refunded(*orders)
        money = {"refund": back, "in cancelled sales": lost, "left to pay back": lost - back}
        return Traces([count for pair in steps for count in pair], money)

    return Job("cancel_orders", {"codes": codes, "refund": "manual", "send_email": False}, traces)


KINDS = [voucher, comment, category, voucher_change, guest, refund, refund, payment, cancellations]
