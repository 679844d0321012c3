"""A walk through pages on a phone, on which axe-core judges each one."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

from rig.process import ROOT

from .app import sign_in

AXE = ROOT / ".dev/node_modules/axe-core/axe.min.js"


def serious_violations(page):
    page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    return [(one["id"], node["html"]) for one in serious for node in one["nodes"]]


class Tour:
    def __init__(self, app, page, language):
        self.app, self.page, self.language, self.faults = app, page, language, {}

    def sign_in(self):
        self.app.add_operator()
        sign_in(self.page, f"{self.app.url}/history?language=en")
        self.page.wait_for_url("**/history*")
        self.page.goto(f"{self.app.url}/?language={self.language}")

    def visit(self, path, proof="h1", name=None):
        self.page.goto(self.app.url + path)
        self.judge(name or path, proof)

    def submit(self, form, **fields):
        """Presses the form's first button."""
        for name, value in fields.items():
            self.page.locator(f"{form} [name={name}]").fill(value)
        with self.page.expect_navigation():
            self.page.locator(f"{form} button").first.click()

    def judge(self, name, proof):
        """`proof` selects something that only the intended page, in the intended state, has."""
        page = self.page
        expect(page.locator(proof).first).to_be_visible()
        assert page.locator("html").get_attribute("lang") == self.language, name
        if folder := os.environ.get("SCREENSHOTS"):
            file = re.sub(r"\W+", "-", f"{self.language} {name}")
            page.screenshot(path=Path(folder) / f"{file}.png", full_page=True)
        page.evaluate("document.querySelectorAll('main details').forEach((it) => (it.open = true))")
        faults = serious_violations(page)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append("wider than the phone")
        if faults:
            self.faults[name] = faults
