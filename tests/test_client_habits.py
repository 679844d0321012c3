"""Calls as clients and models really send them."""

import json

import httpx2
import jsonschema
import pytest

from rig.process import wait_for
from rig.proxy import Gate, pass_through
from rig.shop import HTTP


def nodes(schema):
    yield schema
    inner = [*(schema.get("properties") or {}).values(), *schema.get("anyOf", [])]
    for node in inner + ([schema["items"]] if schema.get("items") else []):
        yield from nodes(node)


@pytest.mark.long
def test_schemas_survive_the_conversions_of_openai_and_google(app):
    from agents.mcp import MCPServerStreamableHttp, MCPUtil
    from google.genai._mcp_utils import mcp_to_gemini_tool
    from mcp.types import Tool

    server = MCPServerStreamableHttp({"url": app.agent.url})
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    compact = HTTP.post(f"{app.url}/mcp/compact", json=listing, headers=app.agent.headers).json()
    for listed in [*app.agent.tools.values(), *compact["result"]["tools"]]:
        tool = Tool.model_validate(listed)
        strict = MCPUtil.to_function_tool(tool, server, convert_schemas_to_strict=True)
        assert strict.strict_json_schema, tool.name
        [gemini] = mcp_to_gemini_tool(tool).function_declarations
        own = [set(node["properties"]) for node in nodes(tool.input_schema) if "properties" in node]
        for schema in (strict.params_json_schema, gemini.parameters.model_dump(mode="json")):
            objects = [node for node in nodes(schema) if str(node.get("type")).lower() == "object"]
            assert [set(node["properties"] or ()) for node in objects] == own, tool.name
        assert all(own), tool.name


def test_a_free_form_object_still_fits_the_schema_and_may_come_as_text(app, draft):
    schema = app.agent.tools["update_event_settings"]["inputSchema"]
    for hours, settings in [(24, {}), (48, {"json": ""})]:
        call = {"event": "draft", "settings": settings | {"waiting_list_hours": hours}}
        jsonschema.validate(call, schema)
        app.at_once("update_event_settings", **call)
        assert draft.get("settings/")["waiting_list_hours"] == hours
    inner = {"event": "draft", "settings": {"json": '{"waiting_list_hours": 72}'}}
    change = {"tool": "update_event_settings", "arguments": {"json": json.dumps(inner)}}
    app.at_once("propose_changes", title="Longer", changes=[change])
    assert draft.get("settings/")["waiting_list_hours"] == 72


def test_placeholders_filter_nothing_and_clear_nothing(app, live, draft):
    code = live.add_order(invoice_address={"name": "Ada", "company": "Example Ltd"})
    filled = {
        "status": "",
        "email": "null",
        "subevent": 0,
        "voucher_id": 0,
        "cursor": "",
        "search": [],
    }
    found = app.call("search_orders", event="live", **filled)
    assert found == app.call("search_orders", event="live") and found["count"] == 1

    path = f"items/{draft.ticket}/"
    draft.patch(path, description={"en": "Good seats"}, max_per_order=4)
    filled = {"name": "", "description": "", "category": 0, "max_per_order": 0, "clear": []}
    free = {"event": "draft", "item_id": draft.ticket, "default_price": 0}
    assert app.at_once("update_product", **free, **filled)["ignored_arguments"] == ["description"]
    kept = [draft.get(path)[key] for key in ("default_price", "description", "max_per_order")]
    assert kept == ["0.00", {"en": "Good seats"}, 4]

    address = {"name": "", "company": "", "city": "Kiel"}
    change = {"event": "live", "code": code, "invoice_address": address, "email": ""}
    app.with_approval("update_order", **change)
    assert live.order(code)["invoice_address"]["company"] == "Example Ltd"
    app.with_approval("update_order", **change, clear=["invoice_address.company"])
    now = live.order(code)["invoice_address"]
    assert (now["name"], now["company"], now["city"]) == ("Ada", "", "Kiel")


def test_a_read_names_what_it_ignores_and_a_write_stays_strict(app, draft):
    assert app.call("list_events", toolCallId="call_1") == app.call("list_events")
    assert app.call("list_events", verbose=True)["ignored_arguments"] == ["verbose"]
    for filter in ("Email", "date_from", "query", "sub_event"):
        app.refused("invalid_argument", "search_orders", event="draft", **{filter: "1"})
    for filters in ({"filters": {"status": "paid"}}, {"_status": "paid"}, {"json": "{"}):
        app.refused("invalid_argument", "search_orders", event="draft", **filters)
    app.refused("invalid_argument", "create_category", event="draft", name="Bar", verbose=True)
    app.at_once("create_category", event="draft", name="Bar", toolCallId="call_1", sessionId="s")


@pytest.mark.parametrize("arguments", [None, [], "", "{}", '{"limit": 1}'])
def test_arguments_that_are_no_object(app, live, arguments):
    result = app.agent.request("tools/call", name="list_events", arguments=arguments)
    assert result["structuredContent"]["count"] == 1


def test_hosted_clients_need_no_setting_but_a_rebound_name_is_refused(app):
    def status(**headers):
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        return HTTP.post(app.agent.url, json=ping, headers=app.agent.headers | headers).status_code

    assert [status(Origin=f"https://{host}") for host in ("claude.ai", "chatgpt.com")] == [200, 200]
    assert [status(Origin=it) for it in ("http://claude.ai", "https://claude.ai.example")] == [
        403
    ] * 2
    assert status(Origin="https://claude.ai", Host="rebound.example") == 403


def hang_up_on(app, method, path, tool, **arguments):
    """Returns when the call has run, although its client has left."""
    executed = "SELECT count(*) FROM actions WHERE state = 'executed'"
    before = app.sql(executed)
    gate = app.proxy.inject(method, path, Gate(after=pass_through))
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    call["params"] = {"name": tool, "arguments": arguments}
    with pytest.raises(httpx2.ReadTimeout):
        HTTP.post(app.agent.url, json=call, headers=app.agent.headers, timeout=1)
    # The server has seen the connection close once it has answered another.
    app.call("list_pending_actions")
    gate.open()
    wait_for("the action", lambda: app.sql(executed) > before)
    return app.sql("SELECT id FROM actions ORDER BY rowid DESC")[0][0]


@pytest.mark.parametrize("slow", [("POST", "/categories/"), ("GET", "/events/draft/")])
def test_a_call_whose_answer_was_lost_runs_once_and_after_its_answer_again(app, draft, slow):
    category = {"event": "draft", "name": "Bar"}
    first = hang_up_on(app, *slow, "create_category", **category)
    app.restart()
    resent = app.at_once("create_category", **category)
    assert (resent["pending_action_id"], resent["replayed"]) == (first, True)
    assert len(draft.all("categories/")) == 1
    assert app.at_once("create_category", **category)["pending_action_id"] != first
    assert len(draft.all("categories/")) == 2


def test_a_lost_answer_does_not_swallow_setting_a_value_back(app, draft):
    def size(number):
        return {"event": "draft", "quota_id": draft.quota, "size": number}

    first = hang_up_on(app, "PATCH", "/quotas/", "update_quota", **size(10))
    assert app.at_once("update_quota", **size(10))["pending_action_id"] == first
    app.at_once("update_quota", **size(15))
    hang_up_on(app, "PATCH", "/quotas/", "update_quota", **size(20))
    app.at_once("update_quota", **size(30))
    app.at_once("update_quota", **size(20))
    assert draft.get(f"quotas/{draft.quota}/")["size"] == 20


def test_an_agent_that_has_looked_up_the_outcome_can_make_the_call_anew(app, draft):
    category = {"event": "draft", "name": "Bar"}
    first = hang_up_on(app, "POST", "/categories/", "create_category", **category)
    assert app.action(first)["state"] == "executed"
    assert app.at_once("create_category", **category)["pending_action_id"] != first
