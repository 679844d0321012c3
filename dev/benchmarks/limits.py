"""What it costs to refuse a call that is beyond the limits of one action."""

from functools import partial

from rig.client import Client
from rig.shop import Event, Json
from rig.stage import Stage

from .bench import hold, peak_mb, seconds


def guest_list(rows: int, tickets: int = 1, name: str = "G") -> Json:
    text = "Name,Quantity\n" + "".join(f"{name} {number},{tickets}\n" for number in range(rows))
    return {"event": "live", "guest_list": text}


def refuse(agent: Client, tool: str, arguments: Json) -> None:
    [answer] = agent.request("tools/call", name=tool, arguments=arguments)["content"]
    if "Split it" not in answer["text"]:
        raise RuntimeError(f"{tool} was not refused for its size: {answer['text'][:300]}")


def run(stage: Stage) -> None:
    organizer, shop = stage.organizer()
    Event(shop, "live")
    lists = [guest_list(5000, 2, letter) for letter in "ABCDEFGHIJKLMNOPQRST"]
    changes = [{"tool": "create_order", "arguments": arguments} for arguments in lists]
    for what, tool, arguments in [
        ("5,000 rows of 100 tickets", "create_order", guest_list(5000, 100)),
        ("100,000 rows", "create_order", guest_list(100_000)),
        ("20 lists of 5,000 rows", "propose_changes", {"title": "All", "changes": changes}),
    ]:
        server, agent = stage.server(organizer)
        hold(f"{what}, seconds", seconds(partial(refuse, agent, tool, arguments)), most=1)
        hold(f"{what}, peak MB", peak_mb(server), most=100)
