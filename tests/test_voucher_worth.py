"""What a voucher gives away is what was approved, whatever changes around it."""

import pytest

from rig.client import ToolError
from rig.large import Series

FREE = {"price_mode": "percent", "value": 100, "max_usages": 10}


def call(tool, event="live", **arguments):
    return {"tool": tool, "arguments": {"event": event} | arguments}


def assert_stale(app, action):
    with pytest.raises(ToolError) as refusal:
        app.execute(action)
    assert refusal.value.code == "stale"


def assert_overlap(app, *changes):
    with pytest.raises(ToolError, match="overlap"):
        app.call("propose_changes", title="Both", changes=changes, dry_run=True)


def test_widening_a_quota_rests_on_the_prices_of_the_added_products(app, live):
    vip = live.add_product("VIP", "100.00")
    live.post("vouchers/", code="FREEFREE1", quota=live.quota, **FREE)
    wider = {"quota_id": live.quota, "items": [live.ticket, vip]}
    dearer = call("update_product", item_id=vip, default_price="900.00")
    assert_overlap(app, call("update_quota", **wider), dearer)
    action = app.approved("update_quota", event="live", **wider)
    live.patch(f"items/{vip}/", default_price="900.00")
    assert_stale(app, action)


def test_a_voucher_for_a_quota_rests_on_what_is_in_it(app, live):
    vip = live.add_product("VIP", "900.00")
    wider = call("update_quota", quota_id=live.quota, items=[live.ticket, vip])
    voucher = call("create_voucher", quota=live.quota, **FREE)
    assert_overlap(app, voucher, wider)
    both = app.call("propose_changes", title="Both", changes=[wider, voucher], dry_run=True)
    assert "9000.00 EUR give-away" in both["preview"]
    action = app.approved("create_voucher", **voucher["arguments"])
    live.patch(f"quotas/{live.quota}/", items=[live.ticket, vip])
    assert_stale(app, action)


def test_a_voucher_rests_on_the_prices_of_its_date(app, shop):
    series = Series(shop, "museum")
    prices = {str(series.ticket): "900.00"}
    dearer = call("update_subevent", "museum", subevent_id=series.date, item_prices=prices)
    for date in ({}, {"subevent": series.date}):
        voucher = call("create_voucher", "museum", item=series.ticket, **FREE, **date)
        assert_overlap(app, voucher, dearer)
        both = app.call("propose_changes", title="Both", changes=[dearer, voucher], dry_run=True)
        assert "9000.00 EUR give-away" in both["preview"]
    action = app.approved("create_voucher", **voucher["arguments"])
    own = [{"item": series.ticket, "price": "900.00"}]
    series.patch(f"subevents/{series.date}/", item_price_overrides=own)
    assert_stale(app, action)
