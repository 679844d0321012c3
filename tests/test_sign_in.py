"""Operators sign in through the real pretix, or an independent OpenID Connect provider."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rig.process import free_port, stop, wait_until_listening
from rig.shop import Event
from support.app import PASSWORD
from support.nginx import tls_proxy


@pytest.fixture
def with_pretix(app, pretix, organizer, browser):
    """Signs in a new pretix user with these order permissions by event. Returns their page."""
    from django_scopes import scopes_disabled
    from pretix.api.models import OAuthApplication
    from pretix.base.models import User

    pages = []

    def sign_in(start="/", **permissions):
        user = User.objects.create_user(f"user{len(pages)}@{organizer.slug}.example", PASSWORD)
        with scopes_disabled():
            organizer.model.teams.create(name="No events").members.add(user)
            for slug, rights in permissions.items():
                granted = {f"event.orders:{right}": True for right in rights.split()}
                team = organizer.model.teams.create(name=slug, limit_event_permissions=granted)
                team.limit_events.add(organizer.model.events.get(slug=slug))
                team.members.add(user)
        pages.append(page := browser.new_page(ignore_https_errors=True, base_url=url))
        page.goto(start)
        page.get_by_role("link", name="Sign in with pretix").click()
        page.locator("[name=email]").fill(user.email)
        page.locator("[name=password]").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        for box in page.locator("input[type=checkbox][name=organizers]").all():
            box.check()
        page.get_by_role("button", name="Authorize").click()
        page.wait_for_url(f"{url}/**")
        return page

    # pretix redirects only to https.
    with tls_proxy(app.folder, app.port) as (url, _):
        client = OAuthApplication.objects.create(
            name="pretix-mcp",
            redirect_uris=f"{url}/login/pretix/callback",
            client_type="confidential",
            authorization_grant_type="authorization-code",
            client_secret="a-client-secret",
        )
        app.run("rebind", PRETIX_BASE_URL=pretix.url)
        app.restart(
            PUBLIC_URL=url,
            PRETIX_BASE_URL=pretix.url,
            PRETIX_OAUTH_CLIENT_ID=client.client_id,
            PRETIX_OAUTH_CLIENT_SECRET="a-client-secret",
        )
        yield sign_in
    assert not any(token.is_valid() for token in client.oauthaccesstoken_set.all())
    for page in pages:
        page.close()


def test_pretix_permissions_decide_what_a_person_sees_and_approves(
    app, organizer, shop, live, with_pretix
):
    def refund(event):
        return {"event": event.slug, "code": event.add_order(), "amount": 5}

    readable, hidden = Event(shop, "readable"), Event(shop, "hidden")
    own = refund(live)
    mine, seen, unseen = (
        app.propose("refund_order", **call) for call in (own, refund(readable), refund(hidden))
    )
    both = [{"tool": "refund_order", "arguments": refund(event)} for event in (live, hidden)]
    mixed = app.propose("propose_changes", title="Both", changes=both)

    page = with_pretix(f"/actions/{mine}", live="read write", readable="read")
    expect(page.get_by_role("button", name="Approve and run now")).to_be_visible()
    form = {
        name: page.locator(f".decide [name={name}]").input_value() for name in ("csrf", "digest")
    }
    page.goto(f"/actions/{seen}")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Refund 5.00 EUR")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    for action in (seen, unseen, mixed):
        assert page.request.post(f"/actions/{action}", form=form | {"verdict": "run"}).status == 403
    assert page.request.post("/pause", form=form).status == 403
    for path in (f"/actions/{unseen}", f"/actions/{mixed}", "/audit", "/agents"):
        assert page.request.get(path).status == 403
    for path in ("/", "/history"):
        assert set(re.findall(r"/actions/(\w+)", page.request.get(path).text())) == {mine, seen}

    page.goto(f"/actions/{mine}")
    page.get_by_role("button", name="Approve and run now").click()
    expect(page.get_by_text(re.compile(r"Approved by user0@.+ \(pretix\)\."))).to_be_visible()
    assert len(live.order(own["code"])["refunds"]) == 1

    from django_scopes import scopes_disabled

    later = app.propose("refund_order", **refund(Event(shop, "later")))
    with scopes_disabled():
        team = organizer.model.teams.get(name="live")
        team.limit_events.add(organizer.model.events.get(slug="later"))
    page.goto(f"/actions/{later}")
    page.get_by_role("link", name="Ask pretix again").click()
    for box in page.locator("input[type=checkbox][name=organizers]").all():
        box.check()
    page.get_by_role("button", name="Authorize").click()
    page.locator(f"#entry-{later}").click()
    expect(page.get_by_role("button", name="Approve and run now")).to_be_visible()

    stranger = with_pretix()
    expect(stranger.get_by_text("may not read the orders of any event")).to_be_visible()


USERS = [
    {"sub": "ada", "email": "ada@example.org", "email_verified": True},
    {"sub": "bo", "groups": ["box-office"]},
    {"sub": "eve", "email": "ada@example.org", "email_verified": False, "groups": ["guests"]},
    # As from Microsoft Entra ID, which never says that an address is verified.
    {"sub": "x7Qa", "email": "kim@example.org"},
]


@pytest.fixture
def oidc(app):
    port, log = free_port(), app.folder / "oidc.log"
    users = [argument for user in USERS for argument in ("--user-claims", json.dumps(user))]
    with log.open("wb") as output:
        command = [
            Path(sys.executable).with_name("oidc-provider-mock"),
            "--port",
            str(port),
            *users,
        ]
        provider = subprocess.Popen(command, stdout=output, stderr=output)
    wait_until_listening(provider, port, log)
    app.restart(
        OIDC_ISSUER=f"http://127.0.0.1:{port}",
        OIDC_CLIENT_ID="mcp",
        OIDC_CLIENT_SECRET="secret",
        OIDC_ADMINS="Ada@example.org",
        OIDC_APPROVERS="subject:x7Qa",
        OIDC_VIEWERS="group:box-office",
    )
    yield
    stop(provider)


def test_oidc_admits_by_group_or_verified_address_and_only_in_the_same_browser(app, oidc, page):
    def sign_in(subject, meanwhile=lambda: None):
        page.goto(f"{app.url}/login?next=/policy")
        page.get_by_role("link", name="Sign in with your organisation").click()
        meanwhile()
        page.get_by_role("button", name=subject, exact=True).first.click()

    # The provider's page would load its styles from the internet.
    page.route(re.compile(r"^https://"), lambda route: route.abort())
    sign_in("ada", meanwhile=page.context.clear_cookies)
    expect(page.get_by_text("not started in this browser")).to_be_visible()
    sign_in("eve")
    expect(page.get_by_text("Neither your groups")).to_contain_text("subject:eve")
    for subject in ("ada", "bo", "x7Qa", "ada"):
        sign_in(subject)
        expect(page.get_by_role("heading", name="Policy", level=1)).to_be_visible()
    assert app.run("operator", "list").stdout.splitlines() == [
        "ada@example.org (OIDC)  admin",
        "bo (OIDC)  viewer",
        "x7Qa (OIDC)  approver",
    ]
    with app.database() as database:
        database.execute("UPDATE sessions SET expires_at = expires_at - 12 * 3600 * 1000")
    page.reload()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
