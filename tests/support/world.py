"""A shop in which everything personal or secret is a marker that a search can find."""

import secrets

from rig.shop import Event

PERSONAL = "zqpersonal"
SECRET = "zqsecret"
PHONE = "+4930901820"
EMAIL = f"{PERSONAL}.buyer@example.org"
NAME = f"{PERSONAL}name"


class World:
    def __init__(self, app, shop, mailbox, kind=Event):
        self.app, self.shop, self.mailbox = app, shop, mailbox
        self.live = kind(shop, "live")
        self.live.patch("settings/", locales=["en", "de"], invoice_generate="True")
        self.series = Event(shop, "series", has_subevents=True)
        self.question = self.live.post(
            "questions/",
            question={"en": "Diet"},
            type="S",
            items=[self.live.ticket],
            identifier="diet",
        )["id"]
        self.door = self.live.post("checkinlists/", name="Door", all_products=True)["id"]
        self.secrets = [SECRET, app.settings["PRETIX_API_TOKEN"], app.agent.token]
        self.personal = [PERSONAL, PHONE[3:]]

    def unique(self):
        return secrets.token_hex(4)

    def ids(self, collection):
        return {row["id"] for row in self.live.all(collection)}

    def draft(self, **fields):
        return Event(self.shop, f"draft{self.unique()}", live=False, **fields)

    def voucher(self, **fields):
        marked = {"code": f"{PERSONAL}{self.unique()}", "comment": f"for {NAME}", "max_usages": 9}
        return self.live.post(
            "vouchers/", **marked | {"price_mode": "percent", "value": "10"} | fields
        )

    def order(self, event=None, tickets=1, **fields):
        """Returns the order as pretix holds it."""
        event = event or self.live
        address = dict.fromkeys(("company", "street", "zipcode", "city"), NAME) | {"country": "DE"}
        answers = [{"question": self.question, "answer": f"{PERSONAL}answer", "options": []}]
        positions = [
            address
            | {
                "item": event.ticket,
                "attendee_name": NAME,
                "attendee_email": f"{PERSONAL}.guest@example.org",
                "secret": f"{SECRET}{self.unique()}",
                "answers": answers if event is self.live else [],
            }
            for _ in range(tickets)
        ]
        marked = {
            "email": EMAIL,
            "phone": PHONE,
            "comment": f"{PERSONAL}comment",
            "checkin_text": f"{PERSONAL}note",
            "api_meta": {"crm": f"{PERSONAL}meta"},
            "invoice_address": address
            | {"name": NAME, "vat_id": PERSONAL, "internal_reference": NAME},
            "payment_info": {"payer": f"{SECRET}payer", "iban": "DE02120300000000202051"},
            "fees": [{"fee_type": "service", "value": "1.00", "description": f"for {NAME}"}],
            "positions": positions,
        }
        order = event.order(event.add_order(**marked | fields))
        self.secrets += [order["secret"], "DE02120300000000202051"]
        return order

    def reread(self, order):
        """Also learns the secrets that a change has renewed."""
        order = self.live.order(order["code"])
        self.secrets += [order["secret"], *(ticket["secret"] for ticket in order["positions"])]
        return order
