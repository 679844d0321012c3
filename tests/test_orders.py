"""Money: refunds, cancellations and payments."""

import pytest


def refund(app, code, amount, **arguments):
    return app.with_approval("refund_order", event="live", code=code, amount=amount, **arguments)


def door_admits(event, code):
    door = event.post("checkinlists/", name="Door", all_products=True)["id"]
    ticket = event.order(code)["positions"][0]["id"]
    try:
        return event.post(f"checkinlists/{door}/positions/{ticket}/redeem/")["status"] == "ok"
    except RuntimeError:
        return False


def test_an_over_refund_is_refused_before_anyone_is_asked(app, live):
    paid, unpaid = live.add_order(), live.add_order(paid=False)
    refund(app, paid, 40)
    for code, amount, cause in [
        (paid, "9.01", "only 9.00 EUR left"),
        (unpaid, 1, "only 0.00 EUR left"),
        (paid, "-5", "negative"),
        (paid, 0, "more than zero"),
        (paid, "1,234", "ambiguous"),
        (paid, "$5", "not in EUR"),
    ]:
        assert cause in app.refused(
            "invalid_argument", "refund_order", event="live", code=code, amount=amount
        )
    assert app.call("list_pending_actions")["total_matching"] == 1


@pytest.mark.parametrize("amount", ["20.00", "49.00"])
def test_a_goodwill_refund_leaves_the_ticket_valid(app, live, amount):
    code = live.add_order()
    assert "a person must send the money" in refund(app, code, amount)["preview"]
    assert door_admits(live, code)
    balance = app.call("get_order", event="live", code=code)["balance"]
    assert (balance["open_refunds"], balance["owed_by_buyer"], balance["owed_to_buyer"]) == (
        amount,
        "0.00",
        "0.00",
    )


def test_a_refund_lowers_each_tax_in_proportion(app, live):
    reduced = live.post("taxrules/", name={"en": "Reduced"}, rate="7.00")["id"]
    book = live.add_product("Book", "21.00", tax_rule=reduced)
    code = live.add_order(positions=[{"item": live.ticket}, {"item": book}])
    refund(app, code, "10.01")
    fees = live.order(code)["fees"]
    assert sorted((fee["tax_rate"], fee["value"]) for fee in fees) == [
        ("19.00", "-7.01"),
        ("7.00", "-3.00"),
    ]


def test_only_what_was_not_overpaid_lowers_the_total(app, live):
    code = live.add_order()
    live.post(f"orders/{code}/payments/", state="confirmed", amount="10.00", provider="manual")
    refund(app, code, 4)
    assert live.order(code)["total"] == "49.00"
    refund(app, code, 15)
    assert (live.order(code)["total"], live.order(code)["status"]) == ("40.00", "p")


@pytest.mark.parametrize("provider", ["manual", "original"])
@pytest.mark.parametrize(("flag", "status"), [("mark_canceled", "c"), ("mark_pending", "n")])
def test_a_refund_can_end_the_tickets(app, live, provider, flag, status):
    code = live.add_order(payment_info={"payer": "Ada", "iban": "DE02120300000000202051"})
    refund(app, code, 49, provider=provider, **{flag: True})
    assert (live.order(code)["status"], live.order(code)["total"]) == (status, "49.00")
    assert not door_admits(live, code)


def test_cash_cannot_be_sent_back_through_its_provider(app, live):
    code = live.add_order(payment_provider="manual")
    error = app.refused(
        "invalid_argument", "refund_order", event="live", code=code, amount=5, provider="original"
    )
    assert "provider manual" in error


def test_cancelling_with_a_fee_keeps_it_and_mails_the_comment(app, live, mailbox, address):
    code = live.add_order(email=address)
    result = app.with_approval(
        "cancel_order", event="live", code=code, cancellation_fee=9, comment="Get well!"
    )
    assert "40.00 EUR left to pay back" in result["preview"]
    order = live.order(code)
    assert (order["total"], order["positions"], order["refunds"]) == ("9.00", [], [])
    assert ["Get well!" in text for text in mailbox.texts_to(address)] == [True]
    app.refused("conflict", "cancel_order", event="live", code=code)


@pytest.mark.parametrize("send_email", [True, False])
def test_the_preview_tells_truly_whether_mail_goes_out(app, live, mailbox, address, send_email):
    code = live.add_order(paid=False, email=address)
    result = app.with_approval("mark_order_paid", event="live", code=code, send_email=send_email)
    assert ("Mail: 1 mail to [masked]" in result["preview"]) == send_email
    assert len(mailbox.texts_to(address)) == send_email


def test_marking_paid_is_refused_where_pretix_would_leave_a_stray_payment(app, live):
    unapproved, expired = (
        live.add_order(paid=False, require_approval=True),
        live.add_order(paid=False),
    )
    live.post(f"orders/{expired}/mark_expired/")
    live.patch(f"quotas/{live.quota}/", size=1)
    assert "awaiting approval" in app.refused(
        "conflict", "mark_order_paid", event="live", code=unapproved
    )
    assert "room for 0" in app.refused("conflict", "mark_order_paid", event="live", code=expired)
    assert app.proxy.writes == []


def test_a_refusal_that_leaves_a_payment_behind_is_not_called_failed(app, live):
    code = live.add_order(paid=False)
    live.post(f"orders/{code}/mark_expired/")
    action = app.approved("mark_order_paid", event="live", code=code)
    live.patch(f"quotas/{live.quota}/", size=0)
    app.refused("unknown_outcome", "execute_pending_action", pending_action_id=action)
    assert live.order(code)["payments"][-1]["state"] == "confirmed"


def test_orders_are_filtered_and_paged(app, live):
    voucher = live.post("vouchers/", price_mode="none")
    used = live.add_order(positions=[{"item": live.ticket, "voucher": voucher["code"]}])
    waiting, denied = (live.add_order(paid=False, require_approval=True) for _ in range(2))
    live.post(f"orders/{denied}/deny/")

    def codes(**filters):
        return [
            order["code"] for order in app.call("search_orders", event="live", **filters)["results"]
        ]

    assert codes() == [denied, waiting, used]
    assert codes(status="PAID") == codes(status="p") == codes(voucher_id=voucher["id"]) == [used]
    assert codes(awaiting_approval=True) == [waiting]
    assert codes(status="cancelled") == [denied]
    assert codes(created_since="2100-01-01") == []
    first = app.call("search_orders", event="live", limit=2)
    assert (first["count"], first["total_matching"]) == (2, 3)
    assert codes(cursor=first["next_cursor"]) == [used]
    assert app.call("search_orders", event="live", cursor="100")["total_matching"] == 3


@pytest.mark.parametrize("status", ["n", "e"])
def test_returning_a_part_payment_neither_discounts_the_order_nor_makes_it_paid(app, live, status):
    code = live.add_order(paid=False)
    live.post(f"orders/{code}/payments/", state="confirmed", amount="30.00", provider="manual")
    if status == "e":
        live.post(f"orders/{code}/mark_expired/")
    refund(app, code, 30)
    assert (live.order(code)["status"], live.order(code)["total"]) == (status, "49.00")


def test_an_invoice_that_goes_out_by_itself_counts_as_mail(app, live, mailbox, address):
    live.patch("settings/", invoice_generate="True")
    own_recipient = {"transmission_email_other": True, "transmission_email_address": address}
    code = live.add_order(
        invoice_address={
            "name": "Ada",
            "transmission_type": "email",
            "transmission_info": own_recipient,
        }
    )
    before = len(mailbox.texts_to(address))
    result = app.with_approval("cancel_order", event="live", code=code, send_email=False)
    assert "Mail: 1 mail" in result["preview"]
    assert len(mailbox.texts_to(address)) == before + 1


def test_a_postal_address_is_on_the_invoice_and_decides_the_tax(app, live):
    abroad = {"country": "CH", "address_type": "", "action": "no", "rate": None}
    live.patch(f"taxrules/{live.vat}/", custom_rules=[abroad])
    live.patch("settings/", invoice_generate="True")
    address = {"street": "Quai 1", "zipcode": "1201", "city": "Genève", "country": "ch"}
    result = app.with_approval(
        "create_order",
        event="live",
        payment="pending",
        orders=[{"name": "Léa", "address": address}],
    )
    assert "Money: 41.18 EUR left to collect" in result["preview"] and "differences" not in result
    [invoice] = live.all("invoices/")
    assert (invoice["invoice_to_city"], invoice["lines"][0]["tax_rate"]) == ("Genève", "0.00")
