"""Chooses the next call."""

from contextlib import suppress
from typing import NamedTuple

from rig.shop import Json

from .message_calls import MESSAGE_CALLS
from .office_calls import ORGANIZER_CALLS, SETUP_CALLS
from .order_calls import ORDER_CALLS
from .payment_calls import PAYMENT_CALLS
from .picker import Picker
from .seat_calls import SEAT_CALLS
from .shop_calls import SHOP_CALLS

ON_ORDERS = ORDER_CALLS | PAYMENT_CALLS
CALLS = ON_ORDERS | SHOP_CALLS | SEAT_CALLS | SETUP_CALLS | ORGANIZER_CALLS | MESSAGE_CALLS
DETAILS = [
    "edit_attendee",
    "update_order",
    "reissue_ticket",
    "block_ticket",
    "unblock_ticket",
    "add_order_comment",
]
ON_ACCOUNT = [tool for tool in ON_ORDERS if tool not in DETAILS and tool != "cancel_orders"]
SAME_ORDER_SHARE = 0.04
TOOLS = [*CALLS, "propose_changes", "undo_action"]
UNDOABLE = {
    *(tool for tool in CALLS if tool.startswith("update_")),
    "disable_voucher",
    "edit_attendee",
}


class Call(NamedTuple):
    tool: str
    arguments: Json


def draw_from(pick: Picker, tools: list[str]) -> Call | None:
    [tool] = pick.rng.choices(tools, [CALLS[tool][0] for tool in tools])
    with suppress(IndexError):
        event = {} if tool in ORGANIZER_CALLS else {"event": pick.shop.slug}
        return Call(tool, event | CALLS[tool][1](pick))
    return None


def bundle(calls: list[Call | None]) -> Call | None:
    changes = [call._asdict() for call in calls if call]
    return Call("propose_changes", {"title": "Several", "changes": changes}) if changes else None


def draw_for_one_order(pick: Picker) -> Call | None:
    """Some changes to its details, and at most one to its tickets or money."""
    pick.focus = pick.rng.choice(list(pick.state.orders.values()))
    calls = [draw_from(pick, [tool]) for tool in pick.rng.sample(DETAILS, pick.rng.randint(2, 3))]
    if pick.chance(0.8):
        calls.append(next(filter(None, (draw_from(pick, ON_ACCOUNT) for _ in range(5))), None))
    pick.rng.shuffle(calls)
    return bundle(calls)


def draw_call(pick: Picker, undoable: list[str]) -> Call | None:
    """None if the shop has nothing for the tool that came up."""
    if undoable and pick.chance(0.06):
        return Call("undo_action", {"pending_action_id": undoable.pop()})
    if pick.chance(0.05):
        # The calls of a bundle must be independent, so at most one is not about an order.
        calls = [draw_from(pick, list(ON_ORDERS)) for _ in range(2)]
        calls.append(draw_from(pick, [*ON_ORDERS, "create_voucher", "update_voucher"]))
        return bundle(calls)
    if pick.chance(SAME_ORDER_SHARE):
        return draw_for_one_order(pick)
    return draw_from(pick, list(CALLS))
