"""Announcements, mailed vouchers, and pretix's scheduled mails."""

import json
import re

import pytest
from playwright.sync_api import expect

from rig.client import Client, ToolError
from rig.history import ago
from rig.process import wait_for
from rig.shop import HTTP, Event
from samples.messages import SENDMAIL
from support.app import sign_in
from support.awkward import use_policy
from support.nudging import mailed
from support.sessions import fields_of, session_of

NEWS = {"event": "live", "subject": "New room", "message": "Hello {name}, we are in Hall B."}
DEAD = "550 5.1.1 no such user"


def order(event, buyer, *guests, **fields):
    """Each guest is a name, or a ticket."""
    tickets = [
        {"item": event.ticket}
        | (guest if isinstance(guest, dict) else {"attendee_email": f"{guest}@example.org"})
        for guest in guests or [{}]
    ]
    return event.add_order(email=f"{buyer}@example.org", positions=tickets, **fields)


def announce(n, **given):
    action = n.app.with_approval("send_announcement", **NEWS | given)["pending_action_id"]
    return mailed(n.app, action)


def press(session, action, button, **fields):
    path = f"/actions/{action}"
    return session.post(f"{path}/{button}", data=fields_of(session, path) | fields)


def test_a_name_in_the_subject_is_shown_to_people_and_kept_out_of_the_audit_log(nudging):
    app, session = nudging.app, session_of(nudging.app, "ana")
    order(nudging.live, "bo")
    action = app.propose("send_announcement", **NEWS | {"subject": "For Zqagent"})
    path = f"/actions/{action}"
    assert "Mail “For Zqagent” to 1 person" in session.get("/").text
    edited = fields_of(session, f"{path}/edit") | {"subject": "For Zqeditor"}
    assert session.post(f"{path}/edit", data=edited).status_code == 303
    for page in ("/", path, "/history?q=Zqeditor"):
        assert "Mail “For Zqeditor” to 1 person" in session.get(page).text
    app.run("approve", action, "--run")
    assert mailed(app, action)["sent"] == 1
    assert nudging.postbox.received[0][1]["Subject"] == "For Zqeditor"
    kept = str([app.audit(), app.sql("SELECT * FROM audit"), app.log.read_text()])
    assert "Mail “…” to 1 person" in kept
    assert "Zqagent" not in kept and "Zqeditor" not in kept


def test_the_room_changes_and_changes_back(nudging):
    n, live = nudging, nudging.live
    live.patch("settings/", locales=["en", "de"])
    first = live.add_order()
    live.add_order(email="ADA@example.org")
    order(live, "bo", locale="de")
    moved = n.unpaid("cy")
    order(live, "tess", testmode=True)
    n.send()
    HTTP.post(n.postbox.preferences_of("cy@example.org") + "/stop")
    n.reached()

    words = {
        "message": "Hello {name}, <b>Hall B</b>: {order_url} https://maps.example/b",
        "translations": {"de": {"subject": "Neuer Saal", "message": "Saal B am {date}."}},
    }
    asked = n.app.call("send_announcement", **NEWS | words)
    assert "to 3 people" in asked["preview"] and "@" not in asked["preview"]
    assert "leads away from the shop: https://maps.example/b" in asked["preview"]
    order(live, "late")
    n.app.run("approve", action := asked["pending_action_id"])
    assert n.app.execute(action)["created"]["recipients"] == 3
    assert n.app.execute(action)["replayed"] and mailed(n.app, action)["sent"] == 3
    mails = dict(n.postbox.received)
    [text] = n.postbox.texts_to("ada@example.org")
    assert text.startswith(f"Hello Ada Example, <b>Hall B</b>: {live.order(first)['url']}")
    assert "<b>" not in mails["ada@example.org"].get_body(("html",)).get_content()
    assert mails["bo@example.org"]["Subject"] == "Neuer Saal"
    assert f"{ago(days=-90):%d.%m.%Y}" in n.postbox.texts_to("bo@example.org")[0]
    assert mails["cy@example.org"]["List-Unsubscribe"] is None
    assert n.reached() == ["ada", "bo", "cy"]

    # The same words again, beyond the cap on nudges. A new address was not approved.
    action = n.app.approved("send_announcement", **NEWS | words)
    live.patch(f"orders/{moved}/", email="stranger@example.org")
    n.postbox.refusals["bo@example.org"] = [DEAD]
    n.app.execute(action)
    assert mailed(n.app, action)["reasons"] == {
        "the address has changed since the preview": 1,
        "the mail server answered 550": 1,
    }
    assert n.reached() == ["ada", "late"]
    assert "for good | 1" in n.app.call("send_announcement", **NEWS, dry_run=True)["preview"]


def test_each_audience(nudging, shop):
    n, series = nudging, Event(shop, "series", has_subevents=True)
    friday, sunday = series.add_date(), series.add_date("2031-06-03T18:00:00Z")
    box = series.add_product("Box", "90.00", quota=False)
    series.add_quota("Box", [box], subevent=friday)
    ask = {"question": {"en": "Diet"}, "type": "S", "items": [series.ticket]}
    diet = series.post("questions/", identifier="diet", **ask)["id"]
    answers = [{"question": diet, "answer": "vegan", "options": []}]
    gil = {"subevent": friday, "attendee_email": "gil@example.org", "attendee_name": "Gil"}
    ada = order(series, "ada", gil, {"subevent": friday, "answers": answers})
    order(series, "bo", {"subevent": sunday, "answers": answers}, paid=False)
    order(series, "cy", {"subevent": friday, "item": box})
    gone = order(series, "di", {"subevent": sunday}, paid=False)
    series.post(f"orders/{gone}/mark_canceled/", send_email=False)
    door = series.post("checkinlists/", name="Door", all_products=True)["id"]
    series.post(f"checkinlists/{door}/positions/{series.order(ada)['positions'][0]['id']}/redeem/")

    for audience, expected in [
        ({"subevents": [friday]}, ["ada", "cy"]),
        ({"items": [box]}, ["cy"]),
        ({"status": ["pending", "canceled"]}, ["bo", "di"]),
        ({"checked_in": False}, ["bo", "cy"]),
        ({"checked_in": True, "to": "attendees"}, ["gil"]),
        ({"unanswered_question": diet, "to": "both"}, ["ada", "gil"]),
        ({"orders": [gone]}, ["di"]),
    ]:
        announce(n, event="series", audience=audience)
        assert n.reached() == expected, audience
    announce(n, event="series", audience={"to": "attendees"}, message="{name} {date}")
    assert n.postbox.texts_to("gil@example.org")[0].strip() == "Gil 1 June 2031, 20:00"
    assert n.postbox.texts_to("bo@example.org")[0].strip() == "3 June 2031, 20:00"
    assert n.reached() == ["ada", "bo", "cy", "gil"]
    assert sum(record["event"] == "searched" for record in n.app.audit()) == 8

    choice = series.post("questions/", identifier="ok", **ask | {"type": "B"})["id"]
    series.patch(f"questions/{diet}/", dependency_question=choice, dependency_values=["True"])
    for code, given, cause in [
        ("invalid_argument", {"audience": {"unanswered_question": diet}}, "chosen by answers"),
        ("invalid_argument", {"audience": {"to": "both"}, "message": "{order_url}"}, "of buyers"),
        ("invalid_argument", {"audience": {"orders": []}}, "orders: is empty"),
        ("invalid_argument", {"message": "https://x.example/{order_url}"}, "inside a URL"),
        ("invalid_argument", {"message": "{gift_card_code}"}, "gives nothing away"),
        ("invalid_argument", {"subject": "Hi\nBcc: x"}, "one line"),
        ("not_found", {"audience": {"items": [box + 999]}}, "list_products"),
        ("not_found", {"audience": {"orders": ["N0N0N"]}}, "N0N0N"),
        ("conflict", {"audience": {"items": [box], "subevents": [sunday]}}, "Nobody"),
    ]:
        arguments = NEWS | {"event": "series"} | given
        assert cause in n.app.refused(code, "send_announcement", **arguments)
    inner = {"tool": "send_announcement", "arguments": NEWS | {"event": "series"}}
    refusal = n.app.refused("invalid_argument", "propose_changes", title="x", changes=[inner])
    assert "cannot be part of another action" in refusal


@pytest.mark.long
def test_pause_stop_policy_and_restore_bind_an_announcement(nudging):
    n, app = nudging, nudging.app
    for name in ("ada", "bo", "cy"):
        order(n.live, name)

    def paused_after_one():
        n.postbox.on_receipt = lambda: app.run("pause")
        action = app.with_approval("send_announcement", **NEWS)["pending_action_id"]
        wait_for("one mail", lambda: app.action(action)["mail"]["sent"] == 1, 30)
        n.postbox.on_receipt = lambda: None
        return action

    action = paused_after_one()
    stopped = app.call("withdraw_pending_action", pending_action_id=action)
    assert (stopped["mail"]["skipped"], n.reached()) == (2, ["ada"])
    app.run("resume")

    action = paused_after_one()
    app.run("backup", "copy.db")
    use_policy(app, '[[rule]]\nname = "Quiet"\neffects = ["mail"]\nthen = "refuse"\n')
    app.run("resume")
    wait_for("the hold", lambda: "Quiet" in (app.action(action)["mail"].get("problem") or ""), 30)
    assert n.reached() == ["ada"]
    use_policy(app, "")
    assert (mailed(app, action)["sent"], n.reached()) == (3, ["bo", "cy"])

    app.stop()
    app.put_back("copy.db")
    app.start()
    app.run("resume")
    assert (mailed(app, action)["unknown"], n.reached()) == (2, [])

    app.sql("UPDATE actions SET updated_at = 0")
    app.sql("UPDATE letters SET queued_at = 0")
    app.restart()
    wait_for("the purge", lambda: not app.sql("SELECT 1 FROM plans"), 30)
    assert app.sql("SELECT count(person) FROM letters") == [(0,)]
    assert app.action(action)["mail"]["sent"] == 1


def test_a_correction_does_not_overtake_what_it_corrects(nudging):
    n = nudging
    order(n.live, "ada")
    first, second = (n.app.approved("send_announcement", **NEWS | {"subject": s}) for s in "BA")
    n.postbox.refusals["ada@example.org"] = ["450 4.7.1 greylisted"]
    n.app.execute(first)
    n.app.execute(second)
    mailed(n.app, second)
    assert [mail["Subject"] for _, mail in n.postbox.received] == ["B", "A"]


def test_mail_needs_a_server_and_the_channel(app, live):
    assert "SMTP_URL" in app.refused("not_allowed", "send_announcement", **NEWS)
    vouchers = {"event": "live", "recipients": "ada@example.org"}
    assert "no mail server" in app.refused("not_allowed", "send_vouchers", **vouchers)
    texter = Client(app.url, app.run("agent", "add", "t", "--channels", "sms").stdout.strip())
    later = NEWS | {"days_before": 1}
    calls = {"send_announcement": NEWS, "send_vouchers": vouchers, "schedule_mail": later}
    for tool, arguments in calls.items():
        with pytest.raises(ToolError, match="does not grant the channel email"):
            texter.call(tool, **arguments)


def test_the_approver_tests_it_first(nudging, browser):
    n = nudging
    link = n.live.order(order(n.live, "ada"))["url"]
    action = n.app.propose("send_announcement", **NEWS | {"message": "{name}: {order_url}"})
    n.app.add_operator()
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        sign_in(page, f"{n.app.url}/actions/{action}")
        page.get_by_text("Send yourself a test").click()
        page.get_by_label("Your email address").fill("olga@example.org")
        page.get_by_role("button", name="Send the test").click()
        expect(page.get_by_text("on its way to olga@example.org")).to_be_visible()
        [(_, mail)], [text] = n.postbox.received, n.postbox.texts_to("olga@example.org")
        assert mail["Subject"] == "[Test] New room"
        assert text.startswith("Alex Example: ") and link not in text
        page.get_by_role("link", name="Back to the action").click()
        page.get_by_role("button", name="Approve and run now").click()
        mailed(n.app, action)
        page.reload()
        expect(page.locator("#outbox")).to_contain_text(re.compile(r"Sent\s*1"))

    session, waiting = session_of(n.app, "otto"), n.app.propose("send_announcement", **NEWS)
    assert press(session, action, "test", to="otto@example.org").status_code == 409
    assert press(session, waiting, "test", to="a@b.de, c@d.de").status_code == 400
    answers = [press(session, waiting, "test", to="otto@example.org") for _ in range(11)]
    assert [answer.status_code for answer in answers] == [200] * 10 + [409]
    assert sum(record["event"] == "test_mailed" for record in n.app.audit()) == 11
    assert "otto@" not in json.dumps(n.app.audit()) + n.app.log.read_text()


def test_the_date_is_the_next_of_all_orders_and_a_fee_is_no_ticket(nudging, shop):
    n, series = nudging, Event(shop, "series", has_subevents=True)
    june, september = (
        {"subevent": series.add_date(f"2031-{m}-01T18:00:00Z")} for m in ("06", "09")
    )
    order(series, "ada", september)
    sooner = order(series, "ada", june)
    fee = order(series, "fee", june | {"attendee_email": "gil@example.org"})
    series.post(f"orders/{fee}/mark_canceled/", cancellation_fee="5.00", send_email=False)
    half = series.order(order(series, "bo", june, september))
    cancel = [{"position": half["positions"][0]["id"]}]
    series.post(f"orders/{half['code']}/change/", cancel_positions=cancel, send_email=False)

    announce(n, event="series", message="{order_code} {date}")
    assert n.postbox.texts_to("ada@example.org")[0].strip() == f"{sooner} 1 June 2031, 20:00"
    assert "1 September" in n.postbox.texts_to("bo@example.org")[0]
    assert n.reached() == ["ada", "bo"]
    in_june = {"subevents": [june["subevent"]]}
    for audience, expected in [
        ({"to": "attendees"}, ["ada", "bo"]),
        (in_june, ["ada"]),
        (in_june | {"status": ["canceled"], "to": "both"}, ["fee", "gil"]),
        ({"orders": [fee]}, ["fee"]),
    ]:
        announce(n, event="series", audience=audience)
        assert n.reached() == expected, audience


def test_a_language_without_a_text_is_named_with_its_row(nudging):
    rows = "Email,Language\nada@example.org,en-GB\nbo@example.org,fr"
    result = nudging.app.call("send_vouchers", event="live", recipients=rows, dry_run=True)
    assert "no text in the language of row 3," in result["preview"]


def test_vouchers_for_the_press(nudging):
    n, app = nudging, nudging.app
    n.live.patch("settings/", locales=["en", "de"])
    rows = (
        "Name;E-Mail;Sprache\nAda Lee;ada@example.org;\nBo;bo@example.org;Deutsch\n;cy@example.org;"
    )
    terms = {"event": "live", "item": n.live.ticket, "tag": "press"}
    n.postbox.refusals["cy@example.org"] = ["552 5.2.2 mailbox full"]
    result = app.with_approval("send_vouchers", recipients=rows, **terms)
    action = result["pending_action_id"]
    assert "Money: 147.00 EUR" in result["preview"] and "Mail: 3 " in result["preview"]
    assert (mailed(app, action)["failed"], "differences" in result) == (1, False)
    codes = {voucher["comment"]: voucher["code"] for voucher in n.live.all("vouchers/")}
    [ada], [bo] = map(n.postbox.texts_to, ("ada@example.org", "bo@example.org"))
    assert ada.startswith("Hello Ada Lee,") and f"?voucher={codes['ada@example.org']}" in ada
    assert bo.startswith("Guten Tag Bo,") and codes["bo@example.org"] in bo
    seen = json.dumps([result, app.action(action), app.call("list_vouchers", event="live")])
    assert [code for code in codes.values() if code in seen + app.log.read_text()] == []
    HTTP.post(n.postbox.preferences_of("bo@example.org") + "/stop")
    assert n.reached() == ["ada", "bo"]

    session = session_of(app, "otto")
    assert "Mail not sent" in session.get("/").text
    assert "cy@example.org</bdi></strong>: the mail" in session.get(f"/actions/{action}").text
    assert [press(session, action, "resend").status_code for _ in "12"] == [303, 409]
    assert (mailed(app, action)["sent"], n.reached()) == (3, ["cy"])
    press(session, action, "seen")
    assert "Mail not sent" not in session.get("/").text

    again = app.with_approval("send_vouchers", recipients="bo@example.org", **terms)
    reasons = mailed(app, again["pending_action_id"])["reasons"]
    assert (reasons, n.reached()) == ({"the recipient has unsubscribed": 1}, [])
    refusal = app.refused(
        "invalid_argument", "send_vouchers", recipients=rows, message="x", **terms
    )
    assert "needs {voucher_code} or {voucher_url}" in refusal


def test_a_crash_while_sending_is_shown_and_never_repeated(nudging):
    n, app = nudging, nudging.app
    action = app.approved("send_vouchers", event="live", recipients="a@example.org\nb@example.org")
    n.postbox.on_receipt = app.kill
    app.in_background(action)
    wait_for("the crash", lambda: app.process.poll() is not None, 30)
    n.postbox.on_receipt = lambda: None
    app.start()
    report = mailed(app, action)
    assert (report["unknown"], report["sent"], n.reached()) == (1, 1, ["a", "b"])
    assert [record["event"] for record in app.audit()].count("mail_failed") == 1


def run_due_rules(event, rule):
    """As pretix's cron job does once the time has come."""
    from django_scopes import scopes_disabled
    from pretix.plugins.sendmail.models import ScheduledMail

    with scopes_disabled():
        for mail in ScheduledMail.objects.filter(rule=rule, event__slug=event.slug):
            mail.send()


def test_pretix_sends_a_scheduled_mail_as_previewed(app, live, mailbox, address):
    name = address.partition("@")[0]
    soon = {"event": "live", "subject": name, "message": "See {order_url}", "days_before": 3}
    assert "set_event_plugins" in app.refused("conflict", "schedule_mail", **soon)
    assert SENDMAIL in app.refused("conflict", "list_scheduled_mails", event="live")
    live.patch("", plugins=[*live.get()["plugins"], SENDMAIL])
    assert "0 copies" in app.call("schedule_mail", **soon, dry_run=True)["preview"]
    code = order(live, name, "gil", {}, {})
    order(live, "bo", "bo")
    order(live, "cy", paid=False)

    result = app.with_approval("schedule_mail", **soon, to="both", time="09:30")
    assert "3 copies" in result["preview"] and "differences" not in result
    [rule] = app.call("list_scheduled_mails", event="live")["results"]
    assert (rule["when"], rule["to"]) == ("3 days before the start, at 09:30", "both")
    run_due_rules(live, rule["id"])
    assert sum(name in mail["Subject"] for _, mail in mailbox.received) == 3
    assert live.order(code)["secret"] in mailbox.texts_to(address)[-1]

    off = app.with_approval("schedule_mail", event="live", switch_off=rule["id"])
    assert not live.get(f"sendmail_rules/{rule['id']}/")["enabled"]
    undo = app.call("undo_action", pending_action_id=off["pending_action_id"])
    assert (undo["status"], "3 copies" in undo["preview"]) == ("awaiting_approval", True)

    once = {"event": "live", "subject": "x", "message": "x", "send_at": "2031-01-01 12:00"}
    narrow = {"items": [live.ticket], "status": ["pending"], "checked_in": False}
    result = app.with_approval("schedule_mail", **once | narrow)
    assert "1 copy" in result["preview"] and "differences" not in result
    for given, cause in [
        ({"message": "https://x.example/?to={url}"}, "inside a URL"),
        ({"days_before": 200}, "has passed"),
        ({"days_after": 1}, "one of the three"),
        ({"switch_off": rule["id"]}, "no other argument"),
    ]:
        assert cause in app.refused("invalid_argument", "schedule_mail", **soon | given)
    use_policy(app, '[[rule]]\nname = "Quiet"\neffects = ["mail"]\nthen = "refuse"\n')
    assert "Quiet" in app.refused("not_allowed", "schedule_mail", **soon, status=["expired"])
