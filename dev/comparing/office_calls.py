"""Random calls on gift cards, memberships, scanners, and an event's set-up."""

import base64
import io
from collections.abc import Callable

from PIL import Image

from rig.shop import Json

from .picker import Picker
from .shop_calls import later


def create_gift_card(pick: Picker) -> Json:
    value = pick.part_of(pick.shop.money("100"))
    call = {"value": str(value), "currency": pick.shop.features.currency}
    call |= pick.maybe(0.3, expires=later(pick))
    to = f"lucky{pick.rng.randrange(10**6)}@example.org"
    return call | pick.maybe(0.6, send_to=to, event=pick.shop.slug)


def adjust_gift_card(pick: Picker) -> Json:
    id, card = pick.rng.choice(list(pick.state.holdings.cards.items()))
    amounts = [pick.shop.money("12.50"), -pick.part_of(card.balance), -card.balance]
    return {"gift_card_id": id, "amount": str(pick.rng.choice(amounts).quantize(pick.shop.unit))}


def grant_membership(pick: Picker) -> Json:
    shop = pick.shop
    accounts = shop.event.orders.exclude(customer=None).order_by("pk")
    customer = pick.rng.choice(list(accounts.values_list("customer__identifier", flat=True)))
    call = {"customer": customer, "membership_type": str(shop.club.pk)}
    return call | pick.maybe(0.4, valid_until=later(pick))


def create_device(pick: Picker) -> Json:
    call = {"name": f"Gate {pick.rng.randrange(10**6)}", "events": [pick.shop.slug]}
    return call | pick.maybe(0.5, mode=pick.rng.choice(["offline", "online", "kiosk"]))


def set_product_bundles(pick: Picker) -> Json:
    rng, products = pick.rng, pick.shop.products
    extras = {products[name].pk for name in ("Meal", "Drink", "Camping") if name in products}
    bundles = []
    for item in sorted(extras & pick.catalog.items.keys()):
        variation = rng.choice([v for id, v in pick.catalog.products if id == item])
        price = pick.shop.money(rng.choice(["0", "1.00", "1.99"]))
        bundle = {"bundled_item": item, "count": rng.choice([1, 1, 2])}
        bundle |= {"bundled_variation": variation} if variation else {}
        bundles += [bundle | {"designated_price": str(price)}] * pick.chance(0.6)
    return {"item_id": products[rng.choice(["Regular", "Premium"])].pk, "bundles": bundles}


def set_invoice_details(pick: Picker) -> Json:
    number = pick.rng.randrange(10**6)
    changes: list[Json] = [
        {"name": f"Harbour {number} Ltd", "city": "Bay"},
        {"vat_id": f"DE123{number:06}"},
        {"number_prefix": f"R{number}-", "cancellation_prefix": f"C{number}-"},
        {"imprint_url": f"https://example.org/imprint/{number}"},
    ]
    return pick.rng.choice(changes)


def set_event_image(pick: Picker) -> Json:
    file = io.BytesIO()
    Image.new("RGB", (60, 20), tuple(pick.rng.randbytes(3))).save(file, "PNG")
    image = {"image": base64.b64encode(file.getvalue()).decode()}
    kind = {"kind": pick.rng.choice(["logo", "social", "invoice"])}
    return kind | (pick.maybe(0.2, remove=True) or image)


def create_export(pick: Picker) -> Json:
    return {"exporter": pick.rng.choice(["orderlist", "itemdata"]), "format": "csv"}


# Each tool with its weight. These take no event, or name it themselves.
ORGANIZER_CALLS: dict[str, tuple[float, Callable[[Picker], Json]]] = {
    "create_gift_card": (1, create_gift_card),
    "adjust_gift_card": (1.5, adjust_gift_card),
    "grant_membership": (1.5, grant_membership),
    "create_device": (0.5, create_device),
}
SETUP_CALLS: dict[str, tuple[float, Callable[[Picker], Json]]] = {
    "set_product_bundles": (1.5, set_product_bundles),
    "set_invoice_details": (0.5, set_invoice_details),
    "set_event_image": (0.5, set_event_image),
    "create_export": (0.3, create_export),
}
