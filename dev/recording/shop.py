"""A small shop. Its own words are German, so that any English on a German page is ours."""

from typing import Any

from rig.seats import add_seats
from rig.shop import Api, Event, Json

START = "2031-06-01T18:00:00Z"


def german(text: str) -> Json:
    return {"de": text}


def new_event(organizer: Api, slug: str, name: str, **fields: Any) -> Event:
    event = Event(organizer, slug, name=german(name), date_from=START, **fields)
    event.patch("settings/", locales=["de"], locale="de")
    event.patch(f"taxrules/{event.vat}/", name=german("MwSt."))
    event.patch(f"items/{event.ticket}/", name=german("Eintritt"))
    for quota in event.all("quotas/"):
        event.patch(f"quotas/{quota['id']}/", name="Saal")
    return event


class Shop:
    def __init__(self, organizer: Api) -> None:
        self.gala = new_event(organizer, "gala", "Hafengala")
        self.draft = new_event(organizer, "entwurf", "Sommerfest", live=False)
        self.series = new_event(organizer, "reihe", "Lesungen", has_subevents=True)
        self._add_catalog()
        self._add_orders()
        self.draft.add_order(code="PR0BE", testmode=True, locale="de")
        self.date, self.empty_date = (
            self.series.add_date(start, name=german("Lesung"))
            for start in (START, "2031-06-08T18:00:00Z")
        )
        for quota in self.series.all("quotas/"):
            self.series.patch(f"quotas/{quota['id']}/", name="Saal")
        ticket = {"item": self.series.ticket, "subevent": self.date}
        self.series.add_order(code="LESEN", positions=[ticket], locale="de")
        self._add_shared(organizer)

    def _add_shared(self, organizer: Api) -> None:
        opera = new_event(organizer, "oper", "Oper")
        add_seats(organizer, opera, [opera.ticket], name="Saal")
        card = {"secret": "GESCHENK", "value": "20.00", "currency": "EUR"}
        self.card = organizer.post("giftcards/", **card)["id"]
        person = {"email": "ida@example.org", "name_parts": {"full_name": "Ida Muster"}}
        self.customer = organizer.post("customers/", **person)["identifier"]
        self.membership_type = organizer.post("membershiptypes/", name=german("Freunde"))["id"]

    def _add_catalog(self) -> None:
        gala = self.gala

        def add(collection: str, **fields: Any) -> int:
            return int(gala.post(f"{collection}/", **fields)["id"])

        gala.patch("settings/", invoice_generate="True", waiting_list_enabled=True)
        self.spare_tax = add("taxrules", name=german("Ermäßigt"), rate="7.00")
        self.extras = add("categories", name=german("Speisen"), is_addon=True)
        self.meal = self._product("Abendessen", "30.00", category=self.extras, admission=False)
        self.box = self._product("Loge", "1250.00")
        sizes = [{"value": german("Klein")}, {"value": german("Groß")}]
        self.shirt = self._product("Hemd", "20.00", variations=sizes, admission=False)
        self.size = gala.get(f"items/{self.shirt}/")["variations"][0]["id"]
        self.box_quota = next(q["id"] for q in gala.all("quotas/") if q["name"] == "Loge")
        choices = [{"answer": german(dish), "identifier": dish} for dish in ("Fisch", "Salat")]
        self.question = add(
            "questions",
            question=german("Essen"),
            identifier="essen",
            type="C",
            items=[gala.ticket],
            options=choices,
        )
        self.discount = add(
            "discounts",
            internal_name="Gruppe",
            condition_min_count=5,
            benefit_discount_matching_percent="10.00",
        )
        self.door = add("checkinlists", name="Haupteingang", all_products=True)
        self.voucher = add(
            "vouchers", code="PRESSE", price_mode="percent", value="50", item=self.box
        )
        # Only a product that is sold out has a waiting list.
        gala.patch(f"quotas/{self.box_quota}/", size=0)
        self.waiting = add(
            "waitinglistentries", email="ida@example.org", item=self.box, locale="de"
        )
        gala.patch(f"quotas/{self.box_quota}/", size=10)

    def _product(self, name: str, price: str, **fields: Any) -> int:
        item = self.gala.add_product(name, price, **fields)
        self.gala.patch(f"items/{item}/", name=german(name))
        return item

    def _add_orders(self) -> None:
        gala = self.gala

        def add(code: str, **fields: Any) -> list[int]:
            tickets = [{"item": gala.ticket, "attendee_name": "Ada Beispiel"}] * 2
            gala.add_order(code=code, locale="de", positions=tickets, **fields)
            return [ticket["id"] for ticket in gala.order(code)["positions"]]

        self.ticket, self.blocked_ticket = add("ZAHLT")
        gala.post(f"orderpositions/{self.blocked_ticket}/add_block/", name="api:agent")
        add("WARTE", paid=False, expires="2031-05-01T12:00:00Z")
        add("FRAGE", paid=False, require_approval=True, expires="2031-05-01T12:00:00Z")
        add("WEG99", paid=False)
        gala.post("orders/WEG99/mark_canceled/", send_email=False)
        add("RETUR")
        refund = {"state": "created", "source": "admin", "provider": "manual"}
        gala.post("orders/RETUR/refunds/", amount="10.00", **refund)
