"""Money in: part payments, bank statements, and invoices that are sent again."""

import json
from datetime import date, timedelta

from playwright.sync_api import expect

from rig.proxy import forget_while
from rig.shop import Event
from support.app import sign_in
from support.awkward import (
    PAYER,
    account,
    add_gift_card,
    admits,
    model_of,
    said,
    told,
    use_net_prices,
)
from support.bulk import add_paid_orders

IBAN = PAYER["iban"]


def day(ago):
    return date.today() - timedelta(days=ago)


def statement(*lines):
    """Each line is how many days ago, an amount and a reference."""
    rows = [
        f"{day(ago):%d.%m.%Y};Zoë Zahler;{IBAN};{words};{amount.replace('.', ',')};EUR"
        for ago, amount, words in lines
    ]
    return "\n".join(["Buchungstag;Auftraggeber;IBAN;Verwendungszweck;Betrag;Währung", *rows])


def as_mt940(*lines):
    entries = [
        f":61:{day(ago + 1):%y%m%d}{day(ago):%m%d}CR{amount.replace('.', ',')}NTRFNONREF\n"
        f":86:166?20SVWZ+{words}?31{IBAN}?32ZOE ZAHLER"
        for ago, amount, words in lines
    ]
    return "\n".join([":20:1", ":60F:C260101EUR0,", *entries, "-"])


def as_camt(*lines):
    entries = [
        f'<Ntry><Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts>'
        f"<ValDt><Dt>{day(ago + 1)}</Dt></ValDt><AddtlNtryInf>{words}</AddtlNtryInf></Ntry>"
        for ago, amount, words in lines
    ]
    return f"<Document><BkToCstmrStmt><Stmt>{''.join(entries)}</Stmt></BkToCstmrStmt></Document>"


def received(event, code):
    return [p["amount"] for p in event.order(code)["payments"] if p["state"] == "confirmed"]


def reasons(result):
    """Why each line stays unbooked, by its number."""
    rows = [line.split(" | ") for line in told(result) if line.startswith("Line ")]
    return {int(row[0].removeprefix("Line ")): row[-1] for row in rows if len(row) > 1}


def attachments(mailbox, address):
    mails = [mail for to, mail in mailbox.received if to == address]
    return [part.get_filename() for mail in mails for part in mail.iter_attachments()]


def test_a_deposit_then_the_rest_then_too_much(app, live, mailbox, address):
    use_net_prices(live)
    live.patch("settings/", invoice_generate="paid", tax_rounding="sum_by_net")
    positions = [{"item": live.ticket}, {"item": add_gift_card(live)}]
    fees = [{"fee_type": "service", "value": "1.99", "tax_rule": live.vat}]
    code = live.add_order(paid=False, email=address, positions=positions, fees=fees)
    assert account(live, code) == ("n", "110.30")

    def pay(amount):
        result = app.with_approval("record_payment", event="live", code=code, amount=amount)
        assert "differences" not in result
        return result

    deposit = pay("30 €")
    assert told(deposit)[0].endswith("80.30 EUR stays open.")
    assert (said(deposit, "Mail"), mailbox.texts_to(address)) == (["None"], [])
    assert not admits(live, code)

    rest = pay("80,30")
    assert "50.00 EUR loaded onto gift cards" in said(rest, "Money")
    assert (said(rest, "Mail"), len(mailbox.texts_to(address))) == (["1 mail to [masked]"], 1)
    assert len(live.all("invoices/", order=code)) == 1
    assert [p["state"] for p in live.order(code)["payments"]] == ["canceled", *["confirmed"] * 2]
    assert admits(live, code)

    excess = pay("5")
    assert "5.00 EUR more than is due" in told(excess)[0]
    assert "5.00 EUR left to pay back" in said(excess, "Money")
    assert received(live, code) == ["30.00", "80.30", "5.00"]


def test_a_payment_that_pretix_would_keep_without_paying_the_order_is_refused(app, live):
    waiting = live.add_order(paid=False, require_approval=True)
    expired = live.add_order(paid=False)
    live.post(f"orders/{expired}/mark_expired/")

    def refusal(code, kind="conflict", **more):
        return app.refused(kind, "record_payment", event="live", code=code, **{"amount": 49} | more)

    assert "awaiting approval" in refusal(waiting)
    assert "more than zero" in refusal(expired, "invalid_argument", amount=0)
    assert "check digits" in refusal(expired, "invalid_argument", iban=IBAN[:-1] + "2")
    live.patch(f"quotas/{live.quota}/", size=1)
    assert "Seats" in refusal(expired)
    live.patch("settings/", payment_term_accept_late=False)
    assert "no late payments" in refusal(expired)
    live.patch("settings/", payment_term_last=str(day(2)))
    assert "last day for payments" in refusal(expired)
    assert app.proxy.writes == []


def test_a_payment_whose_answer_is_lost_is_recorded_once(app, live):
    code = live.add_order(paid=False)
    app.proxy.inject("POST", "/payments/", forget_while(lambda: None))
    result = app.with_approval("record_payment", event="live", code=code, amount="20.00")
    assert (result["created"]["amount"], received(live, code)) == ("20.00", ["20.00"])


def test_a_statement_books_its_matches_and_explains_the_rest(app, shop, organizer, live):
    other, hidden = Event(shop, "con-27"), Event(shop, "hidden")
    live.patch("settings/", invoice_generate="True", invoice_numbers_prefix="RE-%Y-")
    for code in ("7JKSQ", "HALVE", "BARE3", "BARE7", "NUMBR", "EXPR3", "EXPR7", "WEG99", "RETUR"):
        live.add_order(code=code, paid=False)
    other.add_order(code="A0BCD", paid=False)
    hidden.add_order(code="GEHEM", paid=False)
    live.add_order(code="ZAHLT")
    live.add_order(code="FRAGE", paid=False, require_approval=True)
    live.post("orders/WEG99/mark_canceled/")
    for code in ("EXPR3", "EXPR7"):
        live.post(f"orders/{code}/mark_expired/")
    live.patch(f"quotas/{live.quota}/", size=9)
    [invoice] = live.all("invoices/", order="NUMBR")
    booked = [
        (3, "49.00", "live 7JK 5Q danke"),
        (3, "24.50", "LIVE-HALVE"),
        (3, "24.50", "LIVE-HALVE"),
        (3, "49.00", "Bestellung bare3"),
        (3, "49.00", f"Rechnung {invoice['number'].replace('-', ' ')}"),
        (3, "49.00", "CON27AOBCD"),
        (3, "49.00", "LIVE-EXPR3"),
    ]
    doubtful = {
        (3, "49.00", "LIVE-EXPR7"): "Seats",
        (3, "20.00", "BARE7"): "does not name the event",
        (3, "50.00", "LIVE-BARE7"): "more than the 49.00 EUR due",
        (3, "98.00", "LIVE-BARE7 und 7JKSQ"): "several orders",
        (3, "49.00", "LIVE-WEG99"): "is cancelled",
        (3, "10.00", "LIVE-ZAHLT"): "paid already",
        (3, "49.00", "LIVE-FRAGE"): "awaits approval",
        (3, "49.00", "HIDDEN-GEHEM"): "no known order",
        (3, "1.2.3", "LIVE-BARE7"): "cannot be read",
        (3, "30.00 USD", "LIVE-BARE7"): "not in EUR",
        (-30, "31.00", "LIVE-BARE7"): "in the future",
        (2, "48.00", "LIVE-RETUR"): "left the account again",
        (1, "-48.00", "Storno"): "taken back an earlier transfer",
        (1, "-700.00", "Miete"): "no incoming payment",
    }
    app.restart(PRETIX_EVENT_ALLOWLIST="live,con-27")
    result = app.with_approval("import_bank_statement", statement=statement(*booked, *doubtful))

    assert told(result)[0] == "Book 7 bank transfers on 6 orders. 14 lines stay unbooked."
    assert "294.00 EUR booked as paid" in said(result, "Money")
    found = reasons(result)
    for number, expected in enumerate(doubtful.values(), len(booked) + 2):
        assert expected in found[number]
    assert "differences" not in result and "Zahler" not in str(result) and IBAN not in str(result)
    paid = {order["code"] for order in live.all("orders/", status="p")}
    assert paid == {"7JKSQ", "HALVE", "BARE3", "NUMBR", "EXPR3", "ZAHLT"}
    assert (received(live, "HALVE"), received(other, "A0BCD")) == (["24.50"] * 2, ["49.00"])
    assert [received(live, code) for code in ("BARE7", "EXPR7", "RETUR", "FRAGE")] == [[]] * 4

    from django_scopes import scopes_disabled

    with scopes_disabled():
        info = model_of(organizer, live).orders.get(code="7JKSQ").payments.last().info
    evidence = {"payer": "Zoë Zahler", "iban": IBAN, "reference": "live 7JK 5Q danke"}
    assert json.loads(info) == evidence | {"date": str(day(3)), "full_amount": "49.00"}
    app.with_approval("refund_order", event="live", code="7JKSQ", amount=9, provider="original")
    assert [refund["provider"] for refund in live.order("7JKSQ")["refunds"]] == ["banktransfer"]


def test_no_transfer_is_booked_twice(app, shop, live):
    code = live.add_order(paid=False, tickets=4)
    first, second, third = ((ago, "20.00", f"LIVE-{code}") for ago in (30, 20, 19))

    def refusal(text):
        return app.refused("conflict", "import_bank_statement", statement=text)

    # Two proposals wait at once.
    one, two = (
        app.approved("import_bank_statement", statement=f(first)) for f in (statement, as_camt)
    )
    assert app.execute(one)["status"] == "executed"
    app.refused("stale", "execute_pending_action", pending_action_id=two)
    for form in (statement, as_mt940, as_camt):
        assert "booked already, as payment 2" in refusal(form(first))

    # Later instalments of the same amount count: in an overlapping statement, and by themselves.
    both = f"{statement(first, second)}\n{statement(second)}"
    overlapping = reasons(app.with_approval("import_bank_statement", statement=both))
    assert "booked already" in overlapping[2] and "earlier statement" in overlapping[5]
    app.with_approval("import_bank_statement", statement=as_mt940(third))
    assert received(live, code) == ["20.00"] * 3

    # pretix's own importer books one transfer, and a person another.
    imported, by_hand = (5, "31.00", f"LIVE-{code}"), (4, "32.00", f"LIVE-{code}")
    transfer = {"payer": "Z", "reference": imported[2], "amount": "31.00", "date": str(day(5))}
    shop.post("bankimportjobs/", event="live", transactions=[transfer])
    live.post(f"orders/{code}/payments/", state="confirmed", amount="32.00", provider="manual")
    assert refusal(statement(first, second, third, imported, by_hand)).count("booked already") == 5
    assert received(live, code) == ["20.00"] * 3 + ["31.00", "32.00"]


def test_a_batch_and_an_overlap_book_each_transfer_once(app, live):
    batch, twice, own = (live.add_order(paid=False, tickets=2) for _ in range(3))
    text = f"""{statement((3, "49.00", f"LIVE-{twice}"))}
Buchungstag;Buchungstext;Verwendungszweck;Betrag
{day(3)};GUTSCHR. UEBERWEISUNG;SVWZ+LIVE-{twice};49,00
Buchungsdatum;Belastung;Gutschrift;Einzelbetrag;Beschreibung1
{day(3)};;98.00;;Sammelgutschrift
;;;49.00;LIVE-{batch}
;;;49.00;Spende
IBAN;Buchungstag;Name;Verwendungszweck;Betrag
DE89370400440532013000;{day(3)};Zoe;LIVE-{own};49,00"""
    result = app.with_approval("import_bank_statement", statement=text)
    assert "earlier statement" in reasons(result)[4] and "account's own" in result["preview"]
    again = as_mt940((3, "49.00", f"LIVE-{own}"))
    assert "booked already" in app.refused("conflict", "import_bank_statement", statement=again)
    assert [received(live, code) for code in (batch, twice, own)] == [["49.00"]] * 3


def test_a_debit_counts_against_the_order_that_it_names(app, live):
    kept, back, part = (live.add_order(paid=False, tickets=count) for count in (1, 1, 2))
    credit = (3, "49.00", f"LIVE-{kept}")
    text = statement(
        credit,
        (3, "49.00", f"LIVE-{back}"),
        (3, "98.00", f"LIVE-{part}"),
        (1, "-49.00", f"Erstattung LIVE-{back}"),
        (1, "-49.00", f"Erstattung LIVE-{part}"),
    )
    result = app.with_approval("import_bank_statement", statement=text)
    assert [received(live, code) for code in (kept, back, part)] == [["49.00"], [], []]
    assert "also left the account (Line 6)" in reasons(result)[4]
    assert "2 lines are money that went out" in result["preview"]
    later = statement(credit, (1, "-49.00", f"Rueckueberweisung LIVE-{kept}"))
    refusal = app.refused("conflict", "import_bank_statement", statement=later)
    assert f"names LIVE-{kept}" in refusal and "needs a refund on record" in refusal


def test_a_line_that_names_a_second_order_in_any_way_stays_unbooked(app, shop, live):
    live.patch("settings/", invoice_generate="True", invoice_numbers_prefix="RE-")
    code, other = live.add_order(paid=False, tickets=2), live.add_order(paid=False)
    [invoice] = live.all("invoices/", order=other)
    for second in (invoice["number"], f"GALA-{Event(shop, 'gala').add_order(paid=False)}"):
        call = {"statement": statement((3, "98.00", f"LIVE-{code} und {second}")), "event": "live"}
        assert "several orders" in app.refused("conflict", "import_bank_statement", **call)
    [invoice] = live.all("invoices/", order=code)
    text = statement((3, "98.00", f"LIVE-{code} {invoice['number']}"))
    app.with_approval("import_bank_statement", statement=text)
    assert received(live, code) == ["98.00"]


def test_an_overpayment_is_not_buried(app, live, page):
    over, *codes = (live.add_order(paid=False) for _ in range(6))
    rest = [*((9, "5.00", f"Spende {n}") for n in range(42)), (2, "60.00", f"LIVE-{over}")]
    refusal = app.refused("conflict", "import_bank_statement", statement=statement(*rest))
    assert refusal.index("Line 44: It is more than") < refusal.index("Line 2:")
    text = statement(*((3, "49.00", f"LIVE-{code}") for code in codes), *rest)
    action = app.propose("import_bank_statement", statement=text)
    app.add_operator()
    sign_in(page, f"{app.url}/actions/{action}")
    expect(page.get_by_text("It is more than the")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_orders_are_found_in_a_large_event_without_the_plugin(app, organizer, live):
    """The first codes are asked for singly, and the others come from the list of all."""
    add_paid_orders(organizer, live, 260)
    codes = [live.add_order(paid=False) for _ in range(6)]
    live.patch("", live=False)
    live.patch("", plugins=[])
    text = statement(*((1, "49.00", f"LIVE-{code}") for code in codes))
    result = app.with_approval("import_bank_statement", statement=text, event="live")
    assert "booked as a manual payment" in result["preview"] and "differences" not in result
    orders = [live.order(code) for code in codes]
    assert [(o["status"], o["payments"][-1]["provider"]) for o in orders] == [("p", "manual")] * 6


def test_a_statement_that_is_ambiguous_or_too_long_is_refused(app, live):
    code = live.add_order(paid=False)
    call = {"statement": f"Date,Amount,Reference\n02/03/2026,49.00,LIVE-{code}", "dry_run": True}
    refusal = app.refused("conflict", "import_bank_statement", **call)
    assert "Line 2: Its date 02/03/2026 could be day first" in refusal
    preview = app.call("import_bank_statement", **call, date_order="day_first")["preview"]
    assert "2 Mar 2026" in preview and "does not name its currency" in preview
    app.proxy.paths.clear()
    long = statement(*[(1, "1.00", "Spende")] * 5001)
    assert "at most 5000" in app.refused(
        "invalid_argument", "import_bank_statement", statement=long
    )
    assert app.proxy.paths == []


def test_an_invoice_gets_a_purchase_order_number_and_is_sent_again(app, live, mailbox, address):
    live.patch("settings/", invoice_generate="True")
    code = live.add_order(email=address)
    assert live.order(code)["invoice_address"] is None
    reference = {"internal_reference": "PO-4711"}
    result = app.with_approval("update_order", event="live", code=code, invoice_address=reference)
    assert "4711" not in str(result) and "differences" not in result
    _, cancellation, invoice = live.all("invoices/", order=code)
    assert (cancellation["is_cancellation"], invoice["internal_reference"]) == (True, "PO-4711")
    for times in (1, 2):
        result = app.with_approval("send_invoice", event="live", code=code)
        assert said(result, "Mail")[0].startswith("1 mail")
        assert attachments(mailbox, address) == [f"Invoice_{invoice['number']}.pdf"] * times


def test_an_invoice_goes_to_its_own_recipient_or_is_refused_by_name(app, live, mailbox, address):
    def refusal(kind, code):
        return app.refused(kind, "send_invoice", event="live", code=code)

    assert "has no invoice" in refusal("conflict", live.add_order())
    live.patch("settings/", invoice_generate="True")
    assert "no email address" in refusal("conflict", live.add_order(email=None))
    own = {"transmission_email_other": True, "transmission_email_address": address}
    firm = {"company": "Firm", "is_business": True, "transmission_type": "email"}
    code = live.add_order(invoice_address=firm | {"transmission_info": own})
    app.with_approval(
        "update_order", event="live", code=code, invoice_address={"internal_reference": "PO-1"}
    )
    assert live.order(code)["invoice_address"]["company"] == "Firm"
    sent = len(attachments(mailbox, address))
    app.with_approval("send_invoice", event="live", code=code)
    assert len(attachments(mailbox, address)) == sent + 1
    live.patch("settings/", invoice_numbers_prefix="2027/")
    assert "2027/00001" in refusal("not_allowed", live.add_order())
