"""A typical call of the tool that makes exports."""

from rig.shop import Json

from .shop import Shop


def calls(shop: Shop) -> dict[str, Json]:
    options = {"items": [shop.gala.ticket]}
    return {
        "create_export": {
            "event": "gala",
            "exporter": "orderlist",
            "period": "2031-03",
            "options": options,
        }
    }
