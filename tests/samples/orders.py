from support.world import EMAIL, NAME, PERSONAL, PHONE


def search_orders(w):
    order = w.order()
    result = yield {"email": EMAIL, "search": NAME, "status": "paid"}
    assert result["results"][0]["code"] == order["code"]


def get_order(w):
    order = w.order()
    result = yield {"code": order["code"].lower()}
    assert (result["total"], result["balance"]["refundable"]) == (order["total"], order["total"])
    assert result["positions"][0]["item_name"] == "Regular ticket"
    assert result["invoice_address"]["country"] == "DE"


def search_attendees(w):
    order = w.order(tickets=2)
    result = yield {"search": order["code"], "order_status": "p", "item": w.live.ticket}
    assert [row["id"] for row in result["results"]] == [row["id"] for row in order["positions"]]


def mark_order_paid(w):
    order = w.order(paid=False)
    yield {"code": order["code"]}
    assert w.reread(order)["status"] == "p"


def cancel_order(w):
    order = w.order()
    yield {"code": order["code"], "comment": f"Sorry, {NAME}"}
    assert w.reread(order)["status"] == "c"


def refund_order(w):
    order = w.order()
    yield {"code": order["code"], "amount": 10, "provider": "original", "comment": NAME}
    order = w.reread(order)
    assert [(r["provider"], r["amount"]) for r in order["refunds"]] == [("banktransfer", "10.00")]
    assert (order["status"], order["total"]) == ("p", "40.00")


def list_invoices(w):
    order = w.order()
    result = yield {"code": order["code"]}
    [invoice] = w.live.all("invoices/", order=order["code"])
    assert [(row["number"], row["total"]) for row in result["results"]] == [
        (invoice["number"], "50.00")
    ]


def create_order(w):
    guest = {
        "name": NAME,
        "email": EMAIL,
        "phone": PHONE,
        "company": NAME,
        "comment": NAME,
        "quantity": 2,
    }
    result = yield {"orders": [guest], "item": w.live.ticket}
    order = w.reread(result["created"]["results"][0])
    assert (order["status"], order["total"], order["testmode"], order["email"]) == (
        "p",
        "0.00",
        False,
        EMAIL,
    )
    assert [ticket["attendee_name"] for ticket in order["positions"]] == [NAME] * 2


def update_order(w):
    old, email = w.order(), f"{PERSONAL}.new@example.org"
    yield {
        "code": old["code"],
        "email": email,
        "invoice_address": {"street": f"{PERSONAL} Road"},
        "locale": "DE",
    }
    new = w.reread(old)
    assert (new["email"], new["locale"]) == (email, "de") and new["secret"] != old["secret"]
    assert (new["invoice_address"]["street"], new["invoice_address"]["name"]) == (
        f"{PERSONAL} Road",
        NAME,
    )
    assert w.live.all("invoices/", order=old["code"])[-1]["invoice_to_street"] == f"{PERSONAL} Road"


def change_order(w):
    order, vip = w.order(tickets=2), w.live.add_product("VIP", "99.00")
    first, second = (ticket["id"] for ticket in order["positions"])
    changes = {
        "change": [{"position_id": first, "item": vip}],
        "cancel": [second],
        "add": [{"item": vip, "price": 5}],
    }
    yield {"code": order["code"], "keep_valid": True, **changes}
    order = w.reread(order)
    assert [(ticket["item"], ticket["price"]) for ticket in order["positions"]] == [
        (vip, "99.00"),
        (vip, "5.00"),
    ]
    assert (order["total"], order["status"], order["valid_if_pending"]) == ("105.00", "n", True)


def edit_attendee(w):
    ticket = w.order()["positions"][0]
    question = w.live.post(
        "questions/", question={"en": "Bus?"}, type="B", identifier=None, items=[]
    )["id"]
    answers = [{"question": question, "answer": "yes"}]
    yield {"position_id": ticket["id"], "attendee_name": f"{PERSONAL} Two", "answers": answers}
    ticket = w.live.get(f"orderpositions/{ticket['id']}/")
    assert ticket["attendee_name"] == f"{PERSONAL} Two"
    assert {answer["answer"] for answer in ticket["answers"]} == {f"{PERSONAL}answer", "True"}


def add_order_comment(w):
    order = w.order()
    yield {"code": order["code"], "comment": f"Called {NAME}"}
    assert w.reread(order)["comment"] == f"{order['comment']}\nCalled {NAME}"


def resend_order_email(w):
    email = f"{PERSONAL}{w.unique()}@example.org"
    order = w.order(email=email)
    yield {"code": order["code"]}
    assert [order["secret"] in text for text in w.mailbox.texts_to(email)] == [True]


def extend_payment_deadline(w):
    order = w.order(paid=False)
    w.live.post(f"orders/{order['code']}/mark_expired/")
    yield {"code": order["code"], "expires": "2031-07-01"}
    assert (w.reread(order)["status"], w.reread(order)["expires"]) == ("n", "2031-07-01T21:59:59Z")


def approve_order(w):
    order = w.order(paid=False, require_approval=True)
    yield {"code": order["code"]}
    assert (w.reread(order)["status"], w.reread(order)["require_approval"]) == ("n", False)


def deny_order(w):
    order = w.order(paid=False, require_approval=True)
    yield {"code": order["code"], "comment": f"Sorry, {NAME}"}
    assert w.reread(order)["status"] == "c"


def reactivate_order(w):
    order = w.order()
    w.live.post(f"orders/{order['code']}/mark_canceled/")
    yield {"code": order["code"]}
    assert w.reread(order)["status"] == "p"


def reissue_invoice(w):
    order = w.order()
    yield {"code": order["code"]}
    invoices = w.live.all("invoices/", order=order["code"])
    assert [invoice["is_cancellation"] for invoice in invoices] == [False, True, False]


def cancel_orders(w):
    paid, unpaid = w.order(), w.order(paid=False)
    yield {"codes": f"{paid['code']}, {unpaid['code'].lower()}", "refund": True}
    outcome = [(order["status"], len(order["refunds"])) for order in map(w.reread, (paid, unpaid))]
    assert outcome == [("c", 1), ("c", 0)]


def settle_refund(w):
    order = w.order()
    w.live.post(
        f"orders/{order['code']}/refunds/",
        state="created",
        source="admin",
        amount=5,
        provider="manual",
        comment=NAME,
    )
    yield {"code": order["code"], "refund_id": 1, "outcome": "done"}
    assert w.reread(order)["refunds"][0]["state"] == "done"
