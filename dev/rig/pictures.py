"""Takes the manual's pictures anew, on the demo's shop."""

import base64
import secrets

from playwright.sync_api import Browser, Page, sync_playwright

from . import demo_shop
from .browser import DESKTOP, PHONE, launch
from .process import ROOT
from .stage import stage

PICTURES = ROOT / "docs" / "pictures"
ROW = "<div id=row style='display: inline-flex; gap: 24px'>{}</div>"
FRAME = "<img src='data:image/png;base64,{}' style='border: 2px solid #889; border-radius: 24px'>"


def save(browser: Browser, name: str, *screens: bytes) -> None:
    """Puts the screens side by side."""
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    frames = (FRAME.format(base64.b64encode(screen).decode()) for screen in screens)
    page.set_content(ROW.format("".join(frames)))
    page.locator("#row").screenshot(path=PICTURES / f"{name}.png", omit_background=True)


def photograph(browser: Browser, page: Page, url: str, refund: str) -> None:
    page.get_by_text("may have leaked").wait_for(timeout=120_000)
    inbox = page.screenshot()
    page.goto(refund)
    proposal = page.screenshot()
    page.set_viewport_size(DESKTOP | {"height": 1100})
    page.screenshot(path=PICTURES / "refund-proposal.png")
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    page.goto(f"{url}/sales/harbour-conf")
    save(browser, "overview", inbox, proposal, page.screenshot())
    page.emulate_media(color_scheme="light")
    page.goto(refund)
    page.get_by_role("button", name="Approve and run now").click()
    page.get_by_text("It was applied in pretix as shown.").wait_for()
    executed = page.screenshot()
    page.get_by_text("Timeline").click()
    page.get_by_text("Show in the audit log").scroll_into_view_if_needed()
    save(browser, "refund-executed", executed, page.screenshot())


def main() -> None:
    with stage("pictures") as here, sync_playwright() as playwright:
        organizer, shop = here.organizer("harbour")
        orders = demo_shop.seed(organizer, shop)
        mail = {"SMTP_URL": f"smtp://127.0.0.1:{here.mailbox.port}", "MAIL_FROM": "a@example.org"}
        server, agent = here.server(organizer, **mail)
        password = secrets.token_hex(6)
        server.run("operator", "add", "demo", "--password-stdin", stdin=password)
        refund, *_ = demo_shop.propose(agent, orders)
        browser = launch(playwright)
        page = browser.new_page(viewport=PHONE)
        page.goto(server.url)
        page.get_by_label("Name").fill("demo")
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        photograph(browser, page, server.url, refund)
        print(agent.call("get_pending_action", pending_action_id=refund.split("/")[-1])["preview"])


if __name__ == "__main__":
    main()
