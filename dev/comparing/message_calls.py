"""Random calls that write to buyers and guests."""

from collections.abc import Callable

from rig.shop import Json

from .picker import Picker
from .shop_calls import create_voucher, later

TEXT = {"subject": "A new room", "message": "Hello {name}, {event} has a new room."}


def audience(pick: Picker) -> Json:
    """What announcements and scheduled mails can both be limited by."""
    rng = pick.rng
    return (
        pick.maybe(0.7, to=rng.choice(["buyers", "attendees", "both"]))
        | pick.maybe(0.4, items=[pick.offer().item])
        | pick.maybe(0.4, status=rng.sample(["pending", "paid", "expired", "canceled"], 2))
        | pick.maybe(0.25, checked_in=pick.chance(0.5))
    )


def send_announcement(pick: Picker) -> Json:
    who = audience(pick)
    if pick.chance(0.25):
        who["orders"] = [pick.order(lambda order: True).code for _ in range(2)]
    if pick.catalog.dates and pick.chance(0.5):
        who["subevents"] = [pick.rng.choice(list(pick.catalog.dates))]
    return TEXT | {"audience": who}


def send_vouchers(pick: Picker) -> Json:
    numbers = pick.rng.sample(range(10**6), pick.rng.randint(1, 3))
    lines = [f"Gil Friend <friend{number}@example.org>" for number in numbers]
    return create_voucher(pick) | {"recipients": "\n".join(lines)}


def schedule_mail(pick: Picker) -> Json:
    times: list[Json] = [{"days_before": 2}, {"days_after": 1}, {"send_at": f"{later(pick)} 12:00"}]
    return TEXT | pick.rng.choice(times) | audience(pick)


# Each tool with its weight.
MESSAGE_CALLS: dict[str, tuple[float, Callable[[Picker], Json]]] = {
    "send_announcement": (1, send_announcement),
    "send_vouchers": (1, send_vouchers),
    "schedule_mail": (0.5, schedule_mail),
}
