"""Calls a second, the time added to a read, memory and the start."""

import json
import re
import socket
import statistics
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path

from rig.client import Client
from rig.process import is_listening, stop
from rig.server import BINARY, Server
from rig.shop import HTTP, Event
from rig.stage import Stage

from .bench import hold, peak_mb, seconds, tell

# On a shared machine a single round swings by a fifth.
ROUNDS = 5


def message(method: str, **params: object) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


def headers_of(agent: Client) -> dict[str, str]:
    kinds = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    return agent.headers | kinds


def wrk(folder: Path, agent: Client, body: str) -> float:
    script = folder / "wrk.lua"
    script.write_text(f"wrk.method = 'POST'\nwrk.body = [=[{body}]=]")
    headers = [f"--header={name}: {value}" for name, value in headers_of(agent).items()]
    command = ["wrk", "-t1", "-c32", "-d3s", f"--script={script}", *headers, agent.url]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert "Non-2xx" not in output and "Socket errors" not in output, output
    return float(re.findall(r"Requests/sec:\s*(\S+)", output)[0])


def calls_a_second(here: Stage, agent: Client, method: str, **params: object) -> float:
    assert not agent.request(method, **params).get("isError")
    body = message(method, **params)
    return statistics.median(wrk(here.folder, agent, body) for _ in range(ROUNDS))


def added_ms(server: Server, agent: Client) -> float:
    """The time of a call, less the time that pretix took for it by the server's own metric.

    Timing pretix apart would drown the difference in pretix's own spread. The request is written
    by hand, since an HTTP library would add a good part of a millisecond of its own.
    """
    body = message("tools/call", name="list_events", arguments={})
    headers = headers_of(agent) | {"Host": "localhost", "Content-Length": str(len(body))}
    lines = ["POST /mcp HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    request, added = "\r\n".join([*lines, "", body]).encode(), []
    token = {"Authorization": f"Bearer {server.settings['METRICS_TOKEN']}"}

    def in_pretix() -> float:
        metrics = HTTP.get(f"{server.url}/metrics", headers=token).text
        return float(re.findall(r"pretix_request_seconds_sum (\S+)", metrics)[0])

    with socket.create_connection(("127.0.0.1", server.port)) as connection:

        def call() -> None:
            connection.sendall(request)
            answer = connection.recv(65536)
            assert b"fair" in answer and answer.endswith(b"}")

        for _ in range(501):
            before = in_pretix()
            added.append(seconds(call) - (in_pretix() - before))
    return 1000 * statistics.median(added)


def start_ms(server: Server) -> float:
    """With an https address for pretix, so that loading root certificates counts."""
    settings = server.settings | {"PRETIX_BASE_URL": "https://127.0.0.1:1", "STATE_DB": "start.db"}
    started = time.perf_counter()
    process = subprocess.Popen(
        [BINARY, "serve"], env=settings, cwd=server.folder, stderr=subprocess.DEVNULL
    )
    while not is_listening(server.port):
        time.sleep(0.001)
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", "/healthz")
    assert connection.getresponse().status == 200
    took = time.perf_counter() - started
    stop(process)
    return 1000 * took


def run(here: Stage) -> None:
    organizer, shop = here.organizer()
    event = Event(shop, "fair")
    settings = {
        "RATE_LIMIT_PER_MINUTE": "100000000",
        "METRICS_TOKEN": "m" * 24,
        "MIRROR_SYNC_SECONDS": "0",
    }
    server, agent = here.server(organizer, **settings)
    action = agent.call("refund_order", event="fair", code=event.add_order(), amount=5)
    arguments = {"pending_action_id": action["pending_action_id"]}
    poll = {"name": "get_pending_action", "arguments": arguments}
    hold(
        "get_pending_action, a second",
        calls_a_second(here, agent, "tools/call", **poll),
        least=4000,
    )
    tell("tools/list, a second", calls_a_second(here, agent, "tools/list"))
    tell("Added to a read of pretix, ms", added_ms(server, agent))
    hold("Peak memory, MB", peak_mb(server), most=40)
    server.stop()
    hold(
        "From start to first answer, ms",
        statistics.median(start_ms(server) for _ in range(9)),
        most=200,
    )
