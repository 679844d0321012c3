"""What every part needs: a pretix, servers, and a way to state a figure."""

import re
import secrets
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from rig.client import Client
from rig.organizer import Organizer
from rig.pretix_server import PretixServer
from rig.process import free_port
from rig.server import Server
from rig.shop import Api, organizer_api


class Bench:
    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.folder, self.cleanup, self.missed = folder, cleanup, 0

    @cached_property
    def pretix(self) -> PretixServer:
        pretix = PretixServer(self.folder / "pretix", free_port(), free_port())
        pretix.start()
        self.cleanup.callback(pretix.stop)
        pretix.attach()
        return pretix

    def organizer(self) -> tuple[Organizer, Api]:
        url = self.pretix.url
        organizer = Organizer(f"org{secrets.token_hex(4)}", "Harbour Events")
        return organizer, organizer_api(url, organizer.slug, organizer.owner_token)

    def server(self, organizer: Organizer, **settings: str) -> tuple[Server, Client]:
        folder, token = self.folder / secrets.token_hex(4), secrets.token_hex(16)
        folder.mkdir()
        usual = {
            "PRETIX_BASE_URL": self.pretix.url,
            "PRETIX_API_TOKEN": organizer.service_token,
            "PRETIX_ORGANIZER": organizer.slug,
            "MCP_BEARER_TOKEN": token,
            "MCP_CAPABILITIES": "read,write,write:high-risk",
        }
        server = Server(folder, free_port(), usual | settings)
        server.start()
        self.cleanup.callback(server.stop)
        return server, Client(server.url, token)

    def hold(self, what: str, value: float, *, least: float = 0, most: float = 1e99) -> None:
        is_met = least <= value <= most
        self.missed += not is_met
        aim = f"at least {least:g}" if least else f"at most {most:g}"
        print(f"{what}: {value:.2f} ({aim}: {'met' if is_met else 'MISSED'})", flush=True)


def tell(what: str, value: float) -> None:
    print(f"{what}: {value:.2f}", flush=True)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_ms(work: Callable[[], object], times: int = 41) -> float:
    return 1000 * statistics.median(seconds(work) for _ in range(times))


def call_ms(agent: Client, tool: str, /, **arguments: Any) -> float:
    """Without the client's own check of the result, which takes longer than some calls."""
    agent.call(tool, **arguments)
    return median_ms(lambda: agent.request("tools/call", name=tool, arguments=arguments))


def peak_mb(server: Server) -> float:
    assert server.process
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
