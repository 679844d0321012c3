"""Deciding on a phone: double taps, comments, approving for later, editing and planning again."""

import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from rig.process import wait_for
from rig.shop import Event
from support.app import OPERATOR, PASSWORD, sign_in
from support.awkward import use_policy
from support.nudging import mail_settings
from support.sessions import decide, fields_of, session_of

TWO_FROM_TEN = '[[rule]]\ntools = ["refund_order"]\nabove = 10\nthen = "ask_two"\n'


@pytest.fixture
def refund(app, live):
    app.add_operator()
    return {"event": "live", "code": live.add_order(), "amount": "20.00"}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_action(app, page, action):
    sign_in(page, f"{app.url}/actions/{action}")
    expect(page.locator("#action")).to_be_visible()


def refunded(live, refund):
    return [one["amount"] for one in live.order(refund["code"])["refunds"]]


def in_berlin(hours):
    return (datetime.now(ZoneInfo("Europe/Berlin")) + timedelta(hours=hours)).strftime(
        "%Y-%m-%dT%H:%M"
    )


def approve_for(page, time):
    if not page.get_by_label("When to run it").is_visible():
        page.get_by_text("Approve for later").click()
    page.get_by_label("When to run it").fill(time)
    button(page, "Approve for that time").click()


def let_time_come(app):
    with app.database() as database:
        database.execute("UPDATE actions SET run_at = 1 WHERE run_at IS NOT NULL")


def test_no_button_appears_where_the_last_one_was(app, refund, page):
    action = app.propose("refund_order", **refund)
    open_action(app, page, action)
    for tapped, then in [("Approve", "Take back approval"), ("Take back approval", "Approve")]:
        page.evaluate("scrollTo(0, 0)")
        was = button(page, tapped).bounding_box()
        button(page, tapped).click()
        expect(button(page, then)).to_be_visible()
        for box in (one.bounding_box() for one in page.locator(".decide button").all()):
            assert not all(
                box[start] < was[start] + was[size] and was[start] < box[start] + box[size]
                for start, size in (("x", "width"), ("y", "height"))
            )
    assert app.action(action)["state"] == "pending"


def test_a_button_that_has_just_appeared_ignores_a_tap(app, refund, page):
    open_action(app, page, app.propose("refund_order", **refund))
    is_hit_after = """(button, millis) => {
        const fresh = button.cloneNode(true);
        button.replaceWith(fresh);
        const [arming] = fresh.getAnimations();
        arming.pause();
        arming.currentTime = millis;
        const { x, y } = fresh.getBoundingClientRect();
        return document.elementFromPoint(x + 20, y + 20) === fresh;
    }"""
    run = button(page, "Approve and run now")
    assert [run.evaluate(is_hit_after, millis) for millis in (0, 500, 700)] == [False, False, True]


def test_both_approvers_are_counted_and_heard(app, refund, page):
    use_policy(app, TWO_FROM_TEN)
    action = app.propose("refund_order", **refund)
    first = session_of(app, "pia")
    form = fields_of(first, f"/actions/{action}") | {"verdict": "approve", "comment": "Just once."}
    first.post(f"/actions/{action}", data=form)
    sign_in(page, app.url)
    page.get_by_role("link", name="1 of 2 approvals").click()
    expect(page.get_by_text("Comment from pia: Just once.")).to_be_visible()
    page.get_by_label("Comment to the agent").fill("Agreed.")
    button(page, "Approve").click()
    expect(page.get_by_text(f"Comment from {OPERATOR}: Agreed.")).to_be_visible()
    assert app.action(action)["comment"] == "Just once.\nAgreed."


def test_a_tap_after_the_session_has_ended_says_so_and_keeps_the_comment(app, refund, page):
    action = app.propose("refund_order", **refund)
    page.route("**/pulse", lambda route: route.abort())
    open_action(app, page, action)
    page.get_by_label("Comment to the agent").fill("Ten at most.")
    page.context.clear_cookies()
    button(page, "Reject").click()
    expect(page.get_by_role("alert")).to_contain_text("nothing was done")
    page.get_by_label("Name").fill(OPERATOR)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").click()
    expect(page.get_by_label("Comment to the agent")).to_have_value("Ten at most.")
    assert app.action(action)["state"] == "pending"


def test_a_proposal_waits_a_day_unless_a_setting_says_otherwise(app, refund):
    def hours_left(amount):
        expiry = app.call("refund_order", **refund | {"amount": amount})["expires_at"]
        return round((datetime.fromisoformat(expiry) - datetime.now(UTC)) / timedelta(hours=1))

    assert hours_left(1) == 24
    app.restart(APPROVAL_TTL_SECONDS="7200")
    assert hours_left(2) == 2
    app.restart(PROPOSAL_TTL_SECONDS="10800")
    assert hours_left(3) == 3


def test_an_approval_for_later_runs_at_its_time_and_never_before(app, live, refund, page):
    action = app.propose("refund_order", **refund)
    open_action(app, page, action)
    page.get_by_label("Comment to the agent").fill("On Friday.")
    approve_for(page, in_berlin(-1))
    expect(page.get_by_role("alert")).to_contain_text("That time has passed.")
    time = in_berlin(48)
    approve_for(page, time)
    expect(page.get_by_text("The server runs it at that time.")).to_be_visible()
    told = app.action(action)
    wanted = datetime.fromisoformat(time).replace(tzinfo=ZoneInfo("Europe/Berlin"))
    assert (datetime.fromisoformat(told["run_at"]), told["comment"]) == (wanted, "On Friday.")
    app.refused("not_approved", "execute_pending_action", pending_action_id=action)
    assert "cannot run earlier" in app.run("approve", action, "--run", check=False).stderr

    button(page, "Take back approval").click()
    expect(button(page, "Reject")).to_be_visible()
    assert "run_at" not in app.action(action)
    approve_for(page, time)
    expect(button(page, "Take back approval")).to_be_visible()
    app.restart()
    assert app.proxy.writes == []
    let_time_come(app)
    wait_for("the refund", lambda: app.action(action)["state"] == "executed")
    assert refunded(live, refund) == ["20.00"]


def test_two_approvers_approve_the_same_time(app, refund, page):
    use_policy(app, TWO_FROM_TEN)
    action = app.propose("refund_order", **refund)
    second, path = session_of(app, "pia"), f"/actions/{action}"
    for_now = fields_of(second, path)
    open_action(app, page, action)
    approve_for(page, in_berlin(48))
    expect(page.get_by_text("It waits for a second person.")).to_be_visible()
    for_later = fields_of(second, path) | {"verdict": "approve"}
    assert second.post(path, data=for_now).status_code == 409
    sooner = for_later | {"run_at": in_berlin(1)}
    assert "only the first approver" in second.post(path, data=sooner).text

    button(page, "Take back approval").click()
    button(page, "Approve").click()
    expect(button(page, "Take back approval")).to_be_visible()
    assert second.post(path, data=for_later).status_code == 409

    button(page, "Take back approval").click()
    approve_for(page, in_berlin(48))
    expect(button(page, "Take back approval")).to_be_visible()
    second.post(path, data=fields_of(second, path) | {"verdict": "run"})
    assert app.action(action)["state"] == "approved" and app.proxy.writes == []
    app.call("withdraw_pending_action", pending_action_id=action)
    assert "Approved, but could not run" in second.get("/").text


def test_a_second_approval_long_after_the_chosen_time_is_refused(app, refund, page):
    use_policy(app, TWO_FROM_TEN)
    action = app.propose("refund_order", **refund)
    open_action(app, page, action)
    approve_for(page, in_berlin(2))
    expect(button(page, "Take back approval")).to_be_visible()
    let_time_come(app)
    assert decide(session_of(app, "pia"), action, "approve") == 409


def test_a_call_that_the_agent_has_repeated_cannot_be_planned_again(app, live, refund):
    first = app.propose("refund_order", **refund)
    app.call("withdraw_pending_action", pending_action_id=first)
    session, path = session_of(app, "pia"), f"/actions/{first}"
    assert "Plan it again" in session.get(path).text
    app.with_approval("refund_order", **refund)
    assert "Plan it again" not in session.get(path).text
    assert session.post(f"{path}/again", data=fields_of(session, path)).status_code == 409


def test_an_edit_outlives_the_agents_repeat_and_planning_again(app, refund):
    action = app.propose("refund_order", **refund)
    session, path = session_of(app, "pia"), f"/actions/{action}"
    session.post(f"{path}/edit", data=fields_of(session, path) | {"amount": "7.50"})
    assert app.propose("refund_order", **refund) == action
    app.call("withdraw_pending_action", pending_action_id=action)
    session.post(f"{path}/again", data=fields_of(session, path))
    again = app.action(app.propose("refund_order", **refund))
    assert again["pending_action_id"] == app.action(action)["planned_again_as"]
    assert "7.50" in again["summary"] and again["edits"] == app.action(action)["edits"]


def test_a_late_buyer_is_reported_though_an_order_was_unticked(app, shop):
    series = Event(shop, "series", has_subevents=True)
    date = series.add_date("2031-06-01T18:00:00Z")
    ticket = [{"item": series.ticket, "subevent": date}]
    spared, other = (series.add_order(positions=ticket) for _ in range(2))
    action = app.propose("cancel_orders", event="series", subevent=date)
    session, path = session_of(app, "pia"), f"/actions/{action}"
    session.post(f"{path}/edit", data=fields_of(session, path) | {f"order-{other}": "on"})
    late = series.add_order(positions=ticket)
    decide(session, action, "approve")
    [difference] = app.execute(action)["differences"]
    assert late in difference and series.order(spared)["status"] == "p"


def test_a_change_for_later_that_no_longer_holds_is_told_and_can_be_planned_again(
    app, live, page, mailbox, address
):
    app.add_operator()
    app.restart(**mail_settings(mailbox), NOTIFY_EMAIL=address)
    action = app.propose("update_product", event="live", item_id=live.ticket, default_price="59")
    open_action(app, page, action)
    approve_for(page, in_berlin(48))
    expect(button(page, "Take back approval")).to_be_visible()
    live.patch(f"items/{live.ticket}/", default_price="52.00")
    let_time_come(app)
    wait_for("the end", lambda: app.action(action)["state"] == "stale")

    page.goto(app.url)
    expect(page.get_by_role("heading", name="Approved, but could not run")).to_be_visible()
    page.locator(f"#entry-{action}").click()
    expect(page.get_by_text("changed (price from 49.00 to 52.00)")).to_be_visible()

    def subjects():
        return [mail["Subject"] for to, mail in mailbox.received if to == address]

    notice = "pretix-mcp: 1 change that was approved for later has gone wrong"
    wait_for("the notice", lambda: notice in subjects())
    button(page, "Plan it again").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("from 52.00 EUR to 59.00 EUR")
    again = app.action(action)["planned_again_as"]
    assert app.action(again)["state"] == "pending"
    button(page, "Approve and run now").click()
    expect(page.get_by_text("It was applied in pretix as shown.")).to_be_visible()
    assert live.get(f"items/{live.ticket}/")["default_price"] == "59.00"

    page.get_by_role("link", name="This plans an earlier action again").click()
    expect(page.get_by_role("link", name="See the new action")).to_be_visible()
    expect(button(page, "Plan it again")).to_have_count(0)
    csrf = page.locator("[name=csrf]").first.input_value()
    assert page.request.post(f"{page.url}/again", form={"csrf": csrf}).status == 409
    page.goto(app.url)
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()


def test_an_agent_that_asks_again_takes_its_stale_action_out_of_the_inbox(app, live, refund, page):
    action = app.approved("refund_order", **refund)
    live.post(f"orders/{refund['code']}/mark_pending/")
    assert "status from paid to pending" in app.refused(
        "stale", "execute_pending_action", pending_action_id=action
    )
    sign_in(page, app.url)
    expect(page.locator(f"#entry-{action}")).to_be_visible()
    again = app.propose("refund_order", **refund)
    expect(page.locator(f"#entry-{action}")).to_have_count(0)
    assert app.action(action)["planned_again_as"] == again


def test_a_tightened_policy_is_not_blamed_on_pretix(app, refund, page):
    action = app.approved("refund_order", **refund)
    use_policy(app, TWO_FROM_TEN)
    app.refused("stale", "execute_pending_action", pending_action_id=action)
    open_action(app, page, action)
    assert "pretix" not in page.locator(".banner.stale").inner_text()
    button(page, "Plan it again").click()
    expect(page.get_by_text("Two different people must approve this.")).to_be_visible()


def test_an_edited_amount_is_judged_anew_told_to_the_agent_and_run(app, live, refund, page):
    use_policy(app, TWO_FROM_TEN)
    action = app.propose("refund_order", **refund)
    first = session_of(app, "pia")
    old_form = fields_of(first, f"/actions/{action}") | {"verdict": "approve"}
    first.post(f"/actions/{action}", data=old_form)
    open_action(app, page, action)
    page.get_by_role("link", name="Edit before approving").click()
    for typed, cause in [("20.00", "not changed anything"), ("500", "49.00"), (" ", "be empty")]:
        page.get_by_label("Amount").fill(typed)
        button(page, "Show the new preview").click()
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.get_by_label("Amount")).to_have_value(typed)
    page.get_by_label("Amount").fill("7,50")
    button(page, "Show the new preview").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Refund 7.50 EUR")

    assert first.post(f"/actions/{action}", data=old_form).status_code == 409
    told = app.action(action)
    assert (told["state"], told["edits"]) == (
        "pending",
        ["“Amount” was changed from 20.00 to 7,50."],
    )
    record = json.dumps(app.audit()[-1])
    assert "Refund 20.00 EUR" in record and "Refund 7.50 EUR" in record
    button(page, "Approve").click()
    expect(button(page, "Run now")).to_be_visible()
    assert app.execute(action)["preview"].startswith("Edited by an approver: “Amount”")
    assert refunded(live, refund) == ["7.50"]


def test_a_colleagues_edit_does_not_slide_under_the_finger(app, refund, page):
    action = app.approved("refund_order", **refund)
    path = f"/actions/{action}/edit"
    open_action(app, page, action)
    colleague = session_of(app, "pia")
    with page.expect_response(f"**/actions/{action}"):
        colleague.post(path, data=fields_of(colleague, path) | {"amount": "45"})
    button(page, "Run now").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was done")
    expect(page.get_by_role("heading", level=1)).to_contain_text("45.00 EUR")
    assert app.proxy.writes == []


def test_an_edit_cannot_get_past_a_rule_that_refuses(app, refund, page):
    use_policy(app, TWO_FROM_TEN.replace("10", "30").replace("ask_two", "refuse"))
    action = app.propose("refund_order", **refund)
    sign_in(page, f"{app.url}/actions/{action}/edit")
    page.get_by_label("Amount").fill("40")
    button(page, "Show the new preview").click()
    expect(page.get_by_role("alert")).to_contain_text("refuses")
    assert "20.00" in app.action(action)["summary"]


@pytest.mark.parametrize("by", ["codes", "subevent"])
def test_an_unticked_order_is_left_alone_and_the_edited_text_is_mailed(
    app, shop, page, mailbox, address, by
):
    app.add_operator()
    series = Event(shop, "series", has_subevents=True)
    date = series.add_date("2031-06-01T18:00:00Z")
    ticket = [{"item": series.ticket, "subevent": date}]
    codes = [series.add_order(email=f"{n}.{address}", positions=ticket) for n in range(3)]
    chosen = {"codes": codes} if by == "codes" else {"subevent": date}
    action = app.propose("cancel_orders", event="series", comment="Tough luck.", **chosen)
    sign_in(page, f"{app.url}/actions/{action}/edit")
    page.get_by_label(codes[0]).uncheck()
    button(page, "Show the new preview").click()
    expect(page.locator("#edits")).to_contain_text(f"1 order was taken out: {codes[0]}.")
    page.get_by_role("link", name="Edit before approving").click()
    page.get_by_label("Comment").fill("We are sorry.")
    button(page, "Show the new preview").click()
    button(page, "Approve and run now").click()
    expect(page.get_by_text("It was applied in pretix as shown.")).to_be_visible()
    assert [series.order(code)["status"] for code in codes] == ["p", "c", "c"]
    assert "We are sorry." in mailbox.texts_to(f"1.{address}")[0]
    assert mailbox.texts_to(f"0.{address}") == []


def test_the_language_can_be_switched_and_large_amounts_are_grouped(app, live, page):
    app.add_operator()
    code = live.add_order(tickets=30)
    action = app.propose("refund_order", event="live", code=code, amount=1234.5)
    open_action(app, page, action)
    expect(page.get_by_role("heading", level=1)).to_contain_text("1,234.50 EUR")
    assert "1234.50 EUR" in app.action(action)["summary"]
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Deutsch").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("1.234,50 EUR")
    page.goto(app.url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Eingang")
