"""Runs a real pretix and pretix-mcp until interrupted. Every start begins with a fresh shop."""

import argparse
import json
import secrets
import signal
from contextlib import suppress

from . import demo_shop
from .client import Client
from .pretix_server import PretixServer
from .process import free_port, is_listening
from .server import Server, settings_for
from .stage import Stage, stage

OPERATOR = "demo"
PRETIX_USER = "demo@example.org"


def port_near(wanted: int) -> int:
    return free_port() if is_listening(wanted) else wanted


def welcome(server: Server, pretix: PretixServer, password: str, token: str) -> str:
    mcp, every_tool = f"{server.url}/mcp/compact", f"{server.url}/mcp/all"
    cursor = {"url": mcp, "headers": {"Authorization": f"Bearer {token}"}}
    return f"""
The demo is running. Ctrl-C stops it and throws its data away.

Approve at   {server.url}/
  Name       {OPERATOR}
  Password   {password}

pretix       {pretix.url}/control/  ({PRETIX_USER}, same password)

Agent token  {token}

Claude Code
  claude mcp add --transport http pretix {every_tool} --header "Authorization: Bearer {token}"
Codex
  export PRETIX_MCP_TOKEN={token}
  codex mcp add pretix --url {mcp} --bearer-token-env-var PRETIX_MCP_TOKEN
Cursor (in ~/.cursor/mcp.json)
  {json.dumps({"mcpServers": {"pretix": cursor}})}

Then ask your agent: "Refund 10 euros on the latest paid order of Harbour Conference."
"""


def run(here: Stage, port: int) -> None:
    password = secrets.token_hex(6)
    print("Starting pretix and seeding a shop…", flush=True)
    organizer, shop = here.organizer("harbour")
    organizer.add_owner(PRETIX_USER, password)
    orders = demo_shop.seed(organizer, shop)
    settings = settings_for(here.pretix.url, organizer) | {
        "SMTP_URL": f"smtp://127.0.0.1:{here.mailbox.port}",
        "MAIL_FROM": "Harbour Events <tickets@example.org>",
    }
    server = Server(here.folder, port_near(port), settings)
    server.run("operator", "add", OPERATOR, "--password-stdin", stdin=password)
    token = server.run("agent", "add", "assistant").stdout.strip()
    server.start()
    here.cleanup.callback(server.stop)
    demo_shop.propose(Client(server.url, token), orders)
    print(welcome(server, here.pretix, password, token), flush=True)
    signal.pause()


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev/demo", description=__doc__)
    parser.add_argument("--port", type=int, default=8765, help="a free one is used if it is taken")
    port = parser.parse_args().port
    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop_signal, signal.default_int_handler)
    with suppress(KeyboardInterrupt), stage("demo") as here:
        run(here, port)


if __name__ == "__main__":
    main()
