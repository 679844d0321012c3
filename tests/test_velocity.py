"""Leaked vouchers are noticed from real orders, and stopped from the browser."""

import json
import re
from datetime import timedelta
from decimal import Decimal

import pytest
from django_scopes import scopes_disabled
from playwright.sync_api import expect

from rig.history import Sale, add_sales, add_vouchers, ago
from rig.process import wait_for
from rig.proxy import answer_with, drop_request, pass_through
from rig.shop import HTTP
from support.app import sign_in

TEN = Decimal(10)


def voucher(event, code, **fields):
    terms = {"price_mode": "subtract", "value": "10.00", "max_usages": 500} | fields
    return event.post("vouchers/", code=code, **terms)["id"]


def daily(count, days, voucher=None, **fields):
    """So many buyers on each of the days, of which 0 is the last 24 hours."""
    discount = TEN if voucher else Decimal(0)
    return [
        Sale(ago(days=day, hours=2 + 20 * n / count), 1, None, None, voucher, discount, fields)
        for day in days
        for n in range(count)
    ]


def check(app, **arguments):
    return app.call("check_voucher_velocity", event="live", **arguments)


def spikes(app, **arguments):
    return app.call("detect_voucher_spikes", event="live", **arguments)


@pytest.fixture
def leaked(organizer, live):
    """A code with a buyer a day for a month, and 20 today, among 8 others a day."""
    leaked = voucher(live, "LEAKED")
    sales = daily(8, range(30)) + daily(1, range(1, 30), leaked) + daily(20, [0], leaked)
    add_sales(organizer, live, sales)
    return leaked


def test_only_the_leak_is_flagged(app, organizer, live, leaked):
    steady, rare, tested = (voucher(live, code) for code in ("STEADY", "SELDOM", "TESTED"))
    sales = daily(3, range(30), steady) + daily(1, [0, 20], rare)
    add_sales(organizer, live, sales + daily(30, [0], tested, testmode=True))
    found = check(app, code=" leaked ")
    assert (found["voucher_id"], found["anomaly_detected"]) == (leaked, True)
    assert (found["risk_level"], found["velocity_ratio"]) == ("high", 20)
    assert (found["discount_given"], found["discount_at_risk"]) == ("490.00", "4510.00")
    assert found["reason"].startswith("20 buyers used it in the last 24 hours")
    for calm, ratio in ((steady, 1), (rare, 1), (tested, 0)):
        found = check(app, voucher_id=calm)
        assert (found["risk_level"], found["velocity_ratio"]) == ("low", ratio)
    assert "no history" in found["reason"]
    all_found = spikes(app)
    assert [row["voucher_id"] for row in all_found["results"]] == [leaked]
    assert (all_found["conclusive"], all_found["tags"]) == (True, [])
    assert spikes(app, at=ago(days=2).isoformat())["results"] == []
    assert "LEAKED" not in json.dumps([all_found, app.audit()])


def test_a_code_that_rises_with_a_rush_is_not_flagged(app, organizer, live):
    code = voucher(live, "RISING")
    usual = daily(8, range(1, 20)) + daily(2, range(1, 20), code)
    add_sales(organizer, live, usual + daily(64, [0]) + daily(16, [0], code))
    found = check(app, voucher_id=code)
    assert (found["anomaly_detected"], found["risk_level"]) == (False, "medium")
    assert (found["velocity_ratio"], spikes(app)["results"]) == (8, [])


def test_one_buyer_again_and_again_and_thresholds_as_settings(app, organizer, live):
    code = voucher(live, "AGAIN", budget="80.00")
    sales = daily(3, [0], code, email="Eve@example.org") + daily(
        3, [0], code, email="eve@example.org"
    )
    add_sales(organizer, live, sales)
    [found] = spikes(app)["results"]
    assert (found["reason"], found["discount_at_risk"]) == (
        "One buyer used it in 6 orders in the last 24 hours.",
        "20.00",
    )
    app.restart(VELOCITY_REPEAT_ORDERS="7")
    assert spikes(app)["results"] == []
    tools = {tool["name"]: tool for tool in app.agent.request("tools/list")["tools"]}
    for name in ("check_voucher_velocity", "detect_voucher_spikes"):
        assert "one buyer with 7 orders" in tools[name]["description"]


def test_what_cannot_be_judged_is_never_low(app, live, leaked):
    ask = {"event": "live", "voucher_id": leaked}
    app.proxy.inject("GET", "modified_since", pass_through)
    app.proxy.inject("GET", "modified_since", answer_with(502), times=1000)
    found = check(app, voucher_id=leaked)
    assert (found["risk_level"], found["complete"]) == ("unknown", False)
    assert spikes(app)["conclusive"] is False
    app.proxy.faults.clear()
    calm = voucher(live, "UNUSED")
    assert check(app, voucher_id=calm)["risk_level"] == "low"
    app.refused("not_found", "check_voucher_velocity", event="live", code="NOSUCHCODE")
    app.refused("not_found", "check_voucher_velocity", event="live", voucher_id=999999)
    app.refused("invalid_argument", "check_voucher_velocity", event="live")
    app.refused("invalid_argument", "check_voucher_velocity", **ask, code="UNUSED")
    app.refused("invalid_argument", "check_voucher_velocity", **ask, at="2099-01-01")
    app.proxy.inject("GET", "/", drop_request, times=1000)
    app.sql("UPDATE mirror_events SET synced_at = synced_at - 3600000")
    app.restart()
    assert check(app, voucher_id=calm)["risk_level"] == "unknown"
    assert check(app, voucher_id=leaked)["risk_level"] == "high"


def is_redeemable(pretix, organizer, code):
    """Asks the shop, as a buyer would."""
    answer = HTTP.get(f"{pretix.url}/{organizer.slug}/live/redeem", params={"voucher": code})
    return answer.status_code == 200


def watch(app, **settings):
    app.add_operator()
    app.restart(MIRROR_SYNC_SECONDS="1", **settings)


@pytest.mark.long
def test_the_watch_raises_one_alert_and_a_person_stops_the_code(
    app, pretix, organizer, live, leaked, page, mailbox, address
):
    smtp = {"SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}", "MAIL_FROM": "mcp@example.org"}
    watch(app, NOTIFY_EMAIL=address, **smtp)
    [notice] = wait_for("the notice", lambda: mailbox.texts_to(address))
    assert f"Voucher #{leaked}" in notice and "LEAKED" not in notice
    [(seen,)] = app.sql("SELECT seen_at FROM alerts")
    latest = live.add_order(positions=[{"item": live.ticket, "voucher": "LEAKED"}])
    wait_for("the next look", lambda: app.sql("SELECT seen_at FROM alerts") != [(seen,)])
    assert (len(app.sql("SELECT * FROM alerts")), len(mailbox.texts_to(address))) == (1, 1)

    sign_in(page, re.search(r"http\S+", notice)[0])
    expect(page.get_by_role("heading", name="Voucher LEAKED may have leaked")).to_be_visible()
    expect(page.get_by_role("link", name=latest)).to_be_visible()
    assert (page.locator(".band").count(), page.locator(".alarm").count()) == (31, 1)
    page.get_by_role("button", name="Disable the voucher").click()
    expect(page.get_by_text("Waiting for approval")).to_be_visible()
    assert app.proxy.writes == [] and is_redeemable(pretix, organizer, "LEAKED")
    page.get_by_role("button", name="Approve and run now").click()
    expect(page.get_by_text("It was applied in pretix as shown.")).to_be_visible()
    assert not is_redeemable(pretix, organizer, "LEAKED")
    page.get_by_role("link", name="Inbox").click()
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()


def test_a_muted_code_raises_nothing_until_it_is_watched_again(app, live, leaked, page):
    watch(app)
    sign_in(page, app.url)
    page.get_by_role("link", name="Voucher LEAKED may have leaked").click()
    page.get_by_role("button", name="Mute").click()
    expect(page.get_by_text("Muted until")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    order = {"positions": [{"item": live.ticket, "voucher": "LEAKED"}]}
    live.add_order(**order)
    until = check(app, voucher_id=leaked)["muted_until"]
    assert until[:10] == str((ago() + timedelta(7)).date())
    assert "may have leaked" not in page.request.get(app.url).text()
    assert len(app.sql("SELECT * FROM alerts")) == 1
    page.get_by_role("button", name="Watch it again").click()
    expect(page.get_by_role("button", name="Mute")).to_be_visible()
    for path in ("/", "/sales/live"):
        assert "Voucher LEAKED may have leaked" in page.request.get(app.url + path).text()
    assert len(app.sql("SELECT * FROM alerts")) == 1
    with app.database() as database:
        assert "LEAKED" not in "".join(database.iterdump()) + app.log.read_text()

    app.sql("UPDATE alerts SET muted_until = 1")
    live.add_order(**order)
    wait_for("an incident after the muting", lambda: len(app.sql("SELECT * FROM alerts")) == 2)


OPEN_ALERTS = "SELECT voucher, tag FROM alerts WHERE NOT is_stopped"


@pytest.mark.parametrize("tag", [None, "flyer"])
def test_vouchers_that_were_extended_in_pretix_are_still_watched(app, organizer, live, tag):
    over = ago(days=1)
    if tag:
        code, uses = None, add_vouchers(organizer, live, 30, tag=tag, valid_until=over)[:25]
    else:
        code = voucher(live, "LONGER", valid_until=over.isoformat())
        uses = [code] * 25
    add_sales(organizer, live, daily(3, range(20)))
    assert spikes(app)["results"] == []
    assert app.sql("SELECT * FROM mirror_vouchers WHERE valid_until IS NOT NULL")
    with scopes_disabled():
        organizer.model.events.get().vouchers.update(valid_until=ago(days=-9))
    add_sales(organizer, live, [Sale(voucher=one, discount=TEN) for one in uses])
    watch(app)
    assert wait_for("the alert", lambda: app.sql(OPEN_ALERTS)) == [(code, tag)]


def test_a_leak_that_goes_on_after_disable_was_undone_raises_a_new_alert(app, live, leaked):
    watch(app)
    wait_for("the alert", lambda: app.sql(OPEN_ALERTS))
    stop = app.with_approval("disable_voucher", event="live", voucher_id=leaked)
    wait_for("its end", lambda: not app.sql(OPEN_ALERTS))
    app.with_approval("undo_action", pending_action_id=stop["pending_action_id"])
    live.add_order(positions=[{"item": live.ticket, "voucher": "LEAKED"}])
    assert wait_for("a new alert", lambda: app.sql(OPEN_ALERTS)) == [(leaked, None)]
    assert sum(record["event"] == "alerted" for record in app.audit()) == 2


def test_a_leaked_batch_of_single_use_codes_is_stopped_as_one(app, organizer, live, page):
    codes = add_vouchers(organizer, live, 30, tag="flyer")
    sales = [sale for n, code in enumerate(codes[:25]) for sale in daily(1, [n // 24 * 15], code)]
    add_sales(organizer, live, daily(5, range(20)) + sales)
    with scopes_disabled():
        organizer.model.events.get().vouchers.filter(pk__in=codes[:25]).update(redeemed=1)
    partner = voucher(live, "PARTNER", tag="flyer")
    found = spikes(app)
    assert (found["results"], found["tags"][0]["up_to_uses"]) == ([], 3)
    assert [(t["tag"], t["uses_left"], t["discount_at_risk"]) for t in found["tags"]] == [
        ("flyer", 5, "50.00")
    ]
    watch(app)
    sign_in(page, app.url)
    page.get_by_role("link", name="The batch tagged “flyer”").click()
    page.get_by_role("button", name="Disable this batch").click()
    expect(page.get_by_role("heading", name="1 other with more uses stays valid")).to_be_visible()
    page.get_by_role("button", name="Approve and run now").click()
    expect(page.get_by_text("5 of 5 done")).to_be_visible()
    assert [one["id"] for one in live.all("vouchers/", active="true")] == [partner]
    app.refused("conflict", "disable_voucher", event="live", tag="flyer", up_to_uses=3)
    wait_for("the end of the alert", lambda: app.sql("SELECT 1 FROM alerts WHERE is_stopped"))
