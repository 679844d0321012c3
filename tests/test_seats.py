"""Numbered seats: loading a plan, keeping a row for the press, booking and moving."""

import json

import pytest

from rig.client import Client
from rig.seats import add_seats
from rig.shop import Event
from support.awkward import account, said, tickets, told
from support.back_office import call


def seats_of(event, code):
    return [ticket["seat"] and ticket["seat"]["seat_guid"] for ticket in tickets(event, code)]


def free(app, **arguments):
    found = app.call("list_seats", **{"event": "live", "state": "free"} | arguments)
    return [seat["seat"] for seat in found["results"]]


@pytest.fixture
def box(shop, live):
    """Row A is sold as the regular ticket at 49.00, and row B as this product at 80.00."""
    box = live.add_product("Box", "80.00")
    add_seats(shop, live, [live.ticket, box])
    return box


def test_a_plan_is_loaded_a_row_is_kept_for_the_press_and_a_critic_is_seated(app, live):
    box, earlier = live.add_product("Box", "80.00"), live.add_order()
    rows = [{"row": "A", "seats": 2, "category": "Box"}, {"row": "B", "seats": 3}]
    products = {"box": box, "Seats": live.ticket}
    loaded = app.with_approval("set_seating_plan", event="live", rows=rows, products=products)
    notes = " ".join(said(loaded, "Note"))
    assert "1 ticket that is already sold" in notes and "seating plugin is not on" in notes
    assert free(app) == ["A-1", "A-2", "B-1", "B-2", "B-3"]

    blocked = app.with_approval("block_seats", event="live", rows=["a"])
    assert said(blocked, "Result") == ["2 seats are taken off sale."]
    assert free(app) == ["B-1", "B-2", "B-3"]
    with pytest.raises(RuntimeError, match="not available"):
        live.add_order(positions=[{"item": box, "seat": "A-1"}])

    critic = app.with_approval(
        "create_order", event="live", orders=[{"name": "Eve", "seat": "A-2"}]
    )
    assert "80.00 EUR give-away at most" in said(critic, "Money")
    assert "1 seat is no longer blocked." in said(critic, "Result")
    [order] = critic["created"]["results"]
    assert seats_of(live, order["code"]) == ["A-2"]
    assert [seat["blocked"] for seat in live.all("seats/", row_name="A")] == [True, False]

    change = [{"position_id": tickets(live, earlier)[0]["id"], "seat": "B-3"}]
    app.with_approval("change_order", event="live", code=earlier, change=change)
    shown = app.call("get_order", event="live", code=earlier)["positions"][0]
    assert (shown["seat"], shown["seat_name"]) == ("B-3", "row B, seat 3")


def test_a_file_from_the_editor_replaces_a_plan_but_drops_no_sold_seat(app, shop, live):
    layout = add_seats(shop, live, [live.ticket])
    code = live.add_order(positions=[{"item": live.ticket, "seat": "A-3"}])
    row = layout["zones"][0]["rows"][0]
    row["seats"], sold = row["seats"][:2], row["seats"][2]
    refusal = app.refused("conflict", "set_seating_plan", event="live", plan=json.dumps(layout))
    assert "Hall, row A, seat 3" in refusal
    row["seats"] = [sold]
    app.with_approval("set_seating_plan", event="live", plan=layout)
    assert [seat["seat_guid"] for seat in live.all("seats/")] == seats_of(live, code) == ["A-3"]


def test_a_new_plan_says_who_moves_and_what_loses_its_seats_and_minds_new_sales(app, live, box):
    live.add_order(positions=[{"item": live.ticket, "seat": "A-1"}])
    plan = {"rows": [{"row": "A", "seats": 2}], "products": {"Seats": live.ticket}}
    proposal = app.call("set_seating_plan", event="live", **plan)
    assert "Hall, row A, seat 1 | row A, seat 1" in told(proposal)
    assert any("“Box” no longer needs a seat" in note for note in said(proposal, "Note"))
    live.add_order(positions=[{"item": live.ticket, "seat": "A-3"}])
    action = proposal["pending_action_id"]
    app.run("approve", action)
    app.refused("stale", "execute_pending_action", pending_action_id=action)
    assert app.proxy.writes == []


def test_a_plan_with_other_categories_runs_as_shown_and_counts_lapsed_tickets(app, live, box):
    code = live.add_order(positions=[{"item": live.ticket, "seat": "A-3"}], status="n")
    live.post(f"orders/{code}/mark_expired/")
    plan = {"rows": [{"row": "A", "seats": 2}], "products": {"Seats": box}}
    result = app.with_approval("set_seating_plan", event="live", **plan)
    assert result["status"] == "executed" and "differences" not in result
    assert any(note.startswith("1 ticket of an expired") for note in said(result, "Note"))
    assert seats_of(live, code) == [None]


def test_a_ticket_without_a_seat_cannot_be_bundled_with_the_first_plan(app, live):
    plan = call("set_seating_plan", rows=[{"row": "A", "seats": 2}])
    changes = [plan, call("create_order", orders=[{"name": "Al"}])]
    assert "overlap" in app.refused(
        "invalid_argument", "propose_changes", title="x", changes=changes
    )


def test_seats_are_swapped_and_upgraded_at_the_price_that_was_shown(app, live, box):
    code = live.add_order(positions=[{"item": live.ticket, "seat": f"A-{n}"} for n in (1, 2)])
    first, second = (ticket["id"] for ticket in tickets(live, code))
    swap = [{"position_id": first, "seat": "A-2"}, {"position_id": second, "seat": "A-1"}]
    swapped = app.with_approval("change_order", event="live", code=code, change=swap)
    assert "2 tickets change their seats." in said(swapped, "Result")
    assert (seats_of(live, code), account(live, code)) == (["A-2", "A-1"], ("p", "98.00"))

    change, add = [{"position_id": first, "item": box, "seat": "B-1"}], [{"seat": "A-2"}]
    upgraded = app.with_approval("change_order", event="live", code=code, change=change, add=add)
    assert "80.00 EUR left to collect" in said(upgraded, "Money")
    assert (seats_of(live, code), account(live, code)) == (["B-1", "A-1", "A-2"], ("n", "178.00"))


def test_a_seat_that_cannot_be_had_is_refused_before_anyone_is_asked(app, live, box):
    code = live.add_order(positions=[{"item": live.ticket, "seat": "A-1"}])
    ticket = {"position_id": tickets(live, code)[0]["id"]}
    for kind, cause, order in [
        ("invalid_argument", "needs a numbered seat", {"item": box}),
        ("conflict", "row A, seat 1 is taken", {"seat": "A-1"}),
        ("conflict", "comes twice", {"seat": "A-2", "quantity": 2}),
        ("not_found", 'no seat "Z-9"', {"seat": "Z-9", "item": box}),
    ]:
        assert cause in app.refused(kind, "create_order", event="live", orders=[order])
    for change in ({"seat": "B-1"}, {"item": box}):
        arguments = {"event": "live", "code": code, "change": [ticket | change]}
        assert "is sold as" in app.refused("conflict", "change_order", **arguments)
    guest = call("create_order", orders=[{"seat": "A-2"}])
    for other in (guest, call("block_seats", rows=["A"])):
        refusal = app.refused(
            "invalid_argument", "propose_changes", title="x", changes=[other, guest]
        )
        assert "overlap" in refusal
    assert app.proxy.writes == []


def test_a_seat_that_is_sold_meanwhile_makes_the_action_stale(app, live, box):
    booking = app.approved("create_order", event="live", orders=[{"seat": "A-1"}])
    press, gallery = (app.approved("block_seats", event="live", rows=[row]) for row in "AB")
    live.add_order(positions=[{"item": live.ticket, "seat": "A-1"}])
    for action in (booking, press):
        app.refused("stale", "execute_pending_action", pending_action_id=action)
    assert app.execute(gallery)["status"] == "executed"


def test_a_ticket_keeps_its_place_on_another_date(app, shop):
    series = Event(shop, "series", has_subevents=True)
    dates = [series.add_date(f"2031-06-0{day}T18:00:00Z") for day in (1, 2)]
    app.with_approval(
        "set_seating_plan", event="series", rows=[{"row": "A", "seats": 2}], subevents=dates
    )
    code = series.add_order(
        positions=[{"item": series.ticket, "subevent": dates[0], "seat": "A-2"}]
    )
    move = [{"position_id": tickets(series, code)[0]["id"], "subevent": dates[1]}]
    series.post(f"subevents/{dates[1]}/seats/bulk_block/", seat_guids=["A-2"])
    assert "blocked" in app.refused(
        "conflict", "change_order", event="series", code=code, change=move
    )
    series.post(f"subevents/{dates[1]}/seats/bulk_unblock/", seat_guids=["A-2"])
    app.with_approval("change_order", event="series", code=code, change=move)
    assert [free(app, event="series", subevent=date) for date in dates] == [["A-1", "A-2"], ["A-1"]]


def test_only_an_agent_that_may_block_seats_can_book_a_blocked_one(app, live, box):
    live.post("seats/bulk_block/", seat_guids=["A-1"])
    token = app.run("agent", "add", "desk", "--toolsets", "orders").stdout.strip()
    app.agent = Client(app.url, token)
    assert "block_seats" in app.refused(
        "not_allowed", "create_order", event="live", orders=[{"seat": "A-1"}]
    )
    app.propose("create_order", event="live", orders=[{"seat": "A-2"}])
