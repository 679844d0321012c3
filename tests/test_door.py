"""At the door: exceptions, exits and mistakes."""

import pytest

from support.awkward import admits, said, tickets


@pytest.fixture
def door(live):
    return live.post("checkinlists/", name="Door", all_products=True)["id"]


def at(door, event, code):
    return {
        "event": event.slug,
        "checkin_list_id": door,
        "position_id": tickets(event, code)[0]["id"],
    }


def inside(event, door):
    return event.get(f"checkinlists/{door}/status/")["inside_count"]


def test_someone_is_let_in_despite_a_rule_and_the_approver_is_told_which(app, live, door):
    live.patch(f"checkinlists/{door}/", rules={">": [{"var": "entries_number"}, 5]})
    early, unpaid, gone = live.add_order(), live.add_order(paid=False), live.add_order()
    assert not admits(live, early, door=door)
    app.restart(MCP_AUTO_APPROVE="check_in_attendee")
    forced = app.with_approval("check_in_attendee", **at(door, live, early), force=True)
    assert "1 ticket is let in whatever the door's rules say." in said(forced, "Result")

    assert "force" in app.refused("conflict", "check_in_attendee", **at(door, live, unpaid))
    forced = app.with_approval("check_in_attendee", **at(door, live, unpaid), force=True)
    assert said(forced, "Why the door would refuse it") == ["its order is pending"]
    assert said(forced, "Money") == ["49.00 EUR unpaid while the tickets work"]
    assert [len(tickets(live, code)[0]["checkins"]) for code in (early, unpaid)] == [1, 1]

    live.post(f"orders/{gone}/mark_canceled/")
    app.refused("conflict", "check_in_attendee", **at(door, live, gone), force=True)


def test_an_exit_lets_the_holder_come_back(app, live, door):
    code = live.add_order()
    assert admits(live, code, door=door) and not admits(live, code, door=door)
    left = app.with_approval("check_in_attendee", **at(door, live, code), type="exit")
    assert (said(left, "Result"), inside(live, door)) == (["pretix records 1 exit."], 0)
    assert admits(live, code, door=door)


def test_our_own_check_in_is_undone_but_not_another_nor_an_old_one(app, organizer, live, door):
    from datetime import timedelta

    from django.db.models import F
    from django_scopes import scopes_disabled
    from pretix.base.models import Checkin

    code = live.add_order()
    scan = at(door, live, code)
    ticket = {"event": "live", "position_id": scan["position_id"]}
    for _ in range(2):
        app.with_approval("check_in_attendee", **scan)
        undone = app.with_approval("undo_checkin", **ticket)
        assert (said(undone, "Result"), inside(live, door)) == (["1 scan no longer counts."], 0)
    assert admits(live, code, door=door)
    assert "no scan that was made through this server" in app.refused(
        "conflict", "undo_checkin", **ticket
    )

    app.with_approval("check_in_attendee", **scan, type="exit")
    with scopes_disabled():
        Checkin.objects.filter(list=door).update(datetime=F("datetime") - timedelta(minutes=16))
    assert "15 minutes" in app.refused("conflict", "undo_checkin", **ticket)
