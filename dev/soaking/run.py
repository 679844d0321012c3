"""Drives many actions through faults and troubles, and then judges each."""

import json
import random
import secrets
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

from django_scopes import scopes_disabled

from rig.client import Client
from rig.mailbox import Mailbox
from rig.organizer import Organizer
from rig.pretix_server import PretixServer
from rig.process import free_port, wait_for
from rig.server import Server, settings_for
from rig.shop import Api, Event, Json

from .cases import DECISIONS, Case, Driver
from .faults import RandomFaults
from .host import Host
from .jobs import KINDS, Fair, address_of
from .judge import breaches

AGENTS_AT_ONCE = 6
PROGRESS_EVERY = 250


@dataclass
class Result:
    states: Counter[str]
    faults: Counter[str]
    breaches: list[str]


def soak(
    folder: Path,
    pretix: PretixServer,
    mailbox: Mailbox,
    organizer: Organizer,
    shop: Api,
    *,
    count: int,
    seed: int,
) -> Result:
    """Leaves its evidence in `folder`: the logs, the databases, each write and each case."""
    with closing(RandomFaults(pretix.port, seed)) as proxy, scopes_disabled():
        token = secrets.token_hex(16)
        own = {
            "MCP_BEARER_TOKEN": token,
            "RATE_LIMIT_PER_MINUTE": "0",
            "MIRROR_SYNC_SECONDS": "0",
            "APPROVAL_TTL_SECONDS": "86400",
        }
        server = Server(folder, free_port(), settings_for(proxy.url, organizer) | own)
        fairs = [Fair(organizer, Event(shop, f"fair{number}")) for number in range(3)]
        cases = draw_cases(server, Client(server.url, token), fairs, count, random.Random(seed))
        host = Host(server, proxy, seed)
        server.start()
        try:
            drive_all(host, cases)
            return judge_all(host, cases, Counter(to for to, _ in mailbox.received))
        finally:
            server.stop()
            lines = [json.dumps(asdict(write)) + "\n" for write in proxy.writes]
            (folder / "writes.jsonl").write_text("".join(lines))


def draw_cases(
    server: Server, agent: Client, fairs: list[Fair], count: int, rng: random.Random
) -> list[Case]:
    cases = []
    for number in range(count):
        fair, mark = rng.choice(fairs), f"soak{number}x"
        job, decision = rng.choice(KINDS)(fair, mark), rng.choice(DECISIONS)
        case = Case(mark, fair.event.slug, job, decision, rng.choice([0, 1, 1, 3]), agent)
        if decision == "revoke" and job.needs_approval:
            case.agent = Client(server.url, server.run("agent", "add", mark).stdout.strip())
        cases.append(case)
    return cases


def drive_all(host: Host, cases: list[Case]) -> None:
    pool = ThreadPoolExecutor(AGENTS_AT_ONCE + 1)
    troubles = pool.submit(host.make_trouble)
    try:
        for number, _ in enumerate(pool.map(lambda case: Driver(host, case).drive(), cases), 1):
            if troubles.done():
                troubles.result()
            if number % PROGRESS_EVERY == 0:
                print(f"{number} actions driven", flush=True)
    finally:
        host.proxy.is_over.set()
        pool.shutdown(cancel_futures=True)
    troubles.result()
    running = "SELECT 1 FROM actions WHERE state IN ('planning', 'executing')"
    wait_for("the last actions", lambda: not host.server.sql(running), 400)


def judge_all(host: Host, cases: list[Case], mails: Counter[str]) -> Result:
    server, result = host.server, Result(Counter(), host.proxy.counts, host.breaches)
    # Only its own agent can ask about an action, so the revoked ones are let in again.
    server.sql("UPDATE agents SET revoked_at = NULL")
    with (server.folder / "cases.jsonl").open("w") as evidence:
        for case in cases:
            account, traces = None, case.job.traces()
            if action := host.action_of(case.mark):
                account = case.agent.call("get_pending_action", pending_action_id=action)
            found = list(breaches(host, case, account, traces, mails[address_of(case.mark)]))
            result.breaches += [f"{case.job.tool} {case.mark}: {breach}" for breach in found]
            is_restored = not account or case.mark in host.open_in_backup
            result.states[account["state"] if account and not is_restored else "restored"] += 1
            facts: Json = {"mark": case.mark, "decision": case.decision, "notes": case.notes}
            facts |= {"breaches": found, "pretix": asdict(traces), "account": account}
            print(json.dumps(facts, default=str), file=evidence)
    if server.sql("SELECT 1 FROM actions WHERE id NOT IN (SELECT action_id FROM request_ids)"):
        result.breaches.append("a repeated call made a second action")
    if "panicked" in server.log.read_text():
        result.breaches.append("the server panicked")
    server.run("audit", "verify")
    return result
