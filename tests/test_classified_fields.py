"""Each field of pretix that a write can depend on is modelled, harmless or unsupported."""

import json
import tomllib
from collections import Counter

from rig.process import ROOT
from rig.shop import Event
from support.awkward import bundle_of, model_of, refunds, said, use_policy

CLASSES = {"modelled", "harmless", "unsupported"}
COLLECTIONS = {
    "order": "orders/",
    "position": "orderpositions/",
    "invoice": "invoices/",
    "item": "items/",
    "category": "categories/",
    "quota": "quotas/",
    "subevent": "subevents/",
    "tax_rule": "taxrules/",
    "voucher": "vouchers/",
    "discount": "discounts/",
    "checkin_list": "checkinlists/",
    "waiting_entry": "waitinglistentries/",
}
# Each kind, with the kind and the field in which it is found.
NESTED = [
    ("position", "order", "positions"),
    ("fee", "order", "fees"),
    ("payment", "order", "payments"),
    ("refund", "order", "refunds"),
    ("variation", "item", "variations"),
    ("addon", "item", "addons"),
    ("bundle", "item", "bundles"),
    ("price_override", "subevent", "item_price_overrides"),
    ("price_override", "subevent", "variation_price_overrides"),
]


def switch_on_every_plugin(organizer, event):
    """Plugins add settings and fields of their own."""
    from pretix.base.plugins import get_all_plugins

    plugins = ",".join(plugin.module for plugin in get_all_plugins())
    assert "pretix.plugins.stripe" in plugins
    for model in (organizer.model, model_of(organizer, event)):
        model.plugins = plugins
        model.save(update_fields=["plugins"])


def add_one_of_everything(series):
    series.patch("settings/", invoice_generate="True")
    extras = series.post("categories/", name={"en": "Extras"}, is_addon=True)["id"]
    shirt = series.post(
        "items/",
        name={"en": "Shirt"},
        default_price="20.00",
        variations=[{"value": {"en": "M"}}],
        addons=[{"addon_category": extras, "min_count": 0, "max_count": 1}],
        bundles=[bundle_of(series.ticket, "5.00")],
    )
    date = series.add_date(
        item_price_overrides=[{"item": series.ticket, "price": "60.00"}],
        variation_price_overrides=[{"variation": shirt["variations"][0]["id"], "price": "9.00"}],
    )
    ticket = {"item": series.ticket, "subevent": date}
    code = series.add_order(
        positions=[ticket],
        fees=[{"fee_type": "service", "value": "1.00"}],
        invoice_address={"name": "Ada"},
    )
    series.post(
        f"orders/{code}/refunds/", state="done", source="admin", amount=1, provider="manual"
    )
    series.post("vouchers/")
    series.post("discounts/", internal_name="Group", condition_min_count=5)
    series.post("checkinlists/", name="Door", all_products=True)
    series.patch(f"quotas/{series.all('quotas/')[0]['id']}/", size=1)
    series.post("waitinglistentries/", email="bo@example.org", locale="en", **ticket)


def objects_by_kind(shop, event):
    """As lists and as single objects, since pretix adds some fields to only one of them."""
    found = {"event": [event.get(), *shop.all("events/")], "settings": [event.get("settings/")]}
    for kind, path in COLLECTIONS.items():
        rows = event.all(path)
        key = {"order": "code", "invoice": "number"}.get(kind, "id")
        found[kind] = rows + [event.get(f"{path}{row[key]}/") for row in rows]
    found["invoice_address"] = [order["invoice_address"] for order in found["order"]]
    for kind, parent, field in NESTED:
        inner = [row for outer in found[parent] for row in outer[field]]
        assert inner, field
        found[kind] = found.get(kind, []) + inner
    return found


def test_every_field_that_pretix_returns_is_classified_once(shop, organizer):
    series = Event(shop, "series", has_subevents=True)
    switch_on_every_plugin(organizer, series)
    add_one_of_everything(series)
    found = objects_by_kind(shop, series)
    assert [kind for kind, rows in found.items() if not rows] == []

    tables = tomllib.loads((ROOT / "src/shop/fields.toml").read_text())
    assert tables.keys() == found.keys()
    unclassified, repeated = [], []
    for kind, table in tables.items():
        assert table.keys() <= CLASSES, kind
        listed = Counter(name for names in table.values() for name in names)
        returned = {name for row in found[kind] for name in row}
        unclassified += [f"{kind}.{name}" for name in sorted(returned - listed.keys())]
        repeated += [f"{kind}.{name}" for name, count in listed.items() if count > 1]
    assert not unclassified, f"not classified: {' '.join(unclassified)}"
    assert not repeated, f"classified more than once: {' '.join(repeated)}"


def test_an_unknown_field_in_use_leaves_a_refund_unpriced_and_above_every_bound(app, live):
    def orders_carry(value):
        def act(exchange):
            status, headers, body = exchange.forward()
            answer = json.loads(body)
            for row in answer.get("results", [answer]):
                if "payments" in row:
                    row["loyalty_credit"] = value
            exchange.reply(status, headers, json.dumps(answer).encode())

        app.proxy.faults.clear()
        app.proxy.inject("GET", "/orders/", act, times=-1)

    use_policy(app, '[[rule]]\ntools = ["refund_order"]\nup_to = 20\nthen = "run"')
    orders_carry(None)
    unused = app.at_once("refund_order", event="live", code=live.add_order(), amount=5)
    assert said(unused, "Money") == ["5.00 EUR refund"]

    orders_carry("7.00")
    code = live.add_order()
    result = app.call("refund_order", event="live", code=code, amount=5)
    assert (result["status"], refunds(live, code)) == ("awaiting_approval", [])
    assert any(line.startswith("an unknown amount") for line in said(result, "Money"))
    assert any("loyalty_credit`" in note for note in said(result, "Note"))
