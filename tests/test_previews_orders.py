"""What a preview says of an order is what pretix then holds, also in shops that are not plain."""

import pytest
from playwright.sync_api import expect

from rig.shop import Event
from support.app import sign_in
from support.awkward import (
    PAYER,
    account,
    add_day_ticket,
    add_gift_card,
    add_meal_bundles,
    admits,
    model_of,
    refunds,
    said,
    tickets,
    told,
    use_net_prices,
)

FRIDAY_NOON, SATURDAY_NOON = "2031-06-06T10:00:00Z", "2031-06-07T10:00:00Z"


def run(app, tool, code, **arguments):
    return app.with_approval(tool, event="live", code=code, **arguments)


def create(app, event, order=None, **arguments):
    """Returns the result and the code of the event's only order."""
    orders = [{"name": "Ada"} | (order or {})]
    result = app.with_approval("create_order", event=event.slug, orders=orders, **arguments)
    [made] = event.all("orders/")
    return result, made["code"]


def products_and_prices(event, code):
    return sorted((ticket["item"], ticket["price"]) for ticket in tickets(event, code))


def refund_at_the_provider(event, code, amount):
    return event.post(
        f"orders/{code}/refunds/",
        state="external",
        source="external",
        provider="banktransfer",
        payment=1,
        amount=amount,
    )["local_id"]


def card_values(shop):
    return [card["value"] for card in shop.all("giftcards/")]


def invoices(event, code):
    """For each, in order, whether it is a cancellation."""
    return [row["is_cancellation"] for row in event.all("invoices/", order=code, ordering="nr")]


def test_a_refund_under_net_rounding_keeps_the_ticket_valid(app, live):
    live.patch("settings/", tax_rounding="sum_by_net")
    # The shop would record the event's mode on the order; the API does so only when told.
    code = live.add_order(payment_info=PAYER, tax_rounding_mode="sum_by_net")
    result = run(app, "refund_order", code, amount=10, provider="original")
    assert account(live, code) == ("p", "39.00")
    assert admits(live, code)
    assert [amount for amount, _ in refunds(live, code)] == ["10.00"]
    assert said(result, "Order total") == ["49.00 EUR → 39.00 EUR"]
    assert said(result, "Money") == ["10.00 EUR refund"]
    assert "The door still admits 1 ticket." in said(result, "Result")


def test_a_new_order_is_previewed_at_its_rounded_total(app, live):
    live.patch("settings/", tax_rounding="sum_by_net")
    result, code = create(app, live, {"quantity": 10}, payment="pending")
    assert account(live, code) == ("n", "490.04")
    assert said(result, "Money") == ["490.04 EUR left to collect"]
    assert said(result, "Order total") == ["490.04 EUR"]


def test_money_refunded_at_the_provider_is_not_refunded_again(app, live):
    code = live.add_order()
    refund_at_the_provider(live, code, "49.00")
    assert "only 0.00 EUR left" in app.refused(
        "invalid_argument", "refund_order", event="live", code=code, amount=49
    )
    app.with_approval("cancel_orders", event="live", codes=[code], refund="manual")
    assert refunds(live, code) == [("49.00", "external")]


def test_settling_a_refund_made_at_the_provider_keeps_the_ticket_valid(app, live):
    code = live.add_order()
    refund = refund_at_the_provider(live, code, "10.00")
    result = run(app, "settle_refund", code, refund_id=refund, outcome="done")
    assert (account(live, code), refunds(live, code)) == (("p", "39.00"), [("10.00", "done")])
    assert admits(live, code)
    assert said(result, "Order total") == ["49.00 EUR → 39.00 EUR"]
    assert said(result, "Money") == ["10.00 EUR refund"]


def test_settling_a_refund_made_at_the_provider_can_cancel_but_never_revives(app, live):
    paid, canceled = live.add_order(), live.add_order()
    live.post(f"orders/{canceled}/mark_canceled/", send_email=False)
    # Processing it would revive the cancelled order, so a finished refund takes its place there.
    for code, more, status, states in [
        (canceled, {}, "canceled", ["canceled", "done"]),
        (paid, {"mark_canceled": True}, "paid → canceled", ["done"]),
    ]:
        refund = refund_at_the_provider(live, code, "49.00")
        result = run(app, "settle_refund", code, refund_id=refund, outcome="done", **more)
        assert live.order(code)["status"] == "c"
        assert refunds(live, code) == [("49.00", state) for state in states]
        assert said(result, "Status") == [status]


def test_a_new_order_includes_what_its_product_bundles(app, live):
    basic, _, meal = add_meal_bundles(live)
    result, code = create(app, live, item=basic, payment="paid")
    assert products_and_prices(live, code) == [(meal, "30.00"), (basic, "70.00")]
    main, bundled = tickets(live, code)
    assert bundled["addon_to"] == main["id"]
    assert account(live, code) == ("p", "100.00")
    assert said(result, "Order total") == ["100.00 EUR"]
    assert "1 × Meal" in said(result, "Tickets")[0]


def test_an_upgrade_does_not_charge_twice_for_what_is_bundled(app, live):
    basic, premium, meal = add_meal_bundles(live)
    code = live.add_order(
        positions=[
            {"positionid": 1, "item": basic, "price": "70.00"},
            {"positionid": 2, "item": meal, "price": "30.00", "addon_to": 1, "is_bundled": True},
        ]
    )
    upgrade = {"position_id": tickets(live, code)[0]["id"], "item": premium}
    result = run(app, "change_order", code, change=[upgrade])
    assert account(live, code) == ("n", "150.00")
    assert products_and_prices(live, code) == [(meal, "30.00"), (premium, "120.00")]
    assert said(result, "Order total") == ["100.00 EUR → 150.00 EUR"]
    assert "50.00 EUR left to collect" in said(result, "Money")


def test_a_day_ticket_is_valid_on_the_day_of_its_new_product(app, live):
    friday = add_day_ticket(live, "Friday", "2031-06-06")
    saturday = add_day_ticket(live, "Saturday", "2031-06-07")
    code = live.add_order(positions=[{"item": friday}])
    assert admits(live, code, at=FRIDAY_NOON)
    move = {"position_id": tickets(live, code)[0]["id"], "item": saturday}
    result = run(app, "change_order", code, change=[move])
    assert [admits(live, code, at=at) for at in (FRIDAY_NOON, SATURDAY_NOON)] == [False, True]
    [validity] = said(result, "Saturday is valid")
    before, after = validity.split(" → ")
    assert "Fri 6 Jun 2031, 08:00" in before and "Sat 7 Jun 2031, 08:00" in after


def test_refunding_an_expired_order_does_not_revive_it(app, live):
    code = live.add_order(paid=False)
    part = {"state": "confirmed", "amount": "30.00", "provider": "banktransfer", "info": PAYER}
    live.post(f"orders/{code}/payments/", **part)
    live.post(f"orders/{code}/mark_expired/")
    live.patch(f"quotas/{live.quota}/", size=1)
    live.add_order()
    result = run(app, "refund_order", code, amount=30, provider="original")
    assert account(live, code) == ("e", "49.00")
    assert [amount for amount, _ in refunds(live, code)] == ["30.00"]
    seats = live.get(f"quotas/{live.quota}/availability/")
    assert (seats["paid_orders"], seats["pending_orders"]) == (1, 0)
    assert (said(result, "Status"), said(result, "Money")) == (["expired"], ["30.00 EUR refund"])


def test_a_buyer_who_is_exempt_pays_no_tax_on_an_added_ticket(app, live):
    use_net_prices(live, custom_rules=[{"country": "CH", "address_type": "", "action": "no"}])
    code = live.add_order(invoice_address={"name": "Ada", "country": "CH"})
    assert account(live, code) == ("p", "49.00")
    result = run(app, "change_order", code, add=[{"item": live.ticket}])
    assert [(t["price"], t["tax_value"]) for t in tickets(live, code)] == [("49.00", "0.00")] * 2
    assert said(result, "Order total") == ["49.00 EUR → 98.00 EUR"]
    assert "49.00 EUR left to collect" in said(result, "Money")


def test_marking_paid_tells_of_the_invoice_and_of_the_transfer_that_it_cancels(app, live):
    live.patch("settings/", invoice_generate="paid")
    code = live.add_order(paid=False)
    assert invoices(live, code) == []
    result = run(app, "mark_order_paid", code)
    payments = [(payment["provider"], payment["state"]) for payment in live.order(code)["payments"]]
    assert payments == [("banktransfer", "canceled"), ("manual", "confirmed")]
    assert invoices(live, code) == [False]
    assert admits(live, code)
    assert said(result, "Result") == [
        "The door starts to admit 1 ticket.",
        "pretix issues 1 invoice.",
        "pretix cancels 1 open payment, such as a bank transfer that is awaited.",
    ]


def test_each_invoice_in_the_life_of_an_order_is_announced(app, live):
    issues, cancels = "pretix issues 1 invoice.", "pretix cancels 1 invoice for good."
    live.patch("settings/", invoice_generate="True")
    created, code = create(app, live, payment="paid")
    changed = run(app, "change_order", code, add=[{"item": live.ticket}])
    canceled = run(app, "cancel_order", code)
    assert invoices(live, code) == [False, True, False, True]
    assert [
        [line for line in said(result, "Result") if "invoice" in line]
        for result in (created, changed, canceled)
    ] == [[issues], [cancels, issues], [cancels]]


def test_mail_to_attendees_is_announced(unstarted, organizer, live, mailbox, address):
    app, guest = unstarted, f"guest.{address}"
    app.restart(PII_MODE="full")
    model_of(organizer, live).settings.mail_send_order_paid_attendee = True
    ticket = {"item": live.ticket, "attendee_email": guest}
    result = run(
        app, "mark_order_paid", live.add_order(paid=False, email=address, positions=[ticket])
    )
    assert [len(mailbox.texts_to(to)) for to in (address, guest)] == [1, 1]
    assert said(result, "Mail") == [f"1 mail to {address}; possibly 1 mail to {guest}"]


def test_a_gift_card_keeps_its_value_only_while_the_refund_is_for_other_tickets(app, shop, live):
    card = {"item": add_gift_card(live)}
    alone = live.add_order(positions=[card])
    assert card_values(shop) == ["50.00"]
    emptied = run(app, "refund_order", alone, amount=50)
    assert (card_values(shop), refunds(live, alone)) == (["0.00"], [("50.00", "created")])
    assert any(line.startswith("pretix empties 1 gift card") for line in said(emptied, "Result"))

    mixed = live.add_order(positions=[{"item": live.ticket}, card])
    kept = run(app, "refund_order", mixed, amount=49)
    assert sorted(card_values(shop)) == ["0.00", "50.00"]
    assert "The buyer keeps the value of 1 gift card." in said(kept, "Result")


def test_an_unpaid_gift_card_does_not_count_as_a_ticket_at_the_door(app, live):
    positions = [{"item": live.ticket}, {"item": add_gift_card(live)}]
    code = live.add_order(paid=False, positions=positions)
    result = app.call("update_order", event="live", code=code, valid_if_pending=True)
    assert "The door starts to admit 1 ticket." in said(result, "Result")


def test_a_gift_card_is_not_refunded_in_part_or_once_it_is_spent(app, shop, live):
    code = live.add_order(positions=[{"item": add_gift_card(live)}])
    refund = {"event": "live", "code": code}
    [card] = shop.all("giftcards/")
    shop.post(f"giftcards/{card['id']}/transact/", value="-20.00")
    action = app.approved("refund_order", **refund, amount=50)
    error = app.refused("pretix_refused", "execute_pending_action", pending_action_id=action)
    assert card["secret"] not in error
    assert "not supported" in app.refused("not_allowed", "refund_order", **refund, amount=30)
    assert (card_values(shop), refunds(live, code)) == (["30.00"], [])
    assert account(live, code) == ("p", "50.00")


def test_a_complimentary_gift_card_is_issued_at_its_value(app, shop, live):
    result, code = create(app, live, item=add_gift_card(live))
    assert (card_values(shop), account(live, code)) == (["50.00"], ("p", "0.00"))
    assert {"50.00 EUR give-away at most", "50.00 EUR loaded onto gift cards"} <= set(
        said(result, "Money")
    )
    assert "pretix loads 1 gift card." in said(result, "Result")


def test_one_guest_ticket_is_shown_with_its_product_and_date(app, shop, page):
    series = Event(shop, "series", has_subevents=True, testmode=False)
    date = series.add_date(name={"en": "Opening night"})
    app.add_operator()
    result = app.call("create_order", event="series", orders=[{"name": "Ada"}], subevent=date)
    sign_in(page, result["approval_url"])
    expect(page.get_by_role("button", name="Approve and run now")).to_be_visible()
    # It leaves out what is folded away.
    on_page = page.locator("#action").inner_text()
    for shown in ("Regular ticket", "Opening night", "1 Jun 2031"):
        assert shown in on_page
        assert shown in "\n".join(told(result))
    assert "null" not in on_page
    page.get_by_role("button", name="Approve and run now").click()
    expect(page.get_by_text("It was applied in pretix as shown.")).to_be_visible()
    [order] = series.all("orders/")
    assert [(t["item"], t["subevent"]) for t in order["positions"]] == [(series.ticket, date)]


def test_a_preview_leads_with_people_and_money_and_ends_with_the_request(app, live):
    result = app.call("create_order", event="live", orders=[{"name": "Ada"}], dry_run=True)
    lead, _, details = result["preview"].partition("\nRequest details:\n")
    assert "variation" in details
    assert "variation" not in lead and "null" not in lead
    assert all(line.startswith("  ") for line in details.splitlines())
    labels = [line.partition(":")[0] for line in told(result)]
    places = [labels.index(label) for label in ("Money", "Mail", "Result", "Order total")]
    assert places == sorted(places)


@pytest.mark.parametrize("mode", ["sum_by_net_only_business", "sum_by_net"])
def test_an_order_that_was_never_rounded_is_refunded_to_the_cent(app, live, mode):
    code = live.add_order(positions=[{"item": live.ticket, "price": "45.00"}] * 6)
    live.patch("settings/", tax_rounding=mode)
    for amount, left in [(10, "260.00"), (260, "0.00")]:
        result = run(app, "refund_order", code, amount=amount)
        assert account(live, code) == ("p", left)
        assert said(result, "Money") == [f"{amount}.00 EUR refund"]


def test_a_ticket_changed_to_a_day_that_is_over_stops_working(app, live):
    code = live.add_order()
    past = add_day_ticket(live, "Last year", "2020-06-06")
    change = {"position_id": tickets(live, code)[0]["id"], "item": past}
    result = run(app, "change_order", code, change=[change])
    assert not admits(live, code)
    assert said(result, "Money") == ["49.00 EUR in tickets that stop working"]


def test_dropping_a_refund_that_the_provider_made_says_that_the_money_has_left(app, live):
    code = live.add_order()
    refund = refund_at_the_provider(live, code, "49.00")
    result = run(app, "settle_refund", code, refund_id=refund, outcome="canceled")
    assert said(result, "Money") == ["49.00 EUR booked as paid"]
    assert any("could be refunded twice" in note for note in said(result, "Note"))


def test_a_phone_number_that_pretix_tidies_is_no_difference(app, live):
    code = live.add_order()
    result = run(app, "update_order", code, phone="+44 07911 123456")
    assert live.order(code)["phone"] == "+447911123456"
    assert "differences" not in result


PAYMENT_FEE = [{"fee_type": "payment", "value": "1.00", "description": "Bank transfer"}]


def await_another_payment(event, code):
    event.post(f"orders/{code}/payments/", state="created", amount="1.00", provider="banktransfer")


def test_blocking_a_ticket_says_when_pretix_works_out_a_payment_fee_again(app, live):
    code = live.add_order(paid=False, fees=PAYMENT_FEE)
    position = tickets(live, code)[0]["id"]
    result = app.with_approval("block_ticket", event="live", position_id=position)
    assert said(result, "Order total") == ["50.00 EUR → not known"]


def test_a_refund_that_depends_on_an_unknown_total_is_not_dropped_in_silence(app, shop):
    series = Event(shop, "series", has_subevents=True)
    dates = [series.add_date(), series.add_date("2031-06-02T18:00:00Z")]
    positions = [{"item": series.ticket, "subevent": date} for date in dates]
    code = series.add_order(positions=positions, fees=PAYMENT_FEE)
    await_another_payment(series, code)
    refusal = app.refused("not_allowed", "refund_order", event="series", code=code, amount=5)
    assert "payment fee" in refusal
    result = app.with_approval("cancel_orders", event="series", subevent=dates[0], refund="manual")
    assert refunds(series, code) == []
    assert said(result, "Refund") == ["none, because the new total is not known"]


def test_a_bulk_action_of_one_order_names_it(app, live, page):
    code = live.add_order()
    proposal = app.call("cancel_orders", event="live", codes=[code], refund="none")
    assert any(code in line for line in told(proposal))
    app.add_operator()
    sign_in(page, proposal["approval_url"])
    expect(page.get_by_text(code).first).to_be_visible()
