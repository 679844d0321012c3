"""OAuth 2.1 for agents that cannot be handed a token."""

import asyncio
import base64
import hashlib
import html
import queue
import re
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from rig.client import Client as Agent
from rig.process import free_port, stop, wait_for
from rig.shop import HTTP, new_client
from support.app import OPERATOR, PASSWORD, sign_in
from support.conformance import SUITE
from support.nginx import tls_proxy
from support.sessions import fields_of

VERIFIER = "v" * 50
CHALLENGE = (
    base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
)
BACK = "https://client.example/back"


def register(app, *uris):
    return HTTP.post(
        f"{app.url}/oauth/register", json={"client_name": "Chat", "redirect_uris": uris}
    )


class Flow:
    """A client and a signed-in admin. Nothing here follows a redirect to the client."""

    def __init__(self, app, admin):
        self.app, self.admin = app, admin
        # A way back that a browser can follow.
        self.nearby = f"http://localhost:{app.port}/cb"
        self.client_id = register(app, BACK, "http://localhost:1/cb", "cursor://app/cb").json()[
            "client_id"
        ]

    def asking(self, **changes):
        usual = {
            "response_type": "code",
            "redirect_uri": BACK,
            "state": "a&b",
            "resource": f"{self.app.url}/mcp/",
        }
        pkce = {"code_challenge": CHALLENGE, "code_challenge_method": "S256"}
        return {"client_id": self.client_id} | usual | pkce | changes

    def address(self, **changes):
        asking = self.asking(redirect_uri=self.nearby, **changes)
        return f"{self.app.url}/oauth/authorize?{urlencode(asking)}"

    def page(self, **changes):
        return self.admin.get("/oauth/authorize", params=self.asking(**changes))

    def consent(self, allow=True, **changes):
        """Returns what the client is sent."""
        answer = self.page(**changes)
        if 'name="csrf"' in answer.text:
            form = dict(re.findall(r'name="(csrf|name|replaces)" value="(.+?)"', answer.text))
            form |= {"slugs": "", "days": "", "read": "on", "events": "on"} | (
                {"allow": "yes"} if allow else {}
            )
            answer = self.admin.post("/oauth/authorize", params=self.asking(**changes), data=form)
        onward = html.unescape(re.search(r'id="onward" href="(.+?)"', answer.text)[1])
        return dict(parse_qsl(urlsplit(onward).query))

    def token(self, **fields):
        return HTTP.post(
            f"{self.app.url}/oauth/token", data={"client_id": self.client_id} | fields
        ).json()

    def redeem(self, code, **changes):
        fields = {"code": code, "code_verifier": VERIFIER, "redirect_uri": BACK}
        return self.token(grant_type="authorization_code", **fields | changes)

    def refresh(self, tokens):
        return self.token(grant_type="refresh_token", refresh_token=tokens["refresh_token"])

    def gets_in(self, bearer):
        ping = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        return HTTP.post(
            self.app.agent.url, json=ping, headers={"Authorization": f"Bearer {bearer}"}
        ).is_success


@pytest.fixture
def flow(app):
    app.add_operator()
    with new_client(app.url) as admin:
        admin.post("/login", data={"username": OPERATOR, "password": PASSWORD})
        yield Flow(app, admin)


def test_the_official_client_connects_through_nginx_refreshes_and_is_cut_off(app, live, browser):
    app.add_operator()
    opened, name = queue.Queue(), "SDK via OAuth"

    async def open_url(url):
        opened.put(url)

    async def agent(url, trust):
        def http(**options):
            return httpx2.AsyncClient(verify=trust, trust_env=False, timeout=60, **options)

        auth = BrowserAuth("SDK", http_client_factory=http, open_url=open_url)
        async with (
            http(auth=auth) as session,
            Client(streamable_http_client(url, http_client=session)) as client,
        ):
            tools = {tool.name for tool in (await client.list_tools()).tools}
            assert "update_event" in tools and not {"publish_event", "get_order"} & tools
            with app.database() as database:
                database.execute("UPDATE oauth_tokens SET expires_at = 0 WHERE kind = 'access'")
                result = await client.call_tool("update_event", {"event": "live", "name": "New"})
                assert result.structured_content["status"] == "awaiting_approval"
                rotated = "SELECT count(*) FROM oauth_tokens WHERE kind = 'refresh' AND used_at"
                assert database.execute(rotated).fetchone() == (1,)
            app.run("agent", "revoke", name)
            await client.call_tool("list_events")

    with tls_proxy(app.folder, app.port) as (url, certificate), ThreadPoolExecutor(1) as pool:
        app.restart(PUBLIC_URL=url, TRUSTED_PROXIES="127.0.0.1")
        running = pool.submit(
            asyncio.run, agent(f"{url}/mcp", ssl.create_default_context(cafile=certificate))
        )

        def next_consent():
            wait_for("the client to ask", lambda: not opened.empty() or running.done())
            assert not running.done(), running.result()
            return opened.get()

        page = browser.new_page(ignore_https_errors=True)
        sign_in(page, next_consent())
        expect(page.get_by_label("Name")).to_have_value(name)
        page.get_by_label("write", exact=True).check()
        page.get_by_label("orders").uncheck()
        page.get_by_role("button", name="Allow").click()
        # After the revocation it has to ask again.
        page.goto(next_consent())
        page.get_by_role("button", name="Deny").click()
        assert "access_denied" in repr(running.exception(timeout=60))
        page.close()
    assert app.run("pending").stdout == "Nothing is waiting.\n"


def test_the_authorization_scenarios_of_the_conformance_suite_pass(app, page):
    app.add_operator()
    port, output = free_port(), app.folder / "conformance.log"
    client_id = register(app, f"http://127.0.0.1:{port}/callback").json()["client_id"]
    options = f"authorization --url {app.url} --client-id {client_id} --port {port}"
    options += f" --resource {app.agent.url}"
    with output.open("wb") as log:
        process = subprocess.Popen(
            [*SUITE, *options.split()], stdout=log, stderr=log, cwd=app.folder
        )
    try:
        sign_in(
            page,
            wait_for(
                "its link", lambda: re.search(r"http\S+/oauth/authorize\?\S+", output.read_text())
            )[0],
        )
        page.get_by_role("button", name="Allow").click()
        assert process.wait(60) == 0, output.read_text()
    finally:
        stop(process)
    for scenario in ("authorization-server-metadata-endpoint", "authorization-code-grant"):
        assert re.search(rf"{scenario}: [1-9]\d* passed, 0 failed", output.read_text()), (
            output.read_text()
        )


def test_discovery_names_the_full_endpoint_to_any_origin(app):
    challenge = HTTP.post(app.agent.url).headers["www-authenticate"]
    named = re.search(r'resource_metadata="(.+?)"', challenge)[1]
    for url in (named, named.removesuffix("/mcp")):
        answer = HTTP.get(url, headers={"Origin": "https://chat.example"})
        assert (answer.json()["resource"], answer.headers["access-control-allow-origin"]) == (
            app.agent.url,
            "*",
        )
    server = HTTP.get(f"{app.url}/.well-known/oauth-authorization-server").json()
    assert server["token_endpoint_auth_methods_supported"] == ["none"]
    assert server["client_id_metadata_document_supported"] and server["registration_endpoint"]


def test_a_grant_for_the_endpoint_with_all_tools_opens_both(app, flow):
    endpoint = f"{app.agent.url}/all"
    challenge = HTTP.post(endpoint).headers["www-authenticate"]
    named = re.search(r'resource_metadata="(.+?)"', challenge)[1]
    assert HTTP.get(named).json()["resource"] == endpoint
    token = flow.redeem(flow.consent(resource=endpoint)["code"], resource=endpoint)["access_token"]
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    assert HTTP.post(
        endpoint, json=listing, headers={"Authorization": f"Bearer {token}"}
    ).is_success
    assert flow.gets_in(token)


def test_only_the_clients_own_redirects_are_used(app, flow):
    for own in (BACK, "http://localhost:54321/cb", "cursor://app/cb"):
        assert flow.consent(redirect_uri=own).items() >= {"iss": app.url, "state": "a&b"}.items()
    for foreign in (
        f"{BACK}/x",
        "https://client.example:8443/back",
        "http://localhost:1/x",
        "cursor://app/cb2",
        "",
    ):
        answer = flow.page(redirect_uri=foreign)
        assert answer.status_code == 400 and "onward" not in answer.text
    for unsafe in ("javascript:alert(1)", "http://client.example/back", f"{BACK}#x"):
        assert register(app, unsafe).json()["error"] == "invalid_redirect_uri"


def test_a_faulty_or_denied_request_gets_no_code(app, flow):
    for error, sent in [
        ("access_denied", flow.consent(allow=False)),
        ("invalid_request", flow.consent(code_challenge_method="plain")),
        ("unsupported_response_type", flow.consent(response_type="token")),
        ("invalid_target", flow.consent(resource="https://other.example/mcp")),
    ]:
        assert sent == {"error": error, "state": "a&b", "iss": app.url}
    assert app.run("agent", "list").stdout == ""


def test_a_code_works_once_and_only_with_its_verifier_client_and_redirect(app, flow):
    code = flow.consent()["code"]
    other = register(app, BACK).json()["client_id"]
    for wrong in (
        {"code_verifier": "w" * 50},
        {"code_verifier": ""},
        {"client_id": other},
        {"redirect_uri": "cursor://app/cb"},
    ):
        assert flow.redeem(code, **wrong)["error"] == "invalid_grant"
    assert flow.refresh({"refresh_token": code})["error"] == "invalid_grant"
    tokens = flow.redeem(code)
    assert [flow.gets_in(t) for t in (tokens["access_token"], tokens["refresh_token"], code)] == [
        True,
        False,
        False,
    ]
    with app.database() as database:
        assert tokens["access_token"] not in "".join(database.iterdump())
    assert flow.redeem(code)["error"] == "invalid_grant"
    assert not flow.gets_in(tokens["access_token"])


def test_a_token_is_bound_to_its_resource(app, flow):
    code = flow.consent()["code"]
    assert flow.redeem(code, resource="https://other.example/mcp")["error"] == "invalid_target"
    tokens = flow.redeem(code, resource=app.agent.url)
    app.restart(PUBLIC_URL="https://other.example")
    assert not flow.gets_in(tokens["access_token"])
    assert flow.refresh(tokens)["error"] == "invalid_grant"


def test_a_rotated_refresh_token_has_a_grace_period_and_then_means_theft(app, flow):
    first = flow.redeem(flow.consent()["code"])
    second, late = flow.refresh(first), flow.refresh(first)
    assert flow.gets_in(second["access_token"]) and flow.gets_in(late["access_token"])
    with app.database() as database:
        database.execute("UPDATE oauth_tokens SET used_at = used_at - 601000")
    assert flow.refresh(first)["error"] == "invalid_grant"
    assert not flow.gets_in(second["access_token"])
    assert flow.refresh(second)["error"] == "invalid_grant"


def test_a_client_can_revoke_its_grant(app, flow):
    tokens = flow.redeem(flow.consent()["code"])
    for token in ("unknown", tokens["refresh_token"]):
        assert flow.gets_in(tokens["access_token"])
        assert HTTP.post(
            f"{app.url}/oauth/revoke", data={"client_id": flow.client_id, "token": token}
        ).is_success
    assert not flow.gets_in(tokens["access_token"])


def test_registration_is_rate_limited_and_unused_clients_are_pruned(app, flow):
    flow.consent()
    unused = register(app, BACK).json()["client_id"]
    with app.database() as database:
        database.execute("UPDATE oauth_clients SET created_at = 0")
    assert [register(app, BACK).status_code for _ in range(29)] == [201] * 28 + [429]
    assert (flow.page().status_code, flow.page(client_id=unused).status_code) == (200, 400)


def test_a_metadata_document_is_not_fetched_from_this_machine(app, flow):
    own_server = app.proxy.url.removeprefix("http://")
    assert (
        "not at a public address" in flow.page(client_id=f"https://{own_server}/client.json").text
    )
    assert "https address" in flow.page(client_id=f"http://{own_server}/client.json").text
    assert app.proxy.paths == []


def test_removing_an_operator_revokes_the_agents_that_they_let_in(app, flow):
    tokens, own = flow.redeem(flow.consent()["code"]), app.another_agent()
    app.run("operator", "add", "ben", "--password-stdin", stdin=PASSWORD)
    app.run("operator", "remove", "ben")
    assert flow.gets_in(tokens["access_token"])
    assert "revoked the agent Chat" in app.run("operator", "remove", OPERATOR).stdout
    assert not flow.gets_in(tokens["access_token"])
    assert flow.refresh(tokens)["error"] == "invalid_grant"
    assert flow.gets_in(own.token)


def connect(flow, page):
    """Allows the open consent page, and returns the agent."""
    page.get_by_role("button", name="Allow").click()
    page.wait_for_url(f"{flow.nearby}*")
    tokens = flow.redeem(
        dict(parse_qsl(urlsplit(page.url).query))["code"], redirect_uri=flow.nearby
    )
    return Agent(flow.app.url, tokens["access_token"]), tokens


def test_a_client_that_connects_again_keeps_its_rules_and_allowance_but_no_approval(
    app, live, flow, page
):
    (app.folder / "policy.toml").write_text(
        'currency = "EUR"\n[[rule]]\nagents = ["desk"]\ntools = ["refund_order"]\nup_to = 20\n'
        'then = "run"\n[[budget]]\nrefunds = 30\n'
    )
    app.restart(POLICY_FILE="policy.toml")
    sign_in(page, flow.address())
    page.get_by_label("Name").fill("desk")
    page.get_by_label("write:high-risk").check()
    page.locator("[name='event:live']").check()
    page.get_by_label("Days until").fill("5")
    app.agent, old = connect(flow, page)

    def refund(amount):
        return {"event": "live", "code": live.add_order(), "amount": amount}

    app.at_once("refund_order", **refund(20))
    approved = app.approved("refund_order", **refund(21))
    limits = app.sql("SELECT limits FROM agents")

    page.goto(flow.address())
    expect(page.locator("#replacing")).to_contain_text("takes the place of desk")
    expect(page.locator("#replacing")).not_to_contain_text("not the client")
    expect(page.get_by_label("Days until")).to_have_value("5")
    assert flow.gets_in(old["access_token"])
    app.agent, _ = connect(flow, page)
    assert app.sql("SELECT limits FROM agents WHERE revoked_at IS NULL") == limits
    assert not flow.gets_in(old["access_token"])
    assert flow.refresh(old)["error"] == "invalid_grant"
    app.refused("not_found", "execute_pending_action", pending_action_id=approved)
    assert app.sql("SELECT state FROM actions WHERE id = ?", approved) == [("withdrawn",)]
    app.propose("refund_order", **refund(11))
    app.at_once("refund_order", **refund(10))


@pytest.mark.parametrize("is_revoked", [False, True])
def test_a_client_that_claims_the_same_name_replaces_an_agent_only_by_choice(
    app, flow, page, is_revoked
):
    old, other = flow.redeem(flow.consent()["code"]), Flow(app, flow.admin)
    ((agent_id,),) = app.sql("SELECT id FROM agents")
    if is_revoked:
        app.run("agent", "revoke", "Chat via OAuth")
    sign_in(page, other.address(replaces=agent_id, choose=agent_id))
    expect(page.get_by_label("Name")).to_have_value("Chat via OAuth 2")
    expect(page.locator("#replacing")).to_have_count(0)
    page.get_by_text("Was it connected before?").click()
    page.get_by_role("button", name="Replace Chat via OAuth").click()
    expect(page.locator("#replacing")).to_contain_text("not the client that was connected before")
    expect(page.get_by_label("orders")).not_to_be_checked()
    assert flow.gets_in(old["access_token"]) != is_revoked
    _, new = connect(other, page)
    assert (flow.gets_in(old["access_token"]), flow.gets_in(new["access_token"])) == (False, True)
    assert app.sql("SELECT name FROM agents WHERE revoked_at IS NULL") == [("Chat via OAuth",)]


def test_the_same_client_can_become_a_second_agent(app, flow, page):
    sign_in(page, flow.address())
    _, old = connect(flow, page)
    assert 'name="replaces"' not in flow.page(redirect_uri=BACK).text
    page.goto(flow.address())
    page.get_by_text("Choose something else").click()
    page.get_by_role("button", name="Add it as a new agent").click()
    expect(page.get_by_label("Name")).to_have_value("Chat via OAuth 2")
    connect(flow, page)
    assert flow.gets_in(old["access_token"])
    assert 'name="replaces"' not in flow.admin.get(flow.address()).text


def test_a_denied_faulty_or_outdated_replacement_revokes_nothing(app, flow):
    flow.consent()
    tokens, own = flow.redeem(flow.consent()["code"]), app.another_agent()
    outdated, current, not_oauth = (id for (id,) in app.sql("SELECT id FROM agents ORDER BY rowid"))
    assert flow.consent(allow=False)["error"] == "access_denied"
    form = fields_of(flow.admin, "/") | {"name": "x", "slugs": "", "allow": "yes"}
    form |= {"read": "on", "events": "on"}
    for replaces, days in ((outdated, ""), (not_oauth, ""), (current, "soon")):
        sent = form | {"replaces": replaces, "days": days}
        assert flow.admin.post(flow.address(), data=sent).status_code == 400
    assert flow.gets_in(tokens["access_token"]) and flow.gets_in(own.token)
