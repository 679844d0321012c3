"""Waiting for a person by task, and by asking the client to open the approval page."""

from queue import Queue

import pytest
from playwright.sync_api import expect

from rig.process import wait_for
from rig.proxy import Gate, answer_with, pass_through
from rig.shop import HTTP
from support.app import sign_in
from support.sdks import TASKS, python_host, typescript_host
from support.sessions import decide, fields_of, session_of

BY_TASK = {"extensions": {TASKS: {}}}
BY_PAGE = {"elicitation": {"url": {}}}
ACCEPT = {"approval_page": {"action": "accept", "content": {"approved": True}}}


def ask(agent, capabilities, method, **params):
    version, prefix = "2026-07-28", "io.modelcontextprotocol/"
    meta = {"protocolVersion": version, "clientCapabilities": capabilities}
    params["_meta"] = {prefix + key: value for key, value in meta.items()}
    headers = agent.headers | {"MCP-Protocol-Version": version, "Mcp-Method": method}
    headers["Mcp-Name"] = params.get("name") or params["taskId"]
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    answer = HTTP.post(agent.url, json=message, headers=headers).json()
    return answer.get("result") or answer["error"]


@pytest.fixture
def refund(live):
    return {"event": "live", "code": live.add_order(), "amount": "5.00"}


def refunds(live, refund):
    return [one["amount"] for one in live.order(refund["code"])["refunds"]]


@pytest.mark.parametrize("way", ["task", "elicitation"])
@pytest.mark.parametrize("host", [python_host, typescript_host])
def test_an_official_sdk_completes_an_approval(app, live, page, refund, in_thread, host, way):
    app.add_operator()
    pages = Queue()
    call = in_thread(host, app, way, "refund_order", refund, pages.put)
    wait_for("the page", lambda: not pages.empty() or call.done() and call.result())
    sign_in(page, pages.get())
    expect(page.get_by_role("heading", level=1)).to_contain_text("Refund 5.00 EUR")
    assert not call.done() and refunds(live, refund) == []
    page.get_by_role("button", name="Approve", exact=True).click()
    assert call.result(timeout=60)["status"] == "executed"
    assert refunds(live, refund) == ["5.00"]


def test_a_task_outlives_a_restart_and_nothing_that_the_client_says_approves_it(app, live, refund):
    both = BY_TASK | BY_PAGE
    task = ask(app.agent, both, "tools/call", name="refund_order", arguments=refund)["taskId"]

    def poll(agent=app.agent):
        return ask(agent, both, "tasks/get", taskId=task)

    request = poll()["inputRequests"]["approval_page"]["params"]
    assert (request["mode"], request["url"]) == ("url", f"{app.url}/actions/{task}")
    ask(app.agent, both, "tasks/update", taskId=task, inputResponses=ACCEPT)
    app.restart()
    assert poll()["status"] == "working" and app.proxy.writes == []
    app.run("approve", task)
    app.run("pause")
    assert poll(app.another_agent())["code"] == -32602
    assert "paused" in poll()["statusMessage"] and app.proxy.writes == []
    app.run("resume")
    wait_for("its end", lambda: poll()["status"] == "completed")
    assert poll()["result"]["structuredContent"]["status"] == "executed"
    assert refunds(live, refund) == ["5.00"]


def test_a_task_ends_when_it_is_rejected_cancelled_or_approved_for_later(app, live, refund):
    def start():
        return ask(app.agent, BY_TASK, "tools/call", name="refund_order", arguments=refund)[
            "taskId"
        ]

    def poll(task):
        return ask(app.agent, BY_TASK, "tasks/get", taskId=task)

    app.run("reject", rejected := start())
    result = poll(rejected)["result"]
    assert result["isError"] and result["content"][0]["text"].startswith("rejected")
    ask(app.agent, BY_TASK, "tasks/cancel", taskId=(cancelled := start()))
    assert (poll(cancelled)["status"], app.action(cancelled)["state"]) == ("cancelled", "withdrawn")
    session, later = session_of(app, "pia"), start()
    tomorrow = app.sql("SELECT strftime('%Y-%m-%dT12:00', 'now', '+2 days')")[0][0]
    form = fields_of(session, f"/actions/{later}") | {"verdict": "approve", "run_at": tomorrow}
    session.post(f"/actions/{later}", data=form)
    assert "for later" in poll(later)["result"]["structuredContent"]["next_step"]
    decide(session, later, "take_back")
    assert poll(later)["status"] == "completed"
    app.call("withdraw_pending_action", pending_action_id=later)
    assert poll(later)["status"] == "completed"

    unseen = start()
    session.post(f"/actions/{unseen}", data=form | fields_of(session, f"/actions/{unseen}"))
    ask(app.agent, BY_TASK, "tasks/cancel", taskId=unseen)
    assert (app.action(unseen)["state"], app.proxy.writes) == ("withdrawn", [])


def test_a_task_says_that_pretix_is_down_and_does_not_keep_trying(app, live, refund):
    task = ask(app.agent, BY_TASK, "tools/call", name="refund_order", arguments=refund)["taskId"]
    app.run("approve", task)
    app.proxy.inject("GET", "/", answer_with(503), times=1000)

    def status():
        return ask(app.agent, BY_TASK, "tasks/get", taskId=task)["statusMessage"]

    wait_for("the cause", lambda: "503" in status())
    records = len(app.audit())
    assert "503" in status() and len(app.audit()) == records


@pytest.mark.long
def test_a_long_action_becomes_a_task(app, draft):
    gate = app.proxy.inject("POST", "/categories/", Gate(after=pass_through))
    call = {"name": "create_category", "arguments": {"event": "draft", "name": "Bar"}}
    task = ask(app.agent, BY_TASK, "tools/call", **call)["taskId"]
    gate.open()
    wait_for(
        "its end",
        lambda: ask(app.agent, BY_TASK, "tasks/get", taskId=task)["status"] == "completed",
    )
    assert len(draft.all("categories/")) == 1


def test_other_clients_and_a_user_who_declines_get_the_usual_answer(app, live, refund):
    call = {"name": "refund_order", "arguments": refund}
    usual = app.call("refund_order", **refund)
    for capabilities in ({}, {"elicitation": {}}, {"elicitation": {"form": {}}}):
        assert ask(app.agent, capabilities, "tools/call", **call)["structuredContent"] == usual
    state = ask(app.agent, BY_PAGE, "tools/call", **call)["requestState"]
    declined = {"requestState": state, "inputResponses": {"approval_page": {"action": "decline"}}}
    assert ask(app.agent, BY_PAGE, "tools/call", **call, **declined)["structuredContent"] == usual

    # Neither a read nor another agent can be made to run it.
    app.run("approve", usual["pending_action_id"])
    resumed = {"requestState": state, "inputResponses": ACCEPT}
    assert ask(app.agent, BY_PAGE, "tools/call", name="list_events", **resumed)["structuredContent"]
    assert ask(app.another_agent(), BY_PAGE, "tools/call", **call, **resumed)["isError"]
    assert app.proxy.writes == []
