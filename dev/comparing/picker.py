"""Random choices among what a shop holds. Each raises IndexError if nothing suits."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from rig.shop import Json

from .catalog import Offer
from .holdings import Seat
from .shop import Shop
from .state import Order, State, Ticket


class Picker:
    """Picks the targets of one action; never the same order twice, unless it is `focus`."""

    def __init__(self, shop: Shop, state: State) -> None:
        self.shop, self.state, self.catalog, self.rng = shop, state, state.catalog, shop.rng
        self.taken: set[int] = set()
        self.focus: Order | None = None
        self.seats_taken: set[Seat] = set()

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def maybe(self, share: float, **arguments: Any) -> Json:
        return arguments if self.chance(share) else {}

    def mail(self) -> Json:
        return self.maybe(0.7, send_email=self.chance(0.6))

    def price(self) -> str:
        return str(self.shop.money(self.rng.choice(["0", "10", "19.99", "33.33", "75", "210"])))

    def part_of(self, amount: Decimal) -> Decimal:
        share = Decimal(self.rng.randint(5, 95)) / 100
        return max((amount * share).quantize(self.shop.unit), self.shop.unit)

    def order(self, suits: Callable[[Order], object]) -> Order:
        """Now and then one that does not suit, which the server must refuse or get right."""
        is_careless = self.chance(0.04)
        free = [order for order in self.state.orders.values() if order.id not in self.taken]
        free = [self.focus] if self.focus else free
        order = self.rng.choice([order for order in free if is_careless or suits(order)])
        self.taken.add(order.id)
        return order

    def ticket(self, suits: Callable[[Ticket], object]) -> Ticket:
        order = self.order(lambda order: any(map(suits, order.live.values())))
        tickets = list(order.tickets.values())
        return self.rng.choice([t for t in tickets if suits(t) and not t.canceled] or tickets)

    def seat(self, suits: Callable[[Seat], object]) -> Seat:
        """One that is sold as a product and that nobody has, though it may be blocked."""
        sold = {t.seat for order in self.state.orders.values() for t in order.live.values()}
        free = [seat for id, seat in self.state.holdings.seats.items() if id not in sold]
        free = [seat for seat in free if seat.product and seat not in self.seats_taken]
        seat = self.rng.choice([seat for seat in free if suits(seat)])
        self.seats_taken.add(seat)
        return seat

    def seat_for(self, offer: Offer) -> Json:
        """Empty for a product that needs none."""

        def suits(seat: Seat) -> bool:
            return (seat.product, seat.date) == (offer.item, offer.date)

        is_seated = any(map(suits, self.state.holdings.seats.values()))
        return {"seat": self.seat(suits).guid} if is_seated else {}

    def offer(self) -> Offer:
        catalog = self.catalog
        offers = [o for o in catalog.offers if catalog.is_open(o) and catalog.is_sold_alone(o)]
        weights = {
            "Regular": 3,
            "Premium": 3,
            "Stalls": 3,
            "Balcony": 3,
            "Club year": 2,
            "Poster": 0.2,
            "Sticker": 0.2,
            "Insider": 0.3,
        }
        shares = [weights.get(str(catalog.items[offer.item].name), 1) for offer in offers]
        return self.rng.choices(offers, shares)[0]
