"""What counts as sold, what is owed, how full the dates are, and one year against another."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from rig import browser as chromium
from rig.client import Client, ToolError
from rig.history import Sale, add_sales, ago
from rig.process import ROOT, wait_for
from rig.proxy import answer_with, drop_request
from rig.server import DATABASE
from rig.shop import Event
from support.app import sign_in
from support.sums import part
from support.tour import Tour


def table(app, page, path):
    text = page.request.get(app.url + path).body().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def open_page(app, page, path):
    app.add_operator()
    sign_in(page, app.url + path)
    page.wait_for_url(f"**{path}")


def expire_part_paid(event):
    code = event.add_order(paid=False)
    event.post(f"orders/{code}/payments/", state="confirmed", amount=20, provider="manual")
    event.post(f"orders/{code}/mark_expired/")
    return code


def test_an_order_is_not_sold_until_it_is_approved(app, live):
    live.add_order(paid=False)
    code, denied = (live.add_order(tickets=2, paid=False, require_approval=True) for _ in "12")
    live.post(f"orders/{denied}/deny/", send_email=False)
    result = app.call("sales_summary", event="live", by_item=True)
    assert result["awaiting_approval"] == {"orders": 1, "revenue": "98.00", "tickets": 2}
    assert result["orders"] == {"pending": 1, "paid": 0, "expired": 0, "canceled": 1}
    assert (result["revenue"]["pending"], result["tickets"]) == ("49.00", 1)
    assert (result["admissions"], result["by_item"][0]["tickets"]) == (1, 1)
    assert app.call("sales_report", event="live", group_by="day")["total"]["gross"] == "49.00"
    assert app.call("sales_across_events")["totals"][0]["period"]["gross"] == "49.00"
    live.post(f"orders/{code}/approve/", send_email=False)
    result = app.call("sales_summary", event="live")
    assert (result["awaiting_approval"]["orders"], result["tickets"]) == (0, 3)


def test_the_shop_owes_what_was_paid_for_an_expired_order(app, live):
    expire_part_paid(live)
    result = app.call("list_open_balances", event="live")
    assert [(row["kind"], row["due"]) for row in result["results"]] == [("overpaid", "-20.00")]
    assert part(result["totals"], "owed_to_buyers", "owed_by_buyers") == {
        "owed_to_buyers": "20.00",
        "owed_by_buyers": "0.00",
    }


def test_a_shirt_is_no_admission(app, live):
    shirt = live.add_product("Shirt", "20.00", admission=False)
    live.add_order_of([{"item": live.ticket}, {"item": shirt}, {"item": shirt}])
    result = app.call("sales_summary", event="live", by_item=True)
    assert (result["tickets"], result["admissions"]) == (3, 1)
    assert {row["item"]: row["admissions"] for row in result["by_item"]} == {
        live.ticket: 1,
        shirt: 0,
    }
    [row] = app.call("sales_report", event="live", group_by="date")["results"]
    assert (row["admissions"], row["capacity"], row["percent_sold"]) == (1, 1000, 0.1)
    app.with_approval("update_product", event="live", item_id=shirt, admission=True)
    assert app.call("sales_summary", event="live")["admissions"] == 3


def test_every_date_is_listed_with_its_capacity(app, shop, page):
    series = Event(shop, "series", has_subevents=True)
    full, empty, endless, doomed = (series.add_date(f"2031-06-0{n}T18:00:00Z") for n in "1234")
    sizes = [{"value": {"en": "Left"}}, {"value": {"en": "Right"}}]
    box = series.add_product("Box", "80.00", quota=False, variations=sizes)
    left, right = (one["id"] for one in series.get(f"items/{box}/")["variations"])
    shirt = series.add_product("Shirt", "20.00", quota=False, admission=False)
    series.add_quota("Hall", [series.ticket, box], variations=[left], size=6, subevent=full)
    series.add_quota("Right", [box], variations=[right], size=2, subevent=full)
    series.add_quota("Shirts", [shirt], subevent=full)
    series.add_quota("Boxes", [box], variations=[left], size=None, subevent=endless)
    series.add_order_of(
        [{"item": item, "subevent": full} for item in (series.ticket,) * 2 + (shirt,)]
    )

    def dates(**arguments):
        rows = app.call("sales_report", event="series", group_by="date", **arguments)["results"]
        return [
            tuple(map(r.get, ("subevent", "admissions", "capacity", "percent_sold"))) for r in rows
        ]

    expected = [(full, 2, 8, 25), (empty, 0, 1000, 0), (endless, 0, None, None)]
    assert dates() == [*expected, (doomed, 0, 1000, 0)]
    assert dates(subevent=empty) == [expected[1]]
    series.send("DELETE", f"subevents/{doomed}/")
    added = series.add_date("2031-07-01T18:00:00Z")
    assert dates() == [*expected, (added, 0, 1000, 0)]
    shares = app.call("sales_summary", event="series", by_subevent=True)["by_subevent"]
    assert [row["subevent"] for row in shares] == [full, empty, endless, added]
    app.proxy.paths.clear()
    assert dates(limit=1) == expected[:1]
    [asked] = [path for path in app.proxy.paths if "/quotas/" in path]
    assert f"subevent__in={full}&" in f"{asked}&"

    open_page(app, page, "/sales/series")
    expect(page.locator("#dates li").nth(0)).to_contain_text("2 of 8 sold (25 %) · 118.00 EUR")
    expect(page.locator("#dates li").nth(1)).to_contain_text("0 of 1000 sold")
    rows = table(app, page, "/sales/series/date.csv")
    assert [(row["capacity"], row["percent_sold"]) for row in rows[:3]] == [
        ("8", "25.0"),
        ("1000", "0.0"),
        ("unlimited", ""),
    ]
    app.proxy.inject("GET", "/quotas/", answer_with(403), times=100)
    result = app.call("sales_report", event="series", group_by="date")
    assert result["capacity_warning"] and "capacity" not in result["results"][0]


def test_a_file_splits_every_row_by_status(app, live, page):
    live.add_order(tickets=5)
    live.add_order(tickets=4, paid=False)
    live.add_order(tickets=3, paid=False, require_approval=True)
    live.post(f"orders/{live.add_order(tickets=2, paid=False)}/mark_expired/")
    live.post(f"orders/{live.add_order()}/mark_canceled/")
    open_page(app, page, "/sales/live")
    for name in ("product", "day"):
        [row] = table(app, page, f"/sales/live/{name}.csv")
        assert list(row)[:6] == [name, "tickets", "gross", "net", "tax", "currency"]
        statuses = ("paid", "pending", "awaiting_approval", "expired", "canceled")
        assert [row[f"tickets_{status}"] for status in statuses] == list("54321")
        assert (row["tickets"], row["gross_expired"], row["net_canceled"]) == (
            "9",
            "98.00",
            "41.18",
        )


def test_a_tap_shows_a_columns_value_without_scripts(app, organizer, live, browser):
    add_sales(organizer, live, [Sale(ago(days=5), tickets=3), Sale(ago(days=1))])
    app.call("sales_summary", event="live")
    with browser.new_context(
        viewport=chromium.PHONE, has_touch=True, java_script_enabled=False
    ) as context:
        page = context.new_page()
        open_page(app, page, "/sales/live")
        column = page.locator(".touch [data-value]").first
        shown = "column => getComputedStyle(column, '::after').content"
        assert column.evaluate(shown) == "none"
        column.tap()
        assert "147.00 EUR, 3 tickets" in column.evaluate(shown)
        page.get_by_text("All values").tap()
        expect(page.locator(".more li").last).to_be_visible()
        expect(page.locator(".more li").last).to_contain_text("147.00 EUR, 3 tickets")


@pytest.fixture
def years(shop, organizer):
    """Orders around the turn of the year in Berlin, for events in two currencies."""
    fair = Event(shop, "fair", name={"en": "Fair"}, date_from="2025-05-01T10:00:00Z")
    swiss = Event(shop, "swiss", name={"en": "Zurich"}, currency="CHF")
    series = Event(shop, "series", name={"en": "Tours"}, has_subevents=True)
    early, late = (series.add_date(f"{year}-06-01T10:00:00Z") for year in (2024, 2025))
    eve = datetime(2024, 12, 31, 22, 59, tzinfo=UTC)
    after = eve + timedelta(minutes=1)
    add_sales(organizer, fair, [Sale(eve), Sale(after, 2), Sale(after, fields={"testmode": True})])
    add_sales(organizer, swiss, [Sale(after, 4)])
    add_sales(organizer, series, [Sale(eve, 8, subevent=late), Sale(eve, 16, subevent=early)])
    return {"since": "2025-01-01", "until": "2025-12-31"}


def tickets(rows, key):
    return {row[key]: (row["period"]["tickets"], row["year_before"]["tickets"]) for row in rows}


def test_a_year_against_the_last_in_each_currency(app, years):
    result = app.call("sales_across_events", **years)
    assert (result["complete"], result["current"]) == (True, True)
    assert result["year_before"] == {"since": "2024-01-01", "until": "2024-12-31"}
    assert tickets(result["totals"], "currency") == {"CHF": (4, 0), "EUR": (2, 25)}
    assert [total["period"]["gross"] for total in result["totals"]] == ["196.00", "98.00"]
    assert tickets(result["results"], "event") == {
        "swiss": (4, 0),
        "fair": (2, 1),
        "series": (0, 24),
    }
    held = app.call("sales_across_events", since="2025-01-01", basis="held")
    assert tickets(held["results"], "event") == {"fair": (3, 0), "series": (8, 16)}
    twice = app.call("sales_across_events", **years, events=["fair", "fair"])
    assert tickets(twice["totals"], "currency") == {"EUR": (2, 1)}
    app.refused("invalid_argument", "sales_across_events", **years | {"until": "2024-01-01"})
    app.refused("not_found", "sales_across_events", events=["nothing"])
    widest = app.call("sales_across_events", since="0001-01-01", until="9999-12-31")
    assert tickets(widest["totals"], "currency")["EUR"] == (27, 27)
    refusal = b'{"detail": "You do not have permission to perform this action."}'
    app.proxy.inject("GET", "/swiss/orders/", answer_with(403, refusal), times=100)
    result = app.call("sales_across_events", **years)
    assert result["complete"] is False and "swiss" in result["warning"]


def test_whoever_is_confined_to_some_events_sees_only_those(app, years, page):
    app.call("sales_across_events")
    agent = Client(app.url, app.run("agent", "add", "desk", "--events", "fair").stdout.strip())
    result = agent.call("sales_across_events", **years)
    assert tickets(result["totals"], "currency") == {"EUR": (2, 1)} and result["count"] == 1
    with pytest.raises(ToolError, match="not_allowed"):
        agent.call("sales_across_events", events=["swiss"])

    open_page(app, page, "/sales")
    page.get_by_text("Choose the period").click()
    page.get_by_label("From").fill(years["since"])
    page.get_by_label("Until").fill(years["until"])
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("row", name="Revenue 196.00 CHF 0.00 CHF")).to_be_visible()
    expect(page.get_by_role("row", name="Tickets 2 25")).to_be_visible()
    app.sql("UPDATE operators SET events = ?", json.dumps({"fair": "viewer"}))
    page.reload()
    expect(page.get_by_role("row", name="Tickets 2 1")).to_be_visible()
    assert [word for word in ("CHF", "Zurich", "Tours") if word in page.content()] == []
    assert page.request.get(f"{app.url}/sales?since=soon").status == 400


def test_a_mirror_of_an_earlier_release_mends_itself(app, live):
    live.add_order(tickets=2)
    live.add_order(paid=False, require_approval=True)
    expire_part_paid(live)
    app.call("sales_summary", event="live")
    app.stop()
    app.sql("UPDATE mirror_orders SET imbalance = 'underpaid' WHERE status = 'e'")
    # These orders in a database of format 1, with only the columns that it had.
    earlier = shutil.copy(ROOT / "tests/formats/1.db", app.folder / "earlier")
    with closing(sqlite3.connect(earlier)) as old, old:
        old.execute("ATTACH ? AS new", [str(app.folder / DATABASE)])
        for name in ("events", "orders", "lines", "payments", "catalog", "vouchers", "hints"):
            columns = ", ".join(row[1] for row in old.execute(f"PRAGMA table_info(mirror_{name})"))
            old.execute(f"DELETE FROM main.mirror_{name}")
            old.execute(f"INSERT INTO main.mirror_{name} SELECT {columns} FROM new.mirror_{name}")
    app.put_back("earlier")
    app.proxy.inject("GET", "/items/", drop_request, times=1000)
    app.start()
    result = app.call("sales_summary", event="live", by_item=True)
    assert result["complete"] is False and "admissions" in result["warning"]
    assert (result["tickets"], result["by_item"][0]["tickets"]) == (2, 2)
    [balance] = app.call("list_open_balances", event="live")["results"]
    assert (balance["kind"], balance["due"]) == ("overpaid", "-20.00")
    app.proxy.faults.clear()
    app.restart()
    wait_for("the products", lambda: app.sql("SELECT 1 FROM mirror_events WHERE knows_admissions"))
    result = app.call("sales_summary", event="live")
    assert (result["complete"], result["admissions"]) == (True, 2)


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_pages_of_a_long_series_with_many_products(app, shop, organizer, page, language):
    series = Event(shop, "series", has_subevents=True)
    dates = [series.add_date(f"2031-06-{day:02}T18:00:00Z") for day in range(1, 23)]
    items = [series.add_product(f"Tour {number}", "49.00", quota=False) for number in range(22)]
    sales = [Sale(ago(days=n), 1 + n % 5, item, dates[n % 3]) for n, item in enumerate(items)]
    waiting = Sale(subevent=dates[0], fields={"status": "n", "require_approval": True})
    add_sales(organizer, series, [*sales, waiting])
    add_sales(organizer, Event(shop, "swiss", currency="CHF"), [Sale(ago(days=370), 30)])
    app.call("sales_across_events")
    tour = Tour(app, page, language)
    tour.sign_in()
    for name, size in [("phone", chromium.PHONE), ("desktop", {"width": 1280, "height": 800})]:
        page.set_viewport_size(size)
        tour.visit("/sales", ".years", f"sales {name}")
        tour.visit("/sales?basis=ordered", ".filters", f"period {name}")
        page.goto(f"{app.url}/sales/series")
        page.locator(".touch [data-value]").nth(3).click()
        tour.judge(f"series {name}", "#dates")
    assert tour.faults == {}
    for number in range(22):
        expect(page.get_by_text(f"Tour {number}", exact=True)).to_be_visible()
    expect(page.locator("#dates li")).to_have_count(20)
    page.locator("#dates .button").click()
    expect(page.locator("#dates li")).to_have_count(2)
