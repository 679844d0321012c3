from rig.seats import add_seats


def hall(w):
    event = w.draft()
    add_seats(w.shop, event, [event.ticket])
    return event


def list_seats(w):
    event = hall(w)
    w.order(event, positions=[{"item": event.ticket, "seat": "A-2"}], testmode=True)
    result = yield {"event": event.slug}
    assert [seat["state"] for seat in result["results"]] == ["free", "taken", "free"]
    assert (result["free"], result["blocked"], result["taken"]) == (2, 0, 1)


def block_seats(w):
    event = hall(w)
    yield {"event": event.slug, "seats": ["A-3"]}
    assert [seat["blocked"] for seat in event.all("seats/")] == [False, False, True]


def set_seating_plan(w):
    event = w.draft()
    yield {"event": event.slug, "rows": [{"row": "A", "seats": 2}]}
    seats = [(seat["seat_guid"], seat["product"]) for seat in event.all("seats/")]
    assert seats == [("A-1", event.ticket), ("A-2", event.ticket)]
