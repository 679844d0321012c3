"""The operator's pages, in Chromium and over plain HTTP."""

import re

import httpx2
import pytest
from playwright.sync_api import expect

from rig.browser import DESKTOP, PHONE
from rig.shop import HTTP, new_client
from support.app import OPERATOR, PASSWORD, sign_in

CREDENTIALS = {"username": OPERATOR, "password": PASSWORD}


@pytest.fixture
def refund(app, live):
    app.add_operator()
    return {"event": "live", "code": live.add_order(), "amount": "20.00"}


@pytest.fixture
def session(app, refund):
    with new_client(app.url) as client:
        assert client.post("/login", data=CREDENTIALS).status_code == 303
        yield client


def form_of(session, action):
    html = session.get(f"/actions/{action}").text
    return dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', html)) | {"verdict": "run"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_the_first_start_prints_a_link_that_works_once(app, page):
    link = re.search(r"http\S+/setup/\w+", app.log.read_text())[0]
    sign_in(page, link)
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert HTTP.get(link).status_code == 404
    assert HTTP.post(link, data={"username": "eve", "password": PASSWORD}).status_code == 404
    app.restart()
    assert app.log.read_text().count(f"{app.url}/setup/") == 1
    with app.database() as database:
        assert (
            database.execute("SELECT password_hash FROM operators")
            .fetchone()[0]
            .startswith("$argon2id$")
        )


def test_the_action_page_says_all_that_a_decision_needs(app, live, refund, page):
    cancel = {
        "event": "live",
        "code": refund["code"],
        "cancellation_fee": 9,
        "reason": "She is ill.",
    }
    sign_in(page, app.call("cancel_order", **cancel)["approval_url"])
    for visible in [
        f"Cancel order {refund['code']} with its 1 ticket, keeping a fee of 9.00 EUR.",
        "40.00 EUR left to pay back",
        "1 mail to ada@example.org",
        "Cannot be undone",
        "1 × Regular ticket",
        "cancel_order is high-risk",
        "asked by agent “default”",
        "23 h left",
    ]:
        expect(page.get_by_text(visible)).to_be_visible()
    expect(
        page.locator("section", has_text="The agent’s words").locator("blockquote")
    ).to_have_text("She is ill.")
    link = page.get_by_role("link", name="Open in pretix").get_attribute("href")
    assert link.endswith(
        f"/control/event/{app.settings['PRETIX_ORGANIZER']}/live/orders/{refund['code']}/"
    )
    expect(page.get_by_text("mark_canceled/")).to_be_hidden()
    for name in ("Reject", "Approve", "Approve and run now"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport()
    page.get_by_text("Exact requests to pretix").click()
    expect(page.get_by_text("mark_canceled/")).to_be_visible()


def test_times_are_shown_in_the_zone_of_the_event(app, live, refund, page):
    change = {"event": "live", "item_id": live.ticket, "available_until": "2031-07-01T16:00:00Z"}
    sign_in(page, app.call("update_product", **change)["approval_url"])
    row = page.get_by_role("row", name="On sale until")
    expect(row.get_by_role("cell")).to_have_text(["not set", "Tue 1 Jul 2031, 18:00 CEST"])


def test_a_german_browser_approves_in_german_what_the_agent_reads_in_english(
    app, live, refund, browser
):
    proposal = app.call("refund_order", **refund)
    with browser.new_context(viewport=PHONE, locale="de-DE") as context:
        page = context.new_page()
        page.goto(proposal["approval_url"])
        page.get_by_label("Name").fill(OPERATOR)
        page.get_by_label("Passwort").fill(PASSWORD)
        press(page, "Anmelden")
        expect(page.get_by_role("heading", level=1)).to_contain_text("20,00 EUR")
        for name in ("Ablehnen", "Freigeben", "Freigeben und ausführen"):
            expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=1)
        menu = page.locator(".top nav > *").all()
        assert len({round(entry.bounding_box()["y"] / 20) for entry in menu}) == 1
        press(page, "Freigeben")
        expect(page.get_by_role("button", name="Freigabe zurücknehmen")).to_be_visible()
    assert "Refund 20.00 EUR" in app.execute(proposal["pending_action_id"])["preview"]
    assert [made["amount"] for made in live.order(refund["code"])["refunds"]] == ["20.00"]


def test_the_inbox_updates_by_itself(app, refund, page):
    sign_in(page, app.url)
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    action = app.propose("refund_order", **refund)
    expect(page.get_by_role("link", name="Refund 20.00 EUR")).to_be_visible()
    expect(page).to_have_title(re.compile(r"\(1\) Inbox"))
    app.call("withdraw_pending_action", pending_action_id=action)
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()


def test_an_approval_can_be_taken_back_and_a_rejection_carries_its_comment(app, refund, page):
    action = app.propose("refund_order", **refund)
    sign_in(page, f"{app.url}/actions/{action}")
    page.get_by_label("Comment to the agent").fill("Go ahead.")
    press(page, "Approve")
    press(page, "Take back approval")
    expect(page.get_by_label("Comment to the agent")).to_be_visible()
    app.refused("not_approved", "execute_pending_action", pending_action_id=action)
    assert "comment" not in app.action(action)
    page.get_by_label("Comment to the agent").fill("Ten at most.")
    press(page, "Reject")
    expect(page.get_by_text("Nothing was changed.")).to_be_visible()
    assert app.action(action)["comment"] == "Ten at most."
    assert app.proxy.writes == []


def test_a_decision_needs_neither_a_mouse_nor_javascript(app, live, refund, browser):
    page = browser.new_page(viewport=DESKTOP, java_script_enabled=False)
    sign_in(page, app.call("refund_order", **refund)["approval_url"])
    page.get_by_label("Comment to the agent").focus()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("It was applied in pretix as shown.")).to_be_visible()
    page.close()
    assert len(live.order(refund["code"])["refunds"]) == 1


def test_hostile_text_stays_text_and_hidden_characters_show(app, live, refund, page):
    markup = '<img src=x onerror="alert(1)"></blockquote>'
    buyer = [{"item": live.ticket, "attendee_name": f"{markup}\u200b" + "W" * 150}]
    code = live.add_order(positions=buyer)
    result = app.call("refund_order", **refund | {"code": code}, reason=f"{markup} \u202e00.1")
    sign_in(page, result["approval_url"])
    expect(page.locator("blockquote")).to_have_text(f"{markup} [U+202E]00.1")
    expect(page.get_by_role("row", name="Buyer")).to_contain_text(f"{markup}[U+200B]")
    expect(page.locator("main img")).to_have_count(0)
    for path in (page.url, app.url, f"{app.url}/history", f"{app.url}/audit"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path


def test_the_navigation_fits_one_row_of_a_phone_and_needs_no_javascript(app, refund, browser):
    page = browser.new_page(viewport=PHONE, java_script_enabled=False)
    sign_in(page, app.url)
    assert len({entry.bounding_box()["y"] for entry in page.locator("nav > *").all()}) == 1
    for name in ("Audit", "Policy", "Agents"):
        page.get_by_text("More", exact=True).click()
        page.get_by_role("navigation").get_by_role("link", name=name).click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(name)
    page.close()


def test_history_and_audit_can_be_filtered(app, live, refund, page):
    app.with_approval("refund_order", **refund)
    app.run("reject", app.propose("cancel_order", event="live", code=refund["code"]))
    sign_in(page, f"{app.url}/history")
    expect(page.locator(".entry")).to_have_count(2)
    page.get_by_label("State").select_option("rejected")
    press(page, "Filter")
    expect(page.locator(".entry")).to_contain_text(["Cancel order"])
    page.get_by_label("Tool").fill("' OR 1=1 --")
    press(page, "Filter")
    expect(page.get_by_text("No action matches")).to_be_visible()
    page.goto(f"{app.url}/audit?actor=shell&tool=refund_order")
    expect(page.locator("tbody tr")).to_contain_text(["Approved by the shell"])
    expect(page.locator("tbody tr")).to_have_count(1)


def test_a_form_counts_only_with_its_token_digest_and_origin(app, refund, session):
    action = app.propose("refund_order", **refund)
    other = app.propose("refund_order", **refund | {"amount": 1})
    url, form = f"/actions/{action}", form_of(session, action)
    for status, data, headers in [
        (403, form | {"csrf": ""}, {}),
        (403, form | {"csrf": "0" * 64}, {}),
        (409, form | {"digest": form_of(session, other)["digest"]}, {}),
        (403, form, {"Origin": "https://elsewhere.example"}),
        (403, form, {"Sec-Fetch-Site": "same-site"}),
    ]:
        assert session.post(url, data=data, headers=headers).status_code == status
    assert session.get(url, params=form).status_code == 200
    assert app.action(action)["state"] == "pending"
    assert session.post(url, data=form).status_code == 303
    assert session.post(url, data=form).status_code == 409


def test_credentials_open_only_their_own_door(app, refund, session):
    action = app.propose("refund_order", **refund)
    for path in ("/", "/history", "/audit", "/pulse", f"/actions/{action}"):
        assert (
            HTTP.get(app.url + path, headers=app.agent.headers)
            .headers["location"]
            .startswith("/login")
        )
    posted = HTTP.post(
        f"{app.url}/actions/{action}", data=form_of(session, action), headers=app.agent.headers
    )
    assert posted.headers["location"].startswith("/login")
    assert app.action(action)["state"] == "pending"
    assert (
        session.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).status_code
        == 401
    )


def test_pages_carry_a_strict_policy_and_cookies_are_guarded(app, refund):
    app.restart(PUBLIC_URL="https://mcp.example")
    answer = httpx2.post(f"{app.url}/login", data=CREDENTIALS | {"next": "//elsewhere.example"})
    assert answer.headers["location"] == "/"
    assert re.match(r"__Host-\w+=\w+; HttpOnly; SameSite=Lax; Secure", answer.headers["set-cookie"])
    policy = HTTP.get(f"{app.url}/login").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_password_guessing_is_throttled(app, refund):
    def attempt(password, number):
        forged = {"X-Forwarded-For": f"192.0.2.{number}"}
        return httpx2.post(
            f"{app.url}/login", data=CREDENTIALS | {"password": password}, headers=forged
        )

    assert [attempt("wrong", number).status_code for number in range(6)] == [401] * 5 + [429]
    blocked = attempt(PASSWORD, 9)
    assert blocked.status_code == 429 and int(blocked.headers["retry-after"]) > 0


@pytest.mark.parametrize("ending", ["sign out", "reset", "remove"])
def test_a_session_ends(app, refund, session, ending):
    cookie = dict(session.cookies)
    if ending == "sign out":
        session.post("/logout", data=form_of(session, app.propose("refund_order", **refund)))
    else:
        app.run("operator", ending, OPERATOR)
    assert httpx2.get(app.url, cookies=cookie).status_code == 303
