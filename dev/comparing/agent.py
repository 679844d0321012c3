"""Makes a call, sees it through to its end, and says how it ended."""

import re
import secrets
from dataclasses import dataclass, field

from rig.client import Client, ToolError
from rig.process import wait_for
from rig.server import Server

from .calls import Call


@dataclass
class Answer:
    # The action's last state, or "refused" if there was no action.
    state: str
    action: str = ""
    preview: str = ""
    problem: str = ""
    differences: list[str] = field(default_factory=list)

    @property
    def cause(self) -> str:
        """The problem without its particulars, so that equal ones add up."""
        text = re.sub(r"Action \S+ (is )?|(?<=\. ).*|\n.*", "", self.problem)
        return re.sub(r"“.*?”|\b[A-Z0-9]{5}\b|\d[\d.]*( EUR| JPY)?", "_", text)[:150].strip()


def make_call(server: Server, client: Client, call: Call) -> Answer:
    answer = _run(server, client, call)

    def has_mailed() -> bool:
        mail = client.call("get_pending_action", pending_action_id=answer.action).get("mail")
        return not (mail and mail["queued"])

    # The server's own mails leave after the action has ended.
    if answer.action:
        wait_for("the action's last mail", has_mailed, 60)
    return answer


def _run(server: Server, client: Client, call: Call) -> Answer:
    mark = secrets.token_hex(8)
    try:
        result = client.call(call.tool, request_id=mark, **call.arguments)
        action = result["pending_action_id"]
        if result["status"] == "awaiting_approval":
            server.run("approve", action)
            result = client.call("execute_pending_action", pending_action_id=action)
        if result["status"] == "executed":
            return Answer("executed", action, result["preview"], "", result.get("differences", []))
    except ToolError as error:
        made = server.sql("SELECT action_id FROM request_ids WHERE request_id = ?", mark)
        if not made:
            return Answer("refused", problem=str(error))
        [(action,)] = made
    while True:
        account = client.call("get_pending_action", pending_action_id=action, wait_seconds=40)
        if account["state"] not in ("planning", "executing"):
            break
    problems = [one.get("problem") for one in [account, *account.get("steps", [])]]
    return Answer(
        account["state"],
        action,
        account["preview"],
        " ".join(filter(None, problems)),
        account.get("result", {}).get("differences", []),
    )
