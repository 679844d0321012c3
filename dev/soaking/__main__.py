"""dev/soak. The seed fixes the actions and decisions; faults and kills also depend on timing."""

import argparse
import sys

from rig.stage import stage

from .run import soak

parser = argparse.ArgumentParser(prog="dev/soak")
parser.add_argument("--actions", type=int, default=1000)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
with stage("soak", keeps_evidence=True) as here:
    organizer, shop = here.organizer()
    parts = (here.folder, here.pretix, here.mailbox, organizer, shop)
    result = soak(*parts, count=options.actions, seed=options.seed)
    print(f"States: {dict(result.states.most_common())}")
    print(f"Faults: {dict(result.faults.most_common())}")
    if result.breaches:
        sys.exit("\n".join(result.breaches))
print("pretix and the server agree on every action.")
