def refund_of(order):
    return {"event": "live", "code": order["code"], "amount": 5}


def get_pending_action(w):
    action = w.app.propose("refund_order", **refund_of(w.order()))
    result = yield {"pending_action_id": action}
    assert (result["tool"], result["state"]) == ("refund_order", "pending")


def list_pending_actions(w):
    action = w.app.propose("refund_order", **refund_of(w.order()))
    result = yield {"state": "pending"}
    assert result["results"][0]["pending_action_id"] == action


def execute_pending_action(w):
    order = w.order()
    yield {"pending_action_id": w.app.approved("refund_order", **refund_of(order))}
    assert len(w.reread(order)["refunds"]) == 1


def withdraw_pending_action(w):
    order = w.order()
    result = yield {"pending_action_id": w.app.propose("refund_order", **refund_of(order))}
    assert result["state"] == "withdrawn"
    assert w.reread(order)["refunds"] == []
