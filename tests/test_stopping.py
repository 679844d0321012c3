"""Once someone says stop, no further request leaves."""

import time

import pytest
from playwright.sync_api import expect

from rig.client import Client
from rig.process import wait_for
from rig.proxy import Gate, pass_through
from support.app import sign_in
from support.awkward import use_policy
from support.bulk import Cancellation
from support.sessions import decide, session_of


def await_stop(app, action):
    told = "SELECT 1 FROM actions WHERE id = ? AND stop_cause IS NOT NULL"
    wait_for("the stop", lambda: app.sql(told, action))


def test_stop_on_the_page_ends_it_after_the_request_in_flight(app, cancellation, page):
    app.add_operator()
    gate = cancellation.run_until_third()
    sign_in(page, f"{app.url}/actions/{cancellation.id}")
    page.get_by_role("button", name="Stop").click(no_wait_after=True)
    await_stop(app, cancellation.id)
    gate.open()
    expect(page.get_by_text("It was stopped by olga.")).to_be_visible()
    assert app.ended(cancellation.id)["state"] == "partial"
    assert cancellation.in_pretix() == "cr cr c p p"
    assert ("stopped", "operator:olga") in [(one["event"], one["actor"]) for one in app.audit()]


@pytest.mark.parametrize("way", ["shell", "agent"])
def test_so_do_the_shell_and_the_agent(app, cancellation, way, in_thread):
    gate, id = cancellation.run_until_third(), cancellation.id
    if way == "shell":
        stopping = in_thread(lambda: app.run("stop", id).stdout)
    else:
        stopping = in_thread(lambda: app.call("withdraw_pending_action", pending_action_id=id))
    await_stop(app, id)
    gate.open()
    assert "Only 2 of 5 changes went through, and 1 more in part" in str(stopping.result())
    assert cancellation.in_pretix() == "cr cr c p p"


def test_revoking_the_agent_stops_its_action(app, organizer, live):
    app.agent = Client(app.url, app.another_agent("night").token)
    cancellation = Cancellation(app, organizer, live)
    gate = cancellation.run_until_third()
    app.run("agent", "revoke", "night")
    gate.open()
    wait_for("its end", lambda: app.sql("SELECT state FROM actions") == [("partial",)])
    assert cancellation.in_pretix() == "cr cr c p p"


@pytest.mark.long
def test_stop_works_while_changes_are_paused_and_while_no_server_runs(app, cancellation):
    gate = cancellation.run_until_third()
    app.run("pause")
    gate.open()
    app.stop()
    assert "sends nothing more" in app.run("stop", cancellation.id).stdout
    app.start()
    assert app.ended(cancellation.id)["state"] == "partial"
    assert cancellation.in_pretix() == "cr cr c p p"


def test_stopped_before_anything_is_applied_it_is_withdrawn(app, cancellation, in_thread):
    gate = cancellation.run_until("GET", f"/orders/{cancellation.codes[0]}/")
    stopping = in_thread(lambda: app.run("stop", cancellation.id).stdout)
    await_stop(app, cancellation.id)
    gate.open()
    assert "it is withdrawn" in stopping.result() and app.proxy.writes == []


def test_an_action_that_has_ended_cannot_be_stopped(app, draft):
    action = app.at_once("create_category", event="draft", name="Bar")["pending_action_id"]
    assert "It has ended" in app.run("stop", action, check=False).stderr
    app.refused("conflict", "withdraw_pending_action", pending_action_id=action)


def test_a_waiting_action_says_who_stopped_it(app, live):
    action = app.propose("create_category", event="live", name="Bar")
    app.run("stop", action)
    assert "stopped by an administrator" in app.action(action)["problem"]


def test_a_pause_while_the_checks_are_read_holds_the_write(app, live):
    code = live.add_order()
    action = app.approved("refund_order", event="live", code=code, amount=5)
    gate = app.proxy.inject("GET", f"/orders/{code}/", Gate(after=pass_through))
    app.in_background(action)
    gate.await_request()
    app.run("pause")
    gate.open()
    time.sleep(2)
    assert app.proxy.writes == []
    assert "has paused all changes" in app.action(action)["next_step"]
    app.run("resume")
    assert app.ended(action)["state"] == "executed"


@pytest.mark.parametrize("loss", [["remove", "ben"], ["role", "ben", "viewer"]], ids=str)
def test_an_approval_lapses_with_its_operators_right(app, live, loss):
    ben, eve = session_of(app, "ben"), session_of(app, "eve")
    his, hers = (app.propose("create_category", event="live", name=name) for name in "ab")
    decide(ben, his, "approve")
    decide(eve, hers, "approve")
    app.run("operator", *loss)
    app.refused("not_approved", "execute_pending_action", pending_action_id=his)
    assert app.execute(hers)["status"] == "executed"
    decide(eve, his, "approve")
    assert app.execute(his)["status"] == "executed"


def test_so_does_the_first_of_two_even_if_the_name_is_given_again(app, live):
    use_policy(app, '[[rule]]\ntools = ["create_category"]\nthen = "ask_two"\n')
    ben, eve = session_of(app, "ben"), session_of(app, "eve")
    action = app.propose("create_category", event="live", name="Bar")
    decide(ben, action, "approve")
    app.run("operator", "remove", "ben")
    new_ben = session_of(app, "ben")
    decide(eve, action, "approve")
    assert app.action(action)["state"] == "pending"
    decide(new_ben, action, "approve")
    approvals = app.sql("SELECT actor FROM approvals ORDER BY at")
    assert approvals == [("operator:eve",), ("operator:ben",)]
    assert app.execute(action)["status"] == "executed"


def test_removing_its_approver_stops_a_running_action(app, cancellation):
    decide(session_of(app, "ben"), cancellation.id, "approve")
    session_of(app, "eve")
    gate = cancellation.run_until_third()
    app.run("operator", "remove", "ben")
    gate.open()
    assert "approved it no longer may" in app.ended(cancellation.id)["problem"]
    assert cancellation.in_pretix() == "cr cr c p p"
