"""Figures worked out from pretix's own orders, sharing nothing with the server."""

from collections import defaultdict
from decimal import Decimal

STATUS = {"n": "pending", "p": "paid", "e": "expired", "c": "canceled"}


def money(rows, key="amount"):
    return sum((Decimal(row[key]) for row in rows), Decimal("0.00"))


def refunded(order):
    return money(r for r in order["refunds"] if r["state"] in ("done", "created", "transit"))


def paid(order):
    return money(p for p in order["payments"] if p["state"] in ("confirmed", "refunded"))


def status_of(order):
    return None if order["status"] == "n" and order["require_approval"] else order["status"]


def summary_of(orders):
    having = {name: [o for o in orders if status_of(o) == key] for key, name in STATUS.items()}
    returned = sum(map(refunded, orders), Decimal("0.00"))
    return {
        "orders": {name: len(rows) for name, rows in having.items()},
        "revenue": {name: str(money(rows, "total")) for name, rows in having.items()}
        | {"refunded": str(returned), "kept": str(sum(map(paid, orders)) - returned)},
        "tickets": sum(len(o["positions"]) for o in having["paid"] + having["pending"]),
    }


def figures(lines):
    gross = sum((Decimal(line.get("price") or line["value"]) for line in lines), Decimal("0.00"))
    tax = money(lines, "tax_value")
    tickets = sum("item" in line for line in lines)
    return {"tickets": tickets, "gross": str(gross), "net": str(gross - tax), "tax": str(tax)}


def grouped(orders, key):
    """`key` gets an order and one of its tickets or fees."""
    groups = defaultdict(list)
    for order in orders:
        for line in (order["positions"] + order["fees"]) * (status_of(order) in ("n", "p")):
            groups[key(order, line)].append(line)
    return {name: figures(lines) for name, lines in groups.items()}


def part(result, *keys):
    return {key: result[key] for key in keys or ("orders", "revenue", "tickets")}
