"""What really happened between two states, in the terms that a preview uses."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from pretix.base import models

from .state import OPEN_REFUNDS, ZERO, Order, State, Ticket

OPEN_PAYMENTS = ("created", "pending")


@dataclass
class Span:
    """What a preview may truthfully say: one figure, unless its words leave room."""

    least: Decimal = ZERO
    most: Decimal = ZERO

    def add(self, *readings: Decimal | int, slack: Decimal = ZERO) -> None:
        self.least += max(min(readings) - slack, ZERO)
        self.most += max(max(readings) + slack, ZERO)

    def __str__(self) -> str:
        return str(self.least) if self.least == self.most else f"{self.least} to {self.most}"


def total(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, ZERO)


def place(ticket: Ticket, state: State) -> str | None:
    """In the plan, so the same on every date."""
    return state.holdings.seats[ticket.seat].guid if ticket.seat else None


def unseated(order: Order, after: State) -> set[int]:
    """The tickets of an order that held no seats, whose seats a new plan has dropped."""
    seats = after.holdings.seats
    dropped = (t for t in order.tickets.values() if t.seat and t.seat not in seats)
    return {t.id for t in dropped if not t.canceled and order.status in ("expired", "canceled")}


def card_refunds(before: State, after: State) -> list[tuple[Order, Decimal]]:
    return [
        (order, refund.amount)
        for order in after.orders.values()
        for id, refund in order.refunds.items()
        if refund.kind == "giftcard" and id not in before.orders.get(order.id, Order()).refunds
    ]


class Effects:
    def __init__(self, before: State, after: State, named: set[int], unit: Decimal) -> None:
        """`named` are the orders that the preview speaks of."""
        self.before, self.after, self.unit = before, after, unit
        self.money: dict[str, Span] = defaultdict(Span)
        self.counts: dict[str, Span] = defaultdict(Span)
        for id, new in after.orders.items():
            old = before.orders.get(id, Order())
            if old != new or id in named:
                self._tickets(old, new)
                self._payments(old, new)
                self._give_away(old, new)
                self._cards(old, new)
                self._memberships(old, new)
                self._documents(old, new)
                self._scans(old, new)
        self._vouchers()
        self._loose_cards()
        self._holdings()

    def _slack(self, order: Order, lines: int) -> Decimal:
        """Tax rounding moves single prices, though never a total."""
        return ZERO if order.rounding == "line" else 2 * self.unit * lines

    def _tickets(self, old: Order, new: Order) -> None:
        counts, money = self.counts, self.money
        canceled = old.live.keys() - new.live.keys()
        refused = old.working - new.working - canceled
        counts["tickets issued"].add(len(new.live.keys() - old.live.keys()))
        counts["tickets cancelled"].add(len(canceled))
        counts["door admits"].add(len(new.working - old.working))
        counts["door refuses"].add(len(refused))
        counts["door still admits"].add(len(old.working & new.working))
        kept = (old.live.keys() & new.live.keys()) - unseated(old, self.after)
        moved = [place(old.live[id], self.before) != place(new.live[id], self.after) for id in kept]
        counts["seats changed"].add(sum(moved))
        renewed = [
            new.tickets[id]
            for id, was in old.tickets.items()
            if was.secret != new.tickets[id].secret
        ]
        # A card's code becomes its barcode, and a dead ticket's barcode is nobody's loss.
        in_use = [t for t in renewed if t.id in old.live and t.id in new.live and not t.is_card]
        counts["barcodes replaced"].add(len(in_use), len(renewed))

        def prices(order: Order, ids: set[int]) -> Decimal:
            return total(order.tickets[id].price for id in ids)

        money["in tickets that stop working"].add(
            prices(old, refused), prices(new, refused), slack=self._slack(new, len(refused))
        )
        fall = old.charged - new.charged
        slack = self._slack(new, len(canceled)) if new.live else ZERO
        money["in cancelled tickets"].add(prices(old, canceled), slack=slack)
        if new.live:
            fees = [fee for id, fee in new.fees.items() if id not in old.fees]
            kept_fee = total(f.amount for f in fees if f.kind == "cancellation")
            money["in cancelled sales"].add(prices(old, canceled) - kept_fee, slack=slack)
        elif canceled or new.status != old.status:
            money["in cancelled sales"].add(fall)
        else:
            # Only a fee was left, and no ticket is cancelled now.
            money["in cancelled sales"].add(0, fall)

    def _scans(self, old: Order, new: Order) -> None:
        made = [scan for id, scan in new.scans.items() if id not in old.scans]
        entries = [scan for scan in made if scan.type == "entry"]
        forced = [scan for scan in entries if scan.is_forced or scan.needed_force]
        self.counts["check-ins"].add(len(entries))
        self.counts["exits"].add(len(made) - len(entries))
        self.counts["entries forced"].add(len(forced))
        self.counts["scans undone"].add(len(old.scans.keys() - new.scans.keys()))
        if forced and new.status != "paid" and not new.working:
            price = total(new.tickets[scan.ticket].price for scan in forced)
            self.money["unpaid while the tickets work"].add(min(price, new.due))

    def _refund(self, old: Order, new: Order) -> Decimal:
        settled = total(
            was.amount
            for id, was in old.refunds.items()
            if was.state in OPEN_REFUNDS and new.refunds[id].state == "done"
        )
        # pretix books a refund at the provider by cancelling it and adding a twin that is done.
        twins = total(
            was.amount
            for id, was in old.refunds.items()
            if was.state == "external" and new.refunds[id].state == "canceled"
        )
        added = total(r.amount for id, r in new.refunds.items() if id not in old.refunds)
        return max(old.held - new.held, ZERO) + settled + min(twins, added)

    def _payments(self, old: Order, new: Order) -> None:
        money = self.money

        def gone(order: Order) -> Decimal:
            return total(
                r.amount for r in order.refunds.values() if r.state in ("done", "external")
            )

        money["refund"].add(self._refund(old, new))
        money["booked as paid"].add(new.paid - old.paid + max(gone(old) - gone(new), ZERO))

        def account(order: Order) -> object:
            offers = {id: ticket.offer for id, ticket in order.live.items()}
            sent = total(r.amount for r in order.refunds.values() if r.state == "done")
            return order.status, order.total, order.held, offers, sent

        if account(old) != account(new):
            money["left to collect"].add(0 if new.status == "expired" else new.due)
            money["left to pay back"].add(-new.due)
        if new.working and new.due > 0:
            rise = new.due - (max(old.due, ZERO) if old.working else 0)
            money["unpaid while the tickets work"].add(rise, new.due)
        self.counts["payments cancelled"].add(
            sum(
                was.state in OPEN_PAYMENTS and new.payments[id].state == "canceled"
                for id, was in old.payments.items()
            )
        )

    def _give_away(self, old: Order, new: Order) -> None:
        def terms(order: Order, id: int) -> object:
            ticket = order.tickets[id]
            parent = order.tickets[ticket.parent].offer if ticket.parent else None
            return ticket.offer, parent, ticket.price - ticket.rounding

        changed = [
            ticket
            for id, ticket in new.live.items()
            if id not in old.tickets or terms(old, id) != terms(new, id)
        ]
        credits = [f.amount for id, f in new.fees.items() if id not in old.fees and f.amount < 0]
        if credits:
            beyond = -total(credits) - self._refund(old, new)
            self.money["give-away at most"].add(beyond, slack=self._slack(new, len(new.live) + 1))
        if not changed:
            return
        address = models.InvoiceAddress.objects.filter(order=new.id).first()

        def discount(order: Order, id: int) -> Decimal:
            if not (ticket := order.tickets.get(id)):
                return ZERO
            parent = order.tickets[ticket.parent].offer if ticket.parent else None
            usual = self.before.catalog.usual_price(ticket.offer, parent, address)
            return usual - (ticket.price - ticket.rounding)

        pairs = [(discount(old, ticket.id), discount(new, ticket.id)) for ticket in changed]
        # A price above the usual one may or may not be set against the discounts.
        rises = [now - was for was, now in pairs]
        floored = [max(now, ZERO) - max(was, ZERO) for was, now in pairs]
        readings = [total(rises), total(floored)]
        readings += [total(max(rise, ZERO) for rise in each) for each in (rises, floored)]
        self.money["give-away at most"].add(*readings, slack=self._slack(new, len(changed)))

    def _cards(self, old: Order, new: Order) -> None:
        rises = [left - old.cards.get(id, (0, ZERO))[1] for id, (_, left) in new.cards.items()]
        self.money["loaded onto gift cards"].add(total(rise for rise in rises if rise > 0))
        self.counts["cards loaded"].add(sum(rise > 0 for rise in rises))
        self.counts["cards emptied"].add(sum(rise < 0 for rise in rises))
        kept = sum(0 < left <= new.cards[id][1] for id, (_, left) in old.cards.items())
        self.counts["cards keep value"].add(kept if new.held < old.held else 0, kept)

    def _memberships(self, old: Order, new: Order) -> None:
        was, now = ({id for id, (_, on) in o.memberships.items() if on} for o in (old, new))
        items = self.after.catalog.items
        granting = {
            id
            for order in (old, new)
            for id, ticket in order.tickets.items()
            if items[ticket.offer.item].grant_membership_type_id
        }
        # The sentences say "unless they have it already" and "if this order has granted it".
        had = granting & new.live.keys() & {ticket for ticket, _ in old.memberships.values()}
        if old.status == "canceled" and new.status != "paid":
            had = granting & new.live.keys()
        lost = granting & old.live.keys() - new.live.keys()
        self.counts["memberships granted"].add(len(now - was), len(now - was) + len(had))
        self.counts["memberships ended"].add(len(was - now), max(len(was - now), len(lost)))

    def _documents(self, old: Order, new: Order) -> None:
        made = [cancels for id, cancels in new.invoices.items() if id not in old.invoices]
        self.counts["invoices cancelled"].add(made.count(True))
        self.counts["invoices issued"].add(made.count(False))
        if old.expires and old.expires != new.expires:
            # A deadline means nothing to an order that has nothing to pay.
            self.counts["deadlines renewed"].add(new.status == "pending", 1)

    def _loose_cards(self) -> None:
        old, new = self.before.holdings.cards, self.after.holdings.cards
        rises = [card.balance - (old[id].balance if id in old else 0) for id, card in new.items()]
        loaded = total(rise for rise in rises if rise > 0)
        refunded = total(amount for _, amount in card_refunds(self.before, self.after))
        self.counts["cards loaded"].add(len(new.keys() - old.keys()))
        self.money["loaded onto gift cards"].add(loaded)
        self.money["taken off gift cards"].add(total(-rise for rise in rises if rise < 0))
        self.money["give-away at most"].add(loaded - refunded)

    def _holdings(self) -> None:
        old, new, counts = self.before.holdings, self.after.holdings, self.counts
        for id, seat in new.seats.items():
            was_blocked = id in old.seats and old.seats[id].blocked
            counts["seats blocked"].add(seat.blocked and not was_blocked)
            counts["seats unblocked"].add(was_blocked and not seat.blocked)
        counts["scanners added"].add(len(new.scanners - old.scanners))
        if given := new.memberships - old.memberships:
            counts["memberships given"].add(len(given))
            # No figure bounds it: it also opens products that do not exist yet.
            self.money["give-away at most"].add(Decimal("Infinity"))
        was, now = self.before.catalog.bundles, self.after.catalog.bundles
        counts["bundles changed"].add(sum(was[id] != now[id] for id in was.keys() & now.keys()))

    def _vouchers(self) -> None:
        for id, old in self.before.vouchers.items():
            new = self.after.vouchers.get(id)
            is_stopped = not new or (new.terms != old.terms and not new.is_usable)
            self.counts["vouchers stopped"].add(old.is_usable and is_stopped)
            if new:
                self.counts["voucher uses returned"].add(old.redeemed - new.redeemed)
        for id, new in self.after.vouchers.items():
            was = self.before.vouchers.get(id)
            is_wider = bool(was and new.covers - was.covers)
            if new.is_usable and (not was or is_wider or was.terms != new.terms):
                self.counts["vouchers widened"].add(is_wider)
                uses = new.terms.max_usages - new.redeemed
                savings = new.greatest_saving(self.after.catalog)
                self.money["give-away at most"].add(*(uses * saving for saving in savings))
