"""Chooses the next call."""

from contextlib import suppress
from typing import NamedTuple

from rig.shop import Json

from .order_calls import ORDER_CALLS
from .payment_calls import PAYMENT_CALLS
from .picker import Picker
from .shop_calls import SHOP_CALLS

ON_ORDERS = ORDER_CALLS | PAYMENT_CALLS
CALLS = ON_ORDERS | SHOP_CALLS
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
        return Call(tool, {"event": pick.shop.slug} | CALLS[tool][1](pick))
    return None


def draw_call(pick: Picker, undoable: list[str]) -> Call | None:
    """None if the shop has nothing for the tool that came up."""
    if undoable and pick.chance(0.06):
        return Call("undo_action", {"pending_action_id": undoable.pop()})
    if pick.chance(0.05):
        # The calls of a bundle must be independent, so at most one is not about an order.
        calls = [draw_from(pick, list(ON_ORDERS)) for _ in range(2)]
        calls.append(draw_from(pick, [*ON_ORDERS, "create_voucher", "update_voucher"]))
        changes = [call._asdict() for call in calls if call]
        return (
            Call("propose_changes", {"title": "Several", "changes": changes}) if changes else None
        )
    return draw_from(pick, list(CALLS))
