"""Picking an agent's events, changing its limits, and revoking it."""

import pytest
from playwright.sync_api import expect

from rig.client import Client, ToolError
from rig.history import ago
from rig.proxy import Gate, answer_with, pass_through
from rig.shop import HTTP, Event
from support.app import OPERATOR, sign_in
from support.bulk import add_paid_orders
from support.sessions import fields_of, session_of
from support.taps import follow_without_double_tap

EVERYTHING = "read write write:high-risk orders catalog nudges messages email sms"


def desk(app, *limits):
    """Makes it the agent that `app` calls as."""
    app.agent = Client(app.url, app.run("agent", "add", "desk", *limits).stdout.strip())
    return "/agents/" + app.sql("SELECT id FROM agents")[0][0]


def limit(admin, path, ticked=EVERYTHING, slugs=""):
    form = dict.fromkeys(ticked.split(), "on") | {"name": "", "slugs": slugs, "days": ""}
    assert admin.post(path, data=form | fields_of(admin, "/")).status_code == 303


def changes(app):
    return [one["detail"] for one in app.audit() if one["event"] == "agent_changed"][1:]


def save(page):
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Agents")).to_be_visible()


def test_events_are_picked_from_those_that_the_server_allows_or_typed(app, shop, live, draft, page):
    Event(shop, "hidden")
    app.restart(PRETIX_EVENT_ALLOWLIST="live,draft")
    app.add_operator()
    sign_in(page, f"{app.url}/agents")
    page.get_by_label("Name").fill("desk")
    expect(page.locator(".events code")).to_have_count(2)
    page.locator("[name='event:live']").check()
    page.get_by_label("Further events").fill("live, not_a_slug")
    page.get_by_role("button", name="Add agent").click()
    expect(page.get_by_role("alert")).to_contain_text("a slug has")
    page.get_by_label("Further events").fill("live, later")
    page.get_by_role("button", name="Add agent").click()
    agent = Client(app.url, page.locator("#token").inner_text())
    assert [event["slug"] for event in agent.call("list_events")["results"]] == ["live"]
    assert "· live, later " in app.run("agent", "list").stdout


def test_saving_untouched_changes_nothing_even_while_pretix_is_down(app, live, page):
    app.add_operator()
    desk(app, "--events", "live", "--toolsets", "messages", "--channels", "sms", "--days", "3")
    before = app.sql("SELECT limits, expires_at FROM agents")
    app.proxy.inject("GET", "/events/", answer_with(503), times=-1)
    sign_in(page, f"{app.url}/agents")
    follow_without_double_tap(page, "Edit desk", "Save")
    expect(page.get_by_text("could not be read from pretix")).to_be_visible()
    expect(page.get_by_label("Days until")).to_have_value("3")
    save(page)
    assert (app.sql("SELECT limits, expires_at FROM agents"), changes(app)) == (before, [])
    page.get_by_role("link", name="Edit desk").click()
    page.get_by_label("Days until").fill("0")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    page.get_by_label("Days until").fill("")
    save(page)
    assert changes(app) == ["desk no longer expires."]


def test_narrowing_ends_only_what_is_no_longer_allowed(app, shop, live, page):
    other = Event(shop, "other")
    not_its_own = app.propose("cancel_order", event="other", code=other.add_order())
    ready_made, path = app.agent, desk(app)
    kept = app.approved("cancel_order", event="live", code=live.add_order())
    by_event = app.approved("cancel_order", event="other", code=other.add_order())
    by_toolset = app.propose("create_category", event="live", name="Bar")
    app.add_operator()
    sign_in(page, app.url + path)
    page.locator("[name='event:live']").check()
    page.get_by_label("catalog").uncheck()
    save(page)
    states = [app.action(one)["state"] for one in (kept, by_event, by_toolset)]
    assert states == ["approved", "withdrawn", "withdrawn"]
    assert "limits no longer allow" in str(app.action(by_event))
    assert (
        ready_made.call("get_pending_action", pending_action_id=not_its_own)["state"] == "pending"
    )
    app.refused("not_allowed", "get_event", event="other")
    assert app.execute(kept)["status"] == "executed"
    (record,) = [one for one in app.audit() if "Changed the limits" in one["detail"]]
    assert record["actor"] == "operator:olga" and record["detail"].count("all events") == 1


def test_narrowing_stops_a_running_action_after_its_request(app, organizer, live, in_thread):
    admin, path = session_of(app, OPERATOR), desk(app)
    codes = add_paid_orders(organizer, live, 3)
    action = app.approved("cancel_orders", event="live", codes=codes, send_email=False)
    gate = app.proxy.inject("POST", codes[0], Gate(after=pass_through))
    in_thread(app.execute, action)
    gate.await_request()
    limit(admin, path, "read write orders email")
    gate.open()
    assert (app.ended(action)["state"], len(app.proxy.writes)) == ("partial", 1)


def test_a_call_that_is_being_planned_meets_the_new_limits(app, live, in_thread):
    admin, path, code = session_of(app, OPERATOR), desk(app), live.add_order()
    gate = app.proxy.inject("GET", code, Gate(before=lambda _: None, after=pass_through))
    call = in_thread(app.call, "cancel_order", event="live", code=code)
    gate.await_request()
    limit(admin, path, slugs="other")
    gate.open()
    with pytest.raises(ToolError, match="changed during this call"):
        call.result()


def test_a_standing_nudge_stops_when_its_channel_is_taken_away(nudging):
    app = nudging.app
    admin, path = session_of(app, OPERATOR), desk(app)
    nudge = nudging.start(repeat_until=ago(days=-2).isoformat())
    limit(admin, path)
    assert app.sql("SELECT is_open FROM nudges") == [(1,)]
    limit(admin, path, EVERYTHING.replace("email", ""))
    assert nudging.finished(nudge)["state"] == "stopped"


def test_revoking_asks_first_and_programs_still_revoke_by_name(app, page):
    admin, path, other = session_of(app, OPERATOR), desk(app), app.another_agent()

    def gets_in(agent):
        return HTTP.post(agent.url, json={}, headers=agent.headers).status_code != 401

    sign_in(page, f"{app.url}/agents")
    follow_without_double_tap(page, "Revoke desk", "Yes, revoke")
    assert gets_in(app.agent)
    page.get_by_role("button", name="Yes, revoke").click()
    expect(page.get_by_role("heading", name="Agents")).to_be_visible()
    assert (gets_in(app.agent), gets_in(other), admin.get(path).status_code) == (False, True, 404)
    admin.post("/agents/revoke", data=fields_of(admin, "/") | {"name": "other"})
    assert not gets_in(other)


def test_an_agents_reads_are_shown_without_their_arguments(app, live, page):
    app.add_operator()
    app.call("list_events")
    desk(app)
    app.call("find_buyer", search="ada@example.org")
    app.call("list_pending_actions")
    app.propose("create_category", event="live", name="Bar")
    app.refused("not_found", "get_order", event="live", code="NONE1")
    sign_in(page, f"{app.url}/agents")
    page.get_by_role("listitem").filter(has_text="desk").get_by_text("Reads").click()
    expect(page.locator("tbody code")).to_have_text(["get_order", "find_buyer"])
    expect(page.locator("tbody tr").first).to_contain_text("Failed live")
    assert "ada@" not in page.content() and "NONE1" not in page.content()
    page.get_by_role("link", name="Audit log").click()
    expect(page.locator("tbody tr").last).to_contain_text("find_buyer")


def test_a_form_grants_no_more_than_was_ticked_on_a_current_page(app, live):
    admin, path = session_of(app, OPERATOR), desk(app)
    ticked = dict.fromkeys(["read", "write", "messages"], "on") | {"slugs": "", "days": ""}
    old_form, old_revoking = fields_of(admin, path) | ticked, fields_of(admin, f"{path}/revoke")
    assert "at least one channel" in admin.post(path, data=old_form).text
    limit(admin, path, "read events", slugs="Live")
    assert "Someone has changed" in admin.post(path, data=old_form | {"email": "on"}).text
    assert [one["slug"] for one in app.call("list_events")["results"]] == ["live"]
    app.refused("not_allowed", "update_event", event="live", name="x")

    app.run("agent", "revoke", "desk")
    successor = app.another_agent("desk")
    assert admin.post("/agents/revoke", data=old_revoking).status_code == 404
    assert successor.call("list_events")["count"] == 1
