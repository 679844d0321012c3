"""The server scenarios of the conformance suite that need none of its fixture tools."""

import json
import subprocess
from contextlib import closing

import pytest

from rig.proxy import FaultProxy, pass_through
from support.conformance import SUITE

OLD, NEW = "2025-11-25", "2026-07-28"
BOTH = ("tools-list", "dns-rebinding-protection", "prompts-list", "resources-list")
SCENARIOS = {
    OLD: (*BOTH, "server-initialize", "ping"),
    NEW: (
        *BOTH,
        "server-stateless",
        "http-header-validation",
        "caching",
        "sep-2164-resource-not-found",
    ),
}
EXPECTED_FAILURES = {
    # Both call the suite's fixture tool test_missing_capability. None of ours needs a capability.
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
}


class Signer(FaultProxy):
    """The suite cannot send a bearer token."""

    def take_fault(self, method, path):
        def sign(exchange):
            exchange.headers["Authorization"] = f"Bearer {self.token}"
            pass_through(exchange)

        return sign


@pytest.mark.parametrize("version", SCENARIOS)
def test_server_scenarios(app, version):
    failures = {}
    with closing(Signer(app.port)) as proxy:
        proxy.token = app.agent.token
        app.restart(PUBLIC_URL=proxy.url)
        for scenario in SCENARIOS[version]:
            options = f"server --url {proxy.url}/mcp --spec-version {version} --scenario {scenario}"
            folder = app.folder / scenario
            subprocess.run(
                [*SUITE, *options.split(), "-o", folder], capture_output=True, timeout=120
            )
            [results] = folder.rglob("checks.json")
            checks = json.loads(results.read_text())
            assert any(check["status"] == "SUCCESS" for check in checks), checks
            bad = [check for check in checks if check["status"] in ("FAILURE", "WARNING")]
            failures |= {check["id"]: check.get("errorMessage") for check in bad}
    assert failures.keys() == (EXPECTED_FAILURES if version == NEW else set()), failures
