"""What a preview says of vouchers, quotas and events is what buyers and the door then meet."""

import pytest

from rig.organizer import BANK_TRANSFER
from rig.shop import Api, Event
from support.awkward import (
    add_day_ticket,
    add_meal_bundles,
    admits,
    cart_with_code,
    on_offer,
    said,
    serve_waiting_list,
    told,
    use_net_prices,
)


@pytest.mark.parametrize("bound_to", ["item", "quota"])
def test_a_deletion_does_not_make_a_voucher_hold_for_every_product(app, live, bound_to):
    drink = live.add_product("Drink", "3.00", quota=False)
    bar = live.add_quota("Bar", [drink])
    tool, target = {"item": ("delete_product", drink), "quota": ("delete_quota", bar)}[bound_to]
    voucher = live.post("vouchers/", price_mode="set", value="0.00", **{bound_to: target})
    unrelated = live.post("vouchers/", price_mode="subtract", value="9.00", item=live.ticket)
    assert on_offer(live, voucher) == {"Drink": "0.00"}
    result = app.with_approval(tool, event="live", **{f"{bound_to}_id": target})
    assert on_offer(live, voucher) == {}
    assert on_offer(live) == {"Regular ticket": "49.00"}
    assert on_offer(live, unrelated) == {"Regular ticket": "40.00"}
    assert "The shop stops taking 1 voucher." in said(result, "Result")
    assert said(result, "Money") == []


def test_a_voucher_on_net_prices_gives_away_the_tax_too(app, live):
    use_net_prices(live)
    assert on_offer(live) == {"Regular ticket": "58.31"}
    for terms, price, given_away in [
        ({"price_mode": "set", "value": 0}, "0.00", "116.62"),
        ({"price_mode": "subtract", "value": 10}, "46.41", "23.80"),
    ]:
        result = app.with_approval("create_voucher", event="live", max_usages=2, **terms)
        voucher = live.get(f"vouchers/{result['created']['id']}/")
        assert on_offer(live, voucher) == {"Regular ticket": price}
        assert said(result, "Money") == [f"{given_away} EUR give-away at most"]


def test_a_discount_on_other_products_is_described_as_such(app, draft):
    draft.post(
        "discounts/",
        internal_name="Pair",
        condition_all_products=False,
        condition_limit_products=[draft.ticket],
        condition_min_count=2,
        benefit_same_products=False,
        benefit_limit_products=[draft.add_product("Drink", "3.00")],
        benefit_discount_matching_percent="50.00",
    )
    rule = "50 % off Drink when buying at least 2 of Regular ticket"
    assert [row["rule"] for row in app.call("list_discounts", event="draft")["results"]] == [rule]
    assert rule in app.call("publish_event", event="draft", dry_run=True)["preview"]


@pytest.mark.parametrize(("cause", "offers"), [("freed seat", 1), ("larger quota", 2)])
def test_offers_to_the_waiting_list_are_announced(
    app, organizer, live, mailbox, address, cause, offers
):
    live.patch("settings/", waiting_list_enabled=True, waiting_list_auto=True)
    live.patch(f"quotas/{live.quota}/", size=1)
    code, waiting = live.add_order(), [f"{name}.{address}" for name in "abc"]
    for email in waiting:
        live.post("waitinglistentries/", email=email, item=live.ticket, locale="en")

    def mails_after_the_next_round():
        serve_waiting_list(organizer, live)
        return sum(len(mailbox.texts_to(email)) for email in waiting)

    assert mails_after_the_next_round() == 0
    if cause == "freed seat":
        result = app.with_approval("cancel_order", event="live", code=code, send_email=False)
    else:
        result = app.with_approval("update_quota", event="live", quota_id=live.quota, size=3)
    assert mails_after_the_next_round() == offers
    noun = "offer" if offers == 1 else "offers"
    assert said(result, "Mail") == [f"up to {offers} waiting-list {noun} later"]


@pytest.mark.parametrize("way", ["enlarged", "opened"])
def test_a_quota_that_closed_when_sold_out_sells_again(app, live, way):
    quota = f"quotas/{live.quota}/"
    live.patch(quota, size=1, close_when_sold_out=True)
    code = live.add_order()
    # pretix closes it when it next works out what is left.
    assert on_offer(live) == {} and live.get(quota)["closed"]
    if way == "opened":
        live.post(f"orders/{code}/mark_canceled/", send_email=False)
        assert on_offer(live) == {}
    change = {"size": 5} if way == "enlarged" else {"closed": False}
    result = app.with_approval("update_quota", event="live", quota_id=live.quota, **change)
    assert on_offer(live) == {"Regular ticket": "49.00"}
    assert said(result, "Regular ticket can be bought") == ["no → yes"]


def test_the_door_of_a_clone_opens_at_the_new_date(app, shop):
    def now_is(relation, time):
        return {relation: [{"var": "now"}, {"buildTime": ["custom", time]}]}

    source = Event(shop, "old", date_from="2031-06-01T18:00:00Z")
    hours = [now_is("isAfter", "2031-06-01T17:00:00Z"), now_is("isBefore", "2031-06-01T20:00:00Z")]
    # The copy's rules must name the copy's product, which has another id.
    product = {"objectList": [{"lookup": ["product", str(source.ticket), "Regular ticket"]}]}
    rules = {"and": [*hours, {"inList": [{"var": "product"}, product]}]}
    source.post("checkinlists/", name="Main door", all_products=True, rules=rules)
    result = app.at_once(
        "clone_event", source_event="old", event="new", name="Next year", date_from="2032-06-01"
    )
    clone = Api(f"{shop.url}events/new/", shop.token)
    [door], [product] = clone.all("checkinlists/"), clone.all("items/")
    paid = {"status": "p", "payment_provider": "manual", "locale": "en", "testmode": True}
    code = clone.post("orders/", positions=[{"item": product["id"]}], **paid)["code"]
    times = ["2031-06-01T18:00Z", "2032-06-01T16:59Z", "2032-06-01T20:01Z", "2032-06-01T17:01Z"]
    scans = [admits(clone, code, door=door["id"], at=time) for time in times]
    assert scans == [False, False, False, True]
    assert "Main door" in result["preview"]


def test_publishing_warns_of_each_thing_that_is_missing_until_it_is_there(app, draft):
    warnings = ["Ticket download is off", "no check-in list", "no sender"]

    def warned():
        notes = " ".join(said(app.call("publish_event", event="draft", dry_run=True), "Note"))
        return [warning for warning in warnings if warning in notes]

    draft.patch("", plugins=[BANK_TRANSFER, "pretix.plugins.ticketoutputpdf"])
    draft.patch("settings/", ticket_download=False, invoice_generate="True")
    assert warned() == warnings
    draft.patch("settings/", ticket_download=True)
    assert warned() == warnings[1:]
    draft.post("checkinlists/", name="Door", all_products=True)
    assert warned() == warnings[2:]
    draft.patch(
        "settings/",
        invoice_address_from_name="Harbour Events",
        invoice_address_from="Quay 1",
        invoice_address_from_zipcode="20457",
        invoice_address_from_city="Hamburg",
        invoice_address_from_country="DE",
    )
    assert warned() == []


@pytest.mark.parametrize("tool", ["create_voucher", "update_quota"])
def test_a_voucher_is_worth_the_addon_that_it_makes_free_in_the_cart(app, organizer, live, tool):
    extras = live.post("categories/", name={"en": "Extras"}, is_addon=True)["id"]
    dinner = live.add_product("Dinner", "200.00", category=extras)
    live.post(f"items/{live.ticket}/addons/", addon_category=extras, min_count=0, max_count=1)
    free = {"code": "FREEDINNER", "price_mode": "set", "value": "0.00"}
    if tool == "create_voucher":
        arguments = free
    else:
        live.post("vouchers/", quota=live.quota, **free)
        arguments = {"quota_id": live.quota, "items": [live.ticket, dinner]}
    result = app.with_approval(tool, event="live", **arguments)
    assert cart_with_code(organizer, live, dinner, "FREEDINNER") == ["49.00", "0.00"]
    assert said(result, "Money") == ["200.00 EUR give-away at most"]


def test_what_can_be_bought_follows_bundles_empty_quotas_and_hidden_products(app, live):
    add_meal_bundles(live)
    [meals] = [quota["id"] for quota in live.all("quotas/") if quota["name"] == "Meal"]
    result = app.with_approval("update_quota", event="live", quota_id=meals, size=0)
    assert list(on_offer(live)) == ["Regular ticket"]
    assert said(result, "Basic can be bought") == ["yes → no"]
    press = live.add_product("Press", "1.00", active=False, hide_without_voucher=True)
    result = app.with_approval("update_product", event="live", item_id=press, active=True)
    assert list(on_offer(live)) == ["Regular ticket"]
    assert said(result, "Press can be bought") == ["no → with a voucher"]


def test_moving_an_event_warns_of_the_times_that_stay(app, live):
    add_day_ticket(live, "Friday", "2031-06-06")
    rules = {"isAfter": [{"var": "now"}, {"buildTime": ["custom", "2031-06-06T06:00:00Z"]}]}
    live.post("checkinlists/", name="Gate", all_products=True, rules=rules)
    result = app.with_approval("update_event", event="live", date_from="2031-07-04T08:00")
    [note] = [note for note in said(result, "Note") if note.startswith("Fixed times")]
    assert "Friday" in note and "Gate" in note


def test_a_tax_change_also_names_the_dates_that_have_a_price_of_their_own(app, shop):
    series = Event(shop, "series", has_subevents=True)
    series.add_date()
    own_price = [{"item": series.ticket, "price": "100.00"}]
    series.add_date("2031-06-02T18:00:00Z", item_price_overrides=own_price)
    call = {"event": "series", "tax_rule_id": series.vat, "price_includes_tax": False}
    lines = told(app.call("update_tax_rule", **call))
    prices = [line.rpartition(": ")[2] for line in lines if line.startswith("Buyers pay")]
    assert prices == ["49.00 EUR → 58.31 EUR", "100.00 EUR → 119.00 EUR"]
