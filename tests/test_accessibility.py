"""The pages as axe-core judges them, and what a phone shows without scrolling."""

import pytest

from rig.process import ROOT
from samples import SAMPLES
from support.app import sign_in
from support.nudging import mail_settings
from support.world import World

AXE = ROOT / ".dev/node_modules/axe-core/axe.min.js"
PAGES = """/ /history /history?q=refund /audit /policy /policy/try /agents /people /people/1
    /people/2/remove /agents/reads?agent=default /sales /sales/live /nudges /login /nowhere"""
MAKE_NO_ACTION = {"execute_pending_action", "withdraw_pending_action", "stop_nudge"}
# Who asks, what happens, the money and the mails.
STAKES = "#action h1, #action .lede, .stakes > div:nth-child(-n + 2)"


def serious_violations(page):
    page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    return [(one["id"], node["html"]) for one in serious for node in one["nodes"]]


@pytest.mark.long
@pytest.mark.parametrize(("language", "colours"), [("en", "light"), ("de", "dark")])
def test_no_page_has_a_serious_violation(app, live, page, language, colours):
    app.add_operator()
    app.run("operator", "add", "pia")
    refund = {"event": "live", "code": live.add_order()}
    stale = app.approved("refund_order", **refund, amount=1)
    done = app.with_approval("refund_order", **refund, amount=2)["pending_action_id"]
    app.refused("stale", "execute_pending_action", pending_action_id=stale)
    approved = app.approved("refund_order", **refund, amount=3)
    codes = [live.add_order(), live.add_order()]
    bulk = app.propose("cancel_orders", event="live", codes=codes, comment="Sorry.")
    actions = [f"/actions/{one}" for one in (stale, done, approved, bulk, f"{bulk}/edit")]
    page.emulate_media(color_scheme=colours)
    sign_in(page, f"{app.url}/history")
    page.wait_for_url("**/history")
    page.goto(f"{app.url}/?language={language}")
    found = {}
    for path in PAGES.split() + actions:
        page.goto(app.url + path)
        assert page.locator("html").get_attribute("lang") == language
        page.evaluate("document.querySelectorAll('main details').forEach((it) => (it.open = true))")
        found[path] = serious_violations(page)
    assert {path: faults for path, faults in found.items() if faults} == {}


@pytest.mark.long
def test_a_phone_shows_the_stakes_of_every_sample_without_scrolling(app, shop, mailbox, page):
    app.add_operator()
    app.restart(**mail_settings(mailbox), NUDGE_MAX_PER_DAY="100")
    world, hidden, seen = World(app, shop, mailbox), {}, 0
    sign_in(page, f"{app.url}/history")
    page.wait_for_url("**/history")
    for tool, sample in SAMPLES.items():
        takes = app.agent.tools[tool]["inputSchema"]["properties"]
        if "request_id" not in takes or tool in MAKE_NO_ACTION:
            continue
        event = {"event": "live"} if "event" in takes else {}
        result = app.call(tool, **event | next(sample(world)))
        for language in ("en", "de"):
            page.goto(f"{app.url}/actions/{result['pending_action_id']}?language={language}")
            bar = page.locator(".decide")
            edge = bar.bounding_box()["y"] if bar.count() else page.viewport_size["height"]
            boxes = [one.bounding_box() for one in page.locator(STAKES).all()]
            assert len(boxes) >= 4, tool
            if (lowest := max(box["y"] + box["height"] for box in boxes)) > edge:
                hidden[tool, language] = lowest - edge
        if "approval_url" in result:
            app.call("withdraw_pending_action", pending_action_id=result["pending_action_id"])
        seen += 1
    assert seen > 70 and hidden == {}
