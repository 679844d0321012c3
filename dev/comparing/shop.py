"""Builds the event and the catalog of a shop with given features."""

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any

from pretix.base import models
from pretix.base.services.seating import generate_seats

from rig.organizer import BANK_TRANSFER, Organizer
from rig.shop import Api

from .catalog import FILLER
from .features import Features

CUSTOM_TAX_RULES = [
    {"country": "DE", "address_type": "", "action": "vat"},
    {"country": "EU", "address_type": "business_vat_id", "action": "reverse"},
    {"country": "FR", "address_type": "", "action": "vat", "rate": "5.50"},
    {"country": "EU", "address_type": "", "action": "vat"},
    {"country": "ZZ", "address_type": "", "action": "no"},
]
ATTENDEE_MAILS = ["free", "placed", "paid", "approved", "approved_free"]
SEAT_CATEGORIES = ("Stalls", "Balcony")
ORIGIN = {"x": 0, "y": 0}


def row_of_seats(name: str) -> dict[str, Any]:
    seats = [
        {"seat_guid": f"{name}-{n}", "seat_number": str(n), "category": name, "position": ORIGIN}
        for n in range(1, 9)
    ]
    return {"row_number": name, "position": ORIGIN, "seats": seats}


SEATING_PLAN = {
    "name": "Theatre",
    "size": {"width": 100, "height": 100},
    "categories": [{"name": name} for name in SEAT_CATEGORIES],
    "zones": [
        {
            "name": "Hall",
            "position": ORIGIN,
            "rows": [row_of_seats(name) for name in SEAT_CATEGORIES],
        }
    ],
}


class Shop:
    def __init__(
        self, organizer: Organizer, api: Api, slug: str, features: Features, rng: Random
    ) -> None:
        self.slug, self.features, self.rng = slug, features, rng
        self.api = Api(f"{api.url}events/{slug}/", api.token)
        self.unit = Decimal(1 if features.currency == "JPY" else "0.01")
        self.start = datetime.now(UTC).replace(hour=17, minute=0, second=0, microsecond=0)
        self.start += timedelta(days=90)
        self.event = organizer.model.events.create(
            slug=slug,
            name="Harbour Festival",
            currency=features.currency,
            date_from=self.start,
            plugins=f"{BANK_TRANSFER},pretix.plugins.sendmail",
            has_subevents="series" in features,
            live=True,
        )
        self.products: dict[str, Any] = {}
        self._set_settings()
        if features.has_many_products:
            filler = {"name": FILLER, "internal_name": FILLER, "default_price": 0, "active": False}
            models.Item.objects.bulk_create(
                models.Item(event=self.event, **filler) for _ in range(500)
            )
        self._add_products()
        self.dates = self._add_dates() if "series" in features else [None]
        for date in self.dates:
            self._add_quotas(date)
            if "seating" in features:
                self._add_seats(date)
        self._add_vouchers()
        self.card = organizer.model.issued_gift_cards.create(currency=features.currency)
        self.card.transactions.create(value=self.money("40"), acceptor=organizer.model)
        lists = self.event.checkin_lists
        # The first is for simulated scans, which an earlier entry must not sway.
        self.door = lists.create(name="Gate", all_products=True, allow_multiple_entries=True)
        self.hall = lists.create(name="Hall", all_products=True)

    def money(self, euros: str) -> Decimal:
        """As many yen as cents, in a shop that sells in yen."""
        return (Decimal(euros) * 100 * self.unit).quantize(self.unit)

    def _set_settings(self) -> None:
        features, rng = self.features, self.rng
        self.event.set_defaults()
        terms: dict[str, dict[str, Any]] = {
            "days": {"days": 10, "weekdays": False},
            "weekdays": {"days": 5, "weekdays": True},
            "minutes": {"mode": "minutes", "minutes": 180},
            "last_day": {"last": (self.start - timedelta(days=85)).date().isoformat()},
            "no_late_payment": {"accept_late": False},
        }
        settings = {
            "timezone": "Europe/Berlin",
            "locales": ["en"],
            "attendee_emails_asked": True,
            "tax_rounding": features.rounding,
            "tax_rule_cancellation": rng.choice(["none", "default", "split"]),
            "invoice_generate": features.invoices,
            "invoice_include_free": rng.random() < 0.7,
            "invoice_generate_only_business": rng.random() < 0.15,
            "invoice_reissue_after_modify": rng.random() < 0.5,
            "invoice_email_attachment": rng.random() < 0.7,
            "invoice_address_from_name": "Harbour Events",
            "invoice_address_from": "Quay 1",
            "invoice_address_from_country": "DE",
            "payment_banktransfer_invoice_immediately": rng.random() < 0.5,
            "waiting_list_enabled": "waiting_list" in features,
            "waiting_list_auto": rng.random() < 0.65,
        }
        settings |= {f"payment_term_{k}": v for k, v in terms[features.payment_term].items()}
        for kind in ATTENDEE_MAILS:
            is_on = "attendee_mails" in features and rng.random() < 0.8
            settings[f"mail_send_order_{kind}_attendee"] = is_on
        if "payment_fee" in features:
            settings["payment_banktransfer__fee_abs"] = self.money("1.50")
        for key, value in settings.items():
            self.event.settings.set(key, value)

    def _add_tax_rule(self, name: str, rate: int, *, default: bool = False) -> Any:
        foreign = self.features.foreign_tax or ""
        return self.event.tax_rules.create(
            name=name,
            rate=Decimal(rate),
            default=default,
            price_includes_tax="net_prices" not in self.features,
            eu_reverse_charge=foreign == "reverse_charge",
            home_country="DE" if foreign == "reverse_charge" else "",
            custom_rules=json.dumps(CUSTOM_TAX_RULES) if "custom" in foreign else None,
            keep_gross_if_rate_changes=foreign == "custom_keep_gross",
        )

    def _add_product(self, name: str, *prices: str, **fields: Any) -> Any:
        """No name holds another, so that a preview's label fits only one product."""
        price = self.money(self.rng.choice(prices))
        fields = {"tax_rule": self.vat, "admission": True, "personalized": True} | fields
        self.products[name] = self.event.items.create(name=name, default_price=price, **fields)
        return self.products[name]

    def _add_products(self) -> None:
        features, rng, add = self.features, self.rng, self._add_product
        self.vat = low_vat = None
        if features.tax_rate:
            self.vat = low_vat = self._add_tax_rule("VAT", features.tax_rate, default=True)
            if "second_rate" in features:
                low_vat = self._add_tax_rule("Other VAT", 19 if features.tax_rate == 7 else 7)
        self._add_tax_rule("Spare VAT", 10)
        goods = {"admission": False, "personalized": False}
        regular = add("Regular", "49.00", "23.00", "99.99", "12.34")
        premium = add("Premium", "150.00", "119.90", "100.01")
        add("Drink", "3.00", "2.49", tax_rule=low_vat, **goods)
        # Nobody has ordered these at the start, so they can be deleted.
        add("Poster", "8.00", "199.00", **goods)
        add("Sticker", "1.00", "0.00", hide_without_voucher=rng.random() < 0.5, **goods)
        if "bundles" in features:
            meal = add("Meal", "35.00", tax_rule=low_vat, require_bundling=True, **goods)
            for base in rng.choice([[premium], [regular, premium]]):
                price = self.money(rng.choice(["5.00", "4.99", "0.00"]))
                count = rng.choice([1, 1, 2])
                base.bundles.create(bundled_item=meal, count=count, designated_price=price)
        if "addons" in features:
            extras = self.event.categories.create(name="Extras", is_addon=True)
            add("Workshop", "15.00", "9.99", category=extras, tax_rule=low_vat, **goods)
            for base in (regular, premium):
                is_free = base is premium and rng.random() < 0.5
                base.addons.create(addon_category=extras, max_count=1, price_included=is_free)
        if "variations" in features:
            camping = add("Camping", "20.00")
            camping.variations.create(value="Tent")
            camping.variations.create(value="Cabin", default_price=self.money("64.50"))
        if "fixed_validity" in features:
            for day, name in enumerate(["Opening day", "Closing day"]):
                since = self.start + timedelta(days=day)
                add(
                    name,
                    "30.00",
                    "35.50",
                    validity_mode="fixed",
                    validity_fixed_from=since,
                    validity_fixed_until=since + timedelta(hours=6),
                )
        if "dynamic_validity" in features:
            unit, count = rng.choice([("days", 3), ("hours", 5), ("months", 1)])
            length = {f"validity_dynamic_duration_{unit}": count}
            add("Flexpass", "42.00", validity_mode="dynamic", **length)
        if "seating" in features:
            add("Stalls", "60.00")
            add("Balcony", "25.00")
        if "gift_cards" in features:
            add("Present", "25.00", "50.00", issue_giftcard=True, tax_rule=None, **goods)
        if "memberships" in features:
            self.club = self.event.organizer.membership_types.create(
                name="Club", allow_parallel_usage=True, transferable=True
            )
            add(
                "Club year",
                "80.00",
                grant_membership_type=self.club,
                grant_membership_duration_like_event=False,
                grant_membership_duration_months=12,
            )
            add("Insider", "10.00", require_membership=True).require_membership_types.add(self.club)
        if "approval" in features:
            add("Press", "0.00", "19.00", require_approval=True)
        if "discount" in features:
            self.event.discounts.create(
                internal_name="Groups", condition_min_count=3, benefit_discount_matching_percent=10
            )

    def _add_dates(self) -> list[Any]:
        """The last stays without orders at the start."""
        dates = [
            self.event.subevents.create(
                name="Evening", date_from=self.start + timedelta(weeks=week), active=True
            )
            for week in range(3)
        ]
        models.SubEventItem.objects.create(
            subevent=dates[1], item=self.products["Regular"], price=self.money("55.55")
        )
        return dates

    def _add_quotas(self, date: Any) -> None:
        def add(name: str, size: int | None, items: list[Any]) -> None:
            quota = self.event.quotas.create(name=name, size=size, subevent=date)
            quota.items.add(*items)
            quota.variations.add(*models.ItemVariation.objects.filter(item__in=items))

        apart = ["Premium", "Poster", "Sticker"]
        add("General", 200, [item for name, item in self.products.items() if name not in apart])
        add("Lounge", 200, [self.products["Premium"]])
        add("Stand", self.rng.choice([None, 30]), [self.products[name] for name in apart[1:]])

    def _add_seats(self, date: Any) -> None:
        plans = self.event.organizer.seating_plans
        plan = plans.get_or_create(name="Theatre", layout=json.dumps(SEATING_PLAN))[0]
        owner = date or self.event
        owner.seating_plan = plan
        owner.save()
        mapping = {name: self.products[name] for name in SEAT_CATEGORIES}
        for name, product in mapping.items():
            self.event.seat_category_mappings.create(
                layout_category=name, subevent=date, product=product
            )
        generate_seats(self.event, date, plan, mapping)
        self.event.seats.filter(subevent=date, seat_number__in=["7", "8"]).update(blocked=True)

    def _add_vouchers(self) -> None:
        stand = self.event.quotas.filter(name="Stand").earliest("pk")
        terms: list[dict[str, Any]] = [
            {"price_mode": "percent", "value": 15, "max_usages": 10},
            {"price_mode": "subtract", "value": self.money("5"), "item": self.products["Regular"]},
            {"price_mode": "set", "value": 0, "item": self.products["Poster"], "max_usages": 4},
            {"price_mode": "set", "value": 0, "quota": stand, "subevent": stand.subevent},
            {"price_mode": "set", "value": 0, "valid_until": self.start - timedelta(days=99)},
        ]
        self.vouchers = [
            self.event.vouchers.create(tag=self.rng.choice(["press", "crew"]), **one)
            for one in terms
        ]
