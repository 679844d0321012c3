"""One person across events, and their memberships."""

from rig.shop import Event
from support.awkward import said
from support.back_office import add_customer, add_membership_type


def test_a_data_request_finds_a_person_at_every_event_under_the_search_limits(app, shop, live):
    abroad = Event(shop, "abroad", currency="CHF")
    bought = live.add_order(email="zoe@example.org")
    guest = {
        "item": abroad.ticket,
        "attendee_name": "Zoë Example",
        "attendee_email": "zoe@example.org",
    }
    invited = abroad.add_order(positions=[guest])
    live.add_order(email="not.zoe@example.org")
    found = app.call("find_buyer", search="Zoe@example.org")["results"]
    assert [(one["event"], one["code"], one["currency"]) for one in found] == [
        ("abroad", invited, "CHF"),
        ("live", bought, "EUR"),
    ]
    assert "zoe" not in str(found).lower() and app.audit()[-1]["event"] == "searched"
    assert app.call("find_buyer", search="zoe@")["total_matching"] == 0
    app.sql("UPDATE usage SET amount = 200")
    app.refused("limit_reached", "find_buyer", search="zoe@example.org")


def test_a_cancelled_ticket_and_an_order_under_another_address_are_found_too(app, shop, live):
    account = add_customer(shop, "zoe@example.org", "Zoë")
    at_work = live.add_order(email="office@example.org", customer=account)
    guest = {"item": live.ticket, "attendee_email": "zoe@example.org"}
    uninvited = live.add_order(positions=[{"item": live.ticket}, guest])
    live.send("DELETE", f"orderpositions/{live.order(uninvited)['positions'][1]['id']}/")
    found = app.call("find_buyer", search="zoe@example.org")["results"]
    assert [(one["code"], one["ticket_count"]) for one in found] == [(uninvited, 1), (at_work, 1)]


def test_a_granted_membership_opens_the_product_that_the_preview_names(app, organizer, shop, live):
    from django_scopes import scopes_disabled

    kind, customer = add_membership_type(shop), add_customer(shop, "ida@example.org", "Ida Example")
    live.add_product(
        "Friends' seat", "9.00", require_membership=True, require_membership_types=[kind]
    )
    live.add_order(email="ida@example.org", customer=customer)
    assert app.call("find_buyer", search="ida@example.org")["results"][0]["customer"] == customer
    before = app.call("list_memberships", customer=customer)
    assert (before["count"], before["membership_types"][0]["opens"]) == (
        0,
        ["Friends' seat (live)"],
    )

    result = app.with_approval(
        "grant_membership",
        customer="IDA@example.org",
        membership_type=kind,
        valid_until="2035-12-31",
    )
    assert said(result, "Money") == ["an unknown amount give-away at most"]
    assert said(result, "Products that it opens") == ["Friends' seat (live)"]
    assert (
        app.call("list_memberships", customer=customer)["results"][0]["id"]
        == result["created"]["id"]
    )
    with scopes_disabled():
        event = organizer.model.events.get(slug="live")
        [usable] = organizer.model.customers.get().usable_memberships(for_event=event)
        assert (usable.membership_type_id, usable.attendee_name) == (kind, "Ida Example")
    again = app.call("grant_membership", customer=customer, membership_type=kind, dry_run=True)
    assert "already" in said(again, "Note")[0]
    app.refused("not_found", "list_memberships", customer="nobody@example.org")
