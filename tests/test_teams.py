"""Policy files, budgets, two-person approval, roles, agents' limits and the pause switch."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from playwright.sync_api import expect

from rig.client import Client, ToolError
from rig.process import ROOT, wait_for
from rig.proxy import Gate, pass_through
from rig.shop import HTTP, Event
from support.app import sign_in
from support.bulk import add_paid_orders
from support.sessions import decide, fields_of, session_of

DOCUMENTED_POLICY = re.search(r"```toml\n(.+?)```", (ROOT / "docs/policy.md").read_text(), re.S)[1]


def use_policy(app, text=DOCUMENTED_POLICY):
    (app.folder / "policy.toml").write_text(text)
    app.restart(POLICY_FILE="policy.toml")


def large_refund(event):
    return {"event": event.slug, "code": event.add_order(tickets=11), "amount": 501}


def test_fifty_concurrent_small_refunds_cannot_exceed_the_budget(app, organizer, live):
    use_policy(app)
    codes = add_paid_orders(organizer, live, 50)
    with ThreadPoolExecutor(50) as pool:
        results = list(
            pool.map(
                lambda code: app.call("refund_order", event="live", code=code, amount=20), codes
            )
        )
    waiting = [result for result in results if result["status"] == "awaiting_approval"]
    assert len(waiting) == 40 and "200.00 EUR" in waiting[0]["approval_reasons"][0]
    ran = [app.ended(r["pending_action_id"])["state"] for r in results if r not in waiting]
    assert ran == ["executed"] * 10
    assert sum(len(order["refunds"]) for order in live.all("orders/")) == 10
    other = app.another_agent().call("refund_order", event="live", code=live.add_order(), amount=20)
    assert other["status"] == "executed"


def test_a_small_refund_cannot_carry_a_large_cancellation(app, live):
    use_policy(app)
    app.propose("refund_order", event="live", code=live.add_order(), amount=1, mark_canceled=True)


def test_a_voucher_budget_covers_discounts_only(app, live):
    use_policy(app)
    voucher = {"event": "live", "price_mode": "subtract", "item": live.ticket}
    app.at_once("create_voucher", value=10, max_usages=9, **voucher)
    app.propose("create_voucher", value=11, **voucher)
    app.propose("create_voucher", value=1, block_quota=True, **voucher)
    app.at_once("create_voucher", value=10, **voucher)
    assert live.get("vouchers/")["count"] == 2


def test_one_person_cannot_give_both_approvals(app, live, page):
    use_policy(app)
    refund = large_refund(live)
    action = app.propose("refund_order", **refund)
    ada, bo = session_of(app, "ada"), session_of(app, "bo", "approver")
    assert "shell does not count" in app.run("approve", action, check=False).stderr
    assert [decide(ada, action, verdict) for verdict in ("run", "run", "approve")] == [
        303,
        409,
        409,
    ]
    app.refused("not_approved", "execute_pending_action", pending_action_id=action)
    assert [decide(ada, action, "take_back"), decide(bo, action, "approve")] == [303, 303]
    assert (app.action(action)["state"], app.proxy.writes) == ("pending", [])

    sign_in(page, f"{app.url}/actions/{action}", "ada")
    expect(page.get_by_text("Two different people must approve this. bo has.")).to_be_visible()
    expect(page.get_by_text("Policy: rule “Large amounts”")).to_be_visible()
    page.get_by_role("button", name="Approve and run now").click()
    expect(page.get_by_text("Approved by bo and ada.")).to_be_visible()
    assert len(live.order(refund["code"])["refunds"]) == 1
    page.get_by_role("navigation").get_by_text("More").click()
    page.get_by_role("navigation").get_by_role("link", name="Policy").click()
    expect(page.get_by_role("row", name="Small refunds")).to_contain_text("up to 20.00 EUR")


def test_a_policy_tightened_after_approval_still_binds(app, live, draft):
    refund = app.approved("refund_order", **large_refund(live))
    deletion = app.approved("delete_event", event="draft")
    use_policy(app)
    assert "two people" in app.refused("stale", "execute_pending_action", pending_action_id=refund)
    app.refused("not_allowed", "execute_pending_action", pending_action_id=deletion)
    assert app.proxy.writes == []


def test_rules_go_by_event_and_agent_and_open_nothing_that_is_refused_outright(app, live, draft):
    use_policy(
        app,
        """
        [[rule]]
        events = ["draft"]
        agents = ["other"]
        then = "refuse"
        [[rule]]
        tools = ["update_event_settings", "refund_order", "disable_voucher"]
        then = "run"
        """,
    )
    app.at_once("create_voucher", event="draft")
    with pytest.raises(ToolError, match="rule “line 2” refuses"):
        app.another_agent().call("create_voucher", event="draft")
    app.at_once("update_event_settings", event="live", settings={"show_times": False})
    app.refused("not_allowed", "update_event_settings", event="live", settings={"mail_bcc": "x"})
    app.refused("invalid_argument", "refund_order", event="live", code=live.add_order(), amount=50)
    stopped = app.at_once("disable_voucher", event="live", voucher_id=live.post("vouchers/")["id"])
    app.propose("undo_action", pending_action_id=stopped["pending_action_id"])


@pytest.mark.parametrize(
    ("tool", "cause"), [("refund_ordr", "nearest is refund_order"), ("get_order", "only reads")]
)
def test_a_mistake_in_the_policy_stops_the_start_and_names_the_line(unstarted, tool, cause):
    (unstarted.folder / "p.toml").write_text(f'[[rule]]\nthen = "ask"\ntools = ["{tool}"]\n')
    error = unstarted.run("serve", check=False, POLICY_FILE="p.toml").stderr
    assert error.startswith("error: POLICY_FILE: p.toml: line 3: ") and cause in error


def test_pausing_stops_every_write_and_spends_no_approval(app, live, draft, page):
    app.add_operator()
    action = app.approved("refund_order", event="live", code=live.add_order(), amount=5)
    sign_in(page, app.url)
    page.get_by_role("button", name="Pause all changes").click()
    expect(page.get_by_text("paused, by olga")).to_be_visible()
    app.restart()
    app.refused("paused", "create_product", event="draft", name="New")
    app.refused("paused", "execute_pending_action", pending_action_id=action)
    assert "paused" in app.run("approve", action, "--run", check=False).stderr
    assert app.proxy.writes == []
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_role("button", name="Pause all changes")).to_be_visible()
    assert app.execute(action)["status"] == "executed"


def test_pausing_holds_a_bulk_action_at_its_next_step(app, organizer, live):
    codes = add_paid_orders(organizer, live, 5)
    action = app.approved("cancel_orders", event="live", codes=codes, send_email=False)
    gate = app.proxy.inject("POST", codes[1], Gate(after=pass_through))
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(app.execute, action)
        gate.await_request()
        app.run("pause")
        gate.open()
        wait_for("the step in flight", lambda: app.action(action)["progress"]["done"] == 2)
        assert app.action(action, wait_seconds=2)["state"] == "executing"
        assert len(app.proxy.writes) == 2
        app.run("resume")
        assert result.result()["progress"]["done"] == 5
    assert {order["status"] for order in live.all("orders/")} == {"c"}


def test_an_agent_is_held_to_its_own_limits_and_its_expiry(app, shop, live):
    Event(shop, "other")
    limits = ["--capabilities", "read,write", "--toolsets", "events,orders", "--events", "live"]
    app.agent = Client(
        app.url, app.run("agent", "add", "desk", *limits, "--days", "1").stdout.strip()
    )
    assert {"get_order", "mark_order_paid"} <= set(app.agent.tools)
    assert not {"refund_order", "list_products"} & set(app.agent.tools)
    assert [event["slug"] for event in app.call("list_events")["results"]] == ["live"]
    app.refused("not_allowed", "get_event", event="other")
    refund = {"event": "live", "code": live.add_order(), "amount": 1}
    app.refused("not_allowed", "refund_order", **refund)
    app.refused(
        "not_allowed",
        "propose_changes",
        title="x",
        changes=[{"tool": "refund_order", "arguments": refund}],
    )
    assert "never" not in app.run("agent", "list").stdout
    with app.database() as database:
        database.execute("UPDATE agents SET expires_at = expires_at - 86400000")
    assert HTTP.post(app.agent.url, json={}, headers=app.agent.headers).status_code == 401


def test_an_admin_adds_and_revokes_an_agent_in_the_browser(app, live, page):
    app.add_operator()
    sign_in(page, f"{app.url}/agents")
    page.get_by_label("Name").fill("desk")
    page.get_by_label("write", exact=True).check()
    page.get_by_role("button", name="Add agent").click()
    agent = Client(app.url, page.locator("#token").inner_text())
    assert "refund_order" not in agent.tools
    agent.call("update_product", event="live", item_id=live.ticket, default_price=1)
    page.goto(f"{app.url}/agents")
    assert agent.token not in page.content() and "Last used" in page.content()
    page.get_by_role("link", name="Revoke desk").click()
    page.get_by_role("button", name="Yes, revoke").click()
    expect(page.get_by_role("heading", name="Agents")).to_be_visible()
    expect(page.get_by_role("link", name="Revoke desk")).to_have_count(0)
    assert HTTP.post(agent.url, json={}, headers=agent.headers).status_code == 401
    assert app.run("pending").stdout == "Nothing is waiting.\n"


ROLES = ["viewer", "approver", "admin"]
OPEN_ROUTES = {
    "/login",
    "/login/passkey",
    "/login/passkey/challenge",
    "/login/{provider}",
    "/login/{provider}/callback",
    "/setup/{link}",
    "/static/{name}",
    "/healthz",
    "/readyz",
    "/metrics",
}
LEAST_ROLE = {
    ("GET", "/"): "viewer",
    ("GET", "/pulse"): "viewer",
    ("GET", "/history"): "viewer",
    ("GET", "/audit"): "viewer",
    ("GET", "/policy"): "viewer",
    ("GET", "/policy/try"): "admin",
    ("POST", "/policy/try"): "admin",
    ("GET", "/alerts/{id}"): "viewer",
    ("POST", "/alerts/{id}/disable"): "approver",
    ("POST", "/alerts/{id}/mute"): "approver",
    ("GET", "/nudges"): "viewer",
    ("GET", "/nudges/{id}"): "viewer",
    ("GET", "/nudges/{id}/orders"): "viewer",
    ("GET", "/nudges/{id}/stop"): "approver",
    ("POST", "/nudges/{id}/stop"): "approver",
    ("GET", "/sales"): "viewer",
    ("GET", "/sales/{event}"): "viewer",
    ("POST", "/sales/{event}"): "approver",
    ("GET", "/sales/{event}/{table}"): "viewer",
    ("GET", "/actions/{id}"): "viewer",
    ("POST", "/actions/{id}"): "approver",
    ("POST", "/actions/{id}/undo"): "approver",
    ("POST", "/actions/{id}/again"): "approver",
    ("GET", "/actions/{id}/edit"): "approver",
    ("POST", "/actions/{id}/edit"): "approver",
    ("POST", "/actions/{id}/settle"): "approver",
    ("POST", "/actions/{id}/seen"): "approver",
    ("POST", "/actions/{id}/stop"): "approver",
    ("POST", "/actions/{id}/finish"): "approver",
    ("POST", "/actions/{id}/test"): "approver",
    ("POST", "/actions/{id}/resend"): "approver",
    ("POST", "/actions/{id}/{part}/code"): "approver",
    ("GET", "/actions/{id}/{part}/picture"): "viewer",
    ("GET", "/actions/{id}/{part}/tables/{table}"): "viewer",
    ("GET", "/exports/{id}"): "viewer",
    ("POST", "/exports/{id}"): "viewer",
    ("POST", "/pause"): "approver",
    ("POST", "/resume"): "admin",
    ("GET", "/oauth/authorize"): "admin",
    ("POST", "/oauth/authorize"): "admin",
    ("GET", "/agents"): "admin",
    ("POST", "/agents"): "admin",
    ("POST", "/agents/revoke"): "admin",
    ("GET", "/agents/reads"): "admin",
    ("GET", "/agents/{id}"): "admin",
    ("POST", "/agents/{id}"): "admin",
    ("GET", "/agents/{id}/revoke"): "admin",
    ("GET", "/people"): "admin",
    ("POST", "/people"): "admin",
    ("GET", "/people/{id}"): "admin",
    ("POST", "/people/{id}"): "admin",
    ("GET", "/people/{id}/reset"): "admin",
    ("POST", "/people/{id}/reset"): "admin",
    ("GET", "/people/{id}/remove"): "admin",
    ("POST", "/people/{id}/remove"): "admin",
    ("GET", "/passkeys"): "viewer",
    ("POST", "/passkeys"): "viewer",
    ("POST", "/passkeys/new"): "viewer",
    ("POST", "/passkeys/challenge"): "viewer",
    ("GET", "/passkeys/confirm"): "viewer",
    ("POST", "/passkeys/confirm"): "viewer",
    ("GET", "/passkeys/{id}/remove"): "viewer",
    ("POST", "/passkeys/{id}/remove"): "viewer",
    ("POST", "/logout"): "viewer",
}


def test_every_route_with_no_credential_an_agents_token_and_each_role(app, live):
    routes = set(re.findall(r'\.route\("(.+?)"', (ROOT / "src/web/mod.rs").read_text()))
    assert routes == OPEN_ROUTES | {path for _, path in LEAST_ROLE}
    action = app.propose("cancel_order", event="live", code=live.add_order())
    to_stop = app.propose("create_category", event="live", name="Bar")
    sessions = {role: session_of(app, role, role) for role in ROLES}
    form = {"verdict": "approve", "digest": "other", "name": "x", "slugs": "", "days": ""}
    form |= {"finding": "applied"}
    for (method, route), least in LEAST_ROLE.items():
        id = 1 if "alerts" in route else to_stop if route.endswith("/stop") else action
        id = 99 if "people" in route or "passkeys" in route else id
        path = route.format(id=id, part=0, event="live", table="day.csv")
        for headers in ({}, app.agent.headers):
            answer = httpx2.request(method, app.url + path, data=form, headers=headers)
            assert answer.headers["location"].startswith("/login"), path
        for role, session in sessions.items():
            data = form | {"csrf": fields_of(session, "/")["csrf"]} if method == "POST" else None
            is_refused = session.request(method, path, data=data).status_code == 403
            assert is_refused == (ROLES.index(role) < ROLES.index(least)), (path, role)
    assert [app.action(one)["state"] for one in (action, to_stop)] == ["pending", "withdrawn"]
