import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from rig.process import ROOT

from . import sales
from .bench import Bench


def detector(_: Bench) -> None:
    subprocess.run(["cargo", "bench", "--quiet", "--locked", "--bench=detector"], check=True)


PARTS: dict[str, Callable[[Bench], None]] = {"sales": sales.run, "detector": detector}

parser = argparse.ArgumentParser(prog="dev/bench")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}")
missed = 0
for name in chosen:
    print(f"\n## {name}\n", flush=True)
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(tempfile.TemporaryDirectory("-bench", dir=ROOT / ".dev"))
        bench = Bench(Path(folder), cleanup)
        PARTS[name](bench)
        missed += bench.missed
sys.exit(missed > 0)
