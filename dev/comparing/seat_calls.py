"""Random calls that load a plan and block seats, and the seats in a change to an order."""

from collections.abc import Callable

from rig.shop import Json

from .picker import Picker
from .shop import SEAT_CATEGORIES
from .state import Order


def reseat(pick: Picker, order: Order) -> Json:
    """Arguments of change_order."""
    seats = pick.state.holdings.seats
    sold_as = {seat.product for seat in seats.values()}
    tickets = [t for t in order.live.values() if t.seat or t.offer.item in sold_as]
    ticket = pick.rng.choice(tickets or list(order.live.values()))
    own, offer = {"position_id": ticket.id}, ticket.offer
    price = pick.maybe(0.2, price=pick.price())
    others = [t for t in tickets if t.seat and t is not ticket and t.offer.date == offer.date]
    if ticket.seat and others and pick.chance(0.6):
        other = pick.rng.choice(others)
        swap = []
        for one, to in ((ticket, other), (other, ticket)):
            product = {"item": to.offer.item} if to.offer != one.offer else {}
            swap.append({"position_id": one.id, "seat": seats[to.seat or 0].guid} | product)
        return {"change": swap}
    kind = pick.rng.choice(["move", "category", "add"] + ["date"] * 2 * bool(pick.catalog.dates))
    if kind == "date":
        date = pick.rng.choice([id for id in pick.catalog.dates if id != offer.date])
        seat = pick.seat_for(offer._replace(date=date)) if pick.chance(0.5) else {}
        return {"change": [own | {"subevent": date} | seat | price]}
    if kind == "move" and offer.item in sold_as:
        return {"change": [own | pick.seat_for(offer) | price]}
    free = pick.seat(lambda seat: seat.date == offer.date and seat.product != offer.item)
    if kind == "add":
        date_of = {"subevent": free.date} if free.date else {}
        return {"add": [{"seat": free.guid} | date_of | price]}
    return {"change": [own | {"item": free.product, "seat": free.guid} | price]}


def block_seats(pick: Picker) -> Json:
    seats = list(pick.state.holdings.seats.values())
    first = pick.rng.choice(seats)
    others = pick.rng.choices([seat for seat in seats if seat.date == first.date], k=2)
    guids = sorted({seat.guid for seat in [first, *others]})
    call: Json = {"rows": [first.row]} if pick.chance(0.3) else {"seats": guids}
    return call | {"blocked": not first.blocked} | ({"subevent": first.date} if first.date else {})


def set_seating_plan(pick: Picker) -> Json:
    """Seldom where nothing had seats, since it gets in the way of other calls there."""
    rng, has_seats = pick.rng, "seating" in pick.shop.features
    names = list(SEAT_CATEGORIES) if has_seats else ["Premium"] * pick.chance(0.2)
    products = [pick.shop.products[name].pk for name in rng.choice([names, names, names[::-1]])]
    sold_as = dict(zip(names, products, strict=True))
    if pick.chance(0.15):
        del sold_as[rng.choice(names)]
    rows = [{"row": name, "seats": rng.randint(5, 10), "category": name} for name in names]
    rows += [{"row": "Z", "seats": 3, "category": rng.choice(names)}] * rng.randint(0, 1)
    dates = list(pick.catalog.dates)
    where = {"subevents": rng.sample(dates, rng.randint(1, len(dates)))} if dates else {}
    return {"rows": rows, "products": sold_as} | where


# Each tool with its weight.
SEAT_CALLS: dict[str, tuple[float, Callable[[Picker], Json]]] = {
    "block_seats": (6, block_seats),
    "set_seating_plan": (3, set_seating_plan),
}
