"""Metrics, logs, the audit chain, backups, retention, a full disk, and databases of others."""

import json
import re
import resource
import sqlite3
import stat
from contextlib import closing

import pytest
from playwright.sync_api import expect
from prometheus_client.openmetrics.parser import text_string_to_metric_families

from rig.client import Client
from rig.process import wait_for
from rig.proxy import Gate, pass_through
from rig.server import DATABASE
from rig.shop import HTTP
from support.app import sign_in
from support.awkward import forget_and_muddle


def refund(code, amount=5):
    return {"event": "live", "code": code, "amount": amount}


def settle(page, answer):
    page.get_by_label(answer).check()
    page.get_by_role("button", name="Record this for good").click()
    page.get_by_label(answer).wait_for(state="detached")


def database_bytes(app):
    return b"".join(file.read_bytes() for file in app.folder.glob(f"{DATABASE}*"))


def metrics(app):
    text = HTTP.get(f"{app.url}/metrics", headers={"Authorization": f"Bearer {'m' * 24}"}).text
    return {
        (sample.name.removeprefix("pretix_mcp_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def test_metrics_need_their_own_token_and_count_what_happened(app, live):
    assert HTTP.get(f"{app.url}/metrics").status_code == 404
    app.restart(METRICS_TOKEN="m" * 24)
    app.propose("refund_order", **refund(live.add_order()))
    app.refused("not_found", "get_nudge_report", nudge_id="none")
    app.call("sales_summary", event="live")
    for headers in ({}, app.agent.headers):
        assert HTTP.get(f"{app.url}/metrics", headers=headers).status_code == 401
    found = metrics(app)
    assert found["actions", "pending"] == 1
    assert found["tool_calls_total", "get_nudge_report", "not_found"] == 1
    assert found["http_requests_total", "/metrics", "401"] == 2
    assert ("mirror_age_seconds", "live") in found
    # The mirror may have a request in flight, which counts once it is answered.
    wait_for(
        "every request to count",
        lambda: metrics(app)["pretix_request_seconds_count",] == len(app.proxy.paths),
    )


def test_log_lines_are_json_and_carry_the_requests_id(app, live):
    app.agent.headers["X-Request-Id"] = "from-the-proxy-1"
    action = app.propose("refund_order", **refund(live.add_order()))
    refused = HTTP.get(f"{app.url}/setup/secretlink", headers={"X-Forwarded-For": "192.0.2.1"})
    lines = app.log.read_text().splitlines()
    records = [json.loads(line) for line in lines if not line.startswith("Create the first")]

    def of(request_id):
        return [one for one in records if one.get("span", {}).get("request_id") == request_id]

    assert any(record.get("action") == action for record in of("from-the-proxy-1"))
    assert [record["route"] for record in of(refused.headers["x-request-id"])] == ["/setup/{link}"]
    assert "secretlink" not in str(lines)
    assert any("TRUSTED_PROXIES" in record["message"] for record in records)
    behind_proxy = {"PUBLIC_URL": "https://mcp.example"}
    assert "TRUSTED_PROXIES is unset" in app.run("doctor", **behind_proxy).stdout
    assert "TRUSTED" not in app.run("doctor", TRUSTED_PROXIES="127.0.0.1", **behind_proxy).stdout


def test_a_refusal_gives_its_cause_to_the_caller_and_the_log(app):
    refusal = HTTP.post(app.agent.url, json={}, headers={"Authorization": "Bearer wrong"})
    cause = "This token is unknown, expired or revoked."
    assert refusal.json()["error"]["message"] == cause
    assert json.loads(app.log.read_text().splitlines()[-1])["cause"] == cause


def test_the_audit_chain_shows_a_change_a_gap_and_a_cut(app, live):
    app.with_approval("refund_order", **refund(live.add_order()))
    written = (app.folder / "audit.jsonl").read_text().splitlines()
    assert app.run("audit", "export").stdout.splitlines() == written
    assert app.run("audit", "export", "--after", "3").stdout.splitlines() == written[3:]
    latest = json.loads(written[-1])["hash"]
    assert app.run("audit", "verify").stdout == f"verified 4 records\nlatest hash {latest}\n"
    assert "all 64" in app.run("audit", "verify", "--hash", latest[:8], check=False).stderr
    for tampering, finding in [
        ("DELETE FROM audit WHERE id = 4", "no record has that hash"),
        ("UPDATE audit SET actor = 'operator:olga' WHERE id = 2", "record 2 was changed"),
        ("DELETE FROM audit WHERE id = 1", "record 1 is missing"),
    ]:
        app.sql(tampering)
        result = app.run("audit", "verify", "--hash", latest, check=False)
        assert result.returncode == 1 and finding in result.stderr


def test_a_backup_of_a_running_server_restores_and_repeats_nothing(nudging, live, page):
    app, codes = nudging.app, [live.add_order() for _ in range(3)]
    helper = Client(app.url, app.another_agent().token)
    app.add_operator()
    done = app.with_approval("refund_order", **refund(codes[0]))["pending_action_id"]
    approved = app.approved("refund_order", **refund(codes[1]))
    nudge = nudging.start(repeat_until=live.get()["date_from"])
    gate = app.proxy.inject("POST", "/refunds/", Gate(after=pass_through))
    running = app.propose("refund_order", **refund(codes[2]))
    app.run("approve", running)
    app.sql("UPDATE actions SET state = 'executing' WHERE id = ?", running)
    gate.await_request()
    app.run("backup", "copy.db")
    assert stat.S_IMODE((app.folder / "copy.db").stat().st_mode) == 0o600
    assert "exists already" in app.run("backup", "copy.db", check=False).stderr
    gate.open()
    app.execute(approved)
    app.stop()

    app.put_back("copy.db")
    assert f"{approved}  pending" in app.run("pending").stdout
    app.start()
    app.refused("paused", "add_order_comment", event="live", code=codes[0], comment="Hello")
    app.run("resume")
    states = [app.action(action)["state"] for action in (done, approved, running)]
    assert states == ["executed", "pending", "unknown"]
    assert app.call("get_nudge_report", nudge_id=nudge)["state"] == "stopped"
    assert helper.call("list_events")["count"] == 1
    app.run("audit", "verify")
    sign_in(page, f"{app.url}/actions/{approved}")
    page.get_by_text("may have run already").wait_for()
    from_shell = app.run("pending").stdout, app.run("approve", approved, check=False).stderr
    assert all("may have run" in text for text in (*from_shell, app.action(approved)["problem"]))
    page.get_by_role("button", name="Approve", exact=True).click()
    page.goto(f"{app.url}/actions/{running}")
    settle(page, "It was applied")
    assert app.action(running)["state"] == "executed"
    assert [len(live.order(code)["refunds"]) for code in codes] == [1, 1, 1]
    app.restart()
    assert app.action(approved)["state"] == "approved"


@pytest.mark.parametrize(
    ("step", "answer", "state"),
    [
        ("/refunds/", "It was applied", "executed"),
        ("/change/", "It was applied", "partial"),
        ("/refunds/", "It was not applied", "partial"),
        ("/change/", "It was not applied", "failed"),
    ],
)
def test_an_operator_settles_an_unknown_action(app, live, page, step, answer, state):
    code = live.add_order()
    action = app.approved("refund_order", **refund(code))
    app.proxy.inject("POST", step, forget_and_muddle(live, code))
    app.refused("unknown_outcome", "execute_pending_action", pending_action_id=action)
    app.sql("UPDATE actions SET updated_at = updated_at - 30 * 86400000")
    app.proxy.writes.clear()
    app.add_operator()
    assert f"{action}  unknown" in app.run("pending").stdout
    assert '"level":"WARN","message":"unknown"' in app.log.read_text()
    sign_in(page, app.url)
    expect(page).to_have_title(re.compile(r"^\(1\) Inbox"))
    expect(page.get_by_text("Nothing is waiting")).to_have_count(0)
    page.locator(".entry").click()
    settle(page, answer)
    assert (app.action(action)["state"], app.proxy.writes) == (state, [])
    record = app.audit()[-1]
    assert (record["event"], record["actor"]) == ("settled", "operator:olga")
    assert record["detail"].startswith("Step 1.1 (" if step == "/change/" else "Step 1.2 (")
    assert record["detail"].endswith(f"){answer.removeprefix('It')}; the state is now {state}.")


def test_retention_removes_personal_data_and_keeps_the_chain(app, live, page):
    person = {
        "email": "zqbuyer@example.org",
        "invoice_address": {"name": "Zqname", "country": "DE"},
    }
    old = app.propose(
        "update_order",
        event="live",
        code=live.add_order(**person),
        email="zqnew@example.org",
        reason="zqreason",
    )
    app.run("reject", old, "--reason", "zqcomment")
    ran = app.with_approval("cancel_order", event="live", code=live.add_order(**person))[
        "pending_action_id"
    ]
    app.sql("UPDATE actions SET updated_at = updated_at - 91 * 86400000")
    recent = app.with_approval("refund_order", **refund(live.add_order()))["pending_action_id"]
    markers = [b"zqbuyer", b"Zqname", b"zqnew", b"zqreason", b"zqcomment"]
    assert all(marker in database_bytes(app) for marker in markers)
    [(arguments,)] = app.sql("SELECT arguments FROM plans WHERE action_id = ?", old)
    assert json.loads(arguments)["email"] == "zqnew@example.org"
    app.restart()
    wait_for("the purge", lambda: app.audit()[-1]["event"] == "purged")
    assert [marker for marker in markers if marker in database_bytes(app)] == []
    app.run("audit", "verify")
    assert app.action(old)["state"] == "rejected" and app.action(recent)["steps"]
    assert app.execute(ran)["replayed"]
    app.refused("conflict", "undo_action", pending_action_id=ran)
    app.add_operator()
    sign_in(page, f"{app.url}/actions/{ran}")
    page.get_by_text("removed at the end of the retention period").wait_for()


def test_a_full_disk_refuses_writes_and_keeps_reading(unstarted, live, draft):
    app, code = unstarted, live.add_order()
    # Python ignores SIGXFSZ. With that inherited, a write past the limit fails as on a full disk.
    app.start(restore_signals=False)

    def allow(size):
        resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    reader, action = app.another_agent(), app.approved("refund_order", **refund(code))
    allow(0)
    assert "disk is full" in app.refused("internal", "create_category", event="draft", name="x")
    app.refused("internal", "execute_pending_action", pending_action_id=action)
    assert app.proxy.writes == []
    assert reader.call("list_events")["count"] == 2
    assert reader.call("get_order", event="live", code=code)["code"] == code
    assert reader.call("search_orders", event="live", search="ada@example.org")["count"] == 1
    assert app.action(action)["state"] == "approved"
    app.refused("not_found", "get_order", event="live", code="NOPE1")
    assert "disk is full" in app.refused("internal", "sales_summary", event="draft")
    allow(resource.RLIM_INFINITY)

    def fill_up(exchange):
        allow(0)
        pass_through(exchange)

    app.proxy.inject("POST", "/change/", fill_up)
    app.sql("UPDATE actions SET state = 'executing' WHERE id = ?", action)
    wait_for("a retry", lambda: any("idempotency_query" in path for path in app.proxy.paths))
    assert live.order(code)["refunds"] == []
    allow(resource.RLIM_INFINITY)
    assert app.ended(action)["state"] == "executed"
    order = live.order(code)
    assert (order["total"], len(order["refunds"])) == ("44.00", 1)


def test_a_database_from_a_newer_version_is_refused_untouched(app):
    app.sql("INSERT INTO _sqlx_migrations SELECT 9999, 'later', '', true, x'00', 0")
    app.run("backup", "newer.db")
    before = (app.folder / "newer.db").read_bytes()
    for command in ("serve", "pending"):
        assert (
            "a newer pretix-mcp wrote it"
            in app.run(command, check=False, STATE_DB="newer.db").stderr
        )
    assert (app.folder / "newer.db").read_bytes() == before


def test_the_python_servers_database_opens_and_keeps_its_table(unstarted, live):
    app = unstarted
    with closing(sqlite3.connect(app.folder / DATABASE)) as theirs, theirs:
        theirs.execute("CREATE TABLE pending_actions (id TEXT PRIMARY KEY, tool TEXT, state TEXT)")
        theirs.execute("INSERT INTO pending_actions VALUES ('ab12', 'cancel_order', 'approved')")
    app.start()
    app.with_approval("refund_order", **refund(live.add_order()))
    app.refused("not_found", "execute_pending_action", pending_action_id="ab12")
    assert app.sql("SELECT * FROM pending_actions") == [("ab12", "cancel_order", "approved")]
    assert stat.S_IMODE((app.folder / DATABASE).stat().st_mode) == 0o600
