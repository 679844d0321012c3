"""The mirror ends up equal to pretix, whatever happens while it reads."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest

from rig.history import Sale, add_sales, ago
from rig.process import wait_for
from rig.proxy import Gate, answer_with, drop_request, pass_through
from rig.shop import HTTP, Event
from support.app import sign_in
from support.bulk import change_orders
from support.sums import paid, part, refunded, summary_of
from support.world import PERSONAL, PHONE, SECRET, World

MANUAL_REFUND = {"source": "admin", "provider": "manual", "state": "done", "payment": 1}


def summary(app, **arguments):
    return app.call("sales_summary", event="live", **arguments)


def old_sales(count):
    return [Sale(ago(days=3, minutes=number)) for number in range(count)]


def mirrored(app):
    return set(app.sql("SELECT code, status, total, paid, refunded, tickets FROM mirror_orders"))


def in_pretix(event):
    return {
        (o["code"], o["status"])
        + tuple(int(sum * 100) for sum in (Decimal(o["total"]), paid(o), refunded(o)))
        + (len(o["positions"]),)
        for o in event.all("orders/", ordering="code")
    }


def order_reads(app):
    return [path for path in app.proxy.paths if "/orders/" in path]


@pytest.mark.long
def test_edits_refunds_deletions_ties_and_a_kill_during_syncs(app, organizer, live):
    rng, tie = random.Random(5), ago(days=2)
    placed = [ago(days=3, seconds=n) for n in range(90)] + [tie] * 170 + [ago(days=1)] * 55
    sales = [Sale(at, tickets=2, fields={"testmode": n % 4 == 0}) for n, at in enumerate(placed)]
    codes = add_sales(organizer, live, sales)
    doomed, untouched = codes[::4], [code for n, code in enumerate(codes) if n % 4]
    for pool in (doomed, untouched):
        rng.shuffle(pool)
    kill = Gate()

    def meddle(exchange):
        """Changes pretix between any two pages."""
        if len(order_reads(app)) == 5:
            return kill(exchange)
        live.send("DELETE", f"orders/{doomed.pop()}/")
        live.post(f"orders/{untouched.pop()}/mark_canceled/", send_email=False)
        live.post(f"orders/{untouched.pop()}/refunds/", amount="7.00", **MANUAL_REFUND)
        ticket = live.order(untouched.pop())["positions"][0]["id"]
        live.send("DELETE", f"orderpositions/{ticket}/")
        live.add_order(paid=rng.random() < 0.5)
        return pass_through(exchange)

    fault = app.proxy.inject("GET", "modified_since", meddle, times=22)
    app.restart(MIRROR_SYNC_SECONDS="1")
    kill.await_request()
    app.kill()
    kill.open()
    read_before = len(order_reads(app))
    app.start()
    wait_for("the first sync", lambda: summary(app)["complete"])
    assert "since=1970" not in order_reads(app)[read_before], "it resumes"
    # Without a sweep, nothing but refunds and deletions may be amiss.
    assert set(codes) - set(codes[::4]) | set(doomed) <= {row[0] for row in mirrored(app)}
    app.restart(MIRROR_SWEEP_SECONDS="1")
    wait_for("the meddling", lambda: not any(f.times for f in app.proxy.faults if f.act is fault))
    wait_for("equality", lambda: mirrored(app) == in_pretix(live), seconds=120)
    assert part(summary(app)) == summary_of(live.all("orders/", testmode="false"))


def test_a_report_catches_up_with_one_request_that_callers_share(app, organizer, live):
    add_sales(organizer, live, old_sales(60))
    assert summary(app)["tickets"] == 60
    live.add_order()
    app.proxy.paths.clear()
    assert summary(app)["tickets"] == 61
    assert len(app.proxy.paths) == 1
    gate = app.proxy.inject("GET", "/orders/", Gate(after=pass_through))
    with ThreadPoolExecutor(11) as pool:
        first = pool.submit(summary, app)
        gate.await_request()
        others = [pool.submit(summary, app) for _ in range(10)]
        time.sleep(2)
        gate.open()
        assert {call.result()["tickets"] for call in [first, *others]} == {61}
    assert len(app.proxy.paths) == 3


def test_our_own_refund_shows_at_once_although_pretix_does_not_stamp_it(app, organizer, live):
    [code] = add_sales(organizer, live, old_sales(1))
    change_orders(organizer, [code], total=40)
    assert app.call("list_open_balances", event="live")["results"][0]["due"] == "-9.00"
    stamp = live.order(code)["last_modified"]
    app.with_approval("refund_order", event="live", code=code, amount=9)
    assert live.order(code)["last_modified"] == stamp
    assert summary(app)["revenue"]["refunded"] == "9.00"
    app.with_approval("update_product", event="live", item_id=live.ticket, name="Renamed")
    assert summary(app, by_item=True)["by_item"][0]["item_name"] == "Renamed"


def test_a_webhook_from_pretix_causes_a_read_and_is_not_believed(app, shop, organizer, live):
    [code] = add_sales(organizer, live, old_sales(1))
    app.restart(PRETIX_WEBHOOK_PASSWORD="hook-password")
    summary(app)
    url = f"{app.url}/webhooks/pretix"
    shop.post(
        "webhooks/",
        enabled=True,
        all_events=True,
        limit_events=[],
        target_url=url.replace("//", "//pretix:hook-password@"),
        action_types=["pretix.event.order.refund.created"],
    )
    live.post(f"orders/{code}/refunds/", amount="5.00", **MANUAL_REFUND)
    wait_for("the refund", lambda: app.sql("SELECT 1 FROM mirror_orders WHERE refunded = 500"))
    lie = {"organizer": organizer.slug, "event": "live", "code": code, "action": "order.deleted"}
    assert HTTP.post(url, json=lie).status_code == 401
    auth = ("", "hook-password")
    assert HTTP.post(url, content=b"[", auth=auth).status_code == 400
    for changed in ({}, {"code": "MADEUP"}, {"event": "other"}):
        assert HTTP.post(url, json=lie | changed, auth=auth).status_code == 200
    assert summary(app)["orders"]["paid"] == 1
    assert not any("MADEUP" in path or "other" in path for path in app.proxy.paths)


def test_a_result_says_since_when_it_may_miss_a_refund_and_an_operator_can_find_it(
    app, organizer, live, page
):
    [code] = add_sales(organizer, live, old_sales(1))
    summary(app)
    app.sql("UPDATE mirror_events SET swept_at = swept_at - 60000")
    before = summary(app)
    live.post(f"orders/{code}/refunds/", amount=9, **MANUAL_REFUND)
    missing = summary(app)
    assert (missing["revenue"]["kept"], missing["swept_at"]) == ("49.00", before["swept_at"])
    app.add_operator()
    sign_in(page, f"{app.url}/sales/live")
    page.get_by_role("button", name="Read all orders again").click()
    wait_for("the sweep", lambda: summary(app).get("swept_at") not in (None, before["swept_at"]))
    assert summary(app)["revenue"]["kept"] == "40.00"
    page.reload()
    page.get_by_text("9.00 EUR refunded").wait_for()


def test_an_order_committed_long_after_its_stamp_is_found(app, organizer, live):
    live.add_order()
    summary(app)
    add_sales(organizer, live, [Sale(ago(minutes=2))])
    assert summary(app)["tickets"] == 1
    app.sql("UPDATE mirror_events SET rechecked_at = 0")
    wait_for("the recheck", lambda: summary(app)["tickets"] == 2)


def test_a_deleted_test_order_is_gone_at_once(app, live):
    codes = [live.add_order(testmode=True) for _ in range(2)]
    assert summary(app, include_test_orders=True)["tickets"] == 2
    live.send("DELETE", f"orders/{codes[0]}/")
    assert summary(app, include_test_orders=True)["tickets"] == 1


def test_with_pretix_down_the_mirror_answers_and_says_so(app, live):
    live.add_order()
    before = summary(app)
    app.proxy.inject("GET", "/", drop_request, times=1000)
    app.restart()
    after = summary(app)
    assert (after["tickets"], after["complete"], after["current"]) == (1, True, False)
    assert after["as_of"] <= before["as_of"] and "pretix could not be read" in after["warning"]
    app.refused("pretix_unavailable", "sales_summary", event="unseen")


@pytest.mark.long
def test_an_unfinished_first_sync_answers_with_its_progress(app, organizer, live):
    add_sales(organizer, live, old_sales(120))
    app.proxy.inject("GET", "modified_since", pass_through)
    app.proxy.inject("GET", "modified_since", answer_with(429, Retry_After="90"))
    result = summary(app)
    assert (result["complete"], result["current"], "as_of" in result) == (False, False, False)
    assert result["progress"] == {"orders_read": 50, "orders_total": 120}
    # This call waits its 40 s, in which pretix is left alone as it asked.
    asked = len(order_reads(app))
    assert "too low" in summary(app)["warning"]
    assert len(order_reads(app)) == asked


def test_the_event_asked_about_goes_first(app, shop, organizer):
    small = Event(shop, "live")
    large = Event(shop, "large", date_from=(ago() + timedelta(400)).isoformat())
    add_sales(organizer, small, old_sales(200))
    add_sales(organizer, large, old_sales(1500))
    app.restart(MIRROR_SYNC_SECONDS="60")
    wait_for("the background", lambda: order_reads(app))
    assert summary(app)["tickets"] == 200
    own = [n for n, path in enumerate(order_reads(app)) if "/live/" in path]
    assert own[-1] - own[0] <= len(own) + 1
    wait_for("both", lambda: len(mirrored(app)) == 1700, seconds=120)


def test_the_mirror_holds_nothing_personal_and_only_allowed_events(app, shop, mailbox):
    world = World(app, shop, mailbox)
    voucher = world.voucher()
    world.order()
    world.live.add_order(positions=[{"item": world.live.ticket, "voucher": voucher["code"]}])
    app.restart(MIRROR_SYNC_SECONDS="1", NUDGE_CONSENT_QUESTION="diet")
    wait_for("both", lambda: app.sql("SELECT count(synced_at) FROM mirror_events") == [(2,)])
    stored = b"".join(file.read_bytes() for file in app.folder.glob("*.sqlite3*")).lower()
    assert len(mirrored(app)) == 2
    for marker in (PERSONAL, SECRET, PHONE[3:], "example.org"):
        assert marker.encode() not in stored
    app.restart(PRETIX_EVENT_ALLOWLIST="series")
    wait_for("the purge", lambda: app.sql("SELECT slug FROM mirror_events") == [("series",)])
    assert app.sql("SELECT * FROM mirror_lines") == []
