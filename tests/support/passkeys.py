"""Chromium's virtual authenticator, which stands in for a phone's fingerprint reader."""

from playwright.sync_api import expect

PASSKEY_FOR_REFUNDS = '[[rule]]\ntools = ["refund_order"]\nthen = "ask"\npasskey = true\n'


def allow_passkeys(app):
    """Browsers refuse passkeys at an IP address."""
    app.url = f"http://localhost:{app.port}"
    app.restart(PUBLIC_URL=app.url)


class Device:
    def __init__(self, page):
        self.page = page
        self.devtools = page.context.new_cdp_session(page)
        self.devtools.send("WebAuthn.enable")
        options = {"protocol": "ctap2", "transport": "internal", "hasResidentKey": True}
        options |= {"hasUserVerification": True, "isUserVerified": True}
        self.id = self.devtools.send("WebAuthn.addVirtualAuthenticator", {"options": options})

    def recognises_finger(self, does):
        self.devtools.send("WebAuthn.setUserVerified", self.id | {"isUserVerified": does})

    def add_passkey(self, app, name="My phone"):
        self.page.goto(f"{app.url}/passkeys")
        self.page.get_by_label("A name for it").fill(name)
        self.page.get_by_role("button", name="Add passkey").click()
        expect(self.page.get_by_role("listitem").filter(has_text=name)).to_be_visible()
