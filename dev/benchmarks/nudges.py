"""Nudges by email, each with its read of the order from pretix, to a local SMTP server."""

import time

from rig.history import Sale, add_sales, ago
from rig.process import wait_for
from rig.shop import Event
from rig.stage import Stage

from .bench import hold, peak_mb, tell
from .sales import first_sync


def seconds_for(here: Stage, count: int) -> float:
    organizer, shop = here.organizer()
    event = Event(shop, "fair")
    due = {"status": "n", "expires": ago(days=-2)}
    add_sales(organizer, event, [Sale(ago(minutes=60 + n), fields=due) for n in range(count)])
    mail = {"SMTP_URL": f"smtp://127.0.0.1:{here.mailbox.port}", "MAIL_FROM": "a@example.org"}
    server, agent = here.server(organizer, NUDGE_SENDS_PER_MINUTE="60000", **mail)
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
    tell(f"{count} emails: proposal, s", time.perf_counter() - started)
    here.mailbox.received.clear()
    started = time.perf_counter()
    server.run("approve", nudge, "--run")
    wait_for("all mails", lambda: len(here.mailbox.received) >= count, seconds=count)
    took = time.perf_counter() - started
    wait_for("the report", lambda: agent.call("get_nudge_report", nudge_id=nudge)["sent"] == count)
    assert len({to for to, _ in here.mailbox.received}) == len(here.mailbox.received) == count
    tell("  sending, s", took)
    hold("  peak memory, MB", peak_mb(server), most=80)
    server.stop()
    return took


def run(here: Stage) -> None:
    small, large = seconds_for(here, 1_000), seconds_for(here, 10_000)
    hold("Time for one email at 10,000 ÷ at 1,000", large / small / 10, most=1.25)
