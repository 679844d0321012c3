"""The command line, settings, and running as the container image does."""

import json
import os
import re
import shutil
import stat
import tempfile
from pathlib import Path

import pytest

from rig.organizer import EVENT_PERMISSIONS
from rig.process import ROOT, free_port
from rig.server import BINARY
from rig.shop import HTTP
from support.app import PASSWORD


@pytest.mark.parametrize("server_runs", [True, False])
def test_the_shell_can_read_approve_and_run(app, live, server_runs):
    code = live.add_order()
    action = app.propose("refund_order", event="live", code=code, amount=20, reason="\x1b[2Jfine")
    if not server_runs:
        app.stop()
    listed = app.run("pending").stdout
    assert action in listed and "ada@example.org" in listed and "\x1b" not in listed
    assert app.run("approve", action, "--run").stdout == f"approved {action}\nexecuted {action}\n"
    assert len(live.order(code)["refunds"]) == 1
    assert app.run("approve", action, "--run", check=False).returncode == 1


def test_the_shell_reports_failure(app, live):
    code = live.add_order()
    action = app.propose("cancel_order", event="live", code=code)
    live.post(f"orders/{code}/mark_canceled/")
    for arguments, cause in [
        (("approve", action, "--run"), "stale"),
        (("reject", "nope"), "no action"),
    ]:
        result = app.run(*arguments, check=False)
        assert result.returncode == 1 and cause in result.stderr
    assert "STATE_DB" in app.run("pending", check=False, STATE_DB="elsewhere.db").stderr


def test_operators_are_added_listed_reset_and_removed(app):
    def signs_in(password):
        return HTTP.post(
            f"{app.url}/login", data={"username": "ada", "password": password}
        ).is_redirect

    link = re.search(r"http\S+", app.run("operator", "add", "ada").stdout)[0]
    assert app.run("operator", "list").stdout == "ada  admin  (no password yet)\n"
    assert not signs_in("")
    assert HTTP.post(link, data={"password": "short"}).status_code == 400
    assert HTTP.post(link, data={"password": PASSWORD}).is_redirect and signs_in(PASSWORD)
    assert "taken" in app.run("operator", "add", "ADA", check=False).stderr
    app.run("operator", "reset", "ada", "--password-stdin", stdin="another long one\r\n")
    assert signs_in("another long one") and not signs_in(PASSWORD)
    app.run("operator", "remove", "ada")
    assert not signs_in("another long one")


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("PRETIX_API_TOKEN", ""),
        ("MCP_BEARER_TOKEN", "too-short"),
        ("MCP_AUTO_APPROVE", "refund_ordr"),
        ("STATE_DB", "no/such/folder.db"),
        ("AUDIT_LOG", "no/such/folder.log"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_named(unstarted, setting, value):
    result = unstarted.run("serve", check=False, **{setting: value})
    assert result.returncode == 1
    assert result.stderr.startswith(f"error: {setting}: ")
    assert "too-short" not in result.stderr


def test_the_environment_wins_over_dotenv_and_that_over_the_config_file(unstarted, live):
    app = unstarted
    (app.folder / "token").write_text(app.settings.pop("PRETIX_API_TOKEN") + "\n")
    config = {
        "pretix_api_token_file": "token",
        "MCP_TOOLSETS": ["events"],
        "mcp_capabilities": "read",
    }
    (app.folder / "config.json").write_text(json.dumps(config))
    (app.folder / ".env").write_bytes(
        "\ufeffMCP_TOOLSETS=orders\r\nMCP_CAPABILITIES=read\r\n".encode()
    )
    tools = app.run("--config", "config.json", "tools", MCP_TOOLSETS="").stdout
    assert "refund_order" in tools and "list_events" not in tools
    assert "accepts the token" in app.run("doctor", "--config", "config.json").stdout


def test_doctor_says_what_is_wrong_and_how_to_mend_it(unstarted, organizer, live):
    assert "has the permissions that it needs" in unstarted.run("doctor").stdout
    weak = organizer.new_token([p for p in EVENT_PERMISSIONS if not p.startswith("event.vouchers")])
    for settings, finding in [
        ({"PRETIX_API_TOKEN": weak}, "lacks event.vouchers:read, event.vouchers:write."),
        ({"PRETIX_API_TOKEN": "wrong"}, "set PRETIX_API_TOKEN"),
        ({"PRETIX_API_TOKEN": "wrong"}, "does not accept the token"),
        ({"PRETIX_BASE_URL": unstarted.proxy.url.replace("http", "https")}, "does not speak TLS"),
        ({"PRETIX_ORGANIZER": "nobody"}, "Set PRETIX_ORGANIZER"),
        ({"PRETIX_BASE_URL": f"http://127.0.0.1:{free_port()}"}, "Connection refused"),
        ({"PRETIX_HOST_HEADER": "wrong.example"}, "another Host"),
        ({"PII_MODE": "none"}, "PII_MODE"),
    ]:
        result = unstarted.run("doctor", check=False, **settings)
        assert result.returncode == 1 and finding in result.stdout, result.stdout


def test_doctor_finds_a_misspelt_event_or_agent_wherever_it_is_named(unstarted, live):
    unstarted.run("agent", "add", "door", "--events", "live,lvie")
    rule = '[[rule]]\nname = "Careful"\nevents = ["live", "liv"]\nthen = "ask"\n'
    rule += 'agents = ["Door", "default", "dor"]\n[[budget]]\nagents = ["dore"]\nmails = 1\n'
    (unstarted.folder / "policy.toml").write_text(rule)
    settings = {"PRETIX_EVENT_ALLOWLIST": "live,lyve", "POLICY_FILE": "policy.toml"}
    findings = unstarted.run("doctor", **settings).stdout
    assert re.findall(r"warning  (.*) names the event (\w+),", findings) == [
        ("PRETIX_EVENT_ALLOWLIST", "lyve"),
        ("Agent door", "lvie"),
        ("POLICY_FILE (Careful)", "liv"),
    ]
    assert re.findall(r"names the agent (\w+),", findings) == ["dor", "dore"]


def test_it_listens_while_pretix_is_down(app):
    assert HTTP.get(f"{app.url}/readyz").status_code == 200
    app.proxy.close()
    app.restart()
    assert app.run("healthcheck").stdout == "ok\n"
    assert HTTP.get(f"{app.url}/readyz").status_code == 503
    assert "may help later" in app.refused("pretix_unavailable", "list_events")
    app.stop()
    assert app.run("healthcheck", check=False).returncode == 1


def test_it_works_as_the_image_runs_it(unstarted, live):
    """Unprivileged, outside the checkout, in an empty folder, with the Dockerfile's settings."""
    app, dockerfile = unstarted, (ROOT / "Dockerfile").read_text()
    user = int(re.search(r"^USER (\d+)", dockerfile, re.M)[1])
    assert user != 0
    app.settings |= dict(re.findall(r"^ENV (\w+)=(\S+)", dockerfile, re.M))
    assert "PUBLIC_URL" in app.run("serve", check=False).stderr
    app.settings["PUBLIC_URL"] = "https://mcp.example"
    with tempfile.TemporaryDirectory() as image:
        Path(image).chmod(0o755)
        binary, app.folder = shutil.copy(BINARY, image), Path(image, "data")
        app.folder.mkdir()
        as_user = {"user": user, "group": user, "extra_groups": []} if os.geteuid() == 0 else {}
        if as_user:
            os.chown(app.folder, user, user)
        app.start(binary, **as_user)
        app.run("healthcheck")
        assert "listening on 0.0.0.0:" in app.log.read_text()
        assert "--accent" in HTTP.get(f"{app.url}/static/app.css").text
        code = live.add_order()
        app.with_approval("refund_order", event="live", code=code, amount=5)
        assert len(live.order(code)["refunds"]) == 1
        assert {stat.S_IMODE(file.stat().st_mode) for file in app.folder.iterdir()} == {0o600}
        app.stop()
        assert app.process.returncode == 0


def test_the_tool_reference_is_current(unstarted):
    expected = unstarted.run("tools", "--markdown").stdout
    assert (ROOT / "docs" / "tools.md").read_text() == expected, (
        "pretix-mcp tools --markdown > docs/tools.md"
    )
