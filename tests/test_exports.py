"""Files go from pretix to a signed-in person, and the agent gets only a link or a count."""

import json
from datetime import UTC, datetime
from io import BytesIO
from secrets import token_hex
from threading import Event as Signal
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import httpx2
import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from pypdf import PdfReader

from rig.client import Client, ToolError
from rig.history import Sale, add_sales
from rig.organizer import BANK_TRANSFER, EVENT_PERMISSIONS
from rig.proxy import answer_with, commit_then_forget, drop_answer
from rig.shop import HTTP, Event
from support.app import OPERATOR, sign_in
from support.sessions import fields_of, session_of


def export(app, exporter, event="live", **arguments):
    return app.at_once("create_export", event=event, exporter=exporter, **arguments)["created"]


def status_of(app, created, **arguments):
    return app.call("get_export", export_id=created["export_id"], **arguments)


def download(session, created):
    return session.post(created["url"], data=fields_of(session, "/"))


def downloads(app):
    return [record for record in app.audit() if record["event"] == "downloaded"]


def text_of(pdf):
    return " ".join(page.extract_text() for page in PdfReader(BytesIO(pdf)).pages)


def ask(event, kind, *options, words="Meal", items=None):
    choices = [{"answer": {"en": option}, "identifier": option} for option in options]
    fields = {"type": kind, "items": items or [event.ticket], "options": choices}
    return event.post("questions/", question={"en": words}, identifier=token_hex(4), **fields)


def answer(organizer, codes, question, *answers):
    """Gives the first ticket of each order the next answer. Commas separate choices."""
    from django_scopes import scopes_disabled

    with scopes_disabled():
        for code, words in zip(codes, answers, strict=False):
            ticket = organizer.model.orders.get(code=code).positions.first()
            given = ticket.answers.create(question_id=question["id"], answer=words)
            options = question["options"]
            given.options.set(o["id"] for o in options if o["identifier"] in words.split(","))


def counts(report):
    return {row["answer"]: row["count"] for row in report["answers"]}


def test_the_caterer_gets_no_contact_details_and_the_preview_says_who_is_listed(app, live):
    door = live.post("checkinlists/", name="Door", all_products=True)["id"]
    paid, pending = live.add_order(), live.add_order(paid=False)
    session = session_of(app, "otto")

    def preview(exporter):
        return app.call("create_export", event="live", exporter=exporter, dry_run=True)["preview"]

    def printed():
        return text_of(download(session, export(app, "caterer")).content)

    assert "phone number" in preview("checkinlist") and "phone" not in preview("caterer")
    assert "leaves out other unpaid orders" in preview("caterer")
    text = printed()
    assert paid in text and pending not in text and "@" not in text
    live.patch(f"checkinlists/{door}/", include_pending=True)
    assert "Paid and unpaid" in preview("caterer") and pending in printed()


def test_an_attendee_list(app, organizer, live, page):
    live.post("checkinlists/", name="<b>Door</b>", all_products=True)
    answer(organizer, [live.add_order()], ask(live, "S", words="Allergies"), "Zqpeanuts")
    app.add_operator()
    result = app.at_once("create_export", event="live", exporter="attendee list")
    created = result["created"]
    assert created == {
        "kind": "export",
        "export_id": result["pending_action_id"],
        "url": f"{app.url}/exports/{result['pending_action_id']}",
    }

    sign_in(page, created["url"])
    expect(page.get_by_role("heading", level=1)).to_have_text("Export “Check-in list”")
    for words in ("asked by agent “default”", "Available until", "<b>Door</b>", "Allergies"):
        expect(page.get_by_role("main")).to_contain_text(words)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert downloads(app) == []
    with page.expect_download() as started:
        page.get_by_role("button", name="Download").click()
    assert started.value.suggested_filename == "live_checkinlist.xlsx"
    header, row = load_workbook(BytesIO(started.value.path().read_bytes())).active.values
    line = dict(zip(header, row, strict=True))
    assert (line["Attendee name"], line["Allergies"]) == ("Ada Example", "Zqpeanuts")
    assert "Secret" not in line
    [record] = downloads(app)
    assert (record["actor"], record["event_slug"]) == (f"operator:{OPERATOR}", "live")

    seen = [result, status_of(app, created), app.action(created["export_id"]), app.audit()]
    everything = json.dumps(seen) + app.log.read_text() + page.content()
    file_id = next(path for path in app.proxy.paths if "/download/" in path).split("/")[-2]
    assert [hidden for hidden in ("Zqpeanuts", "Ada", file_id) if hidden in everything] == []


def test_the_tax_report_for_march_and_all_invoices_as_pdf(app, organizer, live):
    from django_scopes import scopes_disabled

    session = session_of(app, "vera", "viewer")
    assert status_of(app, export(app, "invoices"))["status"] == "empty"
    live.patch("settings/", invoice_generate="True")
    march, later = live.add_order(tickets=2), live.add_order()
    today = datetime.now(ZoneInfo("Europe/Berlin"))
    day = datetime(today.year - (today.month < 3), 3, 1, tzinfo=UTC)
    with scopes_disabled():
        for code, placed in (march, day), (later, day.replace(month=4)):
            organizer.model.orders.filter(code=code).update(datetime=placed)
            organizer.model.orders.get(code=code).transactions.update(datetime=placed)

    report = text_of(download(session, export(app, "tax report", period="March")).content)
    assert "15.64" in report and "23.46" not in report
    dates = {"date_from": f"1.3.{day.year}", "date_to": f"{day.year}-03-31"}
    table = download(session, export(app, "ordertaxeslist", format="csv", **dates)).text
    assert march in table and "15.64" in table and later not in table

    file = download(session, export(app, "All invoices", format="PDF"))
    assert file.headers["content-disposition"] == 'attachment; filename="live_invoices.zip"'
    assert file.headers["x-content-type-options"] == "nosniff"
    with ZipFile(BytesIO(file.content)) as archive:
        first, second = (text_of(archive.read(name)) for name in sorted(archive.namelist()))
    assert march in first and later in second
    none = status_of(app, export(app, "invoices", period="1999"))
    assert none["status"] == "failed" and "nothing matched" in none["problem"]


@pytest.mark.long
def test_every_exporter_works_without_options(app, pretix, shop):
    plugins = [BANK_TRANSFER, "pretix.plugins.badges", "pretix.plugins.ticketoutputpdf"]
    series = Event(shop, "series", has_subevents=True, plugins=plugins)
    series.patch("settings/", invoice_generate="True")
    series.post("checkinlists/", name="Door", all_products=True)
    headers = {"Authorization": f"Token {shop.token}", "Content-Type": "application/pdf"}
    headers["Content-Disposition"] = 'attachment; filename="card.pdf"'
    upload = HTTP.post(f"{pretix.url}/api/v1/upload", content=b"%PDF-1.4", headers=headers).json()
    answers = [{"question": ask(series, "F")["id"], "answer": upload["id"], "options": []}]
    ticket = {"item": series.ticket, "subevent": series.add_date(), "answers": answers}
    # pretix's invoicedata crashes on an invoice that has no transmission_info.
    address = {
        "name": "Ada",
        "transmission_type": "email",
    }
    address["transmission_info"] = {"transmission_email_address": "ada@example.org"}
    series.add_order(positions=[ticket], invoice_address=address)
    listed = {row["exporter"]: row for row in app.call("list_exporters", event="series")["results"]}
    assert {"name": "paid_only", "type": "boolean", "default": "true"} in (
        listed["orderlist"]["options"]
    )
    options = [option for row in listed.values() for option in row["options"]]
    assert [one for one in options if one["type"] == "unknown" or "required" in one] == []
    changes = [
        {"tool": "create_export", "arguments": {"event": "series", "exporter": name}}
        for name in listed
    ]
    result = app.call("propose_changes", title="Everything", changes=changes)
    app.ended(result["pending_action_id"])
    made = app.action(result["pending_action_id"])["result"]["created"]["results"]
    found = [status_of(app, created) for created in made]
    assert {one["exporter"]: one["status"] for one in found} == dict.fromkeys(listed, "ready")


def test_an_export_can_be_made_to_wait_for_approval(app, live):
    (app.folder / "policy.toml").write_text(
        '[[rule]]\nname = "Exports"\ntools = ["create_export"]\nthen = "ask"\n'
    )
    app.restart(POLICY_FILE="policy.toml")
    action = app.approved("create_export", event="live", exporter="itemdata")
    assert app.call("get_export", export_id=action)["status"] == "awaiting_approval"
    assert status_of(app, app.execute(action)["created"])["status"] == "ready"


def test_a_mistake_names_its_cause(app, live):
    for code, cause, exporter, arguments in [
        ("not_found", "the nearest is orderlist", "orderlst", {}),
        ("conflict", "needs the plugin pretix.plugins.badges", "badges", {}),
        ("conflict", "create_checkin_list", "checkinlist", {}),
        ("invalid_argument", "it takes _format, paid_only", "orderlist", {"options": {"x": 1}}),
        ("invalid_argument", "choices are pending, paid", "mailaddrs", {"status": "sent"}),
        ("invalid_argument", "must be true or false", "orderlist", {"paid_only": "maybe"}),
        ("invalid_argument", "is not a period", "orderlist", {"period": "spring"}),
        ("invalid_argument", "accountingreport", "ordertaxes", {"period": "2027-03"}),
        ("invalid_argument", "makes only pdf", "accountingreport", {"format": "csv"}),
        ("not_found", "999999", "orderlist", {"items": [999999]}),
    ]:
        call = {"event": "live", "exporter": exporter} | arguments
        assert cause in app.refused(code, "create_export", **call)
    assert app.proxy.writes == []


def test_who_may_have_an_export(app, organizer, live):
    live.add_order()
    created = export(app, "mailaddrs")
    url, session = created["url"], session_of(app, "vera", "viewer")
    for method in ("GET", "POST"):
        refused = HTTP.request(method, url, headers=app.agent.headers)
        assert refused.headers["location"].startswith("/login")
    assert session.post(url, data={"csrf": "guess"}).status_code == 403
    assert session.get(url + "-1").status_code == session.get(url + "x").status_code == 404
    # As after signing in through pretix with rights on one event.
    app.sql("UPDATE operators SET events = ?", '{"other": "approver"}')
    assert session.get(url).status_code == download(session, created).status_code == 403
    assert downloads(app) == []
    app.sql("UPDATE operators SET events = ?", '{"live": "viewer"}')
    assert download(session, created).text == "ada@example.org"

    other = Client(app.url, app.run("agent", "add", "other").stdout.strip())
    with pytest.raises(ToolError, match="not_found: There is no export"):
        other.call("get_export", export_id=created["export_id"])
    app.restart(PRETIX_API_TOKEN=organizer.new_token(EVENT_PERMISSIONS))
    assert status_of(app, created)["status"] == "expired"
    app.restart(PRETIX_EVENT_ALLOWLIST="other")
    app.refused("not_allowed", "get_export", export_id=created["export_id"])


def test_a_file_that_is_not_there_is_explained(app, live):
    session = session_of(app, "vera", "viewer")
    assert status_of(app, export(app, "mailaddrs"))["status"] == "empty"
    created = export(app, "orderlist")

    def answering(status, times, /, **body):
        app.proxy.inject("GET", "/download/", answer_with(status, json.dumps(body).encode()), times)

    # Only a pretix with a task queue gives the first three answers.
    for status, body, state, words in [
        (409, {"status": "running"}, "running", "still making the file"),
        (410, {"message": "Your export did not contain any data."}, "empty", "Nothing matched"),
        (410, {"message": "No PDF for Zqada <i>"}, "failed", "for Zqada &#60;i&#62;"),
        (404, {"detail": "Not found."}, "expired", "no longer there"),
    ]:
        answering(status, 3, **body)
        found = status_of(app, created)
        assert found["status"] == state and "Zqada" not in str(found)
        assert words in session.get(created["url"]).text
        assert download(session, created).status_code == 409
    answering(409, 1, status="waiting")
    assert status_of(app, created, wait_seconds=10)["status"] == "ready"
    app.proxy.inject("GET", "/download/", answer_with(200))
    assert download(session, created).status_code == 502

    aged = "json_set(result, '$.export.expires_at', '2020-01-01T00:00:00Z')"
    app.sql(f"UPDATE steps SET result = {aged}")
    assert status_of(app, created)["status"] == "expired"
    assert "no longer there" in download(session, created).text
    assert downloads(app) == []


def test_only_the_ids_of_pretixs_link_are_used_and_a_lost_answer_is_no_trouble(app, live):
    def name_another_place(exchange):
        status, headers, body = exchange.forward()
        exchange.reply(status, headers, body.replace(b"/api/v1/", b"/elsewhere/"))

    for fault in (name_another_place, drop_answer, commit_then_forget):
        app.proxy.inject("POST", "/run/", fault)
        assert status_of(app, export(app, "itemdata"))["status"] == "ready"
    assert [path for path in app.proxy.paths if "elsewhere" in path] == []


def test_a_file_is_passed_on_as_it_comes_and_half_of_one_is_an_error(app, live):
    session, created, has_begun = session_of(app, "vera"), export(app, "itemdata"), Signal()

    def send_half(exchange):
        exchange.send_response(200)
        exchange.send_header("Content-Type", "text/html")
        exchange.send_header("Content-Disposition", 'inline; filename="../a";b.html"')
        exchange.send_header("Content-Length", "8")
        exchange.end_headers()
        exchange.wfile.write(b"half")
        has_begun.wait(60)

    app.proxy.inject("GET", "/download/", send_half)
    with session.stream("POST", created["url"], data=fields_of(session, "/")) as file:
        assert file.headers["content-type"] == "application/octet-stream"
        assert file.headers["content-disposition"] == 'attachment; filename="live_itemdata.html"'
        pieces = file.iter_bytes()
        assert next(pieces) == b"half"
        has_begun.set()
        with pytest.raises(httpx2.TransportError):
            next(pieces)


def test_how_many_vegans_and_shirts_by_size(app, organizer, live):
    meal, sizes = ask(live, "C", "Vegan", "Fish"), ask(live, "M", "S", "L", words="Shirts")
    codes = add_sales(organizer, live, [Sale()] * 110)
    others = [{"status": "n"}, {"status": "c"}, {"status": "e"}, {"testmode": True}]
    odd = add_sales(organizer, live, [Sale(fields=fields) for fields in others])
    answer(organizer, odd + codes[:4] + codes[-3:], meal, *["Vegan"] * 8, *["Fish"] * 3)
    answer(organizer, codes, sizes, "S", "S,L", "L", "L", "L")

    def report(question, **filters):
        return app.call("answer_report", event="live", question_id=question["id"], **filters)

    meals = report(meal)
    assert counts(meals) == {"Vegan": 5, "Fish": 3}
    assert (meals["tickets"], meals["unanswered"], meals["complete"]) == (111, 103, True)
    assert counts(report(sizes)) == {"S": 2, "L": 4}
    # Neither the one pending order nor all the others tell its answer.
    for status, withheld in ("pending", 1), ("paid", 7), ("canceled", 1):
        narrow = report(meal, status=status)
        assert (narrow["answers"], narrow["withheld"]) == ([], withheld)
    wide = report(meal, status="paid,pending,expired", include_test_orders=True)
    assert (counts(wide), wide["withheld"]) == (counts(meals), 2)
    assert [record["event"] for record in app.audit()].count("searched") == 6

    app.proxy.inject("GET", "page=3", answer_with(503), times=3)
    cut = report(meal)
    assert not cut["complete"] and "13 of the orders" in cut["note"]
    for kind in ("S", "T", "D", "TEL", "F"):
        call = {"event": "live", "question_id": ask(live, kind)["id"]}
        assert "create_export" in app.refused("invalid_argument", "answer_report", **call)
    app.restart(PII_MODE="full")
    assert counts(report(meal, status="pending")) == {"Vegan": 1, "Fish": 0}


def test_dates_products_and_numbers_give_no_single_answer_away(app, organizer, shop):
    series = Event(shop, "series", has_subevents=True)
    friday, sunday = series.add_date(), series.add_date("2031-06-03T18:00:00Z")
    box = series.add_product("Box", "99.00", quota=False)
    children, member = (ask(series, "N", items=[series.ticket, box]) for _ in range(2))
    sales = [Sale(subevent=friday)] * 5 + [Sale(subevent=friday, item=box)] * 5
    codes = add_sales(organizer, series, [*sales, Sale(subevent=sunday)])
    answer(organizer, codes, children, *"00122", "2.0", *"1113", "4")
    answer(organizer, codes, member, *["30"] * 5, *(f"7731{n}" for n in range(6)))

    def report(question, **filters):
        return app.call("answer_report", event="series", question_id=question["id"], **filters)

    on_friday, in_all = report(children, subevent=friday), report(children)
    assert counts(on_friday) == counts(in_all) == {"0": 2, "1": 4, "2": 3, "3": 1}
    assert (on_friday["sum"], "withheld" in on_friday, in_all["withheld"]) == ("13", False, 1)
    assert counts(report(children, item=box)) == {"1": 3, "2": 1, "3": 1}
    assert report(children, subevent=sunday)["answers"] == []
    members = report(member)
    assert (counts(members), members["other_answers"], "sum" in members) == ({"30": 5}, 5, False)
    app.refused(
        "not_found", "answer_report", event="series", question_id=member["id"], subevent=999999
    )


def test_an_attendee_list_of_a_series_takes_the_list_that_is_meant(app, shop):
    series = Event(shop, "series", has_subevents=True)
    asked = {"event": "series", "exporter": "checkinlist", "dry_run": True}

    def door(name, **fields):
        return series.post("checkinlists/", name=name, all_products=True, **fields)["id"]

    door("Friday", subevent=series.add_date())
    assert "Friday" in app.call("create_export", **asked)["preview"]
    saturday = door("Saturday", subevent=series.add_date())
    assert f'{saturday} "Saturday"' in app.refused("invalid_argument", "create_export", **asked)
    door("Every day")
    assert "Every day" in app.call("create_export", **asked)["preview"]
    assert "Saturday" in app.call("create_export", **asked, options={"list": saturday})["preview"]
    assert "999999" in app.refused("not_found", "create_export", **asked, options={"list": 999999})
