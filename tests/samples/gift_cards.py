from support.world import PERSONAL, SECRET


def card_of(w):
    card = w.shop.post("giftcards/", secret=f"{SECRET}{w.unique()}", value="30.00", currency="EUR")
    w.shop.post(f"giftcards/{card['id']}/transact/", value="-5.00", text=f"{PERSONAL}note")
    return card


def create_gift_card(w):
    result = yield {"value": "50", "currency": "EUR", "send_to": f"{PERSONAL}.card@example.org"}
    card = w.shop.get(f"giftcards/{result['created']['id']}/")
    w.secrets.append(card["secret"])
    assert (card["value"], card["testmode"]) == ("50.00", False)


def get_gift_card(w):
    card = card_of(w)
    result = yield {"card_code": card["secret"]}
    assert (result["id"], result["value"]) == (card["id"], "25.00")
    assert [line["value"] for line in result["transactions"]] == ["30.00", "-5.00"]


def adjust_gift_card(w):
    card = card_of(w)
    yield {"gift_card_id": card["id"], "amount": "-10"}
    assert w.shop.get(f"giftcards/{card['id']}/")["value"] == "15.00"
