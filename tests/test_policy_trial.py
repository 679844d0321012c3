"""Trying pasted rules on the actions of the last 30 days."""

import json
import re

from playwright.sync_api import expect

from support.app import sign_in
from support.sessions import fields_of, session_of

RULES = """currency = "EUR"
[[rule]]
name = "Small refunds"
tools = ["refund_order"]
up_to = 10
then = "run"
[[rule]]
name = "Too much"
above = 40
then = "refuse"
[[rule]]
name = "Large amounts"
above = 30
then = "ask_two"
[[budget]]
refunds = 15
"""
DAY = 86_400_000


def refund(app, live, amount, days_ago=0):
    action = app.propose("refund_order", event="live", code=live.add_order(), amount=amount)
    app.sql("UPDATE actions SET created_at = created_at - ? WHERE id = ?", days_ago * DAY, action)
    return action


def try_rules(session, rules):
    return session.post("/policy/try", data=fields_of(session, "/") | {"rules": rules})


def differing(answer):
    assert answer.status_code == 200, answer.text
    return re.findall(r'href="/actions/(\w+)"', answer.text)


def try_in_browser(app, page, rules):
    app.add_operator()
    sign_in(page, f"{app.url}/policy")
    page.get_by_label("The text of a policy file").fill(rules)
    page.get_by_role("button", name="Try these rules").click()


def test_an_admin_sees_what_rules_would_have_done_and_nothing_changes(app, live, page):
    *_, refused = [refund(app, live, amount) for amount in (5, 20, 35, 45)]
    stored = [app.sql(f"SELECT * FROM {table}") for table in ("actions", "usage")]
    try_in_browser(app, page, RULES)
    expect(page.get_by_text("3 of 4 actions differently")).to_be_visible()
    expect(page.locator("#counts td")).to_have_text(["0", "1", "4", "1", "0", "1", "0", "1"])
    expect(page.locator(".entry")).to_contain_text(["Too much", "Large amounts", "Runs at once"])
    expect(page.get_by_label("The text of a policy file")).to_have_value(RULES)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator(".entry").first.click()
    expect(page).to_have_url(f"{app.url}/actions/{refused}")
    assert stored == [app.sql(f"SELECT * FROM {table}") for table in ("actions", "usage")]
    refund(app, live, 45)


def test_a_mistake_is_told_as_at_the_start_and_the_text_stays(app, page):
    rules = '\n# </textarea>\n[[rule]]\n\ttools = ["refund_ordr"]\nthen = "run"\n'
    (app.folder / "faulty.toml").write_text(rules)
    at_start = app.run("serve", check=False, POLICY_FILE="faulty.toml").stderr
    try_in_browser(app, page, rules)
    expect(page.get_by_role("alert")).to_contain_text(re.search("line 4: .+", at_start)[0])
    expect(page.get_by_label("The text of a policy file")).to_have_value(rules)


def test_budgets_fill_and_empty_as_they_would_have(app, live):
    _, first, _, next_day = [refund(app, live, 10, days_ago) for days_ago in (31, 3, 3, 1)]
    assert differing(try_rules(session_of(app, "ana"), RULES)) == [next_day, first]


def test_an_event_that_has_been_published_since_counts_as_the_draft_it_was(app, draft):
    call = {"event": "draft", "item_id": draft.ticket}
    on_draft = app.at_once("update_product", **call, default_price=10)["pending_action_id"]
    draft.patch("", testmode=False)
    app.propose("update_product", **call, default_price=11)
    session = session_of(app, "ana")
    assert differing(try_rules(session, "")) == []
    assert differing(try_rules(session, '[[rule]]\nthen = "ask"')) == [on_draft]


def test_only_an_admin_of_all_events_may_try(app):
    approver, admin = session_of(app, "bo", "approver"), session_of(app, "ana")
    assert "/policy/try" not in approver.get("/policy").text
    assert "there are no actions" in try_rules(admin, RULES).text
    app.sql("UPDATE operators SET events = ? WHERE name = 'ana'", json.dumps({"live": "admin"}))
    assert [try_rules(one, RULES).status_code for one in (approver, admin)] == [403, 403]
