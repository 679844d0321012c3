"""A small seating plan."""

from .shop import Api, EventApi, Json


def add_seats(shop: Api, event: EventApi, products: list[int], name: str = "Hall") -> Json:
    """One row for each product, named A, B and so on, with the seats A-1 to A-3."""
    place = {"x": 0, "y": 0}

    def row(letter: str) -> Json:
        seat = {"category": letter, "position": place}
        seats = [seat | {"seat_guid": f"{letter}-{n}", "seat_number": str(n)} for n in (1, 2, 3)]
        return {"row_number": letter, "position": place, "seats": seats}

    mapping = dict(zip("ABC", products, strict=False))
    layout = {
        "name": name,
        "size": {"width": 10, "height": 10},
        "categories": [{"name": letter} for letter in mapping],
        "zones": [{"name": name, "position": place, "rows": [row(letter) for letter in mapping]}],
    }
    plan = shop.post("seatingplans/", name=name, layout=layout)["id"]
    event.patch("", seating_plan=plan, seat_category_mapping=mapping)
    return layout
