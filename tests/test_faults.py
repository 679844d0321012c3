"""Lost answers, odd answers and crashes never apply a step twice, nor pass for success."""

import json
import signal
import time
from http.client import HTTPConnection

import httpx2
import pytest

from rig.organizer import EVENT_PERMISSIONS
from rig.process import wait_for
from rig.proxy import (
    Gate,
    answer_with,
    commit_then_502,
    commit_then_forget,
    drop_answer,
    drop_request,
    forget_while,
    pass_through,
)
from support.awkward import forget_and_muddle

ALWAYS = 1000
VOID = "/api/v1/version"


class Refund:
    """An approved refund of two steps: lower the total, then record the refund."""

    def __init__(self, app, event, **arguments):
        self.app, self.event, self.code = app, event, event.add_order()
        self.id = app.approved("refund_order", event="live", code=self.code, amount=20, **arguments)

    def start(self):
        self.app.in_background(self.id)

    def crash_at(self, gate):
        self.start()
        gate.await_request()
        self.app.kill()
        gate.open()
        self.app.start()

    def fails(self, code):
        return self.app.refused(code, "execute_pending_action", pending_action_id=self.id)

    def in_pretix(self):
        order = self.event.order(self.code)
        return order["total"], [refund["amount"] for refund in order["refunds"]]

    def assert_ran_once(self):
        assert self.app.ended(self.id)["state"] == "executed"
        assert self.in_pretix() == ("29.00", ["20.00"])


@pytest.fixture
def refund(app, live):
    return Refund(app, live)


PASSING_FAULTS = {
    "answer dropped after the commit": drop_answer,
    "request dropped": drop_request,
    "502 after the commit": commit_then_502,
    "500 after the commit": commit_then_forget,
    "500 before the commit": answer_with(500),
    "429": answer_with(429, Retry_After="1"),
    "409": answer_with(409, b'{"detail": "Server was too busy."}'),
}


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_fault_at_each_step_still_gives_one_refund(app, refund, fault):
    for step in ("/change/", "/refunds/"):
        app.proxy.inject("POST", step, PASSING_FAULTS[fault])
    assert app.execute(refund.id)["created"]["amount"] == "20.00"
    refund.assert_ran_once()
    keys = [write.key for write in app.proxy.writes if write.path != VOID]
    assert len(set(keys)) == len(keys), "a repeat has a key of its own"


@pytest.mark.parametrize("step", ["/change/", "/refunds/"])
@pytest.mark.parametrize("moment", ["before sending", "after sending"])
def test_kill_9_around_a_request(app, refund, step, moment):
    gate = Gate(before=drop_request if moment == "before sending" else drop_answer)
    app.proxy.inject("POST", step, gate)
    refund.crash_at(gate)
    refund.assert_ran_once()


def test_kill_9_before_any_step_is_recorded(app, refund):
    gate = app.proxy.inject("GET", "/orders/", Gate())
    refund.crash_at(gate)
    refund.assert_ran_once()


def test_kill_9_after_the_answer_and_before_recording_it(app, refund):
    gate = app.proxy.inject("POST", "/refunds/", Gate(after=pass_through))
    refund.start()
    gate.await_request()
    with app.database() as database:
        database.execute("BEGIN IMMEDIATE")
        gate.open()
        time.sleep(0.3)
        app.kill()
        assert database.execute("SELECT state FROM steps WHERE step = 1").fetchone() == ("sending",)
    app.start()
    refund.assert_ran_once()


def test_a_request_that_arrives_after_its_repeat_changes_nothing(app, refund):
    gate = app.proxy.inject("POST", "/refunds/", Gate(after=drop_answer))
    refund.start()
    gate.await_request()
    app.kill()
    app.start()
    refund.assert_ran_once()
    gate.open()
    refund.assert_ran_once()


@pytest.mark.parametrize("step", ["/change/", "/refunds/"])
@pytest.mark.parametrize("failing", ["the repeat", "the late request"])
def test_nor_if_one_of_the_two_ends_in_a_500_which_frees_its_key(app, refund, step, failing):
    late, repeat = Gate(after=pass_through), Gate(after=pass_through)
    first, second = (repeat, late) if failing == "the repeat" else (late, repeat)
    first.after = commit_then_forget
    for gate in (late, repeat):
        app.proxy.inject("POST", step, gate)
    refund.start()
    late.await_request()
    app.kill()
    app.start()
    repeat.await_request()
    first.open()
    second.open()
    refund.assert_ran_once()


def test_nor_if_a_gateway_answered_502_while_it_still_held_the_request(app, refund):
    late = Gate(before=answer_with(502), after=commit_then_forget)
    repeat = Gate(after=pass_through)
    for gate in (late, repeat):
        app.proxy.inject("POST", "/refunds/", gate)
    refund.start()
    repeat.await_request()
    late.open()
    repeat.open()
    refund.assert_ran_once()


def test_a_crash_after_voiding_a_key_does_not_fail_the_step(app, refund):
    app.proxy.inject("POST", "/refunds/", drop_request)
    gate = app.proxy.inject("POST", VOID, Gate(before=drop_answer))
    refund.crash_at(gate)
    refund.assert_ran_once()


def test_a_step_is_not_repeated_until_pretix_itself_has_voided_the_key(app, refund):
    late = app.proxy.inject("POST", "/refunds/", Gate(after=pass_through))
    refusal = answer_with(405, b'{"detail": "POST is not allowed."}')
    app.proxy.inject("POST", VOID, refusal, times=2)
    refund.start()
    late.await_request()
    app.kill()
    app.start()
    refund.assert_ran_once()
    late.open()
    refund.assert_ran_once()


def test_a_request_given_up_on_cannot_arrive_late(app, live, refund):
    gate = app.proxy.inject("POST", "/change/", Gate(after=drop_answer))
    refund.start()
    gate.await_request()
    app.kill()
    live.patch(f"orders/{refund.code}/", email="changed@example.org")
    app.start()
    assert app.ended(refund.id)["state"] == "stale"
    gate.open()
    assert refund.in_pretix() == ("49.00", [])


def test_sigterm_finishes_the_step_in_flight_and_the_next_start_goes_on(app, refund):
    gate = app.proxy.inject("POST", "/change/", Gate(after=pass_through))
    refund.start()
    gate.await_request()
    app.process.send_signal(signal.SIGTERM)
    wait_for("the stop", lambda: "stopping" in app.log.read_text())
    gate.open()
    assert app.process.wait(30) == 0
    with app.database() as database:
        assert database.execute("SELECT state FROM steps").fetchall() == [("done",)]
    app.start()
    refund.assert_ran_once()


def test_sigterm_answers_an_agent_that_is_waiting(app, live):
    action = app.propose("refund_order", event="live", code=live.add_order(), amount=5)
    params = {"pending_action_id": action, "wait_seconds": 45}
    params = {"name": "get_pending_action", "arguments": params}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    connection = HTTPConnection("127.0.0.1", app.port, timeout=30)
    headers = app.agent.headers | {"Content-Type": "application/json"}
    connection.request("POST", "/mcp", json.dumps(message), headers)
    # The first has been accepted and read by the time that a later call has been to pretix.
    app.call("list_events")
    app.stop()
    assert json.load(connection.getresponse())["result"]["structuredContent"]["state"] == "pending"
    connection.close()


def test_a_client_that_hangs_up_does_not_stop_the_execution(app, refund):
    gate = app.proxy.inject("POST", "/change/", Gate(after=pass_through))
    params = {"name": "execute_pending_action", "arguments": {"pending_action_id": refund.id}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    with pytest.raises(httpx2.ReadTimeout):
        httpx2.post(app.agent.url, json=message, headers=app.agent.headers, timeout=1)
    gate.open()
    refund.assert_ran_once()


NOT_FROM_PRETIX = {
    "redirect": answer_with(302, Location="/api/v1/organizers/"),
    "redirect that keeps the method": answer_with(307, Location="/api/v1/organizers/"),
    "page with 200": answer_with(200),
    "page with 403": answer_with(403),
    "page with 502": answer_with(502),
}


@pytest.mark.parametrize("answer", sorted(NOT_FROM_PRETIX.keys() - {"page with 502"}))
def test_a_redirect_or_a_web_page_is_not_success(app, refund, answer):
    app.proxy.inject("POST", "/", NOT_FROM_PRETIX[answer], times=ALWAYS)
    refund.fails("pretix_unavailable")
    assert app.action(refund.id)["state"] == "failed"
    assert refund.in_pretix() == ("49.00", [])
    assert all(write.path.endswith(("/change/", VOID)) for write in app.proxy.writes)


@pytest.mark.parametrize("answer", NOT_FROM_PRETIX)
def test_nor_is_it_data(app, live, answer):
    app.proxy.inject("GET", "/", NOT_FROM_PRETIX[answer], times=ALWAYS)
    assert "Hello" not in app.refused("pretix_unavailable", "search_orders", event="live")


def test_what_cannot_be_settled_is_unknown_and_is_not_sent_again(app, refund):
    app.proxy.inject("POST", "/refunds/", forget_and_muddle(refund.event, refund.code))
    for _ in range(2):
        assert "Do not repeat it" in refund.fails("unknown_outcome")
    assert [step["state"] for step in app.action(refund.id)["steps"]] == ["done", "unknown"]
    assert refund.in_pretix() == ("29.00", ["20.00"])


def test_repeating_a_call_with_an_unknown_outcome_needs_approval(app, draft):
    app.proxy.inject("POST", "/items/", forget_while(lambda: draft.add_product("Other", "1.00")))
    app.refused("unknown_outcome", "create_product", event="draft", name="Day pass")
    app.propose("create_product", event="draft", name="Day pass")
    assert draft.get("items/")["count"] == 3


def test_a_creation_that_pretix_forgot_is_proven_by_what_it_holds(app, draft):
    app.proxy.inject("POST", "/items/", commit_then_forget)
    created = app.at_once("create_product", event="draft", name="Day pass")["created"]
    assert [row["id"] for row in draft.all("items/")] == [draft.ticket, created["id"]]


def test_somebody_elses_creation_does_not_pass_for_ours(app, draft):
    def another_instead(exchange):
        draft.add_product("Other", "1.00")
        answer_with(500)(exchange)

    app.proxy.inject("POST", "/items/", another_instead)
    app.refused("unknown_outcome", "create_product", event="draft", name="Day pass")


def test_a_mail_that_pretix_forgot_stays_unknown_and_is_not_sent_again(app, live, mailbox, address):
    code = live.add_order(email=address)
    app.proxy.inject("POST", "/resend_link/", commit_then_forget)
    app.refused("unknown_outcome", "resend_order_email", event="live", code=code)
    assert len(mailbox.texts_to(address)) == 1


def test_after_a_502_no_repeat_leaves_until_the_key_is_void(app, refund):
    late = Gate(before=answer_with(502), after=commit_then_forget)
    app.proxy.inject("POST", "/refunds/", late)
    app.proxy.inject("POST", VOID, answer_with(502), times=3)
    app.execute(refund.id)
    late.open()
    refund.assert_ran_once()
    first, *voidings, repeat = app.proxy.writes[1:]
    assert [(write.path, write.key) for write in voidings] == [(VOID, first.key)] * 4
    assert repeat.key != first.key


def test_nor_does_it_count_as_failed_while_a_late_copy_can_arrive(app, refund):
    late = Gate(before=answer_with(502), after=drop_answer)
    app.proxy.inject("POST", "/refunds/", late)
    app.proxy.inject("POST", "/", pass_through)
    app.proxy.inject("POST", "/", answer_with(502), times=ALWAYS)
    refund.start()
    wait_for("the halt", lambda: "not said what became" in app.action(refund.id).get("problem", ""))
    assert "not partial" in app.refused("conflict", "propose_changes", finish_action=refund.id)
    assert all(write.path == VOID for write in app.proxy.writes[2:])
    late.open()
    refund.assert_ran_once()


@pytest.mark.parametrize("arrival", ["before the restart", "after it"])
def test_a_request_sent_with_an_earlier_token_is_never_repeated(app, organizer, refund, arrival):
    is_early = arrival == "before the restart"
    gate = Gate(before=drop_answer) if is_early else Gate(after=drop_answer)
    app.proxy.inject("POST", "/refunds/", gate)
    refund.start()
    gate.await_request()
    app.kill()
    app.restart(PRETIX_API_TOKEN=organizer.new_token(EVENT_PERMISSIONS))
    assert app.ended(refund.id)["state"] == ("executed" if is_early else "unknown")
    gate.open()
    assert refund.in_pretix() == ("29.00", ["20.00"])


@pytest.mark.parametrize("guest", [{}, {"name": "Ada"}], ids=str)
def test_a_strangers_order_does_not_pass_for_a_guests(app, live, guest):
    def another_instead(exchange):
        exchange.body = json.dumps(json.loads(exchange.body) | {"email": "x@example.org"}).encode()
        exchange.headers.replace_header("Content-Length", str(len(exchange.body)))
        commit_then_forget(exchange)

    action = app.approved("create_order", event="live", item=live.ticket, orders=[guest])
    app.proxy.inject("POST", "/orders/", another_instead)
    app.refused("unknown_outcome", "execute_pending_action", pending_action_id=action)


def test_a_guests_own_order_is_proven(app, live):
    guest = {"name": "Ada Lovelace", "email": "Ada@example.org"}
    action = app.approved("create_order", event="live", item=live.ticket, orders=[guest])
    app.proxy.inject("POST", "/orders/", commit_then_forget)
    assert app.execute(action)["created"]["results"][0]["code"] == live.all("orders/")[0]["code"]


def test_a_field_change_is_settled_by_looking_at_it(app, draft):
    app.proxy.inject("PATCH", "/items/", commit_then_forget)
    result = app.at_once("update_product", event="draft", item_id=draft.ticket, default_price=10)
    assert result["updated"]["default_price"] == "10.00"
    assert [write.method for write in app.proxy.writes if write.path != VOID] == ["PATCH"]


def test_an_outage_does_not_use_up_the_approval(app, refund):
    app.proxy.inject("GET", "/", answer_with(503), times=ALWAYS)
    refund.fails("pretix_unavailable")
    assert app.action(refund.id)["state"] == "approved"
    app.proxy.faults.clear()
    app.execute(refund.id)
    refund.assert_ran_once()


def test_a_refused_later_step_is_reported_as_partial(app, live):
    # pretix refunds a bank transfer only when the payer's IBAN is on file.
    refund = Refund(app, live, provider="original")
    assert "Only 1 of 2 steps" in refund.fails("partial")
    assert [step["state"] for step in app.action(refund.id)["steps"]] == ["done", "failed"]
    assert refund.in_pretix() == ("29.00", [])


def test_a_refund_finished_by_hand_during_a_crash_is_not_made_again(app, live, refund):
    gate = app.proxy.inject("POST", "/change/", Gate(before=drop_answer))
    refund.start()
    gate.await_request()
    app.kill()
    gate.open()
    by_hand = {"state": "done", "source": "admin", "amount": "20.00", "provider": "manual"}
    live.post(f"orders/{refund.code}/refunds/", **by_hand)
    app.start()
    assert app.ended(refund.id)["state"] == "partial"
    assert refund.in_pretix() == ("29.00", ["20.00"])


def test_a_gateway_that_refuses_the_question_does_not_make_a_write_failed(app, draft):
    app.proxy.inject("POST", "/items/", drop_answer)
    app.proxy.inject("GET", "idempotency_query", answer_with(403, b'{"message": "Forbidden"}'))
    app.at_once("create_product", event="draft", name="Day pass")
    assert draft.get("items/")["count"] == 2


def test_after_a_crash_the_step_in_flight_goes_before_older_actions(app, live):
    older, newer = (app.approved("create_category", event="live", name=name) for name in "ab")
    gate = app.proxy.inject("POST", "/categories/", Gate())
    start = "UPDATE actions SET state = 'executing' WHERE id = ?"
    app.sql(start, newer)
    gate.await_request()
    app.kill()
    app.sql(start, older)
    # Were the other to create its category first, the count could no longer vouch for this one.
    app.start()
    assert [app.ended(action)["state"] for action in (older, newer)] == ["executed"] * 2
    assert [row["name"]["en"] for row in live.all("categories/")] == ["b", "a"]
