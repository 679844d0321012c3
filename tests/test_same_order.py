"""Several changes to one order, with one approval."""

import pytest

from support.awkward import account, admits, said, tickets
from support.back_office import add_customer, call


@pytest.mark.parametrize("sequence", [(0, 1, 2), (2, 1, 0)])
def test_a_ticket_is_passed_on_with_a_new_name_address_and_barcode(
    app, live, mailbox, address, sequence
):
    app.restart(PII_MODE="full")
    seller, code = f"seller.{address}", live.add_order(email=f"seller.{address}")
    [old], link = tickets(live, code), live.order(code)["url"]
    changes = [
        call("update_order", code=code, email=address),
        call(
            "edit_attendee", position_id=old["id"], attendee_name="Bo New", attendee_email=address
        ),
        call("reissue_ticket", position_id=old["id"], send_email=sequence[0] == 0),
    ]
    result = app.with_approval(
        "propose_changes", title="Sold on", changes=[changes[n] for n in sequence]
    )
    [new] = tickets(live, code)
    assert (new["attendee_name"], new["attendee_email"]) == ("Bo New", address)
    assert new["secret"] != old["secret"] and live.order(code)["url"] != link
    mails = mailbox.texts_to(address)
    assert mails and all(live.order(code)["secret"] in mail for mail in mails)
    [promised] = said(result, "Mail")
    assert promised.startswith(f"{len(mails)} ") and seller not in promised
    assert mailbox.texts_to(seller) == [] and admits(live, code)


def test_the_change_to_tickets_or_money_runs_last_and_mails_the_new_address(
    app, live, mailbox, address
):
    app.restart(PII_MODE="full")
    code = live.add_order(tickets=2)
    stays, goes = (ticket["id"] for ticket in tickets(live, code))
    changes = [
        call("change_order", code=code, cancel=[goes], refund="manual"),
        call("update_order", code=code, email=address, send_email=False),
        call("edit_attendee", position_id=stays, attendee_email=address),
        call("block_ticket", position_id=stays),
        call("add_order_comment", code=code, comment="Asked by phone."),
    ]
    result = app.with_approval("propose_changes", title="Support", changes=changes)
    assert said(result, "Mail") == [f"1 mail to {address}"] and len(mailbox.texts_to(address)) == 1
    assert "49.00 EUR refund" in said(result, "Money") and "differences" not in result
    assert account(live, code) == ("p", "49.00") and not admits(live, code)


def test_the_totals_leave_out_states_that_the_order_only_passes_through(app, live, address):
    app.restart(PII_MODE="full")
    code = live.add_order(tickets=3)
    stays, _, goes = (ticket["id"] for ticket in tickets(live, code))
    changes = [
        call("update_order", code=code, email=address),
        call("reissue_ticket", position_id=stays),
        call("block_ticket", position_id=goes),
        call("change_order", code=code, cancel=[goes], refund="manual"),
    ]
    result = app.with_approval("propose_changes", title="Support", changes=changes)
    assert said(result, "Money") == ["49.00 EUR refund", "49.00 EUR in cancelled sales"]
    assert said(result, "Result") == [
        "pretix cancels 1 ticket.",
        "The door still admits 2 tickets.",
        "pretix replaces 2 barcodes, so old copies stop working.",
    ]


def test_nothing_runs_if_the_order_has_changed_under_any_of_the_calls(app, live):
    code = live.add_order()
    ticket = tickets(live, code)[0]["id"]
    changes = [
        call("edit_attendee", position_id=ticket, attendee_name="Bo"),
        call("reissue_ticket", position_id=ticket),
    ]
    action = app.approved("propose_changes", title="Sold on", changes=changes)
    live.patch(f"orders/{code}/", email="someone.else@example.org")
    app.refused("stale", "execute_pending_action", pending_action_id=action)
    assert app.proxy.writes == []


def test_the_approver_is_warned_if_the_seller_keeps_the_order_in_their_account(app, shop, live):
    code = live.add_order(customer=add_customer(shop, "ada@example.org", "Ada"))
    result = app.call("update_order", event="live", code=code, email="bo@example.org", dry_run=True)
    assert said(result, "Note")[0].startswith("The order stays in the customer account")
