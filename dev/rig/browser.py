"""The system's Chromium, or the one that `CHROMIUM` names."""

import os
import shutil

from playwright.sync_api import Browser, Playwright, ViewportSize

# The first one is lighter than the others.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PHONE: ViewportSize = {"width": 390, "height": 844}
DESKTOP: ViewportSize = {"width": 1200, "height": 860}


def launch(playwright: Playwright) -> Browser:
    installed = map(shutil.which, BROWSERS)
    return playwright.chromium.launch(
        executable_path=os.environ.get("CHROMIUM") or next(filter(None, installed), None),
        args=["--disable-background-networking", "--disable-component-update", "--disable-quic"],
    )
