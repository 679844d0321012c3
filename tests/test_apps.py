"""The view that a client can show beside a result, in a host made with the official bridge."""

import os
import subprocess

import pytest
from playwright.sync_api import expect

from rig.process import ROOT
from support.tour import serious_violations

APPS = {"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}}
HOST = """
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
window.show = async (html, result) => {
  const frame = document.body.appendChild(document.createElement("iframe"));
  Object.assign(frame, { sandbox: "allow-scripts", style: "width: 100%; border: 0" });
  const bridge = new AppBridge(null, { name: "host", version: "1" }, { openLinks: {} });
  bridge.onopenlink = async ({ url }) => ((window.opened = url), {});
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.oninitialized = () => bridge.sendToolResult(result);
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
};
"""


def connect(app, capabilities):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client}
    app.agent.request("initialize", **hello)
    tools = app.agent.request("tools/list")["tools"]
    return {tool["name"]: tool["_meta"]["ui"]["resourceUri"] for tool in tools if "_meta" in tool}


@pytest.fixture
def show(app, page):
    views, bundler = connect(app, APPS), [ROOT / ".dev/node_modules/.bin/esbuild", "--bundle"]
    host = subprocess.check_output(bundler, input=HOST, cwd=ROOT / ".dev", text=True)

    def show(tool, **arguments):
        result = app.agent.request("tools/call", name=tool, arguments=arguments)
        [view] = app.agent.request("resources/read", uri=views[tool])["contents"]
        assert view["mimeType"] == "text/html;profile=mcp-app"
        page.goto("about:blank")
        page.add_script_tag(content=host)
        page.evaluate("([html, result]) => show(html, result)", [view["text"], result])
        main = page.frame_locator("iframe").locator("main")
        expect(main).not_to_be_empty()
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/app-{tool}.png")
        assert serious_violations(page.frames[1]) == []
        return main

    return show


def test_only_a_client_that_declares_apps_is_offered_one(app):
    def offered():
        return [one["uri"] for one in app.agent.request("resources/list")["resources"]]

    views = connect(app, APPS)
    assert {"refund_order", "sales_summary"} <= set(views) and views["refund_order"] in offered()
    assert connect(app, {}) == {} and views["refund_order"] not in offered()


def test_a_preview_shows_text_as_text_and_only_leads_to_the_approval_page(app, live, page, show):
    main = show("update_product", event="live", item_id=live.ticket, name="<img src=x>Pass")
    expect(main).to_contain_text("<img src=x>Pass")
    expect(main).to_contain_text("Nothing has changed yet")
    expect(main.locator("img")).to_have_count(0)
    main.get_by_role("button").click()
    [action] = app.call("list_pending_actions")["results"]
    assert page.wait_for_function("window.opened").json_value() == action["approval_url"]
    assert action["state"] == "pending"
    expect(show("refund_order", event="live", code="NONE1", amount=1)).to_contain_text("not_found")


def test_sales(app, live, show):
    live.add_order(tickets=3)
    live.add_order(paid=False)
    live.add_order(tickets=2, paid=False, require_approval=True)
    main = show("sales_summary", event="live", by_item=True)
    expect(main.get_by_role("row", name="awaiting approval 1 98.00")).to_be_visible()
    expect(main.get_by_role("row", name="pending 1 49.00")).to_be_visible()
    expect(main.get_by_role("row", name="paid 1 147.00")).to_be_visible()
    expect(main.get_by_role("row", name="Regular ticket 4 196.00")).to_be_visible()
    expect(show("sales_report", event="live", group_by="day")).to_contain_text("196.00 EUR")
