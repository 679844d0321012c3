import argparse
import subprocess
import sys
from collections.abc import Callable

from rig.stage import Stage, stage

from . import budget, calls, large, limits, nudges, pages, sales, stories
from .bench import missed


def detector(_: Stage) -> None:
    subprocess.run(["cargo", "bench", "--quiet", "--locked", "--bench=detector"], check=True)


PARTS: dict[str, Callable[[Stage], None]] = {
    "calls": calls.run,
    "pages": pages.run,
    "sales": sales.run,
    "large": large.run,
    "limits": limits.run,
    "nudges": nudges.run,
    "budget": budget.run,
    "stories": stories.run,
    "detector": detector,
}

parser = argparse.ArgumentParser(prog="dev/bench")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}")
with stage("bench") as here:
    for name in chosen:
        print(f"\n## {name}\n", flush=True)
        with here.servers:
            PARTS[name](here)
sys.exit(bool(missed))
