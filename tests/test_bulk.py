"""One approval for one intention."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from rig.process import wait_for
from rig.proxy import Gate, answer_with, drop_answer
from rig.shop import Event
from support.app import sign_in
from support.bulk import MANY, add_paid_orders


def price(event, item, amount):
    return {
        "tool": "update_product",
        "arguments": {"event": event.slug, "item_id": item, "default_price": amount},
    }


@pytest.mark.long
def test_many_orders_are_cancelled_in_the_background_across_a_crash(app, organizer, shop, page):
    series = Event(shop, "series", has_subevents=True)
    date = series.add_date()
    codes = add_paid_orders(organizer, series, MANY, date)
    app.add_operator()
    proposal = app.call(
        "cancel_orders", event="series", subevent=date, refund="manual", send_email=False
    )
    action, total = proposal["pending_action_id"], f"{49 * MANY}.00 EUR refund"
    assert total in proposal["preview"] and len(proposal["preview"]) < 21_000
    interrupted, throttled, changed, refused = codes[MANY // 5 :: MANY // 5]
    series.post(
        f"orders/{changed}/refunds/", state="done", source="admin", amount=1, provider="manual"
    )
    app.proxy.inject("POST", f"{refused}/mark_canceled/", answer_with(400, b'{"detail": "No."}'))
    app.proxy.inject("POST", f"{throttled}/mark_canceled/", answer_with(429, Retry_After="1"))
    gate = app.proxy.inject("POST", f"{interrupted}/refunds/", Gate(before=drop_answer))

    sign_in(page, proposal["approval_url"])
    expect(page.get_by_role("heading", level=1)).to_contain_text(
        f"Cancel {MANY} tickets in {MANY} orders"
    )
    expect(page.get_by_text(f"{MANY * 49:,}.00 EUR refund")).to_be_in_viewport()
    page.get_by_role("button", name="Approve and run now").click()
    wait_for("the order to crash on", gate.reached.is_set, seconds=300)
    expect(page.get_by_text(f"{MANY // 5} of {MANY} done")).to_be_visible()
    assert app.action(action)["progress"]["done"] == MANY // 5
    app.kill()
    gate.open()
    app.start()

    app.with_approval("update_product", event="series", item_id=series.ticket, default_price=50)
    assert app.action(action)["state"] == "executing", (
        "a small change does not wait for the large one"
    )
    ended = app.ended(action)
    assert ended["state"] == "partial"
    assert ended["progress"] == {
        "total": MANY,
        "done": MANY - 2,
        "skipped": 1,
        "failed": 1,
        "unknown": 0,
    }
    assert [(step["step"], step["state"]) for step in ended["steps"]] == [
        (f"Cancel order {changed}", "skipped"),
        (f"Cancel order {refused}", "failed"),
    ]
    assert app.execute(action)["status"] == "partial"
    expect(page.locator("#skipped")).to_contain_text(changed)
    expect(page.locator("#failed")).to_contain_text(refused)
    held = Counter(
        (o["status"], *(r["amount"] for r in o["refunds"])) for o in series.all("orders/")
    )
    assert held == {("c", "49.00"): MANY - 2, ("p", "1.00"): 1, ("p",): 1}


@pytest.mark.long
def test_5000_orders_fit_in_one_action_and_more_are_refused_at_once(app, organizer, shop):
    series = Event(shop, "series", has_subevents=True)
    date = series.add_date()
    codes = add_paid_orders(organizer, series, 5001, date)
    assert "5001" in app.refused("invalid_argument", "cancel_orders", event="series", codes=codes)
    assert "5001" in app.refused("invalid_argument", "cancel_orders", event="series", subevent=date)
    assert not any("page=2" in path for path in app.proxy.paths)
    series.post(f"orders/{codes[0]}/mark_canceled/", send_email=False)
    result = app.call("cancel_orders", event="series", subevent=date, refund=True)
    assert result["status"] in ("planning", "awaiting_approval")
    # Waiting on an action that is planned already would wait for its approval.
    read = app.ended if result["status"] == "planning" else app.action
    planned = read(result["pending_action_id"])
    assert (planned["state"], planned["progress"]["total"]) == ("pending", 5000)
    assert len(planned["preview"]) < 21_000


def test_bundled_changes_show_their_totals_and_take_one_approval(app, live):
    codes = [live.add_order() for _ in range(2)]
    refunds = [
        {"tool": "refund_order", "arguments": {"event": "live", "code": c, "amount": 10}}
        for c in codes
    ]
    result = app.with_approval(
        "propose_changes", title="Rain", changes=[*refunds, price(live, live.ticket, 39)]
    )
    assert result["preview"].index("20.00 EUR refund") < result["preview"].index(
        f"on order {codes[0]}"
    )
    assert [len(live.order(code)["refunds"]) for code in codes] == [1, 1]
    assert live.get(f"items/{live.ticket}/")["default_price"] == "39.00"


def test_a_bundle_is_as_strict_as_its_strictest_part(app, live, draft):
    app.at_once("propose_changes", title="x", changes=[price(draft, draft.ticket, 1)])
    app.propose(
        "propose_changes",
        title="x",
        changes=[price(draft, draft.ticket, 2), price(live, live.ticket, 2)],
    )
    assert draft.get(f"items/{draft.ticket}/")["default_price"] == "1.00"
    app.restart(MCP_CAPABILITIES="read,write", MCP_AUTO_APPROVE="propose_changes")
    app.propose("propose_changes", title="x", changes=[price(live, live.ticket, 3)])
    publish = {"tool": "publish_event", "arguments": {"event": "draft"}}
    app.refused("not_allowed", "propose_changes", title="x", changes=[publish])


def test_one_stale_part_stops_the_whole_bundle(app, live):
    other = live.add_product("Other", "5.00")
    action = app.approved(
        "propose_changes", title="x", changes=[price(live, live.ticket, 1), price(live, other, 1)]
    )
    live.patch(f"items/{other}/", default_price="6.00")
    app.refused("stale", "execute_pending_action", pending_action_id=action)
    assert app.proxy.writes == []


def test_changes_that_overlap_are_refused(app, draft):
    def call(tool, **arguments):
        return {"tool": tool, "arguments": {"event": "draft", **arguments}}

    code = draft.add_order(testmode=True)
    ticket = draft.order(code)["positions"][0]["id"]
    for changes in [
        [price(draft, draft.ticket, 1), price(draft, draft.ticket, 2)],
        [call("refund_order", code=code, amount=30), call("refund_order", code=code, amount=31)],
        [call("cancel_orders", codes=[code]), call("block_ticket", position_id=ticket)],
        [call("edit_attendee", position_id=ticket, attendee_name=name) for name in ("Al", "Bo")],
        [call("publish_event"), call("create_voucher")],
        [call("create_voucher", item=draft.ticket), price(draft, draft.ticket, 999)],
    ]:
        assert "overlap" in app.refused(
            "invalid_argument", "propose_changes", title="x", changes=changes
        )
    for tool in ("get_order", "execute_pending_action", "propose_changes"):
        assert "changes[0]" in app.refused(
            "invalid_argument", "propose_changes", title="x", changes=[call(tool)]
        )
    app.at_once(
        "propose_changes",
        title="x",
        changes=[call("update_event", name="New"), price(draft, draft.ticket, 1)],
    )
