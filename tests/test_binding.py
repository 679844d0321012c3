"""What was approved for one shop runs on no other, and a command acts on the server's database."""

import secrets

import pytest

from rig.organizer import Organizer
from rig.server import DATABASE
from rig.shop import Event, organizer_api


@pytest.fixture
def elsewhere(pretix):
    """The settings for another organizer, and its event of the same name."""
    other = Organizer(f"org{secrets.token_hex(4)}", "Other Events")
    event = Event(organizer_api(pretix.url, other.slug, other.owner_token), "live")
    return {"PRETIX_ORGANIZER": other.slug, "PRETIX_API_TOKEN": other.service_token}, event


def test_another_organizer_or_address_stops_the_start(app, pretix, live, elsewhere):
    action, (moved, other) = app.approved("create_category", event="live", name="Bar"), elsewhere
    app.stop()
    for settings in (moved, {"PRETIX_BASE_URL": pretix.url}):
        for command in (["serve"], ["doctor"], ["approve", action, "--run"]):
            result = app.run(*command, check=False, **settings)
            said = result.stdout + result.stderr
            assert result.returncode == 1 and "pretix-mcp rebind" in said, said
            assert f"{next(iter(settings))}: the database belongs to" in said
    app.restart(PRETIX_BASE_URL=app.proxy.url + "/")
    app.execute(action)
    assert [event.get("categories/")["count"] for event in (live, other)] == [1, 0]


def test_rebind_ends_what_is_open_and_forgets_the_old_shop(app, live, elsewhere):
    moved, other = elsewhere
    live.add_order()
    assert app.call("sales_summary", event="live")["orders"]["paid"] == 1
    done = app.with_approval("update_product", event="live", item_id=live.ticket, name="New")
    approved = app.approved("create_category", event="live", name="Bar")
    pending = app.propose("create_category", event="live", name="Food")
    assert "already" in app.run("rebind").stdout
    assert "2 open actions" in app.run("rebind", **moved).stdout
    # The old server is still running.
    assert "belongs to" in app.refused("not_allowed", "create_category", event="live", name="x")
    app.restart(**moved)
    assert [app.action(action)["state"] for action in (approved, pending)] == ["stale"] * 2
    app.refused("stale", "execute_pending_action", pending_action_id=approved)
    app.refused("conflict", "undo_action", pending_action_id=done["pending_action_id"])
    assert app.call("sales_summary", event="live")["orders"]["paid"] == 0
    assert [event.get("categories/")["count"] for event in (live, other)] == [0, 0]
    assert "rebound" in [record["event"] for record in app.audit()]


def test_rebind_ends_a_running_action_where_it_stands(app, cancellation, elsewhere):
    gate = cancellation.run_until_third()
    app.run("rebind", **elsewhere[0])
    gate.open()
    app.restart(**elsewhere[0])
    assert app.action(cancellation.id)["state"] == "unknown"
    assert cancellation.in_pretix() == "cr cr c p p"


def test_a_plan_is_stale_once_the_currency_has_changed(app, live):
    action = app.approved("create_product", event="live", name="Pass", default_price=100)
    live.patch("", currency="JPY")
    refusal = app.refused("stale", "execute_pending_action", pending_action_id=action)
    assert "from EUR to JPY" in refusal and app.proxy.writes == []


def test_a_plan_is_stale_once_its_slug_names_another_event(app, shop, live):
    action = app.approved("create_category", event="live", name="Bar")
    live.send("DELETE", "")
    Event(shop, "live")
    refusal = app.refused("stale", "execute_pending_action", pending_action_id=action)
    assert "replaced by another" in refusal and app.proxy.writes == []


def test_the_products_that_a_plan_has_read_serve_to_know_its_event(app, shop, live):
    action = app.approved(
        "create_voucher", event="live", item=live.ticket, price_mode="set", value=0
    )
    assert sum("/items/?" in path for path in app.proxy.paths) == 1
    live.send("DELETE", "")
    Event(shop, "live")
    refusal = app.refused("stale", "execute_pending_action", pending_action_id=action)
    assert "replaced by another" in refusal and app.proxy.writes == []


def test_the_order_in_which_products_are_shown_does_not_matter(app, live):
    for number in range(10):
        live.add_product(f"Drink {number}", "3.00", quota=False, position=-1 - number)
    app.with_approval("create_voucher", event="live", item=live.ticket, price_mode="set", value=0)
    assert live.get("vouchers/")["count"] == 1


def test_a_renamed_event_is_still_the_same(app, live):
    action = app.approved("create_category", event="live", name="Bar")
    live.patch("", name={"en": "Harbour Days"})
    assert app.execute(action)["status"] == "executed"


@pytest.mark.parametrize("source", ["the environment", ".env"])
def test_a_near_miss_of_a_setting_stops_the_start_and_doctor_names_it(unstarted, live, source):
    app, misspelt = unstarted, {"PRETIX_EVENTS_ALLOWLIST": "live"}
    others = {"PRETIX_DATABASE_HOST": "db", "PRETIX_MAIL_FROM": "a@example.org", "TCP_PORT": "1"}

    def use(variables):
        if source == ".env":
            (app.folder / ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))
        return {} if source == ".env" else variables

    for command in ("serve", "doctor"):
        result = app.run(command, check=False, **use(others | misspelt))
        said = result.stdout + result.stderr
        assert result.returncode == 1
        assert "PRETIX_EVENTS_ALLOWLIST" in said and "PRETIX_EVENT_ALLOWLIST" in said
    assert "The settings are valid" in app.run("doctor", **use(others)).stdout


def test_in_the_wrong_folder_no_command_passes_for_having_worked(unstarted, live):
    app = unstarted
    assert "no database at" in app.run("doctor").stdout
    deciding = [["pause"], ["resume"], ["pending"], ["stop", "abc"], ["approve", "abc"]]
    others = [["rebind"], ["agent", "list"], ["agent", "revoke", "a"], ["audit", "verify"]]
    for command in [*deciding, *others, ["operator", "remove", "a"], ["backup", "copy.db"]]:
        result = app.run(*command, check=False)
        assert result.returncode == 1 and "STATE_DB" in result.stderr, command
    assert not (app.folder / DATABASE).exists()
    assert "no server has run on" in app.run("agent", "add", "early").stderr
    for command in deciding:
        assert "no server has used" in app.run(*command, check=False).stderr
    app.start()
    assert app.run("pause").stdout == "paused\n"
