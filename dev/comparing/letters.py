"""Looks into the server's own mails: whom an announcement reaches, and which codes arrive."""

import re
from collections import Counter
from collections.abc import Iterator
from email.message import EmailMessage

from rig.shop import Json

from .calls import Call
from .effects import card_refunds
from .preview import Preview
from .state import Order, State
from .totals import Difference

Received = list[tuple[str, EmailMessage]]


def compare_letters(
    call: Call, preview: Preview, before: State, after: State, received: Received
) -> Iterator[Difference]:
    def holders(code: str) -> list[str]:
        bodies = [(to, mail.get_body(("plain",))) for to, mail in received]
        return [to for to, body in bodies if body and code in body.get_content()]

    cards = [card for id, card in after.holdings.cards.items() if id not in before.holdings.cards]
    owed = Counter((order.email, amount) for order, amount in card_refunds(before, after))
    if to := call.arguments.get("send_to"):
        owed.update((to, card.balance) for card in cards)
    mailed = Counter((to, card.balance) for card in cards for to in holders(card.code))
    if mailed != owed:
        yield "gift card's code", f"it is owed to {list(owed)}, and went to {list(mailed)}"
    if call.tool == "send_vouchers":
        codes = [one.model.code for id, one in after.vouchers.items() if id not in before.vouchers]
        asked = [[to] for to in re.findall(r"<(.+)>", call.arguments["recipients"])]
        if (got := sorted(map(holders, codes))) != sorted(asked):
            yield "voucher's code", f"the codes went to {got}"
    if call.tool == "send_announcement":
        meant = sorted(_audience(call.arguments["audience"], before))
        got_it = sorted(to for to, _ in received)
        if got_it != meant or len(meant) != preview.announced:
            yield "audience", f"it is {meant}, and the mail went to {got_it}"


def _audience(asked: Json, state: State) -> set[str]:
    def is_meant(order: Order) -> bool:
        status = "pending" if order.status == "awaiting approval" else order.status
        # pretix keeps an order that was cancelled for a fee as paid or pending.
        status = "canceled" if order.tickets and not order.live else status
        usual = [status] if "orders" in asked else ["paid", "pending"]
        return status in asked.get("status", usual) and order.code in asked.get(
            "orders", [order.code]
        )

    # Whether any of each address's tickets has been scanned.
    scanned: dict[str | None, bool] = {}
    to = asked.get("to", "buyers")
    for order in filter(is_meant, state.orders.values()):
        inside = {scan.ticket for scan in order.scans.values() if scan.type == "entry"}
        tickets = [
            ticket
            for ticket in order.tickets.values()
            if not ticket.canceled
            and ticket.offer.item in asked.get("items", [ticket.offer.item])
            and ticket.offer.date in asked.get("subevents", [ticket.offer.date])
        ]
        if not (tickets or to == "attendees" or asked.keys() & {"items", "subevents"}):
            scanned.setdefault(order.email, False)
        for ticket in tickets:
            addresses = [order.email] * (to != "attendees")
            # Whoever attends on a ticket also uses its add-ons.
            main = order.tickets[ticket.parent or ticket.id]
            addresses += [ticket.email or main.email or order.email] * (to != "buyers")
            for address in addresses:
                scanned[address] = scanned.get(address, False) or ticket.id in inside
    return {one for one, was in scanned.items() if one and asked.get("checked_in", was) == was}
