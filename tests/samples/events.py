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
