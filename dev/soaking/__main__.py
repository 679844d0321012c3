import argparse
import sys

from rig.stage import stage

from .run import soak

parser = argparse.ArgumentParser(prog="dev/soak")
parser.add_argument("--actions", type=int, default=1000)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
with stage("soak") as here:
    organizer, shop = here.organizer()
    result = soak(here.folder, here.pretix, organizer, shop, options.actions, options.seed)
print(f"States: {dict(result.states.most_common())}")
print(f"Faults: {dict(result.faults.most_common())}")
print("\n".join(result.breaches) or "pretix and the server agree on every action.")
sys.exit(bool(result.breaches))
