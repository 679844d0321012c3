"""When pretix does something else than the preview said, nothing more runs and all are told."""

import pytest
from playwright.sync_api import expect

from rig.shop import Event
from support.app import sign_in
from support.awkward import PAYER, account, refunds, with_other_body

HEADING = "pretix differs from the preview"


def differences(app, action):
    return " ".join(app.action(action)["result"]["differences"])


def assert_a_person_is_told(app, page, action, *facts):
    """The action waits in the inbox, also across a restart, until someone has seen the facts."""
    app.add_operator()
    app.restart()
    sign_in(page, app.url)
    entry = page.locator(f'#inbox a[href="/actions/{action}"]')
    nothing_waits = page.get_by_text("Nothing is waiting for you")
    expect(entry).to_be_visible()
    expect(nothing_waits).to_be_hidden()
    entry.click()
    for shown in (HEADING, *facts):
        expect(page.locator("#action").get_by_text(shown).first).to_be_visible()
    expect(page.get_by_text("It was applied in pretix as shown.")).to_be_hidden()
    page.go_back()
    page.reload()
    entry.click()
    seen = page.get_by_role("button", name="I have seen this")
    seen.click()
    expect(seen).to_be_hidden()
    page.goto(app.url)
    expect(nothing_waits).to_be_visible()


@pytest.mark.parametrize("provider", ["manual", "original"])
def test_no_money_leaves_after_pretix_lowered_the_total_by_another_amount(
    app, live, page, provider
):
    code = live.add_order(payment_info=PAYER)
    action = app.approved("refund_order", event="live", code=code, amount=10, provider=provider)
    half = with_other_body(lambda body: body["create_fees"][0].update(value="-5.00"))
    app.proxy.inject("POST", "/change/", half)
    error = app.refused("partial", "execute_pending_action", pending_action_id=action)
    assert (account(live, code), refunds(live, code)) == (("p", "44.00"), [])
    for text in (error, differences(app, action)):
        assert "44.00 EUR" in text and "39.00 EUR" in text
    assert_a_person_is_told(app, page, action, "44.00 EUR")
    app.refused("partial", "execute_pending_action", pending_action_id=action)
    assert len(app.proxy.writes) == 1


def test_no_money_leaves_after_the_order_changed_between_two_steps(app, live):
    code = live.add_order(payment_info=PAYER)

    def then_someone_adds_a_ticket(exchange):
        answer = exchange.forward()
        live.post("orderpositions/", order=code, item=live.ticket)
        exchange.reply(*answer)

    action = app.approved("refund_order", event="live", code=code, amount=10, provider="original")
    app.proxy.inject("POST", "/change/", then_someone_adds_a_ticket)
    error = app.refused("partial", "execute_pending_action", pending_action_id=action)
    assert (account(live, code), refunds(live, code)) == (("n", "88.00"), [])
    for text in (error, differences(app, action)):
        assert code in text and "88.00 EUR" in text


def test_a_bulk_cancellation_stops_at_the_first_order_that_differs(app, live):
    first, odd, *rest = codes = [live.add_order() for _ in range(4)]
    action = app.approved("cancel_orders", event="live", codes=codes, refund="manual")
    keeps_a_fee = with_other_body(lambda body: body.update(cancellation_fee="9.00"))
    app.proxy.inject("POST", f"{odd}/mark_canceled/", keeps_a_fee)
    result = app.execute(action)
    assert [(account(live, code), refunds(live, code)) for code in (odd, *rest)] == [
        (("p", "9.00"), []),
        (("p", "49.00"), []),
        (("p", "49.00"), []),
    ]
    assert (live.order(first)["status"], refunds(live, first)) == ("c", [("49.00", "created")])
    assert (result["status"], result["progress"]["done"]) == ("partial", 1)
    assert odd in " ".join(result["differences"]) and odd in differences(app, action)


def test_a_value_that_pretix_stores_differently_is_reported(app, live, page):
    action = app.approved("update_product", event="live", item_id=live.ticket, default_price=39)
    slip = with_other_body(lambda body: body.update(default_price="3.90"))
    app.proxy.inject("PATCH", f"/items/{live.ticket}/", slip)
    result = app.execute(action)
    assert live.get(f"items/{live.ticket}/")["default_price"] == "3.90"
    assert result["status"] == "executed"
    for text in (" ".join(result["differences"]), differences(app, action)):
        assert "3.90" in text and "39.00" in text
    assert_a_person_is_told(app, page, action, "3.90")


def test_an_order_placed_after_the_preview_of_a_cancelled_date_is_named(app, shop, page):
    series = Event(shop, "series", has_subevents=True)
    off, on = series.add_date(), series.add_date()

    def order_for(date):
        return series.add_order(positions=[{"item": series.ticket, "subevent": date}])

    early = order_for(off)
    action = app.approved("cancel_orders", event="series", subevent=off)
    late, elsewhere = order_for(off), order_for(on)
    result = app.execute(action)
    assert [series.order(code)["status"] for code in (early, late, elsewhere)] == ["c", "p", "p"]
    assert result["status"] == "executed"
    for text in (" ".join(result["differences"]), differences(app, action)):
        assert late in text and early not in text and elsewhere not in text
    assert_a_person_is_told(app, page, action, late)


def test_an_action_that_went_as_shown_troubles_nobody(app, live, page):
    app.add_operator()
    result = app.with_approval("refund_order", event="live", code=live.add_order(), amount=10)
    assert "differences" not in result
    sign_in(page, app.url)
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
