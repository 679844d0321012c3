"""Cancellation fees, and refunds as gift cards."""

import re
from datetime import date

import pytest

from rig.client import Client
from rig.proxy import answer_with, commit_then_forget
from rig.shop import HTTP, Event
from support.app import sign_in
from support.awkward import (
    account,
    admits,
    forget_and_muddle,
    refunds,
    said,
    tickets,
    use_net_prices,
    use_policy,
)
from support.nudging import mail_settings, mailed
from support.sessions import fields_of, session_of


def one_of_two(event, **arguments):
    code = event.add_order(tickets=2)
    return code, {
        "event": event.slug,
        "code": code,
        "cancel": [tickets(event, code)[1]["id"]],
    } | arguments


@pytest.mark.parametrize(
    ("taxed", "rate"), [("none", "0.00"), ("split", "19.00"), ("default", "19.00")]
)
def test_one_ticket_of_two_is_cancelled_with_a_fee_and_the_rest_refunded(app, live, taxed, rate):
    live.patch("settings/", invoice_generate="True", tax_rule_cancellation=taxed)
    code, arguments = one_of_two(live, cancellation_fee="25.00", refund="manual")
    result = app.with_approval("change_order", **arguments)
    assert said(result, "Money") == [
        "24.00 EUR refund",
        "24.00 EUR in cancelled sales",
        "49.00 EUR in cancelled tickets",
    ]
    assert (account(live, code), refunds(live, code)) == (("p", "74.00"), [("24.00", "created")])
    [fee] = live.order(code)["fees"]
    assert (fee["fee_type"], fee["value"], fee["tax_rate"]) == ("cancellation", "25.00", rate)
    lines = live.all("invoices/", order=code)[-1]["lines"]
    assert [line["gross_value"] for line in lines] == ["49.00", "25.00"] and admits(live, code)


def test_the_fee_is_exact_when_the_tax_is_rounded_on_the_sum(app, live):
    use_net_prices(live)
    live.patch(f"items/{live.ticket}/", default_price="8.39")
    live.patch("settings/", tax_rounding="sum_by_net", tax_rule_cancellation="split")
    code = live.add_order(tickets=2, tax_rounding_mode="sum_by_net")
    cancel = {"event": "live", "code": code, "cancel": [tickets(live, code)[1]["id"]]}
    assert "more than" in app.refused(
        "invalid_argument", "change_order", **cancel, cancellation_fee=25
    )
    result = app.with_approval("change_order", **cancel, cancellation_fee="3.33", refund="manual")
    assert account(live, code) == ("p", "13.31") and "differences" not in result


def test_a_refund_within_a_change_is_judged_as_a_refund_too(app, live, draft):
    use_policy(app, '[[rule]]\nname = "changes"\ntools = ["change_order"]\nthen = "run"\n')
    app.at_once("change_order", **one_of_two(live)[1])
    app.propose("change_order", **one_of_two(live, refund="manual")[1])
    use_policy(app, '[[rule]]\nname = "no refunds"\ntools = ["refund_order"]\nthen = "refuse"\n')
    assert "no refunds" in app.refused(
        "not_allowed", "change_order", **one_of_two(live, refund="manual")[1]
    )
    use_policy(app, "")
    app.agent = Client(
        app.url, app.run("agent", "add", "desk", "--capabilities", "read,write").stdout.strip()
    )
    assert "refund_order" in app.refused(
        "not_allowed", "change_order", **one_of_two(live, refund="manual")[1]
    )


@pytest.fixture
def app_with_mail(unstarted, mailbox):
    unstarted.settings |= mail_settings(mailbox)
    unstarted.start()
    return unstarted


def card_in(shop, mail):
    [card] = shop.all("giftcards/", secret=re.search(r"(?:code is|Code lautet) (\w+)", mail)[1])
    return card


def test_a_refund_is_mailed_as_a_gift_card_that_the_agent_never_sees(
    app_with_mail, organizer, shop, live, mailbox, address
):
    app, code = app_with_mail, live.add_order(email=address)
    organizer.model.settings.giftcard_expiry_years = 3
    app.restart(PII_MODE="full")
    app.proxy.inject("POST", "/giftcards/", commit_then_forget)
    result = app.with_approval(
        "refund_order", event="live", code=code, amount="20.00", provider="giftcard"
    )
    assert said(result, "Money") == ["20.00 EUR refund", "20.00 EUR loaded onto gift cards"]
    assert said(result, "Mail") == [f"1 mail to {address}"]
    report = mailed(app, result["pending_action_id"])
    [mail] = mailbox.texts_to(address)
    card = card_in(shop, mail)
    assert shop.all("giftcards/") == [card] and card["value"] == "20.00"
    assert card["expires"].startswith(f"{date.today().year + 3}-12-31")
    assert (account(live, code), refunds(live, code)) == (("p", "29.00"), [("20.00", "done")])
    assert card["secret"] in HTTP.get(live.order(code)["url"]).text and admits(live, code)
    seen = [
        result,
        report,
        app.call("get_order", event="live", code=code),
        app.call("get_gift_card", gift_card_id=card["id"]),
    ]
    kept = [
        app.log.read_text(),
        app.audit(),
        app.sql("SELECT * FROM plans"),
        app.sql("SELECT * FROM steps"),
    ]
    assert card["secret"] not in str([seen, kept])


def test_a_cancelled_date_is_refunded_as_gift_cards_in_each_buyers_language(
    app_with_mail, shop, mailbox, address
):
    app, series = app_with_mail, Event(shop, "series", has_subevents=True)
    series.patch("settings/", locales=["en", "de"])
    off, on = (
        {"item": series.ticket, "subevent": series.add_date(f"2031-06-0{day}T18:00:00Z")}
        for day in (1, 2)
    )
    whole = series.add_order(positions=[off, off], email=address, locale="de")
    mixed = series.add_order(positions=[off, on], email=f"mixed.{address}")
    nameless = series.add_order(positions=[off], email=None)
    series.add_order(positions=[off], email=f"unpaid.{address}", paid=False)
    result = app.with_approval(
        "cancel_orders",
        event="series",
        subevent=off["subevent"],
        refund="giftcard",
        comment="A storm is due.",
    )
    assert {"196.00 EUR refund", "147.00 EUR loaded onto gift cards"} <= set(said(result, "Money"))
    mailed(app, result["pending_action_id"])
    cancellation, german = mailbox.texts_to(address)
    assert "A storm is due." in cancellation and "98,00 EUR" in german
    english = mailbox.texts_to(f"mixed.{address}")[-1]
    assert [card_in(shop, mail)["value"] for mail in (german, english)] == ["98.00", "49.00"]
    assert len(shop.all("giftcards/")) == 2 and len(mailbox.texts_to(f"unpaid.{address}")) == 1
    assert [refunds(series, code) for code in (whole, mixed, nameless)] == [
        [("98.00", "done")],
        [("49.00", "done")],
        [("49.00", "created")],
    ]


def test_a_card_whose_refund_failed_is_mailed_only_when_that_is_finished(
    app_with_mail, shop, live, mailbox, address
):
    app, code = app_with_mail, live.add_order(email=address)
    action = app.approved(
        "refund_order", event="live", code=code, amount=49, provider="giftcard", mark_canceled=True
    )
    app.proxy.inject("POST", "/refunds/", answer_with(400, b'{"detail": "no"}'))
    app.refused("partial", "execute_pending_action", pending_action_id=action)
    assert mailbox.texts_to(address) == []
    rest = app.with_approval("propose_changes", finish_action=action)
    mailed(app, rest["pending_action_id"])
    [mail] = mailbox.texts_to(address)
    assert shop.all("giftcards/") == [card_in(shop, mail)] and account(live, code)[0] == "c"


def test_a_card_is_mailed_once_a_person_has_settled_its_refund(
    app_with_mail, shop, live, mailbox, address
):
    app, code = app_with_mail, live.add_order(email=address)
    action = app.approved("refund_order", event="live", code=code, amount=5, provider="giftcard")
    app.proxy.inject("POST", "/refunds/", forget_and_muddle(live, code))
    app.refused("unknown_outcome", "execute_pending_action", pending_action_id=action)
    assert "mail" not in app.action(action)
    session = session_of(app, "otto")
    form = {"csrf": fields_of(session, "/")["csrf"], "finding": "applied", "step": "0.2"}
    session.post(f"/actions/{action}/settle", data=form)
    assert mailed(app, action)["sent"] == 1
    secret = card_in(shop, mailbox.texts_to(address)[0])["secret"].encode()
    assert not any(secret in file.read_bytes() for file in app.folder.iterdir() if file.is_file())


def test_a_gift_card_is_made_looked_up_and_voided(
    app_with_mail, shop, live, mailbox, address, page
):
    app, card = app_with_mail, {"value": "50", "currency": "EUR"}
    prize = app.with_approval(
        "create_gift_card",
        **card,
        send_to=address,
        event="live",
        expires="2031-01-05",
        conditions="Not for the bar.",
    )
    assert said(prize, "Money") == [
        "50.00 EUR give-away at most",
        "50.00 EUR loaded onto gift cards",
    ]
    mailed(app, prize["pending_action_id"])
    secret = card_in(shop, mailbox.texts_to(address)[0])["secret"]
    assert re.search(r"5 Jan 2031, 23:59 CET.\s+Not for the bar.", mailbox.texts_to(address)[0])
    found = app.call("get_gift_card", card_code=secret.lower())
    assert (found["id"], found["value"]) == (prize["created"]["id"], "50.00")

    own = {"gift_card_id": found["id"]}
    assert "only 50.00 EUR" in app.refused(
        "invalid_argument", "adjust_gift_card", **own, amount=-51
    )
    voiding = app.approved("adjust_gift_card", **own, amount="-50")
    shop.post(f"giftcards/{found['id']}/transact/", value="-10.00")
    app.refused("stale", "execute_pending_action", pending_action_id=voiding)
    voided = app.with_approval("adjust_gift_card", **own, amount="-40")
    assert (said(voided, "Money"), voided["updated"]["value"]) == (
        ["40.00 EUR taken off gift cards"],
        "0.00",
    )

    app.add_operator()
    sign_in(page, f"{app.url}/actions/{app.propose('create_gift_card', **card)}")
    page.get_by_role("button", name="Approve and run now").click()
    page.get_by_role("button", name="Show the gift card's code").click()
    assert page.locator("#code").inner_text() == shop.all("giftcards/")[-1]["secret"]


def test_a_rule_for_small_refunds_lets_no_gift_card_out(app_with_mail, live):
    app, refund = app_with_mail, {"event": "live", "code": live.add_order(), "amount": 5}
    use_policy(
        app, '[[rule]]\nname = "small"\ntools = ["refund_order"]\nup_to = 20\nthen = "run"\n'
    )
    app.at_once("refund_order", **refund)
    app.propose("refund_order", **refund, provider="giftcard")


def test_no_card_is_made_that_could_not_be_mailed(app, live):
    refund = {"event": "live", "code": live.add_order(), "amount": 5, "provider": "giftcard"}
    assert "SMTP_URL" in app.refused("not_allowed", "refund_order", **refund)
