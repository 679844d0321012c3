"""Fills a shop with orders in many states, priced as its checkout would price them."""

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from pretix.base import models
from pretix.base.services.invoices import generate_invoice, invoice_qualified
from pretix.base.services.quotas import QuotaAvailability

from rig.shop import Json

from .pricing import own_price, price_under
from .shop import SEAT_CATEGORIES, Shop

ALWAYS = ["paid"] * 5 + ["pending"] * 2 + ["expired", "canceled", "external_refund"]
SOMETIMES = ["part_paid", "overpaid", "on_credit", "open_refund", "kept_fee", "part_paid_expired"]
UNPAID = {"pending", "expired", "part_paid", "on_credit", "part_paid_expired", "approval"}
PAYER = {"payer": "Ada Example", "iban": "DE02120300000000202051", "bic": "BYLADEM1001"}
ADDRESSES: list[Json] = [
    {"country": "DE"},
    {"country": "DE", "is_business": True, "company": "Kai GmbH"},
    {"country": "FR"},
    {"country": "US", "state": "NY"},
    {
        "country": "AT",
        "is_business": True,
        "company": "Alm AG",
        "vat_id": "ATU12345678",
        "vat_id_validated": True,
    },
]
NOT_SOLD_ALONE = {"Meal", "Workshop", "Poster", "Sticker", "Press", "Insider"}


def add_orders(shop: Shop) -> None:
    states = (
        ALWAYS + shop.rng.sample(SOMETIMES, 3) + ["approval"] * 3 * ("approval" in shop.features)
    )
    for number, state in enumerate(states):
        order = _place(shop, f"buyer{number}", state)
        _move_on(shop, order, state)
    if "memberships" in shop.features:
        _use_membership(shop)
    if "gift_cards" in shop.features and shop.rng.random() < 0.1:
        cards = models.GiftCard.objects.filter(issued_in__order__event=shop.event)
        for card in cards.order_by("pk")[:1]:
            card.transactions.create(value=-shop.money("5"), acceptor=shop.event.organizer)
    if "waiting_list" in shop.features or "closing_quota" in shop.features:
        _sell_out(shop)


def _place(shop: Shop, buyer: str, state: str, first: str = "") -> Any:
    rng, features = shop.rng, shop.features
    body: Json = {
        "email": f"{buyer}@example.org" if rng.random() < 0.95 else None,
        "locale": "en",
        "status": "n" if state in UNPAID else "p",
        "require_approval": state == "approval",
        "valid_if_pending": state == "on_credit",
        "payment_provider": "banktransfer" if rng.random() < 0.9 else "manual",
        "tax_rounding_mode": features.rounding,
        "expires": (datetime.now(UTC) + timedelta(days=2)).isoformat(),
        "send_email": False,
        "positions": [],
        "fees": [],
    }
    address = None
    if rng.random() < 0.7:
        fields = rng.choice(ADDRESSES) | {"street": "Pier 2", "zipcode": "12345", "city": "Port"}
        address = models.InvoiceAddress(**fields)
        if "invoice_recipients" in features and address.is_business:
            recipient = {"transmission_email_address": f"books-{buyer}@example.org"}
            fields |= {"transmission_type": "email", "transmission_info": recipient}
        body["invoice_address"] = fields | {"name": "Ada Example"}
    if "memberships" in features and (first or rng.random() < 0.8):
        body["customer"] = shop.event.organizer.customers.create(is_verified=True).identifier
    names = [name for name in shop.products if name not in NOT_SOLD_ALONE] + ["Regular", "Premium"]
    names += ["Club year"] * 2 * ("memberships" in features)
    names += [*SEAT_CATEGORIES] * 2 * ("seating" in features)
    chosen = rng.choices(names, k=rng.choice([1, 1, 2, 2, 3]))
    chosen[0] = first or ("Press" if state == "approval" else chosen[0])
    for name in chosen:
        _add_ticket(shop, body["positions"], shop.products[name], address)
    if not any(Decimal(position["price"]) for position in body["positions"]):
        body["payment_provider"] = "free"
    else:
        has_payment_fee = "payment_fee" in features and body["payment_provider"] == "banktransfer"
        fees = [("service", "2.50")] * ("service_fee" in features)
        for kind, value in fees + [("payment", "1.50")] * has_payment_fee:
            rule = shop.vat and shop.vat.pk
            body["fees"].append(
                {"fee_type": kind, "value": str(shop.money(value)), "tax_rule": rule}
            )
    if state not in UNPAID and rng.random() < 0.9:
        body["payment_info"] = PAYER
    order = shop.event.orders.get(code=shop.api.post("orders/", **body)["code"])
    order.payments.update(fee=order.fees.filter(fee_type="payment").first())
    return order


def _add_ticket(shop: Shop, positions: list[Json], item: Any, address: Any) -> None:
    rng, date = shop.rng, shop.rng.choice(shop.dates[:2])

    def add(item: Any, price: Decimal, **fields: Any) -> int:
        place = {"positionid": len(positions) + 1, "subevent": date and date.pk}
        positions.append({"item": item.pk, "price": str(price)} | place | fields)
        return len(positions)

    variation = rng.choice(list(item.variations.order_by("pk")) or [None])
    fields: Json = {"variation": variation and variation.pk}
    if item.admission:
        fields["attendee_name"] = "Bo Guest"
        if rng.random() < 0.4:
            fields["attendee_email"] = f"guest{rng.randrange(1000)}@example.org"
    if str(item.name) in ("Stalls", "Balcony"):
        seats = shop.event.seats.filter(product=item, subevent=date, orderposition=None)
        seats = seats.filter(blocked=False)
        taken = [position.get("seat", "") for position in positions]
        seat = seats.exclude(seat_guid__in=taken).order_by("pk").first()
        if not seat:
            return _add_ticket(shop, positions, shop.products["Regular"], address)
        fields["seat"] = seat.seat_guid
    voucher = rng.choice(shop.vouchers[:2]) if rng.random() < 0.25 else None
    if voucher and voucher.redeemed < voucher.max_usages and voucher.applies_to(item, variation):
        voucher.redeemed += 1
        fields["voucher"] = voucher.code
    else:
        voucher = None
    main = add(item, own_price(item, variation, date, address, voucher), **fields)
    for bundle in item.bundles.all():
        for _ in range(bundle.count):
            price = price_under(item, bundle.bundled_item, None, date, address)
            add(bundle.bundled_item, price, addon_to=main, is_bundled=True)
    if item.addons.exists() and rng.random() < 0.5:
        workshop = shop.products["Workshop"]
        add(workshop, price_under(item, workshop, None, date, address), addon_to=main)


def _move_on(shop: Shop, order: Any, state: str) -> None:
    rng, path, payment = shop.rng, f"orders/{order.code}/", order.payments.first()
    part = (order.total / 3).quantize(shop.unit)
    mode = shop.features.invoices
    may_ask = mode in ("admin", "user") or (mode == "user_paid" and order.status == "p")
    if may_ask and state != "approval" and invoice_qualified(order) and rng.random() < 0.5:
        generate_invoice(order, trigger_pdf=False)
    if part and state in ("part_paid", "part_paid_expired", "overpaid"):
        order.payments.create(
            amount=part,
            provider="banktransfer",
            state="confirmed",
            payment_date=order.datetime,
            info=json.dumps(PAYER),
        )
    if state.endswith("expired") and order.status == "n":
        shop.event.orders.filter(pk=order.pk).update(expires=order.datetime - timedelta(days=1))
        shop.api.post(path + "mark_expired/")
    elif state == "canceled":
        shop.api.post(path + "mark_canceled/", send_email=False)
    elif state == "kept_fee" and part:
        shop.api.post(path + "mark_canceled/", send_email=False, cancellation_fee=str(part))
    elif state == "external_refund" and part:
        payment.create_external_refund(rng.choice([part, order.total]))
    elif state == "open_refund" and part:
        order.refunds.create(
            amount=part, payment=payment, provider="manual", state="created", source="admin"
        )
    elif rng.random() < 0.15:
        order.positions.filter(positionid=1).update(blocked=["admin"])


def _use_membership(shop: Shop) -> None:
    granting = _place(shop, "founder", "paid", first="Club year")
    using = _place(shop, "member", "paid", first="Insider")
    shop.event.orders.filter(pk=using.pk).update(customer=granting.customer)
    membership = granting.customer.memberships.earliest("pk")
    using.positions.filter(positionid=1).update(used_membership=membership)


def _sell_out(shop: Shop) -> None:
    for quota in shop.event.quotas.filter(name="Lounge").order_by("pk")[:2]:
        quota.size -= quota.availability()[1] - shop.rng.choice([0, 0, 1])
        quota.close_when_sold_out = "closing_quota" in shop.features
        quota.save()
        # Looking at a quota is what closes it.
        availability = QuotaAvailability()
        availability.queue(quota)
        availability.compute()
        for number in range(6 * ("waiting_list" in shop.features)):
            shop.event.waitinglistentries.create(
                item=shop.products["Premium"],
                subevent=quota.subevent,
                email=f"waiting{quota.pk}-{number}@example.org",
            )
