"""A refund beside a sweep and a bulk cancellation, behind a limit of 360 requests a minute."""

import statistics
import time
from functools import partial

from rig.client import Client
from rig.history import Sale, add_sales
from rig.process import wait_for
from rig.proxy import LimitingProxy
from rig.shop import Event
from rig.stage import Stage

from .bench import hold, seconds, tell

LIMIT = 360
REFUNDS = 15


def refund_seconds(agent: Client, codes: list[str]) -> list[float]:
    def refund(code: str) -> None:
        assert agent.call("refund_order", event="fair", code=code, amount=5)["status"] == "executed"

    took = []
    for code in codes:
        took.append(seconds(partial(refund, code)))
        time.sleep(5)
    return took


def run(here: Stage) -> None:
    organizer, shop = here.organizer()
    codes = add_sales(organizer, Event(shop, "fair"), (Sale() for _ in range(4000)))
    proxy = LimitingProxy(here.pretix.port, LIMIT)
    here.servers.callback(proxy.close)
    server, agent = here.server(
        organizer,
        PRETIX_BASE_URL=proxy.url,
        PRETIX_REQUESTS_PER_MINUTE=str(LIMIT),
        MCP_AUTO_APPROVE="refund_order",
        MIRROR_SYNC_SECONDS="0",
    )
    wait_for("the sync", lambda: agent.call("sales_summary", event="fair")["complete"], 600)
    idle = statistics.median(refund_seconds(agent, codes[:5]))
    tell("a refund on an idle server, ms", 1000 * idle)

    bulk = agent.call("cancel_orders", event="fair", codes=codes[-500:], refund="manual")
    action = {"pending_action_id": bulk["pending_action_id"]}
    wait_for("the plan", lambda: agent.call("get_pending_action", **action)["state"] == "pending")
    server.run("approve", action["pending_action_id"])
    server.sql("UPDATE mirror_events SET swept_at = 0")
    server.restart(MIRROR_SYNC_SECONDS="60")
    agent.call("execute_pending_action", **action)
    busy = refund_seconds(agent, codes[5 : 5 + REFUNDS])
    progress = agent.call("get_pending_action", **action)["progress"]
    assert 0 < progress["done"] < 500, progress
    tell("orders cancelled meanwhile", progress["done"])
    tell(
        "pages that the sweep read in the last minute",
        proxy.count_since(time.monotonic() - 60, "/orders/?"),
    )
    hold("a refund beside both ÷ idle, median", statistics.median(busy) / idle, most=2)
    tell("the slowest ÷ idle", max(busy) / idle)
    hold("requests that got a 429, %", 100 * proxy.refused / len(proxy.paths), most=1)
