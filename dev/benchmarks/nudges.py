"""Nudges by email to a local SMTP server, against reading each order and then mailing it."""

import asyncio
import smtplib
import time
from typing import Any

from rig.history import Sale, add_sales, ago
from rig.mailbox import Mailbox
from rig.process import wait_for
from rig.shop import Event
from rig.stage import Stage

from .bench import hold, peak_mb, seconds, tell
from .sales import first_sync

# What a mail provider may take to accept one mail.
SLOW_SECONDS = 0.15
AT_ONCE = 10


class SlowMailbox(Mailbox):
    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        await asyncio.sleep(SLOW_SECONDS)
        return await super().handle_DATA(server, session, envelope)


def one_by_one(event: Event, codes: list[str], mailbox: Mailbox) -> None:
    """Asks for no more fields than a mail needs, and writes nothing down."""
    fields = "include=status&include=email&include=url&exclude=customer"
    with smtplib.SMTP("127.0.0.1", mailbox.port) as smtp:
        for code in codes:
            order = event.get(f"orders/{code}/?{fields}")
            smtp.sendmail("a@example.org", order["email"], f"Subject: Order\r\n\r\n{order['url']}")


def measure(here: Stage, mailbox: Mailbox, count: int, at_once: int = 1) -> tuple[float, float]:
    """Seconds for each mail, and for each of the yardstick's."""
    organizer, shop = here.organizer()
    event = Event(shop, "fair")
    due = {"status": "n", "expires": ago(days=-2)}
    sales = [Sale(ago(minutes=60 + n), fields=due) for n in range(count)]
    sample = add_sales(organizer, event, sales)[:100]
    server, agent = here.server(
        organizer,
        SMTP_URL=f"smtp://127.0.0.1:{mailbox.port}",
        MAIL_FROM="a@example.org",
        NUDGE_SENDS_PER_MINUTE="60000",
        NUDGE_SENDS_AT_ONCE=str(at_once),
    )
    first_sync(agent, event)
    started = time.perf_counter()
    nudge = agent.call(
        "send_lifecycle_nudge",
        event="fair",
        trigger_event="payment_due",
        channels=["email"],
        subject="Order {order_code}",
        message="Hello {name}, please pay at {order_url}",
    )["pending_action_id"]
    tell(f"{count} emails, {at_once} at once: proposal, s", time.perf_counter() - started)
    before = seconds(lambda: one_by_one(event, sample, mailbox))
    mailbox.received.clear()
    started = time.perf_counter()
    server.run("approve", nudge, "--run")
    wait_for("all mails", lambda: len(mailbox.received) >= count, seconds=count)
    took = time.perf_counter() - started
    wait_for("the report", lambda: agent.call("get_nudge_report", nudge_id=nudge)["sent"] == count)
    assert len({to for to, _ in mailbox.received}) == len(mailbox.received) == count
    yardstick = (before + seconds(lambda: one_by_one(event, sample, mailbox))) / 2 / len(sample)
    tell("  sending, s", took)
    tell("  one by one it would take, s", yardstick * count)
    hold("  peak memory, MB", peak_mb(server), most=80)
    server.stop()
    return took / count, yardstick


def run(here: Stage) -> None:
    each, yardstick = measure(here, here.mailbox, 1_000)
    tell("  times faster", yardstick / each)
    small, _ = measure(here, here.mailbox, 1_000, AT_ONCE)
    large, yardstick = measure(here, here.mailbox, 10_000, AT_ONCE)
    hold("  times faster", yardstick / large, least=5)
    hold("  time for one email at 10,000 ÷ at 1,000", large / small, most=1.25)
    slow = SlowMailbox()
    slow.controller.start()
    here.servers.callback(slow.controller.stop)
    each, yardstick = measure(here, slow, 1_000, AT_ONCE)
    hold("  times faster, with a slow mail server", yardstick / each, least=5)
