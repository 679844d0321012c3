from support.back_office import add_customer, add_membership_type
from support.world import EMAIL, NAME, PERSONAL


def find_buyer(w):
    code = w.order()["code"]
    result = yield {"search": EMAIL}
    assert (result["results"][0]["event"], result["results"][0]["code"]) == ("live", code)


def list_memberships(w):
    address, kind = f"{PERSONAL}{w.unique()}@example.org", add_membership_type(w.shop)
    held = w.shop.post(
        "memberships/",
        customer=add_customer(w.shop, address, NAME),
        membership_type=kind,
        date_start="2026-01-01T00:00:00Z",
        date_end="2036-01-01T00:00:00Z",
        attendee_name_parts={"_legacy": NAME},
    )
    result = yield {"customer": address}
    assert [row["id"] for row in result["results"]] == [held["id"]]


def grant_membership(w):
    customer = add_customer(w.shop, f"{PERSONAL}{w.unique()}@example.org", NAME)
    kind = add_membership_type(w.shop)
    yield {"customer": customer, "membership_type": kind}
    [held] = w.shop.all("memberships/", customer=customer)
    assert (held["membership_type"], held["attendee_name_parts"]["full_name"]) == (kind, NAME)
