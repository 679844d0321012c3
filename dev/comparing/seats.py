"""Holds what a preview says of seats against who sits where, and against the plan."""

import re
from collections import Counter
from collections.abc import Iterator

from .effects import unseated
from .preview import Preview, Row
from .rows import SEAT_LABEL, rows_by_order
from .state import Order, State, Ticket
from .totals import Difference

PLAN_TABLE = "Seating plan (Category | Seats | Sold as)"


def compare_seats(preview: Preview, before: State, after: State) -> Iterator[Difference]:
    by_order = rows_by_order(preview, before, after)
    for id in after.orders:
        rows = [row for row in by_order.get(id, []) if SEAT_LABEL in row.label]
        yield from _seating(rows, id, before, after)
    yield from _plan(preview, before, after)
    lost = sum(len(unseated(order, after)) for order in before.orders.values())
    if lost != preview.unseated:
        yield "seat", f"{lost} lapsed tickets lose their seats, not {preview.unseated}"


def _names(text: str | None, ticket: Ticket | None, state: State) -> bool:
    if not (ticket and ticket.seat):
        return text in (None, "none")
    return bool(text and text.endswith(state.holdings.seats[ticket.seat].name))


def _seating(rows: list[Row], id: int, before: State, after: State) -> Iterator[Difference]:
    old, new = before.orders.get(id, Order()), after.orders[id]

    def fits(row: Row, ticket: Ticket) -> bool:
        was, number = old.tickets.get(ticket.id), re.match(r"Ticket (\d+) ", row.label)
        return (
            (int(number[1]) == ticket.number if number else not was or len(new.tickets) == 1)
            and (row.before is None or _names(row.before, was, before))
            and _names(row.after, ticket, after)
        )

    for row in rows:
        if not any(fits(row, ticket) for ticket in new.live.values()):
            yield "seat", f"no ticket of order {new.code} fits {row}"
    for ticket in new.live.values():
        was = old.tickets[ticket.id].seat if ticket.id in old.tickets else None
        is_told = ticket.id in unseated(old, after) or any(fits(row, ticket) for row in rows)
        if was != ticket.seat and not is_told:
            yield "seat", f"ticket {ticket.id} is on {after.holdings.seats.get(ticket.seat or 0)}"


def _plan(preview: Preview, before: State, after: State) -> Iterator[Difference]:
    def places(state: State, date: int | None) -> dict[str, int | None]:
        return {s.guid: s.product for s in state.holdings.seats.values() if s.date == date}

    said: Counter[str] = Counter()
    for _, count, product in preview.tables.get(PLAN_TABLE, []):
        said[product] += int(count)
    items, matching = after.catalog.items, 0
    for date in after.catalog.dates or [None]:
        now = places(after, date)
        real = Counter(str(items[id].name) if id else "not sold" for id in now.values())
        matching += real == said
        if real != said and places(before, date) != now:
            yield "seating plan", f"date {date} really has the seats {dict(real)}"
    if said and not matching:
        yield "seating plan", f"no date has the seats {dict(said)}"
