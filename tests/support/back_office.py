"""What the tests of seats, gift cards, memberships and pictures put into a shop."""

import base64
import io

from PIL import Image


def add_seats(shop, event, products, **date):
    """One row for each product, named A, B and so on, with the seats A-1 to A-3."""
    place = {"x": 0, "y": 0}

    def row(name):
        seat = {"category": name, "position": place}
        seats = [seat | {"seat_guid": f"{name}-{n}", "seat_number": str(n)} for n in (1, 2, 3)]
        return {"row_number": name, "position": place, "seats": seats}

    mapping = dict(zip("ABC", products, strict=False))
    layout = {
        "name": "Hall",
        "size": {"width": 10, "height": 10},
        "categories": [{"name": name} for name in mapping],
        "zones": [{"name": "Hall", "position": place, "rows": [row(name) for name in mapping]}],
    }
    plan = shop.post("seatingplans/", name="Hall", layout=layout)["id"]
    path = f"subevents/{date['subevent']}/" if date else ""
    event.patch(path, seating_plan=plan, seat_category_mapping=mapping)
    return layout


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
