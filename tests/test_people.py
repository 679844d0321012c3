"""The pages on which an admin manages operators."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from rig.shop import HTTP
from support.app import OPERATOR, PASSWORD, sign_in
from support.sessions import decide, fields_of, session_of
from support.taps import follow_without_double_tap


@pytest.fixture
def admin(app):
    return session_of(app, OPERATOR)


def path_of(app, name):
    return f"/people/{app.sql('SELECT id FROM operators WHERE name = ?', name)[0][0]}"


def post(session, path, **fields):
    return session.post(path, data=fields_of(session, "/") | fields)


def roles(app):
    return dict(app.sql("SELECT name, role FROM operators"))


def last_change(app):
    record = [one for one in app.audit() if one["event"] == "operator_changed"][-1]
    return record["actor"], record["detail"]


def test_an_invited_person_sets_a_password_through_a_link_that_is_shown_once(app, admin, page):
    sign_in(page, app.url)
    page.get_by_role("navigation").get_by_text("More").click()
    page.get_by_role("link", name="People").click()
    page.get_by_label("Name").fill("OLGA")
    page.get_by_label("approver").check()
    page.get_by_role("button", name="Make a set-up link").click()
    expect(page.get_by_role("alert")).to_contain_text("is taken")
    page.get_by_label("Name").fill("ben")
    page.get_by_role("button", name="Make a set-up link").click()
    link = page.locator("#link").inner_text()
    assert last_change(app) == ("operator:olga", "Added ben as approver.")
    page.goto(f"{app.url}/people")
    expect(page.get_by_role("listitem").filter(has_text="ben")).to_contain_text(
        "Cannot sign in yet"
    )
    secret = link.rpartition("/")[2]
    assert secret not in page.content() + app.log.read_text() + str(app.audit())

    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Save and sign in").click()
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert 'href="/people"' not in page.content()
    assert HTTP.get(link).status_code == 404
    assert admin.get("/people").text.count("Signs in with a password.") == 2


def test_a_new_viewer_loses_their_approval(app, live, admin, page):
    action = app.propose("cancel_order", event="live", code=live.add_order())
    decide(session_of(app, "ben", "approver"), action, "approve")
    assert app.action(action)["state"] == "approved"
    sign_in(page, f"{app.url}/people")
    follow_without_double_tap(page, "Edit ben", "Save")
    page.get_by_role("radio", name="viewer").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("listitem").filter(has_text="ben")).to_contain_text("viewer")
    assert last_change(app) == ("operator:olga", "Made ben viewer.")
    assert app.action(action)["state"] == "pending"


def test_a_reset_ends_the_password_the_sessions_and_earlier_links(app, admin, page):
    ben = session_of(app, "ben")
    sign_in(page, app.url + path_of(app, "ben"))
    follow_without_double_tap(page, "Reset", "Yes, reset")
    assert ben.get("/").status_code == 200
    page.get_by_role("button", name="Yes, reset").click()
    first = page.locator("#link").inner_text()
    assert last_change(app) == ("operator:olga", "Reset the password of ben.")
    assert ben.get("/").status_code == 303
    assert ben.post("/login", data={"username": "ben", "password": PASSWORD}).status_code == 401
    second = re.search(r"http\S+/setup/\w+", post(admin, f"{path_of(app, 'ben')}/reset").text)[0]
    assert [HTTP.get(link).status_code for link in (first, second)] == [404, 200]
    app.sql("UPDATE setup_links SET expires_at = 0")
    assert "the set-up link has expired" in admin.get("/people").text


def test_removing_asks_first_and_names_the_agents_that_go_too(app, live, admin, page):
    ben, agent = session_of(app, "ben"), app.another_agent("Chat")
    app.sql(
        """INSERT INTO oauth_grants (agent_id, client_id, resource, redirect_uri, challenge,
           operator_id) SELECT a.id, '', '', '', '', o.id FROM agents a, operators o
           WHERE o.name = 'ben'"""
    )
    action = app.propose("cancel_order", event="live", code=live.add_order())
    decide(ben, action, "approve")
    sign_in(page, app.url + path_of(app, "ben"))
    follow_without_double_tap(page, "Remove", "Yes, remove")
    expect(page.get_by_text("through OAuth are revoked: Chat.")).to_be_visible()
    assert "ben" in roles(app)
    page.get_by_role("button", name="Yes, remove").click()
    expect(page.get_by_role("heading", name="People")).to_be_visible()
    assert last_change(app) == ("operator:olga", "Removed ben.")
    assert (ben.get("/").status_code, app.action(action)["state"]) == (303, "pending")
    assert HTTP.post(agent.url, json={}, headers=agent.headers).status_code == 401
    assert {record["actor"] for record in app.audit()[-3:]} == {"operator:olga"}


def test_the_last_admin_who_can_sign_in_stays(app, admin):
    own = path_of(app, OPERATOR)
    post(admin, "/people", name="invited", role="admin")
    shown = admin.get(own).text
    assert "only admin" in shown and not re.search('/remove|/reset|name="role"', shown)
    for path in (own, f"{own}/remove", f"{own}/reset"):
        assert post(admin, path, role="approver").status_code == 409
    ben = session_of(app, "ben")
    assert post(admin, f"{own}/reset").status_code == 409
    assert post(admin, own, role="approver").headers["location"] == "/"
    assert roles(app) == {"olga": "approver", "invited": "admin", "ben": "admin"}
    assert post(ben, f"{path_of(app, 'ben')}/remove").status_code == 409


@pytest.mark.parametrize("change", ["", "/remove", "/reset"])
def test_two_admins_who_turn_on_each_other_at_once_leave_one(app, admin, change):
    ben = session_of(app, "ben")
    attempts = [
        (session, path_of(app, other) + change, fields_of(session, "/") | {"role": "viewer"})
        for session, other in ((admin, "ben"), (ben, OPERATOR))
    ]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda one: one[0].post(one[1], data=one[2]), attempts))
    left = "SELECT count(*) FROM operators WHERE role = 'admin' AND password_hash IS NOT NULL"
    assert app.sql(left) == [(1,)]


@pytest.mark.parametrize(
    ("subject", "words"),
    [("pretix eva@example.org", "with pretix"), ("https://id.example 7", "your organisation")],
)
def test_someone_from_a_provider_can_only_be_removed(app, admin, subject, words):
    name = "<b>eva</b> (provider)"
    app.sql(
        "INSERT INTO operators (name, subject, role, created_at) VALUES (?, ?, 'viewer', 0)",
        name,
        subject,
    )
    path = path_of(app, name)
    shown = admin.get(path).text
    assert words in shown and not re.search('<b>|/reset|name="role"', shown)
    assert [post(admin, path + end, role="admin").status_code for end in ("", "/reset")] == [
        409
    ] * 2
    assert "can sign in again" in admin.get(f"{path}/remove").text
    assert post(admin, f"{path}/remove").status_code == 303
    assert (roles(app), admin.get(path).status_code) == ({"olga": "admin"}, 404)


def test_reloading_the_page_with_the_link_does_not_reset_again(app, admin):
    session_of(app, "ben")
    path = f"{path_of(app, 'ben')}/reset"
    form = fields_of(admin, path)
    link = re.search(r"http\S+/setup/\w+", admin.post(path, data=form).text)[0]
    assert admin.post(path, data=form).status_code == 409
    assert HTTP.get(link).status_code == 200
