"""Kinds of action. Each marks its target, so that pretix shows how often a step was applied."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from rig.shop import Event, Json


@dataclass
class Job:
    tool: str
    arguments: Json
    # For each step, how often pretix shows it.
    applied: Callable[[], list[int]]
    needs_approval: bool = True


def voucher(event: Event, mark: str, orders: list[str]) -> Job:
    arguments = {"price_mode": "none", "tag": mark}
    return Job(
        "create_voucher", arguments, lambda: [event.get("vouchers/", tag=mark)["count"]], False
    )


def comment(event: Event, mark: str, orders: list[str]) -> Job:
    code = orders.pop()
    arguments = {"code": code, "comment": mark}
    return Job(
        "add_order_comment", arguments, lambda: [event.order(code)["comment"].count(mark)], False
    )


def category(event: Event, mark: str, orders: list[str]) -> Job:
    def applied() -> list[int]:
        return [sum(row["name"]["en"] == mark for row in event.all("categories/"))]

    return Job("create_category", {"name": mark}, applied)


def voucher_change(event: Event, mark: str, orders: list[str]) -> Job:
    id = event.post("vouchers/", price_mode="none")["id"]
    arguments = {"voucher_id": id, "tag": mark}
    return Job(
        "update_voucher", arguments, lambda: [int(event.get(f"vouchers/{id}/")["tag"] == mark)]
    )


def guest(event: Event, mark: str, orders: list[str]) -> Job:
    email = f"{mark}@example.org"
    arguments = {"orders": [{"email": email, "item": event.ticket}]}
    return Job("create_order", arguments, lambda: [event.get("orders/", email=email)["count"]])


def refund(event: Event, mark: str, orders: list[str]) -> Job:
    code = orders.pop()

    def applied() -> list[int]:
        order = event.order(code)
        return [int((49 - Decimal(order["total"])) / 10), len(order["refunds"])]

    return Job("refund_order", {"code": code, "amount": 10}, applied)


def payment(event: Event, mark: str, orders: list[str]) -> Job:
    code = event.add_order(paid=False)

    def applied() -> list[int]:
        return [sum(one["state"] == "confirmed" for one in event.order(code)["payments"])]

    return Job("mark_order_paid", {"code": code, "send_email": False}, applied)


def cancellations(event: Event, mark: str, orders: list[str]) -> Job:
    codes = sorted(orders.pop() for _ in range(2))

    def applied() -> list[int]:
        found = [event.order(code) for code in codes]
        return [n for order in found for n in (int(order["status"] == "c"), len(order["refunds"]))]

    return Job("cancel_orders", {"codes": codes, "refund": "manual", "send_email": False}, applied)


KINDS = [voucher, comment, category, voucher_change, guest, refund, refund, payment, cancellations]
