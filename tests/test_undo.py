"""Undo is a new plan under the same policy."""

from playwright.sync_api import expect

from support.app import sign_in


def change_price(event):
    return {"event": event.slug, "item_id": event.ticket, "default_price": 5, "description": "New"}


def test_on_a_draft_undo_runs_at_once_and_can_be_undone_itself(app, draft):
    before = draft.get(f"items/{draft.ticket}/")
    done = app.at_once("update_product", **change_price(draft))["pending_action_id"]
    undone = app.at_once("undo_action", pending_action_id=done)
    assert "5.00 EUR → 49.00 EUR" in undone["preview"]
    assert draft.get(f"items/{draft.ticket}/") == before
    app.at_once("undo_action", pending_action_id=undone["pending_action_id"])
    assert draft.get(f"items/{draft.ticket}/")["default_price"] == "5.00"


def test_undo_waits_once_the_event_is_real(app, draft):
    done = app.at_once("update_event_settings", event="draft", settings={"max_items_per_order": 2})
    draft.patch("", testmode=False)
    app.with_approval("undo_action", pending_action_id=done["pending_action_id"])
    assert draft.get("settings/")["max_items_per_order"] == 10


def test_undo_says_why_it_cannot(app, draft):
    changed = app.at_once("update_product", **change_price(draft))["pending_action_id"]
    draft.patch(f"items/{draft.ticket}/", default_price="6.00")
    created = app.at_once("create_product", event="draft", name="New")["pending_action_id"]
    draft.patch("", live=True)
    closed = app.at_once("unpublish_event", event="draft")["pending_action_id"]
    waiting = app.propose("publish_event", event="draft")
    for action, cause in [
        (changed, "changed (price)"),
        (created, "not a plain field change"),
        (closed, "not a plain field change"),
        (waiting, "it is pending"),
    ]:
        assert cause in app.refused("conflict", "undo_action", pending_action_id=action)
    app.agent = app.another_agent()
    app.refused("not_found", "undo_action", pending_action_id=changed)


def test_an_operator_undoes_from_the_page(app, live, page):
    app.add_operator()
    price = {"event": "live", "item_id": live.ticket, "default_price": "5.00"}
    action = app.with_approval("update_product", **price)["pending_action_id"]
    sign_in(page, f"{app.url}/actions/{action}")
    page.get_by_role("button", name="Undo this change").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("from 5.00 EUR to 49.00 EUR")
    assert live.get(f"items/{live.ticket}/")["default_price"] == "5.00"
    page.get_by_role("button", name="Approve and run now").click()
    expect(page.get_by_text("It was applied in pretix as shown.")).to_be_visible()
    assert live.get(f"items/{live.ticket}/")["default_price"] == "49.00"
    assert app.audit()[-4]["actor"] == "operator:olga"
    undo = page.url
    page.get_by_role("link", name="This undoes an earlier change").click()
    expect(page).to_have_url(f"{app.url}/actions/{action}")
    page.get_by_role("link", name="A later action undoes this change").click()
    expect(page).to_have_url(undo)
