"""The demo's shop, and what an agent proposes in it."""

from datetime import date, timedelta
from itertools import cycle

from .client import Client
from .shop import Api, Event

FIRST_NAMES = ["Mara", "Jonas", "Aylin", "Tomasz", "Ines", "Kofi", "Lena", "Mateo"]
LAST_NAMES = ["Example", "Muster", "Sample"]


def seed(organizer: Api) -> list[str]:
    """A conference on sale. Returns its order codes; every fifth order is unpaid."""
    event = Event(organizer, "harbour-conf", location={"en": "Pier 7, Hamburg"})
    student = event.add_product("Student ticket", "24.00")
    workshop = event.add_product("Workshop day", "120.00")
    event.post("checkinlists/", name="Main entrance", all_products=True)
    event.post("vouchers/", code="SPEAKERS", price_mode="set", value="0.00", max_usages=12)
    baskets = cycle([[event.ticket], [event.ticket] * 2, [student], [event.ticket, workshop]])
    people = [(first, last) for last in LAST_NAMES for first in FIRST_NAMES]
    return [
        event.add_order(
            paid=number % 5 != 4,
            email=f"{first}.{last}@example.org".lower(),
            invoice_address={"name": f"{first} {last}", "country": "DE"},
            positions=[{"item": item, "attendee_name": f"{first} {last}"} for item in basket],
        )
        for number, ((first, last), basket) in enumerate(zip(people, baskets, strict=False))
    ]


def propose(agent: Client, orders: list[str]) -> list[str]:
    """Leaves proposals in the inbox. Returns their pages."""
    student = agent.call("list_products", event="harbour-conf")["results"][1]
    proposals = [
        agent.call(
            "refund_order",
            event="harbour-conf",
            code=orders[3],
            amount="40.00",
            reason="The buyer wrote that their workshop is now half a day. "
            "The organiser's FAQ promises a third of its price back.",
        ),
        agent.call(
            "update_product",
            event="harbour-conf",
            item_id=student["id"],
            default_price="29.00",
            reason="The early price for students was announced until yesterday.",
        ),
        agent.call(
            "cancel_order",
            event="harbour-conf",
            code=orders[1],
            cancellation_fee="10.00",
            reason="The buyer cannot come and asked to cancel.",
        ),
        prepare_workshop(agent),
    ]
    return [proposal["approval_url"] for proposal in proposals]


def prepare_workshop(agent: Client) -> dict[str, str]:
    """Drafts an event, which needs no approval, and asks to publish it."""
    event = "summer-workshop"
    day = date.today() + timedelta(days=150)
    agent.call("create_event", event=event, name="Summer Workshop", date_from=f"{day} 10:00")
    agent.call("set_event_plugins", event=event, plugins=["banktransfer", "ticketoutputpdf"])
    texts = {"frontpage_text": "One day, twenty seats, and lunch on the pier."}
    agent.call("update_event_settings", event=event, settings=texts)
    seat = agent.call("create_product", event=event, name="Seat", default_price=95, admission=True)
    agent.call("create_quota", event=event, name="Seats", size=20, items=[seat["created"]["id"]])
    return agent.call("publish_event", event=event, reason="The draft is ready, as you asked.")
