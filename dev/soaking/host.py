"""What happens to the server: crashes, restarts, pauses and restored backups."""

import random
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rig.server import DATABASE, Server

from .faults import RandomFaults

# Counted in requests to pretix rather than seconds, so that a slow machine is hit no harder.
REQUESTS_BETWEEN_TROUBLES = (20, 200)
TROUBLES = ["kill -9"] * 6 + ["SIGTERM"] * 2 + ["pause"] * 2
# The third trouble is a restore, and so is every twenty-fifth after it.
FIRST_RESTORE, RESTORE_EVERY = 2, 25


class Steady:
    """Many may use the database at once, but none while it is being replaced."""

    def __init__(self) -> None:
        self.changed, self.users, self.is_closed = threading.Condition(), 0, False

    def __enter__(self) -> None:
        with self.changed:
            self.changed.wait_for(lambda: not self.is_closed)
            self.users += 1

    def __exit__(self, *_: object) -> None:
        with self.changed:
            self.users -= 1
            self.changed.notify_all()

    @contextmanager
    def closed(self) -> Iterator[None]:
        with self.changed:
            self.is_closed = True
            self.changed.wait_for(lambda: self.users == 0)
        try:
            yield
        finally:
            with self.changed:
                self.is_closed = False
                self.changed.notify_all()


class Host:
    def __init__(self, server: Server, proxy: RandomFaults, seed: int) -> None:
        self.server, self.proxy, self.random = server, proxy, random.Random(seed)
        self.steady, self.restores = Steady(), 0
        # The marks of the actions that a restore has dropped, and of those that it found open.
        self.dropped: set[str] = set()
        self.open_in_backup: set[str] = set()
        self.breaches: list[str] = []

    def action_of(self, mark: str) -> str:
        found = self.server.sql("SELECT action_id FROM request_ids WHERE request_id = ?", mark)
        return str(found[0][0]) if found else ""

    def keys(self, action: str | None = None) -> set[str]:
        steps = "SELECT idempotency_key FROM steps WHERE action_id = coalesce(?, action_id)"
        return {key for (key,) in self.server.sql(steps, action) if key}

    def make_trouble(self) -> None:
        number = 0
        while self.await_requests(*REQUESTS_BETWEEN_TROUBLES):
            is_restore = number % RESTORE_EVERY == FIRST_RESTORE
            name = "restore" if is_restore else self.random.choice(TROUBLES)
            if name == "restore":
                self.restore()
            elif name == "pause":
                self.pause()
            else:
                (self.server.kill if name == "kill -9" else self.server.stop)()
                self.server.start()
            self.proxy.counts[name] += 1
            number += 1

    def await_requests(self, least: int, most: int) -> bool:
        """False once the run is over."""
        goal = len(self.proxy.paths) + self.random.randint(least, most)
        while len(self.proxy.paths) < goal and not self.proxy.is_over.wait(0.02):
            pass
        return not self.proxy.is_over.is_set()

    def pause(self) -> None:
        self.server.run("pause")
        in_flight, seen = self.keys(), len(self.proxy.writes)
        time.sleep(1)
        for write in self.proxy.writes[seen:]:
            if write.key not in in_flight:
                self.breaches.append(f"{write.method} {write.path} left during a pause")
        self.server.run("resume")

    def restore(self) -> None:
        server, number = self.server, self.restores + 1
        server.run("backup", f"backup-{number}.sqlite3")
        self.await_requests(10, 60)
        server.kill()
        with self.steady.closed():
            known = self.marks("true")
            for file in server.folder.glob(f"{DATABASE}*"):
                if not file.name.endswith("-lock"):
                    file.rename(server.folder / f"replaced-{number}-{file.name}")
            shutil.copy(server.folder / f"backup-{number}.sqlite3", server.folder / DATABASE)
            self.dropped |= known - self.marks("true")
            is_open = "state IN ('planning', 'pending', 'approved', 'executing')"
            self.open_in_backup |= self.marks(is_open)
            self.restores = number
            server.start()
            server.run("resume")

    def marks(self, condition: str) -> set[str]:
        rows = "SELECT request_id FROM request_ids JOIN actions ON id = action_id WHERE "
        return {mark for (mark,) in self.server.sql(rows + condition)}
