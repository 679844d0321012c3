"""An organiser's season, through /mcp alone, and through /mcp/compact alone."""

import os
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from rig.client import Client, CompactClient
from rig.shop import Api, Event

# dev/bench names a file, and reads from it what each story has cost on each endpoint.
COSTS = os.environ.get("STORY_COSTS")
WAYS = ["mcp", "compact", *(["all", "compact-searching"] if COSTS else [])]


@pytest.fixture(params=WAYS)
def app(app, request):
    way, token = request.param, app.agent.token
    if way.startswith("compact"):
        app.agent = CompactClient(app.url, token, searches=way.endswith("searching"))
    elif COSTS:
        app.agent = Client(app.url, token, "/mcp/all" if way == "all" else "/mcp")
        app.agent.request("tools/list")
    yield app
    if COSTS:
        with open(COSTS, "a") as costs:
            print(request.node.originalname, way, app.agent.bytes, app.agent.requests, file=costs)


def local(text):
    return datetime.fromisoformat(text).astimezone(ZoneInfo("Europe/Berlin")).strftime("%F %R")


def in_pretix(shop, slug):
    return Api(f"{shop.url}events/{slug}/", shop.token)


def scan(event, door, barcode, direction="entry"):
    """What a scanner at the door is told."""
    try:
        return event.post(f"checkinlists/{door}/positions/{barcode}/redeem/", type=direction)[
            "status"
        ]
    except RuntimeError:
        return "refused"


@pytest.fixture
def conference(app):
    """A bilingual draft, built without a single approval."""

    def add(tool, **arguments):
        return app.at_once(tool, event="conf27", **arguments).get("created", {}).get("id")

    def german(**texts):
        return {"translations": {"de": texts}}

    add(
        "create_event",
        name="Conference 2027",
        date_from="2027-03-25 09:00",
        date_to="2027-03-26 18:00",
        presale_end="2027-03-24",
        location="Pier 7",
        timezone="Europe/Berlin",
        **german(name="Konferenz 2027", location="Kai 7"),
    )
    add("set_event_plugins", plugins=["banktransfer"])
    add("create_tax_rule", name="VAT", rate=19, **german(name="MwSt."))
    rates = [
        {"value": "Regular", **german(value="Normal")},
        {"value": "Early", "default_price": "149,00"},
    ]
    ticket = add(
        "create_product",
        name="Pass",
        default_price=199,
        admission=True,
        variations=rates,
        **german(name="Karte"),
    )
    early = app.call("get_product", event="conf27", item_id=ticket)["variations"][1]["id"]
    add(
        "update_product_variation", item_id=ticket, variation_id=early, available_until="2027-01-31"
    )
    extras = add("create_category", name="Workshops", is_addon=True)
    workshop = add(
        "create_product",
        name="Rust",
        default_price=80,
        category=extras,
        available_from="2027-02-01 10:00",
    )
    add("set_product_addons", item_id=ticket, addons=[{"addon_category": extras}])
    add("create_quota", name="Hall", size=300, items=[ticket])
    add("create_quota", name="Room", size=20, items=[workshop])
    add(
        "create_question",
        question="Lunch",
        type="C",
        options=["Meat", "Vegan"],
        required=True,
        **german(question="Essen"),
    )
    add(
        "create_discount",
        name="Group",
        percent=10,
        min_count=5,
        items=[ticket],
        available_until="2027-03-01",
    )
    add("update_event_settings", settings={"cancel_allow_user_paid_until": "2027-03-10"})
    add(
        "create_order",
        orders=[{"name": "Test", "tickets": [{"variation": early}, {"item": workshop}]}],
    )
    return ticket


def test_a_bilingual_conference_is_published_with_one_approval(app, shop, conference):
    event = in_pretix(shop, "conf27")
    [trial] = event.all("orders/")
    assert trial["positions"][1]["addon_to"] == trial["positions"][0]["id"]
    app.at_once("update_product", event="conf27", item_id=conference, name="Full pass")
    preview = app.with_approval("publish_event", event="conf27")["preview"]
    assert all(
        shown in preview
        for shown in ("Full pass – Early | 149.00 EUR", "de: Karte", "Meat, Vegan", "10 % off")
    )
    assert [record["event"] for record in app.audit()].count("approved") == 1
    assert (event.get()["live"], event.get()["testmode"], event.all("orders/")) == (True, False, [])
    assert event.get("settings/")["locales"] == ["en", "de"]
    ticket = event.get(f"items/{conference}/")
    assert (ticket["name"], ticket["tax_rate"]) == ({"en": "Full pass", "de": "Karte"}, "19.00")
    assert ([v["price"] for v in ticket["variations"]], len(ticket["addons"])) == (
        ["199.00", "149.00"],
        1,
    )
    assert event.all("questions/")[0]["question"] == {"en": "Lunch", "de": "Essen"}
    assert event.all("discounts/")[0]["condition_min_count"] == 5


def test_its_clone_for_next_year_has_all_dates_moved(app, shop, conference):
    # 378 days later, and in summer time.
    app.at_once(
        "clone_event",
        source_event="conf27",
        event="conf28",
        name="Conference 2028",
        date_from="2028-04-06 09:00",
    )
    copy = in_pretix(shop, "conf28")
    event, (ticket, workshop), [discount] = copy.get(), copy.all("items/"), copy.all("discounts/")
    assert (event["live"], event["testmode"], event["location"]) == (
        False,
        True,
        {"en": "Pier 7", "de": "Kai 7"},
    )
    moved = [
        event["date_from"],
        event["date_to"],
        event["presale_end"],
        ticket["variations"][1]["available_until"],
        workshop["available_from"],
        discount["available_until"],
        copy.get("settings/")["cancel_allow_user_paid_until"],
    ]
    assert [local(time) for time in moved] == [
        "2028-04-06 09:00",
        "2028-04-07 18:00",
        "2028-04-05 23:59",
        "2028-02-13 23:59",
        "2028-02-14 10:00",
        "2028-03-13 23:59",
        "2028-03-22 23:59",
    ]
    assert (
        local(in_pretix(shop, "conf27").all("discounts/")[0]["available_until"])
        == "2027-03-01 23:59"
    )
    assert (
        "Do not allow cancellations after"
        in app.call("publish_event", event="conf28", dry_run=True)["preview"]
    )


def test_a_weekly_series_holds_its_time_across_the_clock_change(app, shop):
    series = Event(shop, "series", has_subevents=True, live=False)
    weekly = {"event": "series", "name": "Jazz", "duration_minutes": 120, "quota_size": 50}
    slides = ["2027-03-25T19:00+01:00", "2027-04-01T19:00+01:00"]
    assert "clock change" in app.refused(
        "invalid_argument", "create_subevents", dates=slides, **weekly
    )
    assert "skip" in app.refused(
        "invalid_argument", "create_subevents", dates="2027-03-21 02:30", weeks=2, **weekly
    )
    app.at_once("create_subevents", dates=["2027-03-18 19:00"], weeks=4, **weekly)
    dates = series.all("subevents/")
    assert [(local(date["date_from"]), local(date["date_to"])[-5:]) for date in dates] == [
        (f"2027-{day} 19:00", "21:00") for day in ("03-18", "03-25", "04-01", "04-08")
    ]
    assert [quota["subevent"] for quota in series.all("quotas/")] == [date["id"] for date in dates]


def test_the_support_jobs(app, live, mailbox, address):
    def do(tool, **arguments):
        return app.with_approval(tool, event="live", **arguments)

    live.patch("settings/", invoice_generate="True")
    door, vip = (
        live.post("checkinlists/", name="Door", all_products=True)["id"],
        live.add_product("VIP", "99.00"),
    )
    live.add_order(email="typo@example.org", tickets=3)
    [found] = app.call("search_orders", event="live", email="typo@example.org")["results"]
    code, old = found["code"], live.order(found["code"])
    first, second, third = (
        t["id"] for t in app.call("get_order", event="live", code=code)["positions"]
    )

    do("update_order", code=code, email=address)
    assert live.order(code)["secret"] != old["secret"]
    assert [live.order(code)["secret"] in text for text in mailbox.texts_to(address)] == [True]

    assert "49.00 EUR left to pay back" in do("change_order", code=code, cancel=[third])["preview"]
    upgrade = do("change_order", code=code, change=[{"position_id": first, "item": vip}])["preview"]
    assert "98.00 EUR → 148.00 EUR" in upgrade and "1.00 EUR left to collect" in upgrade
    do("mark_order_paid", code=code)
    assert [(t["item"], t["price"]) for t in live.order(code)["positions"]] == [
        (vip, "99.00"),
        (live.ticket, "49.00"),
    ]

    do("refund_order", code=code, amount=10)
    do("settle_refund", code=code, refund_id=1, outcome="done")
    do("update_order", code=code, invoice_address={"company": "Example Ltd"})
    do("reissue_invoice", code=code)
    assert "Example Ltd" in live.all("invoices/")[-1]["invoice_to"]

    do("block_ticket", position_id=second)
    assert [scan(live, door, t["secret"]) for t in live.order(code)["positions"]] == [
        "ok",
        "refused",
    ]

    applicant = live.add_order(paid=False, require_approval=True)
    do("approve_order", code=applicant)
    assert live.order(applicant)["require_approval"] is False

    guests = do("create_order", guest_list="Name\nBo\nCy", item=vip)
    assert "198.00 EUR give-away" in guests["preview"]
    assert [live.order(order["code"])["status"] for order in guests["created"]["results"]] == [
        "p",
        "p",
    ]

    live.post("vouchers/", code="LEAKED", price_mode="percent", value=50, max_usages=99)
    [leaked] = app.call("list_vouchers", event="live", code="leaked")["results"]
    do("disable_voucher", voucher_id=leaked["id"])
    with pytest.raises(RuntimeError, match="expired"):
        live.add_order(positions=[{"item": live.ticket, "voucher": "LEAKED"}])


def test_a_ticket_moves_to_another_date_with_its_add_on_and_its_discount(app, shop):
    series = Event(shop, "series", has_subevents=True)
    first, second, closed = series.add_date(), series.add_date(), series.add_date(active=False)
    drink = series.add_product("Drink", "5.00", quota=False)
    for date in (first, second):
        series.add_quota("Drinks", [drink], subevent=date)
    ticket = {"positionid": 1, "item": series.ticket, "subevent": first, "price": "40.00"}
    code = series.add_order(
        positions=[ticket, {"positionid": 2, "addon_to": 1, "item": drink, "subevent": first}]
    )
    move = {"position_id": series.order(code)["positions"][0]["id"]}
    app.refused(
        "conflict", "change_order", event="series", code=code, change=[move | {"subevent": closed}]
    )
    app.with_approval(
        "change_order", event="series", code=code, change=[move | {"subevent": second}]
    )
    assert [(t["subevent"], t["price"]) for t in series.order(code)["positions"]] == [
        (second, "40.00"),
        (second, "5.00"),
    ]


def test_a_date_with_mixed_orders_is_cancelled_and_refunded_in_one_approval(
    app, shop, mailbox, address
):
    series = Event(shop, "series", has_subevents=True)
    off, on = series.add_date(), series.add_date("2031-06-08T18:00Z")

    def order(*dates, **fields):
        return series.add_order(
            positions=[{"item": series.ticket, "subevent": date} for date in dates], **fields
        )

    codes = {
        "whole": order(off, off, email=address),
        "mixed": order(off, on),
        "unpaid": order(off, paid=False),
        "unpaid and mixed": order(off, on, paid=False),
        "partly refunded": order(off),
        "other date": order(on),
    }
    series.post(
        f"orders/{codes['partly refunded']}/refunds/",
        state="done",
        source="admin",
        amount=9,
        provider="manual",
    )
    result = app.with_approval("cancel_orders", event="series", subevent=off, refund="original")
    assert (
        "Cancel 6 tickets in 5 orders" in result["preview"]
        and "187.00 EUR refund" in result["preview"]
    )
    held = {
        kind: (order["status"], order["total"], [refund["amount"] for refund in order["refunds"]])
        for kind, order in zip(codes, map(series.order, codes.values()), strict=True)
    }
    assert held == {
        "whole": ("c", "98.00", ["98.00"]),
        "mixed": ("p", "49.00", ["49.00"]),
        "unpaid": ("c", "49.00", []),
        "unpaid and mixed": ("n", "49.00", []),
        "partly refunded": ("c", "49.00", ["9.00", "40.00"]),
        "other date": ("p", "49.00", []),
    }
    assert [ticket["subevent"] for ticket in series.order(codes["mixed"])["positions"]] == [on]
    assert len(mailbox.texts_to(address)) == 1
    app.refused("conflict", "cancel_orders", event="series", subevent=off)


def test_a_door_day(app, live):
    def read(tool, **arguments):
        return app.call(tool, event="live", checkin_list_id=door, **arguments)

    door = app.with_approval("create_checkin_list", event="live", name="Main")["created"]["id"]
    names = ("Zed", "Yara", "Xavier")
    codes = [
        live.add_order(positions=[{"item": live.ticket, "attendee_name": name}]) for name in names
    ]
    early, by_hand, lost = (live.order(code)["positions"][0] for code in codes)
    assert [scan(live, door, early["secret"], way) for way in ("entry", "entry", "exit")] == [
        "ok",
        "refused",
        "ok",
    ]

    [found] = read("list_checkins", search="yara")["results"]
    app.with_approval(
        "check_in_attendee", event="live", checkin_list_id=door, position_id=found["id"]
    )
    again = {"event": "live", "checkin_list_id": door, "position_id": by_hand["id"]}
    assert "checked in already" in app.refused("conflict", "check_in_attendee", **again)

    app.with_approval("reissue_ticket", event="live", position_id=lost["id"])
    assert scan(live, door, lost["secret"]) == "refused"
    status = read("get_checkin_status")
    assert (status["position_count"], status["checkin_count"], status["inside_count"]) == (3, 2, 1)
    assert [row["id"] for row in read("list_checkins", checked_in=False)["results"]] == [lost["id"]]
    assert [row["order"] for row in read("list_checkins")["results"]] == codes, (
        "not sorted by masked name"
    )
    assert [row["error_reason"] for row in read("list_scans", failed=True)["results"]] == [
        "invalid",
        "already_redeemed",
    ]
    assert scan(live, door, live.order(codes[2])["positions"][0]["secret"]) == "ok"
