"""Shops that use pretix's less plain features, and ways to see what buyers and the door see."""

import json

from rig.proxy import forget_while
from rig.shop import HTTP

# With it on file, pretix can send a bank transfer back.
PAYER = {"payer": "Ada", "iban": "DE02120300000000202051"}


def told(result):
    """The lines of a preview that come before the request details."""
    lead = result["preview"].partition("\nRequest details")[0]
    return [line.strip() for line in lead.splitlines()]


def said(result, label):
    """What follows the label on each of those lines that has it."""
    start = f"{label}: "
    return [line.removeprefix(start) for line in told(result) if line.startswith(start)]


def use_policy(app, text):
    (app.folder / "policy.toml").write_text(f'currency = "EUR"\n{text}')
    app.restart(POLICY_FILE="policy.toml")


def tickets(event, code):
    return event.get(f"orders/{code}/")["positions"]


def account(event, code):
    order = event.order(code)
    return order["status"], order["total"]


def refunds(event, code):
    return [(refund["amount"], refund["state"]) for refund in event.order(code)["refunds"]]


def forget_and_muddle(event, code):
    """A fault after which it cannot be known whether a request to the order was applied."""
    payment = {"state": "created", "amount": "1.00", "provider": "manual"}
    return forget_while(lambda: event.post(f"orders/{code}/payments/", **payment))


def admits(event, code, *, at=None, door=None):
    """Scans the order's first ticket, by default now and at a new door without rules."""
    door = door or event.post("checkinlists/", name="Door", all_products=True)["id"]
    position = tickets(event, code)[0]["id"]
    when = {"datetime": at} if at else {}
    try:
        scan = event.post(f"checkinlists/{door}/positions/{position}/redeem/", **when)
    except RuntimeError as refusal:
        assert '"status":"error"' in str(refusal), refusal
        return False
    return scan["status"] == "ok"


def on_offer(event, voucher=None):
    """What the public shop sells now, at what gross price; nothing if it refuses the voucher."""
    url = event.url.replace("/api/v1/organizers", "").replace("/events/", "/")
    query = {"lang": "en"} | ({"voucher": voucher["code"]} if voucher else {})
    listed = HTTP.get(f"{url}widget/product_list", params=query).raise_for_status().json()
    items = [item for category in listed["items_by_category"] for item in category["items"]]
    for_sale = [] if listed.get("error") else [item for item in items if item["avail"][0] == 100]
    return {item["name"]: item["price"]["gross"] for item in for_sale}


def model_of(organizer, event):
    """For what pretix's API does not offer."""
    from django_scopes import scopes_disabled

    with scopes_disabled():
        return organizer.model.events.get(slug=event.slug)


def serve_waiting_list(organizer, event):
    """Does now what pretix's cron job would do."""
    from pretix.base.services.waitinglist import assign_automatically

    assign_automatically.apply(args=(model_of(organizer, event).pk,), throw=True)


def cart_with_code(organizer, event, addon, code):
    """The prices of a ticket and its add-on, once a buyer has entered the code in their cart."""
    from django_scopes import scope
    from pretix.base.services.cart import CartManager

    with scope(organizer=organizer.model):
        model, web = (
            model_of(organizer, event),
            organizer.model.sales_channels.get(identifier="web"),
        )

        def change(how):
            cart = CartManager(event=model, cart_id=organizer.slug, sales_channel=web)
            how(cart)
            cart.commit()

        one = {"variation": None, "count": 1}
        change(lambda cart: cart.add_new_items([one | {"item": event.ticket}]))
        lines = model.cartposition_set.order_by("pk")
        wanted = one | {"item": addon, "addon_to": lines.get().pk}
        change(lambda cart: cart.set_addons([wanted]))
        change(lambda cart: cart.apply_voucher(code))
        return [str(line.price) for line in lines.all()]


def use_net_prices(event, **fields):
    event.patch(f"taxrules/{event.vat}/", price_includes_tax=False, **fields)


def bundle_of(item, price):
    return {"bundled_item": item, "bundled_variation": None, "count": 1, "designated_price": price}


def add_meal_bundles(event):
    """Returns products of 100.00 and of 150.00, and the meal of 30.00 that each includes."""
    meal = event.add_product("Meal", "30.00", admission=False, require_bundling=True)
    bundles = [bundle_of(meal, "30.00")]
    basic = event.add_product("Basic", "100.00", bundles=bundles)
    return basic, event.add_product("Premium", "150.00", bundles=bundles), meal


def add_day_ticket(event, name, day):
    return event.add_product(
        name,
        "49.00",
        validity_mode="fixed",
        validity_fixed_from=f"{day}T06:00:00Z",
        validity_fixed_until=f"{day}T20:00:00Z",
    )


def add_gift_card(event):
    return event.add_product(
        "Gift card", "50.00", tax_rule=None, admission=False, issue_giftcard=True
    )


def with_other_body(change):
    """A fault: pretix applies another request than was sent. `change` edits the JSON in place."""

    def act(exchange):
        body = json.loads(exchange.body)
        change(body)
        exchange.body = json.dumps(body).encode()
        exchange.headers.replace_header("Content-Length", str(len(exchange.body)))
        exchange.reply(*exchange.forward())

    return act
