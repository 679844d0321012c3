"""Many dates and products at once, through pretix's ORM: its API would take minutes."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from .history import Sale, add_sales, ago
from .organizer import Organizer
from .shop import Api, Event, Json


@dataclass(frozen=True)
class Size:
    dates: int
    products: int
    orders: int


class Series(Event):
    """A series that can stand in for a single event: what needs a date is for `date`."""

    def __init__(self, organizer: Api, slug: str, *, live: bool = True) -> None:
        super().__init__(organizer, slug, live=live, has_subevents=True)
        self.date = self.add_date(ago(days=-90).isoformat(timespec="minutes"))
        self.quota = self.get("quotas/")["results"][0]["id"]
        if live:
            self.patch("", live=True)

    def post(self, path: str, **body: Any) -> Any:
        if path in ("quotas/", "waitinglistentries/") and "subevent" not in body:
            body["subevent"] = self.date
        return super().post(path, **body)

    def add_order_of(self, positions: list[Json], *, paid: bool = True, **fields: Any) -> str:
        dated = [{"subevent": self.date} | position for position in positions]
        return super().add_order_of(dated, paid=paid, **fields)


def spare_products(organizer: Organizer, store: Event, count: int) -> list[int]:
    """For `grow`. Made ahead, they are older than an event's own, and so fill its first pages."""
    from django_scopes import scopes_disabled
    from i18nfield.strings import LazyI18nString
    from pretix.base.models import Item

    with scopes_disabled():
        shared = {"event": organizer.model.events.get(slug=store.slug), "default_price": 5}
        names = (LazyI18nString({"en": f"Souvenir {number}"}) for number in range(count))
        items = Item.objects.bulk_create(Item(name=name, **shared) for name in names)
    return [item.pk for item in items]


def grow(organizer: Organizer, event: Event, size: Size, spare: list[int]) -> list[int]:
    """Takes the products out of `spare`. Each new date has a quota for the ticket and a check-in
    list, and the orders are spread over them. Returns the ids of these dates.
    """
    from django.db import transaction
    from django_scopes import scopes_disabled
    from i18nfield.strings import LazyI18nString
    from pretix.base.models import CheckinList, Item, Quota, SubEvent

    with scopes_disabled(), transaction.atomic():
        model = organizer.model.events.get(slug=event.slug)
        products = [spare.pop() for _ in range(size.products)]
        Item.objects.filter(pk__in=products).update(event=model, tax_rule_id=event.vat)
        first = ago(days=-100, hours=-3 * model.subevents.count())
        dates = SubEvent.objects.bulk_create(
            SubEvent(
                event=model,
                name=LazyI18nString({"en": "Time slot"}),
                date_from=first.replace(minute=0, second=0, microsecond=0) + timedelta(hours=3 * n),
                active=True,
            )
            for n in range(size.dates)
        )
        model.subevents.filter(pk__gte=dates[0].pk).update(last_modified=ago(days=30))
        quotas = Quota.objects.bulk_create(
            Quota(event=model, subevent=date, name="Seats", size=100) for date in dates
        )
        link = Quota.items.through
        link.objects.bulk_create(link(quota_id=one.pk, item_id=event.ticket) for one in quotas)
        CheckinList.objects.bulk_create(
            CheckinList(event=model, subevent=date, name="Entry") for date in dates
        )
    ids = [date.pk for date in dates]
    sales = (Sale(ago(days=9, minutes=n), subevent=ids[n % len(ids)]) for n in range(size.orders))
    add_sales(organizer, event, sales)
    return ids
