from contextlib import suppress

from support.world import NAME, PERSONAL, PHONE, SECRET


def ticket_of(w):
    return w.order()["positions"][0]


def held(w, ticket):
    return w.live.get(f"orderpositions/{ticket['id']}/")


def scan(w, barcode):
    with suppress(RuntimeError):
        w.live.post(f"checkinlists/{w.door}/positions/{barcode}/redeem/")


def waiting(w):
    item = w.live.add_product("Sold out", "5.00", quota=False)
    quota = w.live.add_quota("None left", [item], size=0)
    person = {
        "email": f"{PERSONAL}{w.unique()}@example.org",
        "name": NAME,
        "phone": PHONE,
        "locale": "en",
    }
    entry = w.live.post("waitinglistentries/", item=item, **person)
    w.live.patch(f"quotas/{quota}/", size=1)
    return entry


def list_checkin_lists(w):
    result = yield {}
    assert {row["id"] for row in result["results"]} == w.ids("checkinlists/")


def create_checkin_list(w):
    result = yield {"name": "Side", "limit_products": [w.live.ticket]}
    created = w.live.get(f"checkinlists/{result['created']['id']}/")
    assert (created["all_products"], created["limit_products"]) == (False, [w.live.ticket])


def update_checkin_list(w):
    door = w.live.post("checkinlists/", name="Back", all_products=True)["id"]
    yield {"checkin_list_id": door, "include_pending": True}
    assert w.live.get(f"checkinlists/{door}/")["include_pending"]


def delete_checkin_list(w):
    door = w.live.post("checkinlists/", name="Gone", all_products=True)["id"]
    yield {"checkin_list_id": door}
    assert door not in w.ids("checkinlists/")


def list_checkins(w):
    ticket = ticket_of(w)
    scan(w, ticket["secret"])
    result = yield {"checkin_list_id": w.door, "checked_in": True, "search": ticket["order"]}
    assert [(row["id"], len(row["checkins"])) for row in result["results"]] == [(ticket["id"], 1)]


def get_checkin_status(w):
    scan(w, ticket_of(w)["secret"])
    result = yield {"checkin_list_id": w.door}
    assert (
        result["inside_count"] == w.live.get(f"checkinlists/{w.door}/status/")["inside_count"] > 0
    )


def list_scans(w):
    scan(w, f"{SECRET}forged")
    result = yield {"checkin_list_id": w.door, "failed": True}
    assert result["results"][0]["error_reason"] == "invalid"


def check_in_attendee(w):
    ticket = ticket_of(w)
    yield {"checkin_list_id": w.door, "position_id": ticket["id"]}
    assert [checkin["list"] for checkin in held(w, ticket)["checkins"]] == [w.door]


def block_ticket(w):
    ticket = ticket_of(w)
    yield {"position_id": ticket["id"]}
    assert held(w, ticket)["blocked"] == ["api:agent"]


def unblock_ticket(w):
    ticket = ticket_of(w)
    w.live.post(f"orderpositions/{ticket['id']}/add_block/", name="admin")
    yield {"position_id": ticket["id"]}
    assert held(w, ticket)["blocked"] is None


def reissue_ticket(w):
    ticket = ticket_of(w)
    yield {"position_id": ticket["id"]}
    w.secrets.append(held(w, ticket)["secret"])
    assert w.secrets[-1] != ticket["secret"]


def list_waiting_list(w):
    entry = waiting(w)
    result = yield {"item": entry["item"], "has_voucher": False}
    assert [row["id"] for row in result["results"]] == [entry["id"]]


def send_waiting_list_voucher(w):
    entry = waiting(w)
    yield {"entry_id": entry["id"]}
    voucher = w.live.get(f"waitinglistentries/{entry['id']}/")["voucher"]
    w.personal.append(w.live.get(f"vouchers/{voucher}/")["code"])
    assert [w.personal[-1] in text for text in w.mailbox.texts_to(entry["email"])] == [True]
