from support.world import EMAIL, NAME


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
