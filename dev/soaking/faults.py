"""What goes wrong with pretix's answers."""

import random
import threading
import time
from collections import Counter

from rig import proxy
from rig.proxy import Act, Exchange, FaultProxy, answer_with

JSON = {"Content_Type": "application/json", "Retry_After": "1"}


def delay(exchange: Exchange) -> None:
    time.sleep(0.7)
    proxy.pass_through(exchange)


ANY_REQUEST: dict[str, Act] = {
    "request dropped": proxy.drop_request,
    "answer dropped": proxy.drop_answer,
    "delayed": delay,
    "409": answer_with(409, b'{"detail": "The server was too busy."}', **JSON),
    "429": answer_with(429, b'{"detail": "Request was throttled."}', **JSON),
    "500": answer_with(500),
    "502": answer_with(502),
    "502 after the commit": proxy.commit_then_502,
}
FORGETTING, BAD_TOKEN = "500 after the commit", "401"


class RandomFaults(FaultProxy):
    def __init__(self, pretix_port: int, seed: int) -> None:
        super().__init__(pretix_port)
        self.random, self.is_over = random.Random(seed), threading.Event()
        self.counts: Counter[str] = Counter()
        # Their outcome cannot always be known.
        self.forgotten_keys: set[str | None] = set()

    def take_fault(self, method: str, path: str) -> Act | None:
        is_change = method != "GET" and "/events/" in path
        with self.lock:
            if self.is_over.is_set() or self.random.random() > (0.3 if is_change else 0.02):
                return None
            name = self.random.choice([*ANY_REQUEST, *[FORGETTING, BAD_TOKEN] * is_change])
            self.counts[name] += 1
        if name == BAD_TOKEN:
            return answer_with(401, b'{"detail": "Invalid token."}', **JSON)
        return ANY_REQUEST.get(name, self.forget)

    def forget(self, exchange: Exchange) -> None:
        self.forgotten_keys.add(exchange.key)
        proxy.commit_then_forget(exchange)
