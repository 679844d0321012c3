"""Operators hear of waiting actions by email, ntfy and webhook."""

import hashlib
import hmac
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.process import wait_for
from rig.proxy import FaultProxy, answer_with
from rig.shop import HTTP


@pytest.fixture
def receiver():
    """Takes every POST, unless a fault is put in front."""
    receiver = FaultProxy(upstream_port=None)
    receiver.taken = {}

    def take(exchange):
        receiver.taken.setdefault(exchange.path, []).append((exchange.headers, exchange.body))
        exchange.reply(200, {}, b"ok")

    receiver.inject("POST", "/", take, times=100)
    yield receiver
    receiver.close()


def test_each_channel_gets_a_summary_without_personal_data_and_a_link(
    app, live, receiver, mailbox, address
):
    app.restart(
        SMTP_URL=f"smtp://127.0.0.1:{mailbox.port}",
        MAIL_FROM="Shop <mcp@example.org>",
        NOTIFY_EMAIL=address,
        NOTIFY_NTFY_URL=f"{receiver.url}/topic",
        NOTIFY_NTFY_TOKEN="tk_1",
        NOTIFY_WEBHOOK_URL=f"{receiver.url}/hook",
        NOTIFY_WEBHOOK_SECRET="shared",
    )
    live.patch("", name={"en": "Gala <!channel> @all\nhttps://evil.example"})
    proposal = app.call(
        "update_order", event="live", code=live.add_order(), email="zed@example.org"
    )
    link = proposal["approval_url"]
    wait_for("all three", lambda: len(receiver.taken) == 2 and mailbox.texts_to(address))
    [mail], [(ntfy, message)], [(hook, payload)] = (
        mailbox.texts_to(address),
        *map(receiver.taken.get, ("/topic", "/hook")),
    )
    for text in (mail, message.decode(), json.loads(payload)["text"]):
        assert "Gala (!channel) ＠all https: //evil.example: Change “Email” of order" in text
        assert "example.org" not in text
    assert link in mail and link == ntfy["Click"] == json.loads(payload)["url"]
    assert (ntfy["Title"], ntfy["Authorization"]) == (
        "pretix-mcp: 1 change waiting for approval",
        "Bearer tk_1",
    )
    signed = hook["X-Pretix-MCP-Timestamp"].encode() + b"." + payload
    assert (
        hook["X-Pretix-MCP-Signature"]
        == "sha256=" + hmac.new(b"shared", signed, hashlib.sha256).hexdigest()
    )
    assert HTTP.get(link).headers["location"].startswith("/login")
    assert app.action(proposal["pending_action_id"])["state"] == "pending"


@pytest.mark.long
def test_notices_are_grouped_retried_across_a_restart_and_not_repeated(app, live, receiver):
    code = live.add_order()

    def propose(amount):
        return app.propose("refund_order", event="live", code=code, amount=amount)

    def announced():
        return [
            set(json.loads(body)["pending_action_ids"])
            for _, body in receiver.taken.get("/zqhook", [])
        ]

    receiver.inject("POST", "/", answer_with(503), times=100)
    receiver.faults.reverse()
    app.restart(NOTIFY_WEBHOOK_URL=f"{receiver.url}/zqhook")
    with ThreadPoolExecutor(4) as pool:
        decided, *waiting = pool.map(propose, range(1, 13))
    wait_for("a retry", lambda: len(receiver.writes) > 1)
    app.kill()
    app.run("reject", decided)
    receiver.faults.pop(0)
    app.start()
    assert wait_for("the notice", announced) == [set(waiting)]
    with app.database() as database:
        wait_for("its record", lambda: database.execute("SELECT * FROM notifications").fetchall())
    app.restart()
    latest = propose(13)
    wait_for("the next notice", lambda: len(announced()) == 2)
    assert announced()[1] == {latest}
    assert "503" in app.log.read_text() and "zqhook" not in app.log.read_text()


def test_starttls_is_not_optional(app, live, mailbox, address):
    app.restart(
        SMTP_URL=f"smtp+starttls://127.0.0.1:{mailbox.port}",
        MAIL_FROM="mcp@example.org",
        NOTIFY_EMAIL=address,
    )
    app.propose("cancel_order", event="live", code=live.add_order())
    wait_for("the refusal", lambda: "STARTTLS" in app.log.read_text())
    assert mailbox.texts_to(address) == []
