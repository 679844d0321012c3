SIZES = [{"value": {"en": "S"}}, {"value": {"en": "L"}}]


def list_products(w):
    result = yield {"active": True}
    assert result["total_matching"] == w.live.get("items/", active="true")["count"]


def get_product(w):
    result = yield {"item_id": w.live.ticket}
    assert (result["name"], result["default_price"], result["tax_rule_name"]) == (
        "Regular ticket",
        "49.00",
        "VAT",
    )


def create_product(w):
    large = {"value": "Large", "default_price": 22, "translations": {"de": {"value": "Groß"}}}
    result = yield {
        "name": "Shirt",
        "default_price": "19,50",
        "variations": [{"value": "Small"}, large],
    }
    item = w.live.get(f"items/{result['created']['id']}/")
    assert (item["default_price"], item["tax_rule"]) == ("19.50", w.live.vat)
    assert [(v["value"], v["price"]) for v in item["variations"]] == [
        ({"en": "Small"}, "19.50"),
        ({"en": "Large", "de": "Groß"}, "22.00"),
    ]
    assert [v["id"] for v in result["created"]["variations"]] == [
        v["id"] for v in item["variations"]
    ]


def update_product(w):
    texts = {"name": {"en": "Pass", "de": "Karte"}, "description": {"en": "Old", "de": "Alt"}}
    item = w.live.post("items/", default_price="5.00", tax_rule=w.live.vat, **texts)["id"]
    yield {"item_id": item, "name": "Day pass", "clear": ["description", "tax_rule"]}
    item = w.live.get(f"items/{item}/")
    assert item["name"] == {"en": "Day pass", "de": "Karte"}
    assert (item["description"], item["tax_rule"]) == ({}, None)


def create_quota(w):
    item = w.live.add_product("Cap", "9.00", quota=False, variations=SIZES)
    result = yield {"name": "Caps", "size": 10, "items": [item]}
    quota = w.live.get(f"quotas/{result['created']['id']}/")
    assert (quota["size"], quota["items"], len(quota["variations"])) == (10, [item], 2)
