"""Searching the history."""

import json
import re
import shutil
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from rig.process import ROOT, free_port, wait_for
from rig.server import DATABASE
from rig.shop import Event
from support.app import sign_in
from support.bulk import add_paid_orders
from support.sessions import session_of

INCOMPLETE = "still being added to the search"


def listed(answer):
    assert answer.status_code == 200, answer.text
    return re.findall(r'id="entry-(\w+)"', answer.text)


def finder(app, role="viewer"):
    session = session_of(app, "vera", role)

    def find(q="", **filters):
        return listed(session.get("/history", params={"q": q} | filters))

    find.session = session
    return find


def refund(app, event, buyer="Ada Example", email="ada@example.org", **fields):
    code = event.add_order(email=email, invoice_address={"name": buyer}, **fields)
    return app.propose("refund_order", event=event.slug, code=code, amount=20)


def test_a_person_finds_an_order_on_a_phone(app, live, page):
    refund(app, live, "Zoë Müller", code="ABC12")
    refund(app, live)
    app.add_operator()
    sign_in(page, f"{app.url}/history")
    expect(page.locator(".entry")).to_have_count(2)
    field = page.get_by_role("searchbox", name="Search")
    field.fill("zoe muller")
    page.get_by_label("From").fill("2020-01-01")
    field.press("Enter")
    expect(page.locator(".entry")).to_have_text([re.compile("order ABC12")])
    expect(field).to_have_value("zoe muller")
    expect(page.get_by_label("From")).to_have_value("2020-01-01")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    field.fill("nobody")
    field.press("Enter")
    expect(page.get_by_text("must hold every word")).to_be_visible()
    page.get_by_role("link", name="Clear").click()
    expect(page.locator(".entry")).to_have_count(2)


def test_codes_buyers_and_words_are_found_as_people_type_them(app, live):
    zoe = refund(app, live, "Zoë Müller-Weiß", "zmueller+shop@bücher.example", code="ABC12")
    ada = refund(app, live, "Ada Lovelace", "alovelace@example.org", code="ABC13")
    cancel = app.propose("cancel_order", event="live", code="ABC13", reason="Sick on the day")
    find = finder(app)
    codes = ["ABC12", " #abc12 ", "ABC12-1", "LIVE-ABC12", "https://x.example/orders/ABC12/"]
    names = ["ZOE", "müller", "Muller", "Mueller", "weiss", "Müller-Weiß, Zoë", "mül"]
    addresses = ["zmueller+shop@bücher.example", "<zmueller+shop@b", "@bucher.example", "zmuell"]
    for typed in [*codes, *names, *addresses, zoe]:
        assert find(typed) == [zoe], typed
    for typed in ["ABC13", "alovelace@example.org", "mailto:alovelace@example.org", "velace"]:
        assert find(typed) == [cancel, ada], typed
    assert find("abc1") == [cancel, ada, zoe]
    assert find("refund 20.00 abc13") == find("erstatten 20,00 abc13") == [ada]
    assert find("stornieren lovelace sick") == find("cancel_order") == [cancel]
    assert find("abc13", tool="refund_order", state="pending", event="LIVE") == [ada]
    for typed in ["alovelace@example.com", "ABC14-1", "zoe lovelace"]:
        assert find(typed) == [], typed


def test_what_is_typed_stays_text(app, live):
    action = refund(app, live, code="ABC12")
    find = finder(app)
    for typed in [
        '"abc12',
        "abc12*",
        "(abc12",
        "-abc12",
        "^abc12",
        "abc12 +",
        "abc12\0",
        "{abc12}:",
    ]:
        assert find(typed) == [action], typed
    for typed in [
        '"',
        "*",
        "%",
        "abc12 OR nobody",
        "NEAR(a b)",
        "nosuch:column",
        "' OR 1=1 --",
        "🎫",
    ]:
        assert find(typed) == [], typed
    assert find("x" * 9000) == find("a-" * 4000) == find("zz " * 2000) == []
    assert "<script>" not in find.session.get("/history", params={"q": '"><script>'}).text


def test_orders_inside_bulk_actions_announcements_and_nudges_are_found(nudging, organizer, live):
    app, codes = nudging.app, add_paid_orders(organizer, live, 5)
    unpaid = nudging.unpaid("ida")
    bulk = app.propose("cancel_orders", event="live", codes=codes[:4], refund="manual")
    words = {"subject": "New room", "message": "We are in Hall B."}
    news = app.propose("send_announcement", event="live", audience={"orders": codes[3:]}, **words)
    nudge = app.propose("send_lifecycle_nudge", **nudging.arguments(subject="Forgotten?"))
    find = finder(app)
    assert find(codes[0]) == find(live.order(codes[0])["email"]) == [bulk]
    assert find(codes[3]) == find(f"{codes[3]}-1") == [news, bulk]
    assert find(codes[4]) == find("new room hall") == [news]
    assert find(unpaid) == find("forgotten") == [nudge]


def test_voucher_codes_are_found_and_secrets_are_not(app, shop, live):
    voucher = live.post("vouchers/", code="PRESS-2031")["id"]
    disabled = app.call("disable_voucher", event="live", voucher_id=voucher)["pending_action_id"]
    batch = app.with_approval(
        "create_vouchers_batch", event="live", count=30, price_mode="set", value=0
    )
    card = app.with_approval("create_gift_card", value="50", currency="EUR")["created"]["id"]
    order = live.order(live.add_order())
    [ticket] = order["positions"]
    app.with_approval("reissue_ticket", event="live", position_id=ticket["id"])
    find = finder(app, "admin")
    assert find("press-2031") == [disabled]
    assert find(batch["created"]["results"][-1]["code"]) == [batch["pending_action_id"]]
    [reissued] = live.order(order["code"])["positions"]
    card_code = shop.get(f"giftcards/{card}/")["secret"]
    for secret in (order["secret"], ticket["secret"], reissued["secret"], card_code):
        assert find(secret) == []


def test_every_event_of_an_action_counts_for_the_filter_and_for_a_viewer(app, shop, live):
    other = Event(shop, "live2")
    own, foreign = refund(app, live), refund(app, other)
    calls = [{"event": one.slug, "code": one.add_order(), "amount": 5} for one in (live, other)]
    changes = [{"tool": "refund_order", "arguments": call} for call in calls]
    both = app.propose("propose_changes", title="Both", changes=changes)
    find = finder(app)
    for typed in ("", "ada"):
        assert find(typed, event="live") == [both, own]
        assert find(typed, event="Live2") == [both, foreign]
    app.sql("UPDATE operators SET events = ?", json.dumps({"live": "viewer"}))
    assert find("ada") == find() == [own]
    assert find(calls[0]["code"]) == find("ada", event="live2") == []


def test_a_range_includes_both_of_its_days(app, live):
    times = ["2024-05-31T23:59:59", "2024-06-01T00:00:00", "2024-06-02T23:59:59", "2024-06-03"]
    before, first, last, after = actions = [refund(app, live) for _ in times]
    for action, time in zip(actions, times, strict=True):
        at = datetime.fromisoformat(time).replace(tzinfo=UTC).timestamp()
        app.sql("UPDATE actions SET created_at = ? WHERE id = ?", int(at * 1000), action)
    find = finder(app)
    for typed in ("", "ada"):
        assert find(typed, **{"from": "2024-06-01", "until": "2024-06-02"}) == [last, first]
        assert find(typed, **{"from": "2024-06-03"}) == [after]
        assert find(typed, until="2024-05-31") == [before]
        assert find(typed, until="2020-01-01") == []
    assert "before=" not in find.session.get("/history?from=2024-06-03").text
    for query, message in [
        ("from=soon", "is not a date"),
        ("until=2024-02-30", "is not a date"),
        ("from=2024-06-02&until=2024-06-01", "The first day is after the last day."),
    ]:
        answer = find.session.get(f"/history?q=ada&{query}")
        assert (answer.status_code, message in answer.text) == (400, True)
        assert 'value="ada"' in answer.text


def test_older_matches_follow_on_further_pages(app, live):
    refund(app, live)
    app.sql(
        """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10100)
        INSERT INTO actions (id, agent_id, agent_name, tool, event, state, call_digest, plan_digest,
          headline, why_ask, created_at, updated_at, expires_at, events)
        SELECT 'a' || i, agent_id, iif(i <= 160, 'early', 'late'), tool, event, 'executed', i, '',
          headline, why_ask, created_at, updated_at, expires_at, events FROM n, actions"""
    )
    app.sql(
        "INSERT INTO search_index (rowid, words) SELECT rowid, 'ada' FROM actions WHERE rowid > 1"
    )
    session, seen = finder(app).session, []
    links = ["/history?q=ada&agent=early"]
    while links:
        answer = session.get(links[0].replace("&#38;", "&"))
        seen += listed(answer)
        links = re.findall(r'href="(/history\?[^"]+)"', answer.text)
    assert seen == [f"a{number}" for number in range(160, 0, -1)]


def test_retention_erases_buyers_from_the_index_and_the_file(nudging, live):
    app = nudging.app
    # Enough similar names for many pages, whose keys in the index are then nearly whole names.
    guests = "\n".join(f"zwiebelfisch{number}x@example.org" for number in range(500))
    old = [
        app.propose("send_vouchers", event="live", recipients=guests, item=live.ticket),
        refund(app, live, "Quirin Quastenflosser", code="ABC12"),
    ]
    recent = refund(app, live, "Ida Recent")
    find = finder(app)
    assert (find("zwiebelfisch499x"), find("quastenflosser")) == (old[:1], old[1:])
    for action in old:
        app.run("reject", action)
        app.sql("UPDATE actions SET updated_at = 0 WHERE id = ?", action)
    app.restart()
    wait_for("the purge", lambda: app.audit()[-1]["event"] == "purged")
    assert find("zwiebelfisch") == find("quastenflosser") == []
    assert (find("ABC12-1"), find("ida recent")) == (old[1:], [recent])
    stored = b"".join(file.read_bytes() for file in app.folder.glob(f"{DATABASE}*")).lower()
    assert [word for word in (b"fisch", b"quirin", b"flosser") if word in stored] == []


@pytest.mark.parametrize("is_damaged", [False, True])
def test_the_actions_of_an_earlier_release_become_findable(unstarted, is_damaged):
    app = unstarted
    shutil.copy(ROOT / "tests/formats/1.db", app.folder / DATABASE)
    [(members,)] = app.sql(
        "SELECT plan -> '$.campaign.members' FROM plans WHERE action_id = 'zy8pmcxds7pp'"
    )
    if is_damaged:
        app.sql("UPDATE plans SET plan = '{' WHERE action_id = 'bp2rlvfz3txt'")
    app.restart(
        RETENTION_DAYS="36500",
        NUDGE_CONSENT_QUESTION="news",
        PRETIX_ORGANIZER="harbour",
        PRETIX_BASE_URL=f"http://127.0.0.1:{free_port()}",
    )
    find = finder(app)
    wait_for("the index", lambda: INCOMPLETE not in find.session.get("/history?q=x").text)
    assert find("harbour") == find()
    assert (find("BMXKW-1"), find("P7MDR")) == (["t7sk3f2qmwe2"], ["bp2rlvfz3txt"])
    assert "t7sk3f2qmwe2" in find("@example.org")
    assert "zy8pmcxds7pp" in find(json.loads(members)[0]["subject"].partition("/")[2])
    app.sql("INSERT INTO search_backlog (only, newest) VALUES (1, 1)")
    assert INCOMPLETE in find.session.get("/history?q=x").text


def test_names_amounts_and_dates_are_found_as_people_type_them(app, live):
    code = live.add_order(tickets=30, invoice_address={"name": "Pat O'Brien Mueller"})
    refunded = app.propose("refund_order", event="live", code=code, amount="1234.50")
    moved = app.propose("update_event", event="live", date_from="2031-03-05 20:00")
    find = finder(app)
    for typed in ("Müller", "OBrien", "O'Brien", "1234.50", "1234,50", "1.234,50"):
        assert find(typed) == [refunded], typed
    for typed in ("2031-03-05", "05.03.2031", "5 March 2031", "5. März 2031"):
        assert find(typed) == [moved], typed


def test_a_start_that_many_words_share_finds_each_action_once(app, live):
    actions = [
        app.propose("create_category", event="live", name=f"{word}{n}")
        for n in range(24)
        for word in ("Stage", "Backstage")
    ]
    find = finder(app)
    assert find("stag") == actions[::2][::-1]
    assert find("stag category") == find("stag") and find("stag stage7") == [actions[14]]
