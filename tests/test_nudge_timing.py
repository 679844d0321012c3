"""A nudge goes out when it is of use, and names the right date."""

from zoneinfo import ZoneInfo

import pytest
from django_scopes import scopes_disabled

from rig.history import ago
from rig.large import Size, grow
from rig.process import wait_for
from rig.shop import Event
from support.app import sign_in
from support.nudging import report

NEXT_WEEK = ago(days=-7).isoformat()


def evening(days):
    return ago(days=-days).astimezone(ZoneInfo("Europe/Berlin")).replace(hour=19, minute=30)


def offer(live, name, **fields):
    live.patch("settings/", waiting_list_enabled=True)
    entry = {"email": f"{name}@example.org", "item": live.ticket, "locale": "en"} | fields
    live.patch(f"quotas/{live.quota}/", size=0)
    entry = live.post("waitinglistentries/", **entry)
    live.patch(f"quotas/{live.quota}/", size=5)
    live.post(f"waitinglistentries/{entry['id']}/send_voucher/")


def test_a_standing_payment_reminder_waits_a_day_or_half_the_term(nudging):
    n = nudging
    n.app.restart(MIRROR_SYNC_SECONDS="1")
    nudge = n.start(repeat_until=NEXT_WEEK)
    fresh = n.unpaid("fresh")
    n.backdate(n.unpaid("early", days=2), hours=23)
    n.backdate(n.unpaid("day", days=2), hours=25)
    n.backdate(n.unpaid("half", days=0.1), hours=3)

    def stands_at(sent, left_out):
        now = report(n.app, nudge)
        return (now["sent"], now["left_out"]) == (sent, left_out)

    wait_for("two mails", lambda: stands_at(2, {"too_early": 2}))
    assert n.reached() == ["day", "half"]
    n.backdate(fresh, days=2)
    wait_for("the third", lambda: stands_at(3, {"too_early": 1}))
    assert n.reached() == ["fresh"]


def test_no_standing_reminder_follows_a_purchase_or_an_offer_at_once(nudging, live):
    n = nudging
    live.patch("", date_from=evening(2).isoformat())
    n.buyer("ada")
    offer(live, "ben")
    for trigger in ("event_upcoming", "waiting_list_offer_expiring"):
        assert n.audience(trigger) == (1, {})
        result = report(n.app, n.start(trigger, repeat_until=NEXT_WEEK))
        assert (result["queued"], result["sent"], result["left_out"]) == (0, 0, {"too_early": 1})


def test_whatever_needs_the_shop_waits_while_it_is_offline(nudging, live):
    n = nudging
    live.patch("", date_from=evening(2).isoformat())
    n.unpaid("owes")
    n.buyer("comes")
    offer(live, "waits")
    live.patch("", live=False)
    held = [
        n.start(repeat_until=NEXT_WEEK, subject="Standing"),
        n.start("waiting_list_offer_expiring"),
        n.start("event_upcoming", message="Your ticket: {order_url}"),
    ]
    n.app.restart(MIRROR_SYNC_SECONDS="1")
    n.backdate(live.all("orders/", status="n")[0]["code"], days=2)
    for nudge in held:
        wait_for(
            "the hold",
            lambda nudge=nudge: report(n.app, nudge).get("held_up_by") == "The shop is offline.",
        )
    assert n.reached() == []
    n.buyer("plain")
    assert n.send("event_upcoming", message="See you soon.")["sent"] == 1
    live.patch("", live=True)
    n.app.sql("UPDATE mirror_events SET catalog_at = 0")
    wait_for("the mails", lambda: len(n.postbox.received) == 4, 60)
    assert n.reached() == ["comes", "owes", "plain", "waits"]


def test_an_inactive_date_gets_no_reminder(nudging, shop):
    n, series = nudging, Event(shop, "series", has_subevents=True)
    off, late, on = (series.add_date(evening(days).isoformat()) for days in (1, 1, 2))
    for name, date in {"off": off, "late": late, "on": on}.items():
        n.buyer(name, series, ticket={"subevent": date})
    both = [{"item": series.ticket, "subevent": date} for date in (off, on)]
    series.add_order(email="both@example.org", positions=both)
    due = {"paid": False, "expires": ago(days=-1).isoformat()}
    series.add_order(email="owes@example.org", positions=both[:1], **due)
    series.add_order(email="owes.both@example.org", positions=both, **due)
    series.patch(f"subevents/{off}/", active=False)
    assert n.audience("payment_due", "series") == (1, {"date_inactive": 1})
    action = n.approved("event_upcoming", event="series", message="{date}")
    series.patch(f"subevents/{late}/", active=False)
    n.app.execute(action)
    assert n.finished(action)["skipped_reasons"] == {"date_inactive": 1}
    assert n.postbox.texts_to("both@example.org")[0].startswith(f"{evening(2):%-d %B %Y}")
    assert n.reached() == ["both", "on"]


@pytest.mark.parametrize("others", [0, 160])
def test_reminders_follow_dates_that_were_edited_in_bulk(nudging, shop, organizer, others):
    n, series = nudging, Event(shop, "series", has_subevents=True)
    days = {"off": 1, "moved": 1, "kept": 1, "closer": 40, "far": 41}
    dates = {name: series.add_date(evening(day).isoformat()) for name, day in days.items()}
    for name, date in dates.items():
        n.buyer(name, series, ticket={"subevent": date})
    due = {"paid": False, "expires": ago(days=-1).isoformat()}
    n.buyer("owes", series, ticket={"subevent": dates["far"]}, **due)
    if others:
        grow(organizer, series, Size(dates=others, products=0, orders=0), [])

    def edit(name, **fields):
        """As the back office does for several dates, which leaves `last_modified` alone."""
        with scopes_disabled():
            own = organizer.model.events.get(slug="series").subevents
            own.filter(pk=dates[name]).update(**fields)

    for name in dates:
        edit(name, last_modified=ago(days=2))
    assert n.audience("event_upcoming", "series") == (3, {})
    edit("off", active=False)
    assert n.audience("event_upcoming", "series") == (2, {"date_inactive": 1})
    edit("closer", date_from=evening(1))
    assert n.audience("event_upcoming", "series") == (3, {"date_inactive": 1})
    edit("moved", date_from=evening(50))
    assert n.audience("event_upcoming", "series") == (2, {"date_inactive": 1})
    assert n.audience("event_upcoming", "series", within_hours=24 * 45)[0] == 3
    edit("moved", date_from=evening(30))
    assert n.audience("event_upcoming", "series", within_hours=24 * 45)[0] == 4
    edit("far", active=False)
    assert n.audience("payment_due", "series") == (0, {"date_inactive": 1})
    edit("far", active=True)
    assert n.audience("payment_due", "series") == (1, {})


def test_the_sample_shows_a_date_that_recipients_get(nudging, live, shop, page):
    n, series = nudging, Event(shop, "series", has_subevents=True)
    live.patch("", date_from=evening(5).isoformat())
    n.buyer("single")
    for name, days in {"first": 3, "second": 4}.items():
        n.buyer(name, series, ticket={"subevent": series.add_date(evening(days).isoformat())})
    n.app.add_operator()
    sign_in(page, f"{n.app.url}/history")
    page.wait_for_url("**/history")
    words = {"message": "See you on {date}.", "within_hours": 200}
    for event, name, days in [("live", "single", 5), ("series", "first", 3)]:
        expected = f"See you on {evening(days):%-d %B %Y}, 19:30."
        for more in ({"repeat_until": NEXT_WEEK}, {}):
            arguments = n.arguments("event_upcoming", event=event, **words, **more)
            action = n.app.propose("send_lifecycle_nudge", **arguments)
            page.goto(f"{n.app.url}/actions/{action}")
            assert expected in page.locator(".sample").inner_text()
            assert ("gets their own" in page.locator("main").inner_text()) == (event == "series")
        n.app.run("approve", action, "--run")
        n.finished(action)
        assert n.postbox.texts_to(f"{name}@example.org")[0].startswith(expected)
