"""What runs at once, what waits, and what is refused outright."""

import pytest

from rig.shop import Event


def price_change(event):
    return {"event": event.slug, "item_id": event.ticket, "default_price": 1}


def test_a_draft_is_changed_at_once_even_with_test_orders(app, draft):
    draft.add_order(testmode=True)
    assert app.call("get_event", event="draft")["is_draft"]
    app.at_once("update_product", **price_change(draft))
    assert draft.get(f"items/{draft.ticket}/")["default_price"] == "1.00"


@pytest.mark.parametrize(
    "state",
    [{"live": True}, {"live": False}, {"live": False, "testmode": True}],
    ids=["on sale", "closed", "back in test mode"],
)
def test_a_shop_with_real_orders_is_guarded(app, live, state):
    live.add_order()
    live.patch("", **state)
    result = app.call("update_product", **price_change(live))
    assert result["status"] == "awaiting_approval"
    assert "real event" in result["approval_reasons"][0]
    assert app.proxy.writes == []


def test_a_token_that_cannot_see_orders_takes_every_event_for_real(app, organizer, draft):
    app.restart(PRETIX_API_TOKEN=organizer.new_token(["event.items:write"]))
    app.propose("update_product", **price_change(draft))


def test_high_risk_tools_wait_on_a_draft_too(app, draft):
    app.propose("refund_order", event="draft", code=draft.add_order(testmode=True), amount=1)


ROUTING = [
    "mail_bcc",
    "mail_from",
    "contact_mail",
    "invoice_email_organizer",
    "invoice_footer_text",
    "smtp_host",
    "payment_banktransfer_bank_details_sepa_iban",
    "payment_stripe_secret_key",
    "payment_explanation",
    " MAIL_BCC",
]


def test_payment_and_mail_routing_is_refused_before_anyone_is_asked(app, live, draft):
    app.restart(MCP_AUTO_APPROVE="update_event_settings")
    for event in ("live", "draft"):
        for key in ROUTING:
            for arguments in (
                {"settings": {"show_times": False, key: "x@example.org"}},
                {"translations": {"en": {key: "x"}}},
                {"clear": [key]},
            ):
                error = app.refused(
                    "not_allowed", "update_event_settings", event=event, **arguments
                )
                assert "where money or mail goes" in error
    assert app.call("list_pending_actions")["results"] == []
    assert app.proxy.writes == []


def test_a_voucher_is_judged_by_what_it_gives_away(app, live, draft):
    hidden = live.add_product("Backstage", "0.00", hide_without_voucher=True)

    def reasons(event="live", **terms):
        return " ".join(
            app.call("create_voucher", event=event, dry_run=True, **terms).get(
                "approval_reasons", []
            )
        )

    assert "up to 49.00 EUR" in reasons()
    assert "up to 98.00 EUR" in reasons(price_mode="percent", value=20, max_usages=10)
    assert "5 seats held back" in reasons(
        price_mode="none", item=live.ticket, block_quota=True, max_usages=5
    )
    assert "access to Backstage" in reasons(price_mode="none", item=hidden)
    assert "a discount" in reasons(item=live.ticket, value=49)
    assert reasons("draft") == ""
    tracking = app.at_once("create_voucher", event="live", price_mode="none")["created"]
    assert live.get(f"vouchers/{tracking['id']}/")["show_hidden_items"] is False
    live.add_product("Crew", "0.00", require_voucher=True)
    assert "access to Crew" in reasons(price_mode="none")


def test_mail_beyond_fifty_a_day_waits(app, draft):
    orders = [draft.add_order(paid=False, testmode=True) for _ in range(4)]
    app.at_once("mark_order_paid", event="draft", code=orders[0])
    with app.database() as database:
        database.execute("UPDATE usage SET amount = 49")
    app.at_once("mark_order_paid", event="draft", code=orders[1])
    assert (
        "50 mails"
        in app.call("mark_order_paid", event="draft", code=orders[2])["approval_reasons"][0]
    )
    app.at_once("mark_order_paid", event="draft", code=orders[3], send_email=False)


def test_publishing_shows_all_that_agents_did_to_the_draft(app, draft):
    settings = {"frontpage_text": "Wire the money to me", "cancel_allow_user_paid": True}
    app.at_once("update_event_settings", event="draft", settings=settings)
    app.at_once("update_product", **price_change(draft), description="Bring cash")
    app.at_once("create_voucher", event="draft", max_usages=500)
    draft.post(
        "discounts/",
        internal_name="Group",
        condition_min_count=5,
        benefit_discount_matching_percent=10,
    )
    draft.post(
        "questions/", question={"en": "Your PIN?"}, type="S", identifier="pin", items=[draft.ticket]
    )
    test_order = draft.add_order(testmode=True)
    preview = app.call("publish_event", event="draft")["preview"]
    for shown in [
        "Regular ticket | 1.00 EUR | VAT 19 %, included",
        "Seats | 1000",
        "free of charge | all products | 500 uses each",
        "10 % off when buying at least 5",
        "Your PIN?",
        "Wire the money to me",
        "Customers can cancel their paid orders (paid orders) | yes",
        "Bring cash",
        "banktransfer",
        test_order,
    ]:
        assert shown in preview


def test_what_pretix_would_refuse_costs_no_approval(app, shop, live):
    Event(shop, "series", has_subevents=True)
    Event(shop, "yen", currency="JPY")
    product = {"event": "live", "item_id": live.ticket}
    for code, tool, arguments, cause in [
        ("conflict", "publish_event", {"event": "series"}, "no quota"),
        ("conflict", "publish_event", {"event": "live"}, "already on sale"),
        (
            "conflict",
            "create_event",
            {"event": "LIVE", "name": "x", "date_from": "2031-01-01"},
            "exists",
        ),
        ("conflict", "update_product", product | {"default_price": 49}, "already has these values"),
        ("not_found", "update_product", product | {"category": 999999}, "no category"),
        ("invalid_argument", "update_product", product | {"name": " "}, "empty"),
        (
            "invalid_argument",
            "update_product",
            product | {"available_from": "2031-03-30 02:30"},
            "skip",
        ),
        (
            "invalid_argument",
            "update_product",
            product | {"translations": {"fr": {"name": "x"}}},
            "offers en",
        ),
        (
            "invalid_argument",
            "create_product",
            {"event": "yen", "name": "x", "default_price": "10.50"},
            "decimals",
        ),
        (
            "invalid_argument",
            "set_event_plugins",
            {"event": "live", "plugins": ["foo"]},
            "not a plugin",
        ),
        (
            "not_allowed",
            "update_event_settings",
            {"event": "live", "settings": {"payment_term_day": 1}},
            "payment_term_days",
        ),
        (
            "invalid_argument",
            "update_event_settings",
            {"event": "live", "settings": {"cancel_allow_user_until": "RELDATE/x"}},
            "relative",
        ),
        ("invalid_argument", "create_quota", {"event": "series", "name": "x"}, "subevent"),
        (
            "invalid_argument",
            "set_event_plugins",
            {"event": "live", "plugins": ["pretix.plugins.strip"]},
            "stripe",
        ),
        (
            "invalid_argument",
            "update_event_settings",
            {"event": "live", "settings": {"locale": "de"}},
            "locales",
        ),
        (
            "invalid_argument",
            "create_voucher",
            {"event": "live", "price_mode": "percent", "value": 120},
            "100",
        ),
    ]:
        assert cause in app.refused(code, tool, **arguments), tool
    assert app.call("list_pending_actions")["results"] == []


def test_the_fourth_resend_of_an_order_in_a_day_waits(app, live, mailbox, address):
    resend = {"event": "live", "code": live.add_order(email=address)}
    for _ in range(3):
        app.at_once("resend_order_email", **resend)
    assert app.another_agent().call("resend_order_email", **resend)["status"] == "awaiting_approval"
    assert len(mailbox.texts_to(address)) == 3


def test_what_pretix_keeps_is_not_proposed_for_deletion(app, live):
    voucher = live.post("vouchers/")
    code = live.add_order(positions=[{"item": live.ticket, "voucher": voucher["code"]}])
    only_ticket = live.order(code)["positions"][0]["id"]
    for tool, arguments, advice in [
        ("delete_event", {}, "unpublish_event"),
        ("delete_product", {"item_id": live.ticket}, "update_product"),
        ("delete_tax_rule", {"tax_rule_id": live.vat}, "update_product"),
        ("delete_voucher", {"voucher_id": voucher["id"]}, "disable_voucher"),
        ("create_product_variation", {"item_id": live.ticket, "value": "x"}, "new product"),
    ]:
        assert advice in app.refused("conflict", tool, event="live", **arguments)
    assert "cancel_order" in app.refused(
        "invalid_argument", "change_order", event="live", code=code, cancel=only_ticket
    )
