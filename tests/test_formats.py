"""A database of each released format opens, whole. Never write a file in tests/formats again."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from rig.client import Client
from rig.pretix_server import PretixServer
from rig.process import ROOT, free_port
from rig.server import DATABASE
from rig.shop import EventApi, new_client, organizer_api
from support.app import OPERATOR, PASSWORD
from support.awkward import account, refunds

# Of the agent in each file.
TOKEN = "pmcp_format_fixture_0123456789abcdef"
# Format 1 has plain sentences in these columns, which a migration turns into JSON strings.
QUOTED = {("alerts", "reason"), ("deliveries", "reason"), ("nudges", "problem")}


@pytest.mark.parametrize(
    "stored", sorted((ROOT / "tests/formats").glob("*.db")), ids=lambda path: path.stem
)
def test_it_opens_whole(unstarted, stored):
    app, copy = unstarted, unstarted.folder / DATABASE
    shutil.copy(stored, copy)
    with closing(sqlite3.connect(copy)) as old:
        tables = old.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        cursors = {table: old.execute(f"SELECT * FROM {table}") for (table,) in tables}
        before = {
            table: ([column[0] for column in rows.description], set(rows))
            for table, rows in cursors.items()
        }
    app.run("audit", "verify")
    for table, (columns, rows) in before.items():
        values = [f"{name} ->> '$'" if (table, name) in QUOTED else name for name in columns]
        assert rows <= set(app.sql(f"SELECT {', '.join(values)} FROM {table}")), table

    app.restart(
        RETENTION_DAYS="36500",
        NUDGE_CONSENT_QUESTION="news",
        PRETIX_ORGANIZER="harbour",
        PRETIX_BASE_URL=f"http://127.0.0.1:{free_port()}",
    )
    agent = Client(app.url, TOKEN)
    actions = agent.call("list_pending_actions")["results"]
    states = {action["state"] for action in actions}
    assert states >= {"executed", "rejected", "partial", "unknown", "withdrawn"}
    pages = ["/", "/history", "/audit", "/agents", "/nudges", "/alerts/1", "/sales/live"]
    pages += [f"/nudges/{nudge}" for (nudge,) in app.sql("SELECT id FROM nudges")]
    for action in actions:
        details = agent.call("get_pending_action", pending_action_id=action["pending_action_id"])
        assert "Event: Harbour Conference" in details["preview"]
        pages.append(f"/actions/{action['pending_action_id']}")
    with new_client(app.url) as browser:
        browser.post("/login", data={"username": OPERATOR, "password": PASSWORD})
        assert [page for page in pages if browser.get(page).status_code != 200] == []


# The pending and the approved refund of format 1, with their orders, whose tickets are 46 and 47.
OPEN_REFUNDS = {"78anauefwbsx": "ZVU7Z", "bp2rlvfz3txt": "P7MDR"}
NEW_SHOP = """import django, sys; django.setup()
from rig.organizer import Organizer
from rig.shop import Event, organizer_api
token = Organizer("harbour", "Harbour Events").owner_token
print(token, Event(organizer_api(sys.argv[1], "harbour", token), "live").ticket)"""


@pytest.mark.long
def test_the_open_actions_of_format_1_run(unstarted, tmp_path, mailbox):
    """Their plans name ids, so the shop is built again in a pretix of its own."""
    app = unstarted
    shutil.copy(ROOT / "tests/formats/1.db", app.folder / DATABASE)
    tomorrow = (time.time() + 86400) * 1000 // 1
    app.sql("UPDATE actions SET expires_at = ? WHERE state IN ('pending', 'approved')", tomorrow)
    pretix = PretixServer(tmp_path / "pretix", free_port(), mailbox.port)
    pretix.start()
    try:
        token, ticket = pretix.python("-c", NEW_SHOP, pretix.url).split()
        live = EventApi(organizer_api(pretix.url, "harbour", token), "live")
        with closing(sqlite3.connect(pretix.folder / "db.sqlite3")) as shop, shop:
            shop.execute("DELETE FROM sqlite_sequence WHERE name = 'pretixbase_orderposition'")
            shop.execute("INSERT INTO sqlite_sequence VALUES ('pretixbase_orderposition', 45)")
        for code in OPEN_REFUNDS.values():
            live.add_order_of([{"item": int(ticket), "price": "52.00"}], code=code)
        app.restart(
            PRETIX_BASE_URL=pretix.url,
            PRETIX_ORGANIZER="harbour",
            PRETIX_API_TOKEN=token,
            NUDGE_CONSENT_QUESTION="news",
        )
        app.agent = Client(app.url, TOKEN)
        pending, approved = OPEN_REFUNDS
        app.refused("not_approved", "execute_pending_action", pending_action_id=pending)
        app.run("approve", pending)
        for action, code in OPEN_REFUNDS.items():
            assert app.execute(action)["status"] == "executed"
            assert (account(live, code), refunds(live, code)) == (
                ("p", "47.00"),
                [("5.00", "created")],
            )
        assert app.sql("SELECT actor FROM approvals WHERE action_id = ?", approved) == [("shell",)]
        assert app.sql("SELECT base_url, organizer FROM shop") == [(pretix.url, "harbour")]
    finally:
        pretix.stop()
