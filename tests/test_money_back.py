"""Cancellation fees, and refunds as gift cards."""

import pytest

from rig.client import Client
from support.awkward import account, admits, refunds, said, tickets, use_net_prices, use_policy


def one_of_two(event, **arguments):
    code = event.add_order(tickets=2)
    return code, {
        "event": event.slug,
        "code": code,
        "cancel": [tickets(event, code)[1]["id"]],
    } | arguments


@pytest.mark.parametrize(
    ("taxed", "rate"), [("none", "0.00"), ("split", "19.00"), ("default", "19.00")]
)
def test_one_ticket_of_two_is_cancelled_with_a_fee_and_the_rest_refunded(app, live, taxed, rate):
    live.patch("settings/", invoice_generate="True", tax_rule_cancellation=taxed)
    code, arguments = one_of_two(live, cancellation_fee="25.00", refund="manual")
    result = app.with_approval("change_order", **arguments)
    assert said(result, "Money") == [
        "24.00 EUR refund",
        "24.00 EUR in cancelled sales",
        "49.00 EUR in cancelled tickets",
    ]
    assert (account(live, code), refunds(live, code)) == (("p", "74.00"), [("24.00", "created")])
    [fee] = live.order(code)["fees"]
    assert (fee["fee_type"], fee["value"], fee["tax_rate"]) == ("cancellation", "25.00", rate)
    lines = live.all("invoices/", order=code)[-1]["lines"]
    assert [line["gross_value"] for line in lines] == ["49.00", "25.00"] and admits(live, code)


def test_the_fee_is_exact_when_the_tax_is_rounded_on_the_sum(app, live):
    use_net_prices(live)
    live.patch(f"items/{live.ticket}/", default_price="8.39")
    live.patch("settings/", tax_rounding="sum_by_net", tax_rule_cancellation="split")
    code = live.add_order(tickets=2, tax_rounding_mode="sum_by_net")
    cancel = {"event": "live", "code": code, "cancel": [tickets(live, code)[1]["id"]]}
    assert "more than" in app.refused(
        "invalid_argument", "change_order", **cancel, cancellation_fee=25
    )
    result = app.with_approval("change_order", **cancel, cancellation_fee="3.33", refund="manual")
    assert account(live, code) == ("p", "13.31") and "differences" not in result


def test_a_refund_within_a_change_is_judged_as_a_refund_too(app, live, draft):
    use_policy(app, '[[rule]]\nname = "changes"\ntools = ["change_order"]\nthen = "run"\n')
    app.at_once("change_order", **one_of_two(live)[1])
    app.propose("change_order", **one_of_two(live, refund="manual")[1])
    use_policy(app, '[[rule]]\nname = "no refunds"\ntools = ["refund_order"]\nthen = "refuse"\n')
    assert "no refunds" in app.refused(
        "not_allowed", "change_order", **one_of_two(live, refund="manual")[1]
    )
    use_policy(app, "")
    app.agent = Client(
        app.url, app.run("agent", "add", "desk", "--capabilities", "read,write").stdout.strip()
    )
    assert "refund_order" in app.refused(
        "not_allowed", "change_order", **one_of_two(live, refund="manual")[1]
    )
