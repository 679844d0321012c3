"""What an approver types into the edit form, and what pretix then holds."""

import re

from rig.shop import Event
from support.sessions import decide, fields_of, session_of


def edit(session, action, **typed):
    path = f"/actions/{action}/edit"
    return session.post(path, data=fields_of(session, path) | typed)


def shown(session, action, name):
    return re.search(f'name="{name}" value="(.*?)"', session.get(f"/actions/{action}/edit").text)[1]


def test_another_day_keeps_the_hour_also_across_the_clock_change(app, live):
    session = session_of(app, "pia")
    action = app.propose("update_event", event="live", date_from="2031-10-24T17:00:00Z")
    assert shown(session, action, "date_from") == "2031-10-24 19:00"
    assert "range" in edit(session, action, date_from="31.10.2031 18:00-20:00").text
    assert edit(session, action, date_from="31. Oktober 2031").status_code == 303
    decide(session, action, "run")
    assert app.ended(action)["state"] == "executed"
    assert live.get("")["date_from"] == "2031-10-31T18:00:00Z"


def test_translations_are_edited_with_their_text(app, shop):
    event, session = Event(shop, "fair"), session_of(app, "pia")
    event.patch("settings/", locales=["en", "de"])
    texts = {"name": "Half price", "translations": {"de": {"name": "Halber Preis"}}}
    action = app.propose("update_product", event="fair", item_id=event.ticket, **texts)
    assert "Name (de)" in session.get(f"/actions/{action}/edit").text
    edit(session, action, name="Reduced", **{"translations.de.name": "Ermäßigt"})
    decide(session, action, "run")
    assert app.ended(action)["state"] == "executed"
    assert event.get(f"items/{event.ticket}/")["name"] == {"en": "Reduced", "de": "Ermäßigt"}


def test_a_refusal_is_in_german_and_a_gift_card_names_its_events_zone(app, live):
    session = session_of(app, "pia")
    card = {"value": 20, "currency": "EUR", "event": "live", "expires": "2031-12-31"}
    action = app.propose("create_gift_card", **card)
    session.headers["Accept-Language"] = "de"
    page = edit(session, action, expires="31.12.31").text
    assert re.search("Gültig bis: .+ ist keine gültige Zeit", page) and "Europe/Berlin" in page
    assert "ist kein Betrag" in edit(session, action, value="15,-50").text
