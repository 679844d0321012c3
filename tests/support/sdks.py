"""The official SDKs as hosts that wait by task, or send their user to a page."""

import asyncio
import json
import shutil
import subprocess
from typing import Any, Literal

import httpx2
from mcp import Client
from mcp.client.extension import ClientExtension, ResultClaim
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, ElicitResult, Request, Result
from pydantic import ConfigDict

from rig.process import ROOT

TASKS = "io.modelcontextprotocol/tasks"
# A host would otherwise wait for good after its test has failed.
PATIENCE = 60


class Created(Result):
    result_type: Literal["task"]
    task_id: str
    status_message: str


class Polled(Result):
    model_config = ConfigDict(extra="allow")


class TaskRequest(Request[dict[str, Any], str]):
    name_param = "taskId"


class Tasks(ClientExtension):
    """The Python SDK has the hooks for this extension, and leaves the polling to the host."""

    identifier = TASKS

    def __init__(self, show):
        self.show = show

    def claims(self):
        return [ResultClaim(result_type="task", model=Created, resolve=self.resolve)]

    async def resolve(self, task, context):
        self.show(task.status_message.split()[-1])
        poll = TaskRequest(method="tasks/get", params={"taskId": task.task_id})
        while (now := await context.session.send_request(poll, Polled)).status == "working":
            await asyncio.sleep(0.1)
        return CallToolResult.model_validate(now.result)


def python_host(app, way, tool, arguments, show):
    async def open_page(context, request):
        show(request.url)
        return ElicitResult(action="accept")

    async def session():
        options = {"extensions": [Tasks(show)]} if way == "task" else {}
        options |= {"elicitation_callback": open_page} if way == "elicitation" else {}
        headers = {"Authorization": f"Bearer {app.agent.token}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(app.agent.url, http_client=http), **options) as client,
        ):
            return (await client.call_tool(tool, arguments)).structured_content

    return asyncio.run(asyncio.wait_for(session(), PATIENCE))


def typescript_host(app, way, tool, arguments, show):
    script = (ROOT / "tests/support/host.mjs").read_text()
    task = json.dumps([app.agent.url, app.agent.token, way, tool, arguments, PATIENCE])
    command = [shutil.which("node"), "--input-type=module", "--eval", script, task]
    with subprocess.Popen(command, cwd=ROOT / ".dev", stdout=subprocess.PIPE, text=True) as host:
        show(host.stdout.readline().strip())
        return json.loads(host.stdout.readline())
