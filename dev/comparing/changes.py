"""Shows what differs between two states, for whoever looks into a difference."""

from collections.abc import Iterator

from .state import Order, State


def show_order(order: Order, state: State) -> Iterator[str]:
    yield (
        f"{order.status}, total {order.total}, held {order.held}, {order.rounding}, "
        f"valid_if_pending {order.valid_if_pending}, expires {order.expires}, {order.email}"
    )
    for id, t in order.tickets.items():
        flags = [f for f in ("is_bundled", "canceled", "blocked", "works") if getattr(t, f)]
        flags += [f"under {t.parent}"] * bool(t.parent) + [f"rounded {t.rounding}"] * bool(
            t.rounding
        )
        flags += [f"on {state.holdings.seats.get(t.seat or 0)}"] * bool(t.seat)
        flags += [f"valid {t.validity[0]} to {t.validity[1]}"] * any(t.validity)
        yield f"ticket {id}: {state.catalog.name(t.offer)} {t.price} {', '.join(flags)}"
    for name in ("fees", "payments", "refunds"):
        for id, entry in getattr(order, name).items():
            yield f"{name[:-1]} {id}: {entry.kind} {entry.amount} {entry.state}"
    if order.invoices:
        yield f"invoices: {['cancellation' if c else 'invoice' for c in order.invoices.values()]}"
    for name in ("cards", "memberships", "scans"):
        if getattr(order, name):
            yield f"{name}: {getattr(order, name)}"


def show_catalog(state: State) -> dict[str, str]:
    catalog, facts = state.catalog, {}
    for id, voucher in state.vouchers.items():
        one = voucher.model
        facts[f"voucher {id}"] = (
            f"{voucher.terms}, redeemed {voucher.redeemed}, item {one.item_id}, "
            f"quota {one.quota_id}, date {one.subevent_id}, covers {len(voucher.covers)}"
        )
    for id, quota in catalog.quotas.items():
        facts[f"quota {id}"] = f"{quota[:4]} {sorted(quota.covers, key=str)}"
    for id, bundles in catalog.bundles.items():
        facts[f"bundles of {catalog.items[id].name}"] = str(sorted(bundles.elements(), key=str))
    for id, seat in state.holdings.seats.items():
        facts[f"seat {id}"] = str(seat)
    for id, card in state.holdings.cards.items():
        facts[f"gift card {id}"] = str(card.balance)
    for offer, price in catalog.prices.items():
        facts[catalog.name(offer)] = f"{price}, offered {catalog.is_offered(offer)}"
    return facts


def show_changes(before: State, after: State, named: set[int]) -> Iterator[str]:
    for id, new in after.orders.items():
        old = before.orders.get(id)
        if old != new or id in named:
            for when, order, state in (("before", old, before), ("after", new, after)):
                if order:
                    yield f"Order {order.code} {when}: " + "\n    ".join(show_order(order, state))
    was, now = show_catalog(before), show_catalog(after)
    for key in was | now:
        if was.get(key) != now.get(key):
            yield f"{key}: {was.get(key)} → {now.get(key)}"
