"""Operators without a browser."""

import re

from rig.shop import new_client

from .app import PASSWORD


def session_of(app, name, role="admin"):
    app.run("operator", "add", name, "--role", role, "--password-stdin", stdin=PASSWORD)
    session = new_client(app.url)
    session.post("/login", data={"username": name, "password": PASSWORD})
    return session


def fields_of(session, path):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', session.get(path).text))


def decide(session, action, verdict):
    path = f"/actions/{action}"
    return session.post(path, data=fields_of(session, path) | {"verdict": verdict}).status_code
