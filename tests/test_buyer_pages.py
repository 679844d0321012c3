"""What buyers see behind the link in a message."""

import json
import re

import pytest
from playwright.sync_api import expect

from rig.browser import PHONE
from rig.shop import HTTP
from support.nudging import PushBrowser

GERMAN, ENGLISH = "Ihre Nachrichten", "Your messages"


@pytest.fixture
def phone(browser):
    """Opens a link on a phone that is set to a language."""
    contexts = []

    def open_link(link, locale):
        contexts.append(browser.new_context(viewport=PHONE, locale=locale))
        page = contexts[-1].new_page()
        page.goto(link)
        return page

    yield open_link
    for context in contexts:
        context.close()


def link_of(n, locale):
    """The nudge itself is only in English."""
    n.live.patch("settings/", locales=["en", "de", "de-informal", "fr"])
    n.unpaid("ada", locale=locale)
    n.send()
    return n.postbox.preferences_of("ada@example.org")


def heading(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    return page.get_by_role("heading", level=1).inner_text()


@pytest.mark.parametrize(
    ("order", "browser_has", "words"),
    [
        ("de-informal", "en-GB", (GERMAN, "Speichern", "Gespeichert", "abmelden", "abgemeldet")),
        ("en", "de-DE", (ENGLISH, "Save", "Saved", "Unsubscribe", "You are unsubscribed")),
    ],
)
def test_every_step_is_in_the_language_of_the_order(nudging, phone, order, browser_has, words):
    title, save, saved, leave, left = words
    page = phone(link_of(nudging, order), browser_has)
    assert (heading(page), page.locator("html").get_attribute("lang")) == (title, order[:2])
    page.locator("[value=service_only]").check()
    page.get_by_role("button", name=save).click()
    expect(page.get_by_role("status")).to_contain_text(saved)
    page.get_by_role("button", name=leave).click()
    expect(page.get_by_role("status")).to_contain_text(left)
    one_click = nudging.postbox.received[0][1]["List-Unsubscribe"].strip("<>")
    answer = HTTP.post(one_click, headers={"Accept-Language": browser_has})
    assert left in answer.text and "set-cookie" not in answer.headers
    assert nudging.app.sql("SELECT choice FROM contacts") == [("opted_out",)]


def test_a_waiting_list_entry_has_its_language_too(nudging, live, phone):
    live.patch("settings/", locales=["en", "de"], waiting_list_enabled=True)
    live.patch(f"quotas/{live.quota}/", size=0)
    entry = live.post("waitinglistentries/", email="bo@example.org", item=live.ticket, locale="de")
    live.patch(f"quotas/{live.quota}/", size=5)
    live.post(f"waitinglistentries/{entry['id']}/send_voucher/")
    nudging.send("waiting_list_offer_expiring")
    assert heading(phone(nudging.postbox.preferences_of("bo@example.org"), "en-GB")) == GERMAN


def test_an_earlier_link_and_a_language_that_we_lack_follow_the_browser(nudging, phone):
    link = link_of(nudging, "fr")
    earlier = link.replace("/p/fr.", "/p/")
    assert re.fullmatch(r".+/p/[\w-]{28}", earlier)
    for one in (link, earlier):
        assert [heading(phone(one, locale)) for locale in ("de-DE", "fr-FR")] == [GERMAN, ENGLISH]
    assert HTTP.post(f"{earlier}/stop").status_code == 200
    expect(phone(link, "en-GB").get_by_role("status")).to_have_text("You are unsubscribed.")


def test_a_link_that_is_no_good_says_what_to_do(nudging, phone):
    link, site = link_of(nudging, "de"), nudging.app.url
    page = phone(link[:-5], "en-GB")
    assert heading(page) == "Dieser Link funktioniert nicht"
    expect(page.get_by_role("main")).to_contain_text("Link am Ende unserer neuesten Nachricht")
    expect(page.get_by_role("main")).to_contain_text("Harbour Events")
    expect(page.get_by_role("link")).to_have_attribute("href", "mailto:tickets@example.org")
    strange_prefix = link.replace("/p/de.", "/p/%0a%2f.")
    for broken in (f"{site}/p", f"{site}/p/", f"{site}/p/%ff", f"{site}/p/x/y", strange_prefix):
        for answer in (HTTP.get(broken), HTTP.post(f"{broken.rstrip('/')}/x/stop")):
            assert (answer.status_code, "does not work" in answer.text) == (404, True), broken
    assert nudging.app.sql("SELECT * FROM contacts") == []
    assert heading(phone(f"{link}/", "en-GB")) == GERMAN


def test_a_refusal_leads_back_to_the_buyers_own_page(nudging):
    link = link_of(nudging, "de")
    unsupported = PushBrowser(f"{nudging.app.proxy.url}/push").subscription
    answers = [
        (HTTP.post(link, data={"choice": "some"}), 422, "wählen Sie noch einmal"),
        (HTTP.post(f"{link}/push", data=unsupported), 400, "Push-Dienst dieses Browsers"),
    ]
    nudging.app.sql("ALTER TABLE push_subscriptions RENAME TO broken")
    answers.append((HTTP.get(link), 500, "der Fehler liegt bei uns"))
    for answer, status, words in answers:
        assert (answer.status_code, words in answer.text) == (status, True), answer.text
        targets = re.findall(r'<a [^>]*href="(.+?)"', answer.text)
        assert targets == [link.removeprefix(nudging.app.url), "mailto:tickets@example.org"]


def test_push_is_offered_and_labelled_in_the_language_of_the_order(nudging, phone):
    n, browser = nudging, PushBrowser(f"{nudging.provider.url}/push/1")
    link = link_of(n, "de-informal")
    page = phone(link, "en-GB")
    subscription = json.dumps({"endpoint": browser.subscription["endpoint"], "keys": browser.keys})
    subscribe = f"async () => ({{toJSON: () => ({subscription})}})"
    page.evaluate(f"void (PushManager.prototype.subscribe = {subscribe})")
    page.get_by_role("button", name="Mitteilungen in diesem Browser erhalten").click()
    page.get_by_role("button", name="Mitteilungen in allen Browsern abschalten").wait_for()
    n.unpaid("ada", locale="de-informal")
    n.send(channels=["push"])
    pushed = browser.read(n.provider.requests[-1].body)
    assert (pushed["preferences_label"], pushed["preferences_url"]) == ("Abmelden", link)
