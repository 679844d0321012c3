from support.world import EMAIL, NAME, PERSONAL

IBAN = "DE89370400440532013000"


def record_payment(w):
    order = w.order(paid=False)
    w.personal.append(IBAN)
    payer = {"payer": NAME, "iban": IBAN, "reference": f"{PERSONAL}words"}
    result = yield {"code": order["code"], "amount": "20,00"} | payer
    order = w.reread(order)
    payment = order["payments"][-1]
    assert (order["status"], payment["amount"], payment["state"]) == ("n", "20.00", "confirmed")
    assert result["created"]["local_id"] == payment["local_id"]


def import_bank_statement(w):
    order = w.order(paid=False)
    w.personal.append(IBAN)
    rows = [
        "Date,Amount,Payer,IBAN,Reference",
        f"2026-01-15,50.00,{NAME},{IBAN},LIVE-{order['code']} {PERSONAL}words",
        f"2026-01-15,7.00,{NAME},{IBAN},{PERSONAL}words",
        f"{NAME}1,{NAME}2,{NAME},{IBAN},{PERSONAL}words",
    ]
    yield {"statement": "\n".join(rows)}
    assert w.reread(order)["status"] == "p"


def send_invoice(w):
    order = w.order()
    [invoice] = w.live.all("invoices/", order=order["code"])
    mails = len(w.mailbox.texts_to(EMAIL))
    result = yield {"code": order["code"]}
    assert len(w.mailbox.texts_to(EMAIL)) == mails + 1
    assert result["created"]["invoice"] == invoice["number"]
