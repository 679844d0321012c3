"""A plain MCP client that holds every result to the tool's output schema."""

import json
from functools import cached_property
from typing import Any

import jsonschema

from .shop import HTTP, Json

# Shared by all clients, because the list of tools is large.
OUTPUT_SCHEMAS: dict[str, Json] = {}


class ToolError(Exception):
    @property
    def code(self) -> str:
        return str(self).partition(":")[0]


class Client:
    def __init__(self, server_url: str, token: str, path: str = "/mcp") -> None:
        self.server_url = server_url
        self.url = server_url + path
        self.requests = self.bytes = 0
        self.token = token
        self.headers = {"Authorization": f"Bearer {token}", "MCP-Protocol-Version": "2025-11-25"}

    def request(self, method: str, **params: Any) -> Any:
        return self._request(self.url, method, params)

    def _request(self, url: str, method: str, params: Json) -> Any:
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        reply = HTTP.post(url, json=message, headers=self.headers)
        if url == self.url:
            self.requests += 1
            self.bytes += len(reply.request.content) + len(reply.content)
        answer = reply.raise_for_status().json()
        if "error" in answer:
            raise ToolError(f"protocol: {answer['error']}")
        return answer["result"]

    @cached_property
    def tools(self) -> dict[str, Json]:
        """All that it may call."""
        listed = self._request(f"{self.server_url}/mcp/all/", "tools/list", {})["tools"]
        return {tool["name"]: tool for tool in listed}

    def call(self, tool: str, /, **arguments: Any) -> Json:
        result = self.send(tool, arguments)
        text = result["content"][0]["text"]
        if result.get("isError"):
            assert "structuredContent" not in result
            raise ToolError(text)
        structured: Json = result["structuredContent"]
        assert json.loads(text) == structured
        if tool not in OUTPUT_SCHEMAS:
            OUTPUT_SCHEMAS.update({name: one["outputSchema"] for name, one in self.tools.items()})
        jsonschema.Draft202012Validator(OUTPUT_SCHEMAS[tool]).validate(structured)
        return structured

    def send(self, tool: str, arguments: Json) -> Any:
        return self.request("tools/call", name=tool, arguments=arguments)


class CompactClient(Client):
    """Uses only what /mcp/compact lists, and looks each other tool up before its first call."""

    def __init__(self, server_url: str, token: str, *, searches: bool = False) -> None:
        super().__init__(server_url, token, "/mcp/compact")
        self.searches = searches
        self.ways: dict[str, str] = {}

    @cached_property
    def listed(self) -> dict[str, Json]:
        return {tool["name"]: tool for tool in self.request("tools/list")["tools"]}

    def send(self, tool: str, arguments: Json) -> Any:
        if tool in self.listed:
            return super().send(tool, arguments)
        if tool not in self.ways:
            if self.searches:
                found = super().send("find_tools", {"query": tool.replace("_", " ")})
            else:
                found = super().send("get_tool_schemas", {"names": [tool]})
            results = found["structuredContent"]["results"]
            self.ways[tool] = next(one["call_with"] for one in results if one["name"] == tool)
        return super().send(self.ways[tool], {"tool": tool, "arguments": arguments})
