"""The official MCP conformance suite."""

from pathlib import Path

import playwright

from rig.process import ROOT

# The suite needs Node 22; Playwright brings a newer one.
SUITE = [
    Path(playwright.__file__).parent / "driver" / "node",
    ROOT / ".dev/node_modules/@modelcontextprotocol/conformance/dist/index.js",
]
