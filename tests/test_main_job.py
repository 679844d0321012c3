"""An agent proposes, a person approves in the browser, and pretix changes exactly once."""

import asyncio
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from rig.process import ROOT, free_port, stop, wait_for
from rig.server import BINARY
from rig.shop import HTTP
from support.app import sign_in


def in_thread(coroutine):
    """Playwright occupies this thread's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def with_sdk(app, use, mode="auto"):
    async def session():
        headers = {"Authorization": f"Bearer {app.agent.token}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(app.agent.url, http_client=http), mode=mode) as client,
        ):
            return await use(client), client.protocol_version

    return in_thread(session())


def test_the_official_client_proposes_chromium_approves_and_pretix_holds_one_refund(
    app, live, page
):
    code = live.add_order()
    app.add_operator()
    refund = {"event": "live", "code": code, "amount": "20,00", "reason": "Late start"}
    proposed, version = with_sdk(app, lambda client: client.call_tool("refund_order", refund))
    proposal = proposed.structured_content
    assert (version, proposal["status"]) == ("2026-07-28", "awaiting_approval")
    assert live.order(code)["refunds"] == []

    sign_in(page, proposal["approval_url"])
    expect(page.get_by_role("heading", level=1)).to_contain_text(
        f"Refund 20.00 EUR on order {code}"
    )
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.get_by_text("Approved, not run yet").first).to_be_visible()
    assert live.order(code)["refunds"] == []

    action = {"pending_action_id": proposal["pending_action_id"]}
    for replayed in (False, True):
        done, _ = with_sdk(app, lambda client: client.call_tool("execute_pending_action", action))
        result = done.structured_content
        assert (result["status"], result["replayed"]) == ("executed", replayed)
        assert result["created"]["amount"] == "20.00"
    order = live.order(code)
    assert [refund["amount"] for refund in order["refunds"]] == ["20.00"]
    assert (order["status"], order["total"]) == ("p", "29.00")
    expect(page.get_by_text("It was applied in pretix as shown.")).to_be_visible()
    steps = [record["event"] for record in app.audit() if record["pending_action_id"]]
    assert steps == ["proposed", "approved", "executing", "executed"]


def test_the_official_client_connects_with_the_older_handshake(app, live):
    listed, version = with_sdk(app, lambda client: client.call_tool("list_events"), mode="legacy")
    assert version == "2025-11-25"
    assert [event["slug"] for event in listed.structured_content["results"]] == ["live"]


@pytest.mark.parametrize("version", ["2025-03-26", "2025-06-18", "2025-11-25"])
def test_older_clients_get_their_own_protocol_version(app, live, version):
    app.agent.headers["MCP-Protocol-Version"] = version
    client = {"name": "old", "version": "1"}
    hello = app.agent.request(
        "initialize", protocolVersion=version, capabilities={}, clientInfo=client
    )
    assert hello["protocolVersion"] == version
    assert "approval_url" in hello["instructions"]
    ready = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    assert HTTP.post(app.agent.url, json=ready, headers=app.agent.headers).status_code == 202
    assert app.call("get_event", event="live")["name"] == "Harbour Conference"


def test_over_stdio_the_pages_are_still_served(unstarted, live):
    app, code = unstarted, live.add_order()
    arguments = ["serve", "--transport", "stdio", "--tools", "all"]
    server = StdioServerParameters(
        command=str(BINARY), args=arguments, env=app.settings, cwd=app.folder
    )

    async def session():
        async with Client(server) as client:
            assert "find_buyer" in {tool.name for tool in (await client.list_tools()).tools}
            refund = {"event": "live", "code": code, "amount": 5}
            proposal = (await client.call_tool("refund_order", refund)).structured_content
            assert HTTP.get(proposal["approval_url"]).headers["location"].startswith("/login")
            app.run("approve", proposal["pending_action_id"])
            action = {"pending_action_id": proposal["pending_action_id"]}
            return (await client.call_tool("execute_pending_action", action)).structured_content

    assert in_thread(session())["status"] == "executed"
    assert len(live.order(code)["refunds"]) == 1


@pytest.mark.long
def test_the_first_screen_of_the_readme_leads_to_an_approved_action(tmp_path, page):
    first_screen = "\n".join((ROOT / "README.md").read_text().splitlines()[:32])
    assert "\ndev/demo" in first_screen
    assert (ROOT / re.search(r"!\[.+?\]\((.+?)\)", first_screen)[1]).is_file()
    output = tmp_path / "demo.log"
    clean = {key: value for key, value in os.environ.items() if not key.startswith("PRETIX_")}
    with output.open("wb") as log:
        command = [ROOT / "dev" / "demo", "--port", str(free_port())]
        demo = subprocess.Popen(command, stdout=log, stderr=log, env=clean)
    try:
        wait_for("the demo", lambda: "Then ask" in output.read_text() or demo.poll(), seconds=600)
        printed = output.read_text()
        assert all(
            client in printed for client in ("claude mcp add", "codex mcp add", "mcpServers")
        )
        url, name, password = re.search(
            r"Approve at +(\S+)\s+Name +(\S+)\s+Password +(\S+)", printed
        ).groups()
        sign_in(page, url, name, password)
        expect(page.locator(".entry[href^='/actions']")).to_have_count(9)
        page.get_by_role("link", name="Refund 40.00 EUR").click()
        page.get_by_role("button", name="Approve and run now").click()
        expect(page.get_by_text("It was applied in pretix as shown.")).to_be_visible()

        with page.expect_popup() as opened:
            page.get_by_role("link", name="Open in pretix").click()
        back_office = opened.value
        back_office.locator("[name=email]").fill("demo@example.org")
        back_office.locator("[name=password]").fill(password)
        back_office.get_by_role("button", name="Log in").click()
        expect(
            back_office.get_by_text("-€40.00").or_(back_office.get_by_text("€11.60")).first
        ).to_be_attached()
    finally:
        stop(demo)
