"""No default answer is above 32 kB, and what is cut can be had."""

import json
import re

from django_scopes import scopes_disabled

from rig.process import wait_for


def size(answer):
    return len(json.dumps(answer, separators=(",", ":"), ensure_ascii=False).encode())


def pages(app, tool, **arguments):
    found = [app.call(tool, **arguments)]
    while "next_cursor" in found[-1]:
        found.append(app.call(tool, **arguments, cursor=found[-1]["next_cursor"]))
    assert max(map(size, found)) <= 32_000, tool
    assert len(found) > 1, f"{tool} was not put to the test"
    return found


def test_a_list_fits_unless_a_limit_asks_for_more(app, draft):
    made = [
        draft.post("categories/", name={"en": "C"}, description={"en": "ä" * 1000})["id"]
        for _ in range(35)
    ]
    found = pages(app, "list_categories", event="draft")
    assert sorted(row["id"] for page in found for row in page["results"]) == made
    assert 55_000 < size(app.call("list_categories", event="draft", limit=50)) < 61_000


def test_every_ticket_of_a_large_order_can_be_read(app, live):
    code = live.add_order(tickets=150)
    found = pages(app, "get_order", event="live", code=code)
    numbers = [ticket["positionid"] for page in found for ticket in page["positions"]]
    assert numbers == list(range(1, 151))
    first = found[0]
    assert (first["ticket_count"], len(first["payments"])) == (150, 1)
    assert (
        f'of 150. For the rest, call get_order with cursor "{first["next_cursor"]}"'
        in first["truncated"]
    )
    assert "truncated" not in found[-1]


def test_every_code_of_a_large_batch_can_be_read(app, draft):
    codes = [f"PRESS-{number:04}-SUMMER" for number in range(1000)]
    action = app.call("create_vouchers_batch", event="draft", codes=codes)["pending_action_id"]
    assert app.ended(action)["state"] == "executed"
    result = app.execute(action)
    assert size(result) <= 32_000 and result["created"]["count"] == 1000
    [cursor] = re.findall(r'call get_pending_action with cursor "(.+)"', result["truncated"])
    seen = result["created"]["results"]
    while cursor:
        page = app.action(action, cursor=cursor)
        assert size(page) <= 32_000
        seen += page["result"]["created"]["results"]
        cursor = page.get("next_cursor")
    assert [voucher["code"] for voucher in seen] == codes


def test_every_line_of_a_long_preview_can_be_read(app, live):
    guests = "Email\n" + "\n".join(f"guest{number}@example.org" for number in range(500))
    trial = app.call("create_order", event="live", guest_list=guests, dry_run=True)
    assert size(trial) <= 32_000 and "dry runs of smaller parts" in trial["preview"]
    page = app.call("create_order", event="live", guest_list=guests)
    action, text = page["pending_action_id"], page["preview"]
    while line := re.search(r"preview_from_line (\d+)\.$", page["preview"]):
        assert size(page) <= 32_000
        page = app.action(action, preview_from_line=int(line[1]))
        text += "\n" + page["preview"]
    for heading in (r"^(\d+)\. ", r"^Request details of (\d+):"):
        assert list(map(int, re.findall(heading, text, re.M))) == list(range(1, 501))


def test_all_that_a_stopped_action_left_undone_can_be_read(app, live):
    guests = "Email\n" + "\n".join(f"guest{number}@example.org" for number in range(500))
    action = app.approved("create_order", event="live", guest_list=guests)
    app.in_background(action)
    wait_for("the first order", lambda: live.get("orders/")["count"])
    assert size(app.call("withdraw_pending_action", pending_action_id=action)) <= 32_000
    found = pages(app, "get_pending_action", pending_action_id=action)
    unfinished = [change["missing"][0] for page in found for change in page["unfinished"]]
    assert len(set(unfinished)) == len(unfinished) == 500 - live.get("orders/")["count"]


def test_a_shop_with_hundreds_of_products(app, organizer, live):
    from pretix.base import models

    with scopes_disabled():
        event = models.Event.objects.get(organizer__slug=organizer.slug, slug="live")
        name = "A product whose name says at some length what it is good for, and for whom"
        items = [event.items.create(name=f"{name} {n}", default_price=1).pk for n in range(300)]
        shirt = event.items.create(name="Shirt", default_price=1)
        sizes = [shirt.variations.create(value=f"{name} {n}", position=n).pk for n in range(300)]
    found = pages(app, "get_product", event="live", item_id=shirt.pk)
    assert [size["id"] for page in found for size in page["variations"]] == sizes

    readiness = app.call("check_event_readiness", event="live")
    assert not readiness["ready"] and size(readiness) <= 32_000

    door = live.post("checkinlists/", name="Door", all_products=False, limit_products=items)["id"]
    found = pages(app, "get_checkin_status", event="live", checkin_list_id=door)
    assert sorted(item["id"] for page in found for item in page["items"]) == items

    live.add_quota("All", items)
    live.add_order_of([{"item": item} for item in items])
    found = pages(app, "sales_summary", event="live", by_item=True)
    assert sorted(row["item"] for page in found for row in page["by_item"]) == items
    assert found[0]["rows_left_off"] == 300 - len(found[0]["by_item"])
    assert "rows_left_off" not in found[-1]


def test_long_texts_are_left_out_of_the_settings_and_named(app, draft):
    texts = {"frontpage_text": "a" * 20_000, "checkout_success_text": "b" * 15_000}
    draft.patch("settings/", **{key: {"en": text} for key, text in texts.items()})
    settings = app.call("get_event_settings", event="draft")
    assert size(settings) <= 32_000 and "left out: frontpage_text." in settings["truncated"]
    assert settings["checkout_success_text"] == texts["checkout_success_text"]
    assert app.call("get_event_settings", event="draft", keys=list(texts)) == texts
