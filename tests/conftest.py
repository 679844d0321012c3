"""Every test runs the real binary against a real pretix, on an organizer of its own."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect, sync_playwright

from rig import browser as chromium
from rig.mailbox import Mailbox
from rig.organizer import Organizer
from rig.pretix_server import PretixServer
from rig.process import free_port
from rig.shop import Event, organizer_api
from support.app import App
from support.bulk import Cancellation
from support.nudging import Nudging

expect.set_options(timeout=20_000)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Spreads the long tests over the first two thirds, so that none waits beside idle cores."""
    long = [item for item in items if item.get_closest_marker("long")]
    items[:] = [item for item in items if item not in long]
    for number, item in enumerate(long):
        items.insert(number * len(items) * 2 // (3 * len(long)), item)


@pytest.fixture(scope="session")
def mailbox():
    mailbox = Mailbox()
    mailbox.controller.start()
    yield mailbox
    mailbox.controller.stop()


@pytest.fixture(scope="session")
def pretix(tmp_path_factory, mailbox):
    pretix = PretixServer(tmp_path_factory.mktemp("pretix"), free_port(), mailbox.port)
    pretix.start()
    pretix.attach()
    yield pretix
    pretix.stop()


@pytest.fixture
def organizer(pretix):
    return Organizer(f"org{secrets.token_hex(4)}", "Harbour Events")


@pytest.fixture
def shop(pretix, organizer):
    """pretix itself, past the server and the proxy."""
    return organizer_api(pretix.url, organizer.slug, organizer.owner_token)


@pytest.fixture
def live(shop):
    return Event(shop, "live")


@pytest.fixture
def draft(shop):
    return Event(shop, "draft", live=False)


@pytest.fixture
def address(mailbox):
    """A buyer's address that no other test mails to."""
    return f"buyer{secrets.token_hex(4)}@example.org"


@pytest.fixture
def unstarted(tmp_path, pretix, organizer):
    app = App(tmp_path, pretix, organizer)
    yield app
    app.close()
    assert not app.log.exists() or "panicked" not in app.log.read_text()


@pytest.fixture
def app(unstarted):
    unstarted.start()
    return unstarted


@pytest.fixture
def cancellation(app, organizer, live):
    return Cancellation(app, organizer, live)


@pytest.fixture
def in_thread():
    """Starts a call that waits for something that the test has yet to do."""
    with ThreadPoolExecutor() as pool:
        yield pool.submit


@pytest.fixture
def nudging(unstarted, live):
    nudging = Nudging(unstarted, live)
    yield nudging
    nudging.close()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def page(browser):
    """A phone. A script error or a breach of the CSP fails the test."""
    context = browser.new_context(viewport=chromium.PHONE)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert faults == []
