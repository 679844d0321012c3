def list_events(w):
    result = yield {"live": True}
    assert {event["slug"] for event in result["results"]} == {
        event["slug"] for event in w.shop.all("events/", live="true")
    }


def get_event(w):
    result = yield {}
    assert (result["name"], result["is_draft"], result["locales"]) == (
        "Harbour Conference",
        False,
        ["en", "de"],
    )


def create_event(w):
    result = yield {
        "event": "fest",
        "name": "Hafenfest",
        "locale": "de",
        "translations": {"en": {"name": "Harbour Fair"}},
        "date_from": "2031-07-01 19:00",
        "timezone": "europe/berlin",
    }
    event = w.shop.get("events/fest/")
    assert (event["live"], event["testmode"], event["date_from"]) == (
        False,
        True,
        "2031-07-01T17:00:00Z",
    )
    assert event["name"] == {"de": "Hafenfest", "en": "Harbour Fair"}
    assert w.shop.get("events/fest/settings/")["locale"] == "de"
    assert (result["created"]["slug"], result["created"]["name"]) == ("fest", "Hafenfest")


def update_event_settings(w):
    yield {"settings": {"waiting_list_enabled": "true", "banner_text": {"de": "Hallo"}}}
    settings = w.live.get("settings/")
    assert (settings["waiting_list_enabled"], settings["banner_text"]) == (True, {"de": "Hallo"})


def set_event_plugins(w):
    yield {"plugins": ["banktransfer", "pretix.plugins.statistics"]}
    assert w.live.get()["plugins"] == ["pretix.plugins.banktransfer", "pretix.plugins.statistics"]


def publish_event(w):
    draft = w.draft()
    draft.post("vouchers/", code=w.voucher()["code"])
    w.order(draft, testmode=True)
    yield {"event": draft.slug}
    assert (draft.get()["live"], draft.get()["testmode"], draft.all("orders/")) == (True, False, [])


def get_event_settings(w):
    w.live.patch("settings/", frontpage_text={"en": "Welcome", "de": "Willkommen"})
    result = yield {"keys": "frontpage_text, max_items_per_order"}
    translations = {"de": {"frontpage_text": "Willkommen"}}
    assert result == {
        "frontpage_text": "Welcome",
        "max_items_per_order": 10,
        "translations": translations,
    }


def clone_event(w):
    yield {
        "source_event": "live",
        "event": "copy",
        "name": "Again",
        "date_from": "2031-03-01 09:00",
    }
    copy = w.shop.get("events/copy/")
    assert (copy["live"], copy["testmode"], copy["date_from"]) == (
        False,
        True,
        "2031-03-01T08:00:00Z",
    )
    assert w.shop.get("events/copy/items/")["count"] == w.live.get("items/")["count"]


def update_event(w):
    draft = w.draft(
        name={"en": "Old", "de": "Alt"}, location={"en": "Pier"}, presale_end="2031-01-01T00:00:00Z"
    )
    yield {
        "event": draft.slug,
        "name": "New",
        "date_to": "2031-07-02",
        "clear": ["location", "presale_end"],
    }
    event = draft.get()
    assert (event["name"], event["date_to"]) == ({"en": "New", "de": "Alt"}, "2031-07-02T21:59:59Z")
    assert (event["location"], event["presale_end"]) == ({}, None)


def unpublish_event(w):
    event = w.draft()
    event.patch("", live=True, testmode=False)
    yield {"event": event.slug}
    assert (event.get()["live"], event.get()["testmode"]) == (False, False)


def delete_event(w):
    draft = w.draft()
    w.order(draft, testmode=True)
    yield {"event": draft.slug}
    assert draft.slug not in [event["slug"] for event in w.shop.all("events/")]


def list_tax_rules(w):
    result = yield {}
    assert [rule["id"] for rule in result["results"]] == [
        rule["id"] for rule in w.live.all("taxrules/")
    ]


def create_tax_rule(w):
    result = yield {"name": "Reduced", "rate": "7,5 %"}
    rule = w.live.get(f"taxrules/{result['created']['id']}/")
    assert (rule["rate"], rule["price_includes_tax"]) == ("7.50", True)


def update_tax_rule(w):
    rule = w.live.post("taxrules/", name={"en": "Low"}, rate="5.00")["id"]
    yield {"tax_rule_id": rule, "rate": 7}
    assert w.live.get(f"taxrules/{rule}/")["rate"] == "7.00"


def delete_tax_rule(w):
    rule = w.live.post("taxrules/", name={"en": "Unused"}, rate="5.00")["id"]
    yield {"tax_rule_id": rule}
    assert rule not in w.ids("taxrules/")


def list_subevents(w):
    _, date, _ = (w.series.add_date(f"2040-05-0{day}T18:00:00Z") for day in (1, 2, 3))
    result = yield {
        "event": "series",
        "since": "2040-05-02",
        "until": "2040-05-02",
        "with_availability": True,
    }
    [found] = result["results"]
    assert (found["id"], found["date_from"]) == (date, "2040-05-02T20:00:00+02:00")
    assert found["quotas"][0]["available_number"] == 1000


def get_subevent(w):
    date = w.series.add_date()
    result = yield {"event": "series", "subevent_id": date}
    assert (result["id"], len(result["quotas"])) == (date, 1)


def create_subevents(w):
    prices = {w.series.ticket: 12}
    dates = ["2031-01-05 19:00", "2031-01-06 19:00"]
    result = yield {
        "event": "series",
        "name": "Tour",
        "dates": dates,
        "quota_size": 8,
        "item_prices": prices,
    }
    for created in result["created"]["results"]:
        date = w.series.get(f"subevents/{created['id']}/")
        assert date["active"] and date["item_price_overrides"][0]["price"] == "12.00"
        assert [quota["size"] for quota in w.series.all("quotas/", subevent=date["id"])] == [8]
    assert result["created"]["count"] == 2


def update_subevent(w):
    other = w.series.add_product("Child", "9.00", quota=False)
    date = w.series.add_date(
        item_price_overrides=[{"item": other, "price": "7.00", "disabled": True}]
    )
    yield {
        "event": "series",
        "subevent_id": date,
        "active": False,
        "item_prices": {w.series.ticket: 30},
    }
    date = w.series.get(f"subevents/{date}/")
    prices = {
        entry["item"]: (entry["price"], entry["disabled"]) for entry in date["item_price_overrides"]
    }
    assert (date["active"], prices) == (
        False,
        {other: ("7.00", True), w.series.ticket: ("30.00", False)},
    )


def delete_subevent(w):
    date = w.series.add_date()
    yield {"event": "series", "subevent_id": date}
    assert date not in [row["id"] for row in w.series.all("subevents/")]
