from support.back_office import picture


def check_event_readiness(w):
    result = yield {"event": w.draft().slug}
    assert not result["ready"] and not result["published"]
    assert any("no check-in list" in found["problem"] for found in result["problems"])


def set_product_bundles(w):
    ticket, meal = w.live.add_product("Gala", "90.00"), w.live.add_product("Meal", "30.00")
    yield {"item_id": ticket, "bundles": [{"bundled_item": meal, "designated_price": 30}]}
    [bundle] = w.live.get(f"items/{ticket}/")["bundles"]
    assert (bundle["bundled_item"], bundle["designated_price"]) == (meal, "30.00")


def set_invoice_details(w):
    event = w.draft()
    yield {"event": event.slug, "name": "Harbour Ltd", "imprint_url": "https://example.org/about"}
    settings = event.get("settings/")
    assert settings["invoice_address_from_name"] == "Harbour Ltd"
    assert settings["imprint_url"] == {"en": "https://example.org/about"}


def set_event_image(w):
    event = w.draft()
    yield {"event": event.slug, "image": picture()}
    assert event.get("settings/")["logo_image"].endswith(".png")


def list_devices(w):
    device = w.shop.post("devices/", name="Gate", all_events=False, limit_events=["live"])
    w.secrets.append(device["initialization_token"])
    result = yield {}
    assert device["device_id"] in [row["device_id"] for row in result["results"]]


def create_device(w):
    result = yield {"name": "Gate", "events": ["live"]}
    device = w.shop.get(f"devices/{result['created']['device_id']}/")
    w.secrets.append(device["initialization_token"])
    assert (device["all_events"], device["limit_events"]) == (False, ["live"])


def undo_checkin(w):
    ticket = w.order()["positions"][0]["id"]
    w.app.with_approval(
        "check_in_attendee", event="live", checkin_list_id=w.door, position_id=ticket
    )
    yield {"position_id": ticket}
    assert w.live.get(f"orderpositions/{ticket}/")["checkins"] == []
