"""The pages as axe-core judges them, and what a phone shows without scrolling."""

import json
import re
from decimal import Decimal
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from rig.history import Sale, add_sales, ago
from rig.large import Series, Size, grow
from rig.proxy import Gate, answer_with, pass_through
from rig.shop import HTTP
from samples import SAMPLES
from support.app import sign_in
from support.awkward import forget_and_muddle, use_policy
from support.back_office import picture
from support.nudging import mail_settings, mailed
from support.passkeys import PASSKEY_FOR_REFUNDS, Device, allow_passkeys
from support.tour import Tour
from support.world import World

PAGES = """/ /history /history?q=refund /audit /policy /policy/try /agents /people /people/1
    /people/2/remove /people/2/reset /agents/reads?agent=default /sales /sales/live /nudges /login
    /nowhere"""
MAKE_NO_ACTION = {"execute_pending_action", "withdraw_pending_action", "stop_nudge"}
# Who asks, what happens, the money and the mails.
STAKES = "#action h1, #action .lede, .stakes > div:nth-child(-n + 2)"
ALERT = "main [role=alert]"


@pytest.fixture(params=[("en", "light"), ("de", "dark")], ids=["en", "de"])
def tour(request, unstarted, page):
    language, colours = request.param
    page.emulate_media(color_scheme=colours)
    return Tour(unstarted, page, language)


@pytest.mark.long
def test_the_main_pages(app, live, tour):
    tour.sign_in()
    app.run("operator", "add", "pia")
    refund = {"event": "live", "code": live.add_order()}
    stale = app.approved("refund_order", **refund, amount=1)
    done = app.with_approval("refund_order", **refund, amount=2)["pending_action_id"]
    app.refused("stale", "execute_pending_action", pending_action_id=stale)
    approved = app.approved("refund_order", **refund, amount=3)
    codes = [live.add_order(), live.add_order()]
    bulk = app.propose("cancel_orders", event="live", codes=codes, comment="Sorry.")
    actions = [f"/actions/{one}" for one in (stale, done, approved, bulk, f"{bulk}/edit")]
    for path in PAGES.split() + actions:
        tour.visit(path)
    assert tour.faults == {}


def test_the_pages_of_admins(app, live, tour):
    setup = re.search(r"/setup/\w+", app.log.read_text())[0]
    tour.visit(f"{setup}?language={tour.language}", "#rule", "set-up")
    tour.visit("/login", ".banner.warn", "no account yet")
    tour.submit("form", username="nobody", password="wrong")
    tour.judge("wrong password", ALERT)
    tour.sign_in()
    tour.visit(setup, name="used set-up link")

    for name, proof in [("new token", "#token"), ("agent's name taken", ALERT)]:
        tour.page.goto(f"{app.url}/agents")
        tour.submit("main form", name="desk")
        tour.judge(name, proof)
    [(agent,)] = app.sql("SELECT id FROM agents WHERE name = 'desk'")
    tour.visit(f"/agents/{agent}", "[name=days]", "agent")
    tour.visit(f"/agents/{agent}/revoke", ".consequences", "revoke")
    tour.page.goto(f"{app.url}/people")
    tour.submit("main form", name="ben")
    tour.judge("invitation", "#link")

    app.propose("refund_order", event="live", code=live.add_order(), amount=5)
    tour.page.goto(f"{app.url}/policy/try")
    tour.submit("main form", rules='[[rule]]\nname = "Never"\nthen = "refuse"')
    tour.judge("trial", ".entry")
    tour.submit("main form", rules="[[rule")
    tour.judge("faulty trial", ALERT)
    app.run("pause")
    tour.visit("/", ".halt", "paused")
    assert tour.faults == {}


def test_the_pages_of_passkeys(app, live, tour):
    tour.app.settings |= {"OIDC_ISSUER": app.proxy.url, "OIDC_ADMINS": "ada@example.org"}
    tour.app.settings |= {"OIDC_CLIENT_ID": "mcp", "OIDC_CLIENT_SECRET": "secret"}
    allow_passkeys(app)
    use_policy(app, PASSKEY_FOR_REFUNDS)
    tour.sign_in()
    Device(tour.page)
    action = app.propose("refund_order", event="live", code=live.add_order(), amount=5)
    tour.visit(f"/actions/{action}", ".banner.warn a", "approval without a passkey")
    tour.visit("/login", "[data-passkey]", "all ways to sign in")
    app.sql("UPDATE sessions SET started_at = 0")
    tour.visit("/passkeys/confirm", ".button.primary", "sign in again")
    app.sql("UPDATE sessions SET started_at = unixepoch() * 1000")
    tour.visit("/passkeys", "[data-passkey]", "no passkeys")
    tour.submit("main form", name="Phone")
    tour.judge("passkeys", ".entries li")
    tour.visit("/passkeys/1/remove", ".consequences")
    tour.visit("/people/1", "section h2", "a person's passkeys")
    app.sql("UPDATE sessions SET passkey_used_at = 0")
    tour.visit("/people", "[data-passkey]", "confirming")
    assert tour.faults == {}


def test_the_pages_of_a_long_table(app, shop, organizer, tour):
    grow(organizer, Series(shop, "museum", live=False), Size(dates=110, products=0, orders=0), [])
    tour.sign_in()
    action = app.propose("publish_event", event="museum")
    tour.visit(f"/actions/{action}", "[href*='/tables/']", "publishing a long series")
    table = tour.page.locator("[href*='/tables/']").first.get_attribute("href")
    tour.visit(table, "caption", "long table")
    assert tour.faults == {}


def test_the_pages_of_oauth(app, tour):
    tour.sign_in()
    back = f"http://localhost:{app.port}/cb"
    client = {"client_name": "Chat", "redirect_uris": [back]}
    asking = {
        "client_id": HTTP.post(f"{app.url}/oauth/register", json=client).json()["client_id"],
        "response_type": "code",
        "redirect_uri": back,
        "code_challenge": "c" * 43,
        "code_challenge_method": "S256",
    }
    # A browser stays on the page when the answer has no content.
    tour.page.route(f"{back}*", lambda route: route.fulfill(status=204))
    tour.visit(f"/oauth/authorize?{urlencode(asking)}", "[name=allow]", "consent")
    with tour.page.expect_response(f"{back}*"):
        tour.page.locator("[name=allow]").click(no_wait_after=True)
    tour.judge("onward", "#onward")
    tour.visit(f"/oauth/authorize?{urlencode(asking)}", "#replacing", "consent again")
    tour.visit("/oauth/authorize?client_id=unknown", name="unknown client")
    assert tour.faults == {}


def test_the_pages_of_alerts_and_of_a_first_reading(app, organizer, live, tour):
    terms = {"price_mode": "subtract", "value": "10.00", "max_usages": 500}
    voucher = live.post("vouchers/", code="LEAKED", **terms)["id"]
    usual = [Sale(ago(days=day, hours=2)) for day in range(20)]
    leaked = [Sale(ago(hours=1 + n), 1, None, None, voucher, Decimal(10)) for n in range(20)]
    add_sales(organizer, live, usual + leaked)
    tour.sign_in()
    gate = app.proxy.inject("GET", "/orders/", Gate(after=pass_through))
    tour.visit("/sales/live", ".progress", "first reading")
    gate.open()
    expect(tour.page.locator(".progress")).to_have_count(0)
    expect(tour.page.locator(".chart")).to_be_visible()

    app.restart(MIRROR_SYNC_SECONDS="1")
    tour.visit("/", "a[href^='/alerts/']", "inbox with an alert")
    tour.visit("/sales/live", "a[href^='/alerts/']", "sales with an alert")
    tour.visit("/alerts/1", ".decide select", "alert")
    tour.submit(".decide")
    tour.judge("muted alert", ".decide [value='0']")
    assert tour.faults == {}


def test_the_pages_of_messages(nudging, tour):
    n, app = nudging, nudging.app
    tour.sign_in()
    for name in ("ada", "dead"):
        n.unpaid(name, phone="+4915123456789" if name == "ada" else None, locale="en")
    n.postbox.refusals = {"dead@example.org": ["550 5.1.1 no such user"]}
    news = {"event": "live", "subject": "New room", "message": "Hello {name}, Hall B."}
    announcement = app.propose("send_announcement", **news)
    tour.visit(f"/actions/{announcement}/edit", "textarea", "editing an announcement")
    tour.visit(f"/actions/{announcement}", "#messages", "announcement")
    tour.submit("#test", to="olga@example.org")
    tour.judge("test mail", "main [role=status]")
    app.run("approve", announcement, "--run")
    mailed(app, announcement)
    tour.visit(f"/actions/{announcement}", "#unsent", "sent announcement")

    nudge = app.propose("send_lifecycle_nudge", **n.arguments(channels=["email", "sms", "push"]))
    tour.visit(f"/actions/{nudge}", ".bubble", "nudge proposal")
    working = app.settings["SMTP_URL"]
    app.restart(SMTP_URL=working.replace("smtp:", "smtp+starttls:"))
    app.run("approve", nudge, "--run")
    tour.visit(f"/nudges/{nudge}/stop", ".consequences", "stopping a nudge")
    tour.visit(f"/nudges/{nudge}", "#report .warn", "held nudge")
    expect(tour.page.locator(".decide")).to_be_visible()
    app.restart(SMTP_URL=working)
    expect(tour.page.locator(".decide")).to_have_count(0)
    expect(tour.page.locator(".tiles strong").first).to_have_text("1")
    tour.judge("nudge report", ".figures")
    tour.visit(f"/nudges/{nudge}/orders", "#orders", "nudge by order")
    tour.visit(f"/nudges/{nudge}/orders?show=held_out", ".empty", "nudge without orders")
    tour.visit("/nudges", ".entry", "nudges")
    assert tour.faults == {}


def test_the_pages_of_buyers(nudging, live, tour):
    live.patch("settings/", locales=["en", "de"])
    nudging.unpaid("ada", locale=tour.language)
    nudging.send()
    path = nudging.postbox.preferences_of("ada@example.org").removeprefix(nudging.app.url)
    tour.visit(path, "#push", "preferences")
    tour.submit("form[action$=stop]")
    tour.judge("unsubscribed", "[role=status]")
    tour.visit(path[:-4], "a[href^=mailto]", "broken link")
    tour.visit(f"{path}/else", "a.button", "way back")
    assert tour.faults == {}


def test_the_pages_of_files_and_codes(app, live, draft, tour):
    tour.sign_in()
    live.add_order()
    export = app.at_once("create_export", event="live", exporter="orderlist")["pending_action_id"]
    running = answer_with(409, json.dumps({"status": "running"}).encode())
    app.proxy.inject("GET", "/download/", running, times=-1)
    tour.visit(f"/exports/{export}", ".banner.running", "running export")
    app.proxy.faults.clear()
    tour.judge("export", "main form")

    for tool, arguments in [
        ("create_gift_card", {"value": "50", "currency": "EUR"}),
        ("create_device", {"name": "Gate", "events": ["live"]}),
    ]:
        action = app.with_approval(tool, **arguments)["pending_action_id"]
        tour.visit(f"/actions/{action}", "form.foot", tool)
        tour.submit("form.foot")
        tour.judge(f"code of {tool}", "#code")
    logo = app.call("set_event_image", event="draft", image=picture())["pending_action_id"]
    tour.visit(f"/actions/{logo}", "img.picture", "picture")
    assert tour.faults == {}


def test_the_pages_of_actions_that_need_more(app, live, cancellation, tour):
    tour.sign_in()
    gate = cancellation.run_until_third()
    tour.visit(f"/actions/{cancellation.id}", "progress", "running")
    app.proxy.inject("POST", "/refunds/", answer_with(400, b'{"detail": "No."}'))
    gate.open()
    assert app.ended(cancellation.id)["state"] == "partial"
    tour.visit(f"/actions/{cancellation.id}", "#applied", "partial")

    code = live.add_order()
    unknown = app.approved("refund_order", event="live", code=code, amount=5)
    app.proxy.inject("POST", "/refunds/", forget_and_muddle(live, code))
    app.refused("unknown_outcome", "execute_pending_action", pending_action_id=unknown)
    tour.visit(f"/actions/{unknown}", "#settling", "unknown")
    step = {"en": "Refund 5.00 EUR on order {}: ", "de": "Bestellung {} erstatten: "}[tour.language]
    expect(tour.page.locator(".banner.unknown")).to_contain_text(step.format(code))

    use_policy(app, '[[rule]]\nname = "Always two"\nthen = "ask_two"')
    twice = app.propose("refund_order", event="live", code=live.add_order(), amount=6)
    tour.visit(f"/actions/{twice}", ".banner.approved", "two approvers")
    tour.visit("/", ".entry", "inbox with trouble")
    tour.visit("/policy", ":text('Always two')", "policy with rules")
    assert tour.faults == {}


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
