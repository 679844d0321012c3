"""Trouble with one action, one object or one permission holds up nothing else."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from rig.organizer import EVENT_PERMISSIONS
from rig.process import wait_for
from rig.proxy import answer_with, commit_then_forget, drop_answer, pass_through
from support.app import sign_in
from support.bulk import add_paid_orders

ALWAYS = 100_000
FORBIDDEN = answer_with(403, b'{"detail": "You do not have permission to perform this action."}')


def rewritten(change):
    """pretix's own answer, after `change` has been at it."""

    def act(exchange):
        status, headers, body = exchange.forward()
        change(answer := json.loads(body))
        exchange.reply(status, headers, json.dumps(answer).encode())

    return act


def test_an_invoice_that_the_api_cannot_reach_is_refused_beforehand(app, live):
    live.patch("settings/", invoice_generate="True", invoice_numbers_prefix="RE/2027/")
    code = live.add_order()
    assert live.get("invoices/")["results"][0]["number"] == "RE/2027/00001"
    assert "slash" in app.refused("not_allowed", "reissue_invoice", event="live", code=code)
    result = app.with_approval(
        "update_order", event="live", code=code, invoice_address={"name": "B"}
    )
    assert "keeps the old address" in result["preview"]


def test_pretixs_own_error_page_fails_a_step_at_once(app, live):
    def astray(exchange):
        exchange.path = exchange.path.replace("/reissue/", "/2027/1/reissue/")
        pass_through(exchange)

    live.patch("settings/", invoice_generate="True")
    action = app.approved("reissue_invoice", event="live", code=live.add_order())
    app.proxy.inject("POST", "/reissue/", astray)
    app.refused("pretix_refused", "execute_pending_action", pending_action_id=action)
    assert app.action(action)["state"] == "failed"


def test_an_action_in_doubt_holds_only_its_own_order(app, live):
    held, free = live.add_order(), live.add_order()
    doubtful = app.approved("refund_order", event="live", code=held, amount=5)
    behind = app.approved("update_order", event="live", code=held, valid_if_pending=True)
    app.proxy.inject("POST", f"{held}/change/", drop_answer)
    app.proxy.inject("GET", "idempotency_query", answer_with(502), times=ALWAYS)
    app.in_background(doubtful)
    wait_for("the doubt", lambda: any("idempotency_query" in path for path in app.proxy.paths))
    app.in_background(behind)
    app.with_approval("refund_order", event="live", code=free, amount=5)
    app.with_approval("create_category", event="live", name="Bar")
    assert [app.action(action)["state"] for action in (doubtful, behind)] == ["executing"] * 2
    assert not live.order(held)["valid_if_pending"]
    app.proxy.faults.clear()
    assert [app.ended(action)["state"] for action in (doubtful, behind)] == ["executed"] * 2


def test_an_order_that_cannot_be_read_fails_alone(app, cancellation):
    app.run("approve", cancellation.id)
    app.proxy.inject("GET", f"/orders/{cancellation.codes[1]}/", answer_with(500), times=ALWAYS)
    assert app.execute(cancellation.id)["progress"]["failed"] == 1
    assert cancellation.in_pretix() == "cr p cr cr cr"


def await_halt(app, action, words):
    wait_for("the halt", lambda: words in app.action(action).get("problem", ""))


@pytest.mark.long
def test_so_does_one_that_cannot_be_read_while_it_is_in_doubt(app, cancellation):
    code = cancellation.codes[1]

    def lose_it(exchange):
        app.proxy.inject("GET", f"/orders/{code}/", answer_with(500), times=ALWAYS)
        commit_then_forget(exchange)

    app.proxy.inject("POST", f"{code}/mark_canceled/", lose_it)
    cancellation.run_until("POST", "/mark_canceled/").open()
    assert app.ended(cancellation.id)["progress"]["unknown"] == 1
    assert cancellation.in_pretix() == "cr c cr cr cr"


@pytest.mark.long
def test_an_outage_before_the_read_back_halts_an_action(app, cancellation, page):
    def go_away(exchange):
        app.proxy.inject("GET", "/", answer_with(503), times=ALWAYS)
        pass_through(exchange)

    app.add_operator()
    app.proxy.inject("POST", f"{cancellation.codes[1]}/refunds/", go_away)
    app.run("approve", cancellation.id)
    app.in_background(cancellation.id)
    await_halt(app, cancellation.id, "503")
    sign_in(page, app.url)
    expect(page.get_by_role("heading", name="Halted")).to_be_visible()
    expect(page.locator(".entry .pill")).to_have_text("Halted")
    expect(page.get_by_text("Nothing is waiting")).to_have_count(0)
    time.sleep(15)  # Longer than one unreadable order is waited for.
    app.proxy.faults.clear()
    assert "differences" not in app.ended(cancellation.id)["result"]
    assert cancellation.in_pretix() == "cr cr cr cr cr"


@pytest.mark.parametrize(
    ("then", "left"), [("mend", "cr cr cr cr cr"), ("stop", "cr cr c p p")], ids=["mend", "stop"]
)
def test_so_does_a_gateway_that_turns_every_write_away(app, cancellation, then, left):
    gate = cancellation.run_until_third()
    app.proxy.inject("POST", "/", answer_with(403), times=ALWAYS)
    gate.open()
    await_halt(app, cancellation.id, "a web page (403)")
    if then == "mend":
        app.proxy.faults.clear()
    else:
        app.run("stop", cancellation.id)
    progress = app.ended(cancellation.id)["progress"]
    assert (progress["failed"], progress["unknown"], cancellation.in_pretix()) == (0, 0, left)


def test_a_revoked_token_halts_an_action_and_a_new_one_lets_it_go_on(
    app, organizer, cancellation, page
):
    app.add_operator()
    gate = cancellation.run_until_third()
    for team in organizer.model.teams.filter(name="pretix-mcp"):
        team.tokens.update(active=False)
    gate.open()
    wait_for("the halt", lambda: "API token" in app.action(cancellation.id).get("problem", ""))
    seen = len(app.proxy.paths)
    sign_in(page, f"{app.url}/actions/{cancellation.id}")
    expect(page.get_by_text("does not accept this server's API token")).to_be_visible()
    halted = app.action(cancellation.id)
    assert (halted["state"], halted["progress"]["failed"]) == ("executing", 0)
    assert "halted" in halted["next_step"]
    assert not any(code in str(app.proxy.paths[seen:]) for code in cancellation.codes[3:])
    app.restart(PRETIX_API_TOKEN=organizer.new_token(EVENT_PERMISSIONS))
    ended = app.ended(cancellation.id)
    assert (ended["state"], ended.get("problem")) == ("executed", None)
    assert cancellation.in_pretix() == "cr cr cr cr cr"


def test_a_withdrawn_permission_halts_it_too(app, organizer, cancellation):
    gate, teams = cancellation.run_until_third(), organizer.model.teams.filter(name="pretix-mcp")
    teams.update(limit_event_permissions={"event.orders:read": True})
    gate.open()
    wait_for(
        "the halt", lambda: "does not permit" in app.action(cancellation.id).get("problem", "")
    )
    teams.update(limit_event_permissions=dict.fromkeys(EVENT_PERMISSIONS, True))
    assert app.ended(cancellation.id)["state"] == "executed"
    assert cancellation.in_pretix() == "cr cr cr cr cr"


def test_a_token_revoked_before_the_start_does_not_use_up_the_approval(
    app, organizer, cancellation
):
    app.run("approve", cancellation.id)
    app.restart(PRETIX_API_TOKEN="revoked")
    app.refused("not_allowed", "execute_pending_action", pending_action_id=cancellation.id)
    app.restart(PRETIX_API_TOKEN=organizer.service_token)
    assert app.execute(cancellation.id)["status"] == "executed"


@pytest.mark.parametrize("refused", ["/orders/", "/vouchers/", "/events/live/"])
def test_a_403_quiets_the_background_work(app, live, refused):
    live.add_order()
    app.proxy.inject("GET", refused, FORBIDDEN, times=ALWAYS)
    app.restart(MIRROR_SYNC_SECONDS="1")
    wait_for("a refusal", lambda: any(refused in path for path in app.proxy.paths))
    time.sleep(4)
    assert sum(refused in path for path in app.proxy.paths) <= 8


def test_every_caller_waits_for_retry_after(app, live, in_thread):
    action = app.approved("create_category", event="live", name="Bar")
    app.proxy.inject("GET", "/quotas/", answer_with(429, Retry_After="4"))
    arrivals = []

    def note(exchange):
        arrivals.append(time.monotonic())
        pass_through(exchange)

    first = in_thread(lambda: app.call("list_quotas", event="live"))
    wait_for("the 429", lambda: app.proxy.faults[0].times == 0)
    asked = time.monotonic()
    time.sleep(1)
    for method in ("GET", "POST"):
        app.proxy.inject(method, "/", note, times=ALWAYS)
    others = [in_thread(app.execute, action), in_thread(app.call, "list_events")]
    assert all(call.result() for call in (first, *others))
    assert min(arrivals) - asked > 3.5


def test_a_long_retry_after_is_passed_on_without_asking_pretix(app, live):
    app.proxy.inject("GET", "/", answer_with(429, Retry_After="600"))
    app.refused("pretix_unavailable", "list_events")
    assert "for another" in app.refused("pretix_unavailable", "get_event", event="live")
    assert len(app.proxy.paths) == 1


def test_parallel_comments_all_arrive_and_each_plan_holds_only_its_own(app, live):
    code = live.add_order(comment="From the back office.")
    lines = [f"Comment {number:02} " + "x" * 500 for number in range(20)]

    def add(line):
        return app.at_once("add_order_comment", event="live", code=code, comment=line)

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(add, lines))
    first, *added = live.order(code)["comment"].split("\n")
    assert (first, sorted(added)) == ("From the back office.", lines)
    sizes = [size for (size,) in app.sql("SELECT length(plan) FROM plans")]
    assert max(sizes) - min(sizes) < 100
    app.at_once("undo_action", pending_action_id=add("A mistake.")["pending_action_id"])
    assert live.order(code)["comment"] == "\n".join([first, *added])


def test_the_year_9999_is_listed(app, live):
    never = "9999-12-31T22:59:59Z"
    live.patch(f"items/{live.ticket}/", available_until=never)
    live.post("vouchers/", valid_until=never)
    [product] = app.call("list_products", event="live")["results"]
    assert product["available_until"].startswith("9999-12-31T")
    assert app.call("list_vouchers", event="live")["results"][0]["valid_until"].startswith("9999")
    app.with_approval("update_product", event="live", item_id=live.ticket, default_price=50)


@pytest.mark.parametrize(
    ("tool", "path", "field"),
    [("list_products", "/items/", "default_price"), ("search_orders", "/orders/", "total")],
)
def test_one_odd_value_costs_a_list_only_its_row(app, organizer, live, tool, path, field):
    live.add_product("Workshop", "5.00")
    add_paid_orders(organizer, live, 2)
    odd = rewritten(lambda page: page["results"][0].update({field: "odd"}))
    app.proxy.inject("GET", path, odd, times=ALWAYS)
    listed = app.call(tool, event="live")
    assert (listed["count"], "next_cursor" in listed) == (1, False)
    assert field in listed["unreadable"][0]["problem"]


def guests(rows, tickets=1, name="Guest"):
    return "Name,Quantity\n" + "".join(f"{name} {number},{tickets}\n" for number in range(rows))


def test_a_plan_beyond_the_limits_is_refused_before_pretix_is_asked(app, live):
    def guest_list(text):
        return {"event": "live", "item": live.ticket, "guest_list": text}

    refusal = app.refused("invalid_argument", "create_order", **guest_list(guests(5000, 100)))
    assert "at most 10000 tickets" in refusal
    lists = [guest_list(guests(2000, name=letter)) for letter in "ABCDEFGHIJKLMNOPQRST"]
    changes = [{"tool": "create_order", "arguments": arguments} for arguments in lists]
    refusal = app.refused("invalid_argument", "propose_changes", title="All", changes=changes)
    assert "at most 5000 changes" in refusal
    refusal = app.refused(
        "invalid_argument", "create_order", **guest_list(guests(100_000, name="G"))
    )
    assert "more than 5000 guests" in refusal
    assert app.proxy.paths == []


def test_a_token_that_may_not_read_settings_still_reads_the_rest(app, live):
    """pretix 2025 shows an event's settings only to a team that may change them."""
    code = live.add_order()
    app.proxy.inject("GET", "/settings/", FORBIDDEN, times=ALWAYS)
    assert app.call("get_order", event="live", code=code)["total"] == "49.00"
    assert app.call("list_products", event="live")["results"][0]["name"] == "Regular ticket"
    assert app.call("sales_summary", event="live")["orders"]["paid"] == 1
    refusal = app.refused("not_allowed", "refund_order", event="live", code=code, amount=5)
    assert "may not read the settings" in refusal


def test_doctor_warns_of_a_pretix_that_is_not_tested(app, live):
    assert "is tested with" not in app.run("doctor").stdout
    older = rewritten(lambda answer: answer.update(pretix="2025.10.2"))
    app.proxy.inject("GET", "/version", older)
    assert "tested with pretix 2026.8, not with 2025.10.2" in app.run("doctor").stdout
