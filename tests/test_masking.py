"""What the agent cannot learn, even by asking often."""

from rig.client import Client


def test_a_search_cannot_spell_out_a_masked_value(app, live):
    code = live.add_order(comment="wheelchair access", invoice_address={"name": "Zoë Lovelace"})
    barcode = live.order(code)["positions"][0]["secret"]
    for tool in ("search_orders", "search_attendees"):

        def found(query, tool=tool):
            return app.call(tool, event="live", search=query)["total_matching"]

        assert [found(q) for q in ("ada", "Ada Example", "LOVELACE", "ADA@example.org", code)] == [
            1
        ] * 5
        assert [
            found(q) for q in ("Ad", "Love", "ada@", "example.org", "wheel", barcode[:6], barcode)
        ] == [0] * 7


def test_full_mode_shows_people_but_never_matches_a_barcode(app, live):
    app.restart(PII_MODE="full")
    code = live.add_order()
    barcode = live.order(code)["positions"][0]["secret"]
    assert app.call("get_order", event="live", code=code)["email"] == "ada@example.org"
    for tool in ("search_orders", "search_attendees"):
        assert app.call(tool, event="live", search="Exam")["count"] == 1
        assert app.call(tool, event="live", search=barcode[:8])["total_matching"] == 0


def test_searches_are_audited_and_limited_to_200_an_hour(app, live):
    def search(agent: Client):
        return agent.call("search_orders", event="live", email="who@example.org")

    search(app.agent)
    assert (app.audit()[-1]["event"], app.audit()[-1]["detail"]) == (
        "searched",
        "Searched by email.",
    )
    with app.database() as database:
        database.execute("UPDATE usage SET amount = 199")
    search(app.agent)
    app.refused("limit_reached", "list_vouchers", event="live", code="GUESS")
    assert app.call("search_orders", event="live")["count"] == 0
    assert search(app.another_agent())["count"] == 0


def test_an_agent_sees_only_the_voucher_codes_that_it_created(app, draft):
    draft.post("vouchers/", code="BY-HAND")
    app.at_once("create_voucher", event="draft", code="by-agent")

    def codes(agent):
        return [
            voucher["code"] for voucher in agent.call("list_vouchers", event="draft")["results"]
        ]

    assert codes(app.agent) == ["[masked]", "BY-AGENT"]
    assert codes(app.another_agent()) == ["[masked]"] * 2
    assert "BY-AGENT" not in str(app.audit())


def test_a_dry_run_does_not_tell_whether_a_code_exists(app, draft):
    draft.post("vouchers/", code="TAKEN")
    taken, free = (
        app.call("create_voucher", event="draft", code=c, dry_run=True) for c in ("TAKEN", "OTHER")
    )
    assert str(taken).replace("TAKEN", "OTHER") == str(free)
    app.refused("conflict", "create_voucher", event="draft", code="taken")
    assert app.audit()[-1]["event"] == "searched"


def test_a_dry_run_does_not_tell_whether_a_guess_is_right(app, live):
    code = live.add_order(invoice_address={"name": "Ada Example"})
    ticket = live.order(code)["positions"][0]["id"]

    def answers(name, email):
        order = {"code": code, "email": email, "invoice_address": {"name": name}}
        return [
            app.call("update_order", event="live", dry_run=True, **order),
            app.call(
                "edit_attendee", event="live", dry_run=True, position_id=ticket, attendee_name=name
            ),
        ]

    assert answers("Ada Example", "ada@example.org") == answers("Bo Wrong", "bo@example.org")
