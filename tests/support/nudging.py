"""A server that can nudge, and the far ends of its channels."""

import asyncio
import base64
import json
import math
import re
import secrets
from urllib.parse import parse_qsl

import http_ece
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django_scopes import scopes_disabled
from twilio.request_validator import RequestValidator

from rig.history import ago
from rig.mailbox import Mailbox
from rig.process import wait_for
from rig.proxy import FaultProxy
from rig.shop import HTTP

ACCOUNT, AUTH_TOKEN, SENDER = "AC" + "1" * 32, "twilio-secret", "+15005550006"


def mail_settings(mailbox):
    return {
        "SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}",
        "MAIL_FROM": "Harbour Events <tickets@example.org>",
        "NUDGE_SENDS_PER_MINUTE": "60000",
    }


def report(app, nudge):
    return app.call("get_nudge_report", nudge_id=nudge)


def finished(app, nudge, seconds=60):
    """Returns the report."""
    busy = """SELECT 1 FROM deliveries WHERE nudge = ?1 AND state IN ('queued', 'sending')
        UNION SELECT 1 FROM nudges WHERE id = ?1 AND is_open"""
    wait_for("the nudge's end", lambda: not app.sql(busy, nudge), seconds)
    return report(app, nudge)


def mailed(app, action, seconds=60):
    """Waits for the action's letters, and returns what became of them."""
    busy = "SELECT 1 FROM letters WHERE action_id = ? AND state IN ('queued', 'sending')"
    wait_for("the last letter", lambda: not app.sql(busy, action), seconds)
    return app.action(action)["mail"]


class Postbox(Mailbox):
    """Can refuse a recipient, or act once it holds a mail but before it says so."""

    def __init__(self):
        super().__init__()
        self.refusals, self.on_receipt = {}, lambda: None
        self.before_answer = lambda: asyncio.sleep(0)
        self.most_a_connection = math.inf

    async def handle_MAIL(self, server, session, envelope, address, options):
        session.mails = getattr(session, "mails", 0) + 1
        if session.mails > self.most_a_connection:
            return "421 4.7.0 Too many messages on this connection"
        envelope.mail_from = address
        envelope.mail_options.extend(options)
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals.get(address):
            return self.refusals[address].pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        answer = await super().handle_DATA(server, session, envelope)
        self.on_receipt()
        await self.before_answer()
        return answer

    def recipients(self):
        return sorted(to for to, _ in self.received)

    def preferences_of(self, address):
        return re.search(r"http\S+/p/\S+", self.texts_to(address)[-1])[0]


class Provider(FaultProxy):
    """Stands in for Twilio and a push service. It takes all, unless `answers` says otherwise."""

    def __init__(self):
        super().__init__(upstream_port=None)
        self.requests, self.answers = [], []
        self.inject("POST", "/", self.take, times=-1)

    def take(self, exchange):
        self.requests.append(exchange)
        status, body = self.answers.pop(0) if self.answers else (201, {"sid": "SM1"})
        if status:
            exchange.reply(status, {"Content-Type": "application/json"}, json.dumps(body).encode())

    def forms(self):
        return [dict(parse_qsl(one.body.decode())) for one in self.requests if "2010" in one.path]


def call_back(url, token=AUTH_TOKEN, **fields):
    signature = RequestValidator(token).compute_signature(url, fields)
    return HTTP.post(url, data=fields, headers={"X-Twilio-Signature": signature}).status_code


def unpadded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class PushBrowser:
    def __init__(self, endpoint):
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        point = self.key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        self.keys = {"p256dh": unpadded(point), "auth": unpadded(self.auth)}
        self.subscription = {"endpoint": endpoint} | self.keys

    def read(self, body):
        return json.loads(http_ece.decrypt(body, private_key=self.key, auth_secret=self.auth))


class Nudging:
    def __init__(self, app, live):
        self.app, self.live, self.postbox, self.provider = app, live, Postbox(), Provider()
        self.postbox.controller.start()
        app.settings |= mail_settings(self.postbox) | {
            "TWILIO_ACCOUNT_SID": ACCOUNT,
            "TWILIO_AUTH_TOKEN": AUTH_TOKEN,
            "TWILIO_FROM": SENDER,
            "TWILIO_BASE_URL": self.provider.url,
            "VAPID_SUBJECT": "mailto:ops@example.org",
            "PUSH_EXTRA_ORIGINS": self.provider.url,
            "NUDGE_QUIET_HOURS": "off",
            "NUDGE_CONSENT_QUESTION": "news",
        }
        app.start()

    def close(self):
        self.postbox.controller.stop()
        self.provider.close()

    def unpaid(self, name, days=1, **fields):
        due = {"email": f"{name}@example.org", "expires": ago(days=-days).isoformat()}
        return self.live.add_order(paid=False, **due | fields)

    def forgetful(self, name):
        """An unpaid order that is old enough for a standing reminder."""
        return self.backdate(self.unpaid(name), days=2)

    def backdate(self, code, **span):
        from pretix.base.models import Order

        with scopes_disabled():
            own = Order.objects.filter(code=code)
            assert own.update(datetime=ago(**span), last_modified=ago()) == 1
        return code

    def buyer(self, name, event=None, consents=True, **fields):
        event = event or self.live
        asked = event.all("questions/") or [
            event.post(
                "questions/",
                question={"en": "News?"},
                type="B",
                identifier="news",
                items=[event.ticket],
            )
        ]
        answers = [{"question": asked[0]["id"], "answer": str(consents), "options": []}]
        ticket = {"item": event.ticket, "answers": answers} | fields.pop("ticket", {})
        return event.add_order(email=f"{name}@example.org", positions=[ticket], **fields)

    def expired(self, name, **fields):
        code = self.buyer(name, paid=False, **fields)
        self.live.post(f"orders/{code}/mark_expired/")
        return code

    def arguments(self, trigger="payment_due", **given):
        usual = {"event": "live", "channels": ["email"], "subject": "Hi", "message": "Hi {name}!"}
        return usual | {"trigger_event": trigger} | given

    def audience(self, trigger, event="live", **given):
        found = self.app.call("preview_nudge_audience", event=event, trigger_event=trigger, **given)
        return found["recipients"], found["left_out"]

    def refused(self, code, trigger="payment_due", **given):
        return self.app.refused(code, "send_lifecycle_nudge", **self.arguments(trigger, **given))

    def approved(self, trigger="payment_due", **given):
        return self.app.approved("send_lifecycle_nudge", **self.arguments(trigger, **given))

    def start(self, trigger="payment_due", **given):
        return self.app.execute(self.approved(trigger, **given))["created"]["nudge_id"]

    def finished(self, nudge, seconds=60):
        return finished(self.app, nudge, seconds)

    def send(self, trigger="payment_due", **given):
        return self.finished(self.start(trigger, **given))

    def reached(self):
        """The names of those who got mail since the last look."""
        names = [address.partition("@")[0] for address in self.postbox.recipients()]
        self.postbox.received.clear()
        return names
