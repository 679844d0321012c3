"""Ways to take and to state a figure."""

import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rig.client import Client
from rig.server import Server

missed: list[str] = []


def hold(what: str, value: float, *, least: float = 0, most: float = 1e99) -> None:
    is_met = (not least or least <= value) and value <= most
    missed.extend([] if is_met else [what])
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
