"""Holds the before-and-after rows of a preview against each order and each product."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from .catalog import Catalog, Offer
from .preview import Preview, Row
from .state import Order, State, Ticket
from .totals import Difference

ZONE = ZoneInfo("Europe/Berlin")
ORDER_LABELS = ("Status", "Order total", "Paid and not refunded", "Tickets")
SEAT_LABEL = "Seat ["
# For a length of validity: the shortest and the longest that one of its units can be.
LENGTHS = {
    "month": (timedelta(days=27), timedelta(days=31, hours=1)),
    "hour": (timedelta(hours=1), timedelta(hours=1)),
    "minute": (timedelta(minutes=1), timedelta(minutes=1)),
}


def rows_by_order(preview: Preview, before: State, after: State) -> dict[int | None, list[Row]]:
    """Under None are the rows about an order that pretix does not have."""
    created = iter(id for id in after.orders if id not in before.orders)
    found: dict[int | None, list[Row]] = {}
    for part in preview.parts:
        if any(row.label == "Goes to" for row in part.rows):
            # In a mail's audience, a status says which orders are meant.
            continue
        rows = [r for r in part.rows if r.label in ORDER_LABELS or r.label.endswith(" is valid")]
        rows += [row for row in part.rows if SEAT_LABEL in row.label]
        named = [id for id, order in before.orders.items() if order.code in part.summary]
        if named or rows:
            found.setdefault(named[0] if named else next(created, None), []).extend(rows)
    return found


def is_amount(text: str, *amounts: Decimal) -> bool:
    if text == "not known":
        return True
    return bool(re.fullmatch(r"-?[\d.]+ [A-Z]{3}", text)) and Decimal(text[:-4]) in amounts


def clock(at: datetime) -> str:
    return f"{at.astimezone(ZONE):%a %-d %b %Y, %H:%M %Z}"


class Rows:
    def __init__(self, preview: Preview, before: State, after: State) -> None:
        self.preview, self.before, self.after = preview, before, after
        self.by_order = rows_by_order(preview, before, after)

    def compare(self) -> Iterator[Difference]:
        if None in self.by_order:
            yield "order", f"no order fits {self.by_order[None]}"
        for id, new in self.after.orders.items():
            old, rows = self.before.orders.get(id, Order()), self.by_order.get(id, [])
            if rows or old != new:
                yield from self._order(rows, old, new)
                yield from self._validity(rows, old, new)
        yield from self._prices(self.before.catalog, self.after.catalog)
        yield from self._on_sale(self.before.catalog, self.after.catalog)

    def _names(self, label: str, offer: Offer) -> bool:
        """A label that leaves the date or the variation out stands for all of them."""
        for catalog in (self.before.catalog, self.after.catalog):
            if offer in catalog.listed:
                item, variation, date = catalog.models(offer)
                day = date and date.date_from.astimezone(ZONE)
                is_dated = day and re.search(rf"\b{day:%-d %b %Y}|{day:%Y-%m-%d}", label)
                if (
                    label.startswith(str(item.name))
                    and (" – " not in label or (variation and str(variation.value) in label))
                    and (is_dated or not re.search(r"\d{4}", label))
                ):
                    return True
        return False

    def _is_tally(self, text: str, order: Order) -> bool:
        def fits(tickets: list[Ticket]) -> bool:
            said: Counter[str] = Counter()
            for count, label in re.findall(r"(\d+) × (.+?)(?=, \d+ × |$)", text):
                said[label] += int(count)
            real = {label: sum(self._names(label, t.offer) for t in tickets) for label in said}
            return said == Counter(real) and said.total() == len(tickets)

        # A cancelled order still lists what it was for.
        listed = [ticket for ticket in order.tickets.values() if not ticket.canceled]
        return fits(listed) or fits(list(order.live.values()))

    def _order(self, rows: list[Row], old: Order, new: Order) -> Iterator[Difference]:
        def tally(order: Order) -> list[str]:
            tickets = [ticket for ticket in order.tickets.values() if not ticket.canceled]
            return sorted(self.after.catalog.name(ticket.offer) for ticket in tickets)

        # For each row: its real value, whether a text says that, and whether a change needs it.
        checks: dict[str, tuple[Callable[[Order], Any], Callable[[str, Order], bool], bool]] = {
            "Status": (lambda o: o.status, lambda text, o: text == o.status, True),
            "Order total": (
                lambda o: o.total,
                lambda text, o: is_amount(text, o.total, o.charged),
                new.status != "canceled",
            ),
            "Paid and not refunded": (
                lambda o: o.held,
                lambda text, o: is_amount(text, o.held),
                bool(old.status),
            ),
            "Tickets": (tally, self._is_tally, new.status != "canceled"),
        }
        for label, (value, says, is_needed) in checks.items():
            own = [row for row in rows if row.label == label]
            is_true = [
                says(row.after, new) and (not old.status or says(row.before or row.after, old))
                for row in own
            ]
            has_changed = value(old) != value(new)
            is_false = any(row.is_certain and not ok for row, ok in zip(own, is_true, strict=True))
            if is_false or (has_changed and (is_needed or own) and not any(is_true)):
                yield label, f"order {new.code} really went from {value(old)} to {value(new)}"

    def _validity(self, rows: list[Row], old: Order, new: Order) -> Iterator[Difference]:
        def fits(row: Row, ticket: Ticket) -> bool:
            label = row.label.removesuffix(" is valid")
            return self._names(label, ticket.offer) and is_validity(row.after, *ticket.validity)

        rows = [row for row in rows if row.label.endswith(" is valid")]
        for row in rows:
            if row.is_certain and not any(map(partial(fits, row), new.live.values())):
                yield "validity", f"no ticket of order {new.code} fits {row.label}: {row.after}"
        for id, ticket in new.live.items():
            was = old.tickets[id].validity if id in old.tickets else (None, None)
            if was != ticket.validity and not any(fits(row, ticket) for row in rows):
                yield "validity", f"ticket {id} is really valid {ticket.validity}"

    def _prices(self, old: Catalog, new: Catalog) -> Iterator[Difference]:
        def fits(row: Row, offer: Offer) -> bool:
            return (
                self._names(row.label.removeprefix("Buyers pay for "), offer)
                and is_amount(row.before or row.after, old.prices[offer])
                and is_amount(row.after, new.prices[offer])
            )

        rows = [row for row in self.preview.rows if row.label.startswith("Buyers pay for ")]
        offers = [offer for offer in new.offers if offer in old.listed]
        for row in rows:
            if not any(map(partial(fits, row), offers)):
                yield "price", f"no product fits {row.label}: {row.before} → {row.after}"
        for offer in offers:
            was, now = old.prices[offer], new.prices[offer]
            is_felt = was != now and new.is_offered(offer) and new.is_sold_alone(offer)
            if is_felt and not any(fits(row, offer) for row in rows):
                yield "price", f"{new.name(offer)} really went from {was} to {now}"

    def _on_sale(self, old: Catalog, new: Catalog) -> Iterator[Difference]:
        def fits(row: Row, offer: Offer) -> bool:
            start, end = (old, new) if row.after != "no" else (new, old)
            has_changed = any(
                test(end, offer) and not test(start, offer)
                for test in (Catalog.is_offered, Catalog.is_open)
            )
            return has_changed and self._names(row.label.removesuffix(" can be bought"), offer)

        rows = [row for row in self.preview.rows if row.label.endswith(" can be bought")]
        for row in rows:
            if not any(map(partial(fits, row), old.offers + new.offers)):
                yield "on sale", f"no product fits {row.label}: {row.after}"
        for offer in new.offers:
            # Deleting, switching off and closing say it themselves; a quota's list does not.
            if offer in old.listed and old.is_active(offer) and new.is_active(offer):
                is_felt = all(
                    t(old, offer) != t(new, offer) for t in (Catalog.is_offered, Catalog.is_open)
                )
                if is_felt and not any(fits(row, offer) for row in rows):
                    yield "on sale", f"{new.name(offer)} is on sale: {new.is_open(offer)}"


def is_validity(text: str, start: datetime | None, end: datetime | None) -> bool:
    if length := re.fullmatch(r"for (\d+) (\w+?)s? from when it is issued", text):
        if not (start and end and abs(datetime.now(UTC) - start) < timedelta(minutes=5)):
            return False
        count, unit = int(length[1]), length[2]
        if unit == "day":
            return (end.astimezone(ZONE).date() - start.astimezone(ZONE).date()).days + 1 == count
        return LENGTHS[unit][0] * count <= end - start <= LENGTHS[unit][1] * count
    if start and end:
        return text == f"{clock(start)} to {clock(end)}"
    if start:
        return text == f"from {clock(start)}"
    return text == (f"until {clock(end)}" if end else "without a time limit")
