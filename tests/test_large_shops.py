"""What a call asks of pretix does not grow with the shop, and neither does its page."""

import re
import tomllib
from pathlib import Path

import pytest

from rig.large import Series, Size, grow, spare_products
from rig.shop import Event
from support.costs import MIRRORED, NAMES, SPENT, SeriesWorld
from support.sessions import session_of

NUMBERS = tomllib.loads((Path(__file__).parent / "examples" / "costs.toml").read_text())


def preview(cost):
    """Without new codes and the time of day, which differ from call to call."""
    return re.sub(r"\b[A-Z0-9]{12,}\b|\d\d:\d\d(:[\d.]+)?", "…", cost.result.get("preview", ""))


@pytest.mark.long
def test_each_tool_keeps_to_its_number_of_requests(
    tmp_path, pretix, organizer, shop, mailbox, request
):
    steady, most = NUMBERS["steady"], NUMBERS["steady"] | NUMBERS["growing"]
    assert sorted([*most, *MIRRORED]) == sorted(NAMES)
    world = SeriesWorld(tmp_path, pretix, organizer, shop, mailbox, products=220, repeats=True)
    request.addfinalizer(world.app.close)
    world.grow(Size(dates=5, products=0, orders=5))
    calls = {name: world.prepare(name) for name in most if name not in SPENT}
    changes = [name for name in steady if name in calls and world.takes(calls[name][0], "dry_run")]
    # With one page of products, a planner knows them all.
    assert world.live.get("items/")["count"] <= 50
    previews = {name: preview(world.cost(*calls[name])) for name in changes}

    world.grow(Size(dates=55, products=160, orders=55))
    smaller = {name: world.cost(*call) for name, call in calls.items() if name in steady}
    world.grow(Size(dates=60, products=60, orders=60))
    larger = {name: world.cost(*call) for name, call in calls.items()}
    larger |= {name: world.cost(*world.prepare(name)) for name in SPENT if name in most}
    counts = {name: len(cost.paths) for name, cost in larger.items()}
    assert {name: counts[name] for name in smaller} == {
        name: len(cost.paths) for name, cost in smaller.items()
    }
    assert {name: larger[name].paths for name in most if counts[name] > most[name]} == {}
    assert {name: preview(larger[name]) for name in changes} == previews

    # pretix then does what these previews say.
    limits = NUMBERS["running"]
    running = {name: len(world.whole_cost(*calls[name])) - counts[name] for name in limits}

    world.await_mirror()
    for name in (name for name in NAMES if name in MIRRORED):
        assert len(world.cost(*world.prepare(name)).paths) <= 12, name
    assert {name: number for name, number in running.items() if number > limits[name]} == {}


def test_a_long_table_is_summed_up_and_can_be_read_to_its_end(app, shop, organizer):
    series = Series(shop, "museum", live=False)
    dates = grow(organizer, series, Size(dates=230, products=0, orders=0), [])
    cheap = [{"item": series.ticket, "price": "0.37"}]
    series.patch(f"subevents/{dates[-2]}/", item_price_overrides=cheap)
    action, session = app.propose("publish_event", event="museum"), session_of(app, "vi", "viewer")
    page = session.get(f"/actions/{action}").text
    assert len(page) < 60_000
    [brief] = re.findall(r"<caption>Dates in brief.*?</table>", page, re.S)
    assert re.findall(r'"How many"><bdi>(\d+)', brief) == ["1", "1", "229"]
    assert "0.37" in brief and "the first 20 of 231 rows" in page

    links = re.findall(r'href="(/actions/[^"]+/tables/\d+)"', page)
    for link, title in zip(links, ["Quotas", "Dates", "Check-in lists"], strict=True):
        pages = [session.get(link, params={"page": number}).text for number in (1, 2, 3)]
        rows = [row for page in pages for row in re.findall(r"<tr><td.*?</tr>", page)]
        assert f"<caption>{title}<" in pages[0]
        assert len(rows) == (230 if title == "Check-in lists" else 231)
        assert title == "Check-in lists" or len(set(rows)) == 231
        assert ["?page=" + str(n + 2) in page for n, page in enumerate(pages)] == [
            True,
            True,
            False,
        ]
    assert session.get(f"/actions/{action}/0/tables/99").status_code == 404

    app.sql("UPDATE operators SET events = ?", '{"other": "viewer"}')
    assert session.get(links[0]).status_code == 403


def test_a_voucher_for_every_date_is_priced_by_the_dearest(app, shop, organizer):
    series = Series(shop, "museum")
    dates = grow(organizer, series, Size(dates=120, products=0, orders=0), [])
    dear = [{"item": series.ticket, "price": "300.00"}]
    series.patch(f"subevents/{dates[-1]}/", item_price_overrides=dear)
    terms = {"item": series.ticket, "price_mode": "percent", "value": 50}
    assert "150.00" in app.call("create_voucher", event="museum", dry_run=True, **terms)["preview"]


def test_a_list_names_dates_from_any_page(app, shop, organizer):
    series = Series(shop, "museum")
    dates = grow(organizer, series, Size(dates=400, products=0, orders=0), [])
    for tag, some in [("near", dates[300:340]), ("apart", dates[60::55])]:
        for date in some:
            series.post("vouchers/", code=f"{tag}{date:05}", tag=tag, subevent=date)
        app.proxy.paths.clear()
        rows = app.call("list_vouchers", event="museum", tag=tag, limit=50)["results"]
        assert len({row["subevent_name"] for row in rows}) == len(some)
        assert len(app.proxy.paths) <= (6 if tag == "near" else 12)


def test_a_bundled_product_is_read_from_any_page(app, shop, organizer):
    spare = spare_products(organizer, Event(shop, "store"), 160)
    series = Series(shop, "museum")
    grow(organizer, series, Size(dates=1, products=160, orders=0), spare)
    meal = series.add_product("Meal", "30.00")
    series.post(
        f"items/{series.ticket}/bundles/", bundled_item=meal, designated_price="9.00", count=1
    )
    order = {"orders": [{"name": "Ada"}], "item": series.ticket, "subevent": series.date}
    result = app.with_approval("create_order", event="museum", payment="paid", **order)
    tickets = series.order(result["created"]["results"][0]["code"])["positions"]
    assert [(one["item"], one["price"]) for one in tickets] == [
        (series.ticket, "40.00"),
        (meal, "9.00"),
    ]


def test_a_single_event_with_many_quotas_and_waiting_lists_costs_no_more(app, live):
    live.patch("settings/", waiting_list_enabled=True, waiting_list_auto=True)
    code, (quota,) = live.add_order(), live.all("quotas/")
    live.patch(f"quotas/{quota['id']}/", size=1)
    live.post("waitinglistentries/", email="first@example.org", item=live.ticket, locale="en")
    for number in range(8):
        talk = live.post("items/", name={"en": f"Talk {number}"}, default_price="5.00")["id"]
        for size in [0] + [9] * 14:
            live.post("quotas/", name=f"Room {number}", size=size, items=[talk], variations=[])
        if number < 3:
            live.post("waitinglistentries/", email="later@example.org", item=talk, locale="en")
    app.proxy.paths.clear()
    preview = app.call("cancel_order", event="live", code=code, dry_run=True)["preview"]
    assert len(app.proxy.paths) <= 12
    assert "1 waiting-list offer" in preview, preview
