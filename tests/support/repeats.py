"""Spares pretix a question that it has answered before, while its database is as it was then."""

import re
import sqlite3
import threading

from rig.proxy import FaultProxy

# These follow from the database alone. Lists of orders and availability also depend on the clock.
TIMELESS = re.compile(
    r"/api/v1/organizers/[^/]+/events/[^/]+/"
    r"(settings/|orders/[A-Z0-9]+/|(items|categories|taxrules|invoices)/(\d+/)?)?"
    r"([?&](page|page_size|ordering|order)=\w+)*"
)


class RepeatingProxy(FaultProxy):
    """Records and injects faults as usual. Only the last leg to pretix is ever left out."""

    def __init__(self, pretix):
        self.database = sqlite3.connect(pretix.folder / "db.sqlite3", check_same_thread=False)
        self.database_lock, self.answers = threading.Lock(), {}
        super().__init__(pretix.port)

    def ask(self, method, path, headers, body):
        if method != "GET" or not TIMELESS.fullmatch(path):
            return super().ask(method, path, headers, body)
        # SQLite changes this number with every commit, whichever process makes it.
        with self.database_lock:
            [(version,)] = self.database.execute("PRAGMA data_version").fetchall()
        question = (version, path, *sorted(headers.items()))
        answer = self.answers.get(question) or super().ask(method, path, headers, body)
        if answer[0] == 200:
            self.answers[question] = answer
        return answer

    def close(self):
        super().close()
        with self.database_lock:
            self.database.close()
