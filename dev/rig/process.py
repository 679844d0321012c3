"""Starting and stopping local servers."""

import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
T = TypeVar("T")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(what: str, probe: Callable[[], T | None], seconds: float = 60) -> T:
    """Returns the first true value of `probe`."""
    start = time.monotonic()
    while not (found := probe()):
        waited = time.monotonic() - start
        if waited > seconds:
            raise TimeoutError(f"waited {seconds} s for {what}")
        # Asking takes time from what is waited for, so a long wait asks less often.
        time.sleep(min(0.02 + waited / 10, 0.5))
    return found


def wait_until_listening(process: subprocess.Popen[bytes], port: int, log: Path) -> None:
    def listening() -> bool:
        if process.poll() is not None:
            raise RuntimeError(f"{process.args!r} ended early:\n{log.read_text()}")
        return is_listening(port)

    wait_for(f"port {port}", listening, seconds=180)


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(timeout=40)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
