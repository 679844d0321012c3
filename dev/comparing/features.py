"""Which of pretix's features one shop uses."""

from dataclasses import dataclass
from random import Random

# Each with the share of shops that have it.
SWITCHES = {
    "net_prices": 0.3,
    "second_rate": 0.5,
    "service_fee": 0.3,
    "payment_fee": 0.15,
    "bundles": 0.35,
    "addons": 0.35,
    "variations": 0.4,
    "fixed_validity": 0.3,
    "dynamic_validity": 0.25,
    "seating": 0.25,
    "gift_cards": 0.25,
    "memberships": 0.2,
    "approval": 0.35,
    "invoice_recipients": 0.4,
    "attendee_mails": 0.5,
    "waiting_list": 0.35,
    "closing_quota": 0.3,
    "discount": 0.15,
    "series": 0.3,
}
ROUNDINGS = ["line", "sum_by_net", "sum_by_net_only_business", "sum_by_net_keep_gross"]
INVOICE_MODES = ["False", "admin", "user", "user_paid", "True", "True", "paid", "paid"]
PAYMENT_TERMS = ["days", "days", "weekdays", "minutes", "last_day", "no_late_payment"]


@dataclass(frozen=True)
class Features:
    currency: str
    tax_rate: int | None
    foreign_tax: str | None
    rounding: str
    invoices: str
    payment_term: str
    switches: tuple[str, ...]
    has_many_products: bool

    def __contains__(self, switch: str) -> bool:
        assert switch in SWITCHES, switch
        return switch in self.switches


def draw_features(rng: Random, shop_number: int) -> Features:
    return Features(
        currency="JPY" if rng.random() < 0.1 else "EUR",
        tax_rate=rng.choice([None, 7, 7, 19, 19, 19, 20, 20]),
        foreign_tax=rng.choice([None, None, None, "reverse_charge", "custom", "custom_keep_gross"]),
        rounding=rng.choice(ROUNDINGS),
        invoices=rng.choice(INVOICE_MODES),
        payment_term=rng.choice(PAYMENT_TERMS),
        switches=tuple(name for name, share in SWITCHES.items() if rng.random() < share),
        has_many_products=shop_number % 2 == 1,
    )
