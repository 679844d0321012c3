from support.sums import grouped, part, summary_of


def sales_summary(w):
    w.order(tickets=2)
    result = yield {"by_item": True}
    assert part(result) == summary_of(w.live.all("orders/", testmode="false"))


def sales_report(w):
    w.order()
    result = yield {"group_by": "sales_channel"}
    orders = w.live.all("orders/", testmode="false")
    assert (
        part(result["total"], "tickets", "gross", "net", "tax")
        == grouped(orders, lambda *_: "all")["all"]
    )


def list_open_balances(w):
    code = w.order()["code"]
    w.live.post(f"orders/{code}/mark_canceled/", send_email=False)
    result = yield {"limit": 200}
    assert [row["due"] for row in result["results"] if row["code"] == code] == ["-50.00"]


def sales_across_events(w):
    w.order()
    result = yield {"events": ["live"], "since": "2000-01-01"}
    [total], orders = result["totals"], w.live.all("orders/", testmode="false")
    assert total["period"]["gross"] == grouped(orders, lambda *_: "all")["all"]["gross"]
