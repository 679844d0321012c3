import argparse
import sys

from .workers import run_workers

parser = argparse.ArgumentParser(prog="dev/differential")
parser.add_argument("--actions", type=int, default=1000, help="how many to execute")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--workers", type=int, default=1, help="processes, each with its own pretix")
parser.add_argument("--shop", type=int, help="replay only the shop with this number")
parser.add_argument("--verbose", action="store_true", help="print every call and its answer")
options = parser.parse_args()
tally = run_workers(options)
print(tally.report())
sys.exit(bool(tally.missed_targets()))
