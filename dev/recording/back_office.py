"""A typical call of each tool for gift cards, seats, memberships and set-up."""

from rig.shop import Json

from .shop import Shop

# One transparent pixel.
PICTURE = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


def calls(shop: Shop) -> dict[str, Json]:
    meal = {"bundled_item": shop.meal, "designated_price": "12,50"}
    return {
        "block_seats": {"event": "oper", "rows": ["A"]},
        "set_seating_plan": {
            "event": "oper",
            "rows": [{"row": "A", "seats": 3, "category": "Parkett"}],
        },
        "set_product_bundles": {"item_id": shop.gala.ticket, "bundles": [meal]},
        "set_invoice_details": {"name": "Hafen GmbH", "vat_id": "DE123456789", "country": "DE"},
        "set_event_image": {"image": PICTURE},
        # The test first lets this ticket in, with the typical call of check_in_attendee.
        "undo_checkin": {"position_id": shop.ticket},
    }


def calls_without_event(shop: Shop) -> dict[str, Json]:
    return {
        "create_gift_card": {
            "value": "50",
            "currency": "EUR",
            "send_to": "eva@example.org",
            "event": "gala",
        },
        "adjust_gift_card": {"gift_card_id": shop.card, "amount": "-7,50"},
        "grant_membership": {"customer": shop.customer, "membership_type": shop.membership_type},
        "create_device": {"name": "Tor 1", "events": ["gala"]},
    }
