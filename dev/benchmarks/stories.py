"""What an agent sends and receives for the story tests, on each endpoint."""

import os
import subprocess
import sys

from rig.process import ROOT
from rig.stage import Stage

from .bench import hold, tell


def run(here: Stage) -> None:
    file = here.folder / "costs"
    subprocess.run(
        [sys.executable, "-m", "pytest", "-n", "2", "tests/test_stories.py"],
        cwd=ROOT,
        env=os.environ | {"STORY_COSTS": str(file)},
        check=True,
    )
    costs: dict[str, dict[str, tuple[int, int]]] = {}
    for story, way, size, requests in sorted(map(str.split, file.read_text().splitlines())):
        costs.setdefault(story, {})[way] = int(size), int(requests)
    for name, ways in costs.items():
        print("\n" + name.removeprefix("test_").replace("_", " "))
        for way, (sent, calls) in ways.items():
            print(f"  {way}: {sent:,} bytes in {calls} calls")
        hold("  compact ÷ all", ways["compact"][0] / ways["all"][0], most=0.25)
        searching = ways["compact-searching"][0] / ways["all"][0]
        tell("  compact with a search for every tool ÷ all", searching)
