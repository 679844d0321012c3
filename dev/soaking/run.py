"""Drives the actions, then holds the server's account of each against pretix."""

import random
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2

from rig.client import Client, ToolError
from rig.history import Sale, add_sales
from rig.organizer import Organizer
from rig.pretix_server import PretixServer
from rig.process import free_port, wait_for
from rig.server import Server, settings_for
from rig.shop import Api, Event

from .jobs import KINDS, Job
from .weather import Weather

DECISIONS = ["approve"] * 7 + ["reject", "withdraw", "ignore"]
# For a state, the outcomes that its steps may have.
STEPS_OF = {"executed": {"done"}, "partial": {"done", "failed", "skipped", "not_run"}}
# Far beyond the 25 s for which a stopping server may turn callers away.
PATIENCE_SECONDS = 300


@dataclass
class Case:
    mark: str
    event: str
    job: Job
    decision: str


@dataclass
class Result:
    states: Counter[str]
    faults: Counter[str]
    breaches: list[str]


def insist(agent: Client, tool: str, /, **arguments: Any) -> ToolError | None:
    """Calls again for as long as that can help, as an agent would. Returns a final refusal."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            agent.call(tool, **arguments)
            return None
        except httpx2.TransportError:
            time.sleep(0.3)
        except ToolError as error:
            if error.code != "pretix_unavailable" or " is failed: " in str(error):
                return error
    raise TimeoutError(f"{tool} {arguments} had no final answer in {PATIENCE_SECONDS} s")


def action_of(server: Server, case: Case) -> str:
    [(action,)] = server.sql("SELECT action_id FROM request_ids WHERE request_id = ?", case.mark)
    return str(action)


def drive(server: Server, agent: Client, case: Case) -> None:
    call = {"event": case.event, "request_id": case.mark} | case.job.arguments
    refusal = insist(agent, case.job.tool, **call)
    if not server.sql("SELECT 1 FROM request_ids WHERE request_id = ?", case.mark):
        raise RuntimeError(f"{case.job.tool} {case.mark} made no action: {refusal}")
    action = action_of(server, case)
    if not case.job.needs_approval:
        return
    if case.decision in ("approve", "reject"):
        server.run(case.decision, action)
    elif case.decision == "withdraw":
        insist(agent, "withdraw_pending_action", pending_action_id=action)
    # Twice, and whatever was decided.
    for _ in range(2):
        insist(agent, "execute_pending_action", pending_action_id=action)
    if case.decision == "ignore":
        insist(agent, "withdraw_pending_action", pending_action_id=action)


def breaches(case: Case, account: dict[str, Any], has_excuse: bool) -> Iterator[str]:
    applied, state = case.job.applied(), account["state"]
    steps = [step["state"] for step in account.get("steps", [])] or ["not_run"] * len(applied)
    if max(applied) > 1:
        yield f"applied twice: {applied}"
    if any(applied) and case.job.needs_approval and case.decision != "approve":
        yield f"applied without approval: {applied}"
    if any(
        step != "unknown" and count != (step == "done")
        for step, count in zip(steps, applied, strict=True)
    ):
        yield f"its steps are {steps}, but pretix shows {applied}"
    if state == "unknown":
        if not has_excuse:
            yield f"unknown for no reason: {account['problem']}"
    elif not set(steps) <= STEPS_OF.get(state, STEPS_OF["partial"] - {"done"}):
        yield f"{state}, but its steps are {steps}"


def soak(
    folder: Path, pretix: PretixServer, organizer: Organizer, shop: Api, count: int, seed: int
) -> Result:
    rng, events = random.Random(seed), [Event(shop, f"fair{number}") for number in range(3)]
    orders = {
        event.slug: add_sales(organizer, event, [Sale()] * (count // 2 + 20)) for event in events
    }
    cases = []
    for number in range(count):
        event, mark = rng.choice(events), f"soak{number}x"
        job = rng.choice(KINDS)(event, mark, orders[event.slug])
        cases.append(Case(mark, event.slug, job, rng.choice(DECISIONS)))

    with closing(Weather(pretix.port, seed)) as weather:
        token = secrets.token_hex(16)
        own = {"MCP_BEARER_TOKEN": token, "RATE_LIMIT_PER_MINUTE": "0"}
        server = Server(folder, free_port(), settings_for(weather.url, organizer) | own)
        server.start()
        agent = Client(server.url, token)
        try:
            with ThreadPoolExecutor(7) as pool:
                crashes = pool.submit(weather.crash_until_calm, server)
                try:
                    list(pool.map(lambda case: drive(server, agent, case), cases))
                finally:
                    weather.is_calm.set()
                    crashes.result()
            wait_for(
                "the last actions",
                lambda: not server.sql("SELECT 1 FROM actions WHERE state = 'executing'"),
                400,
            )
            return compare(server, agent, weather, cases)
        finally:
            server.stop()


def compare(server: Server, agent: Client, weather: Weather, cases: list[Case]) -> Result:
    result = Result(Counter(), weather.counts, [])
    for case in cases:
        action = action_of(server, case)
        account = agent.call("get_pending_action", pending_action_id=action)
        result.states[account["state"]] += 1
        doubts = server.sql(
            "SELECT idempotency_key FROM steps WHERE action_id = ? AND state = 'unknown'", action
        )
        has_excuse = bool(doubts) and all(key in weather.forgotten_keys for (key,) in doubts)
        found = breaches(case, account, has_excuse)
        result.breaches += [f"{case.job.tool} {case.mark}: {breach}" for breach in found]
    if server.sql("SELECT count(*) FROM actions") != [(len(cases),)]:
        result.breaches.append("a repeated call made a second action")
    if "panicked" in server.log.read_text():
        result.breaches.append("the server panicked")
    server.run("audit", "verify")
    return result
