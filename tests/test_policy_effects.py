"""Policy judges what happens, whichever tool, bundle or undo makes it happen."""

import json

import pytest

from rig.client import ToolError
from rig.history import ago
from rig.process import wait_for
from rig.shop import Event
from support.awkward import account, admits, on_offer, refunds, said, tickets, use_policy
from support.nudging import report
from support.world import EMAIL, PERSONAL, PHONE

SMALL_RUNS_LARGE_ASKS_TWO = """
[[rule]]
tools = ["refund_order", "change_order"]
up_to = 20
then = "run"

[[rule]]
above = 500
then = "ask_two"
"""

# The first release's manual gave this one.
RELEASED = """
[[rule]]
name = "Small refunds"
tools = ["refund_order"]
up_to = 20
then = "run"

[[rule]]
name = "Large amounts"
above = 500
then = "ask_two"

[[rule]]
name = "Events stay"
tools = ["delete_event"]
then = "refuse"

[[budget]]
refunds = 200
vouchers = 100
mails = 50
"""


def verdict(app, tool, /, **arguments):
    """What the policy makes of a call, as a rule's `then` would say it. Nothing that waits runs."""
    try:
        result = app.call(tool, **arguments)
    except ToolError as error:
        assert error.code == "not_allowed" and "rule" in str(error), error
        return "refuse"
    if result["status"] == "executed":
        return "run"
    approval = app.run("approve", result["pending_action_id"], check=False)
    app.call("withdraw_pending_action", pending_action_id=result["pending_action_id"])
    assert approval.returncode == 0 or "shell does not count" in approval.stderr
    return "ask_two" if approval.returncode else "ask"


def order_of(event, price):
    return event.add_order(positions=[{"item": event.ticket, "price": price}])


def refund_of(event, amount):
    return {"event": event.slug, "code": order_of(event, amount), "amount": amount}


def cancellation_of(event, *prices, refund="manual"):
    codes = [order_of(event, price) for price in prices]
    return {"event": event.slug, "codes": codes, "refund": refund}


def test_a_tiny_refund_cannot_void_dear_tickets_unasked(app, live):
    use_policy(app, SMALL_RUNS_LARGE_ASKS_TWO)
    code = order_of(live, "450.00")
    refund = {"event": "live", "code": code, "amount": "0.01", "mark_pending": True}
    assert verdict(app, "refund_order", **refund) == "ask"
    assert admits(live, code)
    result = app.with_approval("refund_order", **refund)
    assert not admits(live, code)
    assert "450.00 EUR in tickets that stop working" in said(result, "Money")
    assert "The door stops admitting 1 ticket." in said(result, "Result")


def test_added_tickets_at_no_price_count_at_their_usual_price(app, live):
    use_policy(app, SMALL_RUNS_LARGE_ASKS_TWO)
    change = {"event": "live", "code": live.add_order()}
    free = {"item": live.ticket, "price": 0}
    assert verdict(app, "change_order", **change, add=[free] * 5) == "ask"
    assert verdict(app, "change_order", **change, add=[free] * 11) == "ask_two"
    result = app.with_approval("change_order", **change, add=[free] * 5)
    assert (len(tickets(live, change["code"])), account(live, change["code"])) == (
        6,
        ("p", "49.00"),
    )
    assert said(result, "Money") == ["245.00 EUR give-away at most"]


@pytest.mark.parametrize("spread", ["two events", "two tools"])
def test_refunds_in_one_action_add_up(app, shop, live, spread):
    use_policy(app, SMALL_RUNS_LARGE_ASKS_TWO)
    first = {"tool": "refund_order", "arguments": refund_of(live, 450)}
    if spread == "two events":
        second = {"tool": "refund_order", "arguments": refund_of(Event(shop, "other"), 450)}
    else:
        second = {"tool": "cancel_orders", "arguments": cancellation_of(live, 450)}
    bundle = {"title": "Rain", "changes": [first, second]}
    assert verdict(app, "propose_changes", title="Rain", changes=[second]) == "ask"
    assert verdict(app, "propose_changes", **bundle) == "ask_two"
    assert "900.00 EUR refund" in said(app.call("propose_changes", **bundle, dry_run=True), "Money")
    assert app.proxy.writes == []


def test_a_rule_on_refunds_holds_for_those_inside_a_cancellation(app, live):
    use_policy(app, '[[rule]]\neffects = ["refund"]\nabove = 100\nthen = "refuse"')
    assert verdict(app, "refund_order", **refund_of(live, 101)) == "refuse"
    assert verdict(app, "cancel_orders", **cancellation_of(live, 50, 51)) == "refuse"
    assert verdict(app, "cancel_orders", **cancellation_of(live, 50, 50)) == "ask"
    # The bound is on the refunds, not on the sales that are cancelled.
    assert verdict(app, "cancel_orders", **cancellation_of(live, 900, refund="none")) == "ask"
    assert app.proxy.writes == []


def test_a_released_policy_file_loads_and_is_no_looser(app, live, draft):
    use_policy(app, RELEASED)
    small = refund_of(live, 20)
    assert [
        verdict(app, "refund_order", **small),
        verdict(app, "refund_order", **refund_of(live, "20.01")),
        verdict(app, "refund_order", **refund_of(live, "500.01")),
        verdict(app, "cancel_orders", **cancellation_of(live, 20)),
        verdict(app, "cancel_orders", **cancellation_of(live, 300, 300, refund="none")),
        verdict(app, "create_voucher", event="live", max_usages=3),
        verdict(app, "delete_event", event="draft"),
    ] == ["run", "ask", "ask_two", "ask", "ask_two", "ask", "refuse"]
    assert refunds(live, small["code"]) == [("20.00", "created")]


def test_an_undo_counts_what_it_gives_away(app, live):
    voucher = live.post("vouchers/", price_mode="set", value="0.00", max_usages=100)
    stopped = app.with_approval("disable_voucher", event="live", voucher_id=voucher["id"])
    undo = {"pending_action_id": stopped["pending_action_id"]}
    use_policy(app, SMALL_RUNS_LARGE_ASKS_TWO)
    assert verdict(app, "undo_action", **undo) == "ask_two"
    assert on_offer(live, voucher) == {}
    use_policy(app, "")
    result = app.with_approval("undo_action", **undo)
    assert on_offer(live, voucher) == {"Regular ticket": "0.00"}
    assert said(result, "Money") == ["4900.00 EUR give-away at most"]


@pytest.mark.parametrize("field", ["phone", "attendee_email", "comment"])
def test_an_undo_does_not_show_the_masked_value_that_it_restores(app, draft, field):
    ticket = {"item": draft.ticket, "attendee_email": EMAIL}
    code = draft.add_order(testmode=True, phone=PHONE, positions=[ticket])
    position = tickets(draft, code)[0]["id"]
    voucher = draft.post("vouchers/", comment=f"for {PERSONAL}")["id"]
    tool, target, path = {
        "phone": ("update_order", {"code": code}, f"orders/{code}/"),
        "attendee_email": (
            "edit_attendee",
            {"position_id": position},
            f"orderpositions/{position}/",
        ),
        "comment": ("update_voucher", {"voucher_id": voucher}, f"vouchers/{voucher}/"),
    }[field]
    old = draft.get(path)[field]
    done = app.at_once(tool, event="draft", **target, clear=[field])
    assert old and not draft.get(path)[field]
    undone = app.at_once("undo_action", pending_action_id=done["pending_action_id"])
    assert draft.get(path)[field] == old
    assert old not in json.dumps([done, undone, app.action(undone["pending_action_id"])])


def test_the_mask_itself_is_not_taken_for_a_value(app, draft):
    code = draft.add_order(testmode=True)
    position = tickets(draft, code)[0]["id"]
    voucher = draft.post("vouchers/")["id"]
    for tool, arguments in [
        ("edit_attendee", {"position_id": position, "attendee_name": "[masked]"}),
        ("update_order", {"code": code, "invoice_address": {"street": "[masked]"}}),
        ("update_voucher", {"voucher_id": voucher, "comment": "[masked]"}),
        ("create_order", {"orders": [{"name": "[masked]"}]}),
    ]:
        assert "[masked]" in app.refused("invalid_argument", tool, event="draft", **arguments)
    assert app.proxy.writes == []


def test_a_standing_nudge_is_held_while_a_rule_refuses_it(nudging):
    n, app = nudging, nudging.app
    nudge = n.start(repeat_until=ago(days=-7).isoformat())
    app.stop()
    n.forgetful("late")
    app.settings["MIRROR_SYNC_SECONDS"] = "1"
    use_policy(
        app, '[[rule]]\nname = "No nudges"\ntools = ["send_lifecycle_nudge"]\nthen = "refuse"'
    )
    wait_for("a look at it", lambda: report(app, nudge).get("held_up_by") or n.postbox.received)
    assert n.reached() == []
    held = report(app, nudge)
    assert "No nudges" in held["held_up_by"]
    assert (held["queued"], held["sent"]) == (0, 0)
    use_policy(app, "")
    assert wait_for("the mail", n.postbox.recipients) == ["late@example.org"]


def test_an_amount_that_was_not_counted_before_does_not_hide_a_stricter_rule(app, live):
    rules = ["above = 500\nthen = 'ask'", "tools = ['deny_order', 'change_order']\nthen = 'refuse'"]
    use_policy(app, "".join(f"[[rule]]\n{rule}\n" for rule in rules))
    waiting = live.add_order(paid=False, tickets=12, require_approval=True)
    assert verdict(app, "deny_order", event="live", code=waiting) == "refuse"
    free = [{"item": live.ticket, "price": 0}] * 11
    assert verdict(app, "change_order", event="live", code=live.add_order(), add=free) == "refuse"


def test_a_cancellation_fee_does_not_hide_the_tickets_from_policy(app, live):
    use_policy(app, "[[rule]]\neffects = ['cancel_tickets']\nabove = 50\nthen = 'refuse'")
    call = {"event": "live", "code": live.add_order(tickets=2), "cancellation_fee": 98}
    assert verdict(app, "cancel_order", **call) == "refuse"


def test_cancelled_tickets_add_up_over_orders_with_and_without_an_earlier_refund(app, live):
    codes = [live.add_order(tickets=2) for _ in range(2)]
    app.with_approval("refund_order", event="live", code=codes[0], amount=40)
    call = {"event": "live", "codes": codes}
    money = said(app.call("cancel_orders", **call, dry_run=True), "Money")
    assert {"156.00 EUR in cancelled sales", "196.00 EUR in cancelled tickets"} <= set(money)
    use_policy(app, "[[rule]]\neffects = ['cancel_tickets']\nabove = 190\nthen = 'refuse'")
    assert verdict(app, "cancel_orders", **call) == "refuse"
