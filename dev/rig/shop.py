"""pretix's REST API, used directly: to build shops, and to check what pretix really holds."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

import httpx2

from .organizer import BANK_TRANSFER

Json = dict[str, Any]


def new_client(base_url: str = "") -> httpx2.Client:
    """Keeps no connection open, since a server may close an idle one just as it is used again."""
    limits = httpx2.Limits(max_keepalive_connections=0)
    return httpx2.Client(base_url=base_url, timeout=120, trust_env=False, limits=limits)


HTTP = new_client()


class Api:
    """Everything under one address of the API."""

    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self.token = token

    def send(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        answer = HTTP.request(
            method,
            self.url + path,
            json=body,
            params=query,
            headers={"Authorization": f"Token {self.token}"},
        )
        if not answer.is_success:
            raise RuntimeError(f"{method} {path}: {answer.status_code} {answer.text[:600]}")
        return answer.json() if answer.content else None

    def get(self, path: str = "", **query: Any) -> Any:
        return self.send("GET", path, **query)

    def post(self, path: str, **body: Any) -> Any:
        return self.send("POST", path, body)

    def patch(self, path: str, **body: Any) -> Any:
        return self.send("PATCH", path, body)

    def all(self, path: str, **query: Any) -> list[Json]:
        rows: list[Json] = []
        for number in range(1, 1000):
            page = self.get(path, page=number, **query)
            rows += page["results"]
            if not page["next"]:
                break
        return rows


class EventApi(Api):
    """An event that exists already."""

    def __init__(self, organizer: Api, slug: str) -> None:
        super().__init__(f"{organizer.url}events/{slug}/", organizer.token)
        self.slug = slug

    def add_order_of(self, positions: list[Json], *, paid: bool = True, **fields: Any) -> str:
        defaults = {
            "email": "ada@example.org",
            "locale": "en",
            "status": "p" if paid else "n",
            "payment_provider": "banktransfer",
            "positions": positions,
        }
        return str(self.send("POST", "orders/", defaults | fields, include="code")["code"])

    def order(self, code: str) -> Json:
        order: Json = self.get(f"orders/{code}/")
        return order


class Event(EventApi):
    """A new event with 19 % VAT, one ticket at 49.00 and a quota for it. Needs `attach()` first."""

    def __init__(self, organizer: Api, slug: str, *, live: bool = True, **fields: Any) -> None:
        super().__init__(organizer, slug)
        start = datetime.now(UTC).replace(hour=8, minute=0, second=0, microsecond=0)
        defaults = {
            "name": {"en": "Harbour Conference"},
            "currency": "EUR",
            "timezone": "Europe/Berlin",
            "date_from": (start + timedelta(days=90)).isoformat(),
            "testmode": not live,
            "plugins": [BANK_TRANSFER],
        }
        self.is_series = organizer.post("events/", slug=slug, **defaults | fields)["has_subevents"]
        self._stock(organizer.url.split("/")[-2], live)

    def _stock(self, organizer_slug: str, live: bool) -> None:
        """Nearly every test needs this, and the API takes far longer than the ORM."""
        from django_scopes import scopes_disabled
        from i18nfield.strings import LazyI18nString
        from pretix.base import models

        with scopes_disabled():
            event = models.Event.objects.get(organizer__slug=organizer_slug, slug=self.slug)
            vat = event.tax_rules.create(
                name=LazyI18nString({"en": "VAT"}), rate=Decimal(19), default=True
            )
            ticket = event.items.create(
                name=LazyI18nString({"en": "Regular ticket"}),
                default_price=Decimal(49),
                tax_rule=vat,
                admission=True,
                personalized=True,
            )
            self.vat: int = vat.pk
            self.ticket: int = ticket.pk
            if not self.is_series:
                quota = event.quotas.create(name="Seats", size=1000)
                quota.items.add(ticket)
                self.quota: int = quota.pk
                if live:
                    event.clean_live()
                    event.live = True
                    event.save(update_fields=["live"])

    def add_product(self, name: str, price: str, *, quota: bool = True, **fields: Any) -> int:
        defaults = {"name": {"en": name}, "tax_rule": self.vat, "admission": True}
        item = self.post("items/", default_price=price, **defaults | fields)
        if quota:
            self.add_quota(name, [item["id"]], variations=[v["id"] for v in item["variations"]])
        return int(item["id"])

    def add_quota(self, name: str, items: list[int], **fields: Any) -> int:
        defaults = {"size": 1000, "variations": []}
        return int(self.post("quotas/", name=name, items=items, **defaults | fields)["id"])

    def add_date(self, start: str = "2031-06-01T18:00:00Z", **fields: Any) -> int:
        defaults = {"name": {"en": "Evening"}, "active": True, "meta_data": {}}
        date = int(self.post("subevents/", date_from=start, **defaults | fields)["id"])
        self.add_quota("Seats", [self.ticket], subevent=date)
        return date

    def add_order(self, *, tickets: int = 1, **fields: Any) -> str:
        usual = [{"item": self.ticket, "attendee_name": "Ada Example"}] * tickets
        return self.add_order_of(fields.pop("positions", usual), **fields)


def organizer_api(pretix_url: str, slug: str, token: str) -> Api:
    return Api(f"{pretix_url}/api/v1/organizers/{slug}/", token)
