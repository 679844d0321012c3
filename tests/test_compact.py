"""/mcp/compact: a small listing that reaches every tool."""

import json
import subprocess

import pytest

from rig.client import CompactClient, ToolError
from rig.server import BINARY
from rig.shop import HTTP


def compact(app, *limits):
    token = app.run("agent", "add", "small", *limits).stdout.strip()
    return CompactClient(app.url, token)


def answer(agent, tool, /, **arguments):
    result = agent.request("tools/call", name=tool, arguments=arguments)
    return result.get("structuredContent") or result["content"][0]["text"]


def behind(agent, doorway):
    return set(agent.listed[doorway]["inputSchema"]["properties"]["tool"]["enum"])


def test_it_lists_at_most_16_kb_and_keeps_reading_apart_from_writing(app, live):
    agent = compact(app)
    listed = agent.listed
    assert agent.bytes <= 16_000 and all(tool["title"] for tool in listed.values())
    reads = {name for name, tool in agent.tools.items() if tool["annotations"]["readOnlyHint"]}
    assert behind(agent, "call_read_tool") == reads - set(listed)
    assert behind(agent, "call_write_tool") == set(agent.tools) - reads - set(listed)
    assert listed["call_read_tool"]["annotations"]["readOnlyHint"]
    assert not listed["call_write_tool"]["annotations"]["readOnlyHint"]

    note = {"event": "live", "code": live.add_order(), "comment": "Hi"}
    refusal = answer(agent, "call_read_tool", tool="add_order_comment", arguments=note)
    assert "call_write_tool" in refusal and app.proxy.writes == []
    for call in ({"arguments": note}, {"arguments": {"json": json.dumps(note)}}, note):
        result = answer(agent, "call_write_tool", tool="add_order_comment", **call)
        assert result["status"] == "executed"
    assert live.order(note["code"])["comment"].count("Hi") == 3
    assert app.audit()[-1]["tool"] == "add_order_comment"
    twice = {"tool": "get_event", "event": "other", "arguments": {"event": "live"}}
    assert "given twice" in answer(agent, "call_read_tool", **twice)


def test_a_search_in_an_organisers_words_gives_enough_to_make_the_call(app):
    agent = compact(app)
    wish = "this customer wants to come on Sunday instead"
    best, *others = answer(agent, "find_tools", query=wish)["results"]
    assert (best["name"], best["call_with"], len(others)) == ("change_order", "call_write_tool", 4)
    assert "subevent" in best["input_schema"]["properties"]["change"]["items"]["properties"]
    assert all("*" in other["arguments"] and other["description"] for other in others)
    found = answer(agent, "find_tools", query="Rechnung ändern", limit=3)["results"]
    assert {"reissue_invoice", "update_order"} <= {one["name"] for one in found}
    assert "Try others" in answer(agent, "find_tools", query="qqq")["next_step"]


def test_an_agent_finds_and_reaches_only_what_it_may_use(app, live):
    agent = compact(app, "--capabilities", "read", "--toolsets", "orders")
    assert "call_write_tool" not in agent.listed
    assert "list_events" not in behind(agent, "call_read_tool")
    found = answer(agent, "find_tools", query="refund the order", limit=20)["results"]
    assert found and {one["name"] for one in found} <= set(agent.tools)
    assert "not_allowed" in answer(agent, "get_tool_schemas", names=["refund_order"])
    refund = {"event": "live", "code": live.add_order()}
    assert "not_allowed" in answer(agent, "call_write_tool", tool="refund_order", arguments=refund)
    with pytest.raises(ToolError, match="not_found"):
        agent.call("get_pending_action", pending_action_id="none")


def test_oauth_finds_it(app):
    challenge = HTTP.post(f"{app.url}/mcp/compact", json={}).headers["www-authenticate"]
    metadata = HTTP.get(challenge.split('"')[1]).json()
    assert metadata["resource"] == f"{app.url}/mcp/compact"


def test_it_is_offered_over_stdio_where_arguments_may_be_null_too(unstarted, live):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    with subprocess.Popen(
        [BINARY, "serve", "--transport", "stdio", "--tools", "compact"],
        env=unstarted.settings,
        cwd=unstarted.folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:

        def ask(method, **params):
            message = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        ask("initialize", **hello)
        assert len(ask("tools/list")["tools"]) == 10
        assert ask("tools/call", name="list_events", arguments=None)["structuredContent"]["count"]
