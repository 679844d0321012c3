"""A fast nudge reads its orders by the page and sends several at once, and promises no less."""

import asyncio
import json
import time
from collections import Counter

import pytest

from rig.history import Sale, add_sales, ago
from rig.process import wait_for

COUNT = 60


@pytest.fixture
def codes(organizer, live):
    """Of unpaid orders, in the order in which they are reminded."""
    due = {"status": "n", "expires": ago(days=-1)}
    return add_sales(organizer, live, [Sale(ago(minutes=n), fields=due) for n in range(COUNT)])


def test_each_mail_from_a_page_is_about_its_own_order(nudging, live, codes):
    n = nudging
    action = n.approved(message="{order_code} {order_url}")
    live.post(f"orders/{codes[20]}/mark_paid/", send_email=False)
    live.patch(f"orders/{codes[21]}/", email="stranger@example.org")
    n.app.execute(action)
    result = n.finished(action)
    assert result["skipped_reasons"] == {"no_longer_applies": 1, "contact_changed": 1}
    assert result["sent"] == len(n.postbox.received) == COUNT - 2
    for order in live.all("orders/"):
        texts = [text.split()[:2] for text in n.postbox.texts_to(order["email"])]
        assert texts == ([] if order["code"] in codes[20:22] else [[order["code"], order["url"]]])
    assert any("created_before" in path for path in n.app.proxy.paths)


def test_whoever_pays_during_the_mail_before_theirs_gets_none(nudging, live, codes):
    n, paid = nudging, []

    def pay_the_next():
        """Only once that order has been read on a page."""
        if not paid and "created_before" in n.app.proxy.paths[-1]:
            paid.append(codes[len(n.postbox.received)])
            live.post(f"orders/{paid[0]}/mark_paid/", send_email=False)
            time.sleep(0.1)

    n.postbox.on_receipt = pay_the_next
    result = n.send()
    assert (result["sent"], result["skipped_reasons"]) == (COUNT - 1, {"no_longer_applies": 1})
    assert live.order(paid[0])["email"] not in n.postbox.recipients()


def test_a_crash_with_several_in_flight_repeats_none_of_them(nudging, codes):
    n = nudging
    n.app.restart(NUDGE_SENDS_AT_ONCE="4")
    is_full = asyncio.Event()

    async def hold_the_first_four():
        if len(n.postbox.received) == 4:
            n.app.process.kill()
            is_full.set()
        await is_full.wait()

    n.postbox.before_answer = hold_the_first_four
    nudge = n.start()
    n.app.process.wait(60)
    n.app.start()
    result = n.finished(nudge)
    assert (result["sent"], result["unknown"]) == (COUNT - 4, 4)
    assert list(Counter(n.postbox.recipients()).values()) == [1] * COUNT


def test_messages_that_leave_together_count_towards_the_cap(nudging):
    n = nudging
    for _ in range(3):
        n.unpaid("ada")
    n.app.restart(NUDGE_MAX_PER_DAY="3")
    action = n.approved()
    n.app.restart(NUDGE_MAX_PER_DAY="2", NUDGE_SENDS_AT_ONCE="4")
    n.app.execute(action)
    assert n.finished(action)["skipped_reasons"] == {"frequency_cap": 1}
    assert n.reached() == ["ada", "ada"]


def test_a_server_that_takes_three_mails_a_connection_holds_nothing_up(nudging, codes):
    n = nudging
    n.postbox.most_a_connection = 3
    assert n.send()["sent"] == len(set(n.postbox.recipients())) == COUNT
    assert "held up" not in n.app.log.read_text()


def test_the_rate_holds_with_several_at_once_and_when_the_server_says_later(nudging, codes):
    n = nudging
    n.app.restart(NUDGE_SENDS_PER_MINUTE="1", NUDGE_SENDS_AT_ONCE="20")
    n.postbox.refusals = {f"bulk{k}@example.org": ["451 4.7.1 slow down"] for k in range(COUNT)}
    n.start()
    wait_for("the first attempt", lambda: not all(n.postbox.refusals.values()))
    time.sleep(1.5)
    assert sum(not left for left in n.postbox.refusals.values()) == 1


def test_a_slow_page_serves_only_the_order_that_it_was_read_for(nudging, live, codes):
    n, paid = nudging, []

    def pay_meanwhile(exchange):
        answer = exchange.forward()
        paid.append(json.loads(answer[2])["results"][1]["code"])
        live.post(f"orders/{paid[0]}/mark_paid/", send_email=False)
        time.sleep(0.5)
        exchange.reply(*answer)

    n.app.proxy.inject("GET", "created_before", pay_meanwhile)
    assert n.send()["skipped_reasons"] == {"no_longer_applies": 1}
    assert live.order(paid[0])["email"] not in n.postbox.recipients()
