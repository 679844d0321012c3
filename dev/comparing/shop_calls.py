"""Random, mostly sensible calls on vouchers, products, quotas, tax rules and dates."""

from collections.abc import Callable
from datetime import date, timedelta

from rig.shop import Json

from .picker import Picker


def later(pick: Picker) -> str:
    return (date.today() + timedelta(days=pick.rng.randint(5, 80))).isoformat()


def discount(pick: Picker) -> Json:
    mode = pick.rng.choice(["set", "set", "subtract", "percent", "percent", "none"])
    if mode == "none":
        return {"price_mode": mode}
    value = pick.rng.choice(["10", "33", "100"]) if mode == "percent" else pick.price()
    return {"price_mode": mode, "value": value}


def create_voucher(pick: Picker) -> Json:
    offer, quota = pick.offer(), pick.rng.choice(list(pick.catalog.quotas))
    product = {"item": offer.item} | pick.maybe(0.5, variation=offer.variation)
    scopes: list[Json] = [
        {},
        product,
        product
        | {"subevent": offer.date}
        | pick.maybe(0.4, block_quota=True, variation=offer.variation),
        {"quota": quota, "subevent": pick.catalog.quotas[quota].date},
    ]
    call = {key: value for key, value in pick.rng.choice(scopes).items() if value}
    call |= {"max_usages": pick.rng.choice([1, 1, 2, 5]), "tag": pick.rng.choice(["crew", "fans"])}
    return call | discount(pick) | pick.maybe(0.3, valid_until=later(pick))


def create_vouchers_batch(pick: Picker) -> Json:
    return create_voucher(pick) | {"count": pick.rng.randint(2, 3)}


def update_voucher(pick: Picker) -> Json:
    id, voucher = pick.rng.choice(list(pick.state.vouchers.items()))
    changes = [
        discount(pick),
        {"max_usages": max(voucher.redeemed + pick.rng.choice([0, 1, 3, 20]), 1)},
        {"clear": ["valid_until"]} if voucher.terms.valid_until else {"comment": later(pick)},
        {"valid_until": later(pick)},
    ]
    return {"voucher_id": id} | pick.rng.choice(changes)


def disable_voucher(pick: Picker) -> Json:
    id, voucher = pick.rng.choice([one for one in pick.state.vouchers.items() if one[1].is_usable])
    return {"tag": voucher.model.tag} if pick.chance(0.25) else {"voucher_id": id}


def delete_voucher(pick: Picker) -> Json:
    unused = [id for id, voucher in pick.state.vouchers.items() if not voucher.redeemed]
    return {"voucher_id": pick.rng.choice(unused)}


def update_product(pick: Picker) -> Json:
    id, item = pick.rng.choice(list(pick.catalog.items.items()))
    changes: list[Json] = [{"default_price": pick.price()}] * 3 + [{"active": not item.active}]
    changes += [{"require_approval": not item.require_approval}]
    if not item.issue_giftcard:
        changes += [{"tax_rule": pick.rng.choice(list(pick.catalog.tax_rules))}]
    return {"item_id": id} | pick.rng.choice(changes)


def update_product_variation(pick: Picker) -> Json:
    id, variation = pick.rng.choice(list(pick.catalog.variations.items()))
    changes: list[Json] = [{"default_price": pick.price()}, {"active": not variation.active}]
    changes += [{"clear": ["default_price"]}] * (variation.default_price is not None)
    return {"item_id": variation.item_id, "variation_id": id} | pick.rng.choice(changes)


def delete_product(pick: Picker) -> Json:
    sold = {t.offer.item for order in pick.state.orders.values() for t in order.tickets.values()}
    spare = [pick.shop.products[name].pk for name in ("Poster", "Sticker", "Drink")]
    return {
        "item_id": pick.rng.choice([id for id in spare if id in pick.catalog.items.keys() - sold])
    }


def create_quota(pick: Picker) -> Json:
    item, _ = pick.rng.choice(pick.catalog.products)
    call = {"name": "Extra", "size": pick.rng.choice([2, 50]), "items": [item]}
    return call | (
        {"subevent": pick.rng.choice(list(pick.catalog.dates))} if pick.catalog.dates else {}
    )


def update_quota(pick: Picker) -> Json:
    quotas = list(pick.catalog.quotas.items())
    id, quota = pick.rng.choices(quotas, [3 if q.name == "Lounge" else 1 for _, q in quotas])[0]
    items = {item for item, _ in quota.covers} ^ {pick.rng.choice(list(pick.catalog.items))}
    changes: list[Json] = [
        {"size": (quota.size or 0) + pick.rng.choice([1, 2, 10])},
        {"size": max((quota.size or 5) + pick.rng.choice([-1, 3]), 0)},
        {"items": sorted(items)},
        {"items": sorted(items)},
        {"unlimited": True},
        {"closed": not quota.closed},
        {"close_when_sold_out": pick.chance(0.5), "size": (quota.size or 0) + 1},
    ]
    return {"quota_id": id} | pick.rng.choice(changes)


def delete_quota(pick: Picker) -> Json:
    """Seldom the main one, since little can be done in the shop without it."""
    quotas = pick.catalog.quotas.items()
    return {
        "quota_id": pick.rng.choice(
            [id for id, q in quotas if q.name != "General" or pick.chance(0.1)]
        )
    }


def update_tax_rule(pick: Picker) -> Json:
    id, rule = pick.rng.choice(list(pick.catalog.tax_rules.items()))
    rate = pick.rng.choice([rate for rate in (7, 16, 19, 20) if rate != rule.rate])
    changes: list[Json] = [{"rate": str(rate)}, {"price_includes_tax": not rule.price_includes_tax}]
    return {"tax_rule_id": id} | pick.rng.choice(changes)


def delete_tax_rule(pick: Picker) -> Json:
    used = {item.tax_rule_id for item in pick.catalog.items.values()}
    return {"tax_rule_id": pick.rng.choice([id for id in pick.catalog.tax_rules if id not in used])}


def update_subevent(pick: Picker) -> Json:
    id, day = pick.rng.choice(list(pick.catalog.dates.items()))
    changes: list[Json] = [
        {"item_prices": {str(pick.offer().item): pick.price()}},
        {
            "item_prices": {
                str(pick.shop.products["Regular"].pk): pick.rng.choice(["", pick.price()])
            }
        },
        {"active": not day.active},
        {"date_from": (day.date_from + timedelta(days=1)).isoformat()},
    ]
    return {"subevent_id": id} | pick.rng.choice(changes)


def delete_subevent(pick: Picker) -> Json:
    sold = {t.offer.date for order in pick.state.orders.values() for t in order.tickets.values()}
    return {"subevent_id": pick.rng.choice([id for id in pick.catalog.dates if id not in sold])}


def send_waiting_list_voucher(pick: Picker) -> Json:
    """Seldom where pretix assigns by itself, since it leaves no seat free there."""
    is_tried = not pick.shop.event.settings.waiting_list_auto or pick.chance(0.15)
    return {"entry_id": pick.rng.choice(pick.state.waiting if is_tried else [])}


# Each tool with its weight.
SHOP_CALLS: dict[str, tuple[float, Callable[[Picker], Json]]] = {
    "create_voucher": (4, create_voucher),
    "create_vouchers_batch": (1, create_vouchers_batch),
    "update_voucher": (3, update_voucher),
    "disable_voucher": (1.5, disable_voucher),
    "delete_voucher": (1, delete_voucher),
    "update_product": (3, update_product),
    "update_product_variation": (1.5, update_product_variation),
    "delete_product": (1.5, delete_product),
    "create_quota": (0.7, create_quota),
    "update_quota": (5, update_quota),
    "delete_quota": (1, delete_quota),
    "update_tax_rule": (1.5, update_tax_rule),
    "delete_tax_rule": (0.5, delete_tax_rule),
    "update_subevent": (4, update_subevent),
    "delete_subevent": (1.5, delete_subevent),
    "send_waiting_list_voucher": (8, send_waiting_list_voucher),
}
