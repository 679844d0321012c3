"""A database of each released format opens, whole. Never write a file in tests/formats again."""

import shutil
import sqlite3
from contextlib import closing

import httpx2
import pytest

from rig.client import Client
from rig.process import ROOT, free_port
from support.app import OPERATOR, PASSWORD

# Of the agent in each file.
TOKEN = "pmcp_format_fixture_0123456789abcdef"


@pytest.mark.parametrize(
    "stored", sorted((ROOT / "tests/formats").glob("*.db")), ids=lambda path: path.stem
)
def test_it_opens_whole(unstarted, stored):
    app, copy = unstarted, unstarted.folder / "pretix-mcp.sqlite3"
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
        assert rows <= set(app.sql(f"SELECT {', '.join(columns)} FROM {table}")), table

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
    with httpx2.Client(base_url=app.url, trust_env=False, timeout=60) as browser:
        browser.post("/login", data={"username": OPERATOR, "password": PASSWORD})
        assert [page for page in pages if browser.get(page).status_code != 200] == []
