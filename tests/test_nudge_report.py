"""Operators see what a nudge did order by order, and agents only count."""

import json

from rig.history import Sale, add_sales, ago
from rig.process import wait_for
from rig.shop import Event
from support.app import sign_in
from support.nudging import report
from support.sessions import session_of

NOTHING = "\N{EN DASH}"


def rows(page):
    cells = [row.locator("td").all_inner_texts() for row in page.locator("#orders tbody tr").all()]
    return {code: (outcome.splitlines()[0], paid) for code, outcome, paid in cells}


def test_the_report_by_order_says_who_got_it_who_paid_and_who_did_not_and_why(nudging, live, page):
    n = nudging
    pays, ignores, early, dead = (n.unpaid(name) for name in ("pays", "ignores", "early", "dead"))
    unreachable = n.unpaid("none", email=None)
    n.postbox.refusals = {"dead@example.org": ["550 5.1.1 no such user"]}
    nudge = n.approved()
    live.post(f"orders/{early}/mark_paid/", send_email=False)
    seen = [n.app.execute(nudge), n.finished(nudge)]
    live.post(f"orders/{pays}/mark_paid/", send_email=False)
    n.app.add_operator()
    sign_in(page, f"{n.app.url}/nudges/{nudge}")
    page.get_by_role("link", name="See it by order").click()
    page.locator("#orders").wait_for()
    assert rows(page) == {
        pays: ("Sent (Email)", "49.00 EUR"),
        ignores: ("Sent (Email)", NOTHING),
        early: ("Skipped: No longer met the trigger, for example after paying", NOTHING),
        dead: ("Failed: the mail server answered 550", NOTHING),
        unreachable: ("Left out: Cannot be reached on these channels", NOTHING),
    }
    assert page.get_by_role("link", name=pays).get_attribute("href").endswith(f"/orders/{pays}/")
    for query, codes in [
        ("show=converted", {pays}),
        ("show=sent", {pays, ignores}),
        ("show=missed", {early, dead, unreachable}),
        (f"order=+{dead.lower()}", {dead}),
        ("show=held_out", set()),
    ]:
        page.goto(f"{n.app.url}/nudges/{nudge}/orders?{query}")
        assert set(rows(page)) == codes, query
    seen += [report(n.app, nudge), n.app.action(nudge), n.app.call("list_nudges", event="live")]
    told = json.dumps([seen, n.app.audit()])
    assert not any(code in told for code in (pays, ignores, early, dead, unreachable))

    n.app.sql("UPDATE nudges SET started_at = started_at - 91 * 86400000")
    n.app.restart()
    wait_for("the purge", lambda: not n.app.sql("SELECT * FROM omissions"))


def test_the_report_pages_through_many_orders(nudging, organizer, live, page):
    n = nudging
    due = {"status": "n", "expires": ago(days=-1)}
    codes = add_sales(organizer, live, [Sale(fields=due) for _ in range(130)])
    nudge = n.send(max_recipients=2)["nudge_id"]
    n.app.add_operator()
    sign_in(page, f"{n.app.url}/nudges/{nudge}/orders")
    page.locator("#orders").wait_for()
    listed = page.locator("#orders a").all_inner_texts()
    with page.expect_navigation():
        page.get_by_role("link", name="More orders").click()
    assert (len(listed), listed + page.locator("#orders a").all_inner_texts()) == (100, codes)
    assert page.get_by_role("link", name="More orders").count() == 0


def test_an_order_of_an_earlier_event_shows_only_to_those_who_may_see_that(nudging, shop):
    n = nudging
    code = n.buyer("ada", Event(shop, "past", date_from=ago(days=300).isoformat()))
    path = f"/nudges/{n.send('lapsed_buyer')['nudge_id']}/orders"
    everything, narrow = (session_of(n.app, name, "viewer") for name in ("all", "narrow"))
    n.app.sql("UPDATE operators SET events = ? WHERE name = 'narrow'", '{"live": "viewer"}')
    assert f"/past/orders/{code}/" in everything.get(path).text
    answer = narrow.get(path)
    assert answer.status_code == 200 and code not in answer.text
