"""What the tests of memberships, pictures and bundled calls need."""

import base64
import io

from PIL import Image


def add_membership_type(shop, name="Friends"):
    return shop.post("membershiptypes/", name={"en": name})["id"]


def add_customer(shop, email, name):
    return shop.post("customers/", email=email, name_parts={"full_name": name})["identifier"]


def picture(colour="teal", kind="PNG"):
    """In base64."""
    file = io.BytesIO()
    Image.new("RGB", (240, 60), colour).save(file, kind)
    return base64.b64encode(file.getvalue()).decode()


def call(tool, event="live", **arguments):
    """An entry of propose_changes."""
    return {"tool": tool, "arguments": {"event": event, **arguments}}
