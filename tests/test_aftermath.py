"""An action that has not gone as planned says what happened, and its rest can be finished."""

import pytest
from playwright.sync_api import expect

from rig.process import wait_for
from rig.proxy import answer_with, pass_through
from rig.shop import Event
from support.app import sign_in
from support.awkward import account, refunds, said, use_policy
from support.bulk import add_paid_orders

REFUSAL = answer_with(400, b'{"detail": "No."}')


@pytest.fixture
def stopped(app, live, cancellation, in_thread):
    """Of five orders, one is done, one skipped, one half done, and two never started."""
    live.patch(f"orders/{cancellation.codes[1]}/", email="new@example.org")
    gate = cancellation.run_until_third()
    stopping = in_thread(lambda: app.run("stop", cancellation.id))
    wait_for("the stop", lambda: app.sql("SELECT 1 FROM actions WHERE stop_cause IS NOT NULL"))
    gate.open()
    stopping.result()
    assert cancellation.in_pretix() == "cr p c p p"
    return cancellation


def test_the_agent_is_told_each_orders_fate_and_the_true_totals(app, stopped):
    told, codes = app.action(stopped.id), stopped.codes
    counts = {"done": 1, "skipped": 1, "half_done": 1, "never_started": 2}
    assert told["progress"] == {"total": 5, "failed": 0, "unknown": 0} | counts
    states = [change["state"] for change in told["unfinished"]]
    assert states == ["skipped", "half_done", "never_started", "never_started"]
    assert told["unfinished"][1]["missing"] == [f"Refund 49.00 EUR on order {codes[2]}"]
    for result in (told["result"], app.execute(stopped.id)):
        assert set(said({"preview": "\n".join(result["applied"])}, "Money")) == {
            "49.00 EUR refund",
            "98.00 EUR in cancelled sales",
            "49.00 EUR left to pay back",
        }
    assert told["preview"].startswith("Only part of this was applied.")


def test_so_is_the_operator_who_then_finishes_the_rest(app, stopped, page, mailbox):
    app.add_operator()
    sign_in(page, app.url)
    expect(page.locator(".entry")).to_contain_text("49.00 EUR refund")
    expect(page.locator(".entry")).not_to_contain_text("245.00")
    page.locator(".entry").click()
    codes = stopped.codes
    expect(page.locator("#applied")).to_contain_text("49.00 EUR refund")
    expect(page.locator("#skipped")).to_contain_text(codes[1])
    expect(page.locator("#half_done")).to_contain_text(
        f"Missing: Refund 49.00 EUR on order {codes[2]}"
    )
    expect(page.locator("#never_started")).to_contain_text(codes[4])
    page.get_by_role("button", name="Finish the rest").click()
    expect(page.get_by_text("147.00 EUR refund")).to_be_visible()
    expect(page.get_by_text("This leaves out 1 change")).to_contain_text(codes[1])
    assert stopped.in_pretix() == "cr p c p p"
    page.get_by_role("button", name="Approve and run now").click()
    wait_for("the rest", lambda: stopped.in_pretix() == "cr p cr cr cr")
    page.get_by_role("link", name="an earlier action").click()
    expect(page.get_by_text("The rest has been proposed")).to_be_visible()
    expect(page.get_by_role("button", name="Finish the rest")).to_have_count(0)


def test_the_agent_proposes_the_rest_once_and_under_the_same_policy(app, stopped):
    rest = {"finish_action": stopped.id}
    with pytest.raises(Exception, match="not_found"):
        app.another_agent().call("propose_changes", **rest)
    use_policy(app, '[[rule]]\ntools = ["cancel_orders"]\nthen = "refuse"\n')
    app.refused("not_allowed", "propose_changes", **rest)
    use_policy(app, "")
    app.run("reject", app.propose("propose_changes", **rest))
    result = app.with_approval("propose_changes", **rest)
    assert "147.00 EUR refund" in said(result, "Money") and "differences" not in result
    assert stopped.in_pretix() == "cr p cr cr cr"
    assert result["pending_action_id"] in app.refused("conflict", "propose_changes", **rest)


def test_cancelling_again_refunds_the_half_done_order_and_spoils_a_waiting_rest(app, stopped):
    rest = app.approved("propose_changes", finish_action=stopped.id)
    again = app.with_approval("cancel_orders", **stopped.call)
    assert "and refund 1 order that an earlier action cancelled" in again["preview"]
    app.refused("stale", "execute_pending_action", pending_action_id=rest)
    assert stopped.in_pretix() == "cr cr cr cr cr"
    app.refused("conflict", "cancel_orders", **stopped.call)


def test_so_does_cancelling_a_date_again(app, organizer, shop):
    series = Event(shop, "series", has_subevents=True)
    date = series.add_date()
    call = {"event": "series", "subevent": date, "refund": "manual"}
    codes = add_paid_orders(organizer, series, 2, date)
    app.proxy.inject("POST", f"{codes[0]}/refunds/", REFUSAL)
    assert app.execute(app.approved("cancel_orders", **call))["progress"]["half_done"] == 1
    assert said(app.with_approval("cancel_orders", **call), "Money") == ["49.00 EUR refund"]
    assert [refunds(series, code) for code in codes] == [[("49.00", "created")]] * 2


@pytest.fixture
def half_a_guest_list(app, live):
    """Of Ada, Bob and Cy, only Ada has got her order."""
    use_policy(app, '[[rule]]\ntools = ["create_order"]\nthen = "run"\n')
    for name in ("ada", "bob", "cy"):
        app.proxy.inject("POST", "/orders/", pass_through if name == "ada" else REFUSAL)
    guests = "Name,Email\nAda,ada@example.org\nBob,bob@example.org\nCy,\n"
    result = app.call("create_order", event="live", item=live.ticket, guest_list=guests)
    assert (result["status"], result["progress"]["failed"]) == ("partial", 2)
    return result["pending_action_id"]


def guests_of(event):
    return sorted(order["invoice_address"]["name"] for order in event.all("orders/"))


def test_the_rest_of_a_guest_list_leaves_out_who_has_an_order_by_now(app, live, half_a_guest_list):
    bob = {"name": "Bob", "email": "BOB@example.org"}
    app.at_once("create_order", event="live", item=live.ticket, orders=[bob])
    rest = app.at_once("propose_changes", finish_action=half_a_guest_list)
    assert "leaves out 1 change" in rest["preview"] and "differences" not in rest
    assert guests_of(live) == ["Ada", "Bob", "Cy"]


def test_an_operator_sees_the_rest_first_even_if_policy_lets_it_run(
    app, live, page, half_a_guest_list
):
    app.add_operator()
    sign_in(page, f"{app.url}/actions/{half_a_guest_list}")
    page.get_by_role("button", name="Finish the rest").click()
    expect(page.get_by_role("button", name="Approve and run now")).to_be_visible()
    assert guests_of(live) == ["Ada"]


def test_after_a_restore_the_rest_may_have_run(app, live, half_a_guest_list):
    app.run("backup", "copy.db")
    app.stop()
    app.put_back("copy.db")
    app.start()
    app.run("resume")
    rest = app.call("propose_changes", finish_action=half_a_guest_list)
    assert "may have run already" in rest["approval_reasons"][0]


def test_the_agent_cannot_undo_a_stop_by_finishing_the_rest(app, stopped):
    assert "stopped by an administrator" in app.execute(stopped.id)["problem"]
    use_policy(app, '[[rule]]\ntools = ["cancel_orders"]\nthen = "run"\n')
    rest = app.call("propose_changes", finish_action=stopped.id)
    assert "stopped by an administrator" in rest["approval_reasons"][-1]
    assert stopped.in_pretix() == "cr p c p p"


def test_an_action_that_was_running_in_a_backup_calls_nothing_never_started(
    app, cancellation, page
):
    app.add_operator()
    gate = cancellation.run_until_third()
    app.run("backup", "copy.db")
    gate.open()
    app.ended(cancellation.id)
    app.stop()
    app.put_back("copy.db")
    app.start()
    counts = {"total": 5, "skipped": 0, "failed": 0}
    assert app.action(cancellation.id)["progress"] == counts | {"done": 2, "unknown": 3}
    sign_in(page, f"{app.url}/actions/{cancellation.id}")
    expect(page.get_by_text("Never started")).to_have_count(0)
    page.get_by_label("It was applied").check()
    page.get_by_role("button", name="Record this for good").click()
    expect(page.get_by_text("5 of 5 done")).to_be_visible()
    assert "unfinished" not in app.action(cancellation.id)


def test_the_rest_of_one_refund_is_its_second_step(app, live):
    code = live.add_order()
    action = app.approved("refund_order", event="live", code=code, amount=20)
    app.proxy.inject("POST", "/refunds/", REFUSAL)
    app.refused("partial", "execute_pending_action", pending_action_id=action)
    assert "Money: 20.00 EUR refund" not in app.action(action)["result"]["applied"]
    rest = app.with_approval("propose_changes", finish_action=action)
    assert said(rest, "Money") == ["20.00 EUR refund"]
    assert (account(live, code), refunds(live, code)) == (("p", "29.00"), [("20.00", "created")])


def test_a_rest_that_somebody_has_finished_by_hand_is_not_proposed(app, live):
    code = live.add_order()
    action = app.approved("refund_order", event="live", code=code, amount=20)
    app.proxy.inject("POST", "/refunds/", REFUSAL)
    app.refused("partial", "execute_pending_action", pending_action_id=action)
    live.post(f"orders/{code}/refunds/", state="done", source="admin", amount=20, provider="manual")
    assert "has changed" in app.refused("conflict", "propose_changes", finish_action=action)


@pytest.mark.parametrize("expiry", ["before the restore", "after it"])
def test_a_restored_approval_whose_time_has_passed_may_have_run(app, live, page, expiry):
    call = {"event": "live", "code": live.add_order(), "amount": 5}
    app.add_operator()
    action = app.approved("refund_order", **call)
    app.run("backup", "copy.db")
    app.execute(action)
    app.stop()
    app.put_back("copy.db")
    if expiry == "after it":
        app.start()
    app.sql("UPDATE actions SET expires_at = 1")
    app.restart(MCP_AUTO_APPROVE="refund_order")
    app.run("resume")
    refusal = app.refused("unknown_outcome", "execute_pending_action", pending_action_id=action)
    assert "may have run already" in refusal and "othing was changed" not in refusal
    assert "outcome is unknown" in app.call("refund_order", **call)["approval_reasons"][0]
    sign_in(page, f"{app.url}/actions/{action}")
    expect(page.get_by_text("may have run already")).to_be_visible()
    expect(page.get_by_text("Nothing was changed")).to_have_count(0)
    assert len(live.order(call["code"])["refunds"]) == 1


@pytest.mark.parametrize("left_by", ["a crash", "a task that died"])
def test_no_action_stays_planning(app, live, left_by):
    action = app.propose("create_category", event="live", name="Bar")
    planning = "UPDATE actions SET state = 'planning', plan_digest = '', expires_at = ?"
    if left_by == "a crash":
        app.kill()
        app.sql(planning, 10**14)
        app.start()
    else:
        app.sql(planning, 1)
    ended = app.ended(action)
    assert ended["state"] == "failed" and "while it was planning" in ended["problem"]
