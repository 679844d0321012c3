"""A typical call of each tool that plans a change, and of those that read the mirror."""

from rig.shop import Json

from . import back_office, exports, messages, payments
from .shop import Shop


def calls(shop: Shop) -> dict[str, Json]:
    on_gala = catalog(shop) | orders(shop) | vouchers(shop) | door(shop) | others()
    for toolset in (back_office, exports, messages, payments):
        on_gala |= toolset.calls(shop)
    price = on_gala["update_product"] | {"event": "gala"}
    refund = on_gala["refund_order"] | {"event": "gala"}
    changes = [
        {"tool": "update_product", "arguments": price},
        {"tool": "refund_order", "arguments": refund},
    ]
    return {tool: {"event": "gala"} | own for tool, own in (on_gala | events(shop)).items()} | {
        "propose_changes": {"title": "Regen", "changes": changes},
        # The test runs this call of update_product, and then undoes it.
        "undo_action": price,
        **back_office.calls_without_event(shop),
    }


def events(shop: Shop) -> dict[str, Json]:
    series = {"event": "reihe"}
    return {
        "create_event": {"event": "neu", "name": "Winterball", "date_from": "2031-12-06 20:00"},
        "clone_event": {
            "source_event": "gala",
            "event": "gala32",
            "name": "Hafengala 2032",
            "date_from": "2032-06-01",
        },
        "update_event": {"location": "Speicher", "date_from": "2031-06-02 20:00"},
        "update_event_settings": {"settings": {"max_items_per_order": 4, "hide_sold_out": True}},
        "set_event_plugins": {"plugins": ["banktransfer", "statistics"]},
        "publish_event": {"event": "entwurf"},
        "unpublish_event": {},
        "delete_event": {"event": "entwurf"},
        "create_tax_rule": {"name": "Steuerfrei", "rate": "0"},
        "update_tax_rule": {"tax_rule_id": shop.gala.vat, "rate": "16.5"},
        "delete_tax_rule": {"tax_rule_id": shop.spare_tax},
        "create_subevents": series
        | {"name": "Lesung", "dates": ["2031-07-01 19:00"], "weeks": 2, "quota_size": 40},
        "update_subevent": series
        | {"subevent_id": shop.date, "item_prices": {str(shop.series.ticket): "39"}},
        "delete_subevent": series | {"subevent_id": shop.empty_date},
    }


def catalog(shop: Shop) -> dict[str, Json]:
    ticket, shirt = {"item_id": shop.gala.ticket}, {"item_id": shop.shirt}
    return {
        "create_product": {"name": "Stehplatz", "default_price": "19", "admission": True},
        "update_product": ticket | {"default_price": "59"},
        "delete_product": {"item_id": shop.box},
        "create_product_variation": shirt | {"value": "Mittel"},
        "update_product_variation": shirt | {"variation_id": shop.size, "default_price": "15"},
        "set_product_addons": ticket | {"addons": [{"addon_category": shop.extras}]},
        "create_quota": {"name": "Empore", "size": 50, "items": [shop.gala.ticket]},
        "update_quota": {"quota_id": shop.box_quota, "size": 1200},
        "delete_quota": {"quota_id": shop.box_quota},
        "create_category": {"name": "Andenken"},
        "update_category": {"category_id": shop.extras, "name": "Buffet"},
        "delete_category": {"category_id": shop.extras},
        "create_question": {"question": "Anreise", "type": "C", "options": ["Bahn", "Rad"]},
        "update_question": {"question_id": shop.question, "options": ["Fisch", "Suppe"]},
        "delete_question": {"question_id": shop.question},
        "create_discount": {"name": "Paar", "percent": "7.5", "min_count": 2},
        "update_discount": {"discount_id": shop.discount, "percent": "20"},
        "delete_discount": {"discount_id": shop.discount},
    }


def orders(shop: Shop) -> dict[str, Json]:
    paid, pending, asking = {"code": "ZAHLT"}, {"code": "WARTE"}, {"code": "FRAGE"}
    guest = {"name": "Eva Gast", "email": "eva@example.org", "quantity": 2}
    return {
        "create_order": {"item": shop.gala.ticket, "orders": [guest]},
        "update_order": paid | {"email": "neu@example.org", "invoice_address": {"city": "Kiel"}},
        "change_order": paid | {"change": [{"position_id": shop.ticket, "item": shop.box}]},
        "edit_attendee": {"position_id": shop.ticket, "attendee_name": "Eva Gast"},
        "add_order_comment": paid | {"comment": "Kommt später."},
        "resend_order_email": paid,
        "extend_payment_deadline": pending | {"expires": "2031-05-20"},
        "approve_order": asking,
        "deny_order": asking,
        "reactivate_order": {"code": "WEG99"},
        "reissue_invoice": paid,
        "mark_order_paid": pending,
        "cancel_order": paid | {"cancellation_fee": "9"},
        "cancel_orders": {"event": "reihe", "subevent": shop.date, "refund": "manual"},
        "refund_order": paid | {"amount": "20"},
        "settle_refund": {"code": "RETUR", "refund_id": 1, "outcome": "done"},
    }


def vouchers(shop: Shop) -> dict[str, Json]:
    voucher = {"voucher_id": shop.voucher}
    return {
        "create_voucher": {"code": "FREUNDE", "item": shop.gala.ticket, "max_usages": 3},
        "create_vouchers_batch": {
            "codes": ["HELFER1", "HELFER2"],
            "price_mode": "subtract",
            "value": "5",
        },
        "update_voucher": voucher | {"value": "60", "max_usages": 2},
        "disable_voucher": voucher,
        "delete_voucher": voucher,
    }


def door(shop: Shop) -> dict[str, Json]:
    ticket, entrance = {"position_id": shop.ticket}, {"checkin_list_id": shop.door}
    return {
        "create_checkin_list": {"name": "Logen", "limit_products": [shop.box]},
        "update_checkin_list": entrance | {"include_pending": True},
        "delete_checkin_list": entrance,
        "check_in_attendee": entrance | ticket,
        "block_ticket": ticket,
        "unblock_ticket": {"position_id": shop.blocked_ticket},
        "reissue_ticket": ticket,
        "send_waiting_list_voucher": {"entry_id": shop.waiting},
    }


def others() -> dict[str, Json]:
    return {
        "send_lifecycle_nudge": {
            "trigger_event": "payment_due",
            "channels": ["email"],
            "subject": "Bitte überweisen",
            "message": "Hier entlang: {order_url}",
            "repeat_until": "2027-06-01",
        },
        "sales_summary": {"by_item": True},
        "sales_report": {"group_by": "tax_rate"},
        "list_open_balances": {},
    }
