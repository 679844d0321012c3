"""Holds the reports against pretix's own order overview, which counts test orders too."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pretix.base.models import OrderFee, OrderPosition
from pretix.base.services.stats import order_overview

from rig.client import Client
from rig.shop import Json

from .totals import Difference

# Tickets, gross and net.
Cell = tuple[int, Decimal, Decimal]
NOTHING: Cell = (0, Decimal(0), Decimal(0))


def cell(row: Json) -> Cell:
    return row["tickets"], Decimal(row["gross"]), Decimal(row["net"])


def column(event: Any, status: str, **options: Any) -> Cell:
    """Its last line."""
    tickets, gross, net = order_overview(event, **options)[1]["num"][status] or NOTHING
    return tickets or 0, gross, net


def by_product(event: Any, status: str) -> dict[tuple[int, int | None], Cell]:
    cells = {
        (item.pk, variation and variation.pk): tuple((variation or item).num[status])
        for _, items in order_overview(event)[0]
        for item in items
        for variation in item.all_variations or [None]
    }
    return {product: sums for product, sums in cells.items() if sums[0]}


def compare_overview(event: Any, client: Client) -> Iterator[Difference]:
    for kind, ours, theirs in pairs(event, client):
        if ours != theirs:
            yield kind, f"we say {ours}, and pretix {theirs}"


def pairs(event: Any, client: Client) -> Iterator[tuple[str, object, object]]:
    def ask(tool: str, **arguments: Any) -> Json:
        return client.call(tool, event=event.slug, include_test_orders=True, **arguments)

    for status in ("total", "paid"):
        report = ask("sales_report", group_by="product", paid_only=status == "paid", limit=200)
        rows = {(r["item"], r.get("variation")): cell(r) for r in report["results"] if "item" in r}
        yield f"{status} by product", rows, by_product(event, status)
        yield status, cell(report["total"]), column(event, status, fees=True)

    if event.has_subevents:
        report = ask("sales_report", group_by="date", limit=200)
        dates = {row["subevent"]: cell(row) for row in report["results"] if "subevent" in row}
        theirs = {date.pk: column(event, "total", subevent=date) for date in event.subevents.all()}
        yield "by date", dates, theirs

    summary = ask("sales_summary")
    yield "tickets", summary["tickets"], column(event, "total")[0]
    yield "admissions", summary["admissions"], column(event, "total", admission_only=True)[0]
    for status in ("paid", "pending"):
        yield status, Decimal(summary["revenue"][status]), column(event, status, fees=True)[1]

    # The summary gives the totals of orders, so tickets cancelled one by one are left out here.
    # The overview drops a kind of fee that no paid or pending order has, so fees are added up here.
    standing = OrderPosition.objects.all()
    fees, waiting = OrderFee.objects.filter(order__event=event), summary["awaiting_approval"]
    for status, revenue, own_fees in [
        ("expired", summary["revenue"]["expired"], fees.filter(order__status="e")),
        ("canceled", summary["revenue"]["canceled"], fees.filter(order__status="c")),
        (
            "unapproved",
            waiting["revenue"],
            fees.filter(order__status="n", order__require_approval=True),
        ),
    ]:
        gross = column(event, status, base_qs=standing)[1]
        yield status, Decimal(revenue), gross + sum(fee.value for fee in own_fees)
    yield "unapproved tickets", waiting["tickets"], column(event, "unapproved", base_qs=standing)[0]
