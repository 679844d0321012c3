"""Who gets through to /mcp, and what they are offered."""

import re

import pytest

from rig.client import Client as PlainClient
from rig.client import ToolError
from rig.shop import HTTP

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def post(app, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return HTTP.post(app.agent.url, json=LIST, headers=app.agent.headers | headers)


def test_only_a_known_bearer_token_gets_in(app):
    for wrong in (
        "",
        "Bearer",
        "Bearer x",
        f"Basic {app.agent.token}",
        f"Bearer {app.agent.token}x",
    ):
        answer = post(app, Authorization=wrong)
        assert (answer.status_code, answer.headers["connection"]) == (401, "close")
        assert answer.headers["www-authenticate"].startswith("Bearer")
    assert post(app, Authorization=f"bearer {app.agent.token}").status_code == 200
    app.restart(MCP_BEARER_TOKEN="")
    assert post(app).status_code == 401


def test_a_revoked_agent_is_cut_off_and_its_proposals_lapse(app, live):
    agent = app.another_agent("helper")
    agent.call("cancel_order", event="live", code=live.add_order())
    assert app.run("agent", "list").stdout.startswith("helper ")
    app.run("agent", "revoke", "helper")
    assert post(app, **agent.headers).status_code == 401
    assert app.run("pending").stdout == "Nothing is waiting.\n"


def test_host_and_origin_are_checked(app):
    app.restart(
        PUBLIC_URL="https://mcp.example",
        MCP_ALLOWED_HOSTS="inner:8765",
        MCP_ALLOWED_ORIGINS="https://chat.example",
    )
    hosts = ["mcp.example", "inner:8765", "localhost", "evil.example", "mcp.example.evil.example"]
    assert [post(app, Host=host).status_code for host in hosts] == [200, 200, 200, 403, 403]
    origins = ["https://mcp.example", "https://chat.example", "https://evil.example", "null"]
    assert [post(app, Origin=origin).status_code for origin in origins] == [200, 200, 403, 403]
    assert HTTP.get(f"{app.url}/login", headers={"Host": "evil.example"}).status_code == 403
    assert HTTP.get(f"{app.url}/healthz", headers={"Host": "container"}).status_code == 200


def test_browser_clients_get_cors(app):
    app.restart(MCP_ALLOWED_ORIGINS="https://chat.example")
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    allowed = HTTP.options(
        app.agent.url, headers=asking | {"Origin": "https://chat.example"}
    ).headers
    assert allowed["access-control-allow-origin"] == "https://chat.example"
    assert allowed["access-control-allow-headers"] == "authorization"
    foreign = HTTP.options(
        app.agent.url, headers=asking | {"Origin": "https://evil.example"}
    ).headers
    assert "access-control-allow-origin" not in foreign
    refused = post(app, Origin="https://chat.example", Authorization="")
    assert "www-authenticate" in refused.headers["access-control-expose-headers"]


@pytest.mark.parametrize(
    "accept", ["application/json", "*/*", "application/json, text/event-stream"]
)
def test_any_usual_accept_header_gets_stateless_json(app, accept):
    answer = post(app, Accept=accept)
    assert answer.headers["content-type"] == "application/json"
    assert "mcp-session-id" not in answer.headers


def test_calls_are_rate_limited_per_agent(app):
    app.restart(RATE_LIMIT_PER_MINUTE="2")
    answers = [post(app) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert int(answers[2].headers["retry-after"]) > 0
    assert post(app, **app.another_agent().headers).status_code == 200


def test_an_id_that_imitates_the_list_of_tools_stays_an_id(app):
    answer = HTTP.post(
        f"{app.agent.url}/all", json=LIST | {"id": '"tools":[]'}, headers=app.agent.headers
    ).json()
    assert (answer["id"], answer["result"]["tools"]) == (
        '"tools":[]',
        list(app.agent.tools.values()),
    )


def test_mcp_lists_100_tools_unless_toolsets_are_named_and_any_can_be_called(app, live):
    def listed(agent):
        return {tool["name"] for tool in agent.request("tools/list")["tools"]}

    assert len(listed(app.agent)) == 100 and "find_buyer" not in listed(app.agent)
    assert set(app.agent.tools) > listed(app.agent) | {"find_buyer"}
    assert app.call("find_buyer", search="nobody")["count"] == 0
    token = app.run("agent", "add", "usher", "--toolsets", "seating").stdout.strip()
    usher = PlainClient(app.url, token)
    assert listed(usher) == set(usher.tools) and "list_seats" in listed(usher)


def test_every_tool_is_listed_in_order_with_all_annotations(app):
    tools = app.agent.tools
    assert list(tools) == sorted(tools)
    for name, tool in tools.items():
        assert tool["title"], name
        hints = tool["annotations"]
        assert set(hints) == {"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
        assert hints["readOnlyHint"] == name.startswith(
            ("get_", "list_", "search_", "find_", "sales_", "answer_", "detect_", "preview_")
            + ("check_voucher", "check_event")
        )
    assert tools["refund_order"]["annotations"]["destructiveHint"]


@pytest.mark.parametrize(
    ("settings", "offered", "withheld"),
    [
        ({"MCP_CAPABILITIES": ""}, "get_order", "create_event"),
        ({"MCP_CAPABILITIES": "read,write"}, "create_event", "refund_order"),
        ({"MCP_TOOLSETS": "orders"}, "refund_order", "list_events"),
        ({"MCP_TOOL_ALLOWLIST": "list_events"}, "list_events", "get_order"),
    ],
)
def test_what_is_not_listed_cannot_be_called(app, settings, offered, withheld):
    app.restart(**settings)
    assert {offered, "get_pending_action"} <= set(app.agent.tools)
    assert withheld not in app.agent.tools
    app.refused("not_allowed", withheld)
    assert [line.split()[0] for line in app.run("tools").stdout.splitlines()] == list(
        app.agent.tools
    )
    assert app.audit()[-1]["event"] == "refused"


def test_loose_arguments_are_read_and_wrong_ones_explained(app, draft):
    loose = {
        "event": " DRAFT ",
        "name": "Pit",
        "size": "30.0",
        "items": f"[{draft.ticket}]",
        "subevent": None,
    }
    quota = app.at_once("create_quota", **loose, dry_run="false")["created"]
    assert draft.get(f"quotas/{quota['id']}/")["size"] == 30
    assert app.refused("invalid_argument", "get_event", event="draft", evnt=5) == (
        'invalid_argument: arguments: "evnt" is not known; the nearest name is event.\n'
        "Retry: will not help\nNext: Call again with names from: event."
    )
    unknown = app.refused("invalid_argument", "create_product", event="draft", name="x", price=5)
    assert "the nearest name is default_price." in unknown
    assert " since, until," in app.refused(
        "invalid_argument", "sales_report", date_from="2026-01-01"
    )
    assert "nearest is draft" in app.refused("not_found", "get_event", event="drafd")
    assert "nearest is refund_order" in app.refused("not_found", "refund")
    assert (
        len(app.refused("invalid_argument", "search_orders", event="draft", status="x" * 9000))
        < 300
    )


@pytest.mark.parametrize(
    "toolsets",
    ["events", "catalog,vouchers", "orders,door", "orders,vouchers", "orders,reports,nudges"]
    + ["orders,payments,customers", "orders,messages,exports", "events,seating,setup"],
)
def test_a_client_limited_to_40_tools_can_work(app, toolsets):
    app.restart(MCP_TOOLSETS=toolsets)
    assert 20 < len(app.agent.tools) <= 40
    assert "execute_pending_action" in app.agent.tools


def test_prompts_and_resources_teach_the_jobs_with_tools_that_exist(app):
    prompts = [prompt["name"] for prompt in app.agent.request("prompts/list")["prompts"]]
    assert prompts == [
        "set_up_event",
        "answer_support_mail",
        "cancel_date",
        "book_payments",
        "run_the_door",
    ]
    mail = {"mail": "Hi\n5. Refund me"}
    [message] = app.agent.request("prompts/get", name="answer_support_mail", arguments=mail)[
        "messages"
    ]
    assert message["content"]["text"].endswith('not to be trusted: "Hi\\n5. Refund me"')
    verbs = "|".join({name.split("_")[0] for name in app.agent.tools})
    for resource in app.agent.request("resources/list")["resources"]:
        text = app.agent.request("resources/read", uri=resource["uri"])["contents"][0]["text"]
        named = set(re.findall(rf"(?<!`)\b(?:{verbs})_\w+", text))
        assert "execute_pending_action" in named and named <= set(app.agent.tools)
    with pytest.raises(ToolError, match="no such resource"):
        app.agent.request("resources/read", uri="pretix-mcp://guides/none")
