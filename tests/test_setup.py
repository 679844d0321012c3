"""Setting an event up to its last detail, and knowing when it is ready."""

import base64

from playwright.sync_api import expect

from rig.client import Client
from rig.organizer import EVENT_PERMISSIONS
from rig.shop import HTTP, Event
from support.app import PASSWORD, sign_in
from support.awkward import add_day_ticket, bundle_of, on_offer, said, tickets
from support.back_office import add_customer, add_membership_type, picture


def problems(app, event):
    return [
        found["problem"] for found in app.call("check_event_readiness", event=event)["problems"]
    ]


def test_a_meal_comes_with_a_ticket_at_its_own_tax_rate(app, live):
    reduced = live.post("taxrules/", name={"en": "Food"}, rate="7.00")["id"]
    meal = live.add_product("Meal", "12.00", tax_rule=reduced, require_bundling=True)
    drink = live.add_product("Drink", "3.00", quota=False)
    ticket = {"event": "live", "item_id": live.ticket}

    unsellable = app.with_approval(
        "set_product_bundles", **ticket, bundles=[{"bundled_item": drink}]
    )
    assert said(unsellable, "Regular ticket can be bought") == ["yes → no"]
    assert on_offer(live) == {}

    app.with_approval("set_product_bundles", **ticket, bundles=[bundle_of(meal, "10.00")])
    assert on_offer(live) == {"Regular ticket": "49.00"}
    made = app.with_approval(
        "create_order", event="live", item=live.ticket, payment="paid", orders=[{"name": "Al"}]
    )
    lines = tickets(live, made["created"]["results"][0]["code"])
    assert [(one["price"], one["tax_rate"]) for one in lines] == [
        ("39.00", "19.00"),
        ("10.00", "7.00"),
    ]
    nested = {"event": "live", "item_id": meal, "bundles": [{"bundled_item": drink}]}
    assert "part of a bundle" in app.refused("invalid_argument", "set_product_bundles", **nested)


def test_the_invoice_sender_waits_even_on_a_draft_and_takes_no_bank_details(app, draft):
    draft.patch("settings/", invoice_generate="True", invoice_address_from_tax_id="12/345")
    for text in ("Pier 7, DE02 1203 0000 0000 2020 51", "Konto 202051, BLZ 12030000"):
        assert "bank" in app.refused(
            "not_allowed", "set_invoice_details", event="draft", street=text
        )
    details = {"name": "Harbour Ltd", "street": "Pier 7", "country": "de", "vat_id": "DE123456789"}
    app.with_approval(
        "set_invoice_details", event="draft", **details, tax_id="", number_prefix="HB-"
    )
    draft.add_order()
    [invoice] = draft.all("invoices/")
    assert (invoice["number"], invoice["invoice_from_name"]) == ("HB-00001", "Harbour Ltd")
    assert (invoice["invoice_from_vat_id"], invoice["invoice_from_tax_id"] or "") == (
        "DE123456789",
        "",
    )


def test_the_approver_sees_the_logo_that_buyers_then_get(app, live, draft, page):
    logo = picture()
    action = app.propose("set_event_image", event="live", image=f"data:image/png;base64,{logo}")
    app.add_operator()
    sign_in(page, f"{app.url}/actions/{action}")
    expect(page.get_by_alt_text("The new picture")).to_have_js_property("naturalWidth", 240)
    page.get_by_role("button", name="Approve and run now").click()
    assert app.ended(action)["state"] == "executed" and "differences" not in app.action(action)
    assert logo not in str(app.action(action))
    stored = live.get("settings/")["logo_image"].partition("/media/")[2]
    assert (app.pretix_folder / "media" / stored).read_bytes() == base64.b64decode(logo)
    app.with_approval("set_event_image", event="live", remove=True)
    assert live.get("settings/")["logo_image"] is None

    app.at_once("set_event_image", event="draft", image=picture(kind="JPEG"), kind="social")
    app.propose("set_event_image", event="draft", image=logo, kind="invoice")
    for image, cause in [
        ("https://example.org/a.png", "fetches none"),
        ("PHN2Zy8+", "not a PNG"),
        (logo[:100], "cut short"),
    ]:
        assert cause in app.refused(
            "invalid_argument", "set_event_image", event="draft", image=image
        )


def test_only_the_approver_gets_the_code_of_a_scanner_that_can_only_scan(
    app, pretix, shop, live, page
):
    other, code = Event(shop, "other"), live.add_order()
    door = live.post("checkinlists/", name="Door", all_products=True)["id"]
    app.add_operator()
    app.run("operator", "add", "admin2", "--password-stdin", stdin=PASSWORD + "\n")
    action = app.propose("create_device", name="Gate 1", events=["live"])
    sign_in(page, f"{app.url}/actions/{action}")
    page.get_by_role("button", name="Approve and run now").click()
    page.get_by_role("button", name="Show the pairing code").click()
    token = page.locator("#code").inner_text()
    assert app.audit()[-1]["event"] == "code_shown"
    kept = [app.action(action), app.call("list_devices"), app.audit(), app.log.read_text()]
    assert token not in str([kept, app.sql("SELECT * FROM steps"), app.sql("SELECT * FROM plans")])

    page.context.clear_cookies()
    sign_in(page, f"{app.url}/actions/{action}", "admin2")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Gate 1")
    expect(page.get_by_role("button", name="Show the pairing code")).to_have_count(0)
    form = {"csrf": page.locator("[name=csrf]").first.input_value()}
    asked = page.request.post(
        f"{app.url}/actions/{action}/0/code", form=form, headers={"Origin": app.url}
    )
    assert asked.status == 403 and "Only the person who approved" in asked.text()

    about = dict.fromkeys(
        ("hardware_brand", "hardware_model", "software_brand", "software_version"), "x"
    )
    paired = HTTP.post(f"{pretix.url}/api/v1/device/initialize", json=about | {"token": token})
    device = {"Authorization": f"Device {paired.json()['api_token']}"}
    scan = f"checkinlists/{door}/positions/{tickets(live, code)[0]['secret']}/redeem/"
    assert HTTP.post(live.url + scan, json={}, headers=device).status_code == 201
    assert HTTP.post(f"{live.url}orders/{code}/mark_canceled/", headers=device).status_code == 403
    assert HTTP.get(f"{other.url}orders/", headers=device).status_code == 403
    assert app.call("list_devices")["results"][0]["initialized"]


def test_readiness_lists_what_stops_a_sale_or_an_entry_and_publishing_shows_it(app, draft):
    draft.patch("", plugins=[])
    draft.patch("settings/", invoice_generate="True", ticket_download=True)
    draft.post("checkinlists/", name="Door", all_products=False, limit_products=[draft.ticket])
    meal = draft.add_product("Meal", "9.00", quota=False, admission=False)
    gala = draft.add_product("Gala", "90.00", bundles=[bundle_of(meal, "9.00")])
    yesterday = add_day_ticket(draft, "Day ticket", "2020-01-01")
    draft.patch(f"quotas/{draft.quota}/", closed=True)
    found = problems(app, "draft")
    assert found == [
        "These are in no quota, so nobody can buy them: Meal.",
        "These are sold out, or their quota is closed: Regular ticket.",
        "These cannot be bought, because something that comes with them is not available: Gala.",
        "No payment plugin is on. pretix will refuse unless manual payment is set up.",
        "Invoices are issued, but have no sender's name or address.",
        "No plugin that makes tickets is on, so buyers have no ticket to download.",
        "No check-in list admits these: Gala, Day ticket.",
        "These are valid only at another time than the event, so the door refuses them: "
        "Day ticket.",
    ]
    assert said(app.call("publish_event", event="draft", dry_run=True), "Note") == found

    for item in (gala, yesterday, meal):
        draft.send("DELETE", f"items/{item}/")
    app.at_once("update_quota", event="draft", quota_id=draft.quota, closed=False)
    app.at_once("set_event_plugins", event="draft", plugins=["banktransfer", "ticketoutputpdf"])
    app.with_approval("set_invoice_details", event="draft", name="Harbour Ltd", street="Pier 7")
    assert app.call("check_event_readiness", event="draft")["ready"]
    app.with_approval("publish_event", event="draft")
    assert on_offer(draft) == {"Regular ticket": "49.00"}


def test_a_series_is_ready_only_with_something_to_buy_on_each_coming_date(app, shop):
    series = Event(shop, "series", has_subevents=True)
    assert "no active date" in problems(app, "series")[0]
    series.add_date()
    series.add_date("2020-01-01T18:00:00Z")
    series.post(
        "subevents/",
        name={"en": "Late"},
        date_from="2031-07-01T18:00:00Z",
        active=True,
        meta_data={},
    )
    [sale] = [one for one in problems(app, "series") if "bought" in one or "Sales" in one]
    assert sale.startswith("No product can be bought for: Late, ")


def shared_calls(shop):
    """A call of each tool that reaches something which all events share."""
    card = shop.post("giftcards/", secret="SHARED1", value="5.00", currency="EUR")["id"]
    customer = {"customer": add_customer(shop, "ida@example.org", "Ida")}
    return {
        "create_gift_card": {"value": 5, "currency": "EUR"},
        "get_gift_card": {"gift_card_id": card},
        "adjust_gift_card": {"gift_card_id": card, "amount": 1},
        "list_memberships": customer,
        "grant_membership": customer | {"membership_type": add_membership_type(shop)},
        "create_device": {"name": "Gate", "events": ["live", "draft"]},
    }


def test_an_agent_that_is_limited_to_some_events_reaches_nothing_beyond_them(
    app, shop, live, draft
):
    hidden = Event(shop, "hidden")
    mine, _ = live.add_order(), hidden.add_order()
    for name, events in {"Mine": ["live"], "Both": ["live", "hidden"], "All": []}.items():
        shop.post("devices/", name=name, all_events=not events, limit_events=events)
    token = app.run("agent", "add", "desk", "--events", "live,draft").stdout.strip()
    app.agent = Client(app.url, token)
    for tool, arguments in shared_calls(shop).items():
        app.refused("not_allowed", tool, **arguments)
        assert (tool in app.agent.tools) == (tool == "create_device")
    app.refused("not_allowed", "create_device", name="Gate", events=["hidden"])
    app.propose("create_device", name="Gate", events=["live"])
    assert [device["name"] for device in app.call("list_devices")["results"]] == ["Mine"]
    found = app.call("find_buyer", search="ada@example.org")
    assert (found["total_matching"], found["results"][0]["code"]) == (1, mine)


def test_a_token_without_the_new_permissions_is_told_which_it_lacks(
    app, organizer, shop, live, draft
):
    code = live.add_order()
    app.restart(PRETIX_API_TOKEN=organizer.new_token(EVENT_PERMISSIONS))
    calls = shared_calls(shop) | {
        "list_devices": {},
        "set_seating_plan": {"event": "draft", "rows": [{"row": "A", "seats": 1}]},
        "refund_order": {"event": "live", "code": code, "amount": 5, "provider": "giftcard"},
    }
    names = {
        "card": "giftcards",
        "refund": "giftcards",
        "member": "customers",
        "device": "devices",
        "plan": "seatingplans",
    }
    doctor = app.run("doctor").stdout
    for tool, arguments in calls.items():
        permission = next(f"organizer.{name}:" for word, name in names.items() if word in tool)
        assert permission in app.refused("not_allowed", tool, **arguments) and permission in doctor
    action = app.approved("set_invoice_details", event="live", name="Harbour Ltd")
    refusal = app.refused("pretix_refused", "execute_pending_action", pending_action_id=action)
    assert (
        "event.settings.invoicing:write" in refusal and "event.settings.invoicing:write" in doctor
    )
    app.with_approval("refund_order", event="live", code=code, amount=5)
