"""Photographs every page of a running demo, on a phone and a desktop, light and dark."""

import argparse
from pathlib import Path
from typing import Literal

from playwright.sync_api import Page, sync_playwright

from .browser import DESKTOP, PHONE, launch

SCHEMES: list[Literal["light", "dark"]] = ["light", "dark"]


def photograph(page: Page, url: str, password: str, prefix: Path) -> None:
    def save(name: str, *, whole: bool = False) -> None:
        page.screenshot(path=f"{prefix}-{name}.png", full_page=whole)

    page.goto(url)
    save("login")
    page.locator("[name=username]").fill("demo")
    page.locator("[name=password]").fill(password)
    page.keyboard.press("Enter")
    page.locator(".entry").first.wait_for()
    save("inbox")
    links = [entry.get_attribute("href") for entry in page.locator(".entry").all()]
    for number, link in enumerate(links, start=1):
        page.goto(f"{url}{link}")
        save(f"action{number}")
        save(f"action{number}-whole", whole=True)
    under_more = ("audit", "policy", "agents", "people")
    for path in ("history", *under_more, "sales", "sales/harbour-conf", "nudges"):
        page.goto(f"{url}/{path}")
        save(path.replace("/", "-"), whole=True)
    if page.locator(".entry").count():
        page.locator(".entry").first.click()
        save("nudge", whole=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("password", help="as dev/demo printed it")
    parser.add_argument("--url", default="http://127.0.0.1:8765")
    parser.add_argument("--into", type=Path, default=Path(".dev/screenshots"))
    parser.add_argument("--language", default="en")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for device, viewport in (("phone", PHONE), ("desktop", DESKTOP)):
            for scheme in SCHEMES:
                page = browser.new_page(
                    viewport=viewport, color_scheme=scheme, locale=options.language
                )
                photograph(page, options.url, options.password, options.into / f"{device}-{scheme}")
                page.close()


if __name__ == "__main__":
    main()
