"""Stands between the server and the real pretix, to record requests and to inject faults."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HOP_BY_HOP = {"connection", "content-length", "transfer-encoding", "date", "server"}


@dataclass
class Write:
    method: str
    path: str
    body: object
    key: str


@dataclass
class Fault:
    method: str
    path_part: str
    act: object
    times: int


class Exchange(BaseHTTPRequestHandler):
    """One request. A fault gets it, and may call forward() and reply(); silence drops it."""

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy = self.server.proxy
        proxy.paths.append(self.path)
        if self.command not in ("GET", "OPTIONS"):
            key = self.headers.get("X-Idempotency-Key")
            is_json = self.headers.get("Content-Type") == "application/json"
            body = json.loads(self.body) if is_json else None
            proxy.writes.append(Write(self.command, self.path, body, key))
        with suppress(BrokenPipeError, ConnectionResetError):
            (proxy.take_fault(self.command, self.path) or pass_through)(self)

    do_GET = do_POST = do_PATCH = do_DELETE = do_OPTIONS = serve

    def forward(self, without=None):
        headers = {name: value for name, value in self.headers.items() if name.lower() != without}
        connection = HTTPConnection("127.0.0.1", self.server.proxy.pretix_port, timeout=120)
        connection.request(self.command, self.path, self.body, headers)
        answer = connection.getresponse()
        body = answer.read()
        connection.close()
        return answer.status, dict(answer.getheaders()), body

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            if name.lower() not in HOP_BY_HOP:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def pass_through(exchange):
    exchange.reply(*exchange.forward())


def drop_answer(exchange):
    exchange.forward()


def drop_request(exchange):
    pass


def answer_with(status, body=b"<html><h1>Hello</h1></html>", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda exchange: exchange.reply(status, {"Content-Type": "text/html"} | headers, body)


class Gate:
    """A fault that holds its request until the test lets go."""

    def __init__(self, before=drop_request, after=drop_request):
        self.before, self.after = before, after
        self.reached, self.opened, self.passed = (threading.Event() for _ in range(3))

    def __call__(self, exchange):
        self.before(exchange)
        self.reached.set()
        self.opened.wait(120)
        try:
            self.after(exchange)
        finally:
            self.passed.set()

    def await_request(self):
        assert self.reached.wait(60)

    def open(self):
        self.opened.set()
        assert self.passed.wait(60)


class Listener(ThreadingHTTPServer):
    request_queue_size = 128


class FaultProxy:
    def __init__(self, pretix_port):
        self.pretix_port = pretix_port
        self.paths, self.writes, self.faults, self.lock = [], [], [], threading.Lock()
        self.listener = Listener(("127.0.0.1", 0), Exchange)
        self.listener.proxy = self
        self.url = f"http://127.0.0.1:{self.listener.server_port}"
        threading.Thread(target=self.listener.serve_forever, args=[0.02], daemon=True).start()

    def inject(self, method, path_part, act, times=1):
        self.faults.append(Fault(method, path_part, act, times))
        return act

    def take_fault(self, method, path):
        with self.lock:
            for fault in self.faults:
                if fault.times and fault.method == method and fault.path_part in path:
                    fault.times -= 1
                    return fault.act
        return None

    def close(self):
        self.listener.shutdown()
        self.listener.server_close()
