from rig.history import Sale, add_sales
from rig.proxy import Gate, pass_through
from support.size import FULL_SIZE

# How many orders the tests of a crash in mid-run take. Both sizes span several pages of pretix.
MANY = 500 if FULL_SIZE else 60


def add_paid_orders(organizer, event, count, subevent=None):
    """Returns their codes."""
    return add_sales(organizer, event, (Sale(subevent=subevent) for _ in range(count)))


def change_orders(organizer, codes, **fields):
    """Past pretix's own logic, and so without a new `last_modified` unless one is given."""
    from django_scopes import scopes_disabled

    with scopes_disabled():
        organizer.model.orders.filter(code__in=codes).update(**fields)


class Cancellation:
    """A proposal to cancel and refund five orders."""

    def __init__(self, app, organizer, event):
        self.app, self.event = app, event
        self.codes = add_paid_orders(organizer, event, 5)
        self.call = {"event": event.slug, "codes": self.codes, "refund": "manual"}
        self.id = app.propose("cancel_orders", **self.call)

    def run_until(self, method, path):
        """Returns the gate that holds the first such request of the run."""
        if self.app.action(self.id)["state"] == "pending":
            self.app.run("approve", self.id)
        gate = self.app.proxy.inject(method, path, Gate(after=pass_through))
        self.app.in_background(self.id)
        gate.await_request()
        return gate

    def run_until_third(self):
        return self.run_until("POST", f"{self.codes[2]}/mark_canceled/")

    def in_pretix(self):
        """Each order's status, with an r for each refund."""
        orders = [self.event.order(code) for code in self.codes]
        return " ".join(order["status"] + "r" * len(order["refunds"]) for order in orders)
