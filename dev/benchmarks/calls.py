"""Calls a second beside a bare rmcp handler, the time added to a read, memory and the start."""

import json
import re
import socket
import statistics
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path

from rig.client import Client
from rig.process import free_port, is_listening, stop, wait_until_listening
from rig.server import BINARY, Server
from rig.shop import HTTP, Event
from rig.stage import Stage

from .bench import hold, peak_mb, seconds, tell

# On a shared machine the ratio of a single round swings by a fifth.
ROUNDS = 15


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


def start_bare(here: Stage, server: Server, agent: Client) -> Client:
    build = ["cargo", "bench", "--no-run", "--locked", "--bench=bare", "--message-format=json"]
    built = subprocess.run(build, check=True, stdout=subprocess.PIPE, text=True).stdout
    binary = re.findall(r'"executable":"([^"]+/bare-\w+)"', built)[0]
    port, tools = free_port(), here.folder / "tools.json"
    tools.write_text(json.dumps(list(agent.tools.values())))
    bare = subprocess.Popen([binary, str(port), server.folder / "pretix-mcp.sqlite3", tools])
    here.servers.callback(stop, bare)
    wait_until_listening(bare, port, tools)
    client = Client(f"http://127.0.0.1:{port}", agent.token)
    client.headers = headers_of(client)
    return client


def compare(here: Stage, what: str, clients: list[Client], method: str, **params: object) -> None:
    assert not any(client.request(method, **params).get("isError") for client in clients)
    body = message(method, **params)
    rounds = [[wrk(here.folder, client, body) for client in clients] for _ in range(ROUNDS)]
    tell(f"{what}, calls a second", statistics.median(ours for ours, _ in rounds))
    tell("  bare handler", statistics.median(bare for _, bare in rounds))
    hold("  ours ÷ bare", statistics.median(ours / bare for ours, bare in rounds), least=0.8)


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
    settings = server.settings | {"PRETIX_BASE_URL": f"https://127.0.0.1:{free_port()}"}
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
    clients = [agent, start_bare(here, server, agent)]
    arguments = {"pending_action_id": action["pending_action_id"]}
    compare(
        here,
        "get_pending_action",
        clients,
        "tools/call",
        name="get_pending_action",
        arguments=arguments,
    )
    compare(here, "tools/list", clients, "tools/list")
    hold("Added to a read of pretix, ms", added_ms(server, agent), most=1)
    hold("Peak memory, MB", peak_mb(server), most=32)
    server.stop()
    hold(
        "From start to first answer, ms",
        statistics.median(start_ms(server) for _ in range(9)),
        most=200,
    )
