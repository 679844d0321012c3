"""One server under test, with an agent, an operator's shell and the proxy to pretix."""

import json
import secrets
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.client import Client, ToolError
from rig.process import free_port
from rig.proxy import FaultProxy
from rig.server import DATABASE, Server, settings_for
from support.repeats import RepeatingProxy
from support.size import FULL_SIZE

OPERATOR, PASSWORD = "olga", "a long enough password"


class App(Server):
    def __init__(self, folder, pretix, organizer, *, repeats=not FULL_SIZE, **settings):
        self.proxy = RepeatingProxy(pretix) if repeats else FaultProxy(pretix.port)
        self.pretix_folder = pretix.folder
        defaults = settings_for(self.proxy.url, organizer) | {
            "MCP_BEARER_TOKEN": secrets.token_hex(16),
            "AUDIT_LOG": "audit.jsonl",
            "LOG_LEVEL": "debug",
            # Reads in the background would use up the faults that tests inject.
            "MIRROR_SYNC_SECONDS": "0",
        }
        super().__init__(folder, free_port(), defaults | settings)
        self.agent = Client(self.url, self.settings["MCP_BEARER_TOKEN"])

    def close(self):
        self.kill()
        self.proxy.close()

    def call(self, tool, /, **arguments):
        return self.agent.call(tool, **arguments)

    def refused(self, code, tool, /, **arguments):
        """Returns the error's text."""
        with pytest.raises(ToolError) as caught:
            self.call(tool, **arguments)
        assert caught.value.code == code, caught.value
        return str(caught.value)

    def at_once(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result["status"] == "executed", result
        return result

    def propose(self, tool, /, **arguments):
        """Returns the id of the action, which must be waiting."""
        result = self.call(tool, **arguments)
        assert result["status"] == "awaiting_approval", result
        return result["pending_action_id"]

    def approved(self, tool, /, **arguments):
        action = self.propose(tool, **arguments)
        self.run("approve", action)
        return action

    def execute(self, action):
        return self.call("execute_pending_action", pending_action_id=action)

    def with_approval(self, tool, /, **arguments):
        result = self.execute(self.approved(tool, **arguments))
        assert result["status"] == "executed", result
        return result

    def action(self, action, **arguments):
        return self.call("get_pending_action", pending_action_id=action, **arguments)

    def ended(self, action):
        for _ in range(20):
            found = self.action(action, wait_seconds=45)
            if found["state"] not in ("planning", "executing"):
                return found
        raise TimeoutError(found)

    def in_background(self, action):
        """Starts an approved action, and does not wait for it."""
        pool = ThreadPoolExecutor(1)
        pool.submit(self.execute, action)
        pool.shutdown(wait=False)

    def put_back(self, backup):
        for file in self.folder.glob(f"{DATABASE}*"):
            file.unlink()
        shutil.copy(self.folder / backup, self.folder / DATABASE)

    def another_agent(self, name="other"):
        return Client(self.url, self.run("agent", "add", name).stdout.strip())

    def add_operator(self):
        self.run("operator", "add", OPERATOR, "--password-stdin", stdin=PASSWORD + "\n")

    def audit(self):
        return [json.loads(line) for line in (self.folder / "audit.jsonl").read_text().splitlines()]


def sign_in(page, url, name=OPERATOR, password=PASSWORD):
    page.goto(url)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="sign in").click()
