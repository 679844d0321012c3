from rig.history import Sale, add_sales


def add_paid_orders(organizer, event, count, subevent=None):
    """Returns their codes."""
    return add_sales(organizer, event, (Sale(subevent=subevent) for _ in range(count)))


def change_orders(organizer, codes, **fields):
    """Past pretix's own logic, and so without a new `last_modified` unless one is given."""
    from django_scopes import scopes_disabled

    with scopes_disabled():
        organizer.model.orders.filter(code__in=codes).update(**fields)
