"""Random calls that book money or send an invoice."""

from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal

from rig.shop import Json

from .picker import Picker
from .state import Order

PAYER = {"payer": "Fay Payer", "iban": "DE02120300000000202051"}


def amount_for(pick: Picker, order: Order) -> Decimal:
    due = order.due if order.due > 0 else pick.shop.money("10")
    amount = pick.rng.choice([due, due, due, pick.part_of(due), due + pick.shop.money("5")])
    return amount.quantize(pick.shop.unit)


def record_payment(pick: Picker) -> Json:
    is_any = pick.chance(0.25)
    order = pick.order(lambda order: is_any or order.due > 0)
    call = {"code": order.code, "amount": str(amount_for(pick, order))}
    return call | pick.maybe(0.4, **PAYER) | pick.mail()


def import_bank_statement(pick: Picker) -> Json:
    rows = ["Booking date,Amount,Currency,Payer,IBAN,Reference"]
    orders = [pick.order(lambda order: order.due > 0)]
    for order in orders + [pick.order(lambda order: True) for _ in range(2)]:
        whole = amount_for(pick, order)
        first = pick.part_of(whole)
        for amount in [first, whole - first] if pick.chance(0.3) else [whole]:
            day = date.today() - timedelta(days=pick.rng.randint(0, 9))
            reference = f"{pick.shop.slug.upper()}-{order.code}"
            cells = [day, amount, pick.shop.features.currency, *PAYER.values(), reference]
            rows.append(",".join(map(str, cells)))
    return {"statement": "\n".join(rows)} | pick.mail()


def send_invoice(pick: Picker) -> Json:
    def has_invoice(order: Order) -> bool:
        return 2 * sum(order.invoices.values()) < len(order.invoices)

    return {"code": pick.order(has_invoice).code}


# Each tool with its weight.
PAYMENT_CALLS: dict[str, tuple[float, Callable[[Picker], Json]]] = {
    "record_payment": (5, record_payment),
    "import_bank_statement": (4, import_bank_statement),
    "send_invoice": (2, send_invoice),
}
