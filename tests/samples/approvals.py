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


def propose_changes(w):
    order, item = w.order(), w.live.add_product("Poster", "5.00")
    price = {"event": "live", "item_id": item, "default_price": 6}
    changes = [
        {"tool": "update_product", "arguments": price},
        {"tool": "refund_order", "arguments": refund_of(order)},
    ]
    yield {"title": "Tidy up", "changes": changes}
    assert w.live.get(f"items/{item}/")["default_price"] == "6.00"
    assert len(w.reread(order)["refunds"]) == 1


def undo_action(w):
    before = w.order()["positions"][0]
    edit = {"attendee_name": "Bo", "answers": [{"question": "diet", "answer": "Vegan"}]}
    done = w.app.with_approval("edit_attendee", event="live", position_id=before["id"], **edit)
    yield {"pending_action_id": done["pending_action_id"]}
    after = w.live.get(f"orderpositions/{before['id']}/")
    assert (after["attendee_name"], after["answers"]) == (
        before["attendee_name"],
        before["answers"],
    )
