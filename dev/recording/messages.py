"""A typical call of each write of the toolset `messages`."""

from rig.shop import Json

from .shop import Shop

SENDMAIL = "pretix.plugins.sendmail"


def calls(shop: Shop) -> dict[str, Json]:
    """For the event "gala". It also switches on the plugin that scheduled mails need."""
    shop.gala.patch("", plugins=sorted({*shop.gala.get()["plugins"], SENDMAIL}))
    return {
        "send_announcement": {
            "subject": "Neuer Saal",
            "message": "Wir sind im großen Saal: {order_url}",
            "audience": {"items": [shop.gala.ticket], "status": ["paid"]},
        },
        "send_vouchers": {
            "recipients": "Ada Beispiel <ada@example.org>\nida@example.org",
            "item": shop.gala.ticket,
            "tag": "Presse",
            "subject": "Ihre Freikarte",
            "message": "Hier entlang: {voucher_url}",
        },
        "schedule_mail": {
            "subject": "Bald ist es so weit",
            "message": "Wir freuen uns auf Sie.",
            "days_before": 2,
        },
    }
