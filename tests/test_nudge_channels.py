"""Email, SMS and push, each checked by an implementation other than ours."""

import base64
import json
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from twilio.rest import Client as TwilioClient

from rig.process import wait_for
from rig.shop import HTTP
from support.nudging import ACCOUNT, AUTH_TOKEN, SENDER, PushBrowser, call_back, report

PHONE, OTHER_PHONE = "+4915123456789", "+4915123456780"


def test_a_mail_has_both_parts_one_click_unsubscribe_and_a_name_that_stays_text(nudging, live):
    n, name = nudging, "<b>Zoë</b> & {order_url}\r\nBcc: spy@example.org\n.\n\u202eend"
    order = live.order(n.unpaid("zoe", invoice_address={"name": name, "country": "DE"}))
    result = n.send(subject="For {name}", message="Dear {name},\n\npay {order_code}: {order_url}")
    [(to, mail)] = n.postbox.received
    flat = "<b>Zoë</b> & {order_url} Bcc: spy@example.org . end"
    assert (to, mail["To"], mail["Bcc"], mail["Subject"]) == (to, to, None, f"For {flat}")
    assert mail["From"] == "Harbour Events <tickets@example.org>"
    assert mail["List-Unsubscribe"] == f"<{n.postbox.preferences_of(to)}/stop>"
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    text, html = (mail.get_body((kind,)).get_content() for kind in ("plain", "html"))
    assert text.splitlines()[:3] == [f"Dear {flat},", "", f"pay {order['code']}: {order['url']}"]
    assert "<b>" not in html and "Zoë" in html
    assert re.findall('href="(.*?)"', html) == [order["url"], n.postbox.preferences_of(to)]
    seen = json.dumps([result, n.app.action(result["nudge_id"])]) + n.app.log.read_text()
    assert not any(word in seen for word in (order["secret"], order["code"], "zoe@", "Bcc"))


def test_a_bounce_falls_back_to_sms_and_suppresses_only_a_dead_mailbox(nudging):
    n = nudging
    n.unpaid("dead", phone=PHONE)
    n.unpaid("deader")
    n.unpaid("fine", phone=OTHER_PHONE)
    n.postbox.refusals = {
        "dead@example.org": ["550 5.1.1 dead@example.org: no such user"],
        "deader@example.org": ["550 5.1.1 deader@example.org: no such user"],
        "fine@example.org": ["554 5.7.1 Relay access denied"],
    }
    result = n.send(channels=["email", "sms"])
    assert result["sent_by_channel"] == {"email": 1, "sms": 1}
    assert result["failed_reasons"] == {"the mail server answered 550": 1}
    assert (n.reached(), [form["To"] for form in n.provider.forms()]) == (["fine"], [PHONE])
    for name in ("dead", "fine"):
        n.unpaid(name)
    assert n.audience("payment_due", channels=["email"]) == (
        1,
        {"already_nudged": 2, "undeliverable": 2},
    )


def test_a_mail_server_that_is_down_holds_the_nudge_and_loses_nothing(nudging):
    n = nudging
    n.unpaid("ada")
    working = n.app.settings["SMTP_URL"]
    n.app.restart(SMTP_URL=working.replace("smtp:", "smtp+starttls:"))
    nudge = n.start()
    assert "STARTTLS" in wait_for("the hold", lambda: report(n.app, nudge).get("held_up_by"))
    n.app.restart(SMTP_URL=working)
    assert (n.finished(nudge)["sent"], n.reached()) == (1, ["ada"])


def test_an_sms_has_the_shape_that_twilios_own_library_gives_it(nudging):
    n = nudging
    n.unpaid("ada", phone=PHONE, invoice_address={"name": "A&To=+1 Ü", "country": "DE"})
    n.provider.answers = [(429, {"code": 20429})]
    assert n.send(channels=["sms"])["sent_by_channel"] == {"sms": 1}
    form = n.provider.forms()[-1]
    assert re.fullmatch(rf"Hi A&To=\+1 Ü!\nUnsubscribe: {n.app.url}/p/\S+", form["Body"])
    sdk = TwilioClient(ACCOUNT, AUTH_TOKEN)
    sdk.http_client.session.trust_env = False
    sdk.api.base_url = n.provider.url
    sdk.messages.create(
        to=PHONE, from_=SENDER, body=form["Body"], status_callback=form["StatusCallback"]
    )
    assert n.provider.forms()[-1] == form
    ours, theirs = (
        (one.path, one.headers["Authorization"], one.headers["Content-Type"])
        for one in n.provider.requests[-2:]
    )
    assert ours == theirs


def test_signed_callbacks_settle_an_unknown_sms_and_report_a_dead_number(nudging):
    n = nudging
    n.unpaid("ada", phone=PHONE)
    n.provider.answers = [(None, None)]
    nudge = n.start(channels=["sms", "email"])
    assert (n.finished(nudge)["unknown"], len(n.provider.requests), n.reached()) == (1, 1, [])
    url = n.provider.forms()[0]["StatusCallback"]
    assert call_back(url, "wrong", MessageStatus="sent", To=PHONE) == 403
    assert HTTP.post(url, data={"MessageStatus": "sent"}).status_code == 403
    assert report(n.app, nudge)["unknown"] == 1
    assert call_back(url, MessageStatus="sent", To=PHONE, Extra="ü & +") == 204
    assert report(n.app, nudge)["sent_by_channel"] == {"sms": 1}
    for _ in range(2):
        call_back(url, MessageStatus="undelivered", ErrorCode="30006", To=PHONE)
    assert (n.finished(nudge)["sent_by_channel"], n.reached()) == ({"email": 1}, ["ada"])
    n.unpaid("ada", phone=PHONE)
    assert n.audience("payment_due", channels=["sms"])[1]["undeliverable"] == 1


def test_stop_silences_every_channel_until_start(nudging):
    n, inbound = nudging, f"{nudging.app.url}/webhooks/twilio/inbound"
    n.unpaid("ada", phone=PHONE)
    assert call_back(inbound, "wrong", From=PHONE, Body="STOP") == 403
    call_back(inbound, From=PHONE, Body="Please don't stop")
    assert n.audience("payment_due") == (1, {})
    assert call_back(inbound, From=PHONE, Body=" Stop.") == 200
    assert n.audience("payment_due") == (0, {"opted_out": 1})
    call_back(inbound, From=PHONE, Body="weiter", OptOutType="START")
    n.provider.answers = [(400, {"code": 21610, "message": f"{PHONE} is unsubscribed"})]
    assert n.send(channels=["sms", "email"])["skipped_reasons"] == {"opted_out": 1}
    assert (n.reached(), n.audience("payment_due")) == ([], (0, {"opted_out": 1}))


def test_quiet_hours_hold_sms_until_they_end_in_the_events_time_zone(nudging):
    n, now = nudging, datetime.now(ZoneInfo("Europe/Berlin")).replace(second=0, microsecond=0)
    start, end = now - timedelta(minutes=10), now + timedelta(minutes=30)
    n.app.restart(NUDGE_QUIET_HOURS=f"{start:%H:%M}-{end:%H:%M}")
    n.unpaid("owl", phone=PHONE)
    n.unpaid("mailed")
    nudge = n.start(channels=["sms", "email"])
    held = "SELECT due_at FROM deliveries WHERE state = 'queued' AND due_at > queued_at + 600000"
    assert wait_for("the hold", lambda: n.app.sql(held)) == [(end.timestamp() * 1000,)]
    wait_for("the mail", lambda: report(n.app, nudge)["sent"])
    assert (n.reached(), n.provider.requests) == (["mailed"], [])


def test_a_browser_opts_in_to_push_and_can_decrypt_its_message(nudging, live, page):
    n, browser = nudging, PushBrowser(f"{nudging.provider.url}/push/1")
    n.unpaid("ada")
    assert n.audience("payment_due", channels=["push"]) == (0, {"no_channel": 1})
    n.send()
    preferences = n.postbox.preferences_of("ada@example.org")
    # Chromium would ask Google for an endpoint; the rest of the page and its worker are real.
    subscription = json.dumps({"endpoint": browser.subscription["endpoint"], "keys": browser.keys})
    page.add_init_script(
        f"PushManager.prototype.subscribe = async () => ({{toJSON: () => ({subscription})}})"
    )
    page.goto(preferences)
    offered_key = page.locator("#push").get_attribute("data-key")
    page.get_by_role("button", name="Get notifications").click()
    page.get_by_role("button", name="Turn notifications off").wait_for()
    elsewhere = browser.subscription | {"endpoint": f"{n.app.proxy.url}/push"}
    assert HTTP.post(f"{preferences}/push", data=elsewhere).status_code == 400

    order = live.order(n.unpaid("ada"))
    n.provider.answers = [(429, {})]
    n.send(channels=["push", "email"], subject="Pay now", message="Open {order_url}")
    sent = n.provider.requests[-1]
    assert browser.read(sent.body) == {
        "title": "Pay now",
        "body": f"Open {order['url']}",
        "url": order["url"],
        "preferences_url": preferences,
        "preferences_label": "Unsubscribe",
    }
    assert (sent.headers["Content-Encoding"], sent.headers["TTL"]) == ("aes128gcm", "43200")
    token, key = re.fullmatch(r"vapid t=(\S+), k=(\S+)", sent.headers["Authorization"]).groups()
    point = ec.EllipticCurvePublicKey.from_encoded_point(
        ec.SECP256R1(), base64.urlsafe_b64decode(key + "=")
    )
    claims = jwt.decode(token, point, ["ES256"], audience=n.provider.url)
    assert (key, claims["sub"]) == (offered_key, "mailto:ops@example.org")

    n.app.restart(NUDGE_MAX_PER_DAY="3")
    n.unpaid("ada")
    n.provider.answers = [(410, {})]
    assert n.send(channels=["push", "email"])["sent_by_channel"] == {"email": 1}
    assert n.app.sql("SELECT * FROM push_subscriptions") == []


def test_a_subscription_is_taken_from_every_current_browser(nudging):
    """No push message is sent, so none of these hosts is called."""
    nudging.unpaid("ada")
    nudging.send()
    link = nudging.postbox.preferences_of("ada@example.org")
    for endpoint in (
        "https://fcm.googleapis.com/fcm/send/x",
        "https://jmt17.google.com/fcm/send/x",
        "https://updates.push.services.mozilla.com/wpush/v2/x",
        "https://web.push.apple.com/x",
        "https://wns2-par02p.notify.windows.com/w/?token=x",
    ):
        HTTP.post(f"{link}/push", data=PushBrowser(endpoint).subscription)
        assert (endpoint,) in nudging.app.sql("SELECT endpoint FROM push_subscriptions")


def test_an_opt_out_covers_the_person_and_the_number_that_was_texted(nudging):
    n = nudging
    n.unpaid("sam", phone=PHONE)
    n.unpaid("tia", phone=OTHER_PHONE)
    n.send(channels=["sms"])
    links = {form["To"]: form["Body"].split()[-1] for form in n.provider.forms()}
    call_back(f"{n.app.url}/webhooks/twilio/inbound", From=PHONE, Body="STOP")
    HTTP.post(f"{links[OTHER_PHONE]}/stop")
    n.unpaid("sam")
    n.unpaid("tia.work", phone=OTHER_PHONE)
    assert n.audience("payment_due") == (0, {"opted_out": 4})
    assert "You are unsubscribed" in HTTP.get(links[PHONE]).text
    HTTP.post(links[OTHER_PHONE], data={"choice": "service_only"})
    assert n.audience("payment_due") == (1, {"opted_out": 2, "already_nudged": 1})
