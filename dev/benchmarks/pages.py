"""The operators' lists after years of use."""

from functools import partial

import httpx2

from rig.server import Server
from rig.shop import Event
from rig.stage import Stage

from .bench import hold, median_ms, tell

PASSWORD = "a long enough password"
PAGES = [
    "/",
    "/pulse",
    "/audit",
    "/audit?before=500000",
    "/audit?kind=executed",
    "/audit?actor=assistant",
    "/audit?event=fair3&tool=refund_order",
    "/audit?kind=executed&actor=olga",
    "/audit?kind=approved&tool=cancel_order&event=fair0",
    "/history",
    "/history?state=rejected",
    "/history?agent=nobody",
    "/history?event=nowhere",
]
# Every action holds "refund", "order" and "example.org", and has a code and a buyer of its own.
SEARCHES = [
    "q=C123456",
    "q=C123456-1",
    "q=buyer123456x@example.org",
    "q=buyer1234",
    "q=buyer",
    "q=nobody",
    "q=refund",
    "q=refund+order+20.00+EUR",
    "q=Bestellung+erstatten",
    "q=example.org",
    "q=refund&agent=nobody",
    "q=refund&from=2021-03-01&until=2021-03-31",
    "q=refund&from=2020-01-01",
    "from=2021-03-01&until=2021-03-31",
]


def multiply(server: Server) -> None:
    """250,000 finished actions with four records each. Some filters above match none of them."""
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
    tool = "iif({} % 2, 'cancel_order', 'refund_order')"
    # One every five minutes, from 2020 on.
    server.sql("UPDATE actions SET created_at = unixepoch('2020-01-01') * 1000")
    server.sql(
        f"""{numbers} INSERT INTO actions (id, agent_id, agent_name, tool, event, state,
          call_digest, plan_digest, headline, why_ask, created_at, updated_at, expires_at, events)
        SELECT 'a' || i, agent_id, agent_name, {tool.format("i")}, 'fair' || (i % 10), 'executed',
          i, plan_digest, headline, why_ask, created_at + i * 300000, updated_at, expires_at, events
        FROM n, (SELECT * FROM actions LIMIT 1)""",
        250_000,
    )
    server.sql(
        """INSERT INTO search_index (rowid, words, orders)
        SELECT actions.rowid, replace(replace(replace(words, orders, 'c' || actions.rowid),
          'ada', 'buyer' || actions.rowid || 'x'), first_id, id), 'c' || actions.rowid
        FROM (SELECT words, orders, (SELECT id FROM actions WHERE rowid = 1) AS first_id
          FROM search_index WHERE rowid = 1 LIMIT 1), actions
        WHERE actions.rowid > 10 ORDER BY actions.rowid"""
    )
    server.sql(
        f"""{numbers} INSERT INTO audit (at, kind, actor, action_id, tool, event, detail, hash)
        SELECT at, '["proposed","approved","executing","executed"]' ->> (i % 4),
          '["agent:assistant","operator:olga","agent:assistant","server"]' ->> (i % 4),
          'a' || (i / 4), {tool.format("i / 4")}, 'fair' || (i / 4 % 10), detail, hash
        FROM n, (SELECT * FROM audit WHERE kind = 'proposed' LIMIT 1)""",
        1_000_000,
    )
    server.sql("PRAGMA wal_checkpoint(TRUNCATE)")


def run(here: Stage) -> None:
    organizer, shop = here.organizer()
    event = Event(shop, "fair")
    server, agent = here.server(organizer)
    for _ in range(10):
        agent.call("refund_order", event="fair", code=event.add_order(), amount=20)
    multiply(server)
    server.run("operator", "add", "olga", "--password-stdin", stdin=PASSWORD)
    with httpx2.Client(base_url=server.url, trust_env=False) as browser:
        browser.post("/login", data={"username": "olga", "password": PASSWORD})
        for path in PAGES:
            browser.get(path).raise_for_status()
            took = median_ms(partial(browser.get, path), times=11)
            hold(f"{path}, ms", took, most=50)
        inbox = median_ms(partial(browser.get, "/"))
        tell("the inbox, ms", inbox)
        for query in SEARCHES:
            path = f"/history?{query}"
            found = browser.get(path).raise_for_status().text
            assert ('class="entry"' in found) != ("nobody" in query), query
            took = median_ms(partial(browser.get, path), times=11)
            hold(f"{path} ÷ the inbox", took / inbox, most=20)
