"""Every figure equals an independent sum over pretix's own data."""

import csv
import io
import secrets
from datetime import date, datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from django_scopes import scopes_disabled
from playwright.sync_api import expect

from rig.history import Sale, add_sales, ago
from rig.organizer import Organizer
from rig.shop import Event, organizer_api
from support.app import App, sign_in
from support.bulk import change_orders
from support.sums import STATUS, grouped, money, part, refunded, summary_of

BERLIN = ZoneInfo("Europe/Berlin")
FORMULA = '=HYPERLINK("x") <b>Book</b>'


def refund(event, code, amount, state="done"):
    fields = {"source": "admin", "provider": "manual", "payment": 1}
    event.post(f"orders/{code}/refunds/", amount=amount, state=state, **fields)


def seed(organizer, event):
    """Returns the ids of the dates, and the orders that are out of balance."""
    one, two = event.add_date(), event.add_date("2031-06-08T18:00:00Z")
    reduced = event.post("taxrules/", name={"en": "Reduced"}, rate="7.00")["id"]
    book = event.add_product(FORMULA, "19.99", quota=False, tax_rule=reduced)
    sizes = [{"value": {"en": "S"}}, {"value": {"en": "L"}, "default_price": "22.22"}]
    shirt = event.add_product("Shirt", "20.00", quota=False, variations=sizes)
    small, large = (size["id"] for size in event.get(f"items/{shirt}/")["variations"])
    for day in (one, two):
        event.add_quota("Shop", [book, shirt], variations=[small, large], subevent=day)
    for code, tag in (("PRESS", "press"), ("PLAIN", "")):
        event.post("vouchers/", code=code, tag=tag, price_mode="percent", value=15, max_usages=9)

    def order(*positions, **fields):
        lines = [{"item": event.ticket, "subevent": one} | line for line in positions or [{}]]
        return event.add_order(positions=lines, **fields)

    fee = {"fee_type": "service", "value": "2.50", "tax_rule": event.vat}
    mixed = order({}, {"subevent": two}, {"item": book}, fees=[fee])
    refund(event, mixed, "5.00")
    order({"item": shirt, "variation": large}, {"voucher": "PRESS"}, sales_channel="api.till")
    order({"item": shirt, "variation": small, "subevent": two}, paid=False, fees=[fee])
    order({"voucher": "PLAIN", "subevent": two}, payment_provider="manual")
    order({}, {}, testmode=True)
    event.post(f"orders/{order(paid=False)}/mark_expired/")
    shrunk = order({}, {"subevent": two})
    event.send("DELETE", f"orderpositions/{event.order(shrunk)['positions'][1]['id']}/")
    order({}, {"subevent": two}, paid=False, require_approval=True, fees=[fee])
    canceled, with_fee, refunding = order(), order(), order({"subevent": two})
    event.post(f"orders/{canceled}/mark_canceled/")
    event.post(f"orders/{with_fee}/mark_canceled/", cancellation_fee="9.00")
    refund(event, with_fee, "40.00")
    event.post(f"orders/{refunding}/mark_canceled/")
    refund(event, refunding, "49.00", "transit")
    refund(event, canceled, "1.00", "failed")
    part_paid = order(paid=False)
    event.post(f"orders/{part_paid}/payments/", state="confirmed", amount=20, provider="manual")
    # Around midnight, and around the night in which the clocks go forward.
    times = ["03-28T22:59", "03-28T23:00", "03-29T21:59", "03-29T22:00", "04-06T12:00"]
    placed = (datetime.fromisoformat(f"2026-{time}Z") for time in times)
    add_sales(organizer, event, (Sale(at, subevent=one) for at in placed))
    balances = {
        mixed: ("underpaid", "5.00"),
        shrunk: ("overpaid", "-49.00"),
        canceled: ("overpaid", "-49.00"),
        refunding: ("open_refund", "0.00"),
        part_paid: ("underpaid", "29.00"),
    }
    return [one, two], balances


@pytest.fixture(scope="module")
def busy(tmp_path_factory, pretix):
    organizer = Organizer(f"org{secrets.token_hex(4)}", "Harbour Events")
    with scopes_disabled():
        organizer.model.sales_channels.create(identifier="api.till", label="Till", type="api")
    shop = organizer_api(pretix.url, organizer.slug, organizer.owner_token)
    event = Event(shop, "series", has_subevents=True)
    dates, balances = seed(organizer, event)
    app = App(tmp_path_factory.mktemp("reports"), pretix, organizer)
    app.start()
    orders = event.all("orders/", testmode="false")
    yield SimpleNamespace(app=app, event=event, dates=dates, balances=balances, orders=orders)
    app.close()


def test_the_summary(busy):
    result = busy.app.call("sales_summary", event="series", by_item=True, by_subevent=True)
    assert part(result) == summary_of(busy.orders)
    assert 0 not in result["orders"].values()
    assert (result["currency"], result["complete"], result["current"]) == ("EUR", True, True)
    for rows, keys in (("by_item", ("item", "variation")), ("by_subevent", ("subevent",))):
        expected = grouped(busy.orders, lambda _, line, keys=keys: tuple(map(line.get, keys)))
        assert {tuple(map(r.get, keys)): (r["tickets"], r["revenue"]) for r in result[rows]} == {
            key: (sums["tickets"], sums["gross"]) for key, sums in expected.items() if key[0]
        }
    with_tests = busy.app.call("sales_summary", event="series", include_test_orders=True)
    assert part(with_tests) == summary_of(busy.event.all("orders/")) != part(result)


def test_a_date_counts_only_its_own_tickets(busy):
    with_canceled = busy.event.all("orders/", testmode="false", include_canceled_positions="true")
    for day in busy.dates:
        own = [
            o | {"positions": tickets, "total": money(tickets, "price"), "refunds": []}
            for o in busy.orders
            if (tickets := [ticket for ticket in o["positions"] if ticket["subevent"] == day])
        ]
        refunds = {True: Decimal("0.00"), False: Decimal("0.00")}
        for order in with_canceled:
            if day in (days := {ticket["subevent"] for ticket in order["positions"]}):
                refunds[len(days) == 1] += refunded(order)
        expected = summary_of(own)
        del expected["revenue"]["kept"]
        expected["revenue"] |= {
            "refunded": str(refunds[True]),
            "refunded_on_mixed_orders": str(refunds[False]),
        }
        assert part(busy.app.call("sales_summary", event="series", subevent=day)) == expected
    busy.app.refused("not_found", "sales_summary", event="series", subevent=999999)


def day_of(order):
    return datetime.fromisoformat(order["datetime"]).astimezone(BERLIN).date()


def provider_of(order):
    received = {p["provider"] for p in order["payments"] if p["state"] == "confirmed"}
    return "+".join(sorted(received)) or order["payments"][-1]["provider"]


def test_every_grouping(busy):
    tags = {v["id"]: v["tag"] or "Voucher without a tag" for v in busy.event.all("vouchers/")}
    keys = {
        "day": lambda order, _: str(day_of(order)),
        "week": lambda order, _: str(day_of(order) - timedelta(day_of(order).weekday())),
        "product": lambda _, line: (line["item"], line["variation"]) if "item" in line else "Fees",
        "date": lambda _, line: line.get("subevent", "Fees"),
        "tax_rate": lambda _, line: f"{Decimal(line['tax_rate']).normalize():f} %",
        "sales_channel": lambda order, _: order["sales_channel"],
        "payment_provider": lambda order, _: provider_of(order),
        "voucher_tag": lambda _, line: (tags | {None: "No voucher", 0: "Fees"})[
            line.get("voucher", 0)
        ],
    }
    totals = summary_of(busy.orders)["revenue"]
    for group_by, key in keys.items():
        result = busy.app.call("sales_report", event="series", group_by=group_by)
        found = {
            (row["item"], row.get("variation"))
            if "item" in row
            else row.get("subevent", row["group"]): part(row, "tickets", "gross", "net", "tax")
            for row in result["results"]
        }
        assert found == grouped(busy.orders, key) and len(found) > 1, group_by
        assert Decimal(result["total"]["gross"]) == sum(
            Decimal(totals[STATUS[letter]]) for letter in "np"
        )


def test_days_and_their_limits_are_in_the_events_zone(busy):
    report = {"event": "series", "group_by": "day", "since": "2026-03-29", "until": "29.3.2026"}
    [row] = busy.app.call("sales_report", **report)["results"]
    assert (row["group"], row["tickets"]) == ("2026-03-29", 2)
    assert row["days_before_start"] == (date(2031, 6, 1) - date(2026, 3, 29)).days
    busy.app.refused("invalid_argument", "sales_report", **report | {"until": "2026-03-01"})


def test_open_balances(busy):
    result = busy.app.call("list_open_balances", event="series")
    assert {row["code"]: (row["kind"], row["due"]) for row in result["results"]} == busy.balances
    assert result["totals"] == {
        "owed_to_buyers": "98.00",
        "owed_by_buyers": "34.00",
        "open_refunds": "49.00",
    }
    page = busy.app.call("list_open_balances", event="series", limit=2)
    assert (page["count"], page["total_matching"], page["totals"]) == (2, 5, result["totals"])


def test_another_event_lines_up_by_days_before_its_start_in_its_own_currency(app, shop, organizer):
    noon = ago().replace(hour=11)
    now = Event(shop, "now", date_from=(noon + timedelta(20)).isoformat())
    then = Event(shop, "then", date_from=(noon - timedelta(300)).isoformat(), currency="CHF")
    add_sales(organizer, now, [Sale(noon - timedelta(10), tickets=3)])
    add_sales(organizer, then, [Sale(noon - timedelta(330)), Sale(noon - timedelta(305), 2)])
    result = app.call("sales_report", event="now", group_by="day", compare_event="then")
    assert [
        (row["days_before_start"], row["tickets"], row["compared"]["tickets"])
        for row in result["results"]
    ] == [(30, 3, 1), (5, 0, 2)]
    other = result["compared"]
    assert (result["currency"], result["total"]["gross"]) == ("EUR", "147.00")
    assert (other["currency"], other["total_at_this_point"]["gross"]) == ("CHF", "49.00")
    products = app.call("sales_report", event="now", group_by="product", compare_event="then")
    assert [(r["item"], r["compared"]["tickets"]) for r in products["results"]] == [(now.ticket, 3)]
    app.restart(PRETIX_EVENT_ALLOWLIST="now")
    app.refused("not_allowed", "sales_report", event="now", group_by="day", compare_event="then")


def test_the_money_kept_counts_a_refund_once_whether_or_not_it_lowered_the_total(app, live):
    ours, theirs = live.add_order(), live.add_order()
    app.with_approval("refund_order", event="live", code=ours, amount=20)
    refund(live, theirs, "9.00")
    revenue = app.call("sales_summary", event="live")["revenue"]
    assert (revenue["paid"], revenue["refunded"], revenue["kept"]) == ("78.00", "29.00", "69.00")


def test_an_order_that_is_paid_but_not_marked_so_is_an_open_balance(app, organizer, live):
    code = live.add_order()
    change_orders(organizer, [code], status="e")
    [row] = app.call("list_open_balances", event="live")["results"]
    assert (row["code"], row["kind"], row["status_name"]) == (
        code,
        "paid_but_unconfirmed",
        "expired",
    )


def test_the_dashboard_and_its_downloads(busy, page):
    busy.app.add_operator()
    sign_in(page, f"{busy.app.url}/sales")
    page.get_by_role("link", name="Harbour Conference").click()
    expect(page.locator(".tiles")).to_contain_text(
        summary_of(busy.orders)["revenue"]["paid"] + " EUR"
    )
    expect(page.get_by_role("img", name="Sales per week")).to_be_visible()
    expect(page.get_by_text(FORMULA)).to_be_visible()
    quota = busy.event.all("quotas/", with_availability="true")[0]
    expect(
        page.locator("section", has_text="Quotas of the next dates").locator("li").first
    ).to_contain_text(f"{1000 - quota['available_number']} of 1000 taken")
    expect(page.get_by_role("row", name="Refund open")).to_contain_text("49.00 EUR")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def download(name):
        with page.expect_download() as started:
            page.get_by_role("link", name=name).click()
        return list(csv.DictReader(io.StringIO(started.value.path().read_text("utf-8-sig"))))

    products = {row["product"]: row["gross"] for row in download("By product")}
    assert (products["'" + FORMULA], products["Shirt – L"]) == ("19.99", "22.22")
    assert {row["order"].lstrip("'"): row["due"] for row in download("Open balances")} == {
        code: due for code, (_, due) in busy.balances.items()
    }
