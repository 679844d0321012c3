"""Who gets a nudge, and what a proposal may say."""

from zoneinfo import ZoneInfo

import pytest

from rig.client import Client, ToolError
from rig.history import ago
from rig.process import free_port
from rig.shop import HTTP, Event
from support.app import sign_in


def past_event(shop, slug, days=300):
    return Event(shop, slug, date_from=ago(days=days).isoformat())


def test_payment_due_is_for_unpaid_orders_that_expire_soon_and_only_once(nudging, live):
    n = nudging
    n.unpaid("soon")
    n.unpaid("later", days=6)
    n.unpaid("test", testmode=True)
    n.unpaid("unapproved", require_approval=True)
    n.unpaid("unreachable", email=None)
    live.add_order(email="paid@example.org")
    assert n.audience("payment_due") == (1, {"no_channel": 1})
    assert n.send()["sent"] == 1
    assert n.reached() == ["soon"]
    assert "1 already_nudged" in n.refused("conflict")
    assert n.send(within_hours=200)["left_out"] == {"already_nudged": 1, "no_channel": 1}
    assert n.reached() == ["later"]


def test_an_expired_order_needs_consent_and_no_later_order(nudging):
    n = nudging
    n.expired("gone")
    n.expired("gone")
    n.expired("silent", consents=False)
    n.expired("back")
    n.buyer("BACK")
    assert n.audience("order_expired") == (1, {"no_consent": 1})
    n.send("order_expired")
    assert n.reached() == ["gone"]
    assert n.audience("order_expired") == (0, {"already_nudged": 1, "no_consent": 1})


def test_a_waiting_list_offer_is_recalled_with_its_code(nudging, live):
    n = nudging
    live.patch("settings/", waiting_list_enabled=True)
    live.patch(f"quotas/{live.quota}/", size=0)
    entries = [
        live.post("waitinglistentries/", email=f"{name}@example.org", item=live.ticket, locale="en")
        for name in ("offered", "lapsed", "waiting")
    ]
    live.patch(f"quotas/{live.quota}/", size=5)
    for entry in entries[:2]:
        live.post(f"waitinglistentries/{entry['id']}/send_voucher/")
    offered, lapsed = live.all("vouchers/")
    trigger = "waiting_list_offer_expiring"
    assert n.audience(trigger, within_hours=24) == (0, {})
    action = n.approved(trigger, message="Hello {name}, use {voucher_url} soon")
    live.patch(f"vouchers/{lapsed['id']}/", valid_until=ago(hours=1).isoformat())
    n.app.execute(action)
    assert n.finished(action)["skipped_reasons"] == {"no_longer_applies": 1}
    [mail] = n.postbox.texts_to("offered@example.org")
    assert mail.startswith(
        f"Hello, use {live.get()['public_url']}redeem?voucher={offered['code']} "
    )
    live.add_order(
        email="friend@example.org", positions=[{"item": live.ticket, "voucher": offered["code"]}]
    )
    assert n.finished(action)["nudged"] == {"people": 1, "conversions": 1, "revenue": "49.00"}


def test_upcoming_and_no_show_go_by_each_date_of_a_series(nudging, shop):
    n, series = nudging, Event(shop, "series", has_subevents=True)
    past, soon, far = (series.add_date(ago(days=days).isoformat()) for days in (2, -1, -9))
    dates = {"came": past, "missed": past, "soon": soon, "far": far}
    codes = {name: n.buyer(name, series, ticket={"subevent": date}) for name, date in dates.items()}
    n.buyer("soon", series, ticket={"subevent": soon})
    n.buyer("came", series, ticket={"subevent": past})
    assert n.audience("event_upcoming", "series", within_hours=300) == (2, {})
    segment = {"subevent": far}
    assert n.audience("event_upcoming", "series", within_hours=300, segment=segment) == (
        1,
        {"outside_segment": 1},
    )
    n.send("event_upcoming", event="series")
    assert n.reached() == ["soon"]
    assert n.audience("no_show", "series") == (0, {"door_not_scanned": 2})
    door = series.post("checkinlists/", name="Door", all_products=True, subevent=past)["id"]
    ticket = series.order(codes["came"])["positions"][0]["id"]
    series.post(f"checkinlists/{door}/positions/{ticket}/redeem/", force=True)
    assert n.audience("no_show", "series", within_hours=12) == (0, {})
    n.send("no_show", event="series")
    assert n.reached() == ["missed"]


def test_past_buyers_are_segmented_and_come_only_from_events_that_the_agent_may_see(nudging, shop):
    n, first, second = nudging, past_event(shop, "first", 600), past_event(shop, "second")
    second.patch("settings/", locales=["en", "de"])
    n.live.patch("settings/", locales=["en", "de"])
    vip = second.add_product("VIP", "200.00")
    n.buyer("loyal", first)
    n.buyer("loyal", second)
    n.buyer("once", first)
    n.buyer("vip", second, locale="de", ticket={"item": vip})
    n.buyer("booked", second)
    n.buyer("booked")
    n.buyer("unpaid", second, paid=False)
    for segment, count in [
        ({}, 3),
        ({"min_earlier_events": 2}, 1),
        ({"max_earlier_events": 1}, 2),
        ({"min_spent": "98"}, 2),
        ({"min_spent": "98,01", "max_spent": "€200"}, 1),
        ({"item": vip}, 1),
        ({"language": "DE"}, 1),
        ({"past_event": "first"}, 2),
    ]:
        assert n.audience("lapsed_buyer", segment=segment)[0] == count, segment
    assert "segment.item" in n.refused("not_found", "lapsed_buyer", segment={"item": 999999})
    token = n.app.run("agent", "add", "narrow", "--events", "live,first").stdout.strip()
    seen = Client(n.app.url, token).call(
        "preview_nudge_audience", event="live", trigger_event="lapsed_buyer"
    )
    assert seen["recipients"] == 2
    translations = {"de": {"subject": "Hallo", "message": "Bis bald bei {event}"}}
    n.send("lapsed_buyer", translations=translations)
    assert n.postbox.texts_to("vip@example.org")[0].startswith("Bis bald bei Harbour Conference")
    assert n.reached() == ["loyal", "once", "vip"]


def test_choices_on_the_preferences_page_and_the_frequency_cap(nudging, page):
    n = nudging
    for name in ("yes", "less", "none"):
        n.unpaid(name)
        n.expired(name, consents=name != "yes")
    n.send()
    for name, label in (("yes", "offers"), ("less", "Only reminders"), ("none", "Nothing")):
        page.goto(n.postbox.preferences_of(f"{name}@example.org"))
        page.get_by_label(label).check()
        page.get_by_role("button", name="Save").click()
        page.get_by_role("status").wait_for()
    link = n.postbox.preferences_of("yes@example.org")
    assert HTTP.post(link[:-2] + ("AA" if link[-2:] != "AA" else "BB") + "/stop").status_code == 404
    assert "Which messages" in HTTP.get(link, headers={"Accept-Language": "de-DE"}).text
    n.reached()
    assert n.send("order_expired")["left_out"] == {"opted_out": 1, "no_consent": 1}
    assert n.reached() == ["yes"]
    for name in ("yes", "less", "none"):
        n.unpaid(name)
    assert n.audience("payment_due") == (
        1,
        {"already_nudged": 2, "opted_out": 2, "frequency_cap": 1},
    )


def test_a_bad_proposal_is_refused_with_its_cause(nudging, shop):
    n = nudging
    n.unpaid("ada")
    for given, cause in [
        ({"message": "Pay at https://evil.example/?u={order_url}"}, "inside a URL"),
        ({"subject": "evil.example/{order_code}"}, "inside a URL"),
        ({"message": "Hi {first_name}"}, "placeholders {name}, {event}"),
        ({"message": "Use {voucher_code}"}, "no discount_incentive_pct"),
        ({"message": " "}, "message (en): must have 1 to"),
        ({"subject": "Hi\nBcc: x"}, "one line"),
        ({"message": "x" * 1590, "channels": ["email", "sms"]}, "sms takes 1600"),
        ({"message": "ü" * 2000, "channels": "push"}, "push takes 3993"),
        ({"discount_incentive_pct": 10}, "only to a new order"),
        ({"trigger": "order_expired", "discount_incentive_pct": 10}, "needs {voucher_code}"),
        ({"trigger": "lapsed_buyer", "message": "{order_url}"}, "has no order"),
        ({"translations": {"fr": {"message": "Salut"}}}, "offers en only"),
        ({"trigger": "abandoned_cart"}, "trigger_event: must be one of"),
        ({"repeat_until": "2020-01-01"}, "within the next year"),
    ]:
        assert cause in n.refused("invalid_argument", **given), given
    past_event(shop, "over")
    assert "event is over" in n.refused("conflict", "lapsed_buyer", event="over")
    change = {"tool": "send_lifecycle_nudge", "arguments": n.arguments()}
    n.app.refused("invalid_argument", "propose_changes", title="x", changes=[change])

    mailer = Client(n.app.url, n.app.run("agent", "add", "m", "--channels", "email").stdout.strip())
    with pytest.raises(ToolError, match="does not grant the channel sms"):
        mailer.call("send_lifecycle_nudge", **n.arguments(channels=["email", "sms"]))
    n.app.restart(TWILIO_ACCOUNT_SID="")
    assert "channel sms is not configured" in n.refused("not_allowed", channels=["email", "sms"])
    assert n.app.call("list_pending_actions")["count"] == 0


def test_the_approval_page_shows_each_message_the_audience_the_cost_and_foreign_links(
    nudging, page
):
    n = nudging
    n.live.patch("settings/", locales=["en", "de"])
    n.live.add_product("VIP", "200.00")
    for name in ("a", "b", "c"):
        n.expired(name, consents=name != "c")
    arguments = n.arguments(
        "order_expired",
        channels=["email", "sms", "push"],
        message="<b>Hi</b> {name}, take {voucher_code} at {shop_url} or see evil.example/deal",
        translations={"de": {"message": "Hallo {name} 🎉 {voucher_url}"}},
        discount_incentive_pct=25,
    )
    proposal = n.app.call("send_lifecycle_nudge", **arguments)
    n.app.add_operator()
    sign_in(page, proposal["approval_url"])
    page.get_by_role("heading", name="Nudge 2 customers whose order expired.").wait_for()
    shown = page.locator("main").inner_text()
    for expected in (
        "100.00 EUR give-away at most",
        "A link leads away from the shop: evil.example/deal",
        "Left out: Gave no consent",
        "<b>Hi</b> Alex Example, take XXXXXXXXXXXXXXXX",
        "SMS · en · 2 segments",
        "SMS · de · 3 segments",
    ):
        assert expected in shown
    assert page.locator(".sample").count() == 6
    assert n.reached() == [] == n.live.all("vouchers/")
    page.get_by_role("button", name="run now").click()
    assert n.finished(proposal["pending_action_id"])["sent"] == 2
    page.get_by_role("link", name="See what it has sent").click()
    page.get_by_text("2 by email").wait_for()
    n.app.refused("conflict", "undo_action", pending_action_id=proposal["pending_action_id"])


def test_a_later_no_withdraws_an_earlier_yes_and_a_missing_question_is_named(nudging):
    n = nudging
    for name, answers in {"no": (True, False), "yes": (False, True)}.items():
        for answer in answers:
            n.expired(name, consents=answer)
    assert n.audience("order_expired") == (1, {"no_consent": 1})
    assert "asks for consent" in n.app.run("doctor").stdout
    wrong = {"NUDGE_CONSENT_QUESTION": "typo", "SMTP_URL": f"smtp://127.0.0.1:{free_port()}"}
    findings = n.app.run("doctor", check=False, **wrong).stdout
    assert "No event has the yes/no question" in findings and "Correct SMTP_URL" in findings
    n.app.restart(NUDGE_CONSENT_QUESTION="")
    assert "NUDGE_CONSENT_QUESTION is not set" in n.refused("conflict", "order_expired")


def test_a_date_that_is_postponed_keeps_its_reminder_for_later(nudging, shop):
    n, series = nudging, Event(shop, "series", has_subevents=True)
    date = series.add_date(ago(days=-1).isoformat())
    n.buyer("ada", series, ticket={"subevent": date})
    action = n.approved("event_upcoming", event="series")
    start = ago(days=-60).astimezone(ZoneInfo("Europe/Berlin")).replace(hour=19, minute=30)
    series.patch(f"subevents/{date}/", date_from=start.isoformat())
    n.app.execute(action)
    assert n.finished(action)["skipped_reasons"] == {"no_longer_applies": 1}
    assert n.audience("event_upcoming", "series") == (0, {})
    n.send("event_upcoming", event="series", within_hours=2000, message="On {date}.")
    assert n.postbox.texts_to("ada@example.org")[0].startswith(f"On {start:%-d %B %Y}, 19:30.")


def test_a_segment_can_name_a_product_that_is_new_to_the_mirror(nudging):
    n = nudging
    n.live.patch("", date_from=ago(days=-1).isoformat())
    n.buyer("plain")
    assert n.audience("event_upcoming") == (1, {})
    vip = n.live.add_product("VIP", "200.00")
    n.buyer("vip", ticket={"item": vip})
    assert n.audience("event_upcoming", segment={"item": vip}) == (1, {"outside_segment": 1})
