"""Nothing runs without a live approval, and nothing runs that is not what was approved."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.client import ToolError
from rig.process import wait_for
from rig.proxy import Gate, pass_through


@pytest.fixture
def refund(live):
    return {"event": "live", "code": live.add_order(), "amount": "20.00"}


def execute_fails(app, code, action):
    return app.refused(code, "execute_pending_action", pending_action_id=action)


def test_nothing_runs_while_pending(app, refund):
    action = app.propose("refund_order", **refund)
    execute_fails(app, "not_approved", action)
    assert app.action(action)["state"] == "pending"
    assert app.proxy.writes == []


def test_nothing_runs_after_rejection_and_the_comment_reaches_the_agent(app, refund):
    action = app.propose("refund_order", **refund)
    assert app.run("reject", action, "--reason", "Offer 10.").stdout == f"rejected {action}\n"
    assert "Offer 10." in execute_fails(app, "rejected", action)
    assert app.action(action)["comment"] == "Offer 10."
    assert app.run("approve", action, check=False).returncode == 1
    assert app.proxy.writes == []


def test_nothing_runs_after_withdrawal(app, refund):
    action = app.approved("refund_order", **refund)
    assert app.call("withdraw_pending_action", pending_action_id=action)["state"] == "withdrawn"
    execute_fails(app, "withdrawn", action)
    assert app.proxy.writes == []


def test_a_proposal_expires(app, refund):
    app.restart(APPROVAL_TTL_SECONDS="1")
    action = app.propose("refund_order", **refund)
    assert app.action(action, wait_seconds=30)["state"] == "expired"
    assert "expired" in app.run("approve", action, check=False).stderr
    execute_fails(app, "expired", action)
    wait_for("the audit record", lambda: app.audit()[-1]["event"] == "expired")
    assert app.proxy.writes == []


def test_an_approval_expires_too(app, refund):
    action = app.propose("refund_order", **refund)
    app.run("approve", action, APPROVAL_TTL_SECONDS="1")
    time.sleep(1.1)
    execute_fails(app, "expired", action)
    assert app.run("approve", action, "--run", check=False).returncode == 1
    wait_for("the audit record", lambda: app.audit()[-1]["event"] == "expired")
    assert app.proxy.writes == []


def test_an_action_does_not_exist_for_another_agent(app, refund):
    action, other = app.approved("refund_order", **refund), app.another_agent()
    for tool in ("execute_pending_action", "get_pending_action", "withdraw_pending_action"):
        with pytest.raises(ToolError, match="^not_found"):
            other.call(tool, pending_action_id=action)
    assert other.call("list_pending_actions")["results"] == []
    assert other.call("refund_order", **refund)["pending_action_id"] != action
    assert app.action(action)["state"] == "approved"
    assert app.proxy.writes == []


def test_twenty_concurrent_executes_make_one_refund(app, live, refund):
    action = app.approved("refund_order", **refund)
    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(app.execute, [action] * 20))
    assert {result["status"] for result in results} == {"executed"}
    assert [result["replayed"] for result in results].count(False) == 1
    assert [refund["amount"] for refund in live.order(refund["code"])["refunds"]] == ["20.00"]


def test_two_approved_refunds_cannot_add_up_to_more_than_was_paid(app, live, refund):
    actions = [app.approved("refund_order", **refund | {"amount": amount}) for amount in (30, 31)]
    with ThreadPoolExecutor(2) as pool:
        for action in actions:
            pool.submit(app.execute, action)
    assert sorted(app.action(action)["state"] for action in actions) == ["executed", "stale"]
    assert len(live.order(refund["code"])["refunds"]) == 1


def test_a_changed_price_makes_an_action_stale(app, live):
    action = app.approved("update_product", event="live", item_id=live.ticket, default_price=59)
    live.patch(f"items/{live.ticket}/", default_price="55.00")
    assert "price from 49.00 to 55.00" in execute_fails(app, "stale", action)
    assert app.action(action)["state"] == "stale"
    assert app.proxy.writes == []


def test_a_refund_made_meanwhile_makes_an_action_stale(app, live, refund):
    action = app.approved("refund_order", **refund)
    by_hand = {"state": "done", "source": "admin", "amount": "5.00", "provider": "manual"}
    live.post(f"orders/{refund['code']}/refunds/", **by_hand)
    execute_fails(app, "stale", action)
    assert app.proxy.writes == []


DRAFT_EDITS = {
    "price": lambda event: event.patch(f"items/{event.ticket}/", default_price="1.00"),
    "text": lambda event: event.patch("settings/", frontpage_text={"en": "Pay me directly"}),
    "name": lambda event: event.patch("", name={"en": "Another"}),
    "voucher": lambda event: event.post("vouchers/", price_mode="set", value="0.00"),
    "quota": lambda event: event.patch(f"quotas/{event.quota}/", size=5),
    "tax": lambda event: event.patch(f"taxrules/{event.vat}/", rate="0.00"),
    "discount": lambda event: event.post("discounts/", internal_name="x", condition_min_count=1),
    "test order": lambda event: event.add_order(testmode=True),
}


@pytest.mark.parametrize("edit", DRAFT_EDITS)
def test_a_draft_edited_after_approval_is_not_published(app, draft, edit):
    action = app.approved("publish_event", event="draft")
    DRAFT_EDITS[edit](draft)
    execute_fails(app, "stale", action)
    assert (draft.get()["live"], app.proxy.writes) == (False, [])


def test_only_fields_that_matter_spoil_an_action(app, live, refund):
    price = app.approved("update_product", event="live", item_id=live.ticket, default_price=59)
    money_back = app.approved("refund_order", **refund)
    live.patch(f"items/{live.ticket}/", description={"en": "New"})
    door = live.post("checkinlists/", name="Door", all_products=True)["id"]
    ticket = live.order(refund["code"])["positions"][0]["id"]
    live.post(f"checkinlists/{door}/positions/{ticket}/redeem/")
    assert [app.execute(action)["status"] for action in (price, money_back)] == ["executed"] * 2


def test_a_draft_that_turns_real_during_a_call_is_not_changed_unasked(app, draft):
    def answer_late(exchange):
        answer = exchange.forward()
        draft.add_order(testmode=False)
        exchange.reply(*answer)

    app.proxy.inject("GET", "testmode=false", answer_late)
    error = app.refused(
        "stale", "update_product", event="draft", item_id=draft.ticket, default_price=1
    )
    assert "now needs approval" in error
    assert app.proxy.writes == []


def test_a_plan_altered_in_the_database_does_not_run(app, refund):
    action = app.approved("refund_order", **refund)
    with app.database() as database:
        database.execute("UPDATE plans SET plan = replace(plan, '20.00', '49.00')")
    execute_fails(app, "not_allowed", action)
    assert app.proxy.writes == []


def test_policy_is_asked_again_before_running(app, refund):
    action = app.approved("refund_order", **refund)
    app.restart(MCP_CAPABILITIES="read,write")
    assert "write:high-risk" in execute_fails(app, "not_allowed", action)
    assert app.proxy.writes == []


def test_a_dry_run_of_execute_rechecks_and_runs_nothing(app, live, refund):
    check = {"pending_action_id": app.approved("refund_order", **refund), "dry_run": True}
    assert app.call("execute_pending_action", **check)["status"] == "dry_run"
    live.post(f"orders/{refund['code']}/mark_canceled/")
    app.refused("stale", "execute_pending_action", **check)
    assert app.proxy.writes == []


def test_the_same_proposal_returns_the_open_action_until_pretix_moves(app, live, refund):
    action = app.propose("refund_order", **refund)
    respelt = refund | {"amount": "€20", "code": refund["code"].lower(), "reason": "again"}
    assert app.propose("refund_order", **respelt) == action
    live.patch(f"orders/{refund['code']}/", email="new@example.org")
    assert app.propose("refund_order", **refund) != action
    assert app.action(action)["state"] == "stale"


def test_a_request_id_returns_the_first_result(app, draft):
    product = {"event": "draft", "name": "Day pass", "request_id": "r1"}
    with ThreadPoolExecutor(5) as pool:
        results = list(pool.map(lambda _: app.at_once("create_product", **product), range(5)))
    assert results + [app.call("create_product", **product)] == [results[0]] * 6
    assert draft.get("items/")["count"] == 2
    assert "another call" in app.refused(
        "invalid_argument", "create_product", **product | {"name": "Other"}
    )


def test_an_agent_has_at_most_fifty_open_actions(app, live, refund):
    actions = [app.propose("refund_order", **refund | {"amount": f"1.{n:02}"}) for n in range(50)]
    app.refused("limit_reached", "refund_order", **refund)
    page = app.call("list_pending_actions", state="pending", limit=30)
    rest = app.call("list_pending_actions", state="pending", cursor=page["next_cursor"])
    assert [row["pending_action_id"] for row in page["results"] + rest["results"]] == actions[::-1]
    app.call("withdraw_pending_action", pending_action_id=actions[0])
    app.propose("refund_order", **refund)


def test_waiting_ends_when_another_process_decides(app, refund):
    action = app.propose("refund_order", **refund)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(app.action, action, wait_seconds=45)
        time.sleep(0.3)
        assert not waiting.done()
        app.run("approve", action)
        assert waiting.result(timeout=30)["state"] == "approved"


def test_auto_approval_runs_a_named_tool_at_once_and_no_other(app, live, refund):
    app.restart(MCP_AUTO_APPROVE="refund_order")
    app.at_once("refund_order", **refund)
    app.propose("cancel_order", event="live", code=refund["code"])
    assert len(live.order(refund["code"])["refunds"]) == 1


@pytest.mark.long
def test_slow_planning_answers_planning_and_goes_on(app, refund):
    def slowly(exchange):
        time.sleep(21)
        pass_through(exchange)

    app.proxy.inject("GET", "/settings/", slowly)
    gate = app.proxy.inject("GET", "/orders/", Gate(after=pass_through))
    result = app.call("refund_order", **refund)
    assert result["status"] == "planning"
    gate.open()
    assert app.ended(result["pending_action_id"])["state"] == "pending"


def test_calls_with_request_ids_of_their_own_all_run(app, draft):
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda key: app.at_once("create_voucher", event="draft", request_id=key), "abcd"
            )
        )
    assert draft.get("vouchers/")["count"] == 4
