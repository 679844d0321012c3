"""Rules that hold for every tool in the registry, checked on a real call of each."""

import json
import secrets
from contextlib import suppress

import pytest

from rig.client import ToolError
from rig.organizer import Organizer
from rig.proxy import answer_with
from rig.shop import Event, organizer_api
from samples import SAMPLES
from support.app import App
from support.nudging import mail_settings
from support.world import EMAIL, NAME, SECRET, World


@pytest.fixture(scope="module", params=["redacted", "full"])
def world(request, tmp_path_factory, pretix, mailbox):
    organizer = Organizer(f"org{secrets.token_hex(4)}", "Harbour Events")
    settings = mail_settings(mailbox) | {"PII_MODE": request.param, "NUDGE_MAX_PER_DAY": "100"}
    app = App(tmp_path_factory.mktemp("sweep"), pretix, organizer, **settings)
    app.start()
    yield World(app, organizer_api(pretix.url, organizer.slug, organizer.owner_token), mailbox)
    app.close()


def assert_nothing_leaked(world, seen_by_agent):
    app = world.app
    kept = (app.log.read_text() + json.dumps(app.audit())).lower()
    shown = json.dumps(seen_by_agent).lower()
    is_redacted = app.settings["PII_MODE"] == "redacted"
    for marker in world.secrets + world.personal:
        assert marker.lower() not in kept
        if is_redacted or marker in world.secrets:
            assert marker.lower() not in shown


def field_names(body):
    if isinstance(body, list):
        return {name for entry in body for name in field_names(entry)}
    if not isinstance(body, dict) or set(body) <= {"en", "de"}:
        return set()
    return set(body) | field_names(list(body.values()))


def filled(takes, arguments):
    """As a model sends them that leaves nothing out."""
    empty = {"string": "", "array": [], "object": {}}
    return {name: empty.get(schema["type"]) for name, schema in takes.items()} | arguments


def test_every_tool_has_a_sample(world):
    assert set(world.app.agent.tools) == set(SAMPLES)


@pytest.mark.parametrize("tool", SAMPLES)
def test_a_real_call(world, tool):
    """It works, its dry run changes nothing, its preview shows all it sends, and nothing leaks."""
    app, sample = world.app, SAMPLES[tool](world)
    takes = app.agent.tools[tool]["inputSchema"]["properties"]
    arguments = ({"event": "live"} if "event" in takes else {}) | next(sample)
    app.proxy.writes.clear()
    seen = [app.call(tool, **arguments, dry_run=True)] if "dry_run" in takes else []
    assert app.proxy.writes == []
    # One pass fills in placeholders. The sample then checks that pretix ends up the same.
    is_filled = app.settings["PII_MODE"] == "full"
    seen.append(app.call(tool, **filled(takes, arguments) if is_filled else arguments))
    if seen[-1].get("status") == "awaiting_approval":
        assert app.proxy.writes == []
        app.run("approve", seen[-1]["pending_action_id"])
        seen.append(app.execute(seen[-1]["pending_action_id"]))
    result = seen[-1]
    if app.proxy.writes:
        assert (seen[0]["status"], result["status"]) == ("dry_run", "executed")
        assert result.keys() & {"created", "updated", "deleted"}
        sent = field_names([write.body for write in app.proxy.writes])
        assert {name for name in sent if name not in result["preview"]} == set()
        seen += [app.action(result["pending_action_id"]), app.call("list_pending_actions")]
    with pytest.raises(StopIteration):
        sample.send(result)
    # The second time, many calls fail.
    try:
        seen.append(
            app.call(tool, **arguments, **({"dry_run": True} if "dry_run" in takes else {}))
        )
    except ToolError as error:
        seen.append(str(error))
    assert_nothing_leaked(world, seen)


def test_errors_of_pretix_do_not_pass_on_what_they_quote(world):
    app, order = world.app, world.order()
    quoted = f'Gift card {SECRET.upper()}7 of "{NAME}" ({EMAIL}) at {order["url"]} is used.'
    complaint = answer_with(400, json.dumps({"detail": quoted}).encode())
    app.proxy.inject("POST", "/mark_canceled/", complaint)
    app.proxy.inject("GET", "/orderpositions/", complaint)
    action = app.approved("cancel_order", event="live", code=order["code"])
    seen = [
        app.refused("pretix_refused", "execute_pending_action", pending_action_id=action),
        app.refused("pretix_refused", "search_attendees", event="live", search=NAME),
        app.action(action),
    ]
    assert "is used" in seen[0]
    assert_nothing_leaked(world, seen)


def test_no_argument_leaves_the_organizer_or_the_allowlist(app, shop, organizer, mailbox):
    app.restart(**mail_settings(mailbox), NUDGE_MAX_PER_DAY="100")
    world, hidden = World(app, shop, mailbox), Event(shop, "hidden", name={"en": "Zqhidden"})
    foreign_order = hidden.order(hidden.add_order())
    foreign_ids = {"item_id": hidden.ticket, "position_id": foreign_order["positions"][0]["id"]}
    calls = {tool: next(sample(world)) for tool, sample in SAMPLES.items()}
    open_events = [event["slug"] for event in shop.all("events/") if event["slug"] != "hidden"]
    definitions = app.agent.tools
    app.restart(
        PRETIX_EVENT_ALLOWLIST=",".join([*open_events, "fest", "copy"]), RATE_LIMIT_PER_MINUTE="0"
    )
    app.proxy.paths.clear()
    escapes = [
        "../hidden",
        "live/../hidden",
        "live%2F..%2Fhidden",
        "..",
        "../../../other/events/x",
        "a?b#",
    ]
    for tool, arguments in calls.items():
        takes = definitions[tool]["inputSchema"]["properties"]
        arguments = ({"event": "live"} if "event" in takes else {}) | arguments
        preview_only = {"dry_run": True} if "dry_run" in takes else {}
        for name in takes.keys() & {"event", "source_event"}:
            for slug in ("hidden", " HIDDEN"):
                app.refused("not_allowed", tool, **arguments | {name: slug})
            for slug in escapes:
                app.refused("invalid_argument", tool, **arguments | {name: slug})
        for name in takes.keys() & foreign_ids.keys():
            app.refused("not_found", tool, **arguments | {name: foreign_ids[name]})
        for name in takes.keys() & {"code", "search", "email", "tag", "cursor", "item_id"}:
            with suppress(ToolError):
                escape = f"../../../hidden/orders/{foreign_order['code']}"
                assert "Zqhidden" not in str(
                    app.call(tool, **arguments | preview_only | {name: escape})
                )
    inner = {"tool": "update_event", "arguments": {"event": "hidden", "name": "Mine"}}
    app.refused("not_allowed", "propose_changes", title="x", changes=[inner])
    assert "hidden" not in [event["slug"] for event in app.call("list_events")["results"]]
    assert "hidden" not in app.refused("not_found", "get_event", event="fest")
    events = f"/api/v1/organizers/{organizer.slug}/events/"
    # A confined agent's scanners and seating plans lie there. No other shared object is read.
    shared = tuple(events.replace("events", name) for name in ("devices", "seatingplans"))
    for path in {path.partition("?")[0] for path in app.proxy.paths}:
        if path.startswith(shared):
            continue
        assert path.startswith(events) and ".." not in path
        assert path.removeprefix(events).split("/")[0] in ["", "fest", "copy", *open_events]
