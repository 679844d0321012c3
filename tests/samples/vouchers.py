from support.world import NAME


def list_vouchers(w):
    voucher = w.voucher()
    result = yield {"code": voucher["code"].lower()}
    assert [row["id"] for row in result["results"]] == [voucher["id"]]


def create_voucher(w):
    result = yield {
        "price_mode": "percent",
        "value": "20 %",
        "item": w.live.ticket,
        "comment": NAME,
    }
    voucher = w.live.get(f"vouchers/{result['created']['id']}/")
    assert (voucher["code"], voucher["value"]) == (result["created"]["code"], "20.00")
    assert voucher["show_hidden_items"] is False
