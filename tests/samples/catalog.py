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


def delete_product(w):
    item = w.live.add_product("Unsold", "1.00")
    yield {"item_id": item}
    assert item not in w.ids("items/")


def create_product_variation(w):
    item = w.live.add_product("Hoodie", "30.00", variations=SIZES)
    yield {"item_id": item, "value": "XL", "default_price": 33}
    last = w.live.get(f"items/{item}/")["variations"][-1]
    assert (last["value"], last["price"]) == ({"en": "XL"}, "33.00")


def update_product_variation(w):
    item = w.live.add_product(
        "Scarf", "9.00", variations=[{"value": {"en": "Red"}, "default_price": "11.00"}]
    )
    variation = w.live.get(f"items/{item}/")["variations"][0]["id"]
    german = {"de": {"value": "Rot"}}
    yield {
        "item_id": item,
        "variation_id": variation,
        "translations": german,
        "clear": "default_price",
    }
    changed = w.live.get(f"items/{item}/variations/{variation}/")
    assert (changed["value"], changed["price"]) == ({"en": "Red", "de": "Rot"}, "9.00")


def set_product_addons(w):
    gone, kept, new = (
        w.live.post("categories/", name={"en": name}, is_addon=True)["id"] for name in "ABC"
    )
    old = [
        {"addon_category": category, "min_count": 0, "max_count": 1} for category in (gone, kept)
    ]
    item = w.live.add_product("Base", "1.00", addons=old)
    yield {
        "item_id": item,
        "addons": [{"addon_category": kept, "max_count": 3}, {"addon_category": new}],
    }
    addons = w.live.get(f"items/{item}/")["addons"]
    assert [(addon["addon_category"], addon["max_count"]) for addon in addons] == [
        (kept, 3),
        (new, 1),
    ]


def list_quotas(w):
    result = yield {}
    seats = next(quota for quota in result["results"] if quota["id"] == w.live.quota)
    assert (seats["size"], seats["item_names"]) == (1000, ["Regular ticket"])


def get_availability(w):
    w.order()
    result = yield {"quota_id": w.live.quota}
    expected = w.live.get(f"quotas/{w.live.quota}/availability/")["available_number"]
    assert result["results"][0]["available_number"] == expected < 1000


def update_quota(w):
    item = w.live.add_product("Mug", "9.00", quota=False, variations=SIZES)
    quota = w.live.add_quota("Mugs", [])
    yield {"quota_id": quota, "unlimited": True, "items": [item]}
    quota = w.live.get(f"quotas/{quota}/")
    assert (quota["size"], quota["items"], len(quota["variations"])) == (None, [item], 2)


def delete_quota(w):
    quota = w.live.add_quota("Spare", [])
    yield {"quota_id": quota}
    assert quota not in w.ids("quotas/")


def list_categories(w):
    w.live.post("categories/", name={"en": "Food"})
    result = yield {}
    assert {row["id"] for row in result["results"]} == w.ids("categories/")


def create_category(w):
    result = yield {"name": "Extras", "is_addon": True}
    assert w.live.get(f"categories/{result['created']['id']}/")["is_addon"]


def update_category(w):
    category = w.live.post(
        "categories/", name={"en": "Misc"}, internal_name="x", description={"en": "y"}
    )["id"]
    yield {"category_id": category, "name": "Other", "clear": ["internal_name", "description"]}
    category = w.live.get(f"categories/{category}/")
    assert (category["name"], category["internal_name"], category["description"]) == (
        {"en": "Other"},
        None,
        {},
    )


def delete_category(w):
    category = w.live.post("categories/", name={"en": "Old"})["id"]
    yield {"category_id": category}
    assert category not in w.ids("categories/")


def list_questions(w):
    result = yield {}
    assert {row["id"] for row in result["results"]} == w.ids("questions/")


def create_question(w):
    options = {"options": ["Meat", "Vegan"], "option_translations": {"de": ["Fleisch", "Vegan"]}}
    result = yield {"question": "Lunch?", "type": "c", **options}
    question = w.live.get(f"questions/{result['created']['id']}/")
    assert question["options"][0]["answer"] == {"en": "Meat", "de": "Fleisch"}
    assert w.live.ticket in question["items"]


def update_question(w):
    options = [{"answer": {"en": size, "de": size}, "identifier": None} for size in "SM"]
    old = w.live.post(
        "questions/", question={"en": "Size"}, type="C", identifier=None, options=options, items=[]
    )
    yield {"question_id": old["id"], "required": True, "options": ["L", "M"]}
    new = w.live.get(f"questions/{old['id']}/")
    assert [option["answer"] for option in new["options"]] == [{"en": "L"}, {"en": "M", "de": "M"}]
    assert new["required"] and new["options"][1]["id"] == old["options"][1]["id"]


def delete_question(w):
    question = w.live.post(
        "questions/", question={"en": "Why"}, type="S", identifier=None, items=[]
    )["id"]
    yield {"question_id": question}
    assert question not in w.ids("questions/")


def discount_of(w):
    return w.live.post(
        "discounts/",
        internal_name="Group",
        condition_min_count=5,
        benefit_discount_matching_percent=10,
    )["id"]


def list_discounts(w):
    discount = discount_of(w)
    result = yield {}
    rule = next(row["rule"] for row in result["results"] if row["id"] == discount)
    assert rule == "10 % off when buying at least 5 of any product"


def create_discount(w):
    result = yield {
        "name": "3 for 2",
        "percent": 100,
        "min_count": 3,
        "cheapest": 1,
        "items": [w.live.ticket],
    }
    discount = w.live.get(f"discounts/{result['created']['id']}/")
    assert (discount["condition_all_products"], discount["condition_limit_products"]) == (
        False,
        [w.live.ticket],
    )
    assert discount["benefit_only_apply_to_cheapest_n_matches"] == 1


def update_discount(w):
    discount = discount_of(w)
    yield {"discount_id": discount, "min_value": 200}
    discount = w.live.get(f"discounts/{discount}/")
    assert (discount["condition_min_count"], discount["condition_min_value"]) == (0, "200.00")


def delete_discount(w):
    discount = discount_of(w)
    yield {"discount_id": discount}
    assert discount not in w.ids("discounts/")
