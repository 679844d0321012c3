"""Requests to pretix and time for every sample, on a large series and on a tenth of it."""

import sys
import time
from importlib import import_module
from typing import Any

from rig.client import ToolError
from rig.large import Size
from rig.process import ROOT
from rig.stage import Stage

from .bench import missed

SIZES = [Size(dates=200, products=20, orders=2000), Size(dates=2000, products=200, orders=20_000)]
# These read every order, or most of the catalog, and take minutes.
SLOW = (
    "check_event_readiness:series",
    "publish_event:series",
    "create_export",
    "clone_event",
    "answer_report",
    "schedule_mail",
)
# Running these is pretix's own work on the whole shop, which needs its task queue at this size.
ONLY_PLANNED = ("clone_event", "create_export")

# At full size its dry run is cut off, but the real call goes on planning in the background.
NO_DRY_RUN = "schedule_mail"

sys.path.append(str(ROOT / "tests"))
costs = import_module("support.costs")


def world_of(here: Stage, size: Size) -> Any:
    organizer, shop = here.organizer()
    folder = here.folder / organizer.slug
    folder.mkdir()
    world = costs.SeriesWorld(folder, here.pretix, organizer, shop, here.mailbox, size.products)
    here.servers.callback(world.app.close)
    world.grow(size)
    return world


def measure(world: Any, name: str) -> str:
    try:
        tool, arguments = world.prepare(name)
        if name == NO_DRY_RUN:
            started, requests = time.perf_counter(), len(world.whole_cost(tool, arguments))
            return f"{requests:8} {1000 * (time.perf_counter() - started):8.0f} {'included':>8}"
        cost = world.cost(tool, arguments)
        is_run = world.takes(tool, "dry_run") and name not in (*costs.SPENT, *ONLY_PLANNED)
        running = len(world.whole_cost(tool, arguments)) - len(cost.paths) if is_run else ""
    except (ToolError, AssertionError, TimeoutError) as error:
        print(f"{name} failed: {str(error)[:300]}", file=sys.stderr)
        missed.append(name)
        return f"failed after {len(world.app.proxy.paths)} requests".rjust(26)
    return f"{len(cost.paths):8} {1000 * cost.seconds:8.0f} {running:>8}"


def run(here: Stage) -> None:
    worlds = [world_of(here, size) for size in SIZES]
    print("Requests and ms for a read or for planning a change, and requests for running it.\n")
    print(" " * 30, *(f"{size.dates:,} dates".rjust(26) for size in SIZES))
    print(" " * 30, *(f"{'requests':>8} {'ms':>8} {'to run':>8}" for _ in SIZES))
    names = sorted(costs.NAMES, key=lambda name: (name in costs.MIRRORED, name in SLOW))
    first_mirrored = next(name for name in names if name in costs.MIRRORED)
    for name in names:
        for world in worlds if name == first_mirrored else []:
            world.await_mirror()
        print(f"{name:30}", *(measure(world, name) for world in worlds), flush=True)
