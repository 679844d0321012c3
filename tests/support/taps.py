"""What a thumb can do by accident."""


def follow_without_double_tap(page, link, button):
    """Follows the link. However either page is scrolled, a second tap must miss the button."""
    opener = page.get_by_role("link", name=link, exact=True)
    tapped = opener.bounding_box()
    opener.click()
    lying = page.get_by_role("button", name=button, exact=True).bounding_box()
    assert lying["x"] + lying["width"] < tapped["x"]
