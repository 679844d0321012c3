"""Random, mostly sensible calls on orders and tickets."""

from collections.abc import Callable
from datetime import date, timedelta

from rig.shop import Json

from .catalog import Offer
from .picker import Picker
from .seat_calls import reseat
from .state import OPEN_REFUNDS, Order

UNPAID = ("pending", "expired")
REFUNDS = ["none", "manual", "original", "giftcard"]
STREET = {"street": "Pier 4", "zipcode": "12345", "city": "Port"}


def named(offer: Offer) -> Json:
    fields = {"item": offer.item, "variation": offer.variation, "subevent": offer.date}
    return {key: id for key, id in fields.items() if id}


def seated(pick: Picker, offer: Offer) -> Json:
    return named(offer) | pick.seat_for(offer)


def create_order(pick: Picker) -> Json:
    orders = []
    for _ in range(pick.rng.choice([1, 1, 1, 2])):
        order: Json = {"name": "Cy Guest"} | pick.maybe(0.2, company="Guest Ltd")
        order |= pick.maybe(0.9, email=f"new{pick.rng.randrange(10**6)}@example.org")
        country = pick.rng.choice(["DE", "FR", "AT", "CH", "GB"])
        order |= pick.maybe(0.4, address=STREET | {"country": country})
        offer = pick.offer()
        first = seated(pick, offer)
        if "seat" in first and pick.chance(0.5):
            # The seat says which product is meant.
            order |= {key: value for key, value in first.items() if key != "item"}
        elif "seat" not in first and pick.chance(0.6):
            order |= named(offer) | {"quantity": pick.rng.choice([1, 1, 2, 3, 5])}
        else:
            order["tickets"] = [first, addon_for(pick, offer) or seated(pick, pick.offer())]
        orders.append(order)
    payment = pick.rng.choice(["complimentary", "paid", "paid", "pending", "pending"])
    price = pick.maybe(0.25 * (payment != "complimentary"), price=pick.price())
    return {"orders": orders, "payment": payment} | price | pick.mail()


def addon_for(pick: Picker, offer: Offer) -> Json | None:
    if not pick.catalog.items[offer.item].addons.all():
        return None
    return named(Offer(pick.shop.products["Workshop"].pk, None, offer.date))


def change_order(pick: Picker) -> Json:
    order = pick.order(lambda order: order.live and order.status != "expired")
    is_seating = pick.state.holdings.seats and pick.chance(0.5)
    call = reseat(pick, order) if is_seating else ticket_changes(pick, order)
    if "cancel" in call and pick.chance(0.6):
        price = order.tickets[call["cancel"][0]].price
        fee = pick.rng.choice([pick.part_of(price), pick.part_of(price), price])
        call["cancellation_fee"] = str(fee.quantize(pick.shop.unit))
    call |= pick.maybe(0.6 if "cancel" in call else 0.2, refund=pick.rng.choice(REFUNDS))
    return {"code": order.code} | call | pick.maybe(0.25, keep_valid=True) | pick.mail()


def ticket_changes(pick: Picker, order: Order) -> Json:
    tickets = list((order.live or order.tickets).values())
    mains = [ticket for ticket in tickets if not ticket.parent]
    pick.rng.shuffle(mains)
    call: Json = {}
    kinds = ["product", "product", "price", "add", "add"] + ["date"] * 2 * bool(pick.catalog.dates)
    kinds += ["cancel"] * 4 * (len(tickets) > 1) + ["addon"] * ("addons" in pick.shop.features)
    for kind, ticket in zip(
        pick.rng.sample(kinds, pick.rng.choice([1, 1, 2])), mains, strict=False
    ):
        price, own = pick.maybe(0.25, price=pick.price()), {"position_id": ticket.id}
        if kind == "product":
            offer = pick.offer()._replace(date=None)
            seat = pick.seat_for(offer._replace(date=ticket.offer.date))
            call.setdefault("change", []).append(own | named(offer) | seat | price)
        elif kind == "date":
            other = pick.rng.choice([id for id in pick.catalog.dates if id != ticket.offer.date])
            call.setdefault("change", []).append(own | {"subevent": other} | price)
        elif kind == "price":
            call.setdefault("change", []).append(own | {"price": pick.price()})
        elif kind == "cancel":
            family = [t.id for t in tickets if t.parent == ticket.id] + [ticket.id] * (
                len(mains) > 1
            )
            call.setdefault("cancel", []).append(pick.rng.choice(family))
        elif kind == "addon" and (addon := addon_for(pick, ticket.offer)):
            call.setdefault("add", []).append(addon | {"addon_to": ticket.id} | price)
        else:
            call.setdefault("add", []).append(seated(pick, pick.offer()) | price)
    return call


def sequel(pick: Picker) -> Json:
    return pick.rng.choice([{}, {}, {}, {}, {"mark_canceled": True}, {"mark_pending": True}])


def refund_order(pick: Picker) -> Json:
    order = pick.order(lambda order: order.held > 0)
    amounts = [pick.part_of(order.held), pick.part_of(order.held), order.held, -order.due]
    amounts += [pick.shop.money("10"), pick.rng.choice(list(order.tickets.values())).price]
    amount = pick.rng.choice([one for one in amounts if 0 < one <= order.held] or amounts[:1])
    call: Json = {"code": order.code, "amount": str(amount.quantize(pick.shop.unit))}
    by_bank = [
        p for p in order.payments.values() if p.kind == "banktransfer" and p.state == "confirmed"
    ]
    if by_bank and pick.chance(0.5):
        call["provider"] = "original"
    elif pick.chance(0.3):
        call["provider"] = "giftcard"
    else:
        call |= pick.maybe(0.4, state="done")
    return call | (sequel(pick) if order.status != "canceled" else {})


def settle_refund(pick: Picker) -> Json:
    def unsettled(order: Order) -> list[int]:
        return [id for id, refund in order.refunds.items() if refund.state in OPEN_REFUNDS]

    order = pick.order(unsettled)
    id, outcome = pick.rng.choice(unsettled(order)), pick.rng.choice(["done", "done", "canceled"])
    is_processed = outcome == "done" and order.refunds[id].state == "external"
    more = sequel(pick) if is_processed else {}
    return {"code": order.code, "refund_id": id, "outcome": outcome} | more


def cancel_order(pick: Picker) -> Json:
    order = pick.order(lambda order: order.status != "canceled")
    fee = pick.maybe(0.4 * (order.total > 0), cancellation_fee=str(pick.part_of(order.total)))
    return {"code": order.code} | fee | pick.mail()


def cancel_orders(pick: Picker) -> Json:
    call = {"refund": pick.rng.choice(REFUNDS)} | pick.mail()
    if pick.catalog.dates and not pick.taken and pick.chance(0.5):
        pick.taken |= pick.state.orders.keys()
        return call | {"subevent": pick.rng.choice(list(pick.catalog.dates))}
    return call | {"codes": [pick.order(lambda order: order.live).code for _ in range(2)]}


def mark_order_paid(pick: Picker) -> Json:
    return {"code": pick.order(lambda order: order.status in UNPAID).code} | pick.mail()


def extend_payment_deadline(pick: Picker) -> Json:
    day = date.today() + timedelta(days=pick.rng.randint(3, 60))
    code = pick.order(lambda order: order.status in UNPAID).code
    return {"code": code, "expires": day.isoformat()} | pick.maybe(0.3, force=True)


def decide_order(pick: Picker) -> Json:
    return {"code": pick.order(lambda o: o.status == "awaiting approval").code} | pick.mail()


def reactivate_order(pick: Picker) -> Json:
    return {"code": pick.order(lambda order: order.status == "canceled").code}


def update_order(pick: Picker) -> Json:
    order, number = pick.order(lambda order: True), pick.rng.randrange(10**6)
    address = {"name": "Di Mover", "street": f"Dock {number}", "zipcode": "54321", "city": "Bay"}
    changes: list[Json] = [
        {"email": f"moved{number}@example.org"} | pick.maybe(0.3, renew_link=False) | pick.mail(),
        {"invoice_address": address | {"country": pick.rng.choice(["DE", "FR", "CH"])}},
        {"invoice_address": {"company": f"Firm {number}"}},
        {"invoice_address": {"internal_reference": f"PO-{number}"}},
        {"valid_if_pending": not order.valid_if_pending},
        {"phone": f"+49301{number:06}"},
    ]
    return (
        {"code": order.code}
        | pick.rng.choice(changes)
        | pick.maybe(0.2, **pick.rng.choice(changes))
    )


def reissue_invoice(pick: Picker) -> Json:
    is_on = pick.shop.features.invoices != "False"
    return {"code": pick.order(lambda order: is_on and order.status != "canceled").code}


def resend_order_email(pick: Picker) -> Json:
    return {"code": pick.order(lambda order: order.email).code}


def add_order_comment(pick: Picker) -> Json:
    return {"code": pick.order(lambda order: True).code, "comment": "Rang the office."}


def edit_attendee(pick: Picker) -> Json:
    number = pick.rng.randrange(10**6)
    ticket = pick.ticket(lambda ticket: pick.catalog.items[ticket.offer.item].admission)
    changes = [{"attendee_name": f"Eve {number}"}, {"attendee_email": f"eve{number}@example.org"}]
    return {"position_id": ticket.id} | pick.rng.choice(changes)


def block_ticket(pick: Picker) -> Json:
    return {"position_id": pick.ticket(lambda ticket: not ticket.blocked).id}


def unblock_ticket(pick: Picker) -> Json:
    return {"position_id": pick.ticket(lambda ticket: ticket.blocked).id}


def reissue_ticket(pick: Picker) -> Json:
    return {"position_id": pick.ticket(lambda ticket: True).id} | pick.mail()


def check_in_attendee(pick: Picker) -> Json:
    how: Json = pick.rng.choice([{}, {}, {"force": True}, {"force": True}, {"type": "exit"}])
    ticket = pick.ticket(lambda ticket: ticket.works or "force" in how)
    return {"position_id": ticket.id, "checkin_list_id": pick.shop.hall.pk} | how


def undo_checkin(pick: Picker) -> Json:
    order = pick.order(lambda order: order.scans)
    return {"position_id": pick.rng.choice(list(order.scans.values())).ticket}


# Each tool with its weight.
ORDER_CALLS: dict[str, tuple[float, Callable[[Picker], Json]]] = {
    "create_order": (9, create_order),
    "change_order": (18, change_order),
    "refund_order": (12, refund_order),
    "settle_refund": (5, settle_refund),
    "cancel_order": (4, cancel_order),
    "cancel_orders": (1.5, cancel_orders),
    "mark_order_paid": (6, mark_order_paid),
    "extend_payment_deadline": (3, extend_payment_deadline),
    "approve_order": (8, decide_order),
    "deny_order": (3, decide_order),
    "reactivate_order": (4, reactivate_order),
    "update_order": (4, update_order),
    "reissue_invoice": (2, reissue_invoice),
    "resend_order_email": (1, resend_order_email),
    "add_order_comment": (0.5, add_order_comment),
    "edit_attendee": (1.5, edit_attendee),
    "block_ticket": (2, block_ticket),
    "unblock_ticket": (2, unblock_ticket),
    "reissue_ticket": (1.5, reissue_ticket),
    "check_in_attendee": (4, check_in_attendee),
    "undo_checkin": (2, undo_checkin),
}
