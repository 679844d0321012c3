"""Too much is refused quickly, with the cause, and without being echoed."""

import json
import socket

from rig.client import ToolError
from rig.shop import HTTP

HUGE = "zq" * 15_000


def send(app, content, **headers):
    headers = app.agent.headers | {"Content-Type": "application/json"} | headers
    return HTTP.post(app.agent.url, content=content, headers=headers)


def call(arguments):
    params = '{"name": "list_events", "arguments": ' + arguments + "}"
    return '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": ' + params + "}"


def connect(app, sent=""):
    connection = socket.create_connection(("127.0.0.1", app.port), timeout=30)
    connection.sendall(sent.encode())
    return connection


def head(app, length, path="/mcp", kind="json"):
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {app.agent.token}"]
    lines += [f"Content-Type: application/{kind}", f"Content-Length: {length}"]
    return "\r\n".join([*lines, "", ""])


def rest_of(connection):
    with connection, connection.makefile("rb") as answer:
        return answer.read().decode()


def test_size_nesting_and_count_of_values(app):
    assert "at most 4194304 bytes" in rest_of(connect(app, head(app, 10**9)))
    chunked = send(app, iter([b" " * (4 * 1024 * 1024 + 1)]))
    assert chunked.status_code == 413
    for arguments, cause in [
        ('{"live": ' + "[" * 100_000 + "}", "nested at most 32 deep"),
        ('{"live": [' + "0," * 300_000 + "0]}", "at most 250000 values"),
    ]:
        answer = send(app, call(arguments))
        assert answer.status_code == 400 and cause in answer.json()["error"]["message"]
    assert HTTP.post(f"{app.url}/login", data={"username": "x" * 70_000}).status_code == 413
    assert app.call("list_events")["count"] == 0


def test_no_oversized_value_comes_back_or_is_logged(app, draft):
    messages = [
        {"method": HUGE},
        {"method": "tools/call", "params": {"name": HUGE}},
        {"method": "tools/call", "params": {"name": "list_events", "arguments": HUGE}},
        {"method": "tools/call", "params": {"name": "list_events", "arguments": {HUGE: 1}}},
        {"method": "prompts/get", "params": {"name": HUGE}},
        {"method": "resources/read", "params": {"uri": HUGE}},
        {"method": "initialize", "params": {"protocolVersion": HUGE}},
        {"method": "tools/list", "jsonrpc": HUGE},
    ]
    answers = [send(app, json.dumps({"jsonrpc": "2.0", "id": 1} | one)).text for one in messages]
    for header in ("MCP-Protocol-Version", "X-Request-Id", "Origin", "Authorization"):
        answer = send(app, call("{}"), **{header: HUGE})
        answers.append(answer.text + str(answer.headers))
    answers.append(HTTP.get(f"{app.url}/{HUGE}").text)
    for name, tool in app.agent.tools.items():
        for argument in tool["inputSchema"]["properties"]:
            try:
                answers.append(json.dumps(app.call(name, **{argument: HUGE})))
            except ToolError as error:
                answers.append(str(error))
    assert [answer[:200] for answer in answers if "zq" * 50 in answer] == []
    assert "zq" * 50 not in app.log.read_text() + json.dumps(app.audit())
    assert "has 5001 entries" in app.refused(
        "invalid_argument", "cancel_orders", event="draft", codes=["A"] * 5001
    )


def test_bad_tokens_are_limited_per_address_and_good_ones_are_not_held_up(app):
    app.restart(TRUSTED_PROXIES="127.0.0.1")

    def status(address, **headers):
        return send(app, call("{}"), **{"X-Forwarded-For": address} | headers).status_code

    wrong = {"Authorization": "Bearer wrong"}
    statuses = [status("192.0.2.1", **wrong) for _ in range(100)]
    assert set(statuses[:60]) == {401} and 429 in statuses
    assert (status("192.0.2.2", **wrong), status("192.0.2.1")) == (401, 200)
    form = {"client_id": "x", "grant_type": "refresh_token", "refresh_token": "wrong"}
    answers = [HTTP.post(f"{app.url}/oauth/token", data=form) for _ in range(100)]
    assert {answer.status_code for answer in answers[:60]} == {400}
    assert int(next(one for one in answers if one.status_code == 429).headers["retry-after"]) > 0


def test_slow_clients_are_dropped_and_hold_nobody_up(app):
    app.restart(CLIENT_TIMEOUT_SECONDS="2")
    silent = [connect(app) for _ in range(200)]
    half_head = connect(app, "POST /mcp HTTP/1.1\r\n")
    half_body = connect(app, head(app, 100) + "{")
    half_form = connect(app, head(app, 100, "/login", "x-www-form-urlencoded") + "a")
    assert app.call("list_events")["count"] == 0
    assert {rest_of(connection) for connection in [*silent, half_head]} == {""}
    assert rest_of(half_body).startswith("HTTP/1.1 408")
    assert rest_of(half_form).startswith("HTTP/1.1 400")
