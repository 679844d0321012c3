from support.world import NAME


def list_vouchers(w):
    voucher = w.voucher()
    result = yield {"code": voucher["code"].lower()}
    assert [row["id"] for row in result["results"]] == [voucher["id"]]


def check_voucher_velocity(w):
    voucher = w.voucher()
    w.live.add_order(positions=[{"item": w.live.ticket, "voucher": voucher["code"]}])
    result = yield {"code": voucher["code"]}
    assert (result["voucher_id"], result["discount_given"]) == (voucher["id"], "4.90")


def detect_voucher_spikes(w):
    voucher = w.voucher()
    for _ in range(5):
        w.live.add_order(positions=[{"item": w.live.ticket, "voucher": voucher["code"]}])
    result = yield {}
    assert voucher["id"] in [row["voucher_id"] for row in result["results"]]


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


def create_vouchers_batch(w):
    result = yield {
        "count": 3,
        "tag": "press",
        "price_mode": "subtract",
        "value": 5,
        "comment": NAME,
    }
    held = {(voucher["code"], voucher["value"]) for voucher in w.live.all("vouchers/", tag="press")}
    assert (
        held == {(voucher["code"], "5.00") for voucher in result["created"]["results"]}
        and len(held) == 3
    )


def update_voucher(w):
    voucher = w.voucher(tag="old")["id"]
    yield {"voucher_id": voucher, "value": 15, "max_usages": 20, "clear": ["tag", "comment"]}
    voucher = w.live.get(f"vouchers/{voucher}/")
    assert [voucher[key] for key in ("value", "max_usages", "tag", "comment")] == [
        "15.00",
        20,
        "",
        "",
    ]


def disable_voucher(w):
    voucher = w.voucher()["id"]
    yield {"voucher_id": voucher}
    assert voucher in [row["id"] for row in w.live.all("vouchers/", active="false")]


def delete_voucher(w):
    voucher = w.voucher()["id"]
    yield {"voucher_id": voucher}
    assert voucher not in w.ids("vouchers/")
