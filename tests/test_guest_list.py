"""Guest lists as people keep them."""

import pytest
from django_scopes import scopes_disabled

from rig.client import ToolError
from rig.shop import Event

SAMPLE = (
    "Name,Email,Quantity,Product\n"
    "Zoë Müller,zoe@example.org,2,Regular ticket\n"
    '"Lee, Ada",ada@example.org,1,Press\n'
    "Bo Berg,,1,Regular ticket\n"
)
ORDERS = [
    ("zoe@example.org", [("Zoë Müller", "ticket")] * 2),
    ("ada@example.org", [("Lee, Ada", "press")]),
    (None, [("Bo Berg", "ticket")]),
]
GERMAN = (
    "\ufeffGästeliste Sommerfest;;;;\r\n;;;;\r\n"
    "VORNAME;Name;E-Mail-Adresse;Anzahl;Ticketart;Tisch\r\n"
    "Zoë;Müller;zoe@example.org;2,0;regular TICKET;4\r\n;;;;\r\n"
    ";Lee, Ada; ada@example.org ;;Presse;\r\n"
    "Bo;Berg;-;1;Regular ticket;\r\n"
)
VARIANTS = {
    "plain": SAMPLE,
    "semicolons": SAMPLE.replace(",", ";").replace("Lee; ", "Lee, "),
    "pasted from a spreadsheet": SAMPLE.replace(",", "\t").replace('"Lee\t Ada"', "Lee, Ada"),
    "BOM and CRLF": "\ufeff" + SAMPLE.replace("\n", "\r\n"),
    "title and empty rows": "Guests, summer 2031\n\n" + SAMPLE.replace("\n", "\n,,,\n\n"),
    "upper-case headers": SAMPLE.replace(
        "Name,Email,Quantity,Product", "NAME, E-MAIL, QTY, PRODUCT"
    ),
    "German": GERMAN,
}


def test_every_ordinary_variant_gives_the_same_orders(app, draft):
    press = draft.post("items/", name={"en": "Press", "de": "Presse"}, default_price="0.00")["id"]
    draft.add_quota("Press", [press])
    kinds = {draft.ticket: "ticket", press: "press"}
    for variant, text in VARIANTS.items():
        argument = "orders" if variant == "plain" else "guest_list"
        result = app.at_once("create_order", event="draft", **{argument: text})
        orders = [draft.order(created["code"]) for created in result["created"]["results"]]
        held = [
            (o["email"], [(p["attendee_name"], kinds[p["item"]]) for p in o["positions"]])
            for o in orders
        ]
        assert held == ORDERS, variant
        assert {(o["testmode"], o["status"], o["total"]) for o in orders} == {(True, "p", "0.00")}
        assert ("not used: Tisch" in result["preview"]) == (variant == "German")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Bo;bo@example;1;;1.6.2031", "row 3: email: is not one valid"),
        ("Bo;;two;;1.6.2031", "row 3: quantity: must be a whole number"),
        ("Bo;;n/a;;1.6.2031", "row 3: quantity: must be a whole number"),
        ("Bo;;1;VIP;1.6.2031", "row 3: product: the event has no such one. It has: Regular ticket"),
        ("Bo;;1;;01/06/2031", "row 3: date: write it like"),
        ("Bo;;1;;2.6.2031", "row 3: date: fits several"),
        ("Bo;;1;;", "row 3: names no date"),
    ],
)
def test_a_doubtful_row_is_named_and_nothing_is_created(app, shop, rows, cause):
    series = Event(shop, "series", has_subevents=True, live=False)
    for start in ("2031-06-01T18:00Z", "2031-06-02T13:00Z", "2031-06-02T18:00Z"):
        series.add_date(start)
    text = f"Name;Mail;Anzahl;Produkt;Termin\nAda;;1;;2.6.2031 15:00\n{rows}"
    assert cause in app.refused("invalid_argument", "create_order", event="series", guest_list=text)
    assert app.proxy.writes == []


def tickets_of(event, result):
    orders = [event.order(created["code"]) for created in result["created"]["results"]]
    return [[ticket["attendee_name"] for ticket in order["positions"]] for order in orders]


def test_exports_of_other_systems_give_tickets_to_those_who_come(app, draft):
    exports = [
        "name,email,approval_status\n"
        "Bo Berg,bo@example.org,declined\nCy Dahl,cy@example.org,waitlist\n"
        "Ida Probe +1,ida@example.org,approved",
        "Ticket First Name,Ticket Last Name,Ticket Email,Ticket quantity,Attendee Status\n"
        "Bo,Berg,bo@example.org,1,Not Attending\nCy,Dahl,cy@example.org,1,Refunded\n"
        "Ida,Probe,ida@example.org,2,Attending",
        "name;lastname;Zusage\nBo;Berg;nein\nCy;Dahl;Absage\nIda;Probe mit Begleitung;ja",
    ]
    for text in exports:
        result = app.at_once("create_order", event="draft", guest_list=text)
        assert tickets_of(draft, result) == [["Ida Probe"] * 2], text
        assert "2 people are left out" in result["preview"] and "(rows 2, 3)" in result["preview"]
        assert "not used" not in result["preview"]


def test_what_would_give_the_wrong_tickets_is_refused_by_name(app, draft):
    for text, cause in [
        ("name,approval_status\nIda,pending_approval", 'row 2: "approval_status" says "pending'),
        ("name,email,guests\nIda,ida@example.org,2", 'row 1: "guests" may count tickets'),
        ("Name;Guests\nIda;2", 'row 1: "Guests" may count tickets'),
        ("Name\nAda\nIda & Tom", "row 3: may stand for several people"),
        ("Name\nAda\nZoÃ«", "row 3: name: has garbled letters"),
    ]:
        error = app.refused("invalid_argument", "create_order", event="draft", guest_list=text)
        assert cause in error
    assert app.proxy.writes == []


def test_names_reach_pretix_in_every_scheme_as_the_preview_shows_them(unstarted, organizer, draft):
    from pretix.base import models
    from pretix.base.settings import PERSON_NAME_SCHEMES

    unstarted.settings["PII_MODE"] = "full"
    unstarted.start()
    with scopes_disabled():
        event = models.Event.objects.get(organizer__slug=organizer.slug, slug="draft")
    for scheme, rules in PERSON_NAME_SCHEMES.items():
        # pretix's API cannot set it.
        event.settings.name_scheme = scheme
        result = unstarted.at_once(
            "create_order", event="draft", guest_list="First name,Last name\nIda,von Probe"
        )
        order = draft.order(result["created"]["results"][0]["code"])
        address, [ticket] = order["invoice_address"], order["positions"]
        parts = {"_legacy": "Ida von Probe"}
        if "family_name" in [field[0] for field in rules["fields"]]:
            parts = {"_scheme": scheme, "given_name": "Ida", "family_name": "von Probe"}
        assert address["name_parts"] == ticket["attendee_name_parts"] == parts
        assert f": {ticket['attendee_name']}\n" in result["preview"], scheme
        assert "differences" not in result


def test_a_date_may_have_its_month_in_words(app, shop):
    series = Event(shop, "series", has_subevents=True, live=False)
    june, october = (series.add_date(f"2031-{month}-01T18:00Z") for month in ("06", "10"))
    text = "Name;Date\nAda;1 Jun 2031\nBo;1. Oktober 2031\nCy;June 1, 2031 8 pm\nDi;01-Oct-2031"
    created = app.at_once("create_order", event="series", guest_list=text)["created"]["results"]
    dates = [series.order(order["code"])["positions"][0]["subevent"] for order in created]
    assert dates == [june, october, june, october]


def test_a_list_that_does_not_fit_the_quota_is_refused_whole(app, draft):
    draft.patch(f"quotas/{draft.quota}/", size=2)
    error = app.refused("conflict", "create_order", event="draft", guest_list="Name\nAda\nBo\nCy")
    assert "room for 2, not 3" in error


def test_a_box_office_sale_costs_what_the_shop_would_charge(app, live):
    on_top = live.post(
        "taxrules/", name={"en": "Sales tax"}, rate="10.00", price_includes_tax=False
    )["id"]
    item = live.add_product("Net", "20.00", tax_rule=on_top, require_approval=True)
    for payment, expected in [("paid", ("p", "22.00", False)), ("pending", ("n", "22.00", True))]:
        result = app.with_approval(
            "create_order", event="live", orders=[{"item": item}], payment=payment
        )
        order = live.order(result["created"]["results"][0]["code"])
        assert (order["status"], order["total"], order["require_approval"]) == expected


def test_no_one_who_may_have_declined_or_may_bring_others_is_passed_over(app, draft):
    def preview(text):
        return app.call("create_order", event="draft", guest_list=text, dry_run=True)["preview"]

    for header, yes, no in [
        ("Registration", "approved", "declined"),
        ("Attendance", "TRUE", "FALSE"),
        ("Rückmeldung", "✓", "✗"),
        ("Status", "Y", "N"),
        ("Status", "paid", "expired"),
    ]:
        shown = preview(f"Name,{header}\nIda,{yes}\nTom,{no}")
        assert "1 free ticket" in shown.splitlines()[0], (header, shown)
    doubtful = ["Nehmen Sie am Sommerfest teil?", "Will you be joining us?", "Attending (dinner)"]
    lists = [f"Name,{header}\nIda,Ja\nTom,Nein" for header in doubtful]
    lists += [f"Name\n{name}" for name in ("Ida mit Ehemann", "Ida m. Begl.", "Herr u. Frau Probe")]
    for text in [*lists, "First name,Last name,Guest name\nIda,Probe,Tom Test"]:
        with pytest.raises(ToolError, match="may |two different names"):
            pytest.fail(preview(text))
