"""Passkeys for signing in and at the moment of approval, with a virtual authenticator."""

from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from rig.shop import new_client
from support.app import OPERATOR, PASSWORD, sign_in
from support.awkward import use_policy
from support.passkeys import PASSKEY_FOR_REFUNDS, Device, allow_passkeys
from support.sessions import decide, fields_of, session_of


@pytest.fixture
def device(app, page):
    app.add_operator()
    allow_passkeys(app)
    sign_in(page, f"{app.url}/history")
    page.wait_for_url("**/history")
    return Device(page)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def let_ten_minutes_pass(app):
    app.sql("UPDATE sessions SET started_at = started_at - 601000, passkey_used_at = 0")


def refund(app, live):
    code = live.add_order()
    return code, app.propose("refund_order", event="live", code=code, amount=5)


def test_a_passkey_signs_in_until_it_is_removed_or_the_account_is_reset(app, page, device):
    def sign_in_anew():
        page.context.clear_cookies()
        page.goto(f"{app.url}/people")
        button(page, "Use a passkey").click()

    device.add_passkey(app, "<b>Phone</b>")
    sign_in_anew()
    expect(page.get_by_role("listitem").filter(has_text=OPERATOR)).to_contain_text("one passkey")
    page.get_by_role("link", name=f"Edit {OPERATOR}").click()
    expect(page.locator("section", has_text="<b>Phone</b>")).to_contain_text("last used")
    assert [one["detail"] for one in app.audit() if one["event"] == "signed_in"][-1:] == [
        "With a passkey."
    ]

    elsewhere = new_client(app.url)
    elsewhere.post("/login", data={"username": OPERATOR, "password": PASSWORD})
    assert elsewhere.get("/").status_code == 200
    page.goto(f"{app.url}/passkeys")
    page.get_by_role("link", name="Remove <b>Phone</b>").click()
    button(page, "Yes, remove").click()
    page.wait_for_url("**/passkeys")
    assert elsewhere.get("/").status_code == 303
    sign_in_anew()
    expect(page.get_by_role("alert")).to_contain_text("not known here")

    sign_in(page, f"{app.url}/history")
    page.wait_for_url("**/history")
    device.add_passkey(app)
    app.run("operator", "reset", OPERATOR)
    sign_in_anew()
    expect(page.get_by_role("alert")).to_contain_text("not known here")


def test_a_rule_asks_for_the_passkey_at_the_moment_of_approval(app, live, page, device):
    use_policy(app, PASSKEY_FOR_REFUNDS)
    code, action = refund(app, live)
    assert "passkey" in app.run("approve", action, check=False).stderr
    assert decide(session_of(app, "ada"), action, "run") == 409
    page.goto(f"{app.url}/actions/{action}")
    expect(page.get_by_text("You have no passkey yet.")).to_be_visible()
    button(page, "Approve and run now").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was done")

    device.add_passkey(app)
    page.goto(f"{app.url}/actions/{action}")
    page.get_by_label("Comment").fill("Fine by me.")
    device.recognises_finger(False)
    button(page, "Approve and run now").click()
    expect(page.get_by_role("alert")).to_contain_text("Your device gave no passkey")
    assert (app.action(action)["state"], app.proxy.writes) == ("pending", [])

    device.recognises_finger(True)
    page.reload()
    button(page, "Approve and run now").click()
    expect(page.get_by_text(f"Approved by {OPERATOR}.")).to_be_visible()
    assert app.ended(action)["state"] == "executed"
    assert [one["amount"] for one in live.order(code)["refunds"]] == ["5.00"]
    expect(page.get_by_text("Fine by me.")).to_be_visible()
    (approval,) = [one for one in app.audit() if one["event"] == "approved"]
    assert "Confirmed with a passkey" in approval["detail"]
    page.goto(f"{app.url}/policy")
    expect(page.get_by_text("One person approves, with a passkey")).to_be_visible()


def test_approving_for_later_takes_the_passkey_and_saying_no_does_not(app, live, page, device):
    use_policy(app, PASSKEY_FOR_REFUNDS)
    device.add_passkey(app)
    _, action = refund(app, live)
    page.goto(f"{app.url}/actions/{action}")
    page.get_by_text("Approve for later").click()
    tomorrow = page.evaluate("new Date(Date.now() + 864e5).toISOString().slice(0, 16)")
    page.get_by_label("When to run it").fill(tomorrow)
    button(page, "Approve for that time").click()
    expect(button(page, "Take back approval")).to_be_visible()
    device.recognises_finger(False)
    button(page, "Take back approval").click()
    button(page, "Reject").click()
    expect(page.get_by_text(f"Rejected by {OPERATOR}.")).to_be_visible()


def test_an_answer_counts_once_and_only_for_the_approval_that_was_shown(app, live, page, device):
    use_policy(app, PASSKEY_FOR_REFUNDS)
    device.add_passkey(app)
    (_, shown), (_, other) = refund(app, live), refund(app, live)

    def answer():
        """The form as the browser would send it."""
        page.goto(f"{app.url}/actions/{shown}")
        with page.expect_request(lambda sent: "passkey=" in (sent.post_data or "")) as sent:
            button(page, "Approve").click()
        return dict(parse_qsl(sent.value.post_data))

    def post(action, form):
        return page.request.post(f"{app.url}/actions/{action}", form=form, max_redirects=0).status

    page.route(
        f"**/actions/{shown}",
        lambda route: route.fulfill(status=204) if route.request.post_data else route.fallback(),
    )
    terms = fields_of(session_of(app, "ada"), f"/actions/{other}")["digest"]
    assert post(other, answer() | {"digest": terms}) == 400
    assert [post(shown, answer() | {"passkey": junk}) for junk in ("", "{}", "[" * 999)] == [
        400
    ] * 3
    form = answer()
    assert post(shown, form) == 303
    take_back = {"csrf": form["csrf"], "digest": form["digest"], "verdict": "take_back"}
    assert [post(shown, take_back), post(shown, form)] == [303, 400]
    assert [app.action(one)["state"] for one in (shown, other)] == ["pending"] * 2


def test_a_session_alone_can_add_neither_a_passkey_nor_a_person(app, page, device):
    let_ten_minutes_pass(app)
    page.goto(f"{app.url}/passkeys")
    page.get_by_role("link", name="Continue").click()
    sign_in(page, app.url + page.get_by_role("link", name="Sign in again").get_attribute("href"))
    page.wait_for_url(f"{app.url}/passkeys")
    device.add_passkey(app)

    # From now on the password is not enough either.
    page.context.clear_cookies()
    sign_in(page, f"{app.url}/history")
    page.wait_for_url("**/history")
    form = {"csrf": page.locator("[name=csrf]").first.input_value(), "name": "x", "role": "admin"}
    for path in ("/passkeys/new", "/passkeys", "/passkeys/1/remove", "/people", "/people/1/reset"):
        answer = page.request.post(app.url + path, form=form, max_redirects=0)
        assert answer.headers["location"].startswith("/passkeys/confirm"), path
    page.goto(f"{app.url}/people")
    button(page, "Use my passkey").click()
    expect(page.get_by_role("heading", name="Invite someone")).to_be_visible()
    assert app.sql("SELECT count(*) FROM operators UNION SELECT count(*) FROM passkeys") == [(1,)]


def test_a_provider_is_not_bypassed_and_an_admin_can_remove_a_lost_passkey(app, page, device):
    device.add_passkey(app)
    app.sql("UPDATE operators SET subject = 'oidc olga', password_hash = NULL")
    page.context.clear_cookies()
    page.goto(f"{app.url}/login")
    button(page, "Use a passkey").click()
    expect(page.get_by_role("alert")).to_contain_text("signs in through another service")

    session_of(app, "ada")
    sign_in(page, f"{app.url}/people/1", "ada")
    page.get_by_role("link", name="Reset").click()
    button(page, "Yes, reset").click()
    expect(page.get_by_role("heading", name="Invite someone")).to_be_visible()
    assert "/setup/" not in app.run("operator", "reset", OPERATOR).stdout
    with_password = ("operator", "reset", OPERATOR, "--password-stdin")
    assert "another service" in app.run(*with_password, stdin=PASSWORD, check=False).stderr
    for table in ("passkeys", "sessions", "setup_links"):
        assert app.sql(f"SELECT * FROM {table} WHERE operator_id = 1") == []


def test_a_passkey_rule_binds_earlier_approvals_and_needs_a_host_name(app, live):
    action = app.approved("refund_order", event="live", code=live.add_order(), amount=5)
    (app.folder / "passkey.toml").write_text(PASSKEY_FOR_REFUNDS)
    assert "PUBLIC_URL" in app.run("serve", check=False, POLICY_FILE="passkey.toml").stderr
    allow_passkeys(app)
    use_policy(app, PASSKEY_FOR_REFUNDS)
    assert "passkey" in app.refused("stale", "execute_pending_action", pending_action_id=action)
    assert app.proxy.writes == []


def test_the_rule_holds_for_waiting_actions_larger_amounts_and_old_sessions(app, live):
    admin = session_of(app, "ada")
    _, waiting = refund(app, live)

    def trial():
        form = fields_of(admin, "/") | {"rules": PASSKEY_FOR_REFUNDS}
        return admin.post("/policy/try", data=form).text

    assert "PUBLIC_URL" in trial()
    allow_passkeys(app)
    assert "The policy asks for a passkey." in trial()
    use_policy(app, '[[rule]]\nabove = 10\nthen = "ask_two"\n' + PASSKEY_FOR_REFUNDS)
    large = app.propose("refund_order", event="live", code=live.add_order(), amount=20)
    assert [decide(admin, action, "approve") for action in (waiting, large)] == [409, 409]
    let_ten_minutes_pass(app)
    assert admin.get("/people").headers["location"].startswith("/passkeys/confirm")
