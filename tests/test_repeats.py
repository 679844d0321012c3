"""The proxy that repeats pretix's answers must never give an old one."""

from contextlib import closing

from rig.proxy import FaultProxy
from rig.shop import EventApi, organizer_api
from support.bulk import change_orders
from support.repeats import RepeatingProxy


def test_an_answer_is_repeated_only_to_the_same_asker_and_until_any_write(
    pretix, organizer, live, monkeypatch
):
    asked, ask = [], FaultProxy.ask
    monkeypatch.setattr(FaultProxy, "ask", lambda *request: asked.append(1) or ask(*request))
    code = live.add_order()
    with closing(RepeatingProxy(pretix)) as proxy:
        owner, service = (
            EventApi(organizer_api(proxy.url, organizer.slug, token), "live")
            for token in (organizer.owner_token, organizer.service_token)
        )
        assert owner.order(code) == owner.order(code) == live.order(code)
        assert len(asked) == 1
        service.order(code)
        assert len(asked) == 2
        live.patch(f"orders/{code}/", comment="through the API")
        assert owner.order(code)["comment"] == "through the API"
        change_orders(organizer, [code], comment="through the ORM")
        assert owner.order(code)["comment"] == "through the ORM"
        asked.clear()
        for _ in range(2):
            owner.get(with_availability_for="web")
            owner.get("orders/")
        assert len(asked) == 4, "what depends on the clock is asked each time"
