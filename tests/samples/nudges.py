from rig.history import ago
from support.nudging import finished
from support.world import PERSONAL

REMINDER = {
    "trigger_event": "payment_due",
    "channels": ["email"],
    "subject": "Please pay",
    "message": "Hello {name}: {order_url}",
}


def unpaid(w):
    email = f"{PERSONAL}{w.unique()}@example.org"
    return w.order(paid=False, email=email, expires=ago(days=-1).isoformat())


def started(w, **more):
    unpaid(w)
    result = w.app.with_approval("send_lifecycle_nudge", event="live", **REMINDER, **more)
    return result["created"]["nudge_id"]


def preview_nudge_audience(w):
    before = w.app.call("preview_nudge_audience", event="live", trigger_event="payment_due")
    unpaid(w)
    result = yield {"trigger_event": "payment_due"}
    assert result["by_channel"] == {"email": before["recipients"] + 1}


def send_lifecycle_nudge(w):
    order = unpaid(w)
    result = yield REMINDER
    finished(w.app, result["created"]["nudge_id"])
    [mail] = w.mailbox.texts_to(order["email"])
    assert order["url"] in mail


def list_nudges(w):
    nudge = started(w)
    finished(w.app, nudge)
    result = yield {}
    assert (result["results"][0]["nudge_id"], result["results"][0]["state"]) == (nudge, "finished")


def get_nudge_report(w):
    nudge = started(w)
    finished(w.app, nudge)
    result = yield {"nudge_id": nudge}
    assert result["sent"] == result["nudged"]["people"] > 0


def stop_nudge(w):
    result = yield {"nudge_id": started(w, repeat_until=ago(days=-9).isoformat())}
    assert result["updated"]["state"] == "stopped"
