"""The demo's shop, and what an agent proposes in it."""

import random
from datetime import date, timedelta
from decimal import Decimal
from itertools import cycle

from .client import Client
from .history import Sale, add_sales, add_vouchers, ago
from .organizer import Organizer
from .seats import add_seats
from .shop import Api, Event

FIRST_NAMES = ["Mara", "Jonas", "Aylin", "Tomasz", "Ines", "Kofi", "Lena", "Mateo"]
LAST_NAMES = ["Example", "Muster", "Sample"]


def seed(organizer: Organizer, shop: Api) -> list[str]:
    """A conference on sale. Returns its order codes; every fifth order is unpaid."""
    event = Event(shop, "harbour-conf", location={"en": "Pier 7, Hamburg"})
    student = event.add_product("Student ticket", "24.00")
    workshop = event.add_product("Workshop day", "120.00")
    event.post("checkinlists/", name="Main entrance", all_products=True)
    event.post("vouchers/", code="SPEAKERS", price_mode="set", value="0.00", max_usages=12)
    add_history(organizer, event)
    add_concert(shop)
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


def add_concert(shop: Api) -> None:
    """A second event, with numbered seats, a member and a gift card."""
    concert = Event(shop, "pier-concert", name={"en": "Concert on the Pier"})
    add_seats(shop, concert, [concert.add_product("Front row", "65.00"), concert.ticket])
    concert.post("checkinlists/", name="Stage door", all_products=True)
    friends = shop.post("membershiptypes/", name={"en": "Friends of the Harbour"})["id"]
    concert.add_product(
        "Rehearsal visit", "5.00", require_membership=True, require_membership_types=[friends]
    )
    mara = {"email": "mara.example@example.org"}
    account = shop.post("customers/", **mara, name_parts={"full_name": "Mara Example"})
    seat = {"item": concert.ticket, "seat": "B-2", "attendee_name": "Mara Example"}
    concert.add_order_of([seat], email=mara["email"], customer=account["identifier"])
    shop.post("giftcards/", secret="HARBOUR-DEMO", value="25.00", currency="EUR")


def add_history(organizer: Organizer, event: Event) -> None:
    """Five weeks of sales, a code that leaked yesterday, and orders that will soon expire."""
    rng = random.Random(1)
    [code] = add_vouchers(organizer, event, 1, max_usages=500, tag="newsletter")

    def discounted(days: float) -> Sale:
        return Sale(ago(days=rng.uniform(0, days)), voucher=code, discount=Decimal(10))

    sales = [Sale(ago(days=rng.triangular(0, 35, 5)), rng.choice([1, 1, 2])) for _ in range(260)]
    sales += [discounted(35) for _ in range(30)] + [discounted(0.8) for _ in range(22)]
    due = {"status": "n", "expires": ago(days=-2)}
    add_sales(organizer, event, sales + [Sale(ago(days=12), fields=due) for _ in range(14)])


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
        agent.call(
            "send_lifecycle_nudge",
            event="harbour-conf",
            trigger_event="payment_due",
            channels=["email"],
            subject="Your tickets for {event} are waiting",
            message="Hello {name},\n\norder {order_code} is not paid yet, and will soon expire. "
            "You can pay here: {order_url}",
            holdout_pct=20,
            reason="These orders expire in two days.",
        ),
        prepare_workshop(agent),
        *propose_back_office(agent, orders),
    ]
    return [proposal["approval_url"] for proposal in proposals]


def propose_back_office(agent: Client, orders: list[str]) -> list[dict[str, str]]:
    total = agent.call("get_order", event="harbour-conf", code=orders[4])["total"]
    statement = (
        "Booking date,Amount,Currency,Payer,Reference\n"
        f"{date.today()},{total},EUR,Ines Example,HARBOUR-CONF-{orders[4]}\n"
        f"{date.today()},30.00,EUR,Kofi Muster,Tickets for my sister\n"
    )
    return [
        agent.call("import_bank_statement", statement=statement, reason="Today's statement."),
        agent.call(
            "send_announcement",
            event="pier-concert",
            subject="{event} moves indoors",
            message="Hello {name},\n\nrain is forecast, so we play in Shed 7.",
            reason="You asked me to tell everyone.",
        ),
        agent.call("block_seats", event="pier-concert", rows=["A"], reason="For the press."),
        agent.call("create_device", name="Stage door", events=["pier-concert"]),
    ]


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
