"""Stands between the server and the real pretix, to record requests and to inject faults."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

HOP_BY_HOP = {"connection", "content-length", "transfer-encoding", "date", "server"}
FAIL_AFTER_COMMIT = "X-Fail-After-Commit"

Answer = tuple[int, dict[str, str], bytes]


@dataclass
class Write:
    method: str
    path: str
    body: object
    key: str | None


class Exchange(BaseHTTPRequestHandler):
    """One request. A fault gets it, and may call forward() and reply(); silence drops it."""

    server: "FaultProxy"

    def serve(self) -> None:
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.key, proxy = self.headers.get("X-Idempotency-Key"), self.server
        proxy.paths.append(self.path)
        if self.command not in ("GET", "OPTIONS"):
            is_json = self.headers.get("Content-Type") == "application/json"
            body = json.loads(self.body) if is_json else None
            proxy.writes.append(Write(self.command, self.path, body, self.key))
        with suppress(BrokenPipeError, ConnectionResetError):
            (proxy.take_fault(self.command, self.path) or pass_through)(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = serve

    def forward(self) -> Answer:
        return self.server.ask(self.command, self.path, dict(self.headers), self.body)

    def reply(self, status: int, headers: dict[str, str], body: bytes) -> None:
        self.send_response(status)
        for name, value in headers.items():
            if name.lower() not in HOP_BY_HOP:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


Act = Callable[[Exchange], object]


def pass_through(exchange: Exchange) -> None:
    exchange.reply(*exchange.forward())


def drop_answer(exchange: Exchange) -> None:
    exchange.forward()


def drop_request(exchange: Exchange) -> None:
    pass


def answer_with(status: int, body: bytes = b"<html><h1>Hello</h1></html>", **headers: str) -> Act:
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda exchange: exchange.reply(status, {"Content-Type": "text/html"} | headers, body)


def commit_then_502(exchange: Exchange) -> None:
    exchange.forward()
    answer_with(502)(exchange)


def commit_then_forget(exchange: Exchange) -> None:
    """pretix answers 500 after the commit: the change stays, and it releases the key."""
    exchange.headers[FAIL_AFTER_COMMIT] = "1"
    pass_through(exchange)


def forget_while(meddle: Callable[[], object]) -> Act:
    """As above, and someone else changes the target too, so that its state proves nothing."""

    def act(exchange: Exchange) -> None:
        exchange.headers[FAIL_AFTER_COMMIT] = "1"
        answer = exchange.forward()
        meddle()
        exchange.reply(*answer)

    return act


class Gate:
    """A fault that holds its request until the test lets go."""

    def __init__(self, before: Act = drop_request, after: Act = drop_request) -> None:
        self.before, self.after = before, after
        self.reached, self.opened, self.passed = (threading.Event() for _ in range(3))

    def __call__(self, exchange: Exchange) -> None:
        self.before(exchange)
        self.reached.set()
        self.opened.wait(120)
        try:
            self.after(exchange)
        finally:
            self.passed.set()

    def await_request(self) -> None:
        assert self.reached.wait(60)

    def open(self) -> None:
        self.opened.set()
        assert self.passed.wait(60)


@dataclass
class Fault:
    method: str
    path_part: str
    act: Act
    times: int


class FaultProxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, upstream_port: int | None) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.upstream_port, self.lock = upstream_port, threading.Lock()
        self.paths: list[str] = []
        self.writes: list[Write] = []
        self.faults: list[Fault] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def ask(self, method: str, path: str, headers: dict[str, str], body: bytes) -> Answer:
        with closing(HTTPConnection("127.0.0.1", self.upstream_port, timeout=120)) as connection:
            connection.request(method, path, body, headers)
            answer = connection.getresponse()
            return answer.status, dict(answer.getheaders()), answer.read()

    def inject(self, method: str, path_part: str, act: Act, times: int = 1) -> Act:
        self.faults.append(Fault(method, path_part, act, times))
        return act

    def take_fault(self, method: str, path: str) -> Act | None:
        with self.lock:
            for fault in self.faults:
                if fault.times and fault.method == method and fault.path_part in path:
                    fault.times -= 1
                    return fault.act
        return None

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class LimitingProxy(FaultProxy):
    """Answers 429 beyond so many requests in any minute, as pretix Hosted does."""

    def __init__(self, upstream_port: int, per_minute: int) -> None:
        self.per_minute, self.refused = per_minute, 0
        self.passed: list[tuple[float, str]] = []
        super().__init__(upstream_port)

    def count_since(self, start: float, path_part: str = "") -> int:
        return sum(at > start and path_part in path for at, path in self.passed)

    def take_fault(self, method: str, path: str) -> Act | None:
        with self.lock:
            now = time.monotonic()
            if self.count_since(now - 60) < self.per_minute:
                self.passed.append((now, path))
                return None
            self.refused += 1
            wait = int(self.passed[-self.per_minute][0] + 61 - now)
        return answer_with(429, b"{}", Content_Type="application/json", Retry_After=str(wait))
