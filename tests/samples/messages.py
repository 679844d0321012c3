import re

from support.nudging import mailed
from support.world import PERSONAL

SENDMAIL = "pretix.plugins.sendmail"


def with_plugin(w):
    w.live.patch("", plugins=list({*w.live.get()["plugins"], SENDMAIL}))


def send_announcement(w):
    order = w.order(email=f"{PERSONAL}{w.unique()}@example.org")
    audience = {"orders": [order["code"]]}
    result = yield {"subject": "Room", "message": "{name}: {order_url}", "audience": audience}
    assert mailed(w.app, result["pending_action_id"])["sent"] == 1
    [mail] = w.mailbox.texts_to(order["email"])
    assert order["url"] in mail


def send_vouchers(w):
    address = f"{PERSONAL}{w.unique()}@example.org"
    result = yield {"recipients": f"{PERSONAL}name <{address}>", "item": w.live.ticket}
    assert mailed(w.app, result["pending_action_id"])["sent"] == 1
    [code] = re.findall(r"voucher=(\w+)", "".join(w.mailbox.texts_to(address)))
    w.personal.append(code)
    assert w.live.get(f"vouchers/{result['created']['results'][0]['id']}/")["code"] == code


def list_scheduled_mails(w):
    with_plugin(w)
    words = {"subject": {"en": "Soon", "de": "Bald"}, "template": {"en": "See {url}"}}
    rule = w.live.post("sendmail_rules/", send_date="2031-05-01T08:00:00Z", **words)
    result = yield {}
    [found] = [one for one in result["results"] if one["id"] == rule["id"]]
    assert (found["send_at"], found["message"]) == ("2031-05-01T10:00:00+02:00", "See {url}")
    assert found["translations"] == {"de": {"subject": "Bald"}}


def schedule_mail(w):
    with_plugin(w)
    result = yield {"subject": "Soon", "message": "Your tickets: {url}", "days_before": 2}
    rule = w.live.get(f"sendmail_rules/{result['created']['id']}/")
    assert (rule["send_offset_days"], rule["send_offset_time"]) == (2, "10:00:00")
