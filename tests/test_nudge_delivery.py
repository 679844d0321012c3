"""Approved once, sent once: through changes of mind, faults and crashes."""

import json
from collections import Counter

import pytest

from rig.client import ToolError
from rig.history import Sale, add_sales, ago
from rig.process import wait_for
from rig.proxy import answer_with, drop_answer
from rig.shop import HTTP
from support.app import sign_in
from support.bulk import MANY
from support.nudging import report
from support.taps import follow_without_double_tap

NEXT_WEEK = ago(days=-7).isoformat()


def add_unpaid(organizer, live, count):
    due = {"status": "n", "expires": ago(days=-1)}
    return add_sales(organizer, live, [Sale(fields=due) for _ in range(count)])


def test_the_audience_only_shrinks_between_approval_and_sending(nudging, live):
    n = nudging
    n.unpaid("leaves")
    n.send()
    unsubscribe = n.postbox.received[0][1]["List-Unsubscribe"].strip("<>")
    n.reached()
    codes = {name: n.unpaid(name) for name in ("stays", "pays", "leaves", "moves", "extends")}
    action = n.approved()
    n.unpaid("latecomer")
    live.post(f"orders/{codes['pays']}/mark_paid/")
    live.patch(f"orders/{codes['moves']}/", email="stranger@example.org")
    live.post(f"orders/{codes['extends']}/extend/", expires=str(ago(days=-20).date()))
    assert HTTP.get(unsubscribe).status_code == 200
    assert n.app.sql("SELECT * FROM contacts") == []
    one_click = {"List-Unsubscribe": (None, "One-Click")}
    assert (
        HTTP.post(
            unsubscribe, files=one_click, headers={"Origin": "https://mail.example"}
        ).status_code
        == 200
    )
    n.app.execute(action)
    assert n.app.execute(action)["replayed"]
    skipped = {"no_longer_applies": 2, "opted_out": 1, "contact_changed": 1}
    assert n.finished(action)["skipped_reasons"] == skipped
    assert n.reached() == ["stays"]


def test_two_approved_nudges_reach_one_order_once(nudging):
    n = nudging
    n.unpaid("ada")
    actions = [n.approved(subject=subject) for subject in ("One", "Two")]
    for action in actions:
        n.app.execute(action)
    assert sorted(n.finished(action)["sent"] for action in actions) == [0, 1]
    assert n.reached() == ["ada"]


def test_kill_9_among_many_sends_loses_nobody_silently_and_repeats_nobody(nudging, organizer, live):
    n = nudging
    add_unpaid(organizer, live, MANY)
    # The worst moment: the mail has arrived, and the server has not heard so.
    n.postbox.on_receipt = lambda: len(n.postbox.received) == MANY // 4 and n.app.process.kill()
    nudge = n.start()
    n.app.process.wait(120)
    n.app.start()
    wait_for("more mails", lambda: len(n.postbox.received) > MANY // 2, 120)
    n.app.kill()
    n.app.start()
    result, arrived = n.finished(nudge, 180), Counter(n.postbox.recipients())
    assert set(arrived.values()) == {1}
    assert result["sent"] + result["unknown"] == MANY
    assert 1 <= result["unknown"] <= 2
    assert result["sent"] + 1 <= len(arrived) <= MANY
    assert result["failed_reasons"] == {"the server stopped while sending": result["unknown"]}


def test_a_standing_rule_sends_as_people_qualify_and_stops_at_its_cap(nudging):
    n = nudging
    n.app.restart(MIRROR_SYNC_SECONDS="1")
    nudge = n.start(repeat_until=NEXT_WEEK, max_recipients=3)
    assert "up to 3 customers" in n.app.action(nudge)["preview"]
    assert report(n.app, nudge)["state"] == "standing"
    n.forgetful("first")
    wait_for("the first mail", n.postbox.recipients)
    for name in ("b", "c", "d", "e"):
        n.forgetful(name)
    result = n.finished(nudge)
    assert (result["state"], result["sent"], len(n.reached())) == ("finished", 3, 3)


def test_a_standing_rule_ends_by_time_agent_operator_or_revocation(nudging, page):
    n, app = nudging, nudging.app
    app.restart(MIRROR_SYNC_SECONDS="1")
    by_agent, by_operator = (n.start(repeat_until=NEXT_WEEK, subject=text) for text in "ab")
    by_time = n.start(repeat_until=ago(seconds=-4).isoformat())
    other = app.another_agent()
    proposal = other.call("send_lifecycle_nudge", **n.arguments(repeat_until=NEXT_WEEK))
    app.run("approve", by_revocation := proposal["pending_action_id"], "--run")
    with pytest.raises(ToolError, match="Another agent"):
        other.call("stop_nudge", nudge_id=by_agent)
    app.run("agent", "revoke", "other")
    app.call("stop_nudge", nudge_id=by_agent)
    app.add_operator()
    sign_in(page, f"{app.url}/nudges/{by_operator}")
    follow_without_double_tap(page, "Stop this nudge", "Yes, stop it")
    assert report(app, by_operator)["state"] == "standing"
    page.get_by_role("button", name="Yes, stop it").click()
    page.get_by_text("stopped by olga").wait_for()
    states = [n.finished(one)["state"] for one in (by_time, by_agent, by_operator, by_revocation)]
    assert states == ["finished", "stopped", "stopped", "stopped"]
    assert sum(record["event"] == "nudge_stopped" for record in app.audit()) == 3


def test_the_pause_switch_holds_a_nudge_and_stopping_drops_the_rest(nudging, organizer, live):
    n = nudging
    add_unpaid(organizer, live, 5)
    n.postbox.on_receipt = lambda: n.app.run("pause")
    nudge = n.start()
    held = wait_for("the pause", lambda: (r := report(n.app, nudge))["sent"] and r)
    assert (held["queued"], held["held_up_by"]) == (4, "A person has paused all changes.")
    assert "the nudge sends nothing more" in n.app.run("stop", nudge).stdout
    n.app.run("resume")
    assert n.finished(nudge)["skipped_reasons"] == {"stopped": 4}
    assert len(n.reached()) == 1


def test_each_recipient_gets_one_voucher_even_if_pretix_falters(nudging, live):
    n = nudging
    for name in ("a", "b", "c"):
        n.expired(name)
    action = n.approved("order_expired", message="{voucher_code}", discount_incentive_pct=20)
    n.app.proxy.inject("POST", "/vouchers/", drop_answer)
    n.app.proxy.inject("POST", "/vouchers/", answer_with(502))
    n.postbox.refusals["b@example.org"] = ["451 4.7.1 greylisted"]
    seen = [n.app.execute(action), n.finished(action), n.app.call("list_vouchers", event="live")]
    vouchers = live.all("vouchers/")
    codes = {name: n.postbox.texts_to(f"{name}@example.org")[0].split()[0] for name in "abc"}
    assert sorted(codes.values()) == sorted(voucher["code"] for voucher in vouchers)
    for voucher in vouchers:
        terms = [voucher[key] for key in ("price_mode", "value", "max_usages", "budget")]
        assert terms == ["percent", "20.00", 1, "9.80"]
        assert voucher["valid_until"][:10] in (str(ago(days=-d).date()) for d in (13, 14, 15))
        assert voucher["code"] not in json.dumps(seen) + n.app.log.read_text()
    live.add_order(email="a@example.org", positions=[{"item": live.ticket, "voucher": codes["a"]}])
    result = report(n.app, action)
    assert result["nudged"] == {"people": 3, "conversions": 1, "revenue": "39.20"}
    assert result["vouchers_redeemed"] == 1
    assert "lift" not in result


def test_lift_is_measured_against_the_holdout_and_outlives_the_purge(nudging, organizer, live):
    n = nudging
    codes = add_unpaid(organizer, live, 30)
    result = n.send(holdout_pct=34)
    assert (result["sent"], result["held_out"]) == (20, 10)
    mailed = set(n.postbox.recipients())
    nudged = [code for code in codes if live.order(code)["email"] in mailed]
    for code in [*nudged[:12], next(code for code in codes if code not in nudged)]:
        live.post(f"orders/{code}/mark_paid/", send_email=False)
    result = report(n.app, result["nudge_id"])
    assert result["nudged"] == {"people": 20, "conversions": 12, "revenue": "588.00"}
    assert result["holdout"] == {"people": 10, "conversions": 1, "revenue": "49.00"}
    assert result["lift"] == {"points": 50.0, "low": 12.8, "high": 69.9, "is_significant": True}
    with n.app.database() as database:
        assert "@example.org" not in "".join(database.iterdump())
    n.app.sql("UPDATE deliveries SET sent_at = sent_at - 91 * 86400000")
    n.app.restart()
    linked = "SELECT 1 FROM deliveries WHERE person IS NOT NULL OR occasion IS NOT NULL"
    wait_for("the purge", lambda: not n.app.sql(linked))
    later = report(n.app, result["nudge_id"])
    assert (later["nudged"], later["lift"]) == (result["nudged"], result["lift"])
    assert n.audience("payment_due") == (9, {"already_nudged": 8})


def test_a_rule_that_runs_nudges_unasked_still_meets_the_mail_budget(nudging, organizer, live):
    n = nudging
    n.app.restart(MCP_AUTO_APPROVE="send_lifecycle_nudge")
    add_unpaid(organizer, live, 51)
    n.app.propose("send_lifecycle_nudge", **n.arguments())
    nudge = n.app.at_once("send_lifecycle_nudge", **n.arguments(max_recipients=2))["created"]["id"]
    assert n.finished(nudge)["left_out"] == {"over_cap": 49}


def test_an_invitation_waits_for_the_shop_and_its_rule_ends_with_the_event(nudging, live):
    n = nudging
    n.app.restart(MIRROR_SYNC_SECONDS="1")
    n.expired("ada")
    live.patch("", live=False)
    rule = {"repeat_until": NEXT_WEEK, "discount_incentive_pct": 10, "message": "{voucher_url}"}
    nudge = n.start("order_expired", **rule)
    wait_for("the hold", lambda: report(n.app, nudge).get("held_up_by") == "The shop is offline.")
    live.patch("", date_from=ago(days=2).isoformat())
    assert n.finished(nudge)["skipped_reasons"] == {"no_longer_applies": 1}
    assert n.reached() == [] == live.all("vouchers/")
