"""Changes do what their previews say, also off the beaten track."""

import pytest

from rig.shop import Event


@pytest.fixture
def series(shop):
    return Event(shop, "series", has_subevents=True, live=False)


def tickets(event, code):
    return event.order(code)["positions"]


def test_an_earlier_refund_cannot_take_a_total_below_zero(app, series):
    off, on = series.add_date(), series.add_date()
    both = [{"item": series.ticket, "subevent": date} for date in (off, on)]
    single, bulk = (series.add_order(positions=both) for _ in range(2))
    for code in (single, bulk):
        app.with_approval("refund_order", event="series", code=code, amount=60)
    result = app.with_approval(
        "change_order", event="series", code=single, cancel=tickets(series, single)[0]["id"]
    )
    assert "38.00 EUR left to pay back" in result["preview"]
    app.with_approval("cancel_orders", event="series", subevent=off, refund="manual")
    assert [series.order(code)["total"] for code in (single, bulk)] == ["0.00", "0.00"]
    assert [refund["amount"] for refund in series.order(bulk)["refunds"]] == ["60.00", "38.00"]


def test_the_present_address_does_not_void_the_barcodes(app, live):
    code = live.add_order()
    barcode = tickets(live, code)[0]["secret"]
    same = {"event": "live", "code": code, "email": "ADA@example.org"}
    app.refused("conflict", "update_order", **same)
    assert (
        "Mail: None" in app.with_approval("update_order", **same, phone="+49 30 901820")["preview"]
    )
    assert tickets(live, code)[0]["secret"] == barcode
    assert "ISO" in app.refused(
        "invalid_argument", "update_order", **same, invoice_address={"country": "UK"}
    )


@pytest.mark.parametrize(("paid", "moved"), [("49.00", "60.00"), ("0.00", "0.00")])
def test_a_move_to_a_dearer_date_reprices_only_a_full_price_ticket(app, series, paid, moved):
    usual = series.add_date()
    dear = series.add_date(item_price_overrides=[{"item": series.ticket, "price": "60.00"}])
    code = series.add_order(
        testmode=True, positions=[{"item": series.ticket, "subevent": usual, "price": paid}]
    )
    move = {"position_id": tickets(series, code)[0]["id"], "subevent": dear}
    app.at_once("change_order", event="series", code=code, change=[move])
    assert tickets(series, code)[0]["price"] == moved


def test_an_order_that_a_change_makes_paid_says_so(app, draft):
    code = draft.add_order(testmode=True, paid=False)
    free = {"position_id": tickets(draft, code)[0]["id"], "price": 0}
    assert (
        "pending → paid"
        in app.at_once("change_order", event="draft", code=code, change=[free])["preview"]
    )
    assert draft.order(code)["status"] == "p"


def test_an_included_add_on_stays_free(app, draft, mailbox, address):
    extras = draft.post("categories/", name={"en": "Extras"}, is_addon=True)["id"]
    first, second = (
        draft.add_product(name, "20.00", category=extras, admission=False) for name in "AB"
    )
    draft.post(
        f"items/{draft.ticket}/addons/",
        addon_category=extras,
        min_count=0,
        max_count=1,
        price_included=True,
    )
    order = {"email": address, "tickets": [{"item": draft.ticket}, {"item": first}]}
    result = app.at_once("create_order", event="draft", orders=[order], payment="paid")
    assert "Mail: 2 mails" in result["preview"] and len(mailbox.texts_to(address)) == 2
    code = result["created"]["results"][0]["code"]
    main, addon = (ticket["id"] for ticket in tickets(draft, code))
    change = {"event": "draft", "code": code}
    app.at_once("change_order", **change, change=[{"position_id": addon, "item": second}])
    assert (draft.order(code)["total"], draft.order(code)["status"]) == ("49.00", "p")
    app.refused(
        "invalid_argument", "change_order", **change, change=[{"position_id": main, "item": first}]
    )


def test_a_dates_price_can_be_undone_and_is_never_an_empty_promise(app, series):
    date = {"event": "series", "subevent_id": series.add_date()}
    done = app.at_once("update_subevent", **date, item_prices={series.ticket: 5})
    app.at_once("undo_action", pending_action_id=done["pending_action_id"])
    assert series.get(f"subevents/{date['subevent_id']}/")["item_price_overrides"] == []
    shirt = series.add_product(
        "Shirt", "9.00", quota=False, variations=[{"value": "L", "default_price": "12.00"}]
    )
    assert "would win" in app.refused(
        "invalid_argument", "update_subevent", **date, item_prices={shirt: 5}
    )


def test_end_and_doors_follow_a_start_to_another_day(app, series):
    date = series.add_date(
        "2031-06-02T18:00:00Z",
        date_to="2031-06-02T20:00:00Z",
        date_admission="2031-06-02T17:30:00Z",
    )

    def after_moving_to(start):
        app.at_once("update_subevent", event="series", subevent_id=date, date_from=start)
        return [
            series.get(f"subevents/{date}/")[key][8:16] for key in ("date_admission", "date_to")
        ]

    assert after_moving_to("2031-06-01 20:00") == ["01T17:30", "01T20:00"]
    assert after_moving_to("2031-06-01 20:15") == ["01T17:30", "01T20:00"]


def test_a_bulk_call_in_a_bundle_still_skips_single_orders(app, series):
    date = series.add_date()
    one = [{"item": series.ticket, "subevent": date}]
    changed, plain = (series.add_order(positions=one, paid=False) for _ in range(2))
    changes = [
        {
            "tool": "update_subevent",
            "arguments": {"event": "series", "subevent_id": date, "active": False},
        },
        {"tool": "cancel_orders", "arguments": {"event": "series", "subevent": date}},
    ]
    action = app.approved("propose_changes", title="Storm", changes=changes)
    series.post(f"orders/{changed}/mark_paid/")
    assert app.execute(action)["progress"] == {
        "total": 3,
        "done": 2,
        "skipped": 1,
        "failed": 0,
        "unknown": 0,
    }
    assert [series.order(code)["status"] for code in (changed, plain)] == ["p", "c"]


def test_a_clone_keeps_the_time_of_day_and_the_other_languages_of_its_venue(app, shop):
    source = Event(
        shop, "old", date_from="2031-01-10T18:00:00Z", location={"en": "Pier", "de": "Kai"}
    )
    source.patch("settings/", locales=["en", "de"])
    german = {"de": {"location": "Neu"}}
    app.at_once(
        "clone_event",
        source_event="old",
        event="new",
        name="New",
        date_from="2031-07-10",
        translations=german,
    )
    copy = shop.get("events/new/")
    assert (copy["date_from"], copy["location"]) == (
        "2031-07-10T17:00:00Z",
        {"en": "Pier", "de": "Neu"},
    )


def test_name_parts_are_merged_and_an_answer_can_be_removed(app, draft):
    question = draft.post(
        "questions/", question={"en": "Diet"}, type="S", identifier="diet", items=[]
    )["id"]
    ticket = {
        "item": draft.ticket,
        "attendee_name_parts": {"given_name": "Ada", "family_name": "Old"},
        "answers": [{"question": question, "answer": "Fish", "options": []}],
    }
    code = draft.add_order(testmode=True, positions=[ticket])
    edit = {"event": "draft", "position_id": tickets(draft, code)[0]["id"]}
    assert "given_name" in app.refused(
        "invalid_argument", "edit_attendee", **edit, attendee_name_parts={"full_name": "X"}
    )
    app.at_once(
        "edit_attendee",
        **edit,
        attendee_name_parts={"family_name": "New"},
        answers=[{"question": "diet", "answer": ""}],
    )
    assert [(t["attendee_name"], t["answers"]) for t in tickets(draft, code)] == [("Ada New", [])]


def test_a_line_break_in_a_value_cannot_pass_for_a_line_of_the_preview(app, live):
    product = {"event": "live", "item_id": live.ticket, "dry_run": True}
    preview = app.call("update_product", **product, description="late\nMoney: none\x7f")["preview"]
    assert "late ⏎ Money: none[U+007F]" in preview
    assert "\nMoney:" not in preview


def test_a_bundle_counts_the_seats_that_its_earlier_calls_take_and_free(app, live):
    def call(tool, **arguments):
        return {"tool": tool, "arguments": {"event": "live"} | arguments}

    def guest(name):
        return call("create_order", payment="paid", item=live.ticket, orders=[{"name": name}])

    code = live.add_order()
    live.patch(f"quotas/{live.quota}/", size=1)
    swap = [call("cancel_order", code=code), guest("Bo")]
    app.with_approval("propose_changes", title="Swap", changes=swap)
    assert sorted(order["status"] for order in live.all("orders/")) == ["c", "p"]
    live.patch(f"quotas/{live.quota}/", size=None)
    too_many = [guest("Cy"), call("update_quota", quota_id=live.quota, size=2), guest("Di")]
    app.refused("conflict", "propose_changes", title="Two more", changes=too_many)


def test_no_ticket_of_an_inactive_product_is_put_before_an_approver(app, live):
    press = live.add_product("Press", "1.00", active=False)
    meal = live.add_product("Meal", "9.00", active=False)
    live.post(f"items/{live.ticket}/bundles/", bundled_item=meal, designated_price="9.00", count=1)
    code = live.add_order(positions=[{"item": live.add_product("Day pass", "5.00")}])
    guest = {"event": "live", "payment": "paid", "orders": [{"name": "Bo"}]}
    for name, tool, arguments in [
        ("Press", "create_order", guest | {"item": press}),
        ("Meal", "create_order", guest | {"item": live.ticket}),
        ("Press", "change_order", {"event": "live", "code": code, "add": [{"item": press}]}),
    ]:
        assert f"“{name}” is not active" in app.refused("conflict", tool, **arguments)

    # pretix lets a ticket be changed to one.
    change = {"position_id": tickets(live, code)[0]["id"], "item": press}
    app.with_approval("change_order", event="live", code=code, change=[change])
    activate = {"event": "live", "item_id": press, "active": True}
    changes = [
        {"tool": "update_product", "arguments": activate},
        {"tool": "create_order", "arguments": guest | {"item": press}},
    ]
    app.with_approval("propose_changes", title="Press", changes=changes)
    assert [order["positions"][0]["item"] for order in live.all("orders/")] == [press, press]
