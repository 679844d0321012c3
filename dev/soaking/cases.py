"""One action from proposal to end, as an agent and an administrator would take it."""

import threading
import time
from dataclasses import dataclass, field
from typing import Any

import httpx2

from rig.client import Client, ToolError

from .host import Host
from .jobs import Job

# The last three start it, and then cut it short.
DECISIONS = ["approve"] * 18 + ["reject", "withdraw", "ignore"] * 2 + ["stop", "recall", "revoke"]
CUTTING = DECISIONS[-3:]
# Far beyond the 25 s for which a stopping server may turn callers away.
PATIENCE_SECONDS = 300


@dataclass
class Case:
    mark: str
    event: str
    job: Job
    decision: str
    # The cut comes once so many of its steps have left.
    steps_before_cut: int
    agent: Client
    action: str = ""
    preview: str = ""
    # Those of the steps on record once it had been cut short.
    keys_at_cut: set[str] | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def is_approved(self) -> bool:
        return not self.job.needs_approval or self.decision in ("approve", *CUTTING)


class Interrupted(Exception):
    """A backup has been restored. An agent must then look before it repeats a call."""


class Driver:
    def __init__(self, host: Host, case: Case) -> None:
        self.host, self.case, self.restores = host, case, host.restores
        self.has_executed = threading.Event()

    def drive(self) -> None:
        try:
            self.propose()
            if self.case.job.needs_approval:
                self.decide()
        except Interrupted:
            self.case.notes.append("interrupted by a restore")
        except (RuntimeError, TimeoutError) as error:
            # The other cases of a long run are still worth judging.
            self.host.breaches.append(f"{self.case.mark}: {error}")
            print(self.host.breaches[-1], flush=True)

    def propose(self) -> None:
        case = self.case
        call = {"event": case.event, "request_id": case.mark} | case.job.arguments
        answer = self.insist(case.job.tool, **call)
        with self.host.steady:
            self.require_same_database()
            case.action = self.host.action_of(case.mark)
        if not case.action:
            raise RuntimeError(f"{case.job.tool} {case.mark} made no action: {answer}")
        if isinstance(answer, dict) and answer["status"] == "awaiting_approval":
            case.preview = answer["preview"]

    def decide(self) -> None:
        case = self.case
        if case.is_approved:
            self.command("approve", case.action)
        elif case.decision == "reject":
            self.command("reject", case.action)
        elif case.decision == "withdraw":
            self.about_action("withdraw_pending_action")
        cut = threading.Thread(target=self.cut_short)
        if case.decision in CUTTING:
            cut.start()
        try:
            # Twice, and whatever was decided.
            for _ in range(2):
                self.about_action("execute_pending_action")
        finally:
            self.has_executed.set()
            if cut.is_alive():
                cut.join()
        if case.decision == "ignore":
            self.about_action("withdraw_pending_action")

    def cut_short(self) -> None:
        case = self.case
        try:
            while len(self.keys()) < case.steps_before_cut and not self.has_executed.wait(0.03):
                pass
            if case.decision == "recall":
                self.about_action("withdraw_pending_action")
            elif case.decision == "revoke":
                self.command("agent", "revoke", case.mark)
            else:
                # It fails for an action that has ended already.
                self.command("stop", case.action, check=False)
            case.keys_at_cut = self.keys()
        except Interrupted:
            pass

    def keys(self) -> set[str]:
        with self.host.steady:
            self.require_same_database()
            return self.host.keys(self.case.action)

    def command(self, *arguments: str, check: bool = True) -> None:
        with self.host.steady:
            self.require_same_database()
            self.case.notes.append(self.host.server.run(*arguments, check=check).stdout.strip())

    def about_action(self, tool: str) -> None:
        self.insist(tool, pending_action_id=self.case.action)

    def insist(self, tool: str, /, **arguments: Any) -> object:
        """Calls again for as long as that can help. Returns the result, or a final refusal."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                with self.host.steady:
                    self.require_same_database()
                    return self.case.agent.call(tool, **arguments)
            except httpx2.TransportError:
                time.sleep(0.2)
            except httpx2.HTTPStatusError as error:
                if (self.case.decision, error.response.status_code) != ("revoke", 401):
                    raise
                return error
            except ToolError as error:
                may_pass = error.code == "pretix_unavailable" and " is failed: " not in str(error)
                if not may_pass and error.code != "paused":
                    return error
                time.sleep(0.2)
        raise TimeoutError(f"{tool} {arguments} had no final answer in {PATIENCE_SECONDS} s")

    def require_same_database(self) -> None:
        if self.host.restores != self.restores:
            raise Interrupted
